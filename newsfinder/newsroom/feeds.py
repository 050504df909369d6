"""What editors do with feeds."""

from newsfinder import clock
from newsfinder.newsroom import lookup
from newsfinder.newsroom.indexing import Indexer
from newsfinder.newsroom.intake import publisher_of
from newsfinder.newsroom.rules.acceptance import Policy
from newsfinder.newsroom.rules.records import DiscoveredFeed, Feed, Publisher
from newsfinder.newsroom.stories import reconsider, waiting
from newsfinder.store import Store, counters, feeds, publishers, sites
from newsfinder.urls import typed_url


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

    def _sources(self, url: str) -> list[DiscoveredFeed]:
        return [source for source in feeds.sources(self._store) if feeds.key(source.url) == feeds.key(url)]

    def _publisher_for(self, url: str) -> Publisher:
        """The station that it was found on, or the one on its host, who may be new to the newsroom."""
        from newsfinder.stations.select import station_for

        store = self._store
        if key := next((source.station_key for source in self._sources(url)), None):
            known, home = publishers.find(store, "key", key), f"https://{key}"
        else:
            known, home = lookup.guess_publisher(store, url), "/".join(url.split("/")[:3])
        return known or publisher_of(store, station_for(store, home), clock.now())

    def add(
        self, url: str, *, publisher: str | None = None, name: str | None = None, policy: str | None = None
    ) -> Feed:
        """Crawls of its publisher read it from now on. Adding a known feed changes what is given."""
        store, url = self._store, typed_url(url)
        with store.write():
            known = self.find(url)
            publisher = publisher or (known.publisher_slug if known else None)
            owner = lookup.publisher(store, publisher) if publisher else self._publisher_for(url)
            feed = feeds.ensure(store, url, owner, clock.now(), name)
            feeds.update(store, feed, publisher=owner.id, name=" ".join((name or "").split()) or feed.name)
            for source in self._sources(url):
                if (source.station_key, source.url) != (owner.key, url):
                    sites.remove_source(store, source.station_key, source.url)
            sites.add_source(store, owner.key, url, "feed")
            if policy:
                self.set_policy(url, policy)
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
            Indexer(store).file(numbers)
