"""Which place each name in a story means, if any.

A place's salience is the logarithm of its population times its affinity: how close it is to the station and to the
story's other places. Of a name's bearers the most salient is meant. It counts as named if its salience and the words
around the name outweigh the chance that the name is an ordinary word or a person's.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from math import cos, log, radians
from typing import NamedTuple

from newsfinder.geo import areas, gazetteer, lexicon
from newsfinder.geo import name_words as w
from newsfinder.geo.areas import Area
from newsfinder.geo.datelines import Dateline, datelines
from newsfinder.geo.mentions import Cue, Mention, find_mentions
from newsfinder.geo.names import town_key
from newsfinder.geo.places import Place, area_of

_THRESHOLD = 5.0
_CUE_WEIGHTS = {
    Cue.LONGER_NAME: -2.5, Cue.NONE: 0.0, Cue.WEAK: 1.5, Cue.LISTED: 3.0, Cue.PREPOSITION: 4.0, Cue.CIVIC: 4.0,
    Cue.SEAT: 5.0, Cue.DATELINE: 6.0,
}  # fmt: skip
_SURE = 3.0  # a cue of this weight names the place even in a story with a person of that name
_REACH_MILES = 35  # affinity is 1 at the station, and a third of that this far away
_FAMOUS_NEIGHBOURHOOD = 110_000  # people
_LARGER = (gazetteer.STATE, gazetteer.COUNTRY)
_SAME_STATE, _NAMED_STATE, _NAMED_COUNTRY, _ANYWHERE = 0.03, 0.03, 0.03, 0.0003
_GUESSED_PEOPLE = {gazetteer.MUNICIPALITY: 500, gazetteer.COMMUNITY: 300, gazetteer.ALIAS: 60, gazetteer.TOWNSHIP: 300}
_INITIALS = {"us", "uk", *w.SHORT_NAMES}
_TOWNSHIP_STATES = ("PA", "NJ", "MI")  # where a township is spoken of as a town is, without the word


@dataclass(slots=True)
class NamedPlace:
    area: Area
    mentions: list[Mention] = field(default_factory=list)


class Reading(NamedTuple):
    places: list[NamedPlace]  # in the order of the text
    dateline: Dateline | None
    dateline_area: Area | None


class _Context:
    """What makes one bearer of a name likelier than another."""

    def __init__(self) -> None:
        self.points: list[tuple[float, float, float, float, str]] = []
        self.regions: dict[str, float] = {}  # by a state's code, a county's, or a country's after a slash

    def add_point(self, latitude: float, longitude: float, weight: float, state: str) -> None:
        if len(self.points) < 6:
            self.points.append((latitude, longitude, cos(radians(latitude)), weight, state))

    def add(self, area: Area, weight: float) -> None:
        if area.country != "US":
            self.raise_to(f"/{area.country}", _NAMED_COUNTRY)
        elif area.state:
            self.raise_to(area.state, _NAMED_STATE * (1 if area.kind == "state" else min(1, weight)))
        if area.kind in ("town", "county"):
            self.add_point(area.latitude, area.longitude, weight, area.state)

    def raise_to(self, region: str, affinity: float) -> None:
        self.regions[region] = max(affinity, self.regions.get(region, 0))

    def salience(self, area: Area, people: float) -> float:
        form, state = area.form, area.state
        if form == gazetteer.STATE:
            return 8.5 + 100 * self.regions.get(state, 0)
        if form == gazetteer.COUNTRY:
            abroad = sum(region[0] == "/" for region in self.regions)
            return 0.45 * log(people) + min(abroad, 2) + 2 * (f"/{area.country}" in self.regions)
        affinity = self.regions.get(state or f"/{area.country}", 0.0) if form != gazetteer.ALIAS else 0.0
        if form == gazetteer.COUNTY:
            affinity += _ANYWHERE / 5  # a county elsewhere comes with its state
        elif form == gazetteer.NEIGHBOURHOOD and people < _FAMOUS_NEIGHBOURHOOD:
            affinity = (affinity + _ANYWHERE) / 10
        else:
            affinity += _ANYWHERE * (1 + min(people, 1e6) / (150_000 if state else 500_000))
        for latitude, longitude, narrowing, weight, its_state in self.points:
            if -4 < (north := area.latitude - latitude) < 4 and -6 < (east := area.longitude - longitude) < 6:
                spread = 1 + (north * north + (east * narrowing) ** 2) * (69 / _REACH_MILES) ** 2
                affinity += weight / spread ** (5 if form == gazetteer.ALIAS else 1.5 if state == its_state else 2.2)
        return log(people * affinity)


def _people(area: Area) -> float:
    return area.population or _GUESSED_PEOPLE.get(area.form, 2000) * (4 if area.standing != gazetteer.INFORMAL else 1)


@lru_cache(maxsize=2048)
def _bearers(key: str) -> tuple[tuple[Area, float], ...]:
    """The areas that a name may mean, each with the population by which it counts."""
    key = w.SHORT_NAMES.get(key, key)
    if key in ("washingtondc", "washingtonstate", "newyorkstate"):
        found = gazetteer.with_key(key.removesuffix("dc").removesuffix("state"))
        return tuple((a, _people(a)) for a in found if (a.state == "DC" if key[-1] == "c" else a.kind == "state"))
    # "Alexandria City" is the town, not the county that it also is. Postal names include those of universities.
    namesakes = (area for area in gazetteer.with_key(key) if not area.name.endswith((" city", " University")))
    bearers = [(area, _people(area)) for area in namesakes if not area.name.startswith("University of ")]
    if code := areas.COUNTRY_CODES.get(key):  # by another name, or a part of it
        country = gazetteer.by_code(code)
        bearers.append((country, _people(country) / (1 if code == "US" else 10)))
    for township in gazetteer.with_key(f"{key}twp"):
        bearers.append((township, _people(township) * (0.5 if township.state in _TOWNSHIP_STATES else 0.05)))
    return tuple(bearers)


@lru_cache(maxsize=4096)
def _doubt(name: str) -> float:
    """How much evidence it takes to make up for the name's other uses."""
    word = name.lower()
    if word in w.ONLY_WITH_A_STATE or (len(name) < 3 and not (name.isupper() and word in _INITIALS)):
        return 99
    if word in w.ALSO_ORDINARY:
        return 5
    if " " in word:
        return 1.5 if all(map(lexicon.is_ordinary, word.split())) and not word.endswith(("county", "township")) else 0
    if lexicon.is_ordinary(word) and name != "US":
        return 5.5
    return 3 if lexicon.is_first_name(word) or lexicon.is_surname(word) else 0


