"""From a crawl's arguments to the stations that it visits. Every mistake shows here, before anything is fetched."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path

from newsfinder.config import index_sites, load_config, load_sites
from newsfinder.config.rules import Config, SiteRules
from newsfinder.crawl.decisions.window import BEGINNING
from newsfinder.errors import InputError
from newsfinder.geo.places import Place
from newsfinder.items import Station
from newsfinder.newsroom.ownership import removed_among
from newsfinder.options import CrawlOptions
from newsfinder.stations.centre import find_centre
from newsfinder.stations.select import before_download, select_stations, station_for
from newsfinder.store import Store
from newsfinder.store.query import Query
from newsfinder.store.sites import users_sources
from newsfinder.store.stations import every_point
from newsfinder.urls import origin_of, site_key
from newsfinder.userfiles import read_urls

SAY_WHERE = 'say where: place="Missoula, MT", or lat and lon, or else url, urls, sites or stations'
OWN_CRAWLERS = "sites"  # the spider behind `newsfinder run`: each site by the crawler that its list names


@dataclass(frozen=True, slots=True)
class Target:
    station: Station
    rules: SiteRules
    crawlers: tuple[str, ...]  # the first that suits the site is used
    pages: tuple[str, ...] = ()  # for `download`
    named: bool = False  # by the user, so it is asked however often it has failed


@dataclass(frozen=True, slots=True)
class Plan:
    options: CrawlOptions
    config: Config
    centre: Place | None
    targets: list[Target]
    named_urls: list[str]  # the user's own addresses, whose hosts may be private
    late: Callable[[], list[Target]] | None = None  # finds further targets, in a thread, while the first are visited

    def query(self, start: datetime) -> Query:
        """The stories that were asked for, whichever station they are of."""
        options, centre = self.options, self.centre
        return Query(
            latitude=centre.latitude if centre else None,
            longitude=centre.longitude if centre else None,
            since=None if start == BEGINNING else start,
            include_undated=True,
            kinds=options.kinds,
            q=options.q,
            exclude=options.exclude,
            local_only=options.local_only,
            with_text=options.text,
        )


def make_plan(
    store: Store, spider: str, options: CrawlOptions, say: Callable[[str], None], *, head_start: bool = False
) -> Plan:
    """With `head_start`, the plan does not wait for the public lists: their stations come `late`."""
    config, centre, late = load_config(options.config), None, None
    if options.sites or spider == OWN_CRAWLERS:
        listed = load_sites(options.sites, config)
        sites = listed if spider == OWN_CRAWLERS else [replace(site, crawler=spider) for site in listed]
        targets = [target for site in sites for target in _named(store, site.urls, lambda _, s=site: s, site.chain())]  # type: ignore[misc]
    elif options.url or options.urls:
        urls = read_urls(options.urls) if isinstance(options.urls, Path) else options.urls or [options.url or ""]
        targets = _named(store, urls, index_sites(config).rules_for, (spider,))
    elif options.has_centre or options.stations or options.everywhere:
        rules_for = index_sites(config).rules_for
        if options.has_centre:
            centre = find_centre(store, options.place, options.lat, options.lon)
        early = []
        if head_start and centre and not options.stations:
            early = before_download(store, centre, options.miles, options.station_kinds, say)
        stations = early or select_stations(
            store, centre, options.miles, kinds=options.station_kinds, file=options.stations, report=say
        )
        targets = [Target(station, rules_for(station.url), (spider,)) for station in stations]
        if early:
            late = partial(_the_rest, spider, options, say, {station.key for station in early})
        if centre:
            count = f"{len(stations)} station{'s' * (len(stations) != 1)}"
            say(f"{centre.name}: {count} within {options.miles:.3g} miles{' so far' * bool(early)}")
    else:
        raise InputError(SAY_WHERE)
    if removed := removed_among(store, [target.station for target in targets], say):
        targets = [target for target in targets if target.station.key not in removed]
        if not targets:
            raise InputError("an editor has removed every station that was named")
    for warning in () if late else config.warnings:  # the later plan gives them
        say(warning)
    named = [target.station.url for target in targets if target.named or options.stations]
    named += [station.url for station in every_point(store, users_only=True)] + users_sources(store)
    return Plan(options, config, centre, targets, named, late)


def _the_rest(spider: str, options: CrawlOptions, say: Callable[[str], None], planned: set[str]) -> list[Target]:
    with Store() as store:
        return [each for each in make_plan(store, spider, options, say).targets if each.station.key not in planned]


def _station_at(store: Store, url: str) -> Station:
    """A part of a listed site, or one of its feeds, is remembered apart, as it covers less than the whole."""
    listed = station_for(store, url)
    return replace(listed, url=url, key=listed.key if site_key(listed.url) == site_key(url) else site_key(url))


def _named(
    store: Store, urls: Iterable[str], rules_for: Callable[[str], SiteRules], crawlers: tuple[str, ...]
) -> list[Target]:
    if crawlers[0] != "download":
        return [Target(_station_at(store, url), rules_for(url), crawlers, named=True) for url in urls]
    by_origin: dict[str, list[str]] = {}
    for url in urls:
        by_origin.setdefault(f"{origin_of(url)}/", []).append(url)
    return [
        Target(station_for(store, home), rules_for(pages[0]), crawlers, tuple(pages), named=True)
        for home, pages in by_origin.items()
    ]
