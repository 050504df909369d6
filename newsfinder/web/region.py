"""A centre and a radius, and the stations in them."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from newsfinder.geo.areas import Area
from newsfinder.geo.distance import miles_between
from newsfinder.geo.places import Place, lies_in, towns_near, whole_area
from newsfinder.items import NEWS_STATION_KINDS, Station
from newsfinder.stations import choice, select
from newsfinder.store import Store

_NEAR_A_TOWN_MILES = 10


@dataclass(frozen=True, slots=True)
class Region:
    centre: Place
    radius: float
    whole: Area | None = None  # the county or the state that it is; the radius then only takes that in

    @classmethod
    def around(cls, centre: Place, radius: float | None, default: float) -> Self:
        if area := whole_area(centre, radius):
            return cls(centre, math.ceil(area.radius), area)
        return cls(centre, radius or default)

    @property
    def name(self) -> str:
        centre = self.centre
        unnamed = not any(character.isalpha() for character in centre.name)
        if unnamed and (towns := towns_near(centre.latitude, centre.longitude, _NEAR_A_TOWN_MILES)):
            return f"a point near {towns[0].name}"
        return centre.name

    def __str__(self) -> str:
        if self.whole:
            return f"in {self.name}"
        miles = f"{round(self.radius, 1):g}"
        return f"within {miles} mile{'' if miles == '1' else 's'} of {self.name}"

    def miles_to(self, latitude: float | None, longitude: float | None) -> float | None:
        if latitude is None or longitude is None:
            return None
        return miles_between(self.centre.latitude, self.centre.longitude, latitude, longitude)

    def holds(self, latitude: float | None, longitude: float | None) -> bool:
        if self.whole and latitude is not None and longitude is not None:
            return lies_in(Place("", latitude, longitude), self.whole)
        miles = self.miles_to(latitude, longitude)
        return miles is not None and miles <= self.radius

    def stations(self, store: Store, file: Path | None) -> list[Station]:
        """Those that a crawl would visit, nearest first, as far as that is known without a download."""
        if self.whole or file:
            return choice.known_stations(store, self.centre, None if self.whole else self.radius, file=file)
        return select.listed(store, self.centre, self.radius, NEWS_STATION_KINDS)
