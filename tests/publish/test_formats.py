import csv
import io
import json
from dataclasses import asdict, dataclass
from datetime import UTC, datetime, timedelta, timezone

import feedparser
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from scrapy.utils.misc import load_object

from newsfinder.items import OUTPUT_FIELDS, Article
from newsfinder.publish import formats, rss
from newsfinder.settings import FEED_EXPORTERS

ANY_TEXT = st.text(st.characters(exclude_categories=()) | st.sampled_from('<>&"\0\x0b\ud83d\u2028\uffff\r\n]'))


def story(**more):
    values = {
        "url": "https://herald.example/ferry?id=1&page=2",
        "title": "Ferry & café reopen",
        "published": datetime(2026, 3, 2, 9, 30, tzinfo=timezone(timedelta(hours=-8))),
        "station": "The Herald",
    }
    return Article(**values | more)


def export(name, items, file=None, **options):
    file = file or io.BytesIO()
    exporter = load_object(FEED_EXPORTERS[name])(file, **options)
    exporter.start_exporting()
    for item in items:
        exporter.export_item(item)
    exporter.finish_exporting()
    return file.getvalue() if isinstance(file, io.BytesIO) else None


def rows(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


TITLES = {
    "jsonl": lambda data: [json.loads(line)["title"] for line in data.decode().splitlines()],
    "json": lambda data: [line["title"] for line in json.loads(data)],
    "csv": lambda data: [row["title"] for row in rows(data)],
    "rss": lambda data: etree.fromstring(data).xpath("//item/title/text()"),
}


def test_a_crawl_and_an_export_know_the_same_formats():
    assert {name: load_object(path).writer_type for name, path in FEED_EXPORTERS.items()} == formats.WRITERS


def test_a_line_has_every_field_in_order_and_readable_text():
    data = export("jsonl", [story()])
    assert tuple(json.loads(data)) == OUTPUT_FIELDS
    assert "café".encode() in data
    assert json.loads(data)["published"] == "2026-03-02T09:30:00-08:00"


@given(name=st.sampled_from(list(TITLES)), text=ANY_TEXT)
def test_any_crawled_characters_give_a_readable_file(name, text):
    odd = story(title=f"a{text}", summary=text, image=f"https://a.example/{text}", tags=[text], station=text)
    assert len(TITLES[name](export(name, [odd, story()]))) == 2


@pytest.mark.parametrize("name", TITLES)
@pytest.mark.parametrize("runs", [[["a"], ["b", "c"]], [[], ["a"], [], ["b"]], [[], []]])
def test_appending_goes_on_inside_the_file(name, runs, tmp_path):
    path = tmp_path / "news"
    for titles in runs:
        with path.open("ab") as file:
            export(name, [story(title=title) for title in titles], file)
    assert TITLES[name](path.read_bytes()) == [title for titles in runs for title in titles]


def test_appending_writes_one_byte_order_mark(tmp_path):
    for _ in range(2):
        with (tmp_path / "news.csv").open("ab") as file:
            export("csv", [story()], file, encoding="utf-8-sig")
    assert (tmp_path / "news.csv").read_bytes().count(b"\xef\xbb\xbf") == 1


def test_csv_cells_are_safe_in_a_spreadsheet():
    (row,) = rows(export("csv", [story(title="=1+1", authors=["@ann", "Bo Li"], longitude=-122.3, partial=True)]))
    assert (row["title"], row["authors"], row["longitude"]) == ("'=1+1", "'@ann; Bo Li", "-122.3")
    assert (row["partial"], row["text"]) == ("true", "")


def test_chosen_fields_can_be_renamed_and_reach_hidden_ones():
    data = export("csv", [story(categories=["Boats"])], fields_to_export={"title": "Headline", "categories": "Cat"})
    assert rows(data) == [{"Headline": "Ferry & café reopen", "Cat": "Boats"}]
    assert list(json.loads(export("jsonl", [story()], fields_to_export=["url", "title"]))) == ["url", "title"]


def test_a_pipeline_may_turn_a_story_into_another_item():
    @dataclass
    class Scored(Article):
        score: int = 3

    for item in (asdict(story()) | {"score": 3}, Scored(**asdict(story()))):
        assert json.loads(export("jsonl", [item])) == story().line() | {"score": 3}
        assert TITLES["rss"](export("rss", [item])) == [story().title]


def test_newsplease_lines_have_its_fields():
    for item in (story(text="Body"), asdict(story(text="Body"))):
        line = json.loads(export("newsplease", [item]))
        assert (len(line), line["maintext"]) == (15, "Body")


def test_an_rss_item_is_read_back_by_a_feed_reader():
    full = story(
        summary="Use <b> for bold",
        tags=["transport", "ferries"],
        image="https://cdn.example/a b.jpg?ref=sig",
        place="Kingston, WA",
        latitude=47.8,
        longitude=-122.5,
    )
    feed = feedparser.parse(rss.document([full.line()], rss.Channel("Town", "https://log.example/", "News")))
    (entry,) = feed.entries
    assert not feed.bozo
    assert (entry.link, entry.id, entry.author) == (full.url, full.url, "The Herald")
    assert entry.summary == "Use &lt;b&gt; for bold"
    assert [tag.term for tag in entry.tags] == full.tags
    assert datetime(*entry.published_parsed[:6], tzinfo=UTC) == full.published
    assert entry.media_thumbnail[0]["url"] == entry.media_content[0]["url"] == "https://cdn.example/a%20b.jpg?ref=sig"
    assert (entry.where["coordinates"], entry.georss_featurename) == ((-122.5, 47.8), "Kingston, WA")


def test_an_rss_item_can_have_a_guid_apart_from_its_link():
    (guid,) = etree.fromstring(rss.item({"url": "https://town.example/", "guid": "change-7"})).findall("guid")
    assert (guid.text, guid.get("isPermaLink")) == ("change-7", "false")


def test_rss_links_only_to_the_web():
    text = rss.document([story(url="javascript:alert(1)", image="file:///etc/hosts").line()], rss.Channel())
    assert "javascript" not in text
    assert "file:" not in text
