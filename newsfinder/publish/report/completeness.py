"""For which days each station is known to have been read, and why it was not on the others."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from typing import NamedTuple
from zoneinfo import ZoneInfo

from newsfinder.crawl.decisions.state import SiteState
from newsfinder.publish.report.stations import Listed
from newsfinder.store import Store, coverage, sites
from newsfinder.store.coverage import Span

COMPLETE, PARTIAL, UNKNOWN, NO_STATION = "complete", "partial", "unknown", "no station known"

# A period that runs until now always ends after the last crawl. That much of its end is no gap.
RECENT, RECENT_PART = timedelta(days=1), 0.1

_FAILURES = {
    "dead": "its site did not answer",
    "parked": "its address no longer leads to a news site",
    "refused": "its site refused the crawler",
    "waiting": "its site asked the crawler to wait",
}


@dataclass(frozen=True, slots=True)
class Period:
    """A bound without a zone is on each station's own clock."""

    start: datetime
    end: datetime
    is_open: bool  # the user gave no end, or one that is yet to come
    zone: tzinfo  # the region's
    now: datetime

    def span(self, zone: tzinfo | None = None) -> Span:
        """The part of it that has passed."""
        zone = zone or self.zone
        start, end = (bound.replace(tzinfo=bound.tzinfo or zone).astimezone(UTC) for bound in (self.start, self.end))
        return start, min(end, self.now)


class Gap(NamedTuple):
    start: datetime
    end: datetime
    cause: str


class Reading(NamedTuple):
    """Of one station."""

    state: str
    share: float  # of the period
    gaps: list[Gap]


def reading(store: Store, listed: Listed, period: Period) -> Reading:
    """A time counts as read if any of the station's addresses was."""
    zone = ZoneInfo(listed.station.timezone) if listed.station.timezone else period.zone
    start, end = period.span(zone)
    if start >= end:
        return Reading(UNKNOWN, 0, [])
    missing = [(start, end)]
    for key in listed.keys:
        missing = [gap for span in missing for gap in coverage.gaps(store, key, *span)]
    spans = sorted(span for key in listed.keys for span in coverage.spans(store, key))
    site = max(
        (sites.load(store, key) for key in listed.keys), key=lambda one: (one.status == "ok", bool(one.visited_at))
    )
    if missing and period.is_open and site.status not in _FAILURES:
        first, last = missing[-1]
        if last == end and last - first <= min(RECENT, (end - start) * RECENT_PART):
            missing.pop()
    share = 1 - sum((last - first for first, last in missing), timedelta()) / (end - start)
    gaps = [
        Gap(
            first.astimezone(zone),
            last.astimezone(zone),
            _cause(site, spans, (first, last), has_stories=bool(listed.publishers)),
        )
        for first, last in missing
    ]
    return Reading(COMPLETE if not gaps else PARTIAL if share > 0 else UNKNOWN, share, gaps)


def _cause(site: SiteState, spans: Sequence[Span], gap: Span, *, has_stories: bool) -> str:
    """Only the last visit's outcome is kept, so an older gap's cause is not known."""
    # The report is passed on, and the address of a subscriber's feed may hold a token.
    reason = f" ({re.sub(r'[?][^ ]+', '', site.reason)})" if site.reason else ""
    (start, end), is_latest = gap, all(last <= gap[0] for _, last in spans)
    if is_latest and site.status in _FAILURES:
        return _FAILURES[site.status] + reason
    if not spans and not site.visited_at:
        if has_stories:
            return "never crawled; its stories were imported, with no record of what they leave out"
        return "never crawled"
    if not spans and not site.asked_from:
        return "crawled only in part, as for one place's stories or up to a limit, or by an earlier release"
    if site.gap and site.asked_from and site.asked_to and start < site.asked_to and end > site.asked_from:
        if site.known_from and end <= site.known_from < site.asked_to:
            return f"its feeds and sitemaps did not reach back that far{reason}"
        return f"the last crawl could not confirm that it found every story{reason}"
    return "not crawled since" if spans and is_latest else "no crawl covered these days"


def of_place(readings: Collection[Reading]) -> str:
    states = {each.state for each in readings}
    return NO_STATION if not states else states.pop() if len(states) == 1 else PARTIAL
