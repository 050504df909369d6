import json

import pytest

from newsfinder import Link
from newsfinder.extract.article import read_article
from newsfinder.extract.page import Page


def meta(name, content):
    return f'<meta property="{name}" content="{content}">'


@pytest.mark.parametrize(
    "heading",
    [
        '<h1 class="site-title"><a href="/">The Bugle</a></h1><h2>{}</h2>',
        "<h1>Local News</h1><h2>{}</h2>",
        '<h1><span class="kicker">Waterfront |</span><div>{}</div></h1>',
        '<div class="big">{}</div>',
        "",
    ],
)
def test_title_among_other_headings(story, heading):
    assert story.read(main=f"<div>{heading.format(story.title)}{story.p()}</div>").title == story.title


@pytest.mark.parametrize("form", ["{} - Bugle", "Bugle :: {}", "{} | Local News | bugle.test", "{} – Port Town Daily"])
def test_title_without_the_sites_name(story, form):
    article = story.read(main=story.p(), head=f"<title>{form.format(story.title)}</title>")
    assert (article.title, article.page_title) == (story.title, form.format(story.title))


def test_a_heading_that_links_to_the_homepage_is_the_sites_name(story):
    main = f'<h1><a href="/">The Port Town Courier</a></h1><h2><a href="/b">Police blotter</a></h2>{story.p()}'
    assert story.read(main=main, head="<title>The Port Town Courier - Police blotter</title>").title == "Police blotter"


def test_a_content_folder_is_no_category(story):
    assert story.read(head=meta("article:section", "posts") + meta("article:tag", "Port")).categories == ["Port"]


def test_a_dash_inside_a_headline_stays(story):
    title = "Harbor board votes to dredge - and fees will rise"
    assert story.read(main=story.p(), head=f"<title>{title} - Bugle</title>").title == title


def test_the_shown_headline_stands_unless_another_wording_has_more_backing(story):
    other = "What dredging the harbor channel means for your mooring"
    assert story.read(head=meta("og:title", other)).title == story.title
    assert story.read(head=f"<title>{other}</title>").title == story.title
    assert story.read(head=f"<title>{other}</title>" + meta("og:title", other)).title == other
    assert story.read(head=meta("og:title", other), ld={"headline": other}).title == other
    both = f"<title>{other}</title>" + meta("og:title", other)
    assert story.read(head=both, ld={"headline": story.title}).title == story.title
    assert (
        story.read(head="<title>The harbor board and your boat</title>" + meta("og:title", other)).title == story.title
    )


def test_a_sections_name_after_the_headline_is_left_out(story):
    assert (
        story.read(main=f"<h1>{story.title} | Opinion</h1>{story.p()}", ld={"articleSection": "Opinion"}).title
        == story.title
    )


@pytest.mark.parametrize("declared", ["Your source for local news", "Harbor board votes to dredge..."])
def test_a_slogan_or_a_cut_title_never_replaces_the_headline(story, declared):
    assert story.read(head=f"<title>{declared}</title>" + meta("og:title", declared)).title == story.title


def test_a_live_blog_keeps_its_opening_when_it_declares_the_title_of_a_post(story):
    latest = "Contractor named for the work"
    posts = f"<div><h3>{latest}</h3>{story.p(3)}</div>"
    article = story.read(story.p(0, 3) + posts, head=f"<title>{latest}</title>")
    assert (article.title, article.text.split("\n")[0]) == (story.title, story.paragraphs[0])


