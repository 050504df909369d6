"""From the public lists' rows to stations: placed in their towns, and each outlet once."""

import csv
import gzip
import io
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from newsfinder.geo import towns
from newsfinder.geo.distance import miles_between
from newsfinder.geo.names import state_code, words
from newsfinder.geo.places import town_in
from newsfinder.geo.towns import Town
from newsfinder.items import Station
from newsfinder.stations.public_addresses import front_page
from newsfinder.stations.public_kinds import CLAIMS, claim, forget_copied_formats

_IN_STATE_MILES = 48
_SAME_TOWN_MILES = 3
_NATIONAL_STATES = 4  # a front page that is listed in this many states is a chain's or a network's
_RANKS = {name: rank for rank, name in enumerate(CLAIMS)}

Point = tuple[str, float, float]  # state, latitude and longitude, as the lists give them
Rows = dict[Point, list[dict[str, Any]]]


class _Entry(NamedTuple):
    key: str
    url: str
    name: str
    claim: str
    town: Town
    owner: str | None = None


def clean(files: Mapping[str, bytes], known: Sequence[Station]) -> list[Station]:
    """A Station for each town of each outlet, from any of the lists "main", "towns" and "owners".

    `known` are well-placed stations, which help to place and to merge the others.
    """
    older = _by_point(files["towns"]) if "towns" in files else {}
    newer = _by_point(gzip.decompress(files["main"])) if "main" in files else older
    owned = list(_owners_list(files.get("owners", b"")))
    homes = {entry.key: entry.town for entry in owned}
    homes |= {s.key: town for s in known if s.city and s.state and (town := town_in(s.city, s.state))}
    return list(_merge([*_main_list(newer, older, homes), *owned], known))


def _by_point(data: bytes) -> Rows:
    rows = defaultdict(list)
    for state, media in json.loads(data).items():
        for medium, listed in media.items():
            for row in listed if isinstance(listed, list) else []:
                row["media-class"] = medium
                rows[state, row["city-county-lat"], row["city-county-long"]].append(row)
    return rows


def _main_list(newer: Rows, older: Rows, homes: Mapping[str, Town]) -> Iterator[_Entry]:
    """The newer list has lost its towns' names, and its points are often a county's middle, or worse."""
    for point, rows in newer.items():
        forget_copied_formats(rows)
        usable = [(row, *address) for row in rows if (address := front_page(row["website"]))]
        town = (
            _named_town((row["city-county-name"] or "" for row in older.get(point, [])), point)
            or _neighbours_town([homes[key] for _, key, _ in usable if key in homes], point, len(usable))
            or _at_the_point(point)
        )
        for row, key, url in usable:
            if place := town or _town_in_name(row["name"], point[0]):
                yield _Entry(key, url, row["name"], claim(row, key), place)


def _named_town(names: Iterable[str], point: Point) -> Town | None:
    state, lat, lon = point
    for name in dict.fromkeys(names):
        town = town_in(name, state)
        if town and town.standing == towns.POSTAL:
            return town
        for namesake in towns.named(name):  # filed under the wrong state, or a township
            if miles_between(lat, lon, namesake.latitude, namesake.longitude) <= _IN_STATE_MILES / 2:
                return namesake
        if town and town.standing == towns.ACCEPTED:
            return town
    return None


def _neighbours_town(placed: list[Town], point: Point, rows: int) -> Town | None:
    """The town where other sources put most of the outlets that share this point."""
    for town, votes in Counter(town for town in placed if town.state == point[0]).most_common(1):
        if votes * 2 > len(placed) and (votes > 1 or rows == 1):
            return town
    return None


def _at_the_point(point: Point) -> Town | None:
    """None if the point is not in its state."""
    state, lat, lon = point
    town = towns.nearest(lat, lon, _IN_STATE_MILES, state)
    return town._replace(latitude=lat, longitude=lon) if town else None


def _town_in_name(name: str, state: str) -> Town | None:
    parts = words(name)
    runs = (" ".join(parts[start : start + size]) for size in (3, 2, 1) for start in range(len(parts) - size + 1))
    return next((town for run in runs for town in towns.named(run, state) if town.standing == towns.POSTAL), None)


def _owners_list(data: bytes) -> Iterator[_Entry]:
    first_town = cache(_first_town)
    for row in csv.DictReader(io.StringIO(data.decode())):
        if (address := front_page(row["website"])) and (town := first_town(row["city"].strip(), row["state"].strip())):
            medium = "tv" if row["medium"].startswith("TV") else "newspaper"
            kind = claim({"media-class": medium}, address[0])
            yield _Entry(*address, row["name"], kind, town, row["owner"].strip() or None)


def _first_town(city: str, state: str) -> Town | None:
    """Either cell may name a whole market: "Champaign - Springfield - Decatur" in "IL / HANNIBAL, MO"."""
    codes = [code for text in (state, *re.findall(r"\b[A-Z]{2}\b", f"{state} {city}")) if (code := state_code(text))]
    names = (*re.split(r",|/| - |\. (?=[A-Z]{2}$)", city), *re.split(r"[-,/&(]", city))
    return next((town for name in names for code in codes if (town := town_in(name, code))), None)


def _merge(entries: Iterable[_Entry], known: Sequence[Station]) -> Iterator[Station]:
    outlets = defaultdict(list)
    for entry in entries:
        outlets[entry.key].append(entry)
    points = {key: [(e.town.latitude, e.town.longitude) for e in listed] for key, listed in outlets.items()}
    for station in known:
        points.setdefault(station.key, []).append((station.latitude or 0, station.longitude or 0))
    for key, listed in outlets.items():
        host, _, path = key.partition("/")
        if path:  # in the same town as its host's own outlet, it is a section of that one
            listed = [e for e in listed if not any(_same_town(e.town, *point) for point in points.get(host, []))]
        if listed and len({entry.town.state for entry in listed}) < _NATIONAL_STATES:
            yield from _stations(listed)


def _same_town(town: Town, lat: float, lon: float) -> bool:
    return miles_between(town.latitude, town.longitude, lat, lon) <= _SAME_TOWN_MILES


def _stations(listed: list[_Entry]) -> Iterator[Station]:
    if len(listed) > 1:  # of several papers on one site, the one that it is named for comes first
        listed.sort(key=lambda e: (_RANKS[e.claim], -sum(len(word) for word in words(e.name) if word in e.key)))
    first, owner = listed[0], next((entry.owner for entry in listed if entry.owner), None)
    name = " ".join(first.name.split())
    with suppress(UnicodeError):  # UTF-8 that was once read as Latin-1
        name = name.encode("latin-1").decode()
    served: dict[tuple[float, float], Town] = {}
    for entry in listed:
        served.setdefault((entry.town.latitude, entry.town.longitude), entry.town)
    for town in served.values():
        where = town.name, town.state, town.latitude, town.longitude
        yield Station(first.url, name, owner, *where, CLAIMS[first.claim], town.timezone, key=first.key)
