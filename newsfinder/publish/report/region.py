"""The town, county, state or circle that a report is on."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from newsfinder.errors import InputError
from newsfinder.geo import areas, gazetteer
from newsfinder.geo.areas import Area
from newsfinder.geo.distance import miles_between
from newsfinder.geo.names import STATES
from newsfinder.geo.places import Place, abroad, look_up
from newsfinder.items import Station
from newsfinder.stations import reach
from newsfinder.stations.centre import find_centre
from newsfinder.store import Store, report_rows

WIDEST_MILES = 250


@dataclass(frozen=True)
class Region:
    typed: str
    centre: Place
    area: Area | None  # None for a circle
    radius: float | None

    @classmethod
    def of(cls, typed: str, centre: Place, radius: float | None) -> Self:
        if radius is not None and radius > WIDEST_MILES:
            raise InputError(f"a report's radius is at most {WIDEST_MILES} miles; for more, report on each state")
        area = centre.area or areas.at(centre.latitude, centre.longitude) if radius is None else None
        region = cls(" ".join(typed.split()), centre, area, radius)
        if not region.places:
            reason = "widen the radius" if areas.at(centre.latitude, centre.longitude) else "a report is on a US place"
            raise InputError(f"no US town is known {region.words}; {reason}")
        return region

    @classmethod
    def find(cls, store: Store, typed: str, radius: float | None) -> Self:
        """The geocoder is not asked about a place that is known to be abroad."""
        if not look_up(typed) and (foreign := abroad(typed)):
            raise InputError(f"a report is on a US town, county or state, which {foreign.label} is not")
        return cls.of(typed, find_centre(store, typed), radius)

    @property
    def name(self) -> str:
        if self.area:
            return self.area.label
        return f"{self.radius:.4g} miles around {self.centre.name}" if self.radius else self.centre.name

    @property
    def words(self) -> str:
        """To follow "stations"."""
        return f"within {self.radius:.4g} miles of {self.centre.name}" if self.radius else f"in {self.name}"

    @property
    def kind(self) -> str:
        return self.area.kind if self.area else "radius"

    @cached_property
    def places(self) -> list[Area]:
        """The counties of a state, or else the towns. Largest first."""
        if self.area and self.area.kind == "state":
            return areas.counties_of(self.area)
        if self.area:
            towns = [self.area] * (self.area.kind == "town") + areas.towns_of(self.area) or [self.area]
        else:
            box = gazetteer.towns_in_box(self.centre.latitude, self.centre.longitude, self.radius or 0)
            towns = sorted(filter(self._in_circle, box), key=lambda town: (-town.population, town.name))
        by_key: dict[str, Area] = {}
        for town in towns:
            by_key.setdefault(town.key, town)
        return list(by_key.values())

    def _in_circle(self, point: Area | Station) -> bool:
        if point.latitude is None or point.longitude is None or self.radius is None:
            return False
        miles = miles_between(self.centre.latitude, self.centre.longitude, point.latitude, point.longitude)
        return miles <= self.radius

    def holds(self, station: Station) -> bool:
        if not self.area:
            return self._in_circle(station)
        if self.area.kind == "state" and station.state in STATES:
            return station.state == self.area.state
        return self.area.key in home_keys(station)

    def stories_about(self, store: Store) -> set[int]:
        """A circle has its towns' stories, and those about a whole county whose middle lies in it."""
        if self.area:
            return report_rows.about(store, [self.area.key])
        found = report_rows.about(store, [town.key for town in self.places])
        for county in map(areas.county, {town.county or "" for town in self.places}):
            if county and self._in_circle(county):
                found |= report_rows.about(store, [county.key]) - report_rows.about_parts(store, county.key)
        return found


def home_keys(station: Station) -> set[str]:
    """The keys of the station's town, and of the areas that hold it."""
    town = reach.town_of(station)
    return {town.key, *(parent.key for parent in areas.parents(town))} if town else set()
