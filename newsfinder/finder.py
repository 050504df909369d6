"""The main job as a function."""

import csv
import logging
from collections.abc import Generator, Iterable, Iterator, Mapping
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from newsfinder.cluster.background import BackgroundCrawl
from newsfinder.crawl.report import Report
from newsfinder.errors import InputError
from newsfinder.items import Article, Station
from newsfinder.options import CrawlOptions

logger = logging.getLogger("newsfinder")


class Stories(Iterator[Article]):
    """The stories of a crawl, which starts at the first `next`. `stations` gains each finished station's result."""

    def __init__(self, arguments: dict[str, Any], rows: list[dict[str, Any]], settings: Mapping[str, Any]) -> None:
        self.stations: list[Report] = []
        self._stories = _crawl(arguments, rows, settings, self.stations)

    def __next__(self) -> Article:
        return next(self._stories)

    def close(self) -> None:
        self._stories.close()


def find(
    place: str | None = None,
    *,
    lat: float | None = None,
    lon: float | None = None,
    radius: float | str | None = None,
    settings: Mapping[str, Any] | None = None,
    **arguments: object,
) -> Stories:
    """The fresh stories of the stations around a place, as they are found.

    Takes every argument of `newsfinder crawl local`, such as `days=7`, `text=False` or `kinds=["obituary"]`, and
    Scrapy settings as a dict. `urls` and `stations` may be lists.

    The crawl runs in a child process, so this works any number of times, and in a notebook.
    Leaving the loop early stops it. Raises InputError for a bad argument, NewsfinderError if no station can be read.
    """
    centre = {"place": place, "lat": lat, "lon": lon}
    if any(value is not None for value in centre.values()):
        arguments |= centre | {"radius": radius}
    given, rows = {name: _as_argument(name, value) for name, value in arguments.items() if value is not None}, []
    if isinstance(stations := given.get("stations"), list):
        rows, given["stations"] = [_row(station) for station in stations], "stations.csv" if stations else ""
    CrawlOptions.parse(given)  # so that a mistake shows at the call
    return Stories(given, rows, settings or {})


def _as_argument(name: str, value: object) -> str | list[Any]:
    if isinstance(value, str | PathLike) or not isinstance(value, Iterable):
        return str(value)
    if name == "stations":
        return list(value)
    return list(map(str, value)) if name == "urls" else ",".join(map(str, value))


def _row(station: object) -> dict[str, Any]:
    """As the stations CSV would have it."""
    if isinstance(station, Station):
        return {name: value for name, value in asdict(station).items() if name not in ("key", "distance_miles")}
    if isinstance(station, str | Mapping):
        return {"url": station} if isinstance(station, str) else dict(station)
    raise InputError(f"stations: {station!r:.80} is not a Station, a dict or an address")


def _crawl(
    arguments: dict[str, Any], rows: list[dict[str, Any]], settings: Mapping[str, Any], reports: list[Report]
) -> Generator[Article, None, None]:
    with TemporaryDirectory(prefix="newsfinder-") as folder:
        if rows:
            arguments = arguments | {"stations": str(path := Path(folder, "stations.csv"))}
            with path.open("w", encoding="utf-8", newline="") as file:
                writer = csv.DictWriter(file, list(dict.fromkeys(name for row in rows for name in row)))
                writer.writeheader()
                writer.writerows(rows)
        yield from BackgroundCrawl(arguments, settings, reports)
    for report in reports:
        if not report.covered and report.note:
            logger.warning("%s: %s", report.station.name, report.note)
