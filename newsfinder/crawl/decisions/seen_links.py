"""Whether a link needs a request, by what is remembered of it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from zlib import crc32

from newsfinder.crawl.decisions.state import Source
from newsfinder.crawl.decisions.window import Window
from newsfinder.items import Link

FREE_TRIES, FREE_TRIES_OF_A_POLL = 8, 3  # a page that fails is asked for again at once so many times, then ever later
MOST_TRIES = 16  # of a link that no source lists any more
TRIES_FOR_GONE = 3  # a 404 counts as so many
FIRST_WAIT, LONGEST_WAIT = timedelta(minutes=15), timedelta(days=1)
RECHECK_AGES = (timedelta(hours=6), timedelta(days=1), timedelta(days=3))
A_MOMENT = timedelta(seconds=1)


class Verdict(StrEnum):
    STORY = "story"
    HEADLINE = "headline"  # stored from what its source said; its page has not been read
    OLD = "old"  # or otherwise outside the window
    PASSED = "passed"  # presumed old from where it stood, and never fetched
    OTHER = "other"  # no article
    FAILED = "failed"
    REMOVED = "removed"  # a stored story that is gone from its site


@dataclass(slots=True)
class Seen:
    verdict: Verdict
    seen_at: datetime
    story_id: str | None = None
    dated: datetime | None = None  # published no later than this
    stamp: str | None = None  # of a story, what its source said; of no article, the rules that refused it
    tries: int = 0  # in a row that failed
    # Only on a story's own link, or one that failed: what is needed to look at it again.
    url: str | None = None
    guid: str | None = None
    listed_by: str | None = None  # the source's address
    etag: str | None = None
    last_modified: str | None = None


def stamp(link: Link, source: Source) -> str | None:
    """Changes when a source of this kind shows that the story was edited. Some change their links' queries at will."""
    address, changed = link.url.partition("?")[0], link.modified and link.modified.timestamp()
    if source.kind == "api" and link.published:  # only what its index says too
        return f"api:{crc32(repr((address, link.published.timestamp(), changed, source.needs_pages)).encode()):x}"
    if not (link.title or link.modified):
        return None
    return f"{source.kind}:{crc32(repr((address, link.title, link.summary, changed, link.content)).encode()):x}"


def is_edited(seen: Seen, link: Link, source: Source) -> bool:
    """Sources of different kinds word one story differently, so between those only a date can tell."""
    current = stamp(link, source)
    if current and seen.stamp and seen.stamp.startswith(f"{source.kind}:"):
        return current != seen.stamp
    return link.modified is not None and link.modified > seen.seen_at


def is_due(seen: Seen, now: datetime, *, is_poll: bool) -> bool:
    """Is it time to ask again for a page that failed? No number of failures gives it up for good."""
    beyond = seen.tries - (FREE_TRIES_OF_A_POLL if is_poll else FREE_TRIES)
    return beyond < 0 or now - seen.seen_at >= min(FIRST_WAIT * 4 ** min(beyond, 5), LONGEST_WAIT)


def is_due_for_recheck(seen: Seen, now: datetime, ages: Iterable[timedelta]) -> bool:
    """Has the story passed one of these ages since its page was last seen?"""
    return seen.dated is not None and any(seen.seen_at < seen.dated + age <= now for age in ages)


def may_yet_appear(link: Link, now: datetime) -> bool:
    """A feed may list a story a little before the site's cache has its page."""
    return link.published is not None and now - link.published < timedelta(hours=1)


def is_settled(seen: Seen, window: Window, *, sure: bool, rules: str) -> bool:
    """Is a link that gave no story still not worth a request? `sure`: its source dates it within the window."""
    if seen.verdict is Verdict.OTHER:
        return seen.stamp == rules
    if seen.verdict is Verdict.PASSED and sure:
        return False
    return seen.dated is not None and (
        window.is_old(seen.dated) or (seen.verdict is Verdict.OLD and window.is_late(seen.dated))
    )
