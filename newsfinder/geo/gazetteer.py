"""The table of towns, counties, states and countries that scripts/build_gazetteer.py writes.

It has a line for each area, sorted by the `town_key` of its name. A second file lists the US towns' offsets in it by
whole degree of latitude and then by longitude. So a search by name or by position parses only the lines that it needs.
"""

import re
import struct
import zlib
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, lru_cache
from math import floor
from pathlib import Path
from sys import intern
from typing import Any, NamedTuple

from newsfinder.geo.distance import bounding_box, miles_between
from newsfinder.geo.names import slug

DATA = Path(__file__).with_name("data")
TABLE = DATA / "areas.tsv.gz"
POSITIONS = DATA / "by_position.bin"

# How the postal service regards a name: a post town, another name that it accepts, or neither.
POSTAL, ACCEPTED, INFORMAL = range(3)

# The forms of a town. A community has no government of its own, and an alias is only another name for a ZIP area.
MUNICIPALITY, TOWNSHIP, COMMUNITY, NEIGHBOURHOOD, ALIAS = "m", "t", "c", "n", "a"
COUNTY, STATE, COUNTRY, FOREIGN_CITY = "C", "S", "N", "F"
_KINDS = {COUNTY: "county", STATE: "state", COUNTRY: "country"}

_STATE_LABELS = {"NY": "New York State", "WA": "Washington State"}  # the bare names mean the cities


class Area(NamedTuple):
    name: str
    state: str  # the postal code; empty abroad
    latitude: float
    longitude: float
    timezone: str
    size: int  # its number of ZIP codes
    population: int  # 0 where it is not known
    standing: int
    form: str
    county: str | None = None  # the FIPS code; of a town, that of its main county
    country: str = "US"
    city: str = ""  # that a neighbourhood is part of
    former_county: str = ""  # in Connecticut, whose counties gave way to planning regions
    bounds: tuple[float, ...] = ()  # of a county or a state: south, north, west, east

    @property
    def kind(self) -> str:
        return _KINDS.get(self.form, "town")

    @property
    def label(self) -> str:
        if self.form in (STATE, COUNTRY):
            return _STATE_LABELS.get(self.state, self.name)
        return f"{self.name}, {self.state or by_code(self.country).name}"

    @property
    def key(self) -> str:
        """Its address among all areas, such as us/mo/boone-county/columbia."""
        county = by_code(self.county).name if self.county else ""
        parts = self.country, self.state, county, self.name if self.kind == "town" else ""
        return "/".join(slug(part) for part in parts if part)

    @property
    def radius(self) -> float:
        """The miles from its centre that take in all of a county or a state."""
        corners = ((lat, lon) for lat in self.bounds[:2] for lon in self.bounds[2:])
        return max((miles_between(self.latitude, self.longitude, *corner) for corner in corners), default=0.0)

    def described(self, *, focus: bool) -> dict[str, Any]:
        """As an item of a story's `places`."""
        where = {"state": self.state or None, "county": self.county, "country": self.country}
        point = {"latitude": self.latitude, "longitude": self.longitude}
        return {"name": self.name, "kind": self.kind} | where | point | {"focus": focus}


@cache
def _table() -> bytes:
    """Kept whole, because an object for each line would take half as much memory again."""
    packed = TABLE.read_bytes()
    return zlib.decompress(packed, wbits=31, bufsize=int.from_bytes(packed[-4:], "little") + 1)  # gzip ends in the size


def _line_at(offset: int) -> bytes:
    table = _table()
    return table[offset : table.index(b"\n", offset)]


@cache
def _signposts() -> tuple[list[bytes], list[int]]:
    """A line every kilobyte or so, to bisect, and their offsets with the table's end."""
    table = _table()
    offsets = [table.rfind(b"\n", 0, offset) + 1 for offset in range(0, len(table), 1024)]
    return [table[offset : offset + 24] for offset in offsets], [*offsets, len(table)]


def _parse(line: bytes) -> Area:
    _, name, form, state, county, country, lat, lon, zone, size, people, standing, city, former, bounds = (
        line.decode().split("\t")
    )
    box = tuple(map(float, bounds.split())) if bounds else ()
    return Area._make((
        name, state, float(lat), float(lon), intern(zone), int(size or 0), int(people or 0), int(standing), form,
        county or None, country or "US", city, former, box,
    ))  # fmt: skip


def _starting(prefix: str) -> list[bytes]:
    (beginnings, offsets), start = _signposts(), prefix.encode()
    first, last = bisect_left(beginnings, start[:24]), bisect_left(beginnings, start[:24] + b"\xff")
    block = b"\n" + _table()[offsets[max(first - 1, 0)] : offsets[last]]
    if (at := block.find(b"\n" + start)) < 0:
        return []
    return block[at + 1 : block.index(b"\n", block.rindex(b"\n" + start) + 1)].split(b"\n")


@lru_cache(maxsize=4096)
def with_key(key: str) -> tuple[Area, ...]:
    """The areas whose name has that `town_key`, largest first."""
    found = list(map(_parse, _starting(f"{key}\t")))
    if len(found) > 1:
        found.sort(key=lambda area: (-area.population, area.standing, -area.size, area.state))
    return tuple(found)


@lru_cache(maxsize=4096)
def most_people(key: str) -> int:
    """The population of the largest area with that key. It costs far less than `with_key`."""
    return max([int(line.split(b"\t", 11)[10] or 0) for line in _starting(f"{key}\t")], default=0)


def keys() -> list[str]:
    """With repeats."""
    return b" ".join(re.findall(rb"\n([^\t#]+)", _table())).decode().split(" ")


@cache
def by_code(code: str) -> Area:
    """A county by its FIPS code, a state as US-MO, or a country by its ISO code. The table repeats them so."""
    return _parse(_starting(f"#{code}\t")[0])


def coded(prefix: str) -> list[Area]:
    """The areas whose code starts so."""
    return [_parse(line) for line in _starting(f"#{prefix}")]


def containing(cell: str) -> Iterator[Area]:
    """The areas that have that state, county or other value."""
    table, wanted, at = _table(), f"\t{cell}\t".encode(), 0
    while (at := table.find(wanted, at)) >= 0:
        if not (line := _line_at(table.rfind(b"\n", 0, at) + 1)).startswith(b"#"):
            yield _parse(line)
        at = table.index(b"\n", at)


@cache
def _positions() -> bytes:
    return POSITIONS.read_bytes()


def towns_in_box(lat: float, lon: float, miles: float) -> Iterator[Area]:
    """The US towns in the box around that circle, without aliases."""
    numbers = _positions()

    def line(at: int) -> bytes:
        return _line_at(struct.unpack_from("<I", numbers, 4 * at)[0])

    def position(at: int) -> tuple[int, float]:
        cells = line(at).split(b"\t", 8)
        return floor(float(cells[6])), float(cells[7])

    south, north, west, east = bounding_box(lat, lon, miles)
    for degree in range(floor(south), floor(north) + 1):
        start, end = (bisect_left(range(len(numbers) // 4), (degree, edge), key=position) for edge in (west, east))
        for at in range(start, end):
            if south <= float(line(at).split(b"\t", 7)[6]) <= north:
                yield _parse(line(at))
