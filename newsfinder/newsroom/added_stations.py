"""The publishers that editors added by hand, which no region or stations file may name."""

from newsfinder.geo.distance import miles_between
from newsfinder.geo.places import Place, whole_area
from newsfinder.items import Station
from newsfinder.stations.choice import DEFAULT_MILES
from newsfinder.stations.reach import is_in
from newsfinder.stations.select import healed
from newsfinder.stations.station_file import fill_zone
from newsfinder.store import Store, edits, publishers, stations


def added_stations(store: Store, centre: Place | None, radius: float | None) -> list[tuple[Station, str]]:
    """Those that a daemon for this region polls, each with its crawler: all but those whose place is outside it.

    With no radius, the region is the default one around a town, or the whole of a county or a state.
    """
    crawlers = {key: edit.crawler for key, edit in edits.of_stations(store).items() if edit.crawler}
    found = []
    for key in sorted(crawlers.keys() - stations.removed(store)):
        if (station := station_of(store, key)) and _is_in_range(station, centre, radius):
            fill_zone(station)
            found.append(station)
    return [(station, crawlers[station.key]) for station in healed(store, found)]


def station_of(store: Store, key: str) -> Station | None:
    """The publisher with that key, with what the directory adds to it."""
    listed = next(iter(stations.points_of(store, key)), None)
    if not (known := publishers.find(store, "key", key)) or (listed and listed.latitude is not None):
        return listed
    station = listed or Station(known.url, key=key)
    station.name, station.city, station.state = known.name, known.city, known.state
    station.latitude, station.longitude = known.latitude, known.longitude
    return station


def _is_in_range(station: Station, centre: Place | None, radius: float | None) -> bool:
    if centre is None or station.latitude is None or station.longitude is None:
        return True
    if area := whole_area(centre, radius):
        return is_in(station, area)
    miles = miles_between(centre.latitude, centre.longitude, station.latitude, station.longitude)
    return miles <= (radius or DEFAULT_MILES)
