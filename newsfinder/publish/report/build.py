"""Putting a report together: one dictionary, from which the text, the page and the CSV files are all made."""

import gc
import shlex
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from newsfinder import __version__
from newsfinder.newsroom.rules.topics import NEEDS
from newsfinder.publish.export import Dates, Export
from newsfinder.publish.report import counting, method, stations, traces
from newsfinder.publish.report.completeness import COMPLETE, PARTIAL, Period
from newsfinder.publish.report.counting import Counted
from newsfinder.publish.report.region import Region
from newsfinder.publish.report.tables import Tables
from newsfinder.store import Store, tags, upgrade_queue
from newsfinder.store.stations import Layer, loaded

Report = dict[str, Any]

_NOTABLE_PART = 0.1  # of the stories, for a warning about them


@contextmanager
def _without_collector() -> Iterator[None]:
    """A report holds up to millions of small objects and makes no cycles, so looking for any only costs time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_collector()
def build(
    store: Store,
    region: Region,
    dates: Dates,
    now: datetime,
    *,
    kinds: Collection[str] | None = None,
    file: Path | None = None,
    say: Callable[[str], None] = lambda _: None,
) -> Report:
    """`file` is a stations file to use instead of the directory."""
    zone = ZoneInfo(region.places[0].timezone or "UTC")
    # A command line cannot spell a part of a second.
    since, until = (
        bound.astimezone(zone).replace(microsecond=0) if bound and bound.tzinfo else bound
        for bound in (dates.since, dates.until)
    )
    dates = replace(dates, since=since, until=until)
    counted = counting.count(store, region, dates, kinds)
    period, pinned = _period(counted, dates, zone, now)
    tables = Tables(store, region, counted, stations.listed(store, region, counted, file, say), period)
    base = traces.command(region, pinned, kinds)

    def for_days(first: datetime, after: datetime) -> str:
        """The report's own bounds stay where they cut into those days."""
        since = pinned.since if pinned.since and first <= _on_clock(pinned.since, zone) else first
        until = pinned.until if pinned.until and after >= _on_clock(pinned.until, zone) else after
        return traces.command(region, Dates(since, until), kinds)

    start, end = period.span()
    states = [reading.state for reading in tables.readings]
    everything, *_ = totals = tables.totals(base)
    return (
        {"place": region.name, "kind": region.kind, "radius": region.radius, "kinds": sorted(kinds) if kinds else None}
        | {"latitude": region.centre.latitude, "longitude": region.centre.longitude}
        | {"from": _spelled(start, zone), "to": _spelled(max(start, end), zone)}
        | {"generated": _spelled(now, zone), "version": __version__}
        | {name: value for name, value in everything.items() if name != "name"}
        | {name: len(counted.classes[name]) for name in ("unplaced", "partial", "undated")}
        | {"stations_read": states.count(COMPLETE), "stations_partly_read": states.count(PARTIAL)}
        | {"advice": None if counted.stories else _advice(store, region, dates, kinds)}
        | {"warnings": list(_warnings(store, region, counted, states, kinds, has_file=bool(file)))}
        | {"totals": totals, "needs": tables.needs(base), "places": list(tables.places(base))}
        | {"stations": tables.stations(base), "owners": tables.owners(base)}
        | {"timeline": list(tables.timeline(for_days)), "gaps": tables.gaps()}
        | {"accuracy": [rate._asdict() for rate in method.RATES]}
    )


def _spelled(moment: datetime, zone: ZoneInfo) -> str:
    return moment.astimezone(zone).isoformat(timespec="seconds")


def _on_clock(bound: datetime, zone: ZoneInfo) -> datetime:
    return bound.astimezone(zone).replace(tzinfo=None) if bound.tzinfo else bound


