"""What is remembered of a station between runs."""

from dataclasses import dataclass, field
from datetime import datetime

# Cheapest first: what a request to each says about how many stories.
SOURCE_KINDS = ("api", "feed", "news_sitemap", "sitemap", "social", "homepage", "section")
WITH_HEADLINES = ("api", "feed", "news_sitemap")
NO_STORIES = "no stories"  # the `problem` of a homepage that shows none
LISTINGS = ("homepage", "section")


@dataclass(slots=True)
class Source:
    """An address that lists a station's stories."""

    url: str
    kind: str
    by_user: bool = False  # added or imported by the user: always read, and never dropped by discovery
    parent: str | None = None  # the index that lists this sitemap
    needed: bool = False  # it has listed stories that cheaper sources missed while they seemed complete
    covers: bool = False  # at its last reading it reached back to the visit before
    etag: str | None = None
    last_modified: str | None = None
    read_at: datetime | None = None
    fully_read_at: datetime | None = None  # last answered with a body rather than 304
    newest: datetime | None = None  # its newest entry
    oldest: datetime | None = None  # how far back its first page goes
    pace: float | None = None  # seconds between its entries
    failures: int = 0
    problem: str | None = None  # why its last reading failed
    needs_pages: bool = False  # an API that gives other text than the pages show, or a feed that lacks their pictures


@dataclass(slots=True)
class SiteState:
    key: str  # Station.key
    home: str | None = None  # where its address led, after redirects
    moved_from: str | None = None  # the address whose permanent redirect led there, to go back to
    redirected_to: str | None = None  # by a temporary redirect, which each visit follows anew
    same_as: str | None = None  # the key of another entry that turned out to be this same site
    status: str = "new"  # new, ok, dead, parked, refused, waiting
    reason: str | None = None  # why it is not ok, or why it gives less than it might
    failures: int = 0
    failing_since: datetime | None = None
    retry_at: datetime | None = None  # not to be asked before then
    platform: str | None = None
    needs_browser: bool = False  # its story pages are empty without JavaScript
    home_needs_browser: bool = False
    pages_refused_at: datetime | None = None
    discovered_at: datetime | None = None
    visited_at: datetime | None = None
    last_story_at: datetime | None = None
    # What its sources listed between these two has been dealt with, by crawls that asked for `covered_for`.
    covered_from: datetime | None = None
    covered_to: datetime | None = None
    covered_for: str | None = None
    # The last visit's window, and the latest stretch of time whose stories are all known to have been found.
    asked_from: datetime | None = None
    asked_to: datetime | None = None
    known_from: datetime | None = None
    known_to: datetime | None = None
    sources: list[Source] = field(default_factory=list)

    @property
    def gap(self) -> str | None:
        """Words for the user, if stories of the last visit's window may be missing."""
        asked_from, asked_to, known_from, known_to = self.asked_from, self.asked_to, self.known_from, self.known_to
        if not asked_from:
            return None
        if not (known_from and known_to) or known_to <= asked_from or known_from >= (asked_to or known_to):
            return "stories may be missing"
        bounds = []
        if known_from > asked_from:
            bounds.append(("back", known_from))
        if asked_to and known_to < asked_to:
            bounds.append(("up", known_to))
        words = " and ".join(f"{way} to {moment.astimezone():%Y-%m-%d %H:%M}" for way, moment in bounds)
        return f"stories may be missing: complete only {words}" if bounds else None
