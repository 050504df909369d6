"""Whether what has been read is all there is, and when to look for a station's sources again."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import TYPE_CHECKING
from zlib import crc32

from newsfinder.crawl.decisions.state import SiteState, Source
from newsfinder.crawl.decisions.window import Window

if TYPE_CHECKING:  # it loads the page readers, which `near` does not need for an answer from the store
    from newsfinder.crawl.decisions.leads import Reading

SOURCES_KEPT_FOR = timedelta(days=7)
FRESH_FOR = timedelta(minutes=10)
ABANDONED_AFTER = timedelta(days=90)
PLAIN_REQUEST_EVERY = timedelta(hours=6)  # some servers answer 304 for ever
NEWS_SITEMAP_SPAN = timedelta(days=2, hours=1)  # Google's rule, and the time that a run takes
FAILURES_BEFORE_DISCOVERY = 3
RACE = timedelta(minutes=20)  # a story this new may simply have come out between two readings


@dataclass(slots=True)
class Extent:
    """What one source has shown in this visit."""

    kind: str
    reach: datetime | None = None  # it lists all of its stories from here on
    newest: datetime | None = None
    new: list[datetime] = field(default_factory=list)  # the dates of its stories that no source had given before
    failed: bool = False  # and it is known to have stories of its own


def complete_since(extents: Iterable[Extent], now: datetime) -> datetime | None:
    """From when on the sources, in the order in which they were read, seem to have listed every story.

    A source is believed until a later one shows a story that it left out. Say a feed goes back three days, and the
    homepage has one of yesterday that the feed lacks: then only as much is known as the homepage shows.
    """
    since: datetime | None = None
    newest: datetime | None = None
    kind, failed = "", set()
    for extent in extents:
        if extent.failed:
            since = None
            failed.add(extent.kind)
        if extent.kind in failed:  # the site's other feeds cannot make up for one that failed
            continue
        missed = [date for date in extent.new if since and since < date < now - RACE]
        # One that only lags behind is still good for the time before.
        joins = newest and extent.reach and extent.reach <= newest and all(date > newest for date in missed)
        if since and missed and not joins:
            since = extent.reach and (max(since, extent.reach) if extent.kind == kind else extent.reach)
            kind = extent.kind
        elif extent.reach and (not since or extent.reach < since):
            since, kind = extent.reach, extent.kind
        newest = max(filter(None, (newest, extent.newest)), default=None)
    return since


def discovery_due(state: SiteState, now: datetime) -> bool:
    if not state.discovered_at or not state.sources or state.status in ("parked", "refused"):
        return True
    spread = timedelta(minutes=crc32(state.key.encode()) % 1440)  # so that a region is not all due at once
    failing = any(source.failures >= FAILURES_BEFORE_DISCOVERY and not source.by_user for source in state.sources)
    return now - state.discovered_at > (timedelta(hours=6) if failing else SOURCES_KEPT_FOR - spread)


def resumes(state: SiteState, window: Window, asked_for: str) -> bool:
    """Have earlier visits dealt with the start of this window, so that only what has come since is wanted?"""
    if not state.covered_from or not state.covered_to or state.covered_for != asked_for or window.end:
        return False
    return state.covered_from <= window.start <= state.covered_to


def is_fresh(state: SiteState, start: datetime, now: datetime) -> bool:
    """Was the station read, or found wanting, so lately that the store can answer for it?"""
    if state.retry_at and state.retry_at > now:
        return True
    if not state.visited_at or now - state.visited_at > FRESH_FOR:
        return False
    if state.status != "ok" or (state.reason and state.discovered_at):
        return True
    covered = state.covered_from and state.covered_to and state.covered_from <= start
    return bool(covered) and state.covered_to == state.visited_at and (state.covered_for or "").startswith("local ")


def may_be_conditional(source: Source, now: datetime) -> bool:
    return source.fully_read_at is not None and now - source.fully_read_at < PLAIN_REQUEST_EVERY


def is_current(source: Source, now: datetime) -> bool:
    """A source that has been silent for much longer than is usual for it may have stopped while its site goes on."""
    if source.newest is None:
        return source.kind == "feed"  # one without dates cannot be judged
    if source.kind == "api":  # it is asked for the window alone, so it has a story there
        return True
    usual = timedelta(seconds=5 * (source.pace or 0))
    return now - source.newest <= min(max(usual, timedelta(hours=12)), timedelta(days=3))


def is_abandoned(source: Source, now: datetime) -> bool:
    return source.kind != "api" and source.newest is not None and now - source.newest > ABANDONED_AFTER


def reaches(reading: "Reading", kind: str, back_to: datetime, now: datetime) -> bool:
    """A news sitemap holds two days, so it need not show an older story. It must come close to that edge, though,
    and closer if it may have been cut at a round number."""
    if reading.reaches(back_to):
        return True
    if kind != "news_sitemap" or not reading.oldest or not reading.pace or now - back_to > NEWS_SITEMAP_SPAN:
        return False
    gaps = 2 if reading.entries % 5 == 0 else 4 + reading.entries // 10
    return reading.oldest - timedelta(seconds=gaps * reading.pace) <= back_to
