"""Towns, counties, states and countries: how to find one, and which holds which."""

from collections.abc import Mapping
from functools import lru_cache
from math import sqrt
from typing import Any

from newsfinder.geo import gazetteer
from newsfinder.geo.distance import miles_between
from newsfinder.geo.gazetteer import Area as Area
from newsfinder.geo.names import COUNTRY_NAMES, STATES, slug, town_key

COUNTRY_CODES = {town_key(name): code for code, names in COUNTRY_NAMES.items() for name in names.split("|")}
_LAST_FORMER_COUNTY = "09015"  # Connecticut's planning regions have the codes after it


def county(fips: str) -> Area | None:
    return next(iter(gazetteer.coded(f"{fips}\t")), None) if fips.isdigit() and fips.isascii() else None


def state(code: str) -> Area | None:
    return gazetteer.by_code(f"US-{code}") if code in STATES else None


def country(name: str) -> Area | None:
    """By its name or its other names."""
    key = town_key(name)
    if code := COUNTRY_CODES.get(key):
        return gazetteer.by_code(code)
    return next((area for area in gazetteer.with_key(key) if area.kind == "country"), None)


def by_key(key: str) -> Area | None:
    first, *rest = key.split("/")
    if not (first.isascii() and first.isalpha() and len(first) == 2):
        return None
    if not rest:
        found = gazetteer.coded(f"{first.upper()}\t")
    elif first == "us" and len(rest) == 1:
        found = [area] if (area := state(rest[0].upper())) else []
    else:
        found = list(gazetteer.with_key(town_key(rest[-1])))
    return next((area for area in found if area.key == key), None)


def of(place: Mapping[str, Any]) -> Area | None:
    """The area that an item of a story's `places` stands for."""
    wanted = [place.get(name) or None for name in ("kind", "state", "county", "country")]
    namesakes = gazetteer.with_key(town_key(str(place.get("name"))))
    return next(
        (area for area in namesakes if [area.kind, area.state or None, area.county, area.country] == wanted), None
    )


def key_of(place: Mapping[str, Any]) -> str | None:
    """The key of an item of a story's `places`."""
    inside = county(place["county"]) if place["county"] else None
    parts = place["country"], place["state"], inside and inside.name, place["kind"] == "town" and place["name"]
    return "/".join(slug(part) for part in parts if part) or None


def city_of(neighbourhood: Area) -> Area | None:
    namesakes = gazetteer.with_key(town_key(neighbourhood.city)) if neighbourhood.city else ()
    return next((area for area in namesakes if area.state == neighbourhood.state and area.kind == "town"), None)


@lru_cache(maxsize=4096)
def parents(area: Area) -> tuple[Area, ...]:
    """Those that hold it, smallest first."""
    codes = area.county, area.former_county, area.state and f"US-{area.state}", area.country
    found = city_of(area), *(gazetteer.by_code(code) for code in codes if code)
    return tuple(parent for parent in found if parent and parent != area)


def holds(outer: Area, inner: Area) -> bool:
    return outer == inner or outer in parents(inner)


def towns_of(area: Area) -> list[Area]:
    """The towns and townships of a county or a state, or the neighbourhoods of a city, largest first."""
    inside = gazetteer.containing(area.name if area.kind == "town" else area.county or area.state or area.country)
    towns = (town for town in inside if town.kind == "town" and town.form != gazetteer.ALIAS and town != area)
    held = [town for town in towns if holds(area, town)]
    names = {(town.name, town.county) for town in held}  # the data has a few twice: "Sammamish", "City of Sammamish"
    once = (town for town in held if (_formal_rest(town.name), town.county) not in names)
    return sorted(once, key=lambda town: (-town.population, town.name))


def _formal_rest(name: str) -> str:
    form, _, rest = name.partition(" of ")
    return rest if form in ("City", "Town", "Village", "Borough") else ""


@lru_cache(maxsize=64)
def _counties(code: str) -> tuple[Area, ...]:
    prefix = next(area.county for area in gazetteer.containing(code) if area.county and area.state == code)[:2]
    return tuple(area for area in gazetteer.coded(prefix) if code != "CT" or (area.county or "") > _LAST_FORMER_COUNTY)


def counties_of(area: Area) -> list[Area]:
    """Of a state, largest first."""
    return sorted(_counties(area.state), key=lambda found: (-found.population, found.name))


@lru_cache(maxsize=8192)
def at(lat: float, lon: float) -> Area | None:
    """The US town that a point is likeliest to be in: the nearest, where a large one reaches further."""

    def remoteness(town: Area) -> float:
        miles = miles_between(lat, lon, town.latitude, town.longitude)
        return (miles + 0.2) / (1 + sqrt(town.population) / 250) * (2 if town.form == gazetteer.TOWNSHIP else 1)

    for reach in (6, 15, 40):
        towns = [town for town in gazetteer.towns_in_box(lat, lon, reach) if town.form != gazetteer.ALIAS]
        if towns:
            town = min(towns, key=remoteness)
            city = city_of(town)
            return city if city and city.county == town.county else town
    return None


def miles_to(area: Area, lat: float, lon: float) -> float:
    """To a town's centre, or to the edge of a county or a state and 0 inside it. Each county is taken as a box."""
    if not area.bounds:
        return miles_between(lat, lon, area.latitude, area.longitude)
    miles = _miles_to_box(area, lat, lon)
    if area.kind == "state" and miles < 300:
        return min(_miles_to_box(part, lat, lon) for part in _counties(area.state))
    return miles


def _miles_to_box(area: Area, lat: float, lon: float) -> float:
    south, north, west, east = area.bounds
    return miles_between(lat, lon, min(max(lat, south), north), min(max(lon, west), east))
