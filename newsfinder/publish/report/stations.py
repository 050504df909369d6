"""The stations that a report lists: those that have stories in it, and those that should have."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from newsfinder.errors import InputError
from newsfinder.items import Station
from newsfinder.publish.report.counting import Counted, station_of
from newsfinder.publish.report.region import Region
from newsfinder.stations import reach, select
from newsfinder.stations.choice import choose_stations
from newsfinder.stations.identity import by_outlet, outlet_key
from newsfinder.stations.station_file import fill_zone
from newsfinder.store import Store, stations


@dataclass(frozen=True, slots=True)
class Listed:
    """One station, which the lists and the store may know under several addresses."""

    station: Station
    keys: list[str]
    publishers: dict[int, str]  # the id and the key of each address that has stored stories
    inside: bool


def listed(
    store: Store, region: Region, counted: Counted, file: Path | None, say: Callable[[str], None]
) -> list[Listed]:
    """`file` stands in for the directory. Nothing is downloaded."""
    in_file = {point.key: point for point in select.file_points(store, file, say, need_place=True)} if file else {}
    wanted = counted.inside | {row.publisher for row in counted.stories.values()}
    ids = {publisher.key: id for id, publisher in counted.publishers.items()}
    found = {each.key: station_of(each) for id, each in counted.publishers.items() if id in wanted}
    for station in _expected(store, region, file):
        found.setdefault(
            station.key, station_of(counted.publishers[ids[station.key]]) if station.key in ids else station
        )
    result = []
    for same in by_outlet(found.values()):
        station, keys = same[0], [each.key for each in same]
        entries = (in_file.get(key) or next(iter(stations.points_of(store, outlet_key(key))), None) for key in keys)
        station.parent = next((entry.parent for entry in entries if entry and entry.parent), None)
        fill_zone(station)
        result.append(
            Listed(station, keys, {ids[key]: key for key in keys if key in ids}, any(map(region.holds, same)))
        )
    return result


def _expected(store: Store, region: Region, file: Path | None) -> list[Station]:
    """Those in the region, and those that reach it."""
    radius = reach.LOCAL_MILES if region.kind == "town" else region.radius
    with suppress(InputError):  # there is none
        choices = choose_stations(
            store, region.centre, radius, by_reach=True, file=file, report=lambda _: None, download=False
        )
        return [choice.station for choice in choices]
    return []
