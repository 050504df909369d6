"""The stations CSV."""

import re
from collections.abc import Callable
from pathlib import Path

from newsfinder.errors import InputError
from newsfinder.geo import towns
from newsfinder.geo.coordinates import parse_point, slip
from newsfinder.geo.names import state_code
from newsfinder.geo.places import look_up
from newsfinder.geo.timezones import parse_zone, zone_at
from newsfinder.items import Station
from newsfinder.stations.identity import parse_kind
from newsfinder.userfiles import URL_NAMES, Row, read_table
from newsfinder.wording import for_terminal

COLUMNS = {
    "url": (*URL_NAMES, "domain", "station url"),
    "parent": ("owner", "network", "affiliation"),
    "name": ("station", "station name", "outlet", "title"),
    "city": ("town", "place", "location"),
    "state": ("province", "region"),
    "latitude": ("lat",),
    "longitude": ("lon", "lng", "long"),
    "kind": ("station kind",),
    "timezone": ("tz",),
}
_IN_STATE_MILES = 100
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")


def read_stations(path: Path, on_error: Callable[[InputError], None], *, need_place: bool) -> list[Station]:
    """A Station for each row. A row that cannot be used goes to `on_error` instead."""
    found = []
    for row in read_table(path, COLUMNS, ["url"], on_error=on_error):
        try:
            found.append(from_row(row, need_place=need_place))
        except InputError as error:
            on_error(error)
    return found


def from_row(row: Row, *, need_place: bool) -> Station:
    name, parent, city, state = (one_line(row[column]) for column in ("name", "parent", "city", "state"))
    station = Station(row.url(), name, parent or None, city or None, state or None)
    try:
        station.kind = parse_kind(row["kind"]) if row["kind"] else None
        station.timezone = parse_zone(row["timezone"]) if row["timezone"] else None
        _place(station, row["latitude"], row["longitude"])
        if need_place and station.latitude is None:
            raise InputError("no latitude and longitude, and no city and state")
    except InputError as error:
        raise row.error(error) from None
    return station


def one_line(text: str | None) -> str:
    """Without the control characters and colour codes that would act on a terminal."""
    return " ".join(for_terminal(_COLOUR_CODE.sub(" ", text or "")).split())


def _place(station: Station, lat: str, lon: str) -> None:
    if bool(lat) != bool(lon):
        raise InputError(f"{'longitude' if lat else 'latitude'} is empty; give both coordinates or neither")
    if lat and any(point := parse_point(lat, lon)):  # 0, 0 is what geocoders write for "not found"
        state = state_code(station.state or "")
        if state and (hint := slip(*point, state)):
            raise InputError(f"latitude {point[0]:g}, longitude {point[1]:g} is not in {state}; {hint}")
        station.latitude, station.longitude = point
        if state and state != station.state and towns.nearest(*point, _IN_STATE_MILES, state):  # Georgia may be abroad
            station.state = state
    elif station.city:
        name = ", ".join(filter(None, (station.city, station.state)))
        if not (place := look_up(name)):
            raise InputError(f"{name[:80]!r} is not a US town that is known offline; give its latitude and longitude")
        station.latitude, station.longitude = place.latitude, place.longitude
        station.city, station.state = station.city if station.state else place.city, place.state


def fill_zone(station: Station) -> None:
    if station.timezone:
        return
    if station.latitude is not None and station.longitude is not None:
        station.timezone = zone_at(station.latitude, station.longitude, station.state)
    elif state := state_code(station.state or ""):
        station.timezone = max(towns.post_towns(state), key=lambda town: town.population).timezone
