"""How each station is doing, and why a silent one is silent."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from newsfinder.crawl.decisions.state import SiteState, Source
from newsfinder.items import Station
from newsfinder.stations import layers, off_region
from newsfinder.store import Store, sites, stations

QUIET_AFTER = timedelta(days=14)


@dataclass(frozen=True, slots=True)
class Health:
    station: Station
    state: str  # new, ok, incomplete, failing, quiet, off-region, duplicate, dead, parked, refused or waiting
    reason: str | None
    last_story_at: datetime | None
    retry_at: datetime | None  # if that is yet to come
    site: SiteState


def health(store: Store, chosen: Iterable[Station], now: datetime) -> list[Health]:
    reports = [assess(station, sites.load(store, station.key), now) for station in chosen]
    strays = off_region.reasons(store, [report.station.key for report in reports])
    return [_off_region(report, strays.get(report.station.key)) for report in reports]


def _off_region(report: Health, reason: str | None) -> Health:
    """That a site is down or refuses us is the later news."""
    if not reason:
        return report
    state = "off-region" if report.state in ("new", "ok", "incomplete", "quiet", "failing") else report.state
    others = None if report.state == "new" else report.reason
    return replace(report, state=state, reason="; ".join(filter(None, (reason, others))))


def visited_stations(store: Store) -> list[Station]:
    """Those that a crawl has tried, be they of the directory, a stations file or a site list, and the user's own."""
    layers.load_shipped(store)
    moves, removed = stations.moves(store), stations.removed(store)
    keys = {*stations.visited(store), *(station.key for station in stations.every_point(store, users_only=True))}
    found = []
    for key in keys - removed:
        station = next(iter(stations.points_of(store, key)), None) or Station(f"https://{key}", key=key)
        station.url = moves.get(key, station.url)
        found.append(station)
    return sorted(found, key=lambda station: (station.name.casefold(), station.key))


def assess(station: Station, site: SiteState, now: datetime) -> Health:
    state, reasons = site.status, [site.reason]
    if site.same_as:
        state, reasons = "duplicate", [f"the same site as {site.same_as}"]
    elif state == "new":
        reasons = [site.reason or "not visited yet"]
    elif state == "ok":
        if site.needs_browser or site.home_needs_browser:
            reasons.append("needs a browser (render=true)")
        if site.pages_refused_at:
            reasons.append("it refuses requests for its story pages")
        if failing := _failing(site):
            state = "failing"
            reasons.append(failing)
        elif silence := _silence(site):
            state = "quiet"
            reasons.append(silence)
    if state in ("ok", "failing", "quiet", "waiting"):  # the other states say by themselves that stories are missing
        reasons.append(site.gap)
    if state in ("ok", "quiet") and site.gap:
        state = "incomplete"
    reason = "; ".join(dict.fromkeys(filter(None, reasons))) or None
    retry_at = site.retry_at if site.retry_at and site.retry_at > now else None
    # Before any story is stored, as after `stations discover`, the feeds have already told when the last one was.
    in_feeds = (source.newest for source in site.sources if source.kind in ("feed", "news_sitemap"))
    last_story = site.last_story_at or max(filter(None, in_feeds), default=None)
    return Health(station, state, reason, last_story, retry_at, site)


def _failing(site: SiteState) -> str | None:
    """The site answers, but a feed or a source that the user named does not, or none of its sources does."""
    failing = [source for source in site.sources if source.failures and not source.parent]
    if any(not source.failures and not source.parent for source in site.sources):
        failing = [source for source in failing if source.by_user or source.kind == "feed"]
    return "; ".join(map(_unread, failing[:3])) or None


def _unread(source: Source) -> str:
    cause = f" ({source.problem})" if source.problem else ""
    return f"its {source.kind.replace('_', ' ')} {source.url} cannot be read{cause}"


def _silence(site: SiteState) -> str | None:
    """Judged as of the last visit: a station is not silent because nobody has asked it."""
    newest = max(filter(None, [site.last_story_at, *(source.newest for source in site.sources)]), default=None)
    if newest and site.visited_at and site.visited_at - newest > QUIET_AFTER:
        return f"nothing published since {newest:%Y-%m-%d}"
    if site.last_story_at:
        return None
    if not site.sources:
        return "no feed, sitemap or list of stories was found"
    return "no story within the days that were crawled" if site.covered_to and not newest else None
