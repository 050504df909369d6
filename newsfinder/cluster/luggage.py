"""What travels with a batch and comes back: all that is known of its stations, and the stories that it found."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from newsfinder.cluster.domain_locks import Task, lock_of
from newsfinder.crawl.decisions.state import SiteState
from newsfinder.crawl.decisions.window import BEGINNING
from newsfinder.items import Article, Station
from newsfinder.store import Store, politeness, sites, station_state
from newsfinder.urls import host_key

OLDER_LINKS = 500  # of a station, from before the window; its sources seldom still list more


@dataclass(slots=True)
class Find:
    """The arguments of Intake.receive."""

    article: Article
    station: Station
    feed_url: str | None
    since: datetime | None


@dataclass(slots=True)
class Parcel:
    """One station's. On the way back it holds only what has changed."""

    state: SiteState | None
    links: list[station_state.Row]
    walks: list[station_state.Walk] | None
    finds: list[Find] = field(default_factory=list)


@dataclass(slots=True)
class Luggage:
    parcels: dict[str, Parcel]  # by Station.key
    robots: list[station_state.Row]
    holds: dict[str, float]


def gather(store: Store, tasks: Collection[Task], now: datetime) -> Luggage:
    locks, parcels = {lock for task in tasks for lock in task.locks}, {}
    for task in sorted(tasks, key=lambda task: task.start, reverse=True):  # a station's widest window counts
        key, since = task.target.station.key, None if task.start == BEGINNING else task.start
        links = station_state.links(store, key, since, OLDER_LINKS)
        parcels[key] = Parcel(sites.load(store, key), links, station_state.walks(store, key))
    holds = {budget: seconds for budget, seconds in station_state.holds(store, now).items() if lock_of(budget) in locks}
    return Luggage(parcels, station_state.robots(store, lambda origin: lock_of(host_key(origin)) in locks), holds)


def unpack(store: Store, luggage: Luggage, now: datetime) -> None:
    """Into a worker's empty store."""
    with store.write():
        put_manners(store, luggage, now)
        for key, parcel in luggage.parcels.items():
            for source in parcel.state.sources if parcel.state else ():
                if source.by_user:  # sites.save keeps only those that the store knows to be the user's
                    sites.add_source(store, key, source.url, source.kind)
            put_parcel(store, key, parcel)


def changes(store: Store, brought: Luggage, finds: dict[str, list[Find]], now: datetime) -> Luggage:
    """Out of a worker's store."""
    parcels = {}
    for key, old in brought.parcels.items():
        state, walks = sites.load(store, key), station_state.walks(store, key)
        was_saved = old.state is None or replace(state, sources=[]) != replace(old.state, sources=[])
        links = _new_rows(station_state.links(store, key), old.links)
        parcels[key] = Parcel(state if was_saved else None, links, None if walks == old.walks else walks)
        parcels[key].finds = finds.get(key, [])
    return Luggage(
        parcels, _new_rows(station_state.robots(store, bool), brought.robots), station_state.holds(store, now)
    )


def _new_rows(rows: list[station_state.Row], old: Iterable[station_state.Row]) -> list[station_state.Row]:
    known = set(map(tuple, old))
    return [row for row in rows if tuple(row) not in known]


def put_parcel(store: Store, key: str, parcel: Parcel) -> None:
    with store.write():
        station_state.put_links(store, parcel.links)
        if parcel.state:
            sites.save(store, parcel.state)
        if parcel.walks is not None:
            station_state.replace_walks(store, key, parcel.walks)


def put_manners(store: Store, luggage: Luggage, now: datetime) -> None:
    with store.write():
        station_state.put_robots(store, luggage.robots)
        for budget, seconds in luggage.holds.items():
            politeness.hold(store, budget, now + timedelta(seconds=seconds))
