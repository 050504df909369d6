"""Which publisher a story belongs to, and which policy it is held against."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import datetime

from newsfinder import clock
from newsfinder.items import Station
from newsfinder.newsroom.rules.acceptance import HOLDING_BACK, Policy, stricter
from newsfinder.newsroom.rules.records import Feed, Publisher
from newsfinder.stations.edited import is_removed, why_left_out
from newsfinder.stations.identity import by_outlet
from newsfinder.store import Store, counters, edits, publishers, upgrade_queue

_FROM_THE_STATION = ("name", "url", "city", "state", "latitude", "longitude")


def publisher_of(store: Store, station: Station, now: datetime) -> Publisher:
    """The station's record, made or brought up to date. What an editor set, or the station leaves unsaid, stays."""
    # The address is the crawl's to correct: a site may move again after an editor has given it one.
    station = replace(edits.of_station(store, station.key), url=None).applied_to(station)
    publisher = publishers.find(store, "key", station.key) or _add(store, station, now)
    said = {name: getattr(station, name) for name in _FROM_THE_STATION}
    changes = {k: v for k, v in said.items() if v not in (None, station.key, getattr(publisher, k))}
    if changes:
        publishers.update(store, publisher, **changes)
        moved = replace(publisher, **changes).place != publisher.place
        if moved and not publisher.place:  # its stories' "Springfield" can now be told from the others
            upgrade_queue.add_publisher(store, publisher.id)
        _file_again(store, publishers.story_numbers(store, publisher.id) if moved else ())
    return replace(publisher, **changes) if changes else publisher


def _file_again(store: Store, numbers: Iterable[int]) -> None:
    from newsfinder.newsroom.indexing import Indexer  # it loads the rules for places, which planning a crawl can spare

    Indexer(store).file(numbers)


def _add(store: Store, station: Station, now: datetime) -> Publisher:
    publisher = publishers.add(store, station, now)
    for other in same_outlet(store, publisher)[1:2]:
        publishers.update(store, publisher, policy=other.policy)
        publisher = replace(publisher, policy=other.policy)
    if returned := publishers.give_back(store, publisher):
        _file_again(store, returned)
    counters.changed(store)
    return publisher


def same_outlet(store: Store, publisher: Publisher) -> list[Publisher]:
    """The publisher, then those that are the same outlet at its other addresses."""
    others = (each for each in publishers.in_town(store, publisher.city, publisher.state) if each.id != publisher.id)
    return by_outlet([publisher, *others])[0]


def removed_among(store: Store, stations: Iterable[Station], say: Callable[[str], None]) -> set[str]:
    """Before a crawl: the keys of those that it must leave out, as an editor has removed them.

    One that is back in the directory gets its stored stories again, so that the crawl gives them.
    """
    former, removed = publishers.former_keys(store), set()
    for station in stations if former else ():
        if is_removed(store, station):
            removed.add(station.key)
            say(f"Left out: {why_left_out(station)}")
        elif station.key in former:
            with store.write():
                publisher_of(store, station, clock.now())
    return removed


def policy_of(store: Store, publisher: Publisher | None, feed: Feed | None) -> Policy:
    """For a story of that publisher that came by that feed, or by none."""
    if feed and (feed.own_policy or feed.publisher_slug or not publisher):
        return feed.policy
    return stricter(publisher.policy, publishers.screening(store, publisher)) if publisher else Policy.ACCEPT


def reach_of(store: Store, feed: Feed) -> str:
    """For the editor who holds a feed back: what becomes of the stories that its publisher gives in other ways."""
    publisher = publishers.find(store, "slug", feed.publisher_slug)
    if not publisher or feed.own_policy not in HOLDING_BACK:
        return ""
    if policy_of(store, publisher, None) in HOLDING_BACK:
        return f"What {publisher.name} gives by sitemap, API or page is held back too."
    return (
        f"What {publisher.name} gives in other ways is still accepted. "
        "To hold all of it back, set the publisher's policy."
    )
