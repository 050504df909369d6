"""Writing stations in the formats that `importing` reads."""

import csv
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import IO

from newsfinder.items import Station
from newsfinder.stations.opml import write_opml
from newsfinder.stations.station_file import COLUMNS
from newsfinder.store import Store, sites, stations
from newsfinder.userfiles import spreadsheet_safe


def write_stations(store: Store, chosen: Sequence[Station], file: IO[str]) -> int:
    """A row for each town of each station. Like the other writers, it returns how many stations it wrote."""
    points = (replace(point, url=one.url) for one in chosen for point in stations.points_of(store, one.key))
    _write_csv(file, list(COLUMNS), ([getattr(point, column) for column in COLUMNS] for point in points))
    return len(chosen)


def write_sitemaps(store: Store, chosen: Sequence[Station], file: IO[str]) -> int:
    """The children of an index are left out, as they come and go."""
    rows = [
        (station.url, source.url)
        for station in chosen
        for source in sites.sources(store, station.key)
        if source.kind in ("sitemap", "news_sitemap") and (source.by_user or not source.parent)
    ]
    _write_csv(file, ["site", "sitemap"], rows)
    return len({site for site, _ in rows})


def write_feeds(store: Store, chosen: Sequence[Station], file: IO[str]) -> int:
    write_opml(file, ((one, [s.url for s in sites.sources(store, one.key) if s.kind == "feed"]) for one in chosen))
    return len(chosen)


WRITERS = {"csv": write_stations, "sitemaps": write_sitemaps, "opml": write_feeds}


def _write_csv(file: IO[str], header: list[str], rows: Iterable[Sequence[object]]) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(header)
    writer.writerows([spreadsheet_safe(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
