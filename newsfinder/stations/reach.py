"""How far a station's reporting reaches, by its kind and its town. docs/stations.md gives the rules."""

import csv
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from math import inf
from typing import NamedTuple

from newsfinder import paths
from newsfinder.geo import areas
from newsfinder.geo.distance import miles_between
from newsfinder.geo.names import STATES, words
from newsfinder.geo.places import Place, town_in
from newsfinder.items import Station

LOCAL_MILES = 10
REGIONAL_MILES = 60
BIG_CITY_MILES = 75
MARKET_MILES = 250  # the furthest that a place can be from the city whose stations serve it

_CITY_PEOPLE, _BIG_CITY_PEOPLE = 50_000, 500_000
_DEPTH_MILES = 25  # how far into a county or a state a station must reach
_METRO_MILES = 25  # a suburb or a twin city
_RURAL_COUNTY_PEOPLE = 100_000  # in a smaller county, each station covers all of it
_SHARED_MARKET = 1.25  # a place is in a second market too, if that is no more than this much more remote

_PUBLIC_RADIO = re.compile(r"(?i)\b(?:public|npr|pbs)\b")
_SPECIALIST = re.compile(r"(?i)weekly|monthly|magazine|business|commerce|\blaw\b|legal|catholic|jewish|student|sport")
_PART_OF_A_STATE = r"(?:north|south|east|west)(?:east|west)?(?:ern)?|central|middle|upstate|coastal|[ns][ew]"


class _Listed(NamedTuple):
    statewide: dict[str, str]  # a station's key -> its state
    dailies: frozenset[str]


class _Town(NamedTuple):
    name: str
    state: str
    latitude: float
    longitude: float
    people: int

    def miles_to(self, other: "_Town | Place") -> float:
        return miles_between(self.latitude, self.longitude, other.latitude, other.longitude)


@cache
def _listed() -> _Listed:
    with paths.shipped("data/reach.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    return _Listed(
        {row["site"]: row["state"] for row in rows if row["statewide"]},
        frozenset(row["site"] for row in rows if row["metro_daily"]),
    )


def _town(point: Station) -> _Town:
    name, state = point.city or "", point.state or ""
    known = town_in(name, state) if name and state else None
    return _Town(name, state, point.latitude or 0, point.longitude or 0, known.population if known else 0)


def _is_public_radio(point: Station) -> bool:
    is_nonprofit = point.key.partition("/")[0].endswith((".org", ".edu"))
    return point.kind == "radio" and (is_nonprofit or bool(_PUBLIC_RADIO.search(f"{point.name} {point.parent}")))


def is_statewide(point: Station, state: str) -> bool:
    """Listed as such, or a digital newsroom or public radio that is named for the whole state."""
    if point.key in _listed().statewide:
        return _listed().statewide[point.key] == state
    if point.state != state or not (point.kind in ("digital", None) or _is_public_radio(point)):
        return False
    if not (area := areas.state(state)) or _SPECIALIST.search(point.name):
        return False
    name, whole, town = (" ".join(words(text)) for text in (point.name, area.label, point.city or ""))
    found = re.search(rf"(\w+ )?\b{whole}n?\b(?! (?:city|valley|county|beach))", name)
    if not found or (town and town in name):
        return False
    return not re.fullmatch(f"(?:{_PART_OF_A_STATE}) ", found[1] or "")


