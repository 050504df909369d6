"""Which stories are wanted. One value serves the crawl, the export and every list of the site."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from newsfinder.errors import InputError, did_you_mean
from newsfinder.items import SCOPES
from newsfinder.newsroom.rules import search_language

ORDERS = ("newest", "oldest", "stored", "accepted", "acceptance")
STATUSES = ("accepted", "suggested", "refused", "suppressed")


def parse_scopes(text: str) -> list[str]:
    """Such as "local, state"."""
    scopes = [word for word in re.split(r"[\s,;]+", text.lower()) if word not in ("", "or", "and")]
    for scope in scopes or [text]:
        if scope not in SCOPES:
            raise InputError(f"unknown scope {scope[:60]!r}; {did_you_mean(scope[:60], SCOPES)}")
    return list(dict.fromkeys(scopes))


@dataclass(frozen=True, slots=True, kw_only=True)
class Query:
    """Every filter is optional. A range includes its start and leaves out its end."""

    ids: Collection[str] | None = None
    station_keys: Collection[str] | None = None
    feed_url: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    radius: float | None = None  # miles to the station
    by_place: bool = False  # the radius goes by where the story happened instead
    within: str | None = None  # the key of a county or a state: only the part of the radius that lies in it counts
    also_stations: Collection[str] = ()  # the keys of stations that are in range wherever they are
    include_unplaced: bool = False  # a story whose station has no location, or that has no station, is in range
    geotagged: bool = False
    about: str | None = None  # the key of an area that is in the story's focus, or holds one that is
    scopes: Collection[str] | None = None
    events: Collection[str] | None = None
    since: datetime | None = None  # a date without a time counts if any part of its day does
    until: datetime | None = None
    include_undated: bool = False
    listed_since: datetime | None = None  # on the date that orders the lists
    listed_until: datetime | None = None
    accepted_since: datetime | None = None
    accepted_until: datetime | None = None
    kinds: Collection[str] | None = None
    tags: Collection[str] = ()  # all of them
    q: str | None = None  # all of the words; "a phrase"; alternatives between commas or OR
    exclude: str | None = None  # any of the words or phrases
    search: str | None = None  # any of the words, best match first
    local_only: bool = False
    status: str | None = None  # None: all but the suppressed
    include_removed: bool = False  # those that are gone from their site
    stored_after: int | None = None  # Entry.seq
    stored_through: int | None = None
    accepted_after: int | None = None  # Entry.accepted_seq
    grouped: bool = False  # a story group once, from its nearest station
    order: str = "newest"  # "accepted": the latest first; "stored" and "acceptance": in the order they happened
    limit: int | None = None
    offset: int = 0
    with_text: bool = True

    def __post_init__(self) -> None:
        for words in filter(None, (self.q, self.exclude, self.search)):
            search_language.all_words(words)  # raises for what cannot be read
        for name in ("ids", "station_keys", "kinds", "tags", "scopes", "events"):
            if isinstance(one := getattr(self, name), str):
                object.__setattr__(self, name, (one,))
        if self.order not in ORDERS:
            raise InputError(f"unknown order {self.order!r}; {did_you_mean(self.order, ORDERS)}")
        if self.status and self.status not in STATUSES:
            raise InputError(f"unknown status {self.status!r}; {did_you_mean(self.status, STATUSES)}")
        if self.radius is not None and self.centre is None:
            raise InputError("a radius needs a centre: give a latitude and a longitude")
        if self.offset < 0 or (self.limit or 0) < 0:
            raise InputError("limit and offset cannot be negative")

    @property
    def centre(self) -> tuple[float, float] | None:
        return None if self.latitude is None or self.longitude is None else (self.latitude, self.longitude)
