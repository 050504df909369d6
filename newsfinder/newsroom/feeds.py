"""What editors do with feeds."""

from newsfinder import clock
from newsfinder.errors import InputError
from newsfinder.newsroom import lookup
from newsfinder.newsroom.indexing import Indexer
from newsfinder.newsroom.ownership import publisher_of
from newsfinder.newsroom.rules.acceptance import Policy, screening
from newsfinder.newsroom.rules.records import DiscoveredFeed, Feed, Publisher
from newsfinder.newsroom.stories import reconsider, waiting
from newsfinder.stations.edited import is_removed, why_left_out
from newsfinder.store import Store, counters, edits, feeds, publishers, sites, stations
from newsfinder.urls import typed_url


def follow_feeds(store: Store, publisher: Publisher | None) -> bool:
    """After an editor has changed a publisher's feeds: see rules.acceptance.screening. True if that changes."""
    if not publisher:
        return False
    before = publishers.screening(store, publisher)
    after = screening([feed.own_policy for feed in feeds.every(store, publisher)], before)
    publishers.screen(store, publisher, after)
    return after != before


class FeedManager:
    """A feed is named by its slug or its address."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def all(self, publisher: str | None = None) -> list[Feed]:
        return feeds.every(self._store, lookup.publisher(self._store, publisher) if publisher else None)

    def find(self, feed: str) -> Feed | None:
        return lookup.find_feed(self._store, feed)

    def get(self, feed: str) -> Feed:
        return lookup.feed(self._store, feed)

    def discovered(self) -> list[DiscoveredFeed]:
        """The feeds that crawls found by themselves."""
        return feeds.sources(self._store, discovered_only=True)

    def _owner(self, feed: Feed) -> Publisher | None:
        return publishers.find(self._store, "slug", feed.publisher_slug)

    def _sources(self, url: str) -> list[DiscoveredFeed]:
        return [source for source in feeds.sources(self._store) if feeds.key(source.url) == feeds.key(url)]

    def _publisher_for(self, url: str, *, adding: bool = False) -> Publisher:
        """The station that it was found on, or the one on its host, who may be new to the newsroom."""
        from newsfinder.stations.select import station_for

        store = self._store
        if key := next((source.station_key for source in self._sources(url)), None):
            known, home = publishers.find(store, "key", key), f"https://{key}"
        else:
            known, home = lookup.guess_publisher(store, url), "/".join(url.split("/")[:3])
        if known:
            return known
        station = station_for(store, home)
        if not adding and is_removed(store, station):
            raise InputError(why_left_out(station))
        return publisher_of(store, station, clock.now())

    def _have_read(self, owner: Publisher) -> None:
        """By the daemon, and soon. Of a site that the directory lacks, only the feeds are wanted."""
        from newsfinder.stations.editing import retry

        store = self._store
        stations.restore(store, owner.key)
        if not edits.of_station(store, owner.key).crawler:
            is_station = owner.place or stations.points_of(store, owner.key)
            edits.edit_station(store, owner.key, crawler="local" if is_station else "rss")
        retry(store, owner.key)

    def add(
        self, url: str, *, publisher: str | None = None, name: str | None = None, policy: str | None = None
    ) -> Feed:
        """Crawls of its publisher read it from now on. Adding a known feed changes what is given."""
        store, url = self._store, typed_url(url)
        with store.write():
            known = self.find(url)
            publisher = publisher or (known.publisher_slug if known else None)
            owner = lookup.publisher(store, publisher) if publisher else self._publisher_for(url, adding=not known)
            feed = feeds.ensure(store, url, owner, clock.now(), name)
            feeds.update(store, feed, publisher=owner.id, name=" ".join((name or "").split()) or feed.name)
            for source in self._sources(url):
                if (source.station_key, source.url) != (owner.key, url):
                    sites.remove_source(store, source.station_key, source.url)
            sites.add_source(store, owner.key, url, "feed")
            is_new = not known or known.publisher_slug != owner.slug
            if is_new or not owner.place:
                self._have_read(owner)
            if policy:
                self.set_policy(url, policy)
            if is_new:
                follow_feeds(store, owner)
                follow_feeds(store, self._owner(known) if known else None)
            counters.changed(store)
            return self.get(url)

    def set_policy(self, feed: str, policy: str | None) -> None:
        """With None it follows its publisher's. Stories that are accepted stay so; the others are judged again."""
        store = self._store
        with store.write():
            if (url := lookup.address(feed)) and not self.find(url) and self._sources(url):
                feeds.ensure(store, url, self._publisher_for(url), clock.now())
            found = self.get(feed)
            feeds.update(store, found, policy=Policy.named(policy) if policy else None)
            if (owner := self._owner(found)) and follow_feeds(store, owner):
                reconsider(store, waiting(store, station_keys=[owner.key]))
            reconsider(store, waiting(store, feed_url=found.url))
            counters.changed(store)

    def remove(self, feed: str) -> None:
        """Its stories stay. A crawl may discover it again: IGNORE is what keeps a feed's stories off the lists."""
        store = self._store
        with store.write():
            found = self.get(feed)
            numbers = feeds.story_numbers(store, found.id)
            for source in self._sources(found.url):
                sites.remove_source(store, source.station_key, source.url)
            feeds.remove(store, found)
            owner = self._owner(found)
            if owner and not feeds.every(store, owner) and edits.of_station(store, owner.key).crawler == "rss":
                edits.edit_station(store, owner.key, crawler=None)
            follow_feeds(store, owner)
            Indexer(store).file(numbers)
