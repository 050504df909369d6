from zoneinfo import ZoneInfo

import pytest

from newsfinder.extract.listing import read_listing
from newsfinder.extract.page import Page

SITE = "https://www.bugle.test"


@pytest.mark.parametrize(
    ("path", "links", "older"),
    [
        ("/", '<a href="/page/2/">Ältere Beiträge</a>', "/page/2/"),
        ("/page/2/", '<a href="/">1</a><a href="/page/4/">4</a><a href="/page/3/">3</a>', "/page/3/"),
        ("/?cat=4", '<a href="/?paged=2">2</a><a href="/?cat=4&paged=2">→</a>', "/?cat=4&paged=2"),
        ("/?query-0-page=2", '<a href="?query-0-page=1">a</a><a href="?query-0-page=3">b</a>', "/?query-0-page=3"),
        ("/posts/", '<a href="/posts/page/2/" aria-label="Next"></a>', "/posts/page/2/"),
        ("/", '<link rel="next" href="/index2.html">', "/index2.html"),
        ("/", '<a href="/search?before=2026">Older Posts</a>', "/search?before=2026"),
        ("/page/9/", '<a href="/page/8/">Newer posts</a>', None),
        ("/archives/", '<a href="/archives/2">Ferry timetable changes</a>', None),
    ],
)
def test_the_next_page_of_a_list(path, links, older):
    assert read_listing(Page(links, SITE + path)).older == (older and SITE + older)


LINK = '<a href="/{n}">Story about the harbor</a>'
TIME = '<time datetime="2026-03-0{n}T10:00:00Z">Tuesday</time>'


@pytest.mark.parametrize(
    ("card", "hour"),
    [
        (f'<article><h2>{LINK}</h2><footer>{TIME} <a href="/by/a">Ana de la Cruz</a></footer></article>', 10),
        (f'<li><div><a href="/{{n}}">{TIME}</a></div><h2><a href="/{{n}}">Blotter</a></h2></li>', 10),
        (f'<li>{LINK} {TIME} <time class="updated" datetime="2026-04-01">April</time></li>', 10),
        (f"<div><h3>{LINK}</h3><p>March {{n}}, 2026</p><p>It was last dredged on May 5, 2009, they said.</p></div>", 0),
        ('<div><h3><a href="/{n}">Blotter for March {n}, 2026</a></h3></div>', None),
        (f"<div><h3>{LINK}</h3></div>", None),
    ],
)
def test_each_link_has_the_date_of_its_own_card(card, hour):
    html = f"<div>March 9, 2026</div><main>{''.join(card.format(n=n) for n in (1, 2, 3))}</main>"
    anchors = {anchor.url: anchor for anchor in read_listing(Page(html, SITE), ZoneInfo("America/Denver")).anchors}
    found = [anchors[f"{SITE}/{n}"] for n in (1, 2, 3)]
    dates = [anchor.published and (anchor.published.day, anchor.published.hour, anchor.day_only) for anchor in found]
    assert dates == [None if hour is None else (n, hour, not hour) for n in (1, 2, 3)]
