"""How likely a story is to name a place.

A place's salience is the logarithm of its population times its affinity, which is 1 at the station and falls with the
distance from it and from the story's other places. A village next door and a metropolis far away both come to about 6.
"""

from collections.abc import Iterable
from functools import lru_cache
from math import cos, exp, log, radians

from newsfinder.geo import areas, gazetteer
from newsfinder.geo.areas import Area
from newsfinder.geo.gazetteer import ALIAS, COUNTRY, COUNTY, NEIGHBOURHOOD, STATE
from newsfinder.geo.name_words import SHORT_NAMES

Bearer = tuple[Area, float]  # a place that bears a name, and the population by which it counts

LARGER = (STATE, COUNTRY)
# The affinity of all that lies in the station's state or in a state or a country that is named; in a country whose
# people are named; and anywhere else.
NAMED, HINTED, ANYWHERE = 0.03, 0.008, 0.0003

_REACH_MILES = 35  # affinity has fallen to a third here
_REACHES_A_DEGREE_SQUARED = (69 / _REACH_MILES) ** 2
_MOST_WITHOUT_POINTS = NAMED + 8 * ANYWHERE
_MOST_POINTS = 6
_NEIGHBOUR, _NEIGHBOURS_LEAD = 0.3, 2  # the least affinity of a town that is one, and what it gains on a city abroad
_FAMOUS_NEIGHBOURHOOD = 110_000  # people
_GUESSED_PEOPLE = {gazetteer.MUNICIPALITY: 500, gazetteer.COMMUNITY: 300, ALIAS: 60, gazetteer.TOWNSHIP: 300}
_TOWNSHIP_STATES = ("PA", "NJ", "MI")  # where a township is spoken of as a town is, without the word


def _people(area: Area) -> float:
    if area.population or area.city:
        return area.population or 3000
    return _GUESSED_PEOPLE.get(area.form, 2000) * (1 if area.standing == gazetteer.INFORMAL else 4)


@lru_cache(maxsize=4096)
def bearers(key: str) -> tuple[Bearer, ...]:
    """The places that a name may mean, those that have just that name first."""
    key = SHORT_NAMES.get(key, key)
    if key == "washingtondc":
        return tuple(bearer for bearer in bearers("washington") if bearer[0].state == "DC")
    if key in ("washingtonstate", "newyorkstate"):
        return tuple(bearer for bearer in bearers(key.removesuffix("state")) if bearer[0].form == STATE)
    # "Alexandria City" is the town, not the county that it also is. Postal names include those of universities.
    namesakes = (area for area in gazetteer.with_key(key) if not area.name.endswith((" city", " University")))
    found = [(area, _people(area)) for area in namesakes if not area.name.startswith("University of ")]
    if code := areas.COUNTRY_CODES.get(key):  # by another name, or by that of a part
        country = gazetteer.by_code(code)
        found.append((country, _people(country) / (1 if code == "US" else 10)))
    for township in gazetteer.with_key(f"{key}twp"):
        found.append((township, _people(township) * (0.5 if township.state in _TOWNSHIP_STATES else 0.05)))
    return tuple(found)


class Context:
    """What makes one bearer of a name likelier than another."""

    def __init__(self) -> None:
        self.states: dict[str, float] = {}  # their affinities
        self.countries: dict[str, float] = {}
        self._points: list[tuple[float, float, float, float, str]] = []
        self._weight = 0.0  # of all the points

    def add_point(self, latitude: float, longitude: float, weight: float, state: str) -> None:
        if len(self._points) < _MOST_POINTS:
            self._points.append((latitude, longitude, cos(radians(latitude)), weight, state))
            self._weight += weight

    def add(self, area: Area, weight: float) -> None:
        """A place that the story names. `weight` is 1 for one that counts as much as the station's."""
        if area.country != "US":
            self.countries[area.country] = NAMED
        elif area.state:
            affinity = NAMED * (1 if area.form == STATE else weight)
            self.states[area.state] = max(affinity, self.states.get(area.state, 0))
        if area.form not in LARGER:
            self.add_point(area.latitude, area.longitude, weight, area.state)

    def salience(self, area: Area, people: float) -> float:
        form, state = area.form, area.state
        affinity = self.states.get(state, 0.0) if state else self.countries.get(area.country, 0.0)
        if form == STATE:
            return 8.5 + 100 * affinity
        if form == COUNTRY:
            return 0.45 * log(people) + min(list(self.countries.values()).count(NAMED), 2) + 130 * affinity
        if form == COUNTY:
            affinity += ANYWHERE / 5  # a county elsewhere comes with its state
        elif form == ALIAS or (form == NEIGHBOURHOOD and people < _FAMOUS_NEIGHBOURHOOD):
            affinity = (affinity + ANYWHERE) / 30
        elif state:  # a large city is known beyond its size
            affinity += ANYWHERE * (1 + people / 150_000 if people < 1e6 else 8)
        else:
            affinity += ANYWHERE * (1 + min(people, 1e6) / 500_000) * min(1, 3e6 / people)
        its_latitude, its_longitude = area.latitude, area.longitude
        for latitude, longitude, narrowing, weight, its_state in self._points:
            if -6 < (east := its_longitude - longitude) < 6 and -4 < (north := its_latitude - latitude) < 4:
                spread = 1 + (north * north + (east * narrowing) ** 2) * _REACHES_A_DEGREE_SQUARED
                affinity += weight / spread ** (5 if form == ALIAS else 1.5 if state == its_state else 2.2)
        return log(people * affinity)

    def best(self, candidates: Iterable[Bearer], name: str = "", *, civic: bool = False) -> tuple[float, Area | None]:
        """The most salient, with its salience. `name` is as the story spells it.

        To a paper 20 miles from Paris, Missouri, "Paris" is that town, unless the story speaks of France.
        """
        candidates = tuple(candidates)
        salience, area = self._most_salient(candidates, name, civic=civic)
        if area and area.form == gazetteer.FOREIGN_CITY and area.country not in self.countries:
            towns = (one for one in candidates if one[0].form == gazetteer.MUNICIPALITY)
            near = [one for one in towns if self.salience(*one) > log(one[1] * _NEIGHBOUR)]
            if (neighbour := self._most_salient(near, name, civic=civic))[0] > salience - _NEIGHBOURS_LEAD:
                return neighbour
        return salience, area

    def _most_salient(self, candidates: Iterable[Bearer], name: str, *, civic: bool) -> tuple[float, Area | None]:
        best: tuple[float, Area | None] = -99, None
        # Most names have many small bearers, which could not win even if they lay at every point of the story.
        most_affinity, best_product = _MOST_WITHOUT_POINTS + self._weight, 0.0
        for area, people in candidates:
            if people * most_affinity <= best_product and area.form not in LARGER:
                continue
            if (salience := self.salience(area, people)) > best[0]:
                if civic and (area.form == STATE or not area.state):
                    salience -= 1.5  # "Nevada police" are a town's
                if name and (" " in name) != (" " in area.name) and len(area.name) - len(name) in (-1, 1):
                    salience -= 3  # East Hampton is not Easthampton
                if salience > best[0]:
                    best, best_product = (salience, area), exp(salience)
        return best
