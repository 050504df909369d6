"""The nouns of the newsroom."""

from dataclasses import dataclass
from datetime import datetime

from newsfinder.geo.places import Place
from newsfinder.items import Article
from newsfinder.newsroom.rules.acceptance import Policy

AUTOTAGGER = "autotagger"


@dataclass(frozen=True, slots=True)
class Tag:
    slug: str
    name: str
    parent: str | None = None
    hints: tuple[str, ...] = ()
    place: Place | None = None
    description: str | None = None


@dataclass(frozen=True, slots=True)
class Publisher:
    """A station, as the newsroom knows it."""

    id: int
    key: str  # Station.key
    slug: str
    name: str
    url: str
    city: str | None
    state: str | None
    latitude: float | None
    longitude: float | None
    policy: Policy
    added_at: datetime

    @property
    def place(self) -> Place | None:
        if self.latitude is None or self.longitude is None:
            return None
        return Place(", ".join(filter(None, (self.city, self.state))), self.latitude, self.longitude)


@dataclass(frozen=True, slots=True)
class Feed:
    id: int
    url: str
    slug: str
    name: str
    publisher_slug: str | None
    publisher_name: str | None
    policy: Policy  # the one in force
    own_policy: Policy | None  # None: it follows its publisher's
    added_at: datetime


@dataclass(frozen=True, slots=True)
class DiscoveredFeed:
    url: str
    station_key: str
    slug: str | None  # None until it has given a story or an editor has taken it up
    read_at: datetime | None
    newest: datetime | None
    failures: int


@dataclass(frozen=True, slots=True)
class Tagging:
    tag: str
    user: str
    reason: str | None = None


@dataclass(frozen=True, slots=True)
class TagVote:
    tag: str
    explanation: str


@dataclass(frozen=True, slots=True)
class PlaceVote:
    place: Place
    explanation: str


@dataclass(frozen=True, slots=True)
class Suppression:
    id: str
    url: str
    user: str
    at: datetime


@dataclass(frozen=True, slots=True)
class Copy:
    """The same story on another station."""

    id: str
    url: str
    station: str
    publisher_slug: str
    distance_miles: float | None


@dataclass(frozen=True, slots=True)
class Entry:
    """A stored story with its standing in the newsroom."""

    article: Article
    seq: int  # never reused, and in the order of the commits; so is accepted_seq
    status: str  # accepted, suggested, refused, suppressed
    reasons: tuple[str, ...]  # why it was refused
    listed: datetime  # what orders the lists
    stored_at: datetime
    accepted_at: datetime | None
    accepted_by: str | None
    accepted_seq: int | None
    publisher_slug: str | None
    feed_slug: str | None
    also_on: tuple[Copy, ...] = ()
    shown_tags: tuple[Tag, ...] = ()
