"""Whether a link needs a request, by what is remembered of it."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from zlib import crc32

from newsfinder.crawl.decisions.window import Window
from newsfinder.items import Link

MOST_TRIES = 3
A_MOMENT = timedelta(seconds=1)


class Verdict(StrEnum):
    STORY = "story"
    HEADLINE = "headline"  # stored from what its source said; its page has not been read
    OLD = "old"
    PASSED = "passed"  # presumed old from where it stood, and never fetched
    OTHER = "other"  # no article
    FAILED = "failed"


@dataclass(slots=True)
class Seen:
    verdict: Verdict
    seen_at: datetime
    story_id: str | None = None
    dated: datetime | None = None  # published no later than this
    stamp: str | None = None  # of a story, what its source said; of no article, the rules that refused it
    tries: int = 0


def stamp(link: Link, kind: str) -> str | None:
    """Changes when a source of this kind shows that the story was edited."""
    if not (link.title or link.modified):
        return None
    said = (link.url, link.title, link.summary, link.modified and link.modified.timestamp(), link.content)
    return f"{kind}:{crc32(repr(said).encode()):x}"


def is_edited(seen: Seen, link: Link, kind: str) -> bool:
    """Sources of different kinds word one story differently, so between those only a date can tell."""
    current = stamp(link, kind)
    if current and seen.stamp and seen.stamp.startswith(f"{kind}:"):
        return current != seen.stamp
    return link.modified is not None and link.modified > seen.seen_at


def may_yet_appear(link: Link, now: datetime) -> bool:
    """A feed may list a story a little before the site's cache has its page."""
    return link.published is not None and now - link.published < timedelta(hours=1)


def is_settled(seen: Seen, window: Window, *, sure: bool, rules: str) -> bool:
    """Is a link that gave no story still not worth a request? `sure`: its source dates it within the window."""
    match seen.verdict:
        case Verdict.OLD:
            return seen.dated is not None and window.is_old(seen.dated)
        case Verdict.PASSED:
            return not sure and seen.dated is not None and window.is_old(seen.dated)
        case Verdict.OTHER:
            return seen.stamp == rules
        case _:
            return seen.tries >= MOST_TRIES
