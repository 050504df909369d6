"""Latitudes and longitudes as people type them, and the slips that they make."""

import re

from newsfinder.errors import InputError
from newsfinder.geo import towns

_DEGREES = re.compile(r"([+-]?(?:\d+(?:[.,]\d*)?|\.\d+)(?:E[+-]\d\d?)?)\s*°?\s*([NSEW]?)")
_PAIR = re.compile(r"\(?([+\-−]?[\d.]+\s*°?\s*[NS]?)\s*[,;\s]\s*([+\-−]?[\d.]+\s*°?\s*[EW]?)\)?", re.IGNORECASE)
_IN_THE_US_MILES = 30


def split_pair(text: str) -> tuple[str, str] | None:
    """The two halves of "47.61, -122.33", as maps copy it."""
    found = _PAIR.fullmatch(text)
    return (found[1], found[2]) if found and "." in text else None


def _degrees(value: str | float, name: str, sides: str, example: str) -> float:
    found = _DEGREES.fullmatch(str(value).strip().upper().replace("−", "-"))
    if not found or found[2] not in sides:
        raise InputError(f"{name} {str(value)[:40]!r} is not a number of degrees, such as {example}")
    number = float(found[1].replace(",", "."))
    return -abs(number) if found[2] == sides[1] else number


def parse_point(lat: str | float, lon: str | float) -> tuple[float, float]:
    latitude, longitude = _degrees(lat, "latitude", "NS", "47.61"), _degrees(lon, "longitude", "EW", "-122.33")
    if abs(longitude) > 180:
        raise InputError(f"longitude {longitude:g} is not between -180 and 180")
    if abs(latitude) > 90:
        hint = slip(latitude, longitude) or (abs(longitude) <= 90 and "are latitude and longitude swapped?")
        raise InputError(f"latitude {latitude:g} is not between -90 and 90" + (f"; {hint}" if hint else ""))
    return latitude, longitude


def slip(lat: float, lon: float, state: str | None = None) -> str | None:
    """A hint, if the point is outside the US but would be inside it (and in `state`) once swapped or given a sign."""

    def town_at(latitude: float, longitude: float) -> towns.Town | None:
        on_earth = abs(latitude) <= 90 and abs(longitude) <= 180
        return towns.nearest(latitude, longitude, _IN_THE_US_MILES, state) if on_earth else None

    if (lat > 0 > lon and lat < -lon) or town_at(lat, lon):
        return None
    for question, latitude, longitude in (
        ("are latitude and longitude swapped?", lon, lat),
        ("does the longitude lack its minus sign?", lat, -lon),
        ("are latitude and longitude swapped, and the minus sign missing?", abs(lon), -abs(lat)),
        ("is a minus sign misplaced?", abs(lat), -abs(lon)),
    ):
        if town := town_at(latitude, longitude):
            return f"{question} Latitude {latitude:g}, longitude {longitude:g} is near {town.label}"
    return None
