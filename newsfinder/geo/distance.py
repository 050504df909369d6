"""Distances on the globe, in miles."""

import re
from math import asin, cos, degrees, radians, sin, sqrt

from newsfinder.errors import InputError

EARTH_MILES = 3958.7613
KM_PER_MILE = 1.609344

_RADIUS = re.compile(r"(\d{1,9}(?:\.\d*|,\d{1,2})?|\.\d+)\s*(?:(kms?|kilomet(?:er|re)s?)|mi|miles?)?\.?")


def miles_between(lat: float, lon: float, lat2: float, lon2: float) -> float:
    """By the Haversine formula."""
    half = sin(radians(lat2 - lat) / 2) ** 2
    half += cos(radians(lat)) * cos(radians(lat2)) * sin(radians(lon2 - lon) / 2) ** 2
    return 2 * EARTH_MILES * asin(min(1.0, sqrt(half)))


def parse_radius(text: str | float) -> float:
    """Miles, from "30", "30 miles" or "50km"."""
    found = _RADIUS.fullmatch(str(text).strip().lower())
    if not found or not (number := float(found[1].replace(",", "."))):
        raise InputError(f"radius {str(text)[:40]!r} is not a distance above zero, such as 30 (miles) or 50km")
    return number / KM_PER_MILE if found[2] else number


def bounding_box(lat: float, lon: float, miles: float) -> tuple[float, float, float, float]:
    """South, north, west and east of a box around the circle. Over a pole or the date line it has every longitude."""
    angle = miles / EARTH_MILES + 1e-9
    south, north = lat - degrees(angle), lat + degrees(angle)
    if south > -90 and north < 90:
        reach = degrees(asin(min(1.0, sin(angle) / cos(radians(lat)))))
        if abs(lon) + reach <= 180:
            return south, north, lon - reach, lon + reach
    return max(south, -90.0), min(north, 90.0), -180.0, 180.0
