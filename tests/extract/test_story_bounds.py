"""Where a story starts and ends, and that none of its sentences is lost."""

import pytest

from newsfinder import Link
from newsfinder.extract.article import read_article
from newsfinder.extract.page import Page

FERRY = [
    f"The ferry company gave reason number {n} for its new timetable, and few of its passengers were persuaded by it."
    for n in range(12)
]
LONGER = "".join(f"<p>{paragraph}</p>" for paragraph in FERRY)
NEXT = "Ferry timetable changes again as the winter season begins"


@pytest.mark.parametrize(
    "main",
    [
        "<article><h1>{title}</h1>{own}</article><article><h1>{next}</h1>{longer}</article>",
        "<article><h1>{title}</h1>{own}</article><article><h2>{next}</h2>{longer}</article>",
        "<article><h1>{title}</h1>{own}</article><article><h2><a href=/f>{next}</a></h2>{longer}</article>",
        "<article><h1>{title}</h1>{own}</article><article><div>{next}</div>{longer}</article>",
        "<article><h1>{title}</h1>{own}</article><article>{longer}</article>",
        "<article><h2>{next}</h2>{longer}</article><article><h1>{title}</h1>{own}</article>",
        "<article><h1>{title}</h1>{own}</article>"
        "<div><article><header><h2>{next}</h2></header><div class=entry-content>{longer}</div></article></div>",
        "<div class=s><h1>{title}</h1><div>{own}</div></div><div class=s><h2>{next}</h2><div>{longer}</div></div>",
        "<h1>{title}</h1><article>{own}</article><article><h2>{next}</h2>{longer}</article>",
    ],
)
@pytest.mark.parametrize("count", [2, 3])
def test_a_brief_keeps_its_own_text_beside_a_longer_story(story, main, count):
    article = story.read(main=main.format(title=story.title, own=story.p(0, count), next=NEXT, longer=LONGER))
    assert (article.title, article.text) == (story.title, "\n\n".join(story.paragraphs[:count]))


def test_one_paragraph_is_the_story_only_if_another_headline_follows(story):
    first = f"<article><h1>{story.title}</h1>{story.p(0, 1)}</article>"
    assert story.read(main=f"{first}<article><h2>{NEXT}</h2>{LONGER}</article>").text == story.paragraphs[0]
    assert story.read(main=f"{first}<article>{story.p(1)}</article>").text.endswith(story.paragraphs[-1])


def test_preloaded_stories_with_times_are_no_live_blog(story):
    others = f"<article><h2>{NEXT}</h2><time>March 2, 2026, 7:05 p.m.</time>{LONGER}</article>" * 4
    assert story.read(story.p(0, 3), after=others).text == "\n\n".join(story.paragraphs[:3])


@pytest.mark.parametrize(
    "update",
    [
        "<article><time datetime='2026-03-03T1{n}:00'>1{n}:00</time><h2>Update {n}</h2><p>{text}</p></article>",
        "<article><header><h3>Update {n}</h3><time>{n}:05 p.m.</time></header><div><p>{text}</p></div></article>",
        "<article><time>{n} hours ago</time><h2><a href='#u{n}'>Update {n}</a></h2><p>{text}</p></article>",
        "<div class=post><span>{n}:05 p.m.</span><h3>Update {n}</h3><p>{text}</p></div>",
        "<li><article><time>{n}:05</time><h3>Update {n}</h3><p>{text}</p></article></li>",
    ],
)
@pytest.mark.parametrize(
    "main",
    [
        "<article><h1>{title}</h1>{intro}<div>{updates}</div></article>",
        "<main><h1>{title}</h1><div>{intro}</div>{updates}</main>",
        "<main><article><h1>{title}</h1>{intro}</article><section>{updates}</section></main>",
    ],
)
def test_a_live_blog_gives_its_introduction_and_every_update(story, main, update):
    updates = "".join(update.format(n=n + 1, text=text) for n, text in enumerate(FERRY[:7]))
    article = story.read(
        main=main.format(title=story.title, intro=f"<p>March 3, 2026</p>{story.p(0, 1)}", updates=updates)
    )
    assert [line for line in article.text.split("\n\n") if len(line) > 40] == [story.paragraphs[0], *FERRY[:7]]
    assert (article.title, article.is_article) == (story.title, True)


@pytest.mark.parametrize(
    "main",
    [
        "<article><h1>{title}</h1><div class=a>{one}</div>{ad}<div class=b>{two}</div></article>",
        "<h1>{title}</h1><section><div><div>{one}</div></div></section>{ad}<section><div><div>{two}</div></div></section>",
        "<div><h1>{title}</h1><div class=story-body>{one}</div></div>{ad}<div><div class=story-body>{two}</div></div>",
        "<article><h1>{title}</h1><div class=story-body>{one}</div>{ad}<div class=continued>{two}</div></article>",
        "<main><div class=row><div class=col><h1>{title}</h1>{one}</div><aside>Weather</aside></div>{ad}"
        "<div class=row><div class=col>{two}</div></div></main>",
        "<article><h1>{title}</h1>{one}{ad}<div><div><div>{two}</div></div></div></article>",
    ],
)
@pytest.mark.parametrize("cut", [1, 3, 5])
def test_a_story_in_two_wrappers_is_whole(story, main, cut):
    ad = "<div><span>Advertisement</span><a href='https://shop.test/'>Half price all week</a></div>"
    assert (
        story.read(main=main.format(title=story.title, one=story.p(0, cut), two=story.p(cut), ad=ad)).text == story.text
    )


@pytest.mark.parametrize(
    "sentence",
    [
        "Updated plans call for 40 new homes on the site.",
        "The shelter can be reached at 406-555-0100 for emergency beds.",
        "Posted signs at 12 beaches warn of the closure.",
        "Published reports put the cost at $4 million.",
        "Photos by residents show water over the road.",
        "Video: the key evidence, according to the defense, was never shown.",
        "Related charges were dropped in May.",
        "More on the way, say forecasters.",
        "More in the county are out of work.",
        "Other news outlets have sued.",
        "Sign up is open until Friday for the summer reading program.",
        "Residents can sign up for emergency alerts and the city newsletter at town hall.",
        "Copyright 2019 filings show that the song was his.",
        "Support for local news is at a low, the survey found.",
        "Anyone with information can email tips@police.test.",
        "Donate blood at the armory on Saturday.",
        "The editor of the school paper can be reached only through the principal.",
        "Earlier - before the vote - two members left.",
        "The vote was 4 to 1. (Ortiz was absent/excused)",
        "Share prices fell.",
        "No comment.",
    ],
)
@pytest.mark.parametrize("place", [3, 7])
def test_a_sentence_of_news_is_never_taken_for_boilerplate(story, sentence, place):
    expected = [*story.paragraphs[:place], sentence, *story.paragraphs[place:]]
    assert story.read(f"{story.p(0, place)}<p>{sentence}</p>{story.p(place)}").text == "\n\n".join(expected)


def test_the_feeds_summary_points_to_the_text(story):
    ferry = "".join(f"<p>{line}</p>" for line in FERRY[:4])
    html = story.html(main=f"<div><h1>Notes</h1><aside>{ferry}</aside></div><aside>{story.p(3, 6)}</aside>")
    for summary in (FERRY[0], story.paragraphs[3]):
        assert read_article(Page(html, story.url), link=Link(story.url, summary=summary)).text.startswith(summary)
