"""US towns by name and by position."""

from collections.abc import Iterator

from newsfinder.geo import gazetteer
from newsfinder.geo.distance import miles_between
from newsfinder.geo.gazetteer import ACCEPTED, INFORMAL, POSTAL, Area
from newsfinder.geo.names import town_key

__all__ = ["ACCEPTED", "INFORMAL", "POSTAL", "Town", "around", "named", "nearest", "post_towns"]

Town = Area


def named(name: str, state: str | None = None) -> list[Town]:
    """The towns of that name, largest first. Within a state, the post town comes first."""
    found = [area for area in gazetteer.with_key(town_key(name)) if area.kind == "town" and area.state]
    return sorted((town for town in found if town.state == state), key=lambda town: town.standing) if state else found


def post_towns(state: str | None = None) -> Iterator[Town]:
    return (town for town in gazetteer.containing(state or str(POSTAL)) if town.standing == POSTAL)


def around(lat: float, lon: float, miles: float) -> list[Town]:
    """The towns within `miles` that mail can be sent to, nearest first."""
    towns = (town for town in gazetteer.towns_in_box(lat, lon, miles) if town.standing != INFORMAL)
    found = ((miles_between(lat, lon, town.latitude, town.longitude), town.standing, town) for town in towns)
    return [town for distance, _, town in sorted(found) if distance <= miles]


def nearest(lat: float, lon: float, miles: float, state: str | None = None) -> Town | None:
    """The nearest post town within `miles`."""
    for reach in (miles / 16, miles / 6, miles / 2.5, miles):  # the first is enough in all but empty country
        for town in around(lat, lon, reach):
            if town.standing == POSTAL and state in (None, town.state):
                return town
    return None
