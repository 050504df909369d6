"""The figures of a week that is small enough to count by eye."""

import pytest

from newsfinder import Newsroom
from newsfinder.newsroom.rules.topics import NEEDS
from tests.publish.report import week

pytestmark = pytest.mark.usefixtures("stored")


def counts(row):
    return tuple(row[key] for key in ("stories", "original", "local", "original_local", "original_local_need"))


def named(rows):
    return {row["name"]: row for row in rows}


def pairs(rows):
    return [(row["key"], row["stories"]) for row in rows]


def test_a_state_has_its_stations_stories_and_those_about_it(report):
    found = report("Missouri")
    assert counts(found) == (14, 10, 10, 8, 6)
    assert [counts(row) for row in found["totals"][1:]] == [(13, 9, 9, 7, 5), (1, 1, 1, 1, 1)]
    assert (found["original_share"], found["unplaced"], found["partial"], found["undated"]) == (0.7143, 1, 1, 1)


def test_every_county_is_listed_with_its_rate_and_its_writers(report):
    places = named(report("Missouri")["places"])
    boone, adair = places["Boone County"], places["Adair County"]
    assert len(places) == 115
    assert (boone["county"], counts(boone), boone["per_10000"]) == ("29019", (9, 7, 9, 7, 5), 0.499)
    assert pairs(boone["written_by"]) == [
        ("lantern.example", 4),
        ("bugle.example", 3),
        ("channel60.example", 1),
        ("sunflower.example", 1),
    ]
    assert {need: count for need, count in boone["needs"].items() if count} == {
        "emergencies": 2,
        "education": 2,
        "transport": 1,
    }
    assert (boone["stations_based"], adair["stories"], adair["per_10000"], adair["local_share"]) == (3, 0, 0, None)


def test_a_place_with_no_stories_is_shown_with_those_of_its_own_stations(command):
    text = " ".join(command("report", "Callaway County, MO", "--until", "2025-09-17").out.split())
    assert "Fulton (its stations ran 1 other story)" in text


def test_all_eight_needs_are_counted(report):
    needs = {row["name"]: (row["stories"], row["original_local"]) for row in report("Missouri")["needs"]}
    assert list(needs) == list(NEEDS)
    assert list(needs.values()) == [(3, 2), (1, 1), (2, 2), (1, 1), (0, 0), (1, 1), (0, 0), (3, 0)]


def test_who_was_first_and_whose_copy_each_runs(report):
    stations = named(report("Missouri")["stations"])
    firsts = {name: (row["first"], row["shared"]) for name, row in stations.items() if row["shared"]}
    assert firsts == {"Hinkson Lantern": (1, 2), "Channel 60": (0, 1), "Cedar Bugle": (0, 1)}
    copies = sorted((key, name) for name, row in stations.items() for key, _ in pairs(row["copies_of"]))
    assert copies[:3] == [
        ("Associated Press", "Channel 60"),
        ("Associated Press", "Kingdom Post"),
        ("lantern.example", "Cedar Bugle"),
    ]
    assert [key for key, _ in copies[3:]] == ["tied"]
    assert (stations["Sunflower Reader"]["inside"], stations["Bootheel Courier"]["stories"]) == (False, 0)


def test_owners_add_up_their_stations_and_a_network_is_told_from_an_owner(report):
    owners = report("Missouri")["owners"]
    assert [(row["name"], row["network"], row["stations"], row["stories"], row["original"]) for row in owners] == [
        ("Prairie Papers", False, 2, 8, 6),
        ("NBC", True, 1, 2, 1),
        (None, False, 3, 4, 3),
    ]


def test_local_means_local_to_the_place_of_the_report(report):
    county, town = report("Boone County, MO"), report("Ashland, MO")
    assert (counts(county), town["stories"], town["local"]) == ((11, 8, 9, 7, 5), 4, 2)
    towns = {row["name"]: row["stories"] for row in county["places"]}
    assert [towns[name] for name in ("Columbia", "Ashland", "Rocheport", "Centralia")] == [4, 2, 1, 0]
    assert [(row["name"], row["county"], row["stories"]) for row in town["places"]] == [("Ashland", "29019", 2)]


def test_a_circle_has_its_towns_and_a_county_whose_middle_it_holds(report):
    fulton, columbia = report("Fulton, MO", "--radius", "8"), report("Columbia, MO", "--radius", "10")
    assert (fulton["kind"], counts(fulton)) == ("radius", (3, 2, 1, 1, 1))
    assert {row["name"]: row["stories"] for row in columbia["places"] if row["stories"]} == {"Columbia": 4}
    assert columbia["local"] == 6


def test_a_copy_stays_one_when_its_original_is_outside_the_dates(report):
    found = report("Missouri", "--since", "2025-09-16", "--until", "2025-09-16")
    assert counts(found) == (3, 0, 1, 0, 0)
    assert any("no date are left out: 1." in warning for warning in found["warnings"])


def test_days_go_by_the_stations_clock(report):
    days = report("Missouri", "--since", "2025-09-14", "--until", "2025-09-18")["timeline"]
    assert [(row["from"][-2:], row["stories"]) for row in days] == [
        ("14", 0),
        ("15", 2),
        ("16", 3),
        ("17", 2),
        ("18", 3),
    ]
    months = report("Missouri", "--since", "2025-06", "--until", "2025-10")["timeline"]
    assert [(row["to"], row["stories"]) for row in months[2:4]] == [("2025-08-31", 0), ("2025-09-30", 13)]


def test_kinds_and_suppressions_leave_stories_out(report, store):
    assert report("Missouri", "--kinds", "article")["stories"] == 13
    Newsroom(store).stories.suppress(week.STORIES[9]["id"], user="maria")
    assert named(report("Missouri")["places"])["Callaway County"]["stories"] == 0


def test_a_missing_tag_is_not_taken_for_a_need_that_nobody_meets(report, store):
    Newsroom(store).tags.remove("utilities")
    assert any("lacks some of their tags: utilities" in warning for warning in report("Missouri")["warnings"])
