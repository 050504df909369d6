from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from newsfinder.extract.article import read_article
from newsfinder.extract.page import Page

NOW = datetime(2026, 3, 10, tzinfo=UTC)
EVENING = "2026-03-03T19:05:00-08:00"
DAY = "2026-03-03T00:00:00-08:00"
META = f'<meta property="article:published_time" content="{EVENING}">'


def read(story, url=None, **parts):
    return read_article(Page(story.html(**parts), url or story.url), zone=ZoneInfo("America/Los_Angeles"), now=NOW)


@pytest.mark.parametrize(
    ("parts", "published", "source"),
    [
        ({"ld": {"datePublished": EVENING, "dateModified": "2026-03-05T00:00:00Z"}}, EVENING, "jsonld"),
        ({"ld": {"datePublished": "2026-03-03T19:05:00"}}, EVENING, "jsonld"),
        ({"ld": f'{{"@type": "Article", "headline": "a "b"", "datePublished": "{EVENING}"}}'}, EVENING, "jsonld"),
        ({"ld": {"datePublished": "0001-01-01T00:00:00Z"}, "head": META}, EVENING, "meta"),
        ({"ld": {"datePublished": "2031-01-01T00:00:00Z"}, "head": META}, EVENING, "meta"),
        ({"ld": {"datePublished": "2026-03-03"}, "head": META}, EVENING, "meta"),
        (
            {"ld": {"datePublished": "2026-03-04T03:05:00Z"}, "top": "<p>March 3, 2026 at 7:05 p.m.</p>"},
            EVENING,
            "jsonld",
        ),
        ({"top": f'<time itemprop="datePublished" datetime="{EVENING}">Tue</time>'}, EVENING, "microdata"),
        (
            {"top": f'<time datetime="2026-03-05">Updated Thu</time> <time datetime="{EVENING}">Posted Tue</time>'},
            EVENING,
            "time",
        ),
        ({"top": f'<time class="entry-date published updated" datetime="{EVENING}">Tue</time>'}, EVENING, "time"),
        ({"top": "<p>Updated March 5, 2026 | Published 7:05 PM PST Mar 3, 2026</p>"}, EVENING, "text"),
        ({"top": "<p>Posted: Tuesday, March 3, 2026 7:05 pm | Updated: March 5, 2026</p>"}, EVENING, "text"),
        ({"top": "<p>By Dana Reyes | March 3, 2026, 7:05 p.m.</p>"}, EVENING, "text"),
        ({"top": "<div>3/3/2026</div>", "before": "<div>Tuesday, March 10, 2026</div>"}, DAY, "text"),
        ({"top": "<div>03/02/2026</div>", "root": 'lang="en-GB"'}, "2026-02-03T00:00:00-08:00", "text"),
        ({"url": "https://bugle.test/2026/03/03/dredging/"}, DAY, "url"),
    ],
)
def test_published(story, parts, published, source):
    article = read(story, **parts)
    assert (article.published.isoformat(), article.date_source) == (published, source)
    assert article.date_precision == ("day" if "T00:00" in published else "time")


@pytest.mark.parametrize(
    "parts",
    [
        {"ld": {"dateModified": EVENING}},
        {"top": "<p>Updated March 5, 2026</p>"},
        {"top": "<dl><dt>Updated</dt><dd>March 5, 2026</dd></dl>"},
        {"top": f'<time class="updated" datetime="{EVENING}">Tue</time>'},
        {"top": "<p>3 hours ago</p>"},
        {"top": "<p>The last dredging, on March 5, 2009, took a month to finish.</p>"},
        {"before": "<div>Tuesday, March 10, 2026</div>"},
        {
            "main": "<table><tr><td>Tuesday, March 10, 2026</td></tr><tr><td><h1>Harbor board votes</h1>"
            "<p>The harbor board voted on Tuesday to dredge the channel.</p></td></tr></table>"
        },
        {"after": f'<aside><article><time itemprop="datePublished" datetime="{EVENING}">Tue</time></article></aside>'},
        {"url": "https://bugle.test/2026/03/dredging/"},
    ],
)
def test_unknown_is_none(story, parts):
    article = read(story, **parts)
    assert (article.published, article.date_source, article.date_precision) == (None, None, None)


def test_modified(story):
    assert read(story, ld={"dateModified": EVENING}).modified.isoformat() == EVENING


@pytest.mark.parametrize("caption", ["<p>{}</p>", '<p class="wp-caption-text">{}</p>', "<figure>{}</figure>"])
def test_a_captions_date_is_not_the_storys(story, caption):
    body = caption.format("Edith Lind at the depot on March 3, 2019. (Photo courtesy of her family)") + story.p()
    footer = f'<footer><time datetime="{EVENING}">Tuesday</time></footer>'
    assert read(story, body=body + footer).published.isoformat() == EVENING
    assert read(story, body=body).published is None


def test_a_marked_time_stands_against_a_written_date(story):
    footer = f'<footer><time datetime="{EVENING}">Tuesday</time></footer>'
    assert read(story, top="<p>The depot, March 3, 2019</p>", body=story.p() + footer).published.isoformat() == EVENING


@pytest.mark.parametrize("date", ["1970-01-01T00:00:00Z", "0001-01-01T00:00:00Z", "9999-12-31T23:59:59Z"])
def test_a_placeholder_is_no_date(story, date):
    article = story.read(ld={"datePublished": date, "dateModified": date}, top=f'<time datetime="{date}">Then</time>')
    assert (article.published, article.modified, article.is_article) == (None, None, True)
