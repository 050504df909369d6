from contextlib import suppress

import pytest
import zipcodes
from hypothesis import given
from hypothesis import strategies as st

from newsfinder.errors import InputError
from newsfinder.geo import towns
from newsfinder.geo.distance import miles_between
from newsfinder.geo.places import AmbiguousPlace, look_up, similar, town_in, towns_near

SPELLINGS = {
    "Missoula, MT": [
        "missoula mt",
        "MISSOULA, Montana",
        "Missoula,MT",
        "Missoula, Mont.",
        "Missoula, MT, USA",
        "Missoula",
    ],
    "St. Louis, MO": ["Saint Louis, MO", "st louis missouri", "St. Louis"],
    "Fort Worth, TX": ["Ft. Worth, Texas"],
    "Coeur d'Alene, ID": ["Coeur d’Alene, Idaho", "coeur dalene id"],
    "Winston-Salem, NC": ["Winston Salem, N.C."],
    "McAllen, TX": ["Mc Allen TX"],
    "Cañon City, CO": ["Canon City, Colorado"],
    "Charleston, WV": ["Charleston West Virginia", "Charleston, W.Va."],
    "Washington, DC": ["Washington, D.C.", "DC"],
    "New York, NY": ["New York", "NYC", "New York City, NY", "new york new york"],
    "Seattle, WA": ["Seattle", "City of Seattle, Washington"],
    "Kansas City, MO": ["Kansas City"],
    "Missoula, MT 59801": ["59801", "59801-1234", "Missoula, MT 59801"],
}


@pytest.mark.parametrize(("name", "typed"), [(name, typed) for name, forms in SPELLINGS.items() for typed in forms])
def test_usual_spellings(name, typed):
    assert look_up(typed).name == name


@pytest.mark.parametrize(
    ("typed", "some"),
    [
        ("Springfield", {"Springfield, IL", "Springfield, MO"}),
        ("portland", {"Portland, OR", "Portland, ME"}),
        ("Port Washington", {"Port Washington, NY", "Port Washington, WI"}),
    ],
)
def test_an_ambiguous_name_lists_the_candidates(typed, some):
    with pytest.raises(AmbiguousPlace) as raised:
        look_up(typed)
    assert some <= {place.name for place in raised.value.candidates}
    assert all(name in str(raised.value) for name in some)


@pytest.mark.parametrize("typed", ["London, UK", "Perth, WA", "Berlin 10115", "12 Main St, Missoula, MT 59801"])
def test_what_is_no_us_town_is_left_to_the_geocoder(typed):
    assert look_up(typed) is None


def test_an_unused_zip_code():
    with pytest.raises(InputError, match="not the ZIP code"):
        look_up("00000")


@pytest.mark.parametrize(
    ("name", "lat", "lon"),
    [
        ("Seattle", 47.606, -122.332),
        ("Honolulu", 21.307, -157.858),
        ("Nome, AK", 64.5, -165.41),
        ("Atlanta", 33.75, -84.39),
    ],
)
def test_a_city_is_placed_downtown(name, lat, lon):
    place = look_up(name)
    assert miles_between(lat, lon, place.latitude, place.longitude) < 3


def test_the_table_has_the_towns_of_the_zipcodes_package():
    codes = [code for code in zipcodes.filter_by(state="MT") if code["active"]]
    assert [code["city"] for code in codes if not town_in(code["city"], "MT")] == []


def test_towns_near_finds_what_a_full_scan_does():
    scanned = {town.label for town in towns.post_towns() if miles_between(47, -114, *town[2:4]) <= 40}
    found = towns_near(47, -114, 40)
    assert len(scanned) > 10
    assert scanned <= {place.name for place in found}
    distances = [miles_between(47, -114, place.latitude, place.longitude) for place in found]
    assert distances == sorted(distances)
    assert distances[-1] <= 40


def test_misspellings():
    assert similar("Misoula, MT") == ["Missoula, MT"]


@given(st.text(max_size=40) | st.from_regex(r"[a-z .,]{0,12}(MT|WA|\d{5})", fullmatch=True))
def test_any_text_gives_a_place_nothing_or_a_message(text):
    with suppress(InputError):
        place = look_up(text)
        assert place is None or abs(place.latitude) <= 90
