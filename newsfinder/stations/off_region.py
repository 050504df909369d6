"""Stations whose many stories are never about their region. An old outlet's domain may now be a casino's."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from newsfinder import clock
from newsfinder.geo.about import PlaceItem
from newsfinder.geo.distance import miles_between
from newsfinder.geo.names import STATES
from newsfinder.newsroom.rules.records import Entry
from newsfinder.store import Store, publishers, station_stories
from newsfinder.store.station_stories import Home, Located

LATEST = 100  # stories that are looked at, so that a domain is judged as it is now
FEWEST = 25
REGION_MILES = 100

_HEADLINE_WEIGHT = 1 / 3  # a bare headline often names no place
_STORIES_FOR_A_STRAY_MENTION = 50
_RECHECK = timedelta(hours=1)


@dataclass(frozen=True, slots=True)
class _Check:
    at: datetime
    last_story: int
    keys: frozenset[str]


_checks: dict[Path, _Check] = {}


def reasons(store: Store, among: Collection[str] | None = None) -> dict[str, str]:
    """The key of each such station -> a sentence that says so."""
    found = {home.key: _reason(store, home) for home in station_stories.homes(store, among) if home.state in STATES}
    return {key: reason for key, reason in found.items() if reason}


def keys(store: Store) -> frozenset[str]:
    """Of all such stations. It is quick enough for every page: mostly, only those with a new story are judged again."""
    now, last_story, check = clock.now(), station_stories.last_number(store), _checks.get(store.path)
    if check and check.at <= now < check.at + _RECHECK and check.last_story <= last_story:
        now, among = check.at, {*check.keys, *station_stories.keys_since(store, check.last_story)}
    else:
        among = None
    _checks[store.path] = check = _Check(now, last_story, frozenset(reasons(store, among)))
    return check.keys


def without(store: Store, entries: Collection[Entry]) -> list[Entry]:
    """The stories of all other stations."""
    slugs = {entry.publisher_slug for entry in entries}
    key_of = {publisher.slug: publisher.key for publisher in publishers.every(store) if publisher.slug in slugs}
    left_out = reasons(store, list(key_of.values()))
    return [entry for entry in entries if key_of.get(entry.publisher_slug or "") not in left_out]


def _reason(store: Store, home: Home) -> str | None:
    count, weight, regional, towns = 0, 0.0, 0, Counter[str]()
    for story in station_stories.latest(store, home, LATEST):
        count, weight = count + 1, weight + (1 if story.has_words else _HEADLINE_WEIGHT)
        regional += _is_regional(story, home)
        if regional * _STORIES_FOR_A_STRAY_MENTION >= LATEST:
            return None
        in_focus = (place for place in story.places if place["focus"] and place["kind"] == "town" and place["state"])
        towns.update(f"{place['name']}, {place['state']}" for place in in_focus)
    if weight < FEWEST or regional * _STORIES_FOR_A_STRAY_MENTION >= count:
        return None
    finding = f"{'only one' if regional else 'none'} of its last {count} stories is about its region"
    for town, times in towns.most_common(1):
        if times * 2 > count:
            return f'{finding}; if it is in {town}, `newsfinder stations add {home.key} --place "{town}"` moves it'
    return f"{finding}, so its domain may have changed hands"


def _is_regional(story: Located, home: Home) -> bool:
    """A story that tells of a school board or a fire and names no place is local all the same."""
    if story.scope in ("local", "state") and not any(place["focus"] for place in story.places):
        return True
    return any(_is_near(place, home) for place in story.places)


def _is_near(place: PlaceItem, home: Home) -> bool:
    if place["state"] == home.state:
        return True
    points = place["latitude"], place["longitude"], home.latitude, home.longitude
    return place["kind"] != "country" and None not in points and miles_between(*points) <= REGION_MILES  # type: ignore[arg-type]