def _best(
    bearers: Iterable[tuple[Area, float]], context: _Context, civic: bool = False, spelt: str = ""
) -> tuple[float, Area | None]:
    best: tuple[float, Area | None] = -99, None
    for area, people in bearers:
        if (salience := context.salience(area, people)) > best[0]:
            if civic and area.form in _LARGER:
                salience -= 1  # "Nevada police" are a town's
            if spelt and (" " in spelt) != (" " in area.name) and len(area.name) - len(spelt) in (-1, 1):
                salience -= 3  # East Hampton is not Easthampton
            if salience > best[0]:
                best = salience, area
    return best


def _qualified(mention: Mention, context: _Context) -> Area | None:
    region = mention.within
    for key in (mention.key, mention.shorter, f"{mention.key}county"):
        bearers = [
            (area, people)
            for area, people in _bearers(key)
            if region and area.form not in _LARGER and (area.state, area.country) == (region.state, region.country)
        ]
        if bearers:
            return _best(bearers, context)[1]
    return None


def _city_or_state(
    key: str, mentions: Sequence[Mention], text: str, home: Area | None, context: _Context
) -> Area | None:
    """New York and Washington, which no population can decide."""
    code = "NY" if key == "newyork" else "WA"
    city = _bearers("washingtondc")[0][0] if code == "WA" else next(a for a, _ in _bearers(key) if a.kind == "town")
    if mentions[0].cue is Cue.DATELINE and mentions[0].name.isupper():
        local = _best(((a, n) for a, n in _bearers(key) if a.form == gazetteer.MUNICIPALITY and a != city), context)
        return local[1] if local[0] > 8.5 else city
    around = " ".join(text[max(0, one.start - 14) : one.end + 12].lower() for one in mentions)
    if any(
        word in around for word in ("state", " gov", "lawmakers", "legislat", "western", "eastern", "university of")
    ):
        return areas.state(code)
    if home and home.state == code:
        return city if areas.holds(city, home) else areas.state(code)
    local = _best(((a, n) for a, n in _bearers(key) if a.form == gazetteer.MUNICIPALITY and a != city), context)
    if local[0] > 8:
        return local[1]
    return areas.state(code) if code == "WA" and context.regions.keys() & {"WA", "OR", "ID"} else city


def _choose(mentions: list[Mention], context: _Context, home: Area | None) -> tuple[float, Area | None]:
    """By how much the evidence passes the threshold, and the place that the mentions of one name mean."""
    first = mentions[0]
    cues = {mention.cue for mention in mentions}
    weight = max(map(_CUE_WEIGHTS.__getitem__, cues))
    doubt = min(_doubt(mention.name) for mention in mentions)
    bearers = _bearers(first.key)
    if Cue.SEAT in cues:
        bearers += tuple((area, people / 3) for area, people in _bearers(f"{first.key}county"))
        bearers = tuple(pair for pair in bearers if pair[0].state in context.regions or pair[0].form in _LARGER)
    salience, area = _best(bearers, context, Cue.CIVIC in cues or Cue.DATELINE in cues, first.name)
    if first.shorter and salience < 4.5 and (whole := _best(_bearers(first.shorter), context))[0] > salience + 2:
        salience, area = whole
        doubt = _doubt(area.name) if area else doubt
    if area and (area.form in _LARGER or area.population > 250_000) and area.name not in ("Jordan", "Chad", "Turkey"):
        doubt = min(doubt, 1) + (3 if area.form == gazetteer.FOREIGN_CITY and weight < 0 else 0)
    elif weight <= 0 and area != home and lexicon.is_first_name(first.name):
        doubt += 3.5
    return salience + weight - doubt - _THRESHOLD + min(len(mentions) - 1, 2) * 0.3, area


