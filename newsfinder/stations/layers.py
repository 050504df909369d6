"""Keeping the shipped and the public layers of the directory loaded."""

import logging
from collections.abc import Callable
from contextlib import AbstractContextManager
from datetime import timedelta
from hashlib import sha256

from newsfinder import __version__, clock, paths
from newsfinder.geo.distance import miles_between
from newsfinder.geo.places import town_in
from newsfinder.stations.identity import outlet_key
from newsfinder.stations.station_file import fill_zone, read_stations
from newsfinder.store import Store, stations
from newsfinder.store.stations import Layer, Loaded
from newsfinder.userfiles import read_bytes

Report = Callable[[str], None]

CREDIT = (
    "With thanks to 3DLNews2 (Ariyarathne and Nwala), the Local Memory Project (Nwala, Weigle, Ziegler, Aizman and "
    "Nelson) and the Local News Dataset (Yin; Dinneen), all under the MIT licence."
)
SAME_TOWN_MILES = 80
FIRST_PAUSE = timedelta(hours=6)
LONGEST_PAUSE = timedelta(days=30)


def load_shipped(store: Store, report: Report = lambda _: None) -> None:
    """Reads data/stations.csv if it is not the file that was read last."""
    path = paths.shipped("data/stations.csv")
    version = f"{__version__} {sha256(read_bytes(path)).hexdigest()}"
    if stations.loaded(store, Layer.SHIPPED).version == version or not store.writable:
        return
    points = read_stations(path, lambda error: report(f"Left out: {error}"), need_place=True)
    for point in points:
        point.key = outlet_key(point.url)
        # Every layer puts a town at the same point, or a stale public entry would seem nearer than its successor.
        town = town_in(point.city or "", point.state or "?")
        if town and miles_between(point.latitude or 0, point.longitude or 0, *town[2:4]) <= SAME_TOWN_MILES:
            point.latitude, point.longitude, point.timezone = town.latitude, town.longitude, town.timezone
        fill_zone(point)
    stations.replace_layer(store, Layer.SHIPPED, points, Loaded(version))


def load_public(store: Store, report: Report) -> None:
    """Downloads and cleans the public lists on first need. After a failure, only once a growing pause has passed."""
    if public_is_due(store):
        with _alone(store):
            if public_is_due(store):  # unless another process has just done it
                _refresh(store, report, again=False)


def update(store: Store, report: Report) -> bool:
    """Downloads the public lists anew. True if every one came."""
    load_shipped(store, report)
    with _alone(store):
        return _refresh(store, report, again=True)


def _alone(store: Store) -> AbstractContextManager[object]:
    from filelock import FileLock

    return FileLock(store.path.with_name("lists.lock"))


def public_is_due(store: Store) -> bool:
    last = stations.loaded(store, Layer.PUBLIC)
    # A new release may pin other files or clean them better.
    is_due = last.version != __version__ or (last.retry_at is not None and last.retry_at <= clock.now())
    return is_due and store.writable


def _refresh(store: Store, report: Report, *, again: bool) -> bool:
    from newsfinder.stations import download, public_lists

    folder, last = store.path.with_name("lists"), stations.loaded(store, Layer.PUBLIC)
    files = download.kept(folder)
    wanted = [source for source in download.LISTS if again or source.name not in files]
    if last.failures and "main" in files and not again:
        report = logging.getLogger(__name__).debug  # the user has been told, and has the main list
    if wanted:
        megabytes = sum(source.size for source in wanted) / 1e6
        report(f"Downloading the public lists of outlets ({megabytes:.1f} MB): {', '.join(s.title for s in wanted)}")
    fetched, failures = download.fetch(wanted, folder)
    files |= fetched
    origin = Loaded(__version__)
    if len(files) < len(download.LISTS):
        pause = min(FIRST_PAUSE * 2 ** min(last.failures, 10), LONGEST_PAUSE)
        origin = Loaded(__version__, last.failures + 1, clock.now() + pause)
    # What the store holds already is not given up for a part of it.
    had_all = bool(last.version) and not last.failures
    if files and not (origin.failures and had_all) and (fetched or last.version != __version__ or not origin.failures):
        known = stations.of_layer(store, Layer.SHIPPED)
        stations.replace_layer(store, Layer.PUBLIC, public_lists.clean(files, known), origin)
    else:
        stations.note(store, Layer.PUBLIC, Loaded(__version__) if had_all else origin)
    size = f"{stations.count(store):,} outlets"
    if failures:
        report(f"Could not download {failures}. Going on with {size}; `newsfinder stations update` tries again.")
    else:
        report(f"The directory has {size}.")
    return not failures
