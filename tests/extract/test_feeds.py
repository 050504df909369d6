import gzip
import json
from contextlib import suppress
from datetime import UTC, datetime
from xml.sax.saxutils import escape
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsfinder import Link, limits, parse_feed
from newsfinder.extract.feeds import Feed, NotAFeed, read_feed

SITE = "https://example.com"
URL = f"{SITE}/feed/"
NOON = datetime(2026, 3, 4, 12, tzinfo=UTC)
LATER = datetime(2026, 3, 5, 12, tzinfo=UTC)
FULL = {
    "url": f"{SITE}/a",
    "title": "Parks & rec",
    "published": NOON,
    "modified": LATER,
    "guid": "7",
    "summary": "In short.",
    "content": "<p>At length.</p>",
    "authors": ["Jane Doe"],
    "categories": ["Town"],
    "image": f"{SITE}/a.jpg",
    "language": "en",
}


def rss(*items):
    body = "".join(f"<item>{item}</item>" for item in items)
    return f"<rss><channel><title>News</title><link>{SITE}</link>{body}</channel></rss>"


def read(document, **options):
    return parse_feed(document.encode(), URL, **options)


def one(item, **options):
    (link,) = read(rss(item), **options)
    return link


def test_rss():
    assert read("""<rss xmlns:a="http://www.w3.org/2005/Atom" xmlns:m="http://search.yahoo.com/mrss/"><channel>
        <language>en-US</language><image><url>/logo.png</url><title>Logo</title></image>
        <item><m:title>A picture</m:title><title>Parks &amp;amp; rec</title><a:link rel="self" href="/a.xml"/>
        <link> /a </link><guid isPermaLink="false">7</guid><pubDate>Wed, 04 Mar 2026 12:00:00 GMT</pubDate>
        <a:updated>2026-03-05T12:00:00Z</a:updated><description>&lt;p&gt;In short.&lt;/p&gt;</description>
        <content:encoded><![CDATA[<p>At length.</p>]]></content:encoded><dc:creator>Jane Doe</dc:creator>
        <category>Town</category><category>Town</category><georss:point>46.9 -114.0</georss:point>
        <m:group><m:content url="/small.jpg" width="90"/><m:content url="/a.jpg" width="1200"/></m:group>
        </item></channel></rss>""") == [Link(**FULL, latitude=46.9, longitude=-114.0)]


def test_atom():
    assert read("""<feed xmlns="http://www.w3.org/2005/Atom" xml:base="/" xml:lang="en"><entry>
        <source><title>Elsewhere</title><link href="/elsewhere"/></source>
        <title type="html">&lt;b>Parks&lt;/b> &amp;amp; rec</title><id>7</id><link rel="replies" href="a/replies"/>
        <link rel="enclosure" type="image/jpeg" href="a.jpg"/><link href = 'a'/><category term="t" label="Town"/>
        <published>2026-03-04T12:00:00Z</published><updated>2026-03-05T12:00:00Z</updated><summary>In short.</summary>
        <content type="xhtml"><p>At length.</p></content><author><name>Jane Doe</name><email>j@x.org</email></author>
        </entry></feed>""") == [Link(**FULL)]


def test_json_feed():
    item = {"id": 7, "url": "/a", "title": "Parks & rec", "summary": "In short.", "content_text": "At length."}
    item |= {"date_published": str(NOON), "date_modified": str(LATER), "tags": ["Town", {}], "image": "/a.jpg"}
    feed = {"version": "1.1", "language": "en", "authors": [{"name": "Jane Doe"}], "items": [item, None]}
    assert read("\ufeff" + json.dumps(feed)) == [Link(**FULL)]


def test_rdf_items_stand_beside_the_channel():
    (link,) = read(f"""<rdf:RDF><channel><items><rdf:Seq><rdf:li resource="/a"/></rdf:Seq></items></channel>
        <item rdf:about="{SITE}/a"><dc:date>2026-03-04T12:00Z</dc:date></item></rdf:RDF>""")
    assert (link.url, link.published) == (f"{SITE}/a", NOON)


