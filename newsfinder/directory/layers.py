"""Keeping the shipped and the public layers of the directory loaded."""

from collections.abc import Callable
from datetime import timedelta
from hashlib import sha256
from pathlib import Path

from newsfinder import __version__, paths
from newsfinder.directory.identity import outlet_key
from newsfinder.directory.station_file import fill_zone, read_stations
from newsfinder.geo.names import state_code
from newsfinder.geo.places import town_in
from newsfinder.store import Store, stations
from newsfinder.store.stations import Layer, Loaded
from newsfinder.userfiles import read_bytes

Report = Callable[[str], None]


def load_shipped(store: Store, report: Report = lambda _: None) -> None:
    """Reads data/stations.csv if it is not the file that was read last."""
    path = paths.shipped("data/stations.csv")
    version = sha256(read_bytes(path)).hexdigest()
    if stations.loaded(store, Layer.SHIPPED).version == version:
        return
    points = read_stations(path, lambda error: report(f"Left out: {error}"), need_place=True)
    for point in points:
        point.key = outlet_key(point.url)
        if town := town_in(point.city or "", state_code(point.state or "") or "?"):  # far quicker than by the point
            point.timezone = point.timezone or town.timezone
        fill_zone(point)
    stations.replace_layer(store, Layer.SHIPPED, points, Loaded(version))


def load_public(store: Store, report: Report) -> None:
    pass
