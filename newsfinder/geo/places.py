"""Places as people type them, offline."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import lru_cache

from newsfinder import limits
from newsfinder.errors import InputError
from newsfinder.geo import areas, gazetteer, towns
from newsfinder.geo.areas import Area
from newsfinder.geo.coordinates import parse_point, split_pair
from newsfinder.geo.distance import miles_between
from newsfinder.geo.names import state_code, town_key, words
from newsfinder.geo.towns import Town

SAME_PLACE_MILES = 25  # namesakes this close, such as the two Kansas Cities, need no choosing between
_CANDIDATES_SHOWN = 8
_CITY_PEOPLE = 55_000
_PEOPLE_A_CODE = 500  # a guess for a post town whose population is not known
_WORLD_CITY = 1_000_000  # people: a small US namesake of such a city needs its state

_COUNTRY = re.compile(r"[\s,]+(?:u\.?s\.?(?:a\.?)?|united states(?: of america)?)$", re.IGNORECASE)
_ZIP = re.compile(r"(?:(\D*?)[\s,]+)?(\d{5})(?:[- ]?\d{4})?", re.ASCII)
_FIPS = re.compile(r"(?i)fips[: ] ?(\d{5})", re.ASCII)
_COUNTY_FORMS = ("County", "Parish", "Borough", "Census Area", "City and Borough", "Municipio", "Planning Region")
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
    area: Area | None = field(default=None, compare=False, repr=False)  # if the gazetteer has it


class AmbiguousPlace(InputError):
    def __init__(self, text: str, candidates: Sequence[Place], advice: str = "") -> None:
        shown = "; ".join(place.name for place in candidates[:_CANDIDATES_SHOWN])
        more = f" and {len(candidates) - _CANDIDATES_SHOWN} more" if len(candidates) > _CANDIDATES_SHOWN else ""
        advice = advice or "Add the state or the country, or give a ZIP code"
        super().__init__(f"{text!r} could be {shown}{more}. {advice}")
        self.candidates = candidates


def place_of(area: Area) -> Place:
    city = area.name if area.kind == "town" else None
    return Place(area.label, area.latitude, area.longitude, city, area.state or None, area)


def whole_area(centre: Place | None, radius: float | None) -> Area | None:
    """The county or the state that is meant as a whole, because it was named without a radius."""
    return centre.area if centre and centre.area and centre.area.bounds and radius is None else None


def lies_in(place: Place, area: Area) -> bool:
    found = area_of(place)
    return bool(found and areas.holds(area, found))


@lru_cache(maxsize=8192)
def area_of(place: Place) -> Area | None:
    """The area that a stored place stands for: the one of that name at that point, or else the town there."""
    name, _, state = place.name.rpartition(", ")
    for town in towns.named(name, state) if state else ():  # most are a town's label, and some have namesakes
        if miles_between(place.latitude, place.longitude, town.latitude, town.longitude) < SAME_PLACE_MILES:
            return town
    with suppress(InputError):
        named = look_up(place.name)
        area = named.area if named else abroad(place.name)
        if area and (
            area.kind == "country" or areas.miles_to(area, place.latitude, place.longitude) < SAME_PLACE_MILES
        ):
            return area
    return areas.at(place.latitude, place.longitude)


def towns_near(lat: float, lon: float, miles: float) -> list[Place]:
    """The US towns within `miles`, nearest first."""
    return [place_of(town) for town in towns.around(lat, lon, miles)]


@lru_cache(maxsize=8192)
def town_in(name: str, state: str) -> Town | None:
    """The town, also where "City of", "Township" or the like is added to its name or left out."""
    bare = re.sub(
        r"^(?:(?:city|town|village|borough) of|the) | (?:city|township|twp|borough|village)$", "", " ".join(words(name))
    )
    township = re.sub(r"^(?:charter )?township of | charter (?:township|twp)$", "", " ".join(words(name)))
    spellings = name, bare, f"{name} City", f"{township} Township"
    return next((found[0] for spelling in spellings if (found := towns.named(spelling, state))), None)


def look_up(text: str) -> Place | None:
    """The US town, county, state or ZIP code that `text` names, or None. AmbiguousPlace where several have a claim."""
    text = unicodedata.normalize("NFKC", text).strip(" ,.\"'“”")
    in_the_us, text = bool(_COUNTRY.search(text)), _COUNTRY.sub("", text)
    if found := _ZIP.fullmatch(text) if not _FIPS.fullmatch(text) else None:
        return _zip_code(found[2], found[1] or "")
    area = _coded(text) or _named(_NICKNAMES.get(town_key(text), text), in_the_us)
    return place_of(area) if area else None


def resolve(text: str) -> Area:
    """The area that the user means, offline: also a country, a large city abroad, or the town at a point."""
    text = " ".join(text.encode(errors="replace").decode().split())[: limits.QUERY_CHARS]
    if pair := split_pair(text):
        area = areas.at(*parse_point(*pair))
    else:
        area = None if state_code(text) else areas.country(text) or areas.by_key(text)  # "mt" is not Malta
        if not area and (place := look_up(text)):
            area = place.area or areas.at(place.latitude, place.longitude)
    if area := area or abroad(text):
        return area
    guesses = " or ".join(similar(text))
    advice = f"Did you mean {guesses}?" if guesses else 'Try a town or a county with its state, such as "Kent, WA"'
    raise InputError(f"the place {text[:100]!r} was not found. {advice}")


def abroad(text: str) -> Area | None:
    """A country, or a large city outside the US with or without its country."""
    name, _, rest = text.partition(",")
    if not rest and (country := areas.country(name)):
        return country
    inside = areas.country(rest.rpartition(",")[2])
    cities = (area for area in gazetteer.with_key(town_key(name)) if area.form == gazetteer.FOREIGN_CITY)
    return next((city for city in cities if not rest or (inside and inside.country == city.country)), None)


def _coded(text: str) -> Area | None:
    if found := _FIPS.fullmatch(text):
        if not (county := areas.county(found[1])):
            raise InputError(f"{found[1]} is not the FIPS code of a county")
        return county
    return areas.by_key(text) if text.startswith("us/") else None


def _named(text: str, in_the_us: bool) -> Area | None:
    if town_key(text) == "washington":
        raise InputError("'Washington' could be the city or the state. Write Washington, DC or Washington State")
    # The state is meant, not a village that bears its name.
    if code := state_code(re.sub(r"(?i)^(?:the )?(?:state|commonwealth) of ", "", text)):
        return areas.state(code)
    # "Port Washington" is a town's whole name before it is Port, in Washington.
    whole = [] if "," in text else _counties(text) or towns.named(text)
    if not any(area.standing == towns.POSTAL for area in whole):
        for name, state in _splits(text):
            if area := _in_state(name, state, text):
                return area
    if whole and whole[0].kind == "county" and len(whole) > 1:
        raise AmbiguousPlace(text, [place_of(county) for county in whole])
    if not whole and (code := state_code(re.sub("(?i) state$", "", text))):
        return areas.state(code)
    if len(whole) == 1 and whole[0].form in (gazetteer.COUNTY, gazetteer.TOWNSHIP):
        return whole[0]
    return _choose(text, whole, None if in_the_us else abroad(text))


def _counties(name: str, state: str | None = None) -> list[Area]:
    """Also as "Boone Co." and "County of Boone", and with County for a parish or a borough."""
    plain = " ".join(words(name))
    bare = re.sub(r"^(?:county|parish) of | (?:co|county|parish)$", "", plain)
    for spelling in (plain, *(f"{bare} {form}" for form in _COUNTY_FORMS if bare != plain)):
        namesakes = gazetteer.with_key(town_key(spelling))
        if found := [area for area in namesakes if area.kind == "county" and state in (None, area.state)]:
            # "Richmond city" is Virginia's Richmond as a county, but Carson City is first of all a town.
            return [] if plain.endswith("city") and (not state or towns.named(name, state)) else found
    return []


def _in_state(name: str, state: str, text: str) -> Area | None:
    if counties := _counties(name, state):
        return counties[0]
    parts = name.split()
    for cut in range(1, len(parts) - 1):  # "Hanover Township, Lehigh County, PA" and "Ballard, Seattle, WA"
        inner, outer = " ".join(parts[:cut]), " ".join(parts[cut:])
        for parent in _counties(outer, state) or towns.named(outer, state):
            for part in (*towns.named(inner, state), *towns.named(f"{inner} Township", state)):
                if areas.holds(parent, part) and not towns.named(name, state):
                    return part
    if not (town := town_in(name, state)):
        return next(iter(_counties(f"{name} County", state)), None)
    namesakes = towns.named(town.name, state)
    if town.form == gazetteer.TOWNSHIP and len(namesakes) > 1:
        labels = (f"{one.name}, {areas.parents(one)[0].name}, {state}" for one in namesakes)
        places = [replace(place_of(one), name=label) for one, label in zip(namesakes, labels, strict=True)]
        raise AmbiguousPlace(text, places, "Add the county, or give a ZIP code")
    return town


def similar(text: str) -> list[str]:
    """Towns, counties and states that `text` may be a misspelling of."""
    name, state = next(_splits(text), (text, None))
    larger_last = sorted(towns.post_towns(state), key=lambda town: town.population)
    labels = {town.name.lower(): town.label for town in larger_last if state or town.population > 5000}
    larger = areas.counties_of(area) if state and (area := areas.state(state)) else gazetteer.coded("US-")
    labels |= {area.name.lower(): area.label for area in larger}
    return [labels[match] for match in get_close_matches(name.lower(), labels, n=3, cutoff=0.8)]


def _splits(text: str) -> Iterator[tuple[str, str]]:
    """Each way to read `text` as a town and a state, longest state first: West Virginia before Virginia."""
    parts = words(text)
    for cut in range(max(1, len(parts) - 3), len(parts)):
        if state := state_code(" ".join(parts[cut:])):
            yield " ".join(parts[:cut]), state


def _people(town: Town) -> int:
    return town.population or (_PEOPLE_A_CODE * town.size if town.standing != towns.INFORMAL else 0)


def _choose(text: str, namesakes: list[Town], foreign: Area | None) -> Town | None:
    known = sorted((town for town in namesakes if _people(town)), key=lambda town: -_people(town))
    if not (known := known or [town for town in namesakes if town.form != gazetteer.ALIAS]):
        return None
    first = known[0]
    if foreign and foreign.population >= _WORLD_CITY and _people(first) < _CITY_PEOPLE:
        raise AmbiguousPlace(text, [place_of(area) for area in (foreign, *known)])
    for other in known[1:]:
        # Seattle needs no state. But Portland, Maine is a city in its own right, at a ninth of the other's size.
        outweighed = _people(first) >= max(1, _people(other)) * (12 if other.population >= _CITY_PEOPLE else 5)
        if not outweighed and miles_between(*first[2:4], *other[2:4]) > SAME_PLACE_MILES:
            raise AmbiguousPlace(text, [place_of(town) for town in known])
    return first


def _zip_code(code: str, before: str) -> Place | None:
    """`before` is the town or state ahead of the code. If it does not fit, the code may be another country's."""
    import zipcodes

    for found in zipcodes.matching(code):  # type: ignore[no-untyped-call]
        fits = not before or state_code(before) == found["state"] or town_key(before) == town_key(found["city"])
        if (fits or any(state == found["state"] for _, state in _splits(before))) and float(found["lat"] or 0):
            town = town_in(found["city"], found["state"])
            city, state = town.name if town else found["city"], found["state"]
            return Place(f"{city}, {state} {code}", float(found["lat"]), float(found["long"]), city, state, town)
    if not before:
        raise InputError(f"{code} is not the ZIP code of a US place; for another country's postcode, add the country")
    return None
