"""Exports by place, scope and event, as Parquet, and through the SQL view."""

import csv
import io
import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta, timezone

import pyarrow.parquet as pq
import pytest

from newsfinder import InputError, Newsroom
from newsfinder.items import OUTPUT_FIELDS
from newsfinder.newsroom.intake import Intake
from newsfinder.publish import event_lines

NOW = datetime.now(UTC).replace(microsecond=0)
KENT, RENTON, CHENEY = "Kent opens a library", "Renton repairs its pool", "Cheney adds a bus line"


@pytest.fixture
def stored(receive):
    def story(title, town, hours, **more):
        text = f"{town.upper()}, Wash. — The city of {town} said so on Monday."
        published = (NOW - timedelta(hours=hours)).astimezone(timezone(timedelta(hours=-7, minutes=-30)))
        return receive(title, text=text, published=published, **more)

    return [
        story(KENT, "Kent", 1, far=True, categories=["Books", "Arts; culture"], authors=["Zoë Diaz"]),
        story(RENTON, "Renton", 2, tags=[], modified=NOW.replace(microsecond=5), paywalled=True),
        story(CHENEY, "Cheney", 3, far=True, image="https://inlandpost.example/bus.jpg"),
    ]


@pytest.fixture
def export(command):
    def run(*args):
        done = command("export", *args)
        assert done.status == 0, done.err
        return [json.loads(line) for line in done.out.splitlines()]

    return run


@pytest.mark.parametrize(
    ("args", "titles"),
    [
        (["--about", "kent wa"], [KENT]),
        (["--about", "King County, WA"], [KENT, RENTON]),
        (["--about", "Washington State"], [KENT, RENTON, CHENEY]),
        (["--about", "Kent, OH"], []),
        (["--about", "King County, WA", "--station", "Inland Post"], [KENT]),
        (["--about", "King County, WA", "-q", "pool"], [RENTON]),
        (["--about", "King County, WA", "--tag", "transport"], []),
        (["--about", "King County, WA", "--one-copy", "--limit", "1"], [KENT]),
        (["--scope", "Local, state"], [KENT, RENTON, CHENEY]),
        (["--scope", "national", "--scope", "international"], []),
    ],
)
def test_about_and_scope_choose_stories_whoever_published_them(stored, export, args, titles):
    assert [line["title"] for line in export(*args)] == titles


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (["--scope", "locl"], "did you mean local?"),
        (["--about", "Kennt, WA"], "Did you mean Kent, WA"),
        (["--group", "event", "--since-last", "job"], "--group cannot go with --since-last"),
        (["--fields", "also_on"], "unknown field 'also_on'"),
    ],
)
def test_a_mistake_is_named(stored, command, args, said):
    done = command("export", *args)
    assert (done.status, done.out) == (2, "")
    assert said in done.err


def test_the_library_goes_by_the_same_filters(stored, store):
    room = Newsroom(store)
    assert [each.title for each in room.stories.select(about="King County, WA", scope=["local"])] == [KENT, RENTON]
    with pytest.raises(InputError, match="was not found"):
        room.stories.select(about="Nowhere at all")


def test_an_edit_and_an_editors_geotag_change_what_a_story_is_about(stored, store, receive, export):
    from newsfinder.geo.places import look_up

    receive("Auburn repairs its pool", url=stored[1].url, text="AUBURN, Wash. — The city of Auburn said so on Monday.")
    assert export("--about", "Renton, WA") == []
    Newsroom(store).stories.geotag(stored[1].url, look_up("Tacoma, WA"), user="ana")
    receive("Auburn mends its pool", url=stored[1].url, text="AUBURN, Wash. — The city of Auburn said so on Monday.")
    assert [line["id"] for line in export("--about", "Tacoma, WA")] == [stored[1].id]
    Newsroom(store).stories.geotag(stored[1].url, None, user="ana")
    assert [line["id"] for line in export("--about", "Auburn, WA")] == [stored[1].id]


