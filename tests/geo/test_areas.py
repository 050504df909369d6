import pytest

from newsfinder.errors import InputError
from newsfinder.geo import areas, gazetteer
from newsfinder.geo.naming import AreaNames
from newsfinder.geo.places import AmbiguousPlace, look_up, resolve


@pytest.mark.parametrize(
    ("typed", "label", "county"),
    [
        ("Boone County, MO", "Boone County, MO", "29019"),
        ("boone co missouri", "Boone County, MO", "29019"),
        ("fips:29019", "Boone County, MO", "29019"),
        ("Montana", "Montana", None),
        ("mt", "Montana", None),
        ("Washington State", "Washington State", None),
        ("Guam", "Guam", None),
        ("Orleans Parish, LA", "Orleans Parish, LA", "22071"),
        ("Orleans County, LA", "Orleans Parish, LA", "22071"),
        ("Matanuska-Susitna Borough, AK", "Matanuska-Susitna Borough, AK", "02170"),
        ("Capitol Planning Region, CT", "Capitol Planning Region, CT", "09110"),
        ("Hartford County, CT", "Hartford County, CT", "09003"),
        ("Miami-Dade County", "Miami-Dade County, FL", "12086"),
        ("St. Louis, MO", "St. Louis, MO", "29510"),
        ("St. Louis County, MO", "St. Louis County, MO", "29189"),
        ("Lower Macungie, PA", "Lower Macungie Township, PA", "42077"),
        ("Hanover Township, Northampton County, PA", "Hanover Township, PA", "42095"),
        ("Ponce, PR", "Ponce, PR", "72113"),
        ("Bushwick", "Bushwick, NY", "36047"),
        ("59801", "Missoula, MT 59801", "30063"),
    ],
)
def test_places_resolve_offline(typed, label, county):
    place = look_up(typed)
    assert (place.name, place.area.county) == (label, county)
    assert resolve(typed) == place.area


@pytest.mark.parametrize(
    ("typed", "key"),
    [("France", "fr"), ("Paris, France", "fr/paris"), ("47.38, -122.23", "us/wa/king-county/kent"), ("USA", "us")],
)
def test_countries_foreign_cities_and_points(typed, key):
    assert resolve(typed).key == key
    assert resolve(key) == areas.by_key(key) == resolve(typed)


@pytest.mark.parametrize("typed", ["Boone County", "Hanover Township, PA", "Paris", "Moscow"])
def test_namesakes_are_not_guessed(typed):
    with pytest.raises(AmbiguousPlace):
        resolve(typed)


def test_a_misspelt_state():
    with pytest.raises(InputError, match="Did you mean Montana"):
        resolve("Montanna")


def test_every_county_resolves_by_its_label_and_its_key():
    counties = [area for area in gazetteer.coded("") if area.kind == "county"]
    assert len(counties) > 3200
    assert [county.label for county in counties if resolve(county.label).county != county.county] == []
    assert [county.label for county in counties if areas.by_key(county.key) != county] == []


def test_what_holds_what():
    boone, columbia = resolve("Boone County, MO"), resolve("Columbia, MO")
    assert [parent.name for parent in areas.parents(columbia)] == ["Boone County", "Missouri", "United States"]
    assert [town.name for town in areas.towns_of(boone)[:3]] == ["Columbia", "Centralia", "Ashland"]
    assert len(areas.counties_of(resolve("Missouri"))) == 115
    assert areas.holds(resolve("New York, NY"), resolve("Bushwick"))
    assert areas.holds(resolve("Hartford County, CT"), resolve("Hartford, CT"))
    assert not areas.holds(boone, resolve("Fulton, MO"))
    assert 150_000 < boone.population < 200_000


def test_an_item_of_places_leads_back_to_its_area():
    for area in map(resolve, ("Kent, WA", "King County, WA", "Ohio", "France", "Paris, France")):
        item = area.described(focus=True)
        assert (areas.of(item), areas.key_of(item)) == (area, area.key)


def test_a_link_that_names_an_area():
    names = AreaNames(resolve("Hot Springs, SD"))
    assert names.found_in(title="Hot Springs' pool reopens")
    assert names.found_in(url="https://tv.test/2026/03/04/fall-river-county-burn-ban/")
    assert not names.found_in("Rapid City council meets", "It was hot", "https://tv.test/council")


def test_a_town_is_listed_once_although_the_data_also_has_its_formal_name():
    towns = areas.towns_of(resolve("King County, WA"))
    assert [town.name for town in towns if town.name in ("Sammamish", "City of Sammamish")] == ["Sammamish"]
