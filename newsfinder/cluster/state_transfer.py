"""Copies what the store knows of a batch's stations into the worker's store, and the changes and stories back."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from newsfinder.cluster.domain_locks import Task, lock_of
from newsfinder.crawl.decisions.state import SiteState
from newsfinder.crawl.decisions.window import BEGINNING
from newsfinder.items import Article, Station
from newsfinder.store import Store, politeness, sites, station_state
from newsfinder.urls import host_key

OLDER_LINKS = 500  # the most seen links from before the crawl's window that a batch carries for each station


@dataclass(slots=True)
class FoundStory:
    """The arguments of Intake.receive."""

    article: Article
    station: Station
    feed_url: str | None
    since: datetime | None


@dataclass(slots=True)
class StationState:
    """One station's. On the way back it holds only what has changed."""

    state: SiteState | None
    links: list[station_state.Row]
    recursive_crawls: list[station_state.RecursiveCrawl] | None
    stories: list[FoundStory] = field(default_factory=list)


@dataclass(slots=True)
class CrawlState:
    stations: dict[str, StationState]  # by Station.key
    robots: list[station_state.Row]
    holds: dict[str, float]


def export_state(store: Store, tasks: Collection[Task], now: datetime) -> CrawlState:
    locks, stations = {lock for task in tasks for lock in task.locks}, {}
    for task in sorted(tasks, key=lambda task: task.start, reverse=True):  # a station's widest window counts
        key, since = task.target.station.key, None if task.start == BEGINNING else task.start
        links = station_state.links(store, key, since, OLDER_LINKS)
        stations[key] = StationState(sites.load(store, key), links, station_state.recursive_crawls(store, key))
    holds = {budget: seconds for budget, seconds in station_state.holds(store, now).items() if lock_of(budget) in locks}
    return CrawlState(stations, station_state.robots(store, lambda origin: lock_of(host_key(origin)) in locks), holds)


def import_state(store: Store, crawl_state: CrawlState, now: datetime) -> None:
    """Into a worker's empty store."""
    with store.write():
        save_politeness(store, crawl_state, now)
        for key, station in crawl_state.stations.items():
            for source in station.state.sources if station.state else ():
                if source.by_user:  # sites.save keeps only those that the store knows to be the user's
                    sites.add_source(store, key, source.url, source.kind)
            save_station(store, key, station)


def changes(store: Store, brought: CrawlState, stories: dict[str, list[FoundStory]], now: datetime) -> CrawlState:
    """Out of a worker's store."""
    stations = {}
    for key, old in brought.stations.items():
        state, walks = sites.load(store, key), station_state.recursive_crawls(store, key)
        was_saved = old.state is None or replace(state, sources=[]) != replace(old.state, sources=[])
        links = _new_rows(station_state.links(store, key), old.links)
        stations[key] = StationState(
            state if was_saved else None, links, None if walks == old.recursive_crawls else walks
        )
        stations[key].stories = stories.get(key, [])
    return CrawlState(
        stations, _new_rows(station_state.robots(store, bool), brought.robots), station_state.holds(store, now)
    )


def _new_rows(rows: list[station_state.Row], old: Iterable[station_state.Row]) -> list[station_state.Row]:
    known = set(map(tuple, old))
    return [row for row in rows if tuple(row) not in known]


def save_station(store: Store, key: str, station: StationState) -> None:
    with store.write():
        station_state.put_links(store, station.links)
        if station.state:
            sites.save(store, station.state)
        if station.recursive_crawls is not None:
            station_state.replace_recursive_crawls(store, key, station.recursive_crawls)


def save_politeness(store: Store, crawl_state: CrawlState, now: datetime) -> None:
    with store.write():
        station_state.put_robots(store, crawl_state.robots)
        for budget, seconds in crawl_state.holds.items():
            politeness.hold(store, budget, now + timedelta(seconds=seconds))