def test_an_atom_entry_without_an_author_has_the_feeds():
    (link,) = read('<feed><author><name>Jane Doe</name></author><entry><link href="/a"/></entry></feed>')
    assert link.authors == ["Jane Doe"]


@pytest.mark.parametrize(
    ("item", "url"),
    [
        ("<link>/a?b=1&copy=2&amp;reg=3</link>", f"{SITE}/a?b=1&copy=2&reg=3"),
        ("<link><![CDATA[ /a?b=1&amp;c=2 ]]></link>", f"{SITE}/a?b=1&c=2"),
        (f"<link/><guid>{SITE}/a</guid>", f"{SITE}/a"),
        ('<atom:link href="//example.com/a"/>', f"{SITE}/a"),
        (f'<guid isPermaLink="false">{SITE}/a</guid>', None),
        ("<link>//[</link><guid>7</guid>", None),
        ("<title>No address</title>", None),
    ],
)
def test_addresses(item, url):
    assert one(item).url == url


def test_dates():
    zone = ZoneInfo("America/Denver")
    day = one("<pubDate>March 4, 2026</pubDate>", zone=zone)
    assert (day.published, day.day_only) == (datetime(2026, 3, 4, tzinfo=zone), True)
    assert one("<pubDate>1970-01-01</pubDate><dc:date>2026-03-04T12:00Z</dc:date>").published == NOON
    changed = one("<atom:updated>2026-03-04T12:00Z</atom:updated>")
    assert changed.published == changed.modified == NOON
    assert (changed.only_modified, day.only_modified) == (True, False)


@pytest.mark.parametrize(
    ("byline", "names"),
    [
        ("jane@example.com (Jane Doe)", ["Jane Doe"]),
        ("Jane Doe &lt;jane@example.com&gt;", ["Jane Doe"]),
        ("By Jane Doe, Staff Writer", ["Jane Doe"]),
        ("Jane Doe, Ed Roe, Jr., and Al Poe", ["Jane Doe", "Ed Roe, Jr.", "Al Poe"]),
        ("Doe, Jane", ["Jane Doe"]),
        ("Town &amp; Country Staff", ["Town & Country Staff"]),
        ("jane@example.com", []),
        ("admin", []),
    ],
)
def test_authors_are_names(byline, names):
    assert one(f"<author>{byline}</author>").authors == names


@pytest.mark.parametrize(
    "item",
    [
        '<enclosure url="/a.mp3" type="audio/mpeg"/><enclosure url="/a.jpg" type="image/jpeg"/>',
        '<media:content url="/a.mp4" medium="video"><media:thumbnail url="/a.jpg"/></media:content>',
        '<description><![CDATA[<img src="/dot.gif" width="1"><img alt="" src="/a.jpg">]]></description>',
        '<media:thumbnail url="javascript:a()"/><image><url>/a.jpg</url></image>',
    ],
)
def test_images(item):
    assert one(item).image == f"{SITE}/a.jpg"


@pytest.mark.parametrize(
    ("item", "point"),
    [
        ("<geo:lat>46.9</geo:lat><geo:long>-114</geo:long>", (46.9, -114)),
        ("<geo:Point><geo:lat>46.9</geo:lat><geo:long>-114</geo:long></geo:Point>", (46.9, -114)),
        ("<georss:where><gml:Point><gml:pos>46.9 -114</gml:pos></gml:Point></georss:where>", (46.9, -114)),
        *((f"<georss:point>{text}</georss:point>", (None, None)) for text in ("0 0", "nan 1", "91 1", "46.9")),
    ],
)
def test_places(item, point):
    link = one(item)
    assert (link.latitude, link.longitude) == point


@pytest.mark.parametrize(
    "fault",
    [
        "<description>Q&A &nbsp; &unknown; 3 < 4 \x0b\x00</description>",
        "<description><p>One<br>two</div></description>",
        "<description><![CDATA[</item><item>]]></description>",
        "<!-- <item><link>/old</link></item> -->",
        "<category>Never closed",
        "<related><item><link>/other</link></item></related>",
        '<enclosure url="/a.mp3 length=3>',
    ],
)
def test_a_fault_stays_in_its_element(fault):
    links = read(rss(f"<link>/a</link>{fault}", "<link>/b?c=1&amp;d=2</link>"))
    assert [link.url for link in links] == [f"{SITE}/a", f"{SITE}/b?c=1&d=2"]


