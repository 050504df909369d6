"""The time zone of a point."""

import re
from functools import cache
from importlib.resources import files
from zoneinfo import available_timezones

from newsfinder.errors import InputError, did_you_mean
from newsfinder.geo import towns
from newsfinder.geo.distance import miles_between
from newsfinder.geo.names import state_code

_NEAR_MILES = 32
_IN_STATE_MILES = 160


def zone_at(lat: float, lon: float, state: str | None = None) -> str:
    """That of the nearest US town. Elsewhere an estimate: that of the nearest city which a zone is named for."""
    code = state_code(state or "")
    if town := (code and towns.nearest(lat, lon, _IN_STATE_MILES, code)) or towns.nearest(lat, lon, _NEAR_MILES):
        return town.timezone
    return min(_cities(), key=lambda city: miles_between(lat, lon, city[1], city[2]))[0]


def parse_zone(text: str) -> str:
    if zone := _names().get(text.strip().lower().replace(" ", "_")):
        return zone
    hint = did_you_mean(text, _names().values())
    raise InputError(
        f"{text[:40]!r} is not a time zone" + (f"; {hint}" if hint.endswith("?") else ", such as Europe/London")
    )


@cache
def _names() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()}


@cache
def _cities() -> list[tuple[str, float, float]]:
    table = files("tzdata").joinpath("zoneinfo/zone.tab").read_text(encoding="utf-8")
    rows = re.findall(r"(?m)^\w\w\t([+-]\d\d)(\d\d)\d*([+-]\d{3})(\d\d)\d*\t(\S+)", table)
    return [(zone, _degrees(lat, lat_min), _degrees(lon, lon_min)) for lat, lat_min, lon, lon_min, zone in rows]


def _degrees(whole: str, minutes: str) -> float:
    return int(whole) + int(whole[0] + minutes) / 60
