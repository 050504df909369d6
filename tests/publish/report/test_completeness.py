"""A place that was not read never looks like a place without news."""

from datetime import UTC, datetime, timedelta

import pytest
import pytest_twisted

from newsfinder.crawl.decisions.state import SiteState
from newsfinder.store import coverage, sites
from tests.publish.report import week

WEEK = ("--since", "2025-09-15", "--until", "2025-09-21")


def day(number):
    return datetime.fromisoformat(f"2025-09-{number:02}T00:00-05:00")


def visit(store, station, *spans, **state):
    key = week.STATIONS[station][0]
    sites.save(store, SiteState(key, **{"status": "ok", "visited_at": day(23)} | state))
    for first, last in spans:
        coverage.add(store, key, first, last)


def gaps(found, name):
    return [(gap["from"][8:10], gap["to"][8:10], gap["cause"]) for gap in found["gaps"] if gap["name"] == name]


def collection(found, *names):
    return [next(row["collection"] for row in found["places"] if row["name"] == f"{name} County") for name in names]


def test_imported_stories_and_stations_never_crawled_have_no_record(stored, report, command):
    found = report("Missouri", *WEEK)
    assert gaps(found, "Bootheel Courier") == [("15", "22", "never crawled")]
    assert "imported" in gaps(found, "Hinkson Lantern")[0][2]
    assert collection(found, "Boone", "Dunklin", "Adair") == ["unknown", "unknown", "no station known"]
    assert "may only have been missed" in found["warnings"][0]
    text = command("report", "Missouri", *WEEK, "--stations", "stations.csv").out
    assert "desert" not in text
    assert "though every station" not in text


def test_only_a_place_whose_stations_were_all_read_is_said_to_have_no_stories(stored, store, report, command):
    for station in week.STATIONS:
        visit(store, station, (day(1), day(23)))
    found = report("Missouri", *WEEK)
    assert (found["gaps"], found["stations_read"], collection(found, "Dunklin")) == ([], 6, ["complete"])
    assert not any("minimums" in warning for warning in found["warnings"])
    text = command("report", "Missouri", *WEEK, "--stations", "stations.csv").out
    assert (
        "Dunklin County" in text.split("No story found, though every station near by was read")[1].split("No story")[0]
    )


def test_each_gap_has_its_days_and_its_cause(stored, store, report):
    visit(store, "lantern", (day(1), day(23)))
    visit(store, "tv", (day(1), day(16)), (day(18), day(20)))
    visit(
        store, "bugle", (day(17), day(23)), asked_from=day(10), asked_to=day(23), known_from=day(17), known_to=day(23)
    )
    visit(store, "post", (day(1), day(19)), status="refused", reason="HTTP 403 at /feed?key=secret")
    visit(store, "kansas", asked_from=day(10), asked_to=day(23))
    visit(store, "silent", status="dead", reason="no such host")
    found = report("Missouri", *WEEK)
    assert gaps(found, "Hinkson Lantern") == []
    assert gaps(found, "Channel 60") == [("16", "18", "no crawl covered these days"), ("20", "22", "not crawled since")]
    assert gaps(found, "Cedar Bugle") == [("15", "17", "its feeds and sitemaps did not reach back that far")]
    assert gaps(found, "Kingdom Post") == [("19", "22", "its site refused the crawler (HTTP 403 at /feed)")]
    assert gaps(found, "Sunflower Reader")[0][2].startswith("the last crawl could not confirm")
    assert gaps(found, "Bootheel Courier") == [("15", "22", "its site did not answer (no such host)")]
    assert collection(found, "Boone", "Dunklin") == ["partial", "unknown"]
    assert [row["stations_read"] for row in found["timeline"]] == [3, 2, 3, 4, 3, 2, 2]
    assert next(row["read_share"] for row in found["stations"] if row["name"] == "Channel 60") == 0.4286


@pytest.mark.parametrize(
    ("hours", "status", "state"), [(3, "ok", "complete"), (20, "ok", "partial"), (3, "dead", "partial")]
)
def test_the_hours_since_a_good_crawl_are_no_gap(stored, store, report, hours, status, state):
    now = datetime.now(UTC)
    visit(store, "silent", (now - timedelta(days=8), now - timedelta(hours=hours)), status=status)
    assert report("Dunklin County, MO", "--days", "7")["stations"][0]["collection"] == state


def test_a_station_that_was_read_only_for_one_place_has_no_record(stored, store, report):
    visit(store, "kansas")
    assert gaps(report("Missouri", *WEEK), "Sunflower Reader")[0][2].startswith("crawled only in part")


def test_days_that_are_yet_to_come_were_not_read(stored, report):
    found = report("Boone County, MO", "--since", "2999-01")
    assert {row["collection"] for row in found["stations"]} == {"unknown"}


@pytest_twisted.ensureDeferred
async def test_after_a_crawl_a_dead_station_is_named_with_its_cause(crawl, website, report):
    good, dead = website(), website()
    good.fill()
    good.with_feed()
    dead.close()
    await crawl(good, dead, days=2)
    found = report("Seattle, WA", "--days", "1")
    assert [(row["name"], row["stories"]) for row in found["stations"]] == [("Station 1", 3), ("Station 2", 0)]
    assert gaps(found, "Station 2")[0][2].startswith("its site did not answer (")
    assert [row["collection"] for row in (*found["stations"], found["places"][0])] == ["complete", "unknown", "partial"]
    assert {gap["cause"] for gap in report("Seattle, WA", "--days", "9")["gaps"] if gap["name"] == "Station 1"} == {
        "no crawl covered these days"
    }
