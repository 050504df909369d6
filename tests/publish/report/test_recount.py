"""The report against counts made another way: from exported lines, by the rules of docs/report.md."""

import re
import shlex
import unicodedata
from collections import Counter
from datetime import datetime, time, timedelta
from pathlib import Path

import pytest

from tests.publish.report import week

ROOT = Path(__file__).parents[3]
MISSOURI_WEEK = ROOT.parent / "shared/corpus/stories/missouri-week.jsonl.gz"
NEVER = datetime.fromisoformat("9000-01-01T00:00Z")
MEASURES = ("original", "local", "original_local", "original_local_need")


def documented_needs():
    table = (ROOT / "docs/report.md").read_text("utf-8").split("| Need | Tags")[1].split("\n\n")[0]
    return {names[0]: set(names[1:]) for row in table.splitlines() if (names := re.findall("`(.+?)`", row))}


def start(line):
    return datetime.fromisoformat(line["published"]) if line["published"] else NEVER


def end(line):
    return start(line) + timedelta(days=1, seconds=-1) * bool(line["published"] and start(line).time() == time())


def is_copy(one, other):
    title, its = (
        re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", line["title"])).casefold())
        for line in (one, other)
    )
    return one["story"] == other["story"] or (title == its and len(title) >= 7)


def classify(lines):
    """Gives each line `original`, `shared` and `first`."""
    for line in lines:
        event, copies = [other for other in lines if other["event"] == line["event"]], [line]
        for copy in copies:
            copies += [other for other in event if other not in copies and is_copy(copy, other)]
        others = [each for each in copies if each["station_url"] != line["station_url"]]
        by_agency = line["syndicated"] or (others and line["scope"] in ("national", "international"))
        by_agency = by_agency or (not line["scope"] and any(end(each) == end(line) for each in others))
        earliest = min(copies, key=lambda each: (end(each), each["syndicated"], each["id"]))
        line["original"] = earliest is line and not by_agency
    for line in lines:
        reports = [other for other in lines if other["event"] == line["event"] and other["original"]]
        rivals = [other for other in reports if other["station_url"] != line["station_url"]]
        own = sorted((end(other), other["id"]) for other in reports if other not in rivals)
        line["shared"] = bool(line["original"] and rivals and own[0][1] == line["id"])
        line["first"] = line["shared"] and all(each["published"] and start(each) > end(line) for each in rivals)


def recount(found, lines, wanted=lambda line: True):
    def is_about(line, key, value):
        return any(place["focus"] and place[key] == value for place in line["places"])

    def check(row, its):
        assert [row[key] for key in ("stories", *MEASURES)] == [
            len(its),
            *(sum(x[key] for x in its) for key in MEASURES),
        ]

    needs = documented_needs()
    classify(lines)
    lines = [line for line in lines if (line["state"] == "MO" or is_about(line, "state", "MO")) and wanted(line)]
    for line in lines:
        line["local"] = line["scope"] == "local" and is_about(line, "state", "MO")
        line["original_local"] = line["original"] and line["local"]
        line["original_local_need"] = line["original_local"] and any(tags & {*line["tags"]} for tags in needs.values())
    check(found, lines)
    assert [row["name"] for row in found["needs"]] == list(needs)
    for row in found["needs"]:
        check(row, [line for line in lines if needs[row["name"]] & {*line["tags"]}])
    assert len({row["county"] for row in found["places"]}) == 115
    for row in found["places"]:
        check(row, its := [line for line in lines if is_about(line, "county", row["county"])])
        assert row["per_10000"] == pytest.approx(len(its) / row["population"] * 10_000, abs=0.00051)
        assert {each["name"]: each["stories"] for each in row["written_by"]} == Counter(x["station"] for x in its)
    for row in found["stations"]:
        check(row, its := [line for line in lines if line["station_url"] == row["url"]])
        assert (row["first"], row["shared"]) == (sum(x["first"] for x in its), sum(x["shared"] for x in its))
        assert sum(each["stories"] for each in row["copies_of"]) == sum(not x["original"] for x in its)
    for row in found["owners"]:
        urls = {each["url"] for each in found["stations"] if each["owner"] == row["name"]}
        check(row, [line for line in lines if line["station_url"] in urls])
    for row in found["timeline"]:
        check(row, [line for line in lines if (line["published"] or "")[:10] == row["from"]])
    assert (
        sum(row["stories"] for row in found["stations"]) == sum(row["stories"] for row in found["owners"]) == len(lines)
    )
    assert 0 < found["original_local_need"] < found["original"] < found["stories"]


def test_a_made_up_week(load, report, export):
    load(week.at_random(240))
    recount(report("Missouri"), export())
    # So few stories are looked up by their events, where many are found by reading the whole store.
    one_day = report("Missouri", "--since", "2025-09-13", "--until", "2025-09-13")
    recount(one_day, export(), lambda line: (line["published"] or "").startswith("2025-09-13"))


@pytest.mark.skipif(not MISSOURI_WEEK.exists(), reason="the real week of Missouri's stories is not at hand")
def test_a_real_week_of_missouri(command, report, export):
    command("import", str(MISSOURI_WEEK))
    found = report("Missouri", stations=None)
    recount(found, export())
    assert found["stories"] > 1500
    assert {row["collection"] for row in found["places"]} == {"unknown", "no station known"}


@pytest.mark.parametrize(
    "asked",
    [
        ["Missouri"],
        ["Columbia,", "MO", "--radius", "25km", "--since", "2025-09-15 8:30am", "--kinds", "article"],
        ["Boone County, MO", "--since", "2025-09-16T14:00Z", "--until", "2025-09-18"],
    ],
    ids=["state", "circle", "county"],
)
def test_the_command_of_each_row_exports_what_the_row_counts(stored, report, export, asked):
    def size(row, *more):
        return len(export(*shlex.split(row["export"])[2:], *more))

    found = report(*asked)
    for table in ("totals", "needs", "places", "stations", "owners", "timeline"):
        for row in (row for row in found[table] if row["stories"]):
            assert size(row) == row["stories"], row["export"]
    for key in MEASURES:
        assert size(found, "--counted-as", key.replace("_", ",")) == found[key]
    for row in (row for row in found["stations"] if row["stories"]):
        assert [size(row, "--counted-as", key) for key in ("first", "shared")] == [row["first"], row["shared"]]
        assert all(size(row, "--copy-of", source["key"]) == source["stories"] for source in row["copies_of"])