def test_fields_after_an_unclosed_one_are_read():
    link = one('<enclosure url="/a.jpg"><title>One</title><link>/a</link>')
    assert (link.title, link.url) == ("One", f"{SITE}/a")


def test_items_need_no_end_tags():
    links = read(rss("<link>/a</link>", "<link>/b</link>").replace("</item>", ""))
    assert [link.url for link in links] == [f"{SITE}/a", f"{SITE}/b"]


def test_junk_before_the_feed_is_passed_over():
    assert len(read("\n<br /><b>Warning</b>: headers already sent<?xml version='1.0'?>" + rss("<link>/a</link>"))) == 1


@pytest.mark.parametrize(
    ("declared", "real", "title"),
    [
        *((declared, "utf-8", "Café’s año") for declared in ("utf-8", "utf-16", "nonsense")),
        *(("utf-8", real, "Café’s año") for real in ("utf-16", "utf-8-sig")),
        ("iso-8859-1", "cp1252", "Café’s año"),
        ("euc-kr", "euc-kr", "의회"),
        ("windows-1251", "cp1251", "Совет отложил голосование"),
    ],
)
def test_encodings(declared, real, title):
    document = f'<?xml version="1.0" encoding="{declared}"?>' + rss(f"<title>{title}</title>")
    assert parse_feed(document.encode(real), URL)[0].title == title


def test_a_character_cut_in_half_costs_only_itself():
    document = '<?xml version="1.0" encoding="UTF-8"?>' + rss("<title>Café’s año</title><description>#</description>")
    link = parse_feed(document.encode().replace(b"#", "It’".encode()[:-1]), URL)[0]
    assert (link.title, link.summary) == ("Café’s año", "It\ufffd")


@pytest.mark.parametrize(
    "document",
    ["", "Not found", "<!doctype html><html><rss><item/></rss></html>", "<urlset/>", '{"error": 1}', "{", "[]"],
)
def test_other_replies_are_not_feeds(document):
    with pytest.raises(NotAFeed):
        read(document)


def test_a_feed_may_be_empty():
    assert read(rss()) == []


def test_declared_entities_are_never_expanded(tmp_path):
    (tmp_path / "private").write_text("private")
    dtd = f'<!DOCTYPE rss [<!ENTITY a SYSTEM "{(tmp_path / "private").as_uri()}"><!ENTITY b "<item>&a;&a;</item>">]>'
    assert [link.title for link in read(dtd + rss("<title>&a; &b;</title>"))] == ["&a; &b;"]


@pytest.mark.parametrize(
    ("limit", "data"),
    [
        ("FEED_ITEMS", rss(*["<link>/a</link>"] * 101).encode()),
        ("FEED_ITEMS", json.dumps({"version": "1", "items": [{}] * 101}).encode()),
        ("FEED_TAGS", rss("<a>" * 101).encode()),
        ("FEED_TAGS", b'{"items": ' + b"[" * 101),
        ("PAGE_BYTES", rss(f"<title>{'a' * 101}</title>").encode()),
        ("RESPONSE_BYTES", gzip.compress(rss(" " * 101).encode())),
    ],
    ids=["items", "json items", "tags", "json values", "field", "bytes"],
)
def test_limits(monkeypatch, limit, data):
    monkeypatch.setattr(limits, limit, 100)
    with pytest.raises(ValueError, match="limit of 100"):
        parse_feed(data, URL)


TITLES = st.text(st.sampled_from("abcé’ <>&\"']"), min_size=1).map(lambda text: " ".join(text.split()))


@given(st.lists(TITLES, max_size=5))
def test_titles_come_back_in_order(titles):
    links = read(rss(*(f"<title>{escape(title)}</title>" for title in titles)))
    assert [link.title or "" for link in links] == titles


