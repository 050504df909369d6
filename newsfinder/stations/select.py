"""Which stations are in range."""

import logging
from collections.abc import Iterable
from pathlib import Path

from newsfinder.errors import InputError
from newsfinder.geo.coordinates import slip
from newsfinder.geo.distance import bounding_box, miles_between, parse_radius
from newsfinder.geo.places import Place
from newsfinder.items import NEWS_STATION_KINDS, Station
from newsfinder.stations import layers
from newsfinder.stations.centre import find_centre
from newsfinder.stations.edited import as_edited
from newsfinder.stations.identity import outlet_key, parse_station_kinds
from newsfinder.stations.layers import Report
from newsfinder.stations.station_file import read_stations
from newsfinder.store import Store, stations
from newsfinder.urls import typed_url

logger = logging.getLogger(__name__)


def stations_near(lat: float, lon: float, radius: float | str = 30, *, station_kinds: str = "news") -> list[Station]:
    """The directory's stations within `radius` miles, nearest first. The first call downloads the public lists."""
    miles, kinds = parse_radius(radius), parse_station_kinds(station_kinds)
    with Store() as store:
        centre = find_centre(store, None, lat, lon)
        layers.load_shipped(store, logger.warning)
        layers.load_public(store, logger.warning)
        found = listed(store, centre, miles, kinds)
    if not found and (hint := slip(centre.latitude, centre.longitude)):
        logger.warning("No station is near %s; %s", centre.name, hint)
    return found


def file_points(store: Store, file: Path, report: Report, *, need_place: bool) -> list[Station]:
    """A Station for each usable row of a stations file, with the editors' changes."""
    errors: list[InputError] = []
    points = read_stations(file, errors.append, need_place=need_place)
    if not points:
        raise InputError(f"{errors[0]} (no row of the file can be used)" if errors else f"{file} lists no stations")
    for error in errors:
        report(f"Left out: {error}")
    outlets: dict[str, Station] = {}
    for point in sorted(points, key=lambda point: len(point.key)):  # example.com/news counts as example.com
        first = outlets.setdefault(outlet_key(point.url), point)
        point.key, point.url = first.key, first.url
    return as_edited(store, points, report)


def listed(store: Store, centre: Place | None, radius: float, kinds: frozenset[str]) -> list[Station]:
    """The stations in range, of the layers as they are loaded; there may be none."""
    return present(store, in_range(points_around(store, centre, radius), centre, radius, kinds))


def points_around(store: Store, centre: Place | None, radius: float) -> list[Station]:
    """The directory's points in the box around the circle; with no centre, all of them."""
    if not centre:
        return stations.every_point(store)
    return stations.points_in(store, bounding_box(centre.latitude, centre.longitude, radius))


def present(store: Store, found: list[Station], *, file: Path | None = None) -> list[Station]:
    """As `healed`, less the directory's entries that now redirect to a site which the user has removed."""
    found = healed(store, found)
    if not file and (removed := stations.removed(store)):
        moves = stations.moves(store)
        return [one for one in found if one.key not in moves or outlet_key(one.url) not in removed]
    return found


def station_for(store: Store, url: str) -> Station:
    """The station whose site `url` is on, at its present address, or else a bare one for `url`. Downloads nothing."""
    layers.load_shipped(store)
    key = KeyFinder(store).enclosing(url)
    return healed(store, stations.points_of(store, key)[:1])[0] if key else Station(url)


def is_listed(store: Store, url: str) -> bool:
    layers.load_shipped(store)
    return bool(stations.points_of(store, KeyFinder(store).of(outlet_key(typed_url(url)))))


class KeyFinder:
    """Finds a station by its present address as well as by the one that it was listed under."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._moved = {outlet_key(home): key for key, home in stations.moves(store).items()}

    def of(self, outlet: str) -> str:
        for key in (outlet, self._moved.get(outlet)):
            if key and stations.points_of(self._store, key):
                return key
        return outlet

    def enclosing(self, url: str) -> str | None:
        """The listed station with the longest path that `url` lies under."""
        path = outlet_key(url).split("/")
        keys = (self.of("/".join(path[:length])) for length in range(len(path), 0, -1))
        return next((key for key in keys if stations.points_of(self._store, key)), None)


def healed(store: Store, found: list[Station]) -> list[Station]:
    """Gives a station that has moved its new address, and leaves out one that is the same site as another."""
    moves, twins = stations.moves(store), stations.twins(store)
    kept = {station.key for station in found}
    for station in reversed(found):  # of two that name each other, the nearer stays
        station.url = moves.get(station.key, station.url)
        twin, passed = twins.get(station.key), {station.key}
        while twin and twin not in kept and twin not in passed:
            passed.add(twin)
            twin = twins.get(twin)
        if twin and twin not in passed:
            kept.discard(station.key)
    return [station for station in found if station.key in kept]


def is_of_kinds(point: Station, kinds: frozenset[str]) -> bool:
    """One of no stated kind counts as news."""
    return point.kind in kinds if point.kind else kinds >= NEWS_STATION_KINDS


def in_range(points: Iterable[Station], centre: Place | None, radius: float, kinds: frozenset[str]) -> list[Station]:
    """Each station once, at its nearest point."""
    wanted = [point for point in points if is_of_kinds(point, kinds)]
    if centre:
        measured = [
            (miles_between(centre.latitude, centre.longitude, point.latitude, point.longitude), order, point)
            for order, point in enumerate(wanted)
            if point.latitude is not None and point.longitude is not None
        ]
        wanted = []
        for miles, _, point in sorted(entry for entry in measured if entry[0] <= radius):
            point.distance_miles = round(miles, 2)
            wanted.append(point)
    nearest: dict[str, Station] = {}
    for point in wanted:
        nearest.setdefault(point.key, point)
    return list(nearest.values())


def none_in_range(
    points: list[Station], centre: Place | None, radius: float | None, kinds: frozenset[str], what: str
) -> str:
    anywhere = in_range(points, centre, float("inf"), kinds)
    if not centre or not anywhere:
        return f"no {what} is of the kind {' or '.join(sorted(kinds))}; station_kinds=all takes every kind"
    message = f"no {what} {'is in or reaches' if radius is None else f'is within {radius:.4g} miles of'} {centre.name}"
    if not centre.city and (hint := slip(centre.latitude, centre.longitude)):
        return f"{message}; {hint}"
    first = anywhere[0]
    where = f" ({', '.join(filter(None, (first.city, first.state)))})" if first.city else ""
    return (
        f"{message}. The nearest is {first.name}{where}, {first.distance_miles:,.1f} miles away: "
        "widen the radius, or add stations (see `newsfinder stations --help`)"
    )
