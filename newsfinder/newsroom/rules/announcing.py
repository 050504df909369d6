"""What an announcement says of a story, and when a failed one is tried again."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from urllib.parse import quote

from newsfinder.items import Article
from newsfinder.urls import clean_url, host_key

GRACE = timedelta(hours=6)  # a story is found some time after it is published, and is still news
STALE = timedelta(days=3)  # after which it no longer waits for its turn
MOST_REFUSALS = 3
FIRST_RETRY, LONGEST_RETRY = timedelta(minutes=1), timedelta(hours=1)

_SUMMARY_CHARS = 400
_SHORTEST_HEADLINE = 30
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


def retry_at(failures: int, now: datetime) -> datetime:
    return now + min(LONGEST_RETRY, FIRST_RETRY * (1 << min(failures - 1, 16)))


def compose(article: Article, room: Room) -> tuple[str, str]:
    """The title and the body, as plain text. The link is never cut."""

    def inert(text: str | None) -> str:
        line = " ".join(_CONTROLS.sub(" ", text or "").split())
        return _TRIGGERS.sub("\\g<0>\u200b", line) if room.mentions else line

    link = re.sub(r"(?<!/)@|[\[\]()]", lambda found: quote(found[0]), clean_url(article.url) or "")
    space = room.body - (room.link or len(link)) - 1
    if space < (0 if room.title else _SHORTEST_HEADLINE):
        link = host_key(link)
        space = room.body - len(link) - 1
    headline, station = inert(article.title) or "A new story", inert(article.station)
    if room.title:
        title, parts = _cut(headline, room.title), [_cut(inert(article.summary), _SUMMARY_CHARS), station]
    else:
        title, parts = "", [headline, station]
    text = "\n".join(filter(None, parts))
    if _length(text) > space:
        text = _cut(parts[0], space)
    return title, f"{text}\n{link}".strip()


def _length(text: str) -> int:
    """As the strictest service counts: X takes emoji and Chinese characters for two."""
    return len(text) + sum(character > "\u10ff" for character in text)


def _cut(text: str, room: int) -> str:
    if _length(text) <= room:
        return text
    kept = text[: max(0, room - 2)]
    while kept and (over := _length(kept) + 2 - room) > 0:
        kept = kept[: -((over + 1) // 2)]
    whole_words = kept.rpartition(" ")[0]
    return kept and (whole_words if 2 * len(whole_words) > len(kept) else kept) + "…"