@pytest.mark.parametrize(
    ("top", "authors"),
    [
        ("<p>By Dana Reyes</p>", ["Dana Reyes"]),
        ("<p>BY DANA REYES AND SAM O'NEIL, Staff Writers</p>", ["Dana Reyes", "Sam O'Neil"]),
        ("<div>By: Dana Reyes | dreyes@bugle.test | The Bugle</div>", ["Dana Reyes"]),
        ("<div>By Dana Reyes Associated Press</div>", ["Dana Reyes"]),
        ("<div>By DANA REYES Bugle Staff Writer</div>", ["Dana Reyes"]),
        ("<div>By Dana Reyes, KXYZ News</div>", ["Dana Reyes"]),
        ("<div>By Dana Reyes, Port Town Courier</div>", ["Dana Reyes"]),
        ("<div>By Ana de la Cruz and Sam Poe, Jr.</div>", ["Ana de la Cruz", "Sam Poe, Jr."]),
        ("<div>By The Associated Press</div>", ["The Associated Press"]),
        ("<div>By dana reyes</div>", ["Dana Reyes"]),
        ("<div>By <b>Dana Reyes</b><i>Updated: March 3, 2026</i></div>", ["Dana Reyes"]),
        ("<div>By</div><div>Dana Reyes</div>", ["Dana Reyes"]),
        ("<div>Posted on March 3, 2026 by Dana Reyes</div>", ["Dana Reyes"]),
        ("<div>Por José Núñez</div>", ["José Núñez"]),
        ('<div class="byline">Dana Reyes, senior reporter</div>', ["Dana Reyes"]),
        ('<a rel="author" href="/a">Dana Reyes</a> <a rel="author" href="/b">Sam Poe</a>', ["Dana Reyes", "Sam Poe"]),
        ('<span itemprop="author"><meta itemprop="name" content="Dana Reyes"></span>', ["Dana Reyes"]),
        ("<div><span>By</span><a href='/a'>Dana Reyes</a></div>", ["Dana Reyes"]),
        ("<div>By <a href='/a'>Dana Reyes</a><a href='/t'>@dreyes</a></div>", ["Dana Reyes"]),
        ("<div>By <b>Dana Reyes</b> <i>Dana Reyes</i></div>", ["Dana Reyes"]),
        ("<div>By Dana Reyes, Harbor State Reflector</div>", ["Dana Reyes"]),
        ("<div>By Bugle wire services</div>", ["Bugle wire services"]),
        ('<div class="byline">Monday March 2, 2026 7:45 am PST by Dana Reyes</div>', ["Dana Reyes"]),
        ('<div><a href="/people/dr">Dana Reyes</a>,<a href="/people/sp">Sam Poe</a></div>', ["Dana Reyes", "Sam Poe"]),
        (
            '<div>By Dana Reyes</div><div itemprop="author"><meta itemprop="name" content="Sam Poe"></div>',
            ["Dana Reyes"],
        ),
        ('<div class="byline">Sat, 20 Dec, 2025</div>', []),
        ("<div>By admin</div>", []),
        ("<figure><figcaption>Photo by Kim Lens</figcaption></figure>", []),
        ('<div class="most-popular"><div>By Sam Poe</div></div>', []),
    ],
)
def test_bylines(story, top, authors):
    assert story.read(top=top).authors == authors


def test_a_first_sentence_is_no_byline(story):
    assert story.read("<p>By Tuesday, Lena Ortiz had heard enough.</p>" + story.p()).authors == []


@pytest.mark.parametrize(
    ("author", "top", "authors"),
    [
        ("Dana Reyes", "", ["Dana Reyes"]),
        ([{"name": "Dana Reyes"}, {"name": "Sam Poe"}, {"name": "Reuters"}], "", ["Dana Reyes", "Sam Poe"]),
        ({"name": "Dana Reyes"}, "<p>By Dana Reyes, Sam Poe</p>", ["Dana Reyes", "Sam Poe"]),
        ({"name": "The Bugle"}, "<p>By Dana Reyes</p>", ["Dana Reyes"]),
        ({"name": "The Bugle"}, "", []),
        ({"name": "Associated Press"}, '<div class="author-box">Also Read This</div>', ["Associated Press"]),
        ("https://social.test/dana", "", []),
    ],
)
def test_declared_authors(story, author, top, authors):
    assert story.read(ld={"author": author}, top=top).authors == authors


def test_references_in_a_graph_are_followed(story):
    graph = [
        {"@type": "Article", "author": {"@id": "#a"}, "publisher": {"@id": "#a"}, "image": {"@id": "#i"}},
        {"@type": ["Person", "Organization"], "@id": "#a", "name": "Dana Reyes"},
        {"@type": "ImageObject", "@id": "#i", "url": "/barge.jpg"},
    ]
    article = story.read(ld=json.dumps({"@graph": graph}))
    assert (article.authors, article.image) == (["Dana Reyes"], "https://www.bugle.test/barge.jpg")


def test_categories(story):
    article = story.read(ld={"articleSection": ["Local"], "keywords": "boats, Local"}, head=meta("article:tag", "Port"))
    assert article.categories == ["Local", "boats", "Port"]


