import pytest
from geopy.distance import great_circle
from hypothesis import given
from hypothesis import strategies as st

from newsfinder.errors import InputError
from newsfinder.geo.coordinates import parse_point, slip
from newsfinder.geo.distance import bounding_box, miles_between, parse_radius
from newsfinder.geo.timezones import parse_zone, zone_at

latitudes, longitudes = st.floats(-90, 90), st.floats(-180, 180)


@given(latitudes, longitudes, latitudes, longitudes)
def test_distance_agrees_with_geopy_and_the_box_holds_the_circle(lat, lon, lat2, lon2):
    miles = miles_between(lat, lon, lat2, lon2)
    assert miles == pytest.approx(great_circle((lat, lon), (lat2, lon2)).miles, abs=0.05)
    south, north, west, east = bounding_box(lat, lon, miles + 0.001)
    assert south <= lat2 <= north
    assert west <= lon2 <= east


@pytest.mark.parametrize(
    ("text", "miles"), [("30", 30), (7.5, 7.5), (" 30 Miles", 30), ("5mi", 5), ("50km", 31.07), ("2,5 KM", 1.55)]
)
def test_radius(text, miles):
    assert parse_radius(text) == pytest.approx(miles, abs=0.01)


@pytest.mark.parametrize("text", ["", "0", "-5", "nan", "inf", "far", "1,000", "30 parsecs"])
def test_bad_radius(text):
    with pytest.raises(InputError, match="such as 30"):
        parse_radius(text)


@pytest.mark.parametrize(
    "point",
    [(47.6, -122.3), ("47,6", "−122,3"), ("47.6°N", "122.3 w"), ("4.76E+01", "-1.223e+02"), ("+47.6", "-122.3W")],
)
def test_coordinates_as_typed(point):
    assert parse_point(*point) == (47.6, -122.3)


@pytest.mark.parametrize(
    ("lat", "lon", "message"),
    [
        ("nan", 1, "not a number"),
        ("47W", 1, "not a number"),
        (1, 200, "-180 and 180"),
        (-122.3, 47.6, "swapped.*Seattle"),
    ],
)
def test_bad_coordinates(lat, lon, message):
    with pytest.raises(InputError, match=message):
        parse_point(lat, lon)


def test_slips_get_a_hint_and_real_places_do_not():
    assert "minus sign" in slip(47.6, 122.3)
    assert "swapped" in slip(-87.63, 41.88)
    assert [slip(47.6, -122.3), slip(51.5, -0.1), slip(13.47, 144.75), slip(-31.95, 115.86, "WA")] == [None] * 4


@pytest.mark.parametrize(
    ("lat", "lon", "zone"),
    [
        (46.87, -113.99, "America/Denver"),
        (33.45, -112.07, "America/Phoenix"),
        (31.76, -106.49, "America/Denver"),
        (21.31, -157.86, "Pacific/Honolulu"),
        (52.49, -1.89, "Europe/London"),
        (-32.93, 151.78, "Australia/Sydney"),
    ],
)
def test_time_zones(lat, lon, zone):
    assert zone_at(lat, lon) == zone


def test_zone_names():
    assert parse_zone("america/new york") == "America/New_York"
    with pytest.raises(InputError, match="did you mean Europe/London"):
        parse_zone("Europe/Londn")
