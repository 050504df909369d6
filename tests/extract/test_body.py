import pytest

PROSE = "Readers had a great deal to say about the ferry timetable, and most of it was far from complimentary."
OTHER = '<a href="/news/ferry/">Ferry timetable changes again as the winter season begins</a>'


@pytest.mark.parametrize(
    "inset",
    [
        "<p>Subscribe today for unlimited access to local news.</p>",
        "<p>Sign up for our morning newsletter and never miss a story.</p>",
        "<p>Get breaking news delivered straight to your inbox every day.</p>",
        "<p>This site uses cookies to improve your experience and to show ads.</p>",
        "<p>Story continues below advertisement</p>",
        "<p>- ADVERTISEMENT -</p>",
        f"<p>{OTHER}</p>",
        f"<p><b>RELATED:</b> {OTHER}</p>",
        "<p>READ MORE: Ferry timetable changes again as the winter season begins</p>",
        f"<h3>Related stories</h3><ul><li>{PROSE}</li><li>{OTHER}</li></ul>",
        f"<div><h3>{OTHER}</h3><p>{PROSE}</p></div>",
        f'<div class="InlineRecirc_wrap__x1"><p>{PROSE}</p></div>',
        f"<aside><p>{PROSE}</p></aside>",
        f'<figure><img src="a.jpg"><figcaption>{PROSE}</figcaption></figure>',
        f'<div><img src="a.jpg"><div>{PROSE}</div></div>',
        f'<p class="wp-caption-text">{PROSE}</p>',
        f'<p style="display: none">{PROSE}</p>',
        f"<story-highlights><ul><li>{PROSE}</li></ul></story-highlights>",
        "<p>Facebook Twitter Email</p>",
        "<p>Story Continued Below</p>",
        "<p>Advertisement - Continue Reading Below</p>",
        "<p>Local journalism matters. Become a subscriber today for just $1 a week.</p>",
        "<p>Never miss a story. Sign up for the Morning Bugle newsletter.</p>",
        "<p>Stories like this are made possible by readers like you.</p>",
        "<p>We need your consent to load this content from a third party.</p>",
        "<div><p>Get the day’s top stories each morning.</p><p>It is free.</p><input type=email></div>",
        f"<p><b>What else you need to know:</b> {OTHER}</p>",
        "<p>Lee también: El ferry cambia de horario</p>",
        f"<h2>People are also reading</h2><ul><li>{OTHER}</li><li>{OTHER}</li></ul>",
        "<p>A barge waits in the channel on Tuesday. (AP Photo/Kim Lens)</p>",
        "<p>A barge waits in the channel on Tuesday. (Kim Lens/The Bugle)</p>",
        "<p>A barge waits in the channel on Tuesday. Photo by Kim Lens.</p>",
        "<script>document.write('<p>not text</p>')</script><!-- <p>nor this</p> -->",
    ],
)
def test_what_stands_among_the_paragraphs_is_left_out(story, inset):
    assert story.read(story.p(0, 3) + inset + story.p(3)).text == story.text


@pytest.mark.parametrize(
    "ending",
    [
        "<p>Contact Dana Reyes at dreyes@bugle.test.</p>",
        "<p>Follow Dana Reyes on Twitter @dreyes</p>",
        "<p>Copyright 2026 The Bugle. All rights reserved.</p>",
        "<h3>Join the conversation</h3>",
        "<p>Sam Poe contributed to this report.</p>",
        "<p>Dana Reyes covers the waterfront for the Bugle.</p>",
        f"<h3>About the author</h3><p>{PROSE}</p>",
        f"<h3>30 Responses</h3><ol>{f'<li><p>{PROSE}</p></li>' * 30}</ol>",
        "<h4>More great Bugle stories</h4><p>Ferry timetable changes again</p>",
        f'<div class="author-bio"><p>{PROSE}</p></div>',
    ],
)
def test_sign_offs_are_left_out(story, ending):
    assert story.read(story.p() + ending).text == story.text


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<h2>What happens next</h2>", "What happens next"),
        ('<h2 id="public-comments">Public comments</h2>', "Public comments"),
        ("<ul><li>Monday: survey</li><li>Friday: dredging</li></ul>", "Monday: survey\n\nFriday: dredging"),
        (
            "<table><tr><td>North</td><td>6 ft</td></tr><tr><td>South</td><td>9 ft</td></tr></table>",
            "North | 6 ft\n\nSouth | 9 ft",
        ),
        ("<blockquote><p>It was overdue.</p></blockquote>", "It was overdue."),
        ('<p>The <a href="/x">state survey</a> found <em>no</em>&nbsp;oil.</p>', "The state survey found no oil."),
        ('<p>It cost <span class="date">$4</span> a yard<span class="sr-only">link</span>.</p>', "It cost $4 a yard."),
        ("<p>“Subscribe to our way of thinking,” she joked.</p>", "“Subscribe to our way of thinking,” she joked."),
        ("<p>Sign up for the cleanup at the harbor office.</p>", "Sign up for the cleanup at the harbor office."),
        ('<div class="video-box"><blockquote class="twitter-tweet">It is here.</blockquote></div>', "It is here."),
        ('<p>Source: <a href="/x">Harbor board</a></p>', "Source: Harbor board"),
        ("<p><b>No</b> <!-- --><i>oil</i> <img src=a><i>at</i> <a href=/x>all</a>.</p>", "No oil at all."),
        ("<p>By Friday the barge had gone.</p>", "By Friday the barge had gone."),
        ("<p>Published in 1974, the chart is wrong.</p>", "Published in 1974, the chart is wrong."),
    ],
)
def test_the_storys_own_parts_are_kept(story, markup, text):
    expected = "\n\n".join([*story.paragraphs[:3], text, *story.paragraphs[3:]])
    assert story.read(story.p(0, 3) + markup + story.p(3)).text == expected


