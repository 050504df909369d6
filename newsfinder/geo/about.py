"""Whether a story is about an area, by its `places`."""

from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum
from functools import lru_cache
from operator import itemgetter
from typing import Any

from newsfinder.geo import areas
from newsfinder.geo.areas import Area
from newsfinder.geo.places import Place, area_of

PlaceItem = Mapping[str, Any]  # an item of a story's `places`

NEIGHBOUR_MILES = 15
REGION_MILES = 75

_IDENTITY_FIELDS = ("name", "kind", "state", "county", "country")
_IDENTITY = itemgetter(*_IDENTITY_FIELDS)


class Nearness(IntEnum):
    """How near a story comes to an area, in the order in which a front page wants them."""

    OWN = 0
    NEIGHBOUR = 1  # the town's county, or a town close by
    REGION = 2  # the area's state as a whole, or a town within a drive
    UNPLACED = 3
    ELSEWHERE = 4  # local or state news of another region
    NATIONAL = 5  # or international


def about_keys(places: Iterable[PlaceItem]) -> set[str]:
    """The keys of the places in focus, and of all that hold them."""
    return set().union(*(_keys_of(_IDENTITY(place)) for place in places if place["focus"]))


@lru_cache(maxsize=4096)
def _keys_of(identity: tuple[str | None, ...]) -> tuple[str, ...]:
    place = dict(zip(_IDENTITY_FIELDS, identity, strict=True))
    if area := areas.of(place):
        return area.key, *(parent.key for parent in areas.parents(area))
    parts = key.split("/") if (key := areas.key_of(place)) else []  # imported, and not in this gazetteer
    return tuple("/".join(parts[: end + 1]) for end in range(len(parts)))


def is_about(places: Iterable[PlaceItem], area: Area) -> bool:
    return area.key in about_keys(places)


def nearness(places: Sequence[PlaceItem], scope: str | None, area: Area) -> Nearness:
    if scope in ("national", "international") and area.state:
        return Nearness.NATIONAL
    if is_about(places, area):
        return Nearness.OWN
    return min((_nearness(place, area) for place in places if place["focus"]), default=Nearness.UNPLACED)


def _nearness(place: PlaceItem, area: Area) -> Nearness:
    if place["kind"] not in ("town", "county") or place["latitude"] is None or place["longitude"] is None:
        return Nearness.REGION if place["state"] == area.state else Nearness.ELSEWHERE
    miles = areas.miles_to(area, place["latitude"], place["longitude"])
    if miles <= NEIGHBOUR_MILES or (area.county and place["county"] == area.county):
        return Nearness.NEIGHBOUR
    return Nearness.REGION if miles <= REGION_MILES else Nearness.ELSEWHERE


def geotagged(places: Sequence[PlaceItem], scope: str | None, geotag: Place) -> tuple[list[PlaceItem], str | None]:
    """A story's `places` and `scope` once an editor has said where it happened."""
    if not (area := area_of(geotag)):
        return list(places), scope
    others = [{**place, "focus": False} for place in places if areas.key_of(place) != area.key]
    return [area.described(focus=True), *others], scope_of(area)


def scope_of(area: Area) -> str:
    if area.country != "US":
        return "international"
    return {"country": "national", "state": "state"}.get(area.kind, "local")
