import csv
import json
import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import feedparser
import pytest

from newsfinder import clock
from newsfinder.items import OUTPUT_FIELDS
from newsfinder.publish import formats
from newsfinder.publish.export import Dates
from newsfinder.store import deliveries

EXPORT = [sys.executable, "-m", "newsfinder", "export"]


@pytest.fixture
def export(command):
    def run(*args):
        result = command("export", *args)
        result.titles = [json.loads(line)["title"] for line in result.out.splitlines() if line.startswith("{")]
        return result

    return run


@pytest.fixture
def news(receive):
    def on(text):
        return datetime.fromisoformat(text)

    receive("=Ferry fares rise", published=on("2026-02-28T23:30-08:00"), text="The café on the ferry closes.")
    receive("School board votes on levy", published=on("2026-03-01T00:10-08:00"), syndicated=True)
    receive("Fire in Tacoma", far=True, published=on("2026-03-31T23:30-07:00"), latitude=47.25, longitude=-122.44)
    receive("Ann Lee, 91", kind="obituary", published=on("2026-04-01T00:00-07:00"), date_precision="day")
    receive("Undated notes", far=True, published=None)


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ([], "=Ferry Ann Fire School Undated"),
        (["--since", "2026-03", "--until", "March 2026"], "Fire School"),
        (["--until", "2026-02-28"], "=Ferry"),
        (["--since", "2026-04-01 15:00", "--undated"], "Ann Undated"),
        (["--since", "2026-03-01T08:00Z", "--until", "2026-03-02"], "School"),
        (["--until", "2026-03-31", "--limit", "1"], "Fire"),
        (["--place", "Spokane, WA"], "Fire Undated"),
        (["--lat", "47.25", "--lon", "-122.44", "--radius", "10km", "--by-place"], "Fire"),
        (["--station", "inland post"], "Fire Undated"),
        (["--station", "https://soundherald.example", "--local-only", "--kinds", "article"], "=Ferry"),
        (["--tag", "Schools"], "School"),
        (["-q", "cafe", "-q", "levy"], "=Ferry School"),
        (["-q", "o'brien AND (covid-19* OR fire) OR fire"], "Fire"),
        (["--exclude", "ferry levy notes"], "Ann Fire"),
    ],
)
def test_filters(export, news, args, words):
    assert sorted(title.split()[0] for title in export(*args).titles) == words.split()


def test_days_count_back_from_now(export, receive):
    for hours in (47, 49):
        receive(f"{hours} hours old", published=datetime.now(UTC) - timedelta(hours=hours))
    assert export("--days", "2").titles == ["47 hours old"]


def test_the_extension_chooses_the_format(export, news):
    assert export("-o", "a.CSV", "--excel").err == "Wrote 5 stories to a.CSV\n"
    rows = list(csv.DictReader(Path("a.CSV").read_text("utf-8-sig").splitlines()))
    assert (tuple(rows[0]), rows[-1]["title"]) == (OUTPUT_FIELDS, "'=Ferry fares rise")
    export("-o", "a.rss")
    assert len(feedparser.parse(Path("a.rss").read_bytes()).entries) == 5
    assert export("--format", "csv", "--fields", "title, city", "-q", "levy").out.splitlines() == [
        "title,city",
        "School board votes on levy,Seattle",
    ]


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--tag", "scools"], "did you mean schools?"),
        (["--station", "Inland Pots"], "did you mean Inland Post (inlandpost.example)?"),
        (["--kinds", "obit"], "obituary"),
        (["--since", "3/4/2026"], "2026-03-04 or 2026-04-03"),
        (["--since", "2026-04", "--until", "2026-03"], "after the end"),
        (["--days", "nan"], "not a number of days"),
        (["--radius", "5"], "needs a centre"),
        (["-q", ""], "--q is empty"),
        (["--fields", "tilte"], "did you mean title?"),
        (["-o", "a.xlsx"], "--format"),
    ],
)
def test_bad_input_is_explained_and_leaves_the_file_alone(export, news, args, message):
    Path("a.jsonl").write_text("earlier")
    result = export("-o", "a.jsonl", *args)
    assert (result.status, Path("a.jsonl").read_text()) == (2, "earlier")
    assert message in result.err


