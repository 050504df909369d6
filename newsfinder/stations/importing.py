"""Importing the stations CSV, the `site,sitemap` CSV and OPML: all of a file, or none of it."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import urljoin

from newsfinder.errors import InputError
from newsfinder.geo.places import Place
from newsfinder.items import Station
from newsfinder.stations import editing, layers, opml
from newsfinder.stations.identity import outlet_key
from newsfinder.stations.select import KeyFinder
from newsfinder.stations.station_file import COLUMNS, from_row
from newsfinder.store import Store, sites, stations
from newsfinder.userfiles import Row, read_table, read_text

_SOURCE_COLUMNS = {
    "sitemap": ("sitemap url", "sitemaps", "sitemap address"),
    "feed": ("feed url", "rss", "rss url", "rss feed", "xml url"),
}
_ERRORS_SHOWN = 20

Sources = list[tuple[str, str]]  # address and kind


@dataclass(slots=True)
class Imported:
    stations: int = 0
    new: int = 0
    sources: int = 0
    unplaced: int = 0  # no radius reaches these


def import_file(store: Store, path: Path, place: Place | None = None, *, report: layers.Report) -> Imported:
    """`place` is for stations that neither the file nor the directory places."""
    entries = _read(path)
    layers.load_shipped(store)
    keys, result = KeyFinder(store), Imported()
    if any(station.latitude is None and not keys.enclosing(station.url) for station, _ in entries):
        layers.load_public(store, report)
    with store.write():
        rows: dict[str, list[Station]] = defaultdict(list)
        sources: dict[str, Sources] = defaultdict(list)
        for station, found in entries:
            key = keys.of(outlet_key(station.url))
            if station.latitude is None and any(kind == "feed" for _, kind in found):
                key = keys.enclosing(station.url) or key  # a section's feed names the section as its site
            rows[key].append(station)
            sources[key] += found
        for key, points in rows.items():
            listed = stations.points_of(store, key)
            unplaced = all(point.latitude is None for point in (*points, *listed))
            if unplaced and place:
                editing.put_at(points[0], place)
            if listed and sources[key] and all(point.latitude is None for point in points):
                stations.restore(store, key)  # only its sources are news: a feed's title is no better a name
            else:
                editing.save(store, key, points)
            for source in dict.fromkeys(sources[key]):
                sites.add_source(store, key, *source)
            result.stations += 1
            result.new += not listed
            result.sources += len(set(sources[key]))
            result.unplaced += unplaced and not place
    return result


def _read(path: Path) -> list[tuple[Station, Sources]]:
    errors: list[InputError] = []
    entries = []
    if (text := read_text(path)).lstrip().startswith("<"):
        rows = list(opml.read_outlines(path, text, errors.append))
    else:
        rows = read_table(path, COLUMNS | _SOURCE_COLUMNS, ["url"], on_error=errors.append)
    for row in rows:
        try:
            entries.append(_entry(row))
        except InputError as error:
            errors.append(error)
    if errors:
        more = [f"and {len(errors) - _ERRORS_SHOWN} more"] * (len(errors) > _ERRORS_SHOWN)
        raise InputError("\n".join([*map(str, errors[:_ERRORS_SHOWN]), *more]) + "\nNothing was imported.")
    if not entries:
        raise InputError(f"{path} lists no stations")
    return entries


def _entry(row: Row) -> tuple[Station, Sources]:
    cells = dict(row.cells)
    for kind in _SOURCE_COLUMNS:
        if row[kind].startswith("/") and row["url"]:
            cells[kind] = urljoin(row.url(), row[kind])
    sources = [(replace(row, cells=cells).url(kind), kind) for kind in _SOURCE_COLUMNS if row[kind]]
    if sources and not row["url"]:
        cells["url"] = _site_of(sources[0][0])
    return from_row(replace(row, cells=cells), need_place=False), sources


def _site_of(source: str) -> str:
    """A feed service's host is shared by all its customers, so there the feed's own address must stand for the site."""
    return source if re.match(r"https?://(?:feeds?\d?|feedproxy|rss)\.", source) else urljoin(source, "/")
