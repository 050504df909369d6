import gzip
from contextlib import suppress
from datetime import UTC, datetime
from xml.sax.saxutils import escape
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsfinder import Link, Sitemap, limits, parse_sitemap
from newsfinder.extract.sitemaps import NotASitemap, read_sitemap

SITE = "https://example.com"
URL = f"{SITE}/sitemap.xml"


def urlset(*entries):
    return f"<urlset>{''.join(f'<url>{entry}</url>' for entry in entries)}</urlset>".encode()


def addresses(data):
    return [link.url for link in parse_sitemap(data, URL).links]


def test_news_fields():
    data = urlset(f"""<image:image><image:loc>/a.jpg</image:loc><image:title>A picture</image:title></image:image>
        <video:video><video:title>A film</video:title><video:publication_date>2020-01-01</video:publication_date>
        </video:video><loc> {SITE}/a </loc><lastmod>2026-03-05</lastmod>
        <n:news><n:publication><n:name>The News</n:name><n:language>es</n:language></n:publication>
        <n:publication_date>2026-03-04T12:00:00Z</n:publication_date><n:keywords>Town, Parks</n:keywords>
        <n:title><![CDATA[Parks &amp; rec]]></n:title></n:news>""")
    link = Link(f"{SITE}/a", "Parks & rec", datetime(2026, 3, 4, 12, tzinfo=UTC), datetime(2026, 3, 5, tzinfo=UTC))
    link.categories, link.image, link.language = ["Town", "Parks"], f"{SITE}/a.jpg", "es"
    assert parse_sitemap(data, URL) == Sitemap(False, [link])


def test_an_index_with_a_prefix_and_a_bare_day():
    zone = ZoneInfo("America/Denver")
    data = b"""\n\n<?xml version="1.0"?><!-- <urlset> --><s:sitemapindex xmlns:s="wrong">
        <s:sitemap><s:loc>/map?y=2026&m=3&amp;d=4</s:loc><s:lastmod>2026-03-04</s:lastmod></s:sitemap></s:sitemapindex>"""
    child = Link(f"{SITE}/map?y=2026&m=3&d=4", modified=datetime(2026, 3, 4, tzinfo=zone), day_only=True)
    assert parse_sitemap(data, URL, zone=zone) == Sitemap(True, [child])


@pytest.mark.parametrize(
    "data",
    [
        urlset('<image xmlns="pictures"><loc>/a.jpg</loc></image><loc>/a</loc>', "<loc>/b</loc>"),
        urlset("<loc>/a</loc>", "<loc></loc>", "<image:loc>/a.jpg</image:loc>", "<loc><![CDATA[/b]]></loc>"),
        urlset("<loc>/a</loc><!-- </url><url><loc>/old</loc> -->", "<loc>/b</loc><lastmod>never</lastmod>"),
        b"<urlset><url><loc>/a</loc><url><loc>/b</loc></url><url><loc>/cut-sho",
        f"\ufeff{SITE}/a \r\n\r\n# a note\r\n{SITE}/b".encode(),
        f"{SITE}/a\n{SITE}/b\n".encode("utf-16"),
        b"<rss><channel><item><link>/a</link></item><item></item><item><link>/b</link></item></channel></rss>",
        gzip.compress(urlset("<loc>/a</loc>", "<loc>/b</loc>"))[:-8],
        gzip.compress(urlset("<loc>/a</loc>", "<loc>/b</loc>")) + b"<!-- cached -->",
    ],
    ids=["image", "no loc", "comment", "cut", "text", "utf-16", "feed", "cut gzip", "gzip and junk"],
)
def test_only_pages_are_listed(data):
    assert addresses(data) == [f"{SITE}/a", f"{SITE}/b"]


@pytest.mark.parametrize("data", [b"", b"Not found", b"\x1f\x8bjunk", f"<html>\n{SITE}/a\n</html>".encode()])
def test_other_replies_are_not_sitemaps(data):
    with pytest.raises(NotASitemap):
        parse_sitemap(data, URL)


def test_a_sitemap_may_be_empty():
    assert addresses(b"<urlset/>") == []


@pytest.mark.parametrize("make", [lambda n: urlset(*["<loc>/a</loc>"] * n), lambda n: f"{SITE}/a\n".encode() * n])
def test_the_limit_on_entries(monkeypatch, make):
    monkeypatch.setattr(limits, "SITEMAP_ENTRIES", 10)
    assert len(addresses(make(10))) == 10
    with pytest.raises(ValueError, match="limit of 10 entries"):
        addresses(make(11))


def test_gzip_is_inflated_no_further_than_the_limit():
    with pytest.raises(ValueError, match="larger than the limit"):
        addresses(gzip.compress(b" " * 2**24) * 1000)


@given(st.lists(st.from_regex(r"/[a-z0-9é,&=?'-]{0,20}", fullmatch=True)), st.booleans())
def test_addresses_come_back_in_order(paths, zipped):
    data = urlset(*(f"<loc>{escape(SITE + path)}</loc>" for path in paths))
    assert addresses(gzip.compress(data) if zipped else data) == [SITE + path for path in paths]


TAGS = ["url", "sitemap", "loc", "lastmod", "news:title", "image:image"]
PIECES = [f"<{slash}{tag}>" for tag in TAGS for slash in ("", "/")] + ["<![CDATA[", "]]>", "<!--", "&#", "//["]


@given(
    st.binary()
    | st.binary().map(b"\x1f\x8b\x08".__add__)
    | st.lists(st.sampled_from(PIECES) | st.text(max_size=4)).map(lambda parts: urlset("".join(parts)))
)
def test_any_bytes_give_addresses_or_are_refused(data):
    with suppress(NotASitemap):
        assert all(addresses(data))


def test_a_sitemap_is_cut_off_wherever_it_ends_early():
    data = urlset("<loc>/a</loc>", "<loc>/b</loc>")
    assert [read_sitemap(data[:length], URL)[1] for length in range(8, len(data) + 1)] == [True] * (len(data) - 8) + [
        False
    ]


@pytest.mark.parametrize("date", ["1970-01-01T00:00:00+00:00", "0001-01-01", "9999-12-31T23:59:59Z"])
def test_a_placeholder_is_no_date(date):
    data = urlset(f"<loc>/a</loc><lastmod>{date}</lastmod><news><publication_date>{date}</publication_date></news>")
    assert parse_sitemap(data, URL).links == [Link(f"{SITE}/a")]
