import pytest

from newsfinder.heuristics.page import BUILT_IN, Context
from newsfinder.parse.page import Page

SITE = "https://www.bugle.test"
CLAIM = '<meta property="og:type" content="article">'
SIGNED = "<p>By Dana Reyes</p><p>March 3, 2026</p>"


@pytest.mark.parametrize("path", ["/story.php?id=17", "/?p=4417", "/view.html?idx=8576&page=1", "/dredging/"])
def test_a_story_needs_no_metadata_and_no_telling_address(story, path):
    assert story.read(url=SITE + path, top=SIGNED).is_article


def test_a_brief_is_a_story(story):
    assert story.read(story.p(0, 1), top=SIGNED).is_article


def test_a_listing_is_refused_whatever_it_claims(story):
    cards = "".join(
        f'<h3><a href="/{n}">Another story about the harbor, number {n}</a></h3><p>March 3, 2026</p><p>{paragraph}</p>'
        for n, paragraph in enumerate(story.paragraphs)
    )
    assert not story.read(cards, head=CLAIM).is_article


@pytest.mark.parametrize(
    "title",
    [
        "Page not found",
        "Oops! That page can’t be found.",
        "bugle.test is for sale",
        "About us",
        "Win a boat this summer with us",
    ],
)
def test_standing_error_and_parked_pages_are_refused(story, title):
    assert not story.read(main=f"<h1>{title}</h1>{story.p()}", head=f"{CLAIM}<title>{title}</title>").is_article


@pytest.mark.parametrize(
    "title", ["Missing hiker not found", "Harbor.test is for sale, owner says", "404 jobs lost at the mill"]
)
def test_news_that_sounds_like_an_error_is_kept(story, title):
    assert story.read(main=f"<h1>{title}</h1>{SIGNED}{story.p()}", head=f"<title>{title}</title>").is_article


def test_a_wordpress_page_is_refused_though_it_is_dated(story):
    parts = {"head": CLAIM, "ld": {"@type": "WebPage", "datePublished": "2026-03-03"}}
    assert not story.read(page='class="page page-id-12"', **parts).is_article
    assert story.read(page='class="single single-post"', **parts).is_article


def test_a_front_page_that_shows_a_whole_story_is_refused(story):
    assert not story.read(url=SITE + "/", top=SIGNED, head=CLAIM).is_article


def test_a_video_page_holds_one_item_but_is_no_article(story):
    url = SITE + "/video/2026/03/03/barge-arrives-in-the-north-channel/"
    parts = {"body": "<p>See the barge arrive.</p>", "ld": {"@type": "VideoObject", "uploadDate": "2026-03-03"}}
    assert BUILT_IN["looks_like_article"](Page(story.html(**parts), url), Context(SITE))
    assert not story.read(url=url, **parts).is_article


HEADINGS = (
    '<h2><a href="/a">a</a></h2><h2><a href="https://m.bugle.test/b">b</a></h2>'
    '<h2><a href="https://notbugle.test/c">c</a></h2><a href="/d"><h2>d</h2></a>'
)


@pytest.mark.parametrize(
    ("name", "context", "value"),
    [
        ("og_type", {}, True),
        ("meta_contains_article_keyword", {}, True),
        ("linked_headlines", {}, 0.6),
        ("linked_headlines", {"min_headlines": 6}, True),
        ("self_linked_headlines", {}, 0.4),
        ("main_content_linked_headlines", {"min_headlines": 0}, 0.0),
        ("crawler_contains_only_article_alikes", {"crawler": "rss"}, True),
        ("crawler_contains_only_article_alikes", {"crawler": "recursive"}, False),
        ("is_not_from_subdomain", {"site_url": "http://bugle.test/"}, True),
        ("is_not_from_subdomain", {"site_url": "http://m.bugle.test"}, False),
    ],
)
def test_named_heuristics(story, name, context, value):
    page = Page(story.html(head=CLAIM, after=HEADINGS), story.url)
    found = BUILT_IN[name](page, Context(**{"site_url": SITE} | context))
    assert (found, type(found)) == (value, type(value))
