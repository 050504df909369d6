"""The user's own layer: adding, changing and removing stations."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from newsfinder.crawl.decisions.state import SiteState
from newsfinder.errors import InputError
from newsfinder.geo.places import Place
from newsfinder.geo.timezones import parse_zone
from newsfinder.items import Station
from newsfinder.stations import layers
from newsfinder.stations.identity import outlet_key, parse_kind
from newsfinder.stations.select import KeyFinder, healed
from newsfinder.stations.station_file import fill_zone, one_line
from newsfinder.store import Store, edits, sites, stations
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
    key: str | None = None,
) -> Station:
    """Adds a station, changes one, or brings back a removed one. What is not given stays as the directory has it.

    `key` names the station where its address may not.
    """
    station = Station(typed_url(url), one_line(name), one_line(parent) or None)
    station.kind = parse_kind(kind) if kind else None
    station.timezone = parse_zone(timezone) if timezone else None
    if place:
        put_at(station, place)
    sources = [(typed_url(feed), "feed") for feed in feeds] + [(typed_url(one), "sitemap") for one in sitemaps]
    layers.load_shipped(store)
    with store.write():
        saved = save(store, key or KeyFinder(store).of(outlet_key(station.url)), [station])
        for source in sources:
            sites.add_source(store, saved.key, *source)
        state = sites.load(store, saved.key)
        if state.home:
            stations.restore(store, outlet_key(state.home))
        if sources or state.status in ("dead", "parked"):
            retry(store, saved.key)
    return saved


def retry(store: Store, key: str) -> None:
    """Forgets the station's failures, so that the next crawl tries it, and a running daemon does so at once.

    A site's own Retry-After still holds.
    """
    with store.write():
        _forget_failures(store, key)
        edits.ask_retry(store, key)


def take_retries(store: Store, idle: Collection[str]) -> set[str]:
    """For the daemon: those of its stations, with no poll under way, that the user wants tried now."""
    asked = edits.retries(store).intersection(idle)
    for key in asked:
        with store.write():
            _forget_failures(store, key)  # a poll that was under way has written them back
            edits.end_retry(store, key)
    return asked


def change_address(store: Store, station: Station, url: str) -> Station:
    """The station keeps its key, and with that its stories. Its sources are looked for anew."""
    moved = replace(station, url=typed_url(url))
    with store.write():
        edits.edit_station(store, station.key, url=moved.url)
        has_place = any(point.latitude is not None for point in stations.points_of(store, station.key))
        saved = save(store, station.key, [replace(moved, latitude=None, longitude=None) if has_place else moved])
        stations.restore(store, outlet_key(moved.url))
        retry(store, station.key)
    return saved


def _forget_failures(store: Store, key: str) -> None:
    state, address = sites.load(store, key), edits.of_station(store, key).url
    if address and address != state.home:
        # Nothing that was learned at the old address holds at the new one.
        own = [source for source in state.sources if source.by_user]
        state = SiteState(key, home=address, last_story_at=state.last_story_at, sources=own)
    elif state.status == "new" and not state.visited_at:
        return
    elif state.status in ("dead", "parked"):
        state.home, state.moved_from, state.redirected_to = address, None, None
    if state.status != "ok":
        state.status, state.reason = "new", None
    state.failures, state.retry_at, state.discovered_at, state.pages_refused_at = 0, None, None, None
    sites.save(store, state)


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
    _supersede_edit(store, key, rows[0], several_points=len(placed) > 1)
    return points[0]


def _supersede_edit(store: Store, key: str, said: Station, *, several_points: bool) -> None:
    """What the user says of a station now replaces what an editor said of it before."""
    edit = edits.of_station(store, key)
    if edit.name and said.name not in (said.key, site_key(said.url)):
        edits.edit_station(store, key, name=said.name)
    if edit.url:
        edits.edit_station(store, key, url=said.url)
    if edit.latitude is not None and said.latitude is not None:
        edits.place_station(store, key, Station(said.url) if several_points else said)


def remove_station(store: Store, url: str) -> Station:
    """Leaves the station out from now on, with the entries that are the same site. Its stories stay."""
    address = typed_url(url)
    layers.load_shipped(store)
    with store.write():
        key = KeyFinder(store).of(outlet_key(address))
        if not (points := stations.points_of(store, key)):
            raise InputError(f"{key} is not in the directory; {_instead(store, host_key(address))}")
        for same in same_site(store, key):
            stations.remove(store, same)
    return healed(store, points[:1])[0]


def same_site(store: Store, key: str) -> set[str]:
    """That key, and those of the entries that crawls found to be the same site."""
    twins = stations.twins(store)
    main = twins.get(key, key)
    return {key, main, *(other for other, twin in twins.items() if twin == main)}


def _instead(store: Store, host: str) -> str:
    others = [host] * bool(stations.points_of(store, host)) + stations.keys_under(store, host)
    if others:
        return f"on that host are {', '.join(others[:8])}{' and more' * (len(others) > 8)}"
    return "`newsfinder stations near PLACE` shows the addresses"
