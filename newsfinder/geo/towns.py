"""The gazetteer: the towns of the `zipcodes` package, as the table that scripts/build_towns.py writes.

The package takes 55 MB and a third of a second to open, and knows only ZIP codes. The table has a line for each town,
sorted by whole degree of latitude and then by longitude, so that a search parses only the lines that it needs.
"""

import gzip
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from math import floor
from pathlib import Path
from typing import NamedTuple

from newsfinder.geo.distance import bounding_box, miles_between
from newsfinder.geo.names import town_key

TABLE = Path(__file__).with_name("towns.tsv.gz")

# How the postal service regards a name: a post town, another name that it accepts, or neither.
POSTAL, ACCEPTED, INFORMAL = range(3)


class Town(NamedTuple):
    name: str
    state: str
    latitude: float
    longitude: float
    timezone: str
    size: int  # its number of ZIP codes
    population: int  # of a small town, a guess; 0 for a name that may be no town at all
    standing: int

    @property
    def label(self) -> str:
        return f"{self.name}, {self.state}"


@cache
def _lines() -> list[str]:
    return gzip.decompress(TABLE.read_bytes()).decode().splitlines()


def _parse(line: str) -> Town:
    _, name, state, latitude, longitude, timezone, size, population, standing = line.split("\t")
    return Town(name, state, float(latitude), float(longitude), timezone, int(size), int(population), int(standing))


def _position(line: str) -> tuple[int, float]:
    cells = line.split("\t", 5)
    return floor(float(cells[3])), float(cells[4])


@cache
def _by_key() -> dict[str, str]:
    """The lines of each name, joined, which takes a third of the memory that lists would."""
    index: dict[str, str] = {}
    for line in _lines():
        key = line[: line.index("\t")]
        index[key] = f"{index[key]}\n{line}" if key in index else line
    return index


def named(name: str, state: str | None = None) -> list[Town]:
    """The towns of that name, largest first. A state has at most one."""
    lines = _by_key().get(town_key(name), "").splitlines()
    found = (_parse(line) for line in lines if state is None or f"\t{state}\t" in line)
    return sorted(found, key=lambda town: (-town.population, town.standing, town.state))


def post_towns(state: str | None = None) -> Iterator[Town]:
    return (_parse(line) for line in _lines() if line[-1] == str(POSTAL) and (not state or f"\t{state}\t" in line))


def around(lat: float, lon: float, miles: float) -> list[Town]:
    """The towns within `miles`, nearest first, without informal names."""
    lines = _lines()
    south, north, west, east = bounding_box(lat, lon, miles)
    found = []
    for degree in range(floor(south), floor(north) + 1):
        start, end = (bisect_left(lines, (degree, edge), key=_position) for edge in (west, east))
        for town in (_parse(line) for line in lines[start:end] if line[-1] != str(INFORMAL)):
            if (distance := miles_between(lat, lon, town.latitude, town.longitude)) <= miles:
                found.append((distance, town.standing, town))
    return [town for *_, town in sorted(found)]


def nearest(lat: float, lon: float, miles: float, state: str | None = None) -> Town | None:
    """The nearest post town within `miles`."""
    for reach in (miles / 16, miles / 6, miles / 2.5, miles):  # the first is enough in all but empty country
        for town in around(lat, lon, reach):
            if town.standing == POSTAL and state in (None, town.state):
                return town
    return None
