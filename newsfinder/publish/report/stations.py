"""The stations that a report lists: those that have stories in it, and those that should have."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from newsfinder.items import Station
from newsfinder.publish.report.counting import Counted, station_of
from newsfinder.publish.report.region import Region
from newsfinder.stations import reach, select
from newsfinder.stations.choice import known_stations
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
    radius = reach.LOCAL_MILES if region.kind == "town" else region.radius
    for station in known_stations(store, region.centre, radius, by_reach=True, file=file):
        id = ids.get(station.key)
        found.setdefault(station.key, station if id is None else station_of(counted.publishers[id]))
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
