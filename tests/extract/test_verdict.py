import json

import pytest

from newsfinder.extract.page import Page
from newsfinder.heuristics.page import BUILT_IN, Context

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


DRESSED = CLAIM + '<meta property="article:published_time" content="2026-03-03T10:00:00Z">'
LINKS = [f'<a href="/news/{n}">Another story about the harbor, number {n}</a>' for n in range(12)]
SUMMARY = "<p>A summary of the other story, which is long enough to pass for one of its paragraphs, or more.</p>"


def dressed(story, title, body=None, *, thing=None, head="", **parts):
    """A page with a story's Open Graph type, date and kind of address."""
    head += f"{DRESSED}<title>{title} | The Bugle</title>"
    main = f"<main><h1>{title}</h1>{story.p() if body is None else body}</main>"
    return story.read(main=main, head=head, **{"ld": thing and json.dumps(thing)} | parts)


@pytest.mark.parametrize(
    "title",
    [
        "About The Bugle",
        "Advertise with the Bugle",
        "Submit a letter to the editor",
        "Privacy Policy",
        "Meet our news team",
        "Summer boat giveaway official rules",
        "Enter to win four tickets to the boat show",
        "We couldn’t find that page",
        "Tag: Harbor board",
    ],
)
def test_a_title_outweighs_every_mark_of_a_story(story, title):
    assert not dressed(story, title, ld={}).is_article


@pytest.mark.parametrize(
    "body",
    [
        "<p>Sorry, the page you are looking for has been moved or deleted. Try the search box, or go home.</p>",
        "<p>This domain is parked free of charge by its registrar, who would be glad to hear your offer for it.</p>",
        "<p>Tell us why you love the harbor, and a weekend afloat could be yours. No purchase necessary.</p>",
        f"<p>Saturday, 7 p.m.</p>{SUMMARY}<div><a href='/e.ics'>Add to calendar</a></div>",
        f"<p>$4,500</p>{SUMMARY}<div><a href='/reply'>Contact seller</a></div>",
        "".join(f"<h3>{link}</h3>" for link in LINKS),
        f"{SUMMARY}<ul>{''.join(f'<li>{link}</li>' for link in LINKS)}</ul>",
        "".join(f"<p>{link}</p>{SUMMARY}" for link in LINKS),
        "".join(f"<article><h2>{link}</h2><p>By Sam Poe</p>{SUMMARY}</article>" for link in LINKS),
        "".join(f"<div><div>{link}</div><div>March 3, 2026</div>{SUMMARY}</div>" for link in LINKS),
    ],
    ids=["404", "parked", "contest", "event", "for sale", "headlines", "topic", "links", "blog roll", "cards"],
)
def test_other_pages_are_known_by_their_text(story, body):
    assert not dressed(story, "Things to see around the harbor this summer", body).is_article


@pytest.mark.parametrize("kind", ["MusicEvent", "Product", "JobPosting", "AboutPage", "CollectionPage"])
def test_other_pages_are_known_by_their_schema(story, kind):
    assert not dressed(story, story.title, thing={"@type": kind, "name": story.title}).is_article


@pytest.mark.parametrize("og_type", ["product", "Product"])
def test_a_product_is_known_by_its_og_type_in_any_case(story, og_type):
    assert story.read(head=f'<meta property="og:type" content="{og_type}">').kind == "classified"


@pytest.mark.parametrize("folder", ["contests", "calendar", "tag", "staff"])
def test_other_pages_are_known_by_their_folder(story, folder):
    assert not dressed(story, story.title, url=story.url.replace("/news/", f"/{folder}/")).is_article


@pytest.mark.parametrize("template", ["page page-id-12", "single single-tribe_events", "page-node-type-event"])
def test_other_pages_are_known_by_their_template(story, template):
    assert not dressed(story, story.title, page=f'class="{template}"', ld={"author": "Dana Reyes"}).is_article


@pytest.mark.parametrize(
    "title",
    [
        "About 200 lose power",
        "From the archives",
        "Author: Small towns need their own bookshops",
        "Contact lost",
        "Stop sign in town is stolen",
    ],
)
def test_news_that_sounds_like_a_standing_page_is_kept(story, title):
    assert dressed(story, title).is_article