def _period(counted: Counted, dates: Dates, zone: ZoneInfo, now: datetime) -> tuple[Period, Dates]:
    """The time for which the stations should have been read, and dates that will give the same stories next week.

    Where the user gave no bound, the stories give it.
    """
    dated = [row for row in counted.stories.values() if row.published is not None]
    earliest = min((row.published_end or 0 for row in dated), default=now.timestamp())
    latest = max((row.published or 0 for row in dated), default=now.timestamp())
    first, last = (datetime.fromtimestamp(0, UTC) + timedelta(seconds=seconds) for seconds in (earliest, latest))
    end = dates.until or (now if dates.since else last + timedelta(seconds=1))
    zoned_end = end.replace(tzinfo=end.tzinfo or zone)
    start = dates.since or min(first, min(zoned_end, now) - timedelta(days=1))
    if dates.since and not dates.until:
        dates = replace(dates, until=max(now, last).astimezone(zone).replace(microsecond=0) + timedelta(seconds=1))
    return Period(start, end, end is not dates.until or zoned_end > now, zone, now), dates


def _advice(store: Store, region: Region, dates: Dates, kinds: Collection[str] | None) -> str:
    crawl = f"newsfinder crawl local -a place={shlex.quote(region.typed)}"
    crawl += f" -a radius={region.radius:.4g}" if region.radius else ""
    to_fill = f"Run `{crawl} -a days=7`, or `newsfinder import FILE`, and then the report again."
    if not Export([]).finds_any(store):
        return f"The store has no stories yet. {to_fill}"
    if (dates.words or kinds) and (others := counting.count(store, region, Dates()).stories.values()):
        days = [row.published + row.offset for row in others if row.published is not None]
        ends = [
            f"{datetime.fromtimestamp(0, UTC) + timedelta(seconds=pick(days)):%Y-%m-%d}" for pick in (min, max) if days
        ]
        wanted = " and ".join(filter(None, (f"of the kind {' or '.join(sorted(kinds))}" if kinds else "", dates.words)))
        stored = f"are from {ends[0]} to {ends[1]}" if ends else "have no date"
        return f"No story of {region.name} was {wanted}; those in the store {stored}. Ask for those, or run `{crawl}`."
    return f"The store has no story from or about {region.name}. {to_fill}"


def _warnings(
    store: Store, region: Region, counted: Counted, states: list[str], kinds: Collection[str] | None, *, has_file: bool
) -> Iterator[str]:
    """What a reader must know before trusting the figures."""
    total, read = len(counted.stories), states.count(COMPLETE)
    if not states:
        yield "No station is known here, so nothing was crawled. That does not show that there is none."
    elif len(states) == 1 and not read:
        yield "The one known station may not have been read for the whole period, so the counts are minimums."
    elif read < len(states):
        some = f"Only {read:,}" if read else "None"
        yield (
            f"{some} of the {len(states):,} stations {'is' if read < 2 else 'are'} known to have been read for the "
            "whole period. The counts are therefore minimums, and a place with no stories may only have been missed."
        )
    if (partial := len(counted.classes["partial"])) > _NOTABLE_PART * total:
        some = f"{partial:,} of the {total:,} stories" if partial < total else "every story"
        yield (
            f"The full text is missing from {some}. Fewer places, topics and copies are found in a headline, "
            "so the local and need shares may be far too low, and the original share too high."
        )
    if left_out := counted.undated_left_out:
        command = f"{traces.command(region, Dates(), kinds)} --counted-as undated"
        yield f"Stories with no date are left out: {left_out:,}. `{command}` lists them."
    if waiting := upgrade_queue.size(store):
        yield f"Stored stories that have no places yet: {waiting:,}. `newsfinder upgrade` finds them."
    slugs = {tag.slug for tag in tags.every(store)}
    if total and (lacking := [slug for its_tags in NEEDS.values() for slug in its_tags if slug not in slugs]):
        yield f"The needs are undercounted, as this store lacks some of their tags: {', '.join(lacking)}."
    if not has_file and not loaded(store, Layer.PUBLIC).version:
        yield "The public lists of stations were not loaded, so many small ones are unknown to this report."
