"""Which stations cover a place, and why each does."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from newsfinder.errors import InputError
from newsfinder.extract.text import plain
from newsfinder.geo import areas
from newsfinder.geo.areas import Area
from newsfinder.geo.distance import bounding_box, miles_between
from newsfinder.geo.naming import AreaNames
from newsfinder.geo.places import Place, whole_area
from newsfinder.items import NEWS_STATION_KINDS, STATION_KINDS, Link, Station
from newsfinder.stations import layers, off_region, reach, select
from newsfinder.stations.layers import Report
from newsfinder.stations.station_file import fill_zone
from newsfinder.store import Store, station_stories, stations
from newsfinder.wording import counted

DEFAULT_MILES = 30

# A station covers a place when this many of its own stored stories are about it, and they are this share of them all.
_FEWEST_STORIES, _SMALLEST_SHARE = 3, 0.02


@dataclass(frozen=True, slots=True)
class Choice:
    station: Station
    reason: str
    far: bool = False  # only its stories about the place are wanted
    in_range: bool = True  # it is within the radius, or in the county or state


def choose_stations(
    store: Store,
    centre: Place | None,
    radius: float | None,
    *,
    by_reach: bool = False,
    kinds: frozenset[str] | None = None,
    file: Path | None = None,
    report: Report,
    download: bool = True,
) -> list[Choice]:
    """The stations of `file`, or else of the directory, nearest first. InputError if there is none.

    With no centre, that is all of them. With no radius, a county or a state has those in it and those that reach into
    it. `by_reach` adds those that reach a town, and those whose stored stories are about the place, and leaves out any
    that never writes of its region. `kinds` is the news kinds by default.
    """
    kinds, miles = kinds or NEWS_STATION_KINDS, DEFAULT_MILES if radius is None else radius
    region = whole_area(centre, radius)
    if file:
        points = select.file_points(store, file, report, need_place=centre is not None)
    else:
        layers.load_shipped(store, report)
        if download:
            layers.load_public(store, report)
    if centre and (by_reach or region):
        area = centre.area or areas.at(centre.latitude, centre.longitude)
        covering = _by_stories(store, area) if by_reach and area else {}
        points = points if file else _directory_points(store, centre, area, miles, covering)
        candidates = _choices(centre, region, miles, points, kinds, covering, by_reach=by_reach)
    else:
        points = points if file else select.points_around(store, centre, miles)
        reason = f"within {miles:.4g} miles" if centre else "listed"
        candidates = (Choice(point, reason) for point in select.in_range(points, centre, miles, kinds))
    choices: dict[str, Choice] = {}
    for choice in candidates:
        choices.setdefault(choice.station.key, choice)
    found = select.present(store, sorted((each.station for each in choices.values()), key=_nearest_first), file=file)
    for station in found if file else ():
        fill_zone(station)
    if centre and by_reach:
        found = _in_their_regions(store, found, report)
    if not found:
        what = f"station of {file}" if file else "station"
        if centre and choices:
            raise InputError(f"no {what} that is left covers {centre.name}; `newsfinder stations health` says why")
        every = points if file else stations.every_point(store)
        raise InputError(select.none_in_range(every, centre, None if region else miles, kinds, what))
    return [choices[station.key] for station in found]


def known_stations(store: Store, centre: Place | None, radius: float | None, **options: Any) -> list[Station]:
    """As `choose_stations`, but it downloads and reports nothing, and the list may be empty."""
    with suppress(InputError):
        found = choose_stations(store, centre, radius, report=lambda _: None, download=False, **options)
        return [choice.station for choice in found]
    return []


def whole_area_fields(store: Store, centre: Place, area: Area, file: Path | None = None) -> dict[str, Any]:
    """The fields of a Query for a county's or a state's stories: those of the stations in it or reaching into it."""
    covering = known_stations(store, centre, None, kinds=frozenset(STATION_KINDS), file=file)
    return {"radius": area.radius, "within": area.key, "also_stations": [station.key for station in covering]}


def before_download(
    store: Store, centre: Place, radius: float | None, *, by_reach: bool, kinds: frozenset[str] | None, report: Report
) -> list[Choice]:
    """If the public lists are yet to be loaded, the choice that can be made without them; else none."""
    with suppress(InputError):
        if layers.public_is_due(store):
            return choose_stations(store, centre, radius, by_reach=by_reach, kinds=kinds, report=report, download=False)
    return []


def summary(centre: Place, radius: float | None, choices: Sequence[Choice]) -> str:
    inside = sum(choice.in_range for choice in choices)
    where = "in it" if whole_area(centre, radius) else f"within {DEFAULT_MILES if radius is None else radius:.4g} miles"
    line = f"{centre.name}: {counted(inside, 'station')} {where}"
    others = len(choices) - inside
    return f"{line}, and {others:,} that {'reaches' if others == 1 else 'reach'} it" if others else line


def worth_a_request(link: Link, area: Area) -> bool:
    """Whether what a far station's source says of a story names the area, so that its page should be read."""
    names = _names(area)
    return names.found_in(link.title, link.summary, link.url) or names.found_in(
        " | ".join(link.categories), plain(link.content or "")
    )


@lru_cache(maxsize=8)
def _names(area: Area) -> AreaNames:
    return AreaNames(area)


def _by_stories(store: Store, area: Area) -> dict[str, str]:
    """The key of each station whose stories cover the area -> the reason."""
    return {
        key: f"{count:,} of its stored stories are about {area.name}"
        for key, count, total in station_stories.about(store, area.key, fewest=_FEWEST_STORIES)
        if count >= total * _SMALLEST_SHARE
    }


def _directory_points(
    store: Store, centre: Place, area: Area | None, miles: float, covering: dict[str, str]
) -> list[Station]:
    around = max(miles, reach.MARKET_MILES, (area.radius if area else 0) + reach.BIG_CITY_MILES)
    box = bounding_box(centre.latitude, centre.longitude, around)
    return stations.points_in(store, box, or_state=area.state if area else None, or_keys=list(covering))


def _choices(
    centre: Place,
    region: Area | None,
    miles: float,
    points: list[Station],
    kinds: frozenset[str],
    covering: dict[str, str],
    *,
    by_reach: bool,
) -> Iterator[Choice]:
    """The better reasons first, and for each the nearer points. A station may come more than once."""
    placed, wanted = [], [point for point in points if select.is_of_kinds(point, kinds)]
    for point in points:
        if point.latitude is not None and point.longitude is not None:
            point.distance_miles = miles_between(centre.latitude, centre.longitude, point.latitude, point.longitude)
            placed.append(point)
    wanted.sort(key=_nearest_first)
    reaching, others = reach.Reach(centre, placed), []
    for point in wanted:
        if (distance := point.distance_miles) is not None:
            point.distance_miles = round(distance, 2)
            if reach.is_in(point, region) if region else distance <= miles:
                yield Choice(point, f"in {region.name}" if region else f"within {miles:.4g} miles")
            else:
                others.append(point)
    for point in others:
        if reason := reaching.reason(point):
            yield Choice(point, reason, far=by_reach, in_range=False)
    for point in wanted:
        if point.key in covering:
            yield Choice(point, covering[point.key], far=True, in_range=False)


def _nearest_first(station: Station) -> float:
    return float("inf") if station.distance_miles is None else station.distance_miles


def _in_their_regions(store: Store, found: list[Station], report: Report) -> list[Station]:
    reasons = off_region.reasons(store, [station.key for station in found])
    for station in found:
        if station.key in reasons:
            report(f"Left out {station.name}: {reasons[station.key]}.")
    return [station for station in found if station.key not in reasons]