def test_how_to_get_more_information_is_part_of_the_story(story):
    assert story.read(story.p() + "<p>For more information, write to port@town.test.</p>").text.endswith("town.test.")


SHAPES = {
    "line breaks in a table": "<table><tr><td>{other}</td><td><font><b>{title}</b><br><br>{br}</font></table>",
    "one div a paragraph": "<h1>{title}</h1><div>{divs}</div>",
    "a form around the page": "<form><h1>{title}</h1><div>{all}</div></form>",
    "an unclosed menu": "<nav><a href=/>Home</a><h1>{title}</h1><div>{all}</div>",
    "a misleading class": '<h1>{title}</h1><div class="sidebar-layout"><div class="share-area">{all}</div></div>',
    "topics as classes": '<h1>{title}</h1><div class="tag-comments category-ads">{all}</div><p>{prose}</p>',
    "cut by advertisements": '<h1>{title}</h1><div><div class="t">{first}</div><div class="ad">Ad</div>'
    '<section><div><div class="t">{rest}</div></div></section></div><div class="x"><p>{prose}</p></div>',
    "deep wrappers": "<h1>{title}</h1><div>"
    + '<div class="t">' * 12
    + "{first}"
    + "</div>" * 12
    + '<div class="t">{rest}</div></div>',
    "a lead in its own box": '<h1>{title}</h1><div><div class="a">{first}</div><div class="b">{rest}</div></div>',
    "a page builder": '<h1>{title}</h1><div><div class="elementor-widget-container">{first}</div>'
    '<div class="elementor-widget-container">{rest}</div></div>',
    "each paragraph named as the body": "<h1>{title}</h1><div>{named}</div><div><p>{prose}</p><p>{prose}</p></div>",
    "longer comments": '<h1>{title}</h1><div>{all}</div><div id="comments"><div class="content">{many}</div></div>',
    "a consent notice": '<div class="cookie-banner">{many}</div><h1>{title}</h1><div>{all}</div>',
    "the next story below": "<article><h1>{title}</h1>{all}</article><article><h2>Ferry</h2>{some}</article>",
    "a streamed page": '<div hidden id="S:0"><h1>{title}</h1><div>{all}</div></div>',
    "byline and date as paragraphs": "<div><h1>{title}</h1><p>By Dana Reyes</p><p>March 3, 2026</p>{all}</div>",
}


@pytest.mark.parametrize("shape", SHAPES)
def test_shapes_of_page(story, shape):
    main = SHAPES[shape].format(
        title=story.title,
        all=story.p(),
        first=story.p(0, 2),
        rest=story.p(2),
        br="<br><br>".join(story.paragraphs),
        divs=story.p().replace("p>", "div>"),
        named=story.p().replace("<p>", '<p class="article-body__text">'),
        other=OTHER,
        prose=PROSE,
        some=f"<p>{PROSE}</p>" * 8,
        many=f"<p>{PROSE}</p>" * 30,
    )
    article = story.read(main=main)
    assert (article.title, article.text) == (story.title, story.text)


def test_the_declared_text_serves_only_a_page_that_shows_none(story):
    assert story.read(ld={"articleBody": PROSE * 30}).text == story.text
    drawn_by_script = story.read("", ld={"articleBody": story.text})
    assert (drawn_by_script.text, drawn_by_script.partial) == (story.text, False)


def test_summary_is_the_description_or_else_the_lead(story):
    assert story.read(head='<meta name="description" content="Silt &amp;amp; fees">').summary == "Silt & fees"
    assert story.read().summary == story.paragraphs[0]


def test_a_longer_story_that_is_loaded_below_is_left_out(story):
    following = f"<article><h1>Ferry timetable changes</h1><div>{f'<p>{PROSE}</p>' * 30}</div></article>"
    assert story.read(after=following).text == story.text


def test_a_comments_button_above_the_text_does_not_end_the_story(story):
    assert story.read(top="<h4>3 comments</h4>").text == story.text


def test_paragraphs_folded_behind_read_more_are_kept(story):
    assert story.read(f'{story.p(0, 5)}<div class="article-read-more">{story.p(5)}</div>').text == story.text


@pytest.mark.parametrize("lead", ['<p class="lead">{}</p>', "<div><p>{}</p></div>"])
def test_a_lead_that_stands_apart_is_kept(story, lead):
    top = lead.format(story.paragraphs[0])
    assert story.read(main=f"<h1>{story.title}</h1><div>{top}<div>{story.p(1)}</div></div>").text == story.text
