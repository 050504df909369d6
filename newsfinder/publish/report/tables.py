"""The rows of a report's tables, in values that JSON can hold. docs/report.md describes their keys."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from datetime import date, datetime, time, timedelta
from typing import Any

from dateutil.relativedelta import relativedelta

from newsfinder.geo.areas import Area
from newsfinder.geo.distance import bounding_box, miles_between
from newsfinder.newsroom.rules.originality import DAY
from newsfinder.newsroom.rules.topics import NEEDS
from newsfinder.publish.report import completeness, traces
from newsfinder.publish.report.class_counts import ClassCounts
from newsfinder.publish.report.completeness import COMPLETE, Period, Reading
from newsfinder.publish.report.counting import TIED, UNNAMED, Counted
from newsfinder.publish.report.region import Region, home_keys
from newsfinder.publish.report.stations import Listed
from newsfinder.store import Store, report_rows

Row = dict[str, Any]

# Each count of a row, and the classes that `export --counted-as` takes for it.
MEASURES = {
    "original": ("original",),
    "local": ("local",),
    "original_local": ("original", "local"),
    "original_local_need": ("original", "local", "need"),
}
NEARBY_MILES = 25  # a station this near the middle of a place may well write about it
NETWORKS = frozenset({"ABC", "CBS", "NBC", "FOX", "NPR", "PBS", "CW", "TELEMUNDO", "UNIVISION"})
MOST_DAYS, MOST_MONTHS = 92, 72  # that the timeline shows one by one


def share(part: float, whole: float) -> float | None:
    return round(part / whole, 4) if whole else None


def _counts(count: Callable[..., int]) -> Row:
    total, found = count(), {name: count(*classes) for name, classes in MEASURES.items()}
    return {"stories": total} | found | {f"{name}_share": share(part, total) for name, part in found.items()}


class Tables:
    def __init__(self, store: Store, region: Region, counted: Counted, stations: list[Listed], period: Period) -> None:
        self.store, self.region, self.counted, self.listed, self.period = store, region, counted, stations, period
        self.readings: list[Reading] = [completeness.reading(store, each, period) for each in stations]
        classes = {name: counted.classes[name] for name in ("original", "local", "need", "first", "shared")}
        self._classes = ClassCounts(classes | counted.needs, max(counted.stories, default=0))
        position = {id: at for at, each in enumerate(stations) for id in each.publishers}
        self._of_station: dict[int | None, list[int]] = defaultdict(list)
        for seq, row in counted.stories.items():
            self._of_station[position.get(row.publisher)].append(seq)
        self._station_of = {seq: at for at, numbers in self._of_station.items() for seq in numbers}
        self._names = {each.key: each.name for each in counted.publishers.values()}
        self._names |= {UNNAMED: "Unnamed agency or chain", TIED: "A partner that ran it at the same time"}

    def counts(self, numbers: Iterable[int]) -> Row:
        return _counts(self._classes.of(numbers))

    def totals(self, base: str) -> list[Row]:
        groups: dict[str, Iterable[int]] = {"all": self.counted.stories}
        groups |= {name: self.counted.classes[name] for name in ("inside", "outside")}
        return [
            {"name": name} | self.counts(numbers) | {"export": base if name == "all" else f"{base} --counted-as {name}"}
            for name, numbers in groups.items()
        ]

    def needs(self, base: str) -> list[Row]:
        return [
            {"name": need, "tags": list(NEEDS[need])}
            | self.counts(numbers)
            | {"export": f"{base} --need {shlex.quote(need)}"}
            for need, numbers in self.counted.needs.items()
        ]

    def places(self, base: str) -> Iterator[Row]:
        based_in, at_point = defaultdict(set), defaultdict(set)
        for at, each in enumerate(self.listed):
            for key in home_keys(each.station):
                based_in[key].add(at)
            if each.station.latitude is not None and each.station.longitude is not None:
                at_point[each.station.latitude, each.station.longitude].add(at)
        for place in self.region.places:
            key = place.key
            numbers = self._station_of.keys() & report_rows.about(self.store, [key])
            writers = Counter(map(self._station_of.__getitem__, numbers))
            near = based_in[key].union(*(at_point[point] for point in _around(place, at_point)))
            readings = [self.readings[at] for at in near.union(writers) if at is not None]
            count = self._classes.of(numbers)
            yield (
                {"name": place.name, "kind": place.kind, "state": place.state, "county": place.county, "key": key}
                | {"latitude": place.latitude, "longitude": place.longitude, "population": place.population or None}
                | _counts(count)
                | {
                    "per_10000": round(10_000 * len(numbers) / place.population, 3) if place.population else None,
                    "needs": {need: count("original", "local", need) for need in NEEDS},
                    "written_by": self._writers(writers),
                    "published_here": sum(len(self._of_station[at]) for at in based_in[key]),
                    "stations_based": len(based_in[key]),
                    "stations_near": len(readings),
                    "stations_read": sum(each.state == COMPLETE for each in readings),
                    "collection": completeness.of_place(readings),
                    "export": f"{base} --about {key}",
                }
            )

    def _writers(self, writers: Counter[int | None]) -> list[Row]:
        found = [(self.listed[at], count) for at, count in writers.items() if at is not None]
        return _largest_first({"name": each.station.name, "key": _key(each), "stories": count} for each, count in found)

    def _output(self, numbers: list[int], own_keys: Collection[str] = ()) -> Row:
        """What stations and owners have in common."""
        count = self._classes.of(numbers)
        first, shared = count("first"), count("shared")
        copies = Counter(filter(None, map(self.counted.sources.get, numbers)))
        return _counts(count) | {
            "shared": shared,
            "first": first,
            "first_share": share(first, shared),
            "copies_of": _largest_first(
                {
                    "name": "Itself, repeated" if key in own_keys else self._names.get(key, key),
                    "key": key,
                    "stories": size,
                }
                for key, size in copies.items()
            ),
        }

    def stations(self, base: str) -> list[Row]:
        return _largest_first(
            {"name": each.station.name, "key": _key(each), "url": each.station.url}
            | {
                "city": each.station.city,
                "state": each.station.state,
                "owner": each.station.parent,
                "inside": each.inside,
            }
            | {"latitude": each.station.latitude, "longitude": each.station.longitude}
            | self._output(self._of_station[at], each.keys)
            | {"collection": self.readings[at].state, "read_share": share(self.readings[at].share, 1)}
            | {"export": traces.of_stations(base, each.publishers.values())}
            for at, each in enumerate(self.listed)
        )

    def owners(self, base: str) -> list[Row]:
        """Those whose owner is not known come last, under no name."""
        owned = defaultdict(list)
        for at, each in enumerate(self.listed):
            owned[" ".join((each.station.parent or "").upper().split())].append(at)
        rows = _largest_first(
            {"name": self.listed[members[0]].station.parent, "network": name in NETWORKS, "stations": len(members)}
            | {"stations_read": sum(self.readings[at].state == COMPLETE for at in members)}
            | self._output([seq for at in members for seq in self._of_station[at]])
            | {
                "export": traces.of_stations(
                    base, (key for at in members for key in self.listed[at].publishers.values())
                )
            }
            for name, members in owned.items()
        )
        return sorted(rows, key=lambda row: not row["name"])

    def gaps(self) -> list[Row]:
        return [
            {"name": each.station.name, "key": _key(each), "cause": gap.cause}
            | {"from": gap.start.isoformat(timespec="seconds"), "to": gap.end.isoformat(timespec="seconds")}
            for each, reading in sorted(
                zip(self.listed, self.readings, strict=True), key=lambda pair: pair[0].station.name
            )
            for gap in reading.gaps
        ]

    def timeline(self, command: Callable[[datetime, datetime], str]) -> Iterator[Row]:
        """By day, or for a long period by month or by year. A story's day is that of its own clock."""
        by_day = defaultdict(list)
        for row in self.counted.stories.values():
            if row.published is not None:
                by_day[(row.published + row.offset) // DAY].append(row.seq)
        days = {date(1970, 1, 1) + timedelta(days=day): numbers for day, numbers in by_day.items()}
        zone, (start, end) = self.period.zone, self.period.span()
        ends = [*days, *(each.astimezone(zone).date() for each in (start, end - timedelta(seconds=1)) if start < end)]
        for first, after in _steps(min(ends), max(ends)) if ends else ():
            since, until = (datetime.combine(day, time()) for day in (first, after))
            inner = max(start, since.replace(tzinfo=zone)), min(end, until.replace(tzinfo=zone))
            unread = sum(
                any(gap.start < inner[1] and gap.end > inner[0] for gap in each.gaps) for each in self.readings
            )
            yield (
                {"from": first.isoformat(), "to": (after - timedelta(days=1)).isoformat()}
                | self.counts([seq for day, numbers in days.items() if first <= day < after for seq in numbers])
                | {"stations_read": len(self.readings) - unread if inner[0] < inner[1] else None}
                | {"export": command(since, until)}
            )


def _steps(first: date, last: date) -> Iterator[tuple[date, date]]:
    days, step = (last - first).days, relativedelta(days=1)
    if days >= MOST_MONTHS * 30:
        first, step = first.replace(month=1, day=1), relativedelta(years=1)
    elif days >= MOST_DAYS:
        first, step = first.replace(day=1), relativedelta(months=1)
    while first <= last:
        yield first, (first := first + step)


def _around(place: Area, points: Collection[tuple[float, float]]) -> list[tuple[float, float]]:
    south, north, west, east = bounding_box(place.latitude, place.longitude, NEARBY_MILES)
    in_box = (point for point in points if south <= point[0] <= north and west <= point[1] <= east)
    return [point for point in in_box if miles_between(place.latitude, place.longitude, *point) <= NEARBY_MILES]


def _key(listed: Listed) -> str:
    """As `export --station` takes it."""
    return ",".join(listed.publishers.values()) or listed.station.key


def _largest_first(rows: Iterable[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: (-row["stories"], (row["name"] or "").casefold()))
