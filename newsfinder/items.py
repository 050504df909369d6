"""The values that pass between the parts of newsfinder."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from newsfinder.urls import site_key

STATION_KINDS = ("tv", "newspaper", "radio", "digital", "broadcast", "college", "music")
NEWS_STATION_KINDS = frozenset(STATION_KINDS) - {"college", "music"}
STORY_KINDS = ("article", "obituary", "sponsored", "classified", "notice", "eedition", "video", "gallery")

# A line of output, in order. Every key is always present.
OUTPUT_FIELDS = (
    *("id", "url", "title", "summary", "text", "authors", "image", "language"),
    *("published", "modified", "fetched", "date_source", "date_precision"),
    *("kind", "paywalled", "partial", "syndicated"),
    *("station", "station_url", "city", "state", "distance_miles", "found_by", "rank"),
    *("story", "tags", "place", "latitude", "longitude"),
    *("categories", "removed", "places", "scope", "event"),
)
SCOPES = ("local", "state", "national", "international")


@dataclass(slots=True)
class Station:
    """A news outlet: a host, and the path that is its own where it shares that host."""

    url: str
    name: str = ""
    parent: str | None = None
    city: str | None = None
    state: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    kind: str | None = None
    timezone: str | None = None  # an IANA name
    distance_miles: float | None = None
    key: str = ""  # from the address that it was first listed under, so it outlasts a move

    def __post_init__(self) -> None:
        self.key = self.key or site_key(self.url)
        self.name = self.name or self.key


@dataclass(slots=True)
class Link:
    """An entry of a feed, a sitemap or a page of links, with all that its source says of it."""

    url: str
    title: str | None = None
    published: datetime | None = None
    modified: datetime | None = None
    day_only: bool = False  # `published`, or failing that `modified`, names no time of day
    guid: str | None = None
    summary: str | None = None  # plain text
    content: str | None = None  # HTML: the feed's body, which may or may not be the whole story
    authors: list[str] = field(default_factory=list)
    categories: list[str] = field(default_factory=list)
    image: str | None = None
    language: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    only_modified: bool = False  # the entry gives only its last change, which `published` repeats


@dataclass(slots=True)
class Sitemap:
    is_index: bool
    links: list[Link]


@dataclass(slots=True)
class Article:
    """A story. docs/reference.md describes the fields of OUTPUT_FIELDS."""

    url: str
    id: str | None = None
    title: str | None = None
    summary: str | None = None
    text: str | None = None
    authors: list[str] = field(default_factory=list)
    image: str | None = None
    language: str | None = None
    published: datetime | None = None
    modified: datetime | None = None
    fetched: datetime | None = None
    date_source: str | None = None
    date_precision: str | None = None
    kind: str = "article"
    paywalled: bool = False
    partial: bool = False
    syndicated: bool = False
    station: str | None = None
    station_url: str | None = None
    city: str | None = None
    state: str | None = None
    distance_miles: float | None = None
    found_by: str | None = None
    rank: float | None = None
    story: str | None = None
    tags: list[str] = field(default_factory=list)
    place: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    categories: list[str] = field(default_factory=list)
    removed: datetime | None = None
    places: list[dict[str, Any]] = field(default_factory=list)
    scope: str | None = None
    event: str | None = None
    # Not part of a line of output.
    is_article: bool = True
    page_title: str | None = None  # the <title> element
    feed_title: str | None = None
    html_path: str | None = None  # where the raw page was saved
    text_from_api: bool = False  # and so perhaps more than the public page shows

    def line(self) -> dict[str, Any]:
        """The line of output, in values that JSON can hold."""
        values = ((name, getattr(self, name)) for name in OUTPUT_FIELDS)
        return {k: v.isoformat(timespec="seconds") if isinstance(v, datetime) else v for k, v in values}