@pytest.mark.parametrize(
    ("url", "canonical", "expected"),
    [
        (
            "/amp/1234567?utm_source=x",
            "/news/2026/03/03/board-votes-to-dredge/",
            "/news/2026/03/03/board-votes-to-dredge/",
        ),
        ("/news/board-votes-to-dredge/?utm_source=x", "/", "/news/board-votes-to-dredge/"),
        ("/news/board-votes-to-dredge/", "https://other.test/2026/03/03/a-b-c-d/", "/news/board-votes-to-dredge/"),
        ("/story.php?id=4417", "/story.php", "/story.php?id=4417"),
        ("/news/board-votes-to-dredge/", "javascript:void(0)", "/news/board-votes-to-dredge/"),
    ],
)
def test_the_canonical_address_counts_only_if_it_is_a_storys_on_the_same_host(story, url, canonical, expected):
    site = "https://www.bugle.test"
    assert story.read(url=site + url, head=f'<link rel="canonical" href="{canonical}">').url == site + expected


SPANISH = (
    "<p>La junta del puerto votó el martes por dragar el canal, y dijo que los costos son más altos para una flota.</p>"
)


@pytest.mark.parametrize(
    ("root", "body", "language"),
    [
        ('lang="en-US"', None, "en"),
        ("", None, "en"),
        ('lang="en-US"', SPANISH, "es"),
        ('lang="ca"', SPANISH, "ca"),
        ('lang="en"', "<p>항만 위원회는 화요일 북쪽 수로를 준설하기로 의결했다고 지역 언론이 오늘 보도했다.</p>", "ko"),
    ],
)
def test_language(story, root, body, language):
    assert story.read(body, root=root).language == language


def test_categories_that_the_page_links_to_and_that_its_entry_names(story):
    body = story.p().replace("harbor board", '<a href="/tag/board/">harbor board</a>')
    body += '<aside><a rel="tag" href="/t/ferries">Ferries</a></aside>'
    top = '<div><a href="/categories/port/">Port</a>, <a rel="category tag" href="/?cat=3">Kent, Ohio</a></div>'
    page = Page(story.html(body, top=top), story.url)
    assert read_article(page).categories == ["Port", "Kent, Ohio"]
    article = read_article(page, link=Link(story.url, categories=["port", "Obituaries"]))
    assert (article.categories, article.kind) == (["port", "Obituaries", "Kent, Ohio"], "obituary")


@pytest.mark.parametrize(("name", "kind"), [("Sponsored", "sponsored"), ("Obituaries", "obituary"), ("Ads", "article")])
def test_a_category_sets_the_kind(story, name, kind):
    assert story.read(story.p() + f'<footer>Filed in <a rel="tag" href="/c">{name}</a></footer>').kind == kind


@pytest.mark.parametrize(
    ("parts", "image"),
    [
        ({"top": '<figure><img src="/a.jpg"></figure>'}, "/a.jpg"),
        ({"top": '<img src="/port-authority-buys-silicon.jpg">'}, "/port-authority-buys-silicon.jpg"),
        ({"top": '<img src="/bugle_logo2.png">'}, None),
        ({"top": '<img src="data:," data-src="/a.jpg">'}, "/a.jpg"),
        ({"top": '<img src="/s.jpg" srcset="/s.jpg 300w, /a.jpg 1200w">'}, "/a.jpg"),
        ({"before": '<div><img class="wp-post-image" src="/a.jpg"></div>'}, "/a.jpg"),
        ({"after": '<a href="/ferry/"><img class="wp-post-image" src="/a.jpg"></a>'}, None),
        ({"top": '<img class="avatar" src="/a.jpg"><img width="32" src="/b.png">'}, None),
        ({"before": '<img src="/masthead.png">'}, None),
    ],
)
def test_the_featured_image_needs_no_social_tags(story, parts, image):
    assert story.read(**parts).image == (image and f"https://www.bugle.test{image}")


def test_an_author_at_the_end_of_a_long_row_of_details(story):
    details = "<p>Posted</p><div>March 3, 2026</div><p>in</p><div>News</div><div>Port</div><p>by</p><p>Dana Reyes</p>"
    main = f'<main><h1>{story.title}</h1><div class="entry-content">{story.p()}</div><div>{details}</div></main>'
    assert story.read(main=main).authors == ["Dana Reyes"]