def test_an_event_is_one_line_led_by_the_nearest_report(stored, store, export, command, monkeypatch):
    kent, renton, cheney = stored
    Newsroom(store).events.join(kent.id, renton.id, user="ana")
    first, second = export("--group", "event", "--place", "Seattle, WA", "--radius", "500")
    assert (first["title"], first["text"], first["event"], first["newsrooms"]) == (RENTON, renton.text, kent.id, 2)
    assert first["also_on"] == [{"id": kent.id, "station": "Inland Post", "title": KENT, "url": kent.url}]
    assert (list(second), second["id"]) == ([*OUTPUT_FIELDS, "newsrooms", "also_on"], cheney.id)
    assert [line["title"] for line in export("--group", "event", "--about", "King County, WA")] == [RENTON]
    assert export("--group", "event", "--limit", "1", "--fields", "newsrooms") == [{"newsrooms": 2}]
    assert command("export", "--group", "event", "--format", "rss").out.count("<item>") == 2
    monkeypatch.setattr(event_lines, "RANKED_AT_ONCE", 1)
    assert [line["newsrooms"] for line in export("--group", "event")] == [2, 1]
    Intake(store).remove(renton.id, NOW)
    assert [line["title"] for line in export("--group", "event", "--about", "King County, WA")] == [KENT]


def test_a_removed_story_stays_in_the_export_but_not_in_a_feed(stored, store, export, command):
    assert len(export("--since-last", "job")) == 3
    Intake(store).remove(stored[0].id, NOW)
    assert [line["removed"] for line in export()] == [NOW.isoformat(), None, None]
    assert KENT not in command("export", "--format", "rss").out
    row = next(csv.DictReader(io.StringIO(command("export", "--format", "csv").out)))
    assert list(row)[-6:] == ["longitude", "categories", "removed", "places", "scope", "event"]
    assert (row["categories"], row["removed"]) == ("Books; Arts; culture", NOW.isoformat())
    assert [line["removed"] for line in export("--since-last", "job")] == [NOW.isoformat()]
    assert export("--since-last", "job") == []
    Intake(store).restore(stored[0].id)
    assert [(line["title"], line["removed"]) for line in export("--since-last", "job")] == [(KENT, None)]


@pytest.mark.parametrize("args", [[], ["--group", "event"], ["--fields", "published,title"], ["-q", "nothing"]])
def test_parquet_has_the_same_lines_in_typed_columns(stored, export, tmp_path, monkeypatch, args):
    monkeypatch.setattr("newsfinder.publish.parquet._GROUP_LINES", 2)
    export(*args, "-o", "news.parquet")
    table = pq.read_table(tmp_path / "news.parquet")
    assert str(table.schema.field("published").type) == "timestamp[ms, tz=UTC]"
    times = ("published", "modified", "fetched", "removed")
    lines = [{k: datetime.fromisoformat(v) if v and k in times else v for k, v in one.items()} for one in export(*args)]
    assert table.to_pylist() == lines


def test_parquet_without_its_extra_says_what_to_install(command, monkeypatch):
    monkeypatch.setattr("newsfinder.commands.export.find_spec", lambda name: None)
    done = command("export", "-o", "news.parquet")
    assert (done.status, "newsfinder[parquet]" in done.err) == (2, True)


def test_the_sql_view_has_the_lines_of_the_export(stored, store, receive, export):
    receive("No date", published=None)
    Intake(store).remove(stored[2].id, NOW)
    Newsroom(store).events.join(stored[0].id, stored[2].id, user="ana")
    Newsroom(store).stories.suppress(receive("Suppressed").id, user="ana")
    with closing(sqlite3.connect(f"file:{store.path}?mode=ro", uri=True)) as connection:
        connection.row_factory = sqlite3.Row
        rows = [dict(row) for row in connection.execute("SELECT * FROM articles")]
    assert list(rows[0]) == [name for name in OUTPUT_FIELDS if name != "distance_miles"]
    for row in rows:
        row |= {name: json.loads(row[name]) for name in ("authors", "tags", "categories", "places")}
    assert {row["id"]: row | {"distance_miles": None} for row in rows} == {line["id"]: line for line in export()}
