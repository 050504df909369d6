"""From a crawl's arguments to the stations that it visits. Every mistake shows here, before anything is fetched."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from newsfinder.config import index_sites, load_config, load_sites
from newsfinder.config.rules import Config, SiteRules
from newsfinder.crawl.decisions.window import BEGINNING
from newsfinder.errors import InputError
from newsfinder.geo import areas
from newsfinder.geo.places import Place
from newsfinder.items import Station
from newsfinder.newsroom.ownership import removed_among
from newsfinder.options import CrawlOptions
from newsfinder.publish.filters import subject_fields
from newsfinder.stations import choice
from newsfinder.stations.centre import find_centre
from newsfinder.stations.select import station_for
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
    far: bool = False  # it only reaches the place, so only its stories about the place are wanted


@dataclass(frozen=True, slots=True)
class Plan:
    options: CrawlOptions
    config: Config
    centre: Place | None
    targets: list[Target]
    named_urls: list[str]  # the user's own addresses, whose hosts may be private
    late: Callable[[], list[Target]] | None = None  # finds further targets, in a thread, while the first are visited
    subject: dict[str, Any] = field(default_factory=dict)  # the fields of a Query for `about` and `scope`
    area: str | None = None  # the key of the place that far stations are read for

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
            **self.subject,
        )


def make_plan(
    store: Store,
    spider: str,
    options: CrawlOptions,
    say: Callable[[str], None],
    *,
    head_start: bool = False,
    by_reach: bool = False,
) -> Plan:
    """With `head_start`, the plan does not wait for the public lists: their stations come `late`.

    `by_reach`, which `about` implies, adds the stations beyond the radius that cover the place.
    """
    subject = subject_fields(store, options.about, options.scope) if options.about or options.scope else {}
    by_reach, area = by_reach or bool(options.about), subject.get("about")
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
        early, radius, kinds = [], options.radius, options.station_kinds
        if head_start and centre and not options.stations:
            early = choice.before_download(store, centre, radius, by_reach=by_reach, kinds=kinds, report=say)
        chosen = early or choice.choose_stations(
            store, centre, radius, by_reach=by_reach, kinds=kinds, file=options.stations, report=say
        )
        targets = [Target(each.station, rules_for(each.station.url), (spider,), far=each.far) for each in chosen]
        if early:
            late = partial(_the_rest, spider, options, say, {each.station.key for each in early}, by_reach=by_reach)
        if centre:
            say(choice.summary(centre, radius, chosen) + " so far" * bool(early))
        if centre and by_reach and not area and (home := centre.area or areas.at(centre.latitude, centre.longitude)):
            area = home.key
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
    return Plan(options, config, centre, targets, named, late, subject, area)


def _the_rest(
    spider: str, options: CrawlOptions, say: Callable[[str], None], planned: set[str], *, by_reach: bool
) -> list[Target]:
    with Store() as store:
        plan = make_plan(store, spider, options, say, by_reach=by_reach)
    return [each for each in plan.targets if each.station.key not in planned]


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
