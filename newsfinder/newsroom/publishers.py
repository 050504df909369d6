"""What editors do with publishers."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from newsfinder import clock
from newsfinder.geo.distance import bounding_box
from newsfinder.geo.places import Place
from newsfinder.items import Article, Station
from newsfinder.newsroom import lookup
from newsfinder.newsroom.feeds import follow_feeds
from newsfinder.newsroom.indexing import Indexer
from newsfinder.newsroom.ownership import publisher_of, same_outlet
from newsfinder.newsroom.rules.acceptance import Policy
from newsfinder.newsroom.rules.records import Feed, Publisher
from newsfinder.newsroom.rules.tagging import checked_place
from newsfinder.newsroom.stories import reconsider, waiting
from newsfinder.stations.identity import by_outlet, outlet_key
from newsfinder.store import Store, counters, edits, publishers, stations, story_rows
from newsfinder.store import feeds as stored_feeds
from newsfinder.store import stories as stored_stories
from newsfinder.store.query import Query
from newsfinder.urls import host_key, typed_url

_TOWN_MILES = 25


@dataclass(frozen=True, slots=True)
class Gathering:
    stories: list[Article]
    feeds: list[Feed]


class PublisherManager:
    """A publisher is a station, and is named by its slug, its address or its name.

    Those with one name in one town are one outlet at several addresses, and a change to one is made to all.
    """

    def __init__(self, store: Store) -> None:
        self._store = store

    def all(self, newest_first: bool = False) -> list[Publisher]:
        return publishers.every(self._store, newest_first=newest_first)

    def find(self, publisher: str) -> Publisher | None:
        return lookup.find_publisher(self._store, publisher)

    def get(self, publisher: str) -> Publisher:
        return lookup.publisher(self._store, publisher)

    def add(self, url: str, name: str | None = None, *, place: Place | None = None) -> Publisher:
        """Or renames or moves it. It enters the directory too, so that crawls of its region visit it."""
        url, name = typed_url(url), " ".join((name or "").split())
        place = place and checked_place(place)
        with self._store.write():
            known = self.find(url)
            for other in same_outlet(self._store, known)[1:] if known and (name or place) else ():
                self._add(other.url, other, name, place)
            return self._add(url, known, name, place)

    def _add(self, url: str, known: Publisher | None, name: str, place: Place | None) -> Publisher:
        from newsfinder.stations.editing import add_station

        store = self._store
        key = known.key if known else publishers.former_keys(store).get(outlet_key(url))
        former_name, former_place = (known.name, self._unlisted_place(known)) if known else (None, None)
        station = add_station(store, url, place=place or former_place, name=name or former_name, key=key)
        if name:
            edits.edit_station(store, station.key, name=name)
        if place:
            edits.place_station(store, station.key, station)
        if not known or station.latitude is None or edits.of_station(store, station.key).crawler:
            edits.edit_station(store, station.key, crawler="local")
        publisher = publisher_of(store, station, clock.now())
        if not known:
            follow_feeds(store, publisher)
        return publisher

    def _unlisted_place(self, known: Publisher) -> Place | None:
        """The place that a stations file gave it, if the directory has none."""
        if not known.place or any(point.latitude is not None for point in stations.points_of(self._store, known.key)):
            return None
        return replace(known.place, city=known.city, state=known.state)

    def set_policy(self, publisher: str, policy: str) -> None:
        """For its sitemaps and pages, and those of its feeds that have no policy of their own."""
        with self._store.write():
            outlet = same_outlet(self._store, self.get(publisher))
            for each in outlet:
                publishers.update(self._store, each, policy=Policy.named(policy))
                publishers.screen(self._store, each, None)
            reconsider(self._store, waiting(self._store, station_keys=[each.key for each in outlet]))
            counters.changed(self._store)

    def remove(self, publisher: str) -> None:
        """No crawl visits it until it is added again. Its stories and feeds stay, with no publisher until then."""
        with self._store.write():
            for each in reversed(same_outlet(self._store, self.get(publisher))):
                self._remove(each)

    def _remove(self, found: Publisher) -> None:
        from newsfinder.stations.editing import same_site

        store = self._store
        numbers = publishers.story_numbers(store, found.id)
        others = {each.key for each in self.all() if each.id != found.id}
        keys = {*same_site(store, found.key), outlet_key(found.url), *self._listed_as(found)} - others
        for key in keys:
            stations.remove(store, key)
        edits.forget_station(store, found.key)
        publishers.remove(store, found, keys)
        Indexer(store).file(numbers)

    def _listed_as(self, publisher: Publisher) -> list[str]:
        """The keys of the directory's entries for that outlet, also of those that have given no story yet."""
        if not (place := publisher.place):
            return []
        nearby = stations.points_in(self._store, bounding_box(place.latitude, place.longitude, _TOWN_MILES))
        entries: list[Publisher | Station] = [publisher, *nearby]
        return [entry.key for entry in by_outlet(entries)[0]]

    def gatherable(self, publisher: str) -> Gathering:
        """The stories and feeds on its host that are not its own, even if they are another publisher's."""
        store, found = self._store, self.get(publisher)
        host = host_key(found.url)
        strays = stored_stories.numbered(store, publishers.strays(store, found, host), Query(with_text=False))
        return Gathering(
            [entry.article for entry in strays],
            [
                feed
                for feed in stored_feeds.every(store)
                if host_key(feed.url) == host and feed.publisher_slug != found.slug
            ],
        )

    def gather(self, publisher: str, *, stories: Iterable[str] = (), feeds: Iterable[str] = ()) -> int:
        """Makes them its own, and says how many."""
        store = self._store
        with store.write():
            owner = self.get(publisher)
            numbers = {lookup.entry(store, story).seq for story in stories}
            taken = {lookup.feed(store, feed) for feed in feeds}
            for seq in numbers:
                story_rows.update(store, seq, publisher=owner.id)
            for feed in taken:
                stored_feeds.update(store, feed, publisher=owner.id)
            for slug in {slug for feed in taken for slug in (feed.publisher_slug, owner.slug)}:
                follow_feeds(store, publishers.find(store, "slug", slug))
            Indexer(store).file(numbers)
        return len(numbers) + len(taken)
