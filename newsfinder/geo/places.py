"""Places by name or ZIP code, offline."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import lru_cache

from newsfinder.errors import InputError
from newsfinder.geo import towns
from newsfinder.geo.distance import miles_between
from newsfinder.geo.names import state_code, town_key, words
from newsfinder.geo.towns import Town

SAME_PLACE_MILES = 25  # namesakes this close, such as the two Kansas Cities, need no choosing between
_CANDIDATES_SHOWN = 8
_CITY_PEOPLE = 55_000

_COUNTRY = re.compile(r"[\s,]+(?:u\.?s\.?(?:a\.?)?|united states(?: of america)?)$", re.IGNORECASE)
_ZIP = re.compile(r"(?:(\D*?)[\s,]+)?(\d{5})(?:[- ]?\d{4})?", re.ASCII)
_NICKNAMES = {
    "nyc": "New York, NY", "newyorkcity": "New York, NY", "newyork": "New York, NY",
    "newyorkcityny": "New York, NY", "nycny": "New York, NY", "thebronx": "Bronx, NY",
    "la": "Los Angeles, CA", "sf": "San Francisco, CA", "philly": "Philadelphia, PA",
    "dc": "Washington, DC", "districtofcolumbia": "Washington, DC",
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class Place:
    name: str  # "Missoula, MT"
    latitude: float
    longitude: float
    city: str | None = field(default=None, compare=False)  # "Missoula"
    state: str | None = field(default=None, compare=False)


class AmbiguousPlace(InputError):
    def __init__(self, text: str, candidates: Sequence[Place]) -> None:
        shown = "; ".join(place.name for place in candidates[:_CANDIDATES_SHOWN])
        more = f" and {len(candidates) - _CANDIDATES_SHOWN} more" if len(candidates) > _CANDIDATES_SHOWN else ""
        super().__init__(f"{text!r} could be {shown}{more}. Add the state or the country, or give a ZIP code")
        self.candidates = candidates


def _place(town: Town) -> Place:
    return Place(town.label, town.latitude, town.longitude, town.name, town.state)


def towns_near(lat: float, lon: float, miles: float) -> list[Place]:
    """The US towns within `miles`, nearest first."""
    return [_place(town) for town in towns.around(lat, lon, miles)]


@lru_cache(maxsize=8192)
def town_in(name: str, state: str) -> Town | None:
    """The town, also where "City of", "Township" or the like is added to its name or left out."""
    if found := towns.named(name, state):
        return found[0]
    bare = re.sub(
        r"^(?:(?:city|town|village) of|the) | (?:city|township|twp|borough|village)$", "", " ".join(words(name))
    )
    return next(iter(towns.named(bare, state) or towns.named(f"{name} City", state)), None)


def look_up(text: str) -> Place | None:
    """The US town or ZIP code that `text` names, or None. AmbiguousPlace where several towns have a claim."""
    text = _COUNTRY.sub("", unicodedata.normalize("NFKC", text).strip(" ,.\"'“”"))
    if found := _ZIP.fullmatch(text):
        return _zip_code(found[2], found[1] or "")
    text = _NICKNAMES.get(town_key(text), text)
    if state_code(text):  # the state is meant, not a village that bears its name
        if town_key(text) != "washington":
            return None
        raise InputError("'Washington' could be Washington, DC or the state; for the state, name a town: Seattle, WA")
    # "Port Washington" is a town's whole name before it is Port, in Washington.
    whole = [] if "," in text else towns.named(text)
    if not any(town.standing == towns.POSTAL for town in whole):
        for name, state in _splits(text):
            if town := town_in(name, state):
                return _place(town)
    return _choose(text, whole)


def similar(text: str) -> list[str]:
    """Towns that `text` may be a misspelling of."""
    name, state = next(_splits(text), (text, None))
    larger_last = sorted(towns.post_towns(state), key=lambda town: town.population)
    labels = {town.name.lower(): town.label for town in larger_last if state or town.population > 5000}
    return [labels[match] for match in get_close_matches(name.lower(), labels, n=3, cutoff=0.8)]


def _splits(text: str) -> Iterator[tuple[str, str]]:
    """Each way to read `text` as a town and a state, longest state first: West Virginia before Virginia."""
    parts = words(text)
    for cut in range(max(1, len(parts) - 3), len(parts)):
        if state := state_code(" ".join(parts[cut:])):
            yield " ".join(parts[:cut]), state


def _choose(text: str, namesakes: list[Town]) -> Place | None:
    if not (known := [town for town in namesakes if town.population]):
        return None
    first = known[0]
    for other in known[1:]:
        # Seattle needs no state. But Portland, Maine is a city in its own right, at a ninth of the other's size.
        outweighed = first.population >= other.population * (12 if other.population >= _CITY_PEOPLE else 5)
        if not outweighed and miles_between(*first[2:4], *other[2:4]) > SAME_PLACE_MILES:
            raise AmbiguousPlace(text, [_place(town) for town in known])
    return _place(first)


def _zip_code(code: str, before: str) -> Place | None:
    """`before` is the town or state ahead of the code. If it does not fit, the code may be another country's."""
    import zipcodes

    for found in zipcodes.matching(code):  # type: ignore[no-untyped-call]
        fits = not before or state_code(before) == found["state"] or town_key(before) == town_key(found["city"])
        if (fits or any(state == found["state"] for _, state in _splits(before))) and float(found["lat"] or 0):
            town = town_in(found["city"], found["state"])
            city, state = town.name if town else found["city"], found["state"]
            return Place(f"{city}, {state} {code}", float(found["lat"]), float(found["long"]), city, state)
    if not before:
        raise InputError(f"{code} is not the ZIP code of a US place; for another country's postcode, add the country")
    return None
