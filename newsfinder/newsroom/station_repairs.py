"""What editors do about a station that gives no stories. It need not be a publisher yet."""

from newsfinder import clock
from newsfinder.errors import InputError
from newsfinder.items import Station
from newsfinder.newsroom import lookup
from newsfinder.newsroom.feeds import FeedManager
from newsfinder.newsroom.ownership import publisher_of
from newsfinder.newsroom.publishers import PublisherManager
from newsfinder.stations import editing
from newsfinder.store import Store, counters, publishers, sites
from newsfinder.urls import typed_url


def change_address(store: Store, station: Station, url: str) -> Station:
    """Its stories, policy and tags stay its own."""
    with store.write():
        if (other := lookup.find_publisher(store, typed_url(url))) and other.key != station.key:
            raise InputError(f"that is the address of {other.name}; if the two are one, remove {station.name}")
        moved = editing.change_address(store, station, url)
        if known := publishers.find(store, "key", station.key):
            publishers.update(store, known, url=moved.url)
        counters.changed(store)
    return moved


def add_source(store: Store, station: Station, url: str, kind: str) -> None:
    if kind not in ("feed", "sitemap"):
        raise InputError("say whether the address is that of a feed or of a sitemap")
    with store.write():
        if kind == "feed":
            FeedManager(store).add(url, publisher=publisher_of(store, station, clock.now()).slug)
        else:
            sites.add_source(store, station.key, typed_url(url), kind)
        editing.retry(store, station.key)


def remove_source(store: Store, station: Station, url: str) -> None:
    feeds = FeedManager(store)
    with store.write():
        if url not in (source.url for source in sites.sources(store, station.key)):
            raise lookup.NotFound(f"{url[:200]!r} is not a source of {station.name}")
        if feeds.find(url):
            feeds.remove(url)
        sites.remove_source(store, station.key, url)


def remove(store: Store, station: Station) -> None:
    with store.write():
        PublisherManager(store).remove(publisher_of(store, station, clock.now()).slug)