@given(st.integers(20, 400))
def test_a_feed_that_is_cut_short_gives_nothing_that_is_cut(length):
    document = rss(*(f"<link>/story-{n}</link><description><![CDATA[All of it.]]></description>" for n in range(4)))
    links = read(document[:length])
    assert [link.url for link in links] == [f"{SITE}/story-{n}" for n in range(len(links))]
    assert len(links) >= document[:length].count("</item>")
    assert {link.content for link in links} <= {"All of it.", None}


TAGS = ["item", "entry", "link", "title", "author", "name", "media:group", "content", "pubDate", "georss:point"]
PIECES = [f"<{slash}{tag}>" for tag in TAGS for slash in ("", "/")] + ["<![CDATA[", "]]>", "<!--", "&#", '<link href="']
VALUES = st.recursive(
    st.none() | st.integers() | st.text(),
    lambda inner: (
        st.lists(inner) | st.dictionaries(st.sampled_from(["url", "author", "authors", "name", "tags"]), inner)
    ),
    max_leaves=8,
)


@given(
    st.binary()
    | st.lists(st.sampled_from(PIECES) | st.text(max_size=4)).map(lambda parts: f"<rss>{''.join(parts)}".encode())
    | VALUES.map(lambda value: json.dumps({"version": "1", "items": [value]}).encode())
)
def test_any_bytes_give_links_or_are_refused(data):
    with suppress(NotAFeed):
        assert all(isinstance(link, Link) and link.url != "" for link in parse_feed(data, URL))


def test_what_a_feed_says_of_itself():
    document = b"""<rss xmlns:a="http://www.w3.org/2005/Atom"><channel><a:link rel="next" href="?paged=2&amp;x=1"/>
        <generator>https://wordpress.org/?v=6.5</generator><a:link rel="https://api.w.org/" href="/wp-json/"/>
        </channel></rss>"""
    assert read_feed(document, URL) == Feed(
        [], f"{URL}?paged=2&x=1", "https://wordpress.org/?v=6.5", f"{SITE}/wp-json/"
    )
    assert read_feed(b'{"version": "1", "items": [], "next_url": "2"}', URL).next_url == f"{URL}2"


def test_a_feed_is_cut_off_wherever_it_ends_early():
    document = rss(*["<link>/a</link><description><![CDATA[Q&A]]><br></description>"] * 2).encode()
    assert all(read_feed(document[:length], URL).cut_off for length in range(5, len(document)))
    assert not read_feed(document + b"<b>Warning", URL).cut_off


@pytest.mark.parametrize(
    "date", ["Thu, 01 Jan 1970 00:00:00 +0000", "0001-01-01T00:00:00Z", "Fri, 31 Dec 9999 23:59:59 GMT", "0"]
)
def test_a_placeholder_is_no_date(date):
    link = one(f"<link>/a</link><pubDate>{date}</pubDate><atom:updated>{date}</atom:updated>")
    assert (link.url, link.published, link.modified) == (f"{SITE}/a", None, None)


def test_categories_are_spelt_as_the_publisher_spells_them():
    spellings = ["NFL", "iPhone", "Arts & Culture", "news/local", "Kent, WA", "Año nuevo"]
    assert one("".join(f"<category><![CDATA[{each}]]></category>" for each in spellings)).categories == spellings


def test_windows_character_numbers():
    assert one("<title>It&#146;s on &#x96; at last</title>").title == "It’s on – at last"


def test_a_fault_is_found_after_many_undeclared_prefixes():
    links = read(
        rss(*["<link>/a</link><dc:creator>Jo Doe</dc:creator>"] * 300, "<link>/b?c&d</link>", "<link>/e</link>")
    )
    assert [link.url for link in links[-2:]] == [f"{SITE}/b?c&d", f"{SITE}/e"]


@pytest.mark.parametrize("html", ["<br>" * 500, "<div>" * 3000 + "</div>" * 3000], ids=["unclosed", "deep"])
def test_a_mass_of_tags_costs_no_field(html):
    links = read(rss(f"<description>{html}</description><link>/a</link>", f"{html}<link>/b</link>", "<link>/c</link>"))
    assert [link.url for link in links] == [f"{SITE}/{letter}" for letter in "abc"]
