"""What editors do with publishers."""

from collections.abc import Iterable
from dataclasses import dataclass

from newsfinder import clock
from newsfinder.geo.places import Place
from newsfinder.items import Article
from newsfinder.newsroom import lookup
from newsfinder.newsroom.indexing import Indexer
from newsfinder.newsroom.intake import publisher_of
from newsfinder.newsroom.rules.acceptance import Policy
from newsfinder.newsroom.rules.records import Feed, Publisher
from newsfinder.newsroom.rules.tagging import checked_place
from newsfinder.newsroom.stories import reconsider, waiting
from newsfinder.store import Store, counters, publishers, story_rows
from newsfinder.store import feeds as stored_feeds
from newsfinder.store import stories as stored_stories
from newsfinder.store.query import Query
from newsfinder.urls import host_key, typed_url


@dataclass(frozen=True, slots=True)
class Gathering:
    stories: list[Article]
    feeds: list[Feed]


class PublisherManager:
    """A publisher is a station, and is named by its slug or its address."""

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
        from newsfinder.stations.editing import add_station

        with self._store.write():
            station = add_station(self._store, typed_url(url), place=place and checked_place(place), name=name)
            return publisher_of(self._store, station, clock.now())

    def set_policy(self, publisher: str, policy: str) -> None:
        """For its sitemaps and pages, and those of its feeds that have no policy of their own."""
        with self._store.write():
            found = self.get(publisher)
            publishers.update(self._store, found, policy=Policy.named(policy))
            reconsider(self._store, waiting(self._store, station_keys=[found.key]))
            counters.changed(self._store)

    def remove(self, publisher: str) -> None:
        """Its stories and feeds stay, with no publisher."""
        with self._store.write():
            found = self.get(publisher)
            numbers = publishers.story_numbers(self._store, found.id)
            publishers.remove(self._store, found)
            Indexer(self._store).file(numbers)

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
            owner = self.get(publisher).id
            numbers = {lookup.entry(store, story).seq for story in stories}
            taken = {lookup.feed(store, feed) for feed in feeds}
            for seq in numbers:
                story_rows.update(store, seq, publisher=owner)
            for feed in taken:
                stored_feeds.update(store, feed, publisher=owner)
            Indexer(store).file(numbers)
        return len(numbers) + len(taken)
