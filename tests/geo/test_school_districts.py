import csv

import pytest

from newsfinder import Article, paths
from newsfinder.geo import areas
from newsfinder.geo.places import look_up, place_of
from newsfinder.geo.school_districts import districts_in
from newsfinder.newsroom.rules.geotagging import locate


def located(title, home, text=None, **fields):
    return locate(Article("https://post.test/story", title=title, text=text, **fields), look_up(home))


@pytest.mark.parametrize(
    ("title", "home", "places"),
    [
        ("Parkland School District raises taxes", "Bethlehem, PA", ["Lehigh County"]),
        ("Former Parkland school board member dies", "Bethlehem, PA", ["Lehigh County"]),
        ("Parkland School District raises taxes", "Tacoma, WA", ["Parkland"]),
        ("East Penn School District raises taxes", "Bethlehem, PA", ["Lehigh County"]),
        ("Easton Area School District raises taxes", "Allentown, PA", ["Easton"]),
        ("The Lake Washington School District adds a bus", "Tacoma, WA", ["King County"]),
        ("Highline Public Schools hires a chief", "Seattle, WA", ["King County"]),
        ("Rockwood R-VI School District hires a chief", "St. Louis, MO", ["St. Louis County"]),
        ("Cy-Fair ISD cuts bus routes", "Houston, TX", ["Harris County"]),
        ("Lake Central School Corporation builds a gym", "Chicago, IL", ["Lake County"]),
        ("Capistrano Unified sells a field", "Los Angeles, CA", ["Orange County"]),
        ("Jordan School District adds a bus", "Ogden, UT", ["Salt Lake County"]),
        ("West Jordan schools close", "Salt Lake City, UT", ["West Jordan"]),
    ],
)
def test_a_district_names_its_town_or_else_its_county(title, home, places):
    found = located(title, home)
    assert [place["name"] for place in found.places] == places
    assert found.scope == "local" and found.places[0]["focus"]


def test_the_reason_names_the_district():
    reasons = located("Parkland School District raises taxes", "Bethlehem, PA").reasons
    assert reasons[0] == "It is about Lehigh County, PA: it names the Parkland school district, which is there."


def test_an_unlisted_district_is_taken_to_be_in_its_stations_county():
    (place,) = located("Tri-Lakes School District raises taxes", "Hot Springs, SD").places
    assert (place["name"], place["focus"]) == ("Fall River County", True)


def test_agency_copy_does_not_mean_the_district_near_by():
    found = located("Parkland schools mark an anniversary", "Allentown, PA", syndicated=True)
    assert "Lehigh County" not in [place["name"] for place in found.places]


def test_every_listed_district_is_found_from_its_own_county():
    with paths.shipped("data/school_districts.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    missed = []
    for row in rows:
        county = areas.county(row["county"])
        assert county.state == row["state"]
        found = districts_in(f"The {row['name']} School District met.", place_of(county))
        if [district.county for district in found] != [county]:
            missed.append(row)
    assert rows and not missed
