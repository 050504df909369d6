"""What goes on the maps: a region's stations, its stories, and towns to find one's way by."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from newsfinder import limits
from newsfinder.geo.distance import bounding_box
from newsfinder.geo.places import Place, towns_near
from newsfinder.newsroom.rules.records import Entry
from newsfinder.store import publishers
from newsfinder.web import maps, params
from newsfinder.web.region import Region
from newsfinder.web.site import site, store

_SMALLEST_FITTED_MILES = 10
_MOST_TOWNS = 40


@dataclass(frozen=True, slots=True)
class Outlet:
    """A station or publisher in range."""

    pin: maps.Pin
    miles: float


def by_place(entries: Sequence[Entry]) -> dict[Place, list[Entry]]:
    """The place with the most stories first."""
    places = defaultdict(list)
    for entry in entries:
        story = entry.article
        if story.latitude is not None and story.longitude is not None:
            places[Place(story.place or "Unnamed place", story.latitude, story.longitude)].append(entry)
    return dict(sorted(places.items(), key=lambda item: -len(item[1])))


def link_to(place: Place) -> str:
    return params.address("/geotagged", {"latitude": f"{place.latitude:.5f}", "longitude": f"{place.longitude:.5f}"})


def fitted(places: Sequence[Place]) -> Region | None:
    """A region that holds the places, but for a far-off tenth."""
    if not places:
        return None
    latitude, longitude = median(p.latitude for p in places), median(p.longitude for p in places)
    middle = Region(Place(f"{latitude:.2f}, {longitude:.2f}", latitude, longitude), 0)
    distances = sorted(middle.miles_to(place.latitude, place.longitude) or 0 for place in places)
    reach = 1.1 * distances[len(distances) * 9 // 10]
    return Region(middle.centre, max(_SMALLEST_FITTED_MILES, float(f"{reach:.1e}")))


def outlets(region: Region) -> list[Outlet]:
    """The publishers in range, and the stations that have given no story yet. Nearest first."""
    centre = region.centre
    known = publishers.within(store(), bounding_box(centre.latitude, centre.longitude, region.radius))
    slugs = {publisher.key: publisher.slug for publisher in known}
    listed = region.stations(store(), site().stations) if region.radius <= limits.WEB_CRAWL_MILES else []
    found = []
    for outlet in ({each.key: each for each in listed} | {each.key: each for each in known}).values():
        miles = region.miles_to(outlet.latitude, outlet.longitude)
        if miles is not None and miles <= region.radius:
            link = f"/{slugs[outlet.key]}" if outlet.key in slugs else None
            pin = maps.Pin("station", outlet.name, outlet.latitude or 0, outlet.longitude or 0, link, town=outlet.city)
            found.append(Outlet(pin, miles))
    return sorted(found, key=lambda outlet: (round(outlet.miles), not outlet.pin.link, outlet.pin.name))


def draw(region: Region, places: dict[Place, list[Entry]], stations: Sequence[Outlet], pixels: int) -> maps.Map:
    centre = region.centre
    pins = [outlet.pin for outlet in stations]
    pins += [
        maps.Pin("stories", place.name.partition(",")[0], place.latitude, place.longitude, link_to(place), len(entries))
        for place, entries in places.items()
    ]
    if region.radius <= limits.WEB_CRAWL_MILES:
        towns = towns_near(centre.latitude, centre.longitude, region.radius)
        spread = towns[:: len(towns) // _MOST_TOWNS + 1]
        pins += [maps.Pin("town", town.city or town.name, town.latitude, town.longitude) for town in spread]
    return maps.lay_out(centre.latitude, centre.longitude, region.radius, pins, site().tiles, pixels)


def beside(entries: Sequence[Entry], region: Region | None, *, stations: bool) -> maps.Map | None:
    """The small map of a page's stories. Without a region it shows wherever they are."""
    places = by_place(entries)
    shown = region or fitted(list(places))
    if not shown or not (places or stations):
        return None
    nearby = stations and shown.radius <= limits.WEB_CRAWL_MILES
    return draw(shown, places, outlets(shown) if nearby else [], maps.NARROW)
