from datetime import UTC, datetime

import pytest

from newsfinder import Link
from newsfinder.extract.article import from_feed

FOOTER = "The post Harbor board votes appeared first on The Bugle."


def test_a_whole_story_is_cleaned_as_a_page_is(story):
    content = f'{story.p(0, 3)}<p class="caption">A barge.</p>{story.p(3)}<p>{FOOTER}</p>'
    link = Link(story.url + "?utm_source=rss", f"<em>{story.title}</em> - Port Daily", content=content)
    link.authors, link.published = ["By Dana Reyes, Associated Press"], datetime(2026, 3, 3, tzinfo=UTC)
    article = from_feed(link, site_name="Port Daily")
    assert (article.url, article.title, article.text, article.partial) == (story.url, story.title, story.text, False)
    assert (article.authors, article.syndicated, article.language) == (["Dana Reyes"], True, "en")
    assert (article.date_source, article.date_precision, article.summary) == ("feed", "time", story.paragraphs[0])


@pytest.mark.parametrize(
    "ending",
    [
        "<p>The vote was […]</p>",
        '<p><a href="/x">Continue reading</a></p>',
        '<p>The vote was close. <a href="/x">Read more »</a></p>',
        "<p>Subscribe to read the full story.</p>",
    ],
)
def test_a_cut_is_partial(story, ending):
    article = from_feed(Link(story.url, content=story.p() + ending))
    assert article.partial
    assert "read" not in article.text.lower()


def test_an_unmarked_excerpt_is_partial(story):
    assert from_feed(Link(story.url, content=story.p(0, 2))).partial
    assert from_feed(Link(story.url, content=story.p(), summary=" ".join(story.paragraphs))).partial


def test_an_entry_with_no_text(story):
    link = Link(story.url, "Jane Doe", modified=datetime(2026, 3, 3, tzinfo=UTC), categories=["Obituaries"])
    link.summary = f"She was 98. {FOOTER}"
    article = from_feed(link)
    assert (article.text, article.partial, article.kind, article.summary) == (None, True, "obituary", "She was 98.")
    assert (article.published, article.date_source) == (None, None)


def test_the_time_of_the_last_change_is_not_the_time_of_publishing(story):
    moment = datetime(2026, 3, 3, tzinfo=UTC)
    article = from_feed(Link(story.url, story.title, moment, moment, only_modified=True))
    assert (article.published, article.date_source, article.date_precision) == (None, None, None)
    assert article.modified == moment


def test_content_past_a_limit_leaves_the_headline(story):
    article = from_feed(Link(story.url, story.title, content="<div>" * 50_000))
    assert (article.title, article.text, article.partial) == (story.title, None, True)


def test_a_short_text_from_a_source_of_whole_stories_is_whole(story):
    link = Link(story.url, "Police blotter", content="<ul><li>A bike was taken.</li><li>A horse got out.</li></ul>")
    article = from_feed(link, whole=True)
    assert (article.text, article.partial) == ("A bike was taken.\n\nA horse got out.", False)
    link.content += "<p>Subscribe to read the full story.</p>"
    assert from_feed(link, whole=True).partial


@pytest.mark.parametrize("year", [1, 1970, 9999])
def test_a_placeholder_is_no_date(story, year):
    moment = datetime(year, 1, 1, tzinfo=UTC)
    article = from_feed(Link(story.url, story.title, moment, moment))
    assert (article.published, article.modified, article.date_source) == (None, None, None)
