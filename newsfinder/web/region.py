"""A centre and a radius, and the stations in them."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from newsfinder.errors import InputError
from newsfinder.geo.distance import miles_between
from newsfinder.geo.places import Place, towns_near
from newsfinder.items import NEWS_STATION_KINDS, Station
from newsfinder.stations import select
from newsfinder.store import Store

_NEAR_A_TOWN_MILES = 10


@dataclass(frozen=True, slots=True)
class Region:
    centre: Place
    radius: float

    @property
    def name(self) -> str:
        centre = self.centre
        unnamed = not any(character.isalpha() for character in centre.name)
        if unnamed and (towns := towns_near(centre.latitude, centre.longitude, _NEAR_A_TOWN_MILES)):
            return f"a point near {towns[0].name}"
        return centre.name

    def __str__(self) -> str:
        miles = f"{round(self.radius, 1):g}"
        return f"within {miles} mile{'' if miles == '1' else 's'} of {self.name}"

    def miles_to(self, latitude: float | None, longitude: float | None) -> float | None:
        if latitude is None or longitude is None:
            return None
        return miles_between(self.centre.latitude, self.centre.longitude, latitude, longitude)

    def holds(self, latitude: float | None, longitude: float | None) -> bool:
        miles = self.miles_to(latitude, longitude)
        return miles is not None and miles <= self.radius

    def stations(self, store: Store, file: Path | None) -> list[Station]:
        """Those that a crawl would visit, nearest first, as far as that is known without a download."""
        if not file:
            return select.listed(store, self.centre, self.radius, NEWS_STATION_KINDS)
        with suppress(InputError):  # none is in range
            return select.select_stations(store, self.centre, self.radius, file=file, report=lambda _: None)
        return []
