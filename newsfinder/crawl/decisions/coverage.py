"""Whether what has been read is all there is, and when to look for a station's sources again."""

from datetime import datetime, timedelta
from zlib import crc32

from newsfinder.crawl.decisions.leads import Reading
from newsfinder.crawl.decisions.state import SiteState, Source
from newsfinder.crawl.decisions.window import Window

SOURCES_KEPT_FOR = timedelta(days=7)
FRESH_FOR = timedelta(minutes=10)
ABANDONED_AFTER = timedelta(days=90)
PLAIN_REQUEST_EVERY = timedelta(hours=6)  # some servers answer 304 for ever
NEWS_SITEMAP_SPAN = timedelta(days=2, hours=1)  # Google's rule, and the time that a run takes
FAILURES_BEFORE_DISCOVERY = 3


def discovery_due(state: SiteState, now: datetime) -> bool:
    if not state.discovered_at or not state.sources or state.status in ("parked", "refused"):
        return True
    spread = timedelta(minutes=crc32(state.key.encode()) % 1440)  # so that a region is not all due at once
    failing = any(source.failures >= FAILURES_BEFORE_DISCOVERY and not source.by_user for source in state.sources)
    return now - state.discovered_at > (timedelta(hours=6) if failing else SOURCES_KEPT_FOR - spread)


def resumes(state: SiteState, window: Window, asked_for: str) -> bool:
    """Have earlier visits dealt with the start of this window, so that only what has come since is wanted?"""
    if not state.covered_from or not state.covered_to or state.covered_for != asked_for:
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
    usual = timedelta(seconds=5 * (source.pace or 0))
    return now - source.newest <= min(max(usual, timedelta(hours=12)), timedelta(days=3))


def is_abandoned(source: Source, now: datetime) -> bool:
    return source.newest is not None and now - source.newest > ABANDONED_AFTER


def reaches(reading: Reading, kind: str, back_to: datetime, now: datetime) -> bool:
    """A news sitemap holds two days, so it need not show an older story. It must come close to that edge, though,
    and closer if it may have been cut at a round number."""
    if reading.reaches(back_to):
        return True
    if kind != "news_sitemap" or not reading.oldest or not reading.pace or now - back_to > NEWS_SITEMAP_SPAN:
        return False
    gaps = 2 if reading.entries % 5 == 0 else 4 + reading.entries // 10
    return reading.oldest - timedelta(seconds=gaps * reading.pace) <= back_to