class Reach:
    """Which stations reach `centre`. `points` are those of all the stations around it, of every kind."""

    def __init__(self, centre: Place, points: Sequence[Station]) -> None:
        self._centre, self._area = centre, centre.area or areas.at(centre.latitude, centre.longitude)
        self._stations: dict[_Town, list[Station]] = defaultdict(list)
        for point in points:
            self._stations[_town(point)].append(point)
        self._with_daily = {(point.city, point.state) for point in points if point.key in _listed().dailies}
        self._cities = [town for town in self._stations if town.people >= _CITY_PEOPLE]
        state = self._area if self._area and self._area.kind == "state" else None
        self._counties = (
            [(county, county.bounds) for county in areas.counties_of(state) if county.bounds] if state else []
        )
        self._markets = [] if state else self._find_markets()

    def reason(self, point: Station) -> str | None:
        """Why the station at this point reaches the place, if it does."""
        area, town = self._area, _town(point)
        if area and area.state and is_statewide(point, area.state):
            return "a statewide newsroom"
        miles = self._miles_to_border(area, town) if area and area.bounds else self._miles(town)
        if miles > MARKET_MILES:
            return None
        if medium := self._regional_medium(point, town):
            for market in self._markets:
                if market.miles_to(town) <= _METRO_MILES:
                    return f"{medium} of its market" + (f", {market.name}" if market.name else "")
            reach = BIG_CITY_MILES if town.people >= _BIG_CITY_PEOPLE else REGIONAL_MILES
            if miles + (_DEPTH_MILES if area and area.bounds else 0) <= reach:
                return f"{medium}, which reaches {reach} miles"
        if area and area.bounds:
            return f"within {LOCAL_MILES} miles of its border" if miles <= LOCAL_MILES else None
        county = areas.county(area.county) if area and area.county else None
        if county and 0 < county.population < _RURAL_COUNTY_PEOPLE and is_in(point, county):
            return f"in the same county, {county.name}"
        return None

    def _miles(self, town: _Town) -> float:
        return town.miles_to(self._centre)

    def _miles_to_border(self, area: areas.Area, town: _Town) -> float:
        """Of a state, only the counties within a degree or two are measured, as no station reaches further into it."""
        parts = [area]
        if area.kind == "state":
            parts = [
                county
                for county, (south, north, west, east) in self._counties
                if south - 1 < town.latitude < north + 1 and west - 2 < town.longitude < east + 2
            ]
        return min((areas.miles_to(part, town.latitude, town.longitude) for part in parts), default=inf)

    def _regional_medium(self, point: Station, town: _Town) -> str | None:
        if point.kind == "tv":
            return "TV"
        if _is_public_radio(point):
            return "public radio"
        if point.key in _listed().dailies:
            return "a metro daily"
        # Where none of a city's papers is listed as its daily, any that serves the general reader may be.
        is_general = point.kind == "newspaper" and not _SPECIALIST.search(point.name)
        may_be_daily = is_general and town[:2] not in self._with_daily and self._is_main_city(town)
        return "a city newspaper" if may_be_daily else None

    def _is_main_city(self, town: _Town) -> bool:
        larger = (city for city in self._cities if city.people > town.people)
        return town.people >= _CITY_PEOPLE and all(city.miles_to(town) > _METRO_MILES for city in larger)

    def _find_markets(self) -> list[_Town]:
        """The towns with TV newsrooms that are least remote. A lone station is often only another market's relay."""
        near = {town: points for town, points in self._stations.items() if self._miles(town) <= MARKET_MILES}
        with_tv = [town for town, points in near.items() if any(point.kind == "tv" for point in points)]
        full = [
            town
            for town in with_tv
            if len({point.key for point in near[town] if point.kind == "tv" or point.key in _listed().dailies}) > 1
        ]
        remoteness = {town: self._remoteness(town) for town in full or with_tv}
        least = min(remoteness.values(), default=0)
        close = (town for town in remoteness if remoteness[town] <= least * _SHARED_MARKET)
        return sorted(close, key=lambda town: -town.people)

    def _remoteness(self, town: _Town) -> float:
        """A large city draws from further away, and one in another state from less far."""
        other_state = self._area and town.state and town.state != self._area.state
        return float(self._miles(town) / max(town.people, 10_000) ** 0.2 * (1.25 if other_state else 1))


def is_in(point: Station, area: areas.Area) -> bool:
    """Whether the point lies in the county or the state."""
    latitude, longitude = point.latitude or 0, point.longitude or 0
    if area.kind == "state" and point.state in STATES:
        return point.state == area.state
    if areas.miles_to(area, latitude, longitude) > LOCAL_MILES:
        return False
    town = town_of(point)
    return bool(town and areas.holds(area, town))


def town_of(point: Station) -> areas.Area | None:
    """The town that it names, unless its point is far from there."""
    town = town_in(point.city, point.state) if point.city and point.state else None
    if point.latitude is None or point.longitude is None:
        return town
    if town and areas.miles_to(town, point.latitude, point.longitude) <= _METRO_MILES:
        return town
    return areas.at(point.latitude, point.longitude)
