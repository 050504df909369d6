"""A place's briefing for a day or a week, from the store."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from newsfinder.errors import InputError
from newsfinder.geo import areas
from newsfinder.geo.distance import parse_radius
from newsfinder.geo.timezones import parse_zone, zone_at
from newsfinder.items import Article
from newsfinder.newsroom.rules import briefing, ranking
from newsfinder.newsroom.rules.briefing import Section
from newsfinder.newsroom.rules.tagging import Taxonomy
from newsfinder.options import DEFAULT_RADIUS
from newsfinder.publish import filters
from newsfinder.stations import off_region
from newsfinder.stations.centre import find_centre
from newsfinder.store import Store, publishers, selection, stories, tags
from newsfinder.store.query import Query

DAY = timedelta(days=1)
TOP = 5
UNDER_A_HEADING = 5

_WHERE = ("place", "lat", "lon", "radius", "by_place")
_MOST_STORIES = 20_000  # of each query, the newest: a state's year would not fit in memory
_NEWS = Query(status="accepted", kinds=("article",), with_text=False, limit=_MOST_STORIES)
_INSTANT = timedelta(seconds=1)


@dataclass(frozen=True, slots=True)
class Audience:
    """Whose news a digest gives, in values that JSON can hold."""

    name: str
    latitude: float
    longitude: float
    radius: float | None  # None: the area's own stations, or with `about` among the fields none
    area: str | None  # its key
    zone: str
    fields: dict[str, Any]  # of a Query, for the other filters
    words: str  # those filters, to follow "stories"

    def queries(self, store: Store, base: Query) -> Iterator[Query]:
        """The stations in range, and any station's stories about the place or, of a town, about its county."""
        base = replace(base, latitude=self.latitude, longitude=self.longitude, **self.fields)
        if self.radius is not None:
            yield replace(base, radius=self.radius)
        elif base.about:
            yield base
        if base.about:
            return
        if area := areas.by_key(self.area) if self.area else None:
            yield replace(base, about=area.key)
            if area.kind != "town" and self.radius is None:
                keys = {one.key for one in publishers.every(store) if ranking.is_based_in(area, one.city, one.state)}
                yield replace(base, station_keys=keys.intersection(base.station_keys or keys))
            if area.kind == "town" and self.radius and self.radius >= DEFAULT_RADIUS:
                yield from (replace(base, about=each.key) for each in areas.parents(area) if each.kind == "county")


@dataclass(frozen=True, slots=True)
class Digest:
    audience: Audience
    start: datetime
    end: datetime
    sections: Sequence[Section]
    stories: int
    stations: int
    left_out: int  # events that there was no room for

    @property
    def last_day(self) -> datetime:
        return (self.end - _INSTANT).astimezone(ZoneInfo(self.audience.zone))

    @property
    def is_one_day(self) -> bool:
        return self.end - self.start < 1.5 * DAY


def audience(store: Store, typed: Mapping[str, str], zone: str | None = None) -> Audience:
    """`typed` has any of filters.NAMES. With no place, `about` is the place."""
    given = {name: text for name, text in typed.items() if text.strip()}
    has_centre = bool(given.keys() & {"place", "lat", "lon"})
    if not has_centre and "about" not in given:
        raise InputError('a digest needs a place, such as "Missoula, MT"')
    centre = find_centre(store, given.get("place" if has_centre else "about"), given.get("lat"), given.get("lon"))
    area = centre.area or areas.at(centre.latitude, centre.longitude)
    radius = None
    if "radius" in given or (has_centre and "about" not in given and not (area and area.kind != "town")):
        radius = parse_radius(given.get("radius", DEFAULT_RADIUS))
    others = filters.resolve(store, {name: text for name, text in given.items() if name not in _WHERE})
    by_place = given.get("by_place", "no").lower() not in ("no", "false", "0")
    return Audience(
        centre.name,
        centre.latitude,
        centre.longitude,
        radius,
        area.key if area else None,
        parse_zone(zone) if zone else zone_at(centre.latitude, centre.longitude, centre.state),
        filters.query_fields(others) | ({"by_place": True} if by_place else {}),
        filters.describe(one for one in others if has_centre or "about" not in one.fields),
    )


def make(
    store: Store,
    readers: Audience,
    start: datetime,
    end: datetime,
    *,
    top: int = TOP,
    each: int | None = UNDER_A_HEADING,
) -> Digest:
    """`each` is the most events under a heading."""
    found = _stories(store, readers, replace(_NEWS, since=start, until=end))
    return _of(store, readers, found, start, end, top, each)


def since_last(store: Store, readers: Audience, oldest: datetime, now: datetime, accepted: range) -> Digest:
    """The day's digest of the stories whose `accepted_seq` is in the range, unless published before `oldest`."""
    query = replace(_NEWS, since=oldest, include_undated=True, accepted_since=oldest)
    found = _stories(store, readers, query, accepted)
    return _of(store, readers, found, now - DAY, now, TOP, UNDER_A_HEADING)


def _of(
    store: Store, readers: Audience, found: list[Article], start: datetime, end: datetime, top: int, each: int | None
) -> Digest:
    area = areas.by_key(readers.area) if readers.area else None
    # Over a week, a story that three newsrooms had on Monday outweighs what one had an hour ago.
    half_life = max(ranking.HALF_LIFE, end - start)
    ranked = ranking.front_page(found, end, (readers.latitude, readers.longitude), half_life=half_life, area=area)
    sections = briefing.sections(ranked, Taxonomy(tags.every(store)), top, each)
    left_out = len(ranked) - sum(len(section.events) for section in sections)
    return Digest(readers, start, end, sections, len(found), len({each.station_url for each in found}), left_out)


def newest_date(store: Store, readers: Audience, before: datetime) -> datetime | None:
    """Of the stories that an earlier digest could hold."""
    query = replace(_NEWS, until=before, limit=20)
    return max((each.published for each in _stories(store, readers, query) if each.published), default=None)


def _stories(store: Store, readers: Audience, base: Query, accepted: range | None = None) -> list[Article]:
    queries = list(readers.queries(store, base))
    numbers = list(dict.fromkeys(number for query in queries for number in selection.numbers(store, query)))
    entries = [
        entry
        for entry in stories.numbered(store, numbers, queries[0])
        if briefing.is_news(entry.article) and (accepted is None or (entry.accepted_seq or 0) in accepted)
    ]
    return [entry.article for entry in off_region.without(store, entries)]
