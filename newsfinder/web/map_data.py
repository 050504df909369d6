"""What goes on the maps: a region's stations, its stories, and towns to find one's way by."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median_low

from newsfinder import limits
from newsfinder.geo.distance import bounding_box, miles_between
from newsfinder.geo.places import Place, towns_near
from newsfinder.items import Station
from newsfinder.newsroom.rules.records import Entry, Publisher
from newsfinder.stations.identity import by_outlet
from newsfinder.store import publishers
from newsfinder.web import maps, params
from newsfinder.web.map_markers import NARROW, Marker, Pin
from newsfinder.web.region import Region
from newsfinder.web.site import site, store

_SMALLEST_FITTED_MILES = 10
_FAR_OFF_MILES = 150
_MOST_TOWNS = 40


@dataclass(frozen=True, slots=True)
class Outlet:
    """A station or publisher in range."""

    pin: Pin
    miles: float


def by_place(entries: Sequence[Entry]) -> dict[Place, list[Entry]]:
    """The place with the most stories first."""
    places = defaultdict(list)
    for entry in entries:
        story = entry.article
        if story.latitude is not None and story.longitude is not None:
            places[Place(story.place or "Unnamed place", story.latitude, story.longitude)].append(entry)
    return dict(sorted(places.items(), key=lambda item: -len(item[1])))


def marker_link(drawn: maps.Map, marker: Marker) -> str | None:
    """To a list of just what the marker counts."""
    pin = marker.pins[0]
    if marker.kind == "stories":
        return params.link("/geotagged", ids=",".join(marker.stories))
    if len(marker.pins) > 1:
        return params.link("/publishers", marker=",".join(map(str, (*drawn.view, pin.latitude, pin.longitude))))
    return params.link(f"/{pin.slug}") if pin.slug else None


def stations_of_marker() -> list[Pin]:
    """Those of the marker whose `marker_link` was followed."""
    latitude, longitude, radius, *point = params.marker()
    pins = [outlet.pin for outlet in outlets(Region(Place("", latitude, longitude), radius))]
    markers = maps.markers(latitude, longitude, radius, pins)
    return next((m.pins for m in markers if any([pin.latitude, pin.longitude] == point for pin in m.pins)), [])


def fitted(places: Mapping[Place, Sequence[Entry]]) -> Region | None:
    """A region around where most of the stories happened. Agency copy and a far-off few have no say in it."""
    own = [place for place, entries in places.items() for entry in entries if not entry.article.syndicated]
    if not (points := own or list(places)):
        return None
    middle = median_low(p.latitude for p in points), median_low(p.longitude for p in points)
    centre = min(dict.fromkeys(points), key=lambda place: miles_between(*middle, place.latitude, place.longitude))
    distances = sorted(miles_between(centre.latitude, centre.longitude, p.latitude, p.longitude) for p in points)
    close = [miles for miles in distances if miles <= _FAR_OFF_MILES]
    reach = close[len(close) * 19 // 20] if 3 * len(close) >= 2 * len(points) else distances[len(points) * 9 // 10]
    return Region(centre, max(_SMALLEST_FITTED_MILES, float(f"{1.1 * reach:.1e}")))


def outlets(region: Region) -> list[Outlet]:
    """The publishers in range, and the stations that have given no story yet. Nearest first."""
    centre = region.centre
    known = publishers.within(store(), bounding_box(centre.latitude, centre.longitude, region.radius))
    slugs = {publisher.key: publisher.slug for publisher in known}
    listed = region.stations(store(), site().stations) if region.radius <= limits.WEB_CRAWL_MILES else []
    found = []
    every: list[Publisher | Station] = [*known, *(each for each in listed if each.key not in slugs)]
    for outlet, *_ in by_outlet(every):
        miles = region.miles_to(outlet.latitude, outlet.longitude)
        if miles is not None and miles <= region.radius:
            point = outlet.latitude or 0, outlet.longitude or 0
            pin = Pin("station", outlet.name, *point, slugs.get(outlet.key), town=outlet.city)
            found.append(Outlet(pin, miles))
    return sorted(found, key=lambda outlet: (round(outlet.miles), not outlet.pin.slug, outlet.pin.name))


def draw(region: Region, places: dict[Place, list[Entry]], stations: Sequence[Outlet], pixels: int) -> maps.Map:
    centre = region.centre
    pins = [outlet.pin for outlet in stations]
    for place, entries in places.items():
        ids = tuple(entry.article.id or "" for entry in entries)
        pins.append(Pin("stories", place.name.partition(",")[0], place.latitude, place.longitude, stories=ids))
    if region.radius <= limits.WEB_CRAWL_MILES:
        towns = towns_near(centre.latitude, centre.longitude, region.radius)
        spread = towns[:: len(towns) // _MOST_TOWNS + 1]
        pins += [Pin("town", town.city or town.name, town.latitude, town.longitude) for town in spread]
    return maps.lay_out(centre.latitude, centre.longitude, region.radius, pins, site().tiles, pixels)


def beside(entries: Sequence[Entry], region: Region | None, *, stations: bool) -> maps.Map | None:
    """The small map of a page's stories. Without a region it shows wherever they are."""
    places = by_place(entries)
    shown = region or fitted(places)
    if not shown or not (places or stations):
        return None
    nearby = stations and shown.radius <= limits.WEB_CRAWL_MILES
    return draw(shown, places, outlets(shown) if nearby else [], NARROW)
