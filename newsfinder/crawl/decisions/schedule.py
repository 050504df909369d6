"""When the daemon polls a station, which of its sources, and how far back it looks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from newsfinder.crawl.decisions.state import SOURCE_KINDS, SiteState, Source

FLOOR, CEILING = timedelta(minutes=5), timedelta(hours=2)
# The interval is the geometric mean of this and the time between stories. For a given number of requests, an interval
# that grows with the square root of that time gives the stories of a region the least delay.
KEENNESS = timedelta(minutes=5)
CROSS_CHECK_EVERY = timedelta(hours=6)  # a feed may leave stories out, and a sitemap may list them late
LOOK_BACK = timedelta(days=2)  # stories are listed late, dated early, and edited
LONGEST_CATCH_UP = timedelta(days=30)
LONGEST_BACKOFF = timedelta(days=1)  # for a site that stays down while others answer
NEARLY_DUE = 0.8  # of its interval: the source is read now rather than in a visit of its own
SAMPLE = 20  # stories by which a station's pace is judged


@dataclass(frozen=True, slots=True)
class Bounds:
    floor: timedelta = FLOOR
    ceiling: timedelta = CEILING

    def clamp(self, wait: timedelta) -> timedelta:
        return min(max(wait, self.floor), self.ceiling)


@dataclass(slots=True)
class Appointment:
    """A job's place in the schedule."""

    due_at: datetime | None  # None: it was to run once, and has
    # Its polls have dealt with the stories between these two. Before the first pass both are where that is to start.
    covered_from: datetime
    covered_to: datetime
    polled_at: datetime | None = None
    failures: int = 0  # polls in a row that failed or left work undone


def station_pace(latest: Sequence[datetime], now: datetime) -> float:
    """Seconds between a station's stories, by their dates. It stands in where a source gives no dates."""
    if not latest:
        return math.inf
    return max(now - min(latest), timedelta(hours=1)).total_seconds() / len(latest)


def interval(source: Source, fallback: float, bounds: Bounds, now: datetime) -> timedelta:
    """A long silence slows a source down, whatever its pace was before."""
    pace = source.pace or fallback
    if source.newest:
        pace = max(pace, (now - source.newest).total_seconds() / 4)
    seconds = math.sqrt(pace * KEENNESS.total_seconds())
    return bounds.clamp(timedelta(seconds=min(seconds, bounds.ceiling.total_seconds())))


def _main_feed(sources: Sequence[Source]) -> Source | None:
    """A feed that the user added may be one section's, so it does not stand for this one. An API does."""
    if any(source.kind == "api" and source.covers for source in sources):
        return None
    return next((source for source in sources if source.kind == "feed" and not source.by_user), None)


def polled_sources(sources: Sequence[Source]) -> list[Source]:
    """Cheapest first, up to one that lists all that is new; then those with stories of their own."""
    polled: list[Source] = []
    for source in sorted(sources, key=lambda source: SOURCE_KINDS.index(source.kind)):
        stands_alone = source.needed or source.by_user or source is _main_feed(sources)
        if not source.parent and (stands_alone or not any(other.covers for other in polled)):
            polled.append(source)
    return polled


def due_sources(state: SiteState, fallback: float, bounds: Bounds, now: datetime) -> dict[str, bool]:
    """By address. True: read it even if the sources before it seem complete. False: only to fill a gap in them."""
    polled, due = polled_sources(state.sources), {}
    for source in polled:
        if not _is_due(source, _last_read(source, state), interval(source, fallback, bounds, now) * NEARLY_DUE, now):
            due[source.url] = False
        elif source is _main_feed(polled):
            due[source.url] = True
    sitemaps = [each for each in state.sources if each.kind.endswith("sitemap") and not each.parent]
    if sitemaps and not any(each in polled for each in sitemaps):
        witness = min(sitemaps, key=lambda source: SOURCE_KINDS.index(source.kind))
        if _is_due(
            witness, _last_read(witness, state) or state.discovered_at, max(CROSS_CHECK_EVERY, bounds.floor), now
        ):
            due[witness.url] = True
    return due


def _last_read(source: Source, state: SiteState) -> datetime | None:
    """An index counts as read when the child that stands for it was."""
    readings = (each.read_at for each in state.sources if each is source or each.parent == source.url)
    return max(filter(None, readings), default=None)


def _is_due(source: Source, read_at: datetime | None, wait: timedelta, now: datetime) -> bool:
    return not read_at or not read_at <= now < read_at + wait * (1 + source.failures)


def next_poll(state: SiteState, fallback: float, bounds: Bounds, now: datetime) -> datetime:
    """When the first of the station's sources is due. Stations that are due at about one time share a cycle."""
    waits = []
    for source in polled_sources(state.sources) or [Source(state.key, "homepage")]:
        wait, read_at = interval(source, fallback, bounds, now), _last_read(source, state)
        waits.append(read_at + wait - now if read_at and read_at + wait > now else wait)
    due, step = (now + min(waits)).timestamp(), min(bounds.floor.total_seconds() / 5, 60)
    return now + bounds.clamp(datetime.fromtimestamp(round(due / step) * step, UTC) - now)


def backoff(failures: int, first: timedelta, cap: timedelta) -> timedelta:
    return timedelta(seconds=min(first.total_seconds() * 2 ** min(failures - 1, 30), max(first, cap).total_seconds()))


def window_start(appointment: Appointment, asked: datetime, bounds: Bounds, now: datetime) -> datetime:
    """Before the last complete poll, however long ago that was. `asked` is where a first pass would start now."""
    behind = appointment.covered_to - max(LOOK_BACK, 2 * bounds.ceiling)
    return min(max(appointment.covered_from, behind, min(asked, now - LONGEST_CATCH_UP)), now)
