"""The user's own layer: adding, changing and removing stations."""

from collections.abc import Iterable
from dataclasses import replace

from newsfinder.errors import InputError
from newsfinder.geo.places import Place
from newsfinder.geo.timezones import parse_zone
from newsfinder.items import Station
from newsfinder.stations import layers
from newsfinder.stations.identity import outlet_key, parse_kind
from newsfinder.stations.select import KeyFinder, healed
from newsfinder.stations.station_file import fill_zone, one_line
from newsfinder.store import Store, sites, stations
from newsfinder.urls import host_key, site_key, typed_url


def add_station(
    store: Store,
    url: str,
    *,
    place: Place | None = None,
    name: str | None = None,
    parent: str | None = None,
    kind: str | None = None,
    timezone: str | None = None,
    feeds: Iterable[str] = (),
    sitemaps: Iterable[str] = (),
) -> Station:
    """Adds a station, changes one, or brings back a removed one. What is not given stays as the directory has it."""
    station = Station(typed_url(url), one_line(name), one_line(parent) or None)
    station.kind = parse_kind(kind) if kind else None
    station.timezone = parse_zone(timezone) if timezone else None
    if place:
        put_at(station, place)
    sources = [(typed_url(feed), "feed") for feed in feeds] + [(typed_url(one), "sitemap") for one in sitemaps]
    layers.load_shipped(store)
    with store.write():
        saved = save(store, KeyFinder(store).of(outlet_key(station.url)), [station])
        for source in sources:
            sites.add_source(store, saved.key, *source)
        # The user knows better than past failures: the next crawl tries this address. A site's own "wait" still holds.
        state = sites.load(store, saved.key)
        if state.home:
            stations.restore(store, outlet_key(state.home))
        if state.status in ("dead", "parked"):
            sites.save(store, replace(state, home=None, status="new", reason=None, failures=0, retry_at=None))
    return saved


def put_at(station: Station, place: Place) -> None:
    station.city, station.state = place.city, place.state
    station.latitude, station.longitude = place.latitude, place.longitude


def save(store: Store, key: str, rows: list[Station]) -> Station:
    """Makes `rows`, one for each town that it serves, the user's entry for a station. The directory fills the gaps."""
    listed = stations.points_of(store, key)
    described = [*rows, *listed]
    name = next((one.name for one in described if one.name not in (one.key, site_key(one.url))), key)
    parent = next((one.parent for one in described if one.parent), None)
    kind = next((one.kind for one in described if one.kind), None)
    placed = [row for row in rows if row.latitude is not None]
    zone = None if placed else next((row.timezone for row in rows if row.timezone), None)
    common = {"key": key, "url": rows[0].url, "name": name, "parent": parent, "kind": kind}
    points = [replace(one, timezone=zone or one.timezone, **common) for one in placed or listed or rows[:1]]  # type: ignore[arg-type]
    for point in points:
        fill_zone(point)
    stations.put(store, key, {(point.latitude, point.longitude): point for point in points}.values())
    return points[0]


def remove_station(store: Store, url: str) -> Station:
    """Leaves the station out from now on, with the entries that are the same site. Its stories stay."""
    address = typed_url(url)
    layers.load_shipped(store)
    with store.write():
        key = KeyFinder(store).of(outlet_key(address))
        if not (points := stations.points_of(store, key)):
            raise InputError(f"{key} is not in the directory; {_instead(store, host_key(address))}")
        twins = stations.twins(store)
        main = twins.get(key, key)
        for same in {key, main, *(other for other, twin in twins.items() if twin == main)}:
            stations.remove(store, same)
    return healed(store, points[:1])[0]


def _instead(store: Store, host: str) -> str:
    others = [host] * bool(stations.points_of(store, host)) + stations.keys_under(store, host)
    if others:
        return f"on that host are {', '.join(others[:8])}{' and more' * (len(others) > 8)}"
    return "`newsfinder stations near PLACE` shows the addresses"
