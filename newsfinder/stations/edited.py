"""The stations as editors want them: renamed, moved, removed, or added by hand."""

from collections.abc import Callable, Iterable

from newsfinder.items import Station
from newsfinder.stations.identity import outlet_key
from newsfinder.store import Store, edits, publishers


def is_removed(store: Store, station: Station) -> bool:
    """Has an editor removed its publisher, and nobody added it again?"""
    return publishers.is_removed(store, station.key, outlet_key(station.url))


def why_left_out(station: Station) -> str:
    return f"an editor removed {station.name}; `newsfinder feeds add-publisher {station.url}` adds it again"


def as_edited(store: Store, points: Iterable[Station], report: Callable[[str], None]) -> list[Station]:
    """The rows of a stations file, with the editors' names, places and addresses, and without those they removed."""
    edited, kept, removed = edits.of_stations(store), [], {}
    for point in points:
        if is_removed(store, point):
            removed[point.key] = point
        else:
            edit = edited.get(point.key) or edited.get(outlet_key(point.url))
            kept.append(edit.applied_to(point) if edit else point)
    for point in removed.values():
        report(f"Left out: {why_left_out(point)}")
    return kept