def _usable(mentions: list[Mention], in_capitals_until: int) -> list[Mention]:
    """Where a story has a person of the name, the bare name is that person's too."""
    name, key = mentions[0].name, mentions[0].key
    usable = [mention for mention in mentions if mention.cue in _CUE_WEIGHTS]
    if len(name) < 6 and key not in w.SHORT_NAMES and key not in areas.COUNTRY_CODES:  # it may be an acronym
        usable = [m for m in usable if not m.name.isupper() or m.start < in_capitals_until or m.cue is Cue.DATELINE]
    if not usable or (doubt := _doubt(usable[0].name)) > 20:
        return []
    people = sum(mention.cue is Cue.PERSON for mention in mentions)
    if not people:
        return usable
    sure = [mention for mention in usable if _CUE_WEIGHTS[mention.cue] > _SURE]
    return usable if sure and not doubt and len(usable) > 2 * people else sure


def _is_short_for_county(key: str, names: dict[str, list[Mention]], meant: dict[int, Area]) -> bool:
    """After "Otsego County", a bare "Otsego" is not the hamlet of that name."""
    county = meant.get(names[f"{key}county"][0].start) if f"{key}county" in names else None
    if not county or any(_CUE_WEIGHTS[mention.cue] > _SURE for mention in names[key]):
        return False
    return not any(people > 5000 and area.state == county.state for area, people in _bearers(key))


def _rank(key: str) -> int:
    """Counties, then states and countries, are read first, as context for the rest."""
    return 0 if key.endswith("county") else 1 if any(area.form in _LARGER for area, _ in _bearers(key)[:2]) else 2


def read_places(text: str, home: Place | None, *, by_agency: bool = False) -> Reading:
    """The places that a text names. Its first line is the headline, and `home` is where its station is."""
    mentions = find_mentions(text)
    headline = text.partition("\n")[0]
    dateline, opening = _mark_dateline(text, len(headline) + 1, mentions)
    by_agency = by_agency or bool(dateline and dateline.by_agency)
    context, home_area = _Context(), home and area_of(home)
    if home:
        context.add_point(home.latitude, home.longitude, 0.02 if by_agency else 1, home_area.state if home_area else "")
    if home_area and home_area.state:
        context.raise_to(home_area.state, _SAME_STATE / (10 if by_agency else 1))

    meant: dict[int, Area] = {}  # by the start of the mention
    known: dict[str, Area] = {}  # by its key
    by_name: dict[str, list[Mention]] = defaultdict(list)
    for mention in mentions:
        if mention.qualifies and mention.within:
            meant[mention.start] = mention.within
            context.add(mention.within, 0)
        elif not mention.within:
            by_name[mention.key].append(mention)
        elif area := _qualified(mention, context):
            meant[mention.start] = area
            # In Paris, Tennessee, a word of "Paris, France" does not change what "Paris" means.
            if mention is opening or not home_area or town_key(home_area.name) != mention.key:
                known.setdefault(mention.key, area)
            context.add(area, 1 if mention is opening else 0.1)

    capitals = len(headline) if headline.isupper() else 0
    names = {key: usable for key, same in by_name.items() if (usable := _usable(same, capitals))}
    undecided = []
    for key in sorted(names, key=_rank):
        if key not in known and _is_short_for_county(key, names, meant):
            continue
        if key in ("washington", "newyork") and not (key in known and known[key].state not in ("DC", "NY")):
            area, margin = _city_or_state(key, names[key], text, home_area, context), 9.0
        elif key in known:
            area, margin = known[key], 0.0
        else:
            margin, area = _choose(names[key], context, home_area)
        if area and (key in known or margin >= 2.5):
            meant |= {mention.start: area for mention in names[key]}
            if key not in known and area != home_area:
                context.add(area, 1 if names[key][0] is opening else 0.15)
        elif margin > (-7 if len(names[key][0].name) > 6 else -4):
            undecided.append(key)
    for key in undecided:
        margin, area = _choose(names[key], context, home_area)
        if area and margin >= 0:
            meant |= {mention.start: area for mention in names[key]}

    places: dict[Area, NamedPlace] = {}
    for mention in mentions:
        if area := meant.get(mention.start):
            places.setdefault(area, NamedPlace(area)).mentions.append(mention)
    dateline_area = meant.get(opening.start) if opening else None
    return Reading(list(places.values()), dateline if dateline_area else None, dateline_area)


def _mark_dateline(text: str, start: int, mentions: list[Mention]) -> tuple[Dateline | None, Mention | None]:
    for dateline in datelines(text, start):
        for mention in mentions:
            if mention.start > dateline.end:
                break
            whole = mention.start == dateline.start and (mention.end >= dateline.end or text[mention.end] in "/-")
            if whole and (mention.name.isupper() or mention.within or _doubt(mention.name) < 5):
                mention.cue = Cue.DATELINE
                return dateline, mention
    return None, None