@pytest.mark.parametrize(
    ("args", "why"),
    [
        (["-q", "zeppelin", "--tag", "schools"], "has none matching 'zeppelin'"),
        (["-q", "ferry", "--tag", "schools"], "some for each filter"),
        (["--since", "2026-06"], "from 2026-02-28 to 2026-04-01"),
        (["--since", "2026-06", "-q", "notes"], "--undated"),
    ],
)
def test_an_empty_result_says_why(export, news, args, why):
    result = export(*args)
    assert (result.status, result.out) == (0, "")
    assert why in result.err


def test_an_empty_store_says_so(export, store):
    assert "has none yet" in export().err


def test_since_last_gives_each_story_once_to_each_job(export, receive):
    titles = [receive(f"Story {n}").title for n in range(20)]
    assert export("--since-last", "a", "--limit", "17").titles == titles[:17]
    receive("Late find", published=datetime(2020, 1, 1, tzinfo=UTC))
    assert export("--since-last", "a").titles == [*titles[17:], "Late find"]
    assert "nothing is new" in export("--since-last", "a").err
    assert len(export("--since-last", "b").titles) == 21


def test_since_last_gives_a_story_that_matches_only_later(export, receive):
    first = receive("Council meets", partial=True)
    receive("Zeppelin seen")
    args = ("--since-last", "a", "-q", "zeppelin")
    assert export(*args).titles == ["Zeppelin seen"]
    receive("Council meets", url=first.url, text="It will buy a zeppelin.")
    assert export(*args).titles == ["Council meets"]
    receive("Council met", url=first.url, text="It has bought a zeppelin.")
    assert export(*args).titles == []


@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), KeyboardInterrupt()])
@pytest.mark.parametrize(("owner", "step"), [(formats.Writer, "finish"), (Path, "replace")])
def test_a_failed_export_changes_nothing(export, news, monkeypatch, tmp_path, failure, owner, step):
    def fail(*_):
        raise failure

    Path("a.jsonl").write_text("earlier")
    with monkeypatch.context() as patch:
        patch.setattr(owner, step, fail)
        assert export("--since-last", "a", "-o", "a.jsonl").status
    assert (Path("a.jsonl").read_text(), list(tmp_path.glob(".*"))) == ("earlier", [])
    assert len(export("--since-last", "a").titles) == 5


@pytest.mark.parametrize("renamed", [True, False])
def test_a_killed_export_has_delivered_if_its_file_is_in_place(export, news, store, tmp_path, renamed):
    draft = tmp_path / "draft"
    draft.touch()
    with deliveries.delivery(store, "a", print) as given:
        for number in range(1, 6):
            given.add(number)
        given.prepare(draft)
    if renamed:
        draft.rename(tmp_path / "a.jsonl")
    assert len(export("--since-last", "a").titles) == (0 if renamed else 5)


def test_a_reader_that_dies_unread_gets_the_stories_again(export, news):
    process = subprocess.Popen([*EXPORT, "--since-last", "a"], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    os.read(process.stdout.fileno(), 1)
    process.stdout.close()
    assert b"gives these again" in process.stderr.read()
    assert process.wait() == 1
    assert len(export("--since-last", "a").titles) == 5


def test_two_exports_at_once_share_no_story(store, news):
    with deliveries.delivery(store, "a", print):
        both = [
            subprocess.Popen([*EXPORT, "--since-last", "a"], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
            for _ in range(2)
        ]
        assert all(b"Waiting" in process.stderr.readline() for process in both)
    assert sorted(len(process.communicate()[0].splitlines()) for process in both) == [0, 5]


@pytest.mark.parametrize(("days", "words"), [("1", "in the last day"), ("1.5", "in the last 1.5 days")])
def test_the_days_are_worded_by_their_number(days, words):
    assert Dates.typed(days, None, None, clock.now()).words == f"published {words}"