def test_signed_news_may_open_as_a_standing_page_does(story):
    assert dressed(story, "Privacy policy of the library is rewritten", SIGNED + story.p()).is_article


def test_a_brief_or_a_teaser_above_other_headlines_is_kept(story):
    others = "".join(f"<h3>{link}</h3>" for link in LINKS)
    assert dressed(story, story.title, "<p>March 3, 2026</p>" + story.p(0, 1) + others).is_article
    teaser = dressed(story, story.title, f"<p>The board voted…</p><p>Subscribe to continue reading.</p>{others}")
    assert (teaser.is_article, teaser.paywalled, teaser.partial) == (True, True, True)


def test_a_story_with_links_among_its_paragraphs_is_kept(story):
    body = "".join(f"{story.p(n, n + 2)}<p>{LINKS[n]}</p>" for n in range(0, 7, 2))
    assert dressed(story, story.title, body).is_article


def test_a_guide_whose_headings_lead_to_other_sites_is_kept(story):
    body = "".join(
        f'<h3><a href="https://x{n}.test/">A place to eat fish by the harbor</a></h3>{SUMMARY}' for n in range(6)
    )
    assert dressed(story, story.title, body).is_article


def test_a_story_with_events_or_products_beside_it_is_kept(story):
    assert dressed(story, story.title, thing={"@type": "Event", "name": "Boat show"}).is_article
    assert dressed(story, story.title, SIGNED + story.p(), thing={"@type": "Product"}).is_article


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


def test_a_short_list_is_a_story_if_the_feed_lists_it_or_it_is_signed_and_dated(story):
    items = "<ul><li>A bike was taken.</li><li>A horse got out on Quarry Road.</li><li>A driver was cited.</li></ul>"
    page = Page(f"<title>Police blotter</title><article><h1>Police blotter</h1>{items}</article>", SITE + "/blotter/")
    assert page.text == "A bike was taken.\n\nA horse got out on Quarry Road.\n\nA driver was cited."
    assert BUILT_IN["looks_like_article"](page, Context(SITE, link_text="Police blotter", listed=True))
    signed = Page(f"<title>Police blotter</title><h1>Police blotter</h1>{SIGNED}{items}", SITE + "/police-blotter.html")
    assert BUILT_IN["looks_like_article"](signed, Context(SITE, link_text="Police blotter"))


@pytest.mark.parametrize(
    ("nav", "top", "is_story"), [("<nav>", "", False), ("<nav>", SIGNED, True), ("<nav class=breadcrumbs>", "", True)]
)
def test_a_page_in_the_sites_menu_is_no_story_though_the_feed_lists_it(story, nav, top, is_story):
    sections = "".join(f"<a href='/{name}/'>{name}</a>" for name in ("news", "sports", "arts", "schools"))
    html = story.html(top=top, head=DRESSED, before=f"{nav}{sections}<a href='{story.url}'>{story.title}</a></nav>")
    context = Context(SITE, link_text=story.title, listed=True)
    assert BUILT_IN["looks_like_article"](Page(html, story.url), context) is is_story


def test_a_listed_brief_needs_no_title_in_its_list(story):
    items = "<ul><li>A bike was taken.</li><li>A horse got out on Quarry Road.</li><li>A driver was cited.</li></ul>"
    page = Page(f"<title>Police blotter</title><h1>Police blotter</h1><p>March 3, 2026</p>{items}", SITE + "/blotter/")
    assert BUILT_IN["looks_like_article"](page, Context(SITE, listed=True))


@pytest.mark.parametrize("title", ["We’ll be back soon!", "Please stand by"])
def test_a_maintenance_page_is_no_story_though_the_feed_lists_its_address(story, title):
    page = Page(f"<h1>{title}</h1><p>Sorry for the trouble. We are working on the site.</p>", story.url)
    assert not BUILT_IN["looks_like_article"](page, Context(SITE, link_text=story.title, listed=True))
