"""When two addresses are one outlet, and the kinds of outlet."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, TypeVar

from newsfinder.errors import InputError, did_you_mean
from newsfinder.geo.names import words
from newsfinder.items import NEWS_STATION_KINDS, STATION_KINDS, Station
from newsfinder.urls import site_key

if TYPE_CHECKING:
    from newsfinder.newsroom.rules.records import Publisher

# Paths that lead to an outlet's front page or its news, and so name no outlet of their own.
_FRONT = re.compile(
    r"(?:/(?:news|local|local-?news|latest(?:-news)?|home(?:-?page)?|front-?page|index|default|main|welcome"
    r"|site|portal|cms|web|wp|wordpress|joomla|en|category|section))+$"
)
_KIND_NAMES = {kind: kind for kind in STATION_KINDS} | {
    "television": "tv", "tv station": "tv", "paper": "newspaper", "newspapers": "newspaper", "print": "newspaper",
    "daily": "newspaper", "weekly": "newspaper", "online": "digital", "web": "digital", "blog": "digital",
    "magazine": "newspaper", "website": "digital", "newsletter": "digital", "student": "college",
}  # fmt: skip
_NOT_OF_THE_NAME = frozenset({"the", "newspaper", "online"})


_Entry = TypeVar("_Entry", bound="Station | Publisher")


def outlet_key(url: str) -> str:
    """The same for example.com, example.com/news and example.com/index.html, but not for example.com/boston."""
    return _FRONT.sub("", site_key(url))


@lru_cache(maxsize=20_000)  # the web app groups every publisher for each page of their list
def _bare_name(name: str) -> str:
    return "".join(word for word in words(name) if word not in _NOT_OF_THE_NAME)


def by_outlet(entries: Iterable[_Entry]) -> list[list[_Entry]]:
    """Stations or publishers in groups, in the order of their first members: one name in one town is one outlet.

    The lists keep an outlet's old domains beside its new one, and only a crawl can tell which of them publishes.
    """
    groups: dict[object, list[_Entry]] = {}
    for entry in entries:
        name = _bare_name(entry.name)
        groups.setdefault((name, entry.city, entry.state) if name and entry.city else entry.key, []).append(entry)
    return list(groups.values())


def parse_kind(text: str, *others: str) -> str:
    if kind := _KIND_NAMES.get(text.strip().lower()):
        return kind
    raise InputError(f"{text.strip()[:40]!r} is not a kind of station; {did_you_mean(text, (*STATION_KINDS, *others))}")


def parse_station_kinds(text: str) -> frozenset[str]:
    """From a list such as "tv,radio". `news` is every kind but college and music, and `all` is all."""
    groups = {"news": NEWS_STATION_KINDS, "all": frozenset(STATION_KINDS)}
    names = re.findall(r"[^\s,;]+", text.lower()) or ["news"]
    return frozenset(kind for name in names for kind in groups.get(name) or [parse_kind(name, *groups)])
