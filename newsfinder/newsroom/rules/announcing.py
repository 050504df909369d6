"""What an announcement says of a story, and when a failed one is tried again."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from urllib.parse import quote
from zoneinfo import ZoneInfo

from newsfinder.errors import InputError
from newsfinder.items import Article
from newsfinder.urls import clean_url, host_key

GRACE = timedelta(hours=6)  # a story is found some time after it is published, and is still news
STALE = timedelta(days=3)  # after which it no longer waits for its turn
MOST_REFUSALS = 3
FIRST_RETRY, LONGEST_RETRY = timedelta(minutes=1), timedelta(hours=1)

_SUMMARY_CHARS = 400
_SHORTEST_HEADLINE = 30
_HOUR = re.compile(r"(\d\d?)(?:[:.h]?(\d\d)(?::00)?)?\s*(?:([ap])\.?\s?m?\.?)?", re.ASCII)
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# Where a mention, a hashtag, a chat command or a Markdown link would begin.
_TRIGGERS = re.compile(r"[@＠](?=\S)|(?<!\w)[#＃](?=[^\W\d])|<(?=[!#]|https?:)|\](?=\()|^(?=/)")


@dataclass(frozen=True, slots=True)
class Room:
    """What a service takes."""

    body: int
    title: int = 0  # none: the headline begins the body
    link: int | None = None  # what any link counts for, where the service shortens them
    mentions: bool = True  # @ and # mean something there
    html: bool = False  # a digest goes there as HTML


def retry_at(failures: int, now: datetime) -> datetime:
    return now + min(LONGEST_RETRY, FIRST_RETRY * (1 << min(failures - 1, 16)))


def parse_hour(text: str) -> time:
    """Such as 7, 7am, 6:30 or 18:00."""
    if found := _HOUR.fullmatch(text.strip().lower()):
        hour, minute, half = int(found[1]), int(found[2] or 0), found[3]
        if minute < 60 and (1 <= hour <= 12 if half else hour < 24):
            return time(hour % 12 + 12 * (half == "p") if half else hour, minute)
    raise InputError(f"{text[:40]!r} is not a time of day, such as 7am or 06:30")


def last_due_day(hour: time, zone: str, now: datetime) -> date:
    """The latest day whose digest's hour has come."""
    local = now.astimezone(ZoneInfo(zone))
    return local.date() - timedelta(days=local.time() < hour)


def one_line(text: str | None) -> str:
    return " ".join(_CONTROLS.sub(" ", text or "").split())


def safe_link(url: str) -> str:
    """Empty unless it is a web address. No part of it can be taken for a mention or for Markdown."""
    return re.sub(r"(?<!/)@|[\[\]()]", lambda found: quote(found[0]), clean_url(url) or "")


def inert(text: str | None, room: Room) -> str:
    """On one line, and mentioning nobody."""
    return _TRIGGERS.sub("\\g<0>\u200b", one_line(text)) if room.mentions else one_line(text)


def compose(article: Article, room: Room) -> tuple[str, str]:
    """The title and the body, as plain text. The link is never cut."""
    link = safe_link(article.url)
    space = room.body - (room.link or len(link)) - 1
    if space < (0 if room.title else _SHORTEST_HEADLINE):
        link = host_key(link)
        space = room.body - len(link) - 1
    headline, station = inert(article.title, room) or "A new story", inert(article.station, room)
    if room.title:
        title, parts = cut(headline, room.title), [cut(inert(article.summary, room), _SUMMARY_CHARS), station]
    else:
        title, parts = "", [headline, station]
    text = "\n".join(filter(None, parts))
    if length(text) > space:
        text = cut(parts[0], space)
    return title, f"{text}\n{link}".strip()


def length(text: str) -> int:
    """As the strictest service counts: X takes emoji and Chinese characters for two."""
    return len(text) + sum(character > "\u10ff" for character in text)


def cut(text: str, room: int) -> str:
    if length(text) <= room:
        return text
    kept = text[: max(0, room - 2)]
    while kept and (over := length(kept) + 2 - room) > 0:
        kept = kept[: -((over + 1) // 2)]
    whole_words = kept.rpartition(" ")[0]
    return kept and (whole_words if 2 * len(whole_words) > len(kept) else kept) + "…"
