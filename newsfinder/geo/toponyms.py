"""Which place each name in a story means, if any.

Of a name's bearers the most salient is meant. It counts as named if its salience and the words around the name
outweigh the doubt that the name is an ordinary word or a person's.
"""

import re
from bisect import insort
from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from newsfinder.geo import areas, gazetteer, lexicon
from newsfinder.geo import name_words as w
from newsfinder.geo.areas import Area
from newsfinder.geo.datelines import Dateline, datelines
from newsfinder.geo.distance import miles_between
from newsfinder.geo.mentions import Cue, Mention, find_mentions
from newsfinder.geo.names import town_key
from newsfinder.geo.places import Place, area_of
from newsfinder.geo.salience import HINTED, LARGER, NAMED, Bearer, Context, bearers
from newsfinder.geo.school_districts import districts_in

_THRESHOLD = 5.0
_CUE_WEIGHTS = {
    Cue.LONGER_NAME: -2.5, Cue.NONE: 0.0, Cue.INSTITUTION: 1.4, Cue.WEAK: 1.5, Cue.LISTED: 3.0, Cue.PREPOSITION: 4.0,
    Cue.CIVIC: 4.0, Cue.SEAT: 5.0, Cue.DATELINE: 6.0,
}  # fmt: skip
_SURE = 4.0  # a cue of this weight names the place even in a story with a person of that name
_NEVER = 99.0  # the doubt of a name that needs its state
_HOME_PEOPLE = 15_000  # the station's own town counts as at least this large
_NOTICED_PEOPLE = 10_000
_WELL_KNOWN = 250_000  # people

_NATIONALITY = {code: name.title() for name, code in reversed(w.NATIONALITIES.items())}
_INITIALS = {"us", "uk", *w.SHORT_NAMES}
_AS_A_STATE = re.compile(r"(?i)\bstate|upstate|\bgov|lawmakers|legislat|western|eastern|university of")
_FEDERAL = re.compile(r"Congress|Senate|President|White House|Supreme Court|[Ff]ederal|Pentagon")


@dataclass(slots=True)
class NamedPlace:
    area: Area
    mentions: list[Mention] = field(default_factory=list)


class Reading(NamedTuple):
    places: list[NamedPlace]  # in the order of the text
    dateline: Dateline | None
    dateline_area: Area | None


def read_places(text: str, home: Place | None, *, by_agency: bool = False) -> Reading:
    """The places that a text names. Its first line is the headline, and `home` is where its station is."""
    mentions = find_mentions(text)
    dateline, opening = _mark_dateline(text, mentions)
    by_agency = by_agency or bool(dateline and dateline.by_agency)
    meant = _Resolver(text, home, by_agency).resolve(mentions)
    if home and not by_agency:
        mentions = _with_school_districts(text, home, mentions, meant)
    places: dict[Area, NamedPlace] = {}
    for mention in mentions:
        if area := meant.get(mention.start):
            places.setdefault(area, NamedPlace(area)).mentions.append(mention)
    dateline_area = meant.get(opening.start) if opening else None
    return Reading(list(places.values()), dateline if dateline_area else None, dateline_area)


def _with_school_districts(text: str, home: Place, mentions: list[Mention], meant: dict[int, Area]) -> list[Mention]:
    """A listed district stands for its county, unless its name was read as a town there or one nearer the station."""
    for start, end, county in districts_in(text, home):
        within = [mention for mention in mentions if mention.start < end and mention.end > start]
        read_as = [area for mention in within if (area := meant.get(mention.start))]
        if any(areas.holds(county, area) for area in read_as):
            continue
        if len(read_as) == 1 and read_as[0].kind == "town" and within[0].name == text[start:end]:
            to_town, to_county = (areas.miles_to(one, home.latitude, home.longitude) for one in (*read_as, county))
            if to_town < to_county:
                continue
        name = text[start:end]
        # "Parkland" alone is then the district too.
        same = [one for one in mentions if one.name == name and not one.within and one.cue is not Cue.DATELINE]
        meant |= {one.start: county for one in same if one.start in meant} | {start: county}
        mentions = [mention for mention in mentions if mention not in within]
        insort(
            mentions, Mention(name, town_key(name), start, end, Cue.SCHOOL_DISTRICT), key=lambda mention: mention.start
        )
    return mentions


def _mark_dateline(text: str, mentions: list[Mention]) -> tuple[Dateline | None, Mention | None]:
    for dateline in datelines(text, text.find("\n") + 1):
        for mention in mentions:
            if mention.start > dateline.end:
                break
            whole = mention.start == dateline.start and (mention.end >= dateline.end or text[mention.end] in "/-")
            if whole and (mention.name.isupper() or mention.within or _doubt(mention.name) < 5):
                mention.cue = Cue.DATELINE
                return dateline, mention
    return None, None


@lru_cache(maxsize=4096)
def _doubt(name: str) -> float:
    """How much evidence it takes to make up for the name's other uses."""
    word = name.lower()
    if word in w.ONLY_WITH_A_STATE or (len(name) < 3 and not (name.isupper() and word in _INITIALS)):
        return _NEVER
    if word in w.ALSO_ORDINARY:
        return 5
    if " " in word:
        return 0.8 if all(map(lexicon.is_ordinary, word.split())) and not word.endswith(("county", "township")) else 0
    if lexicon.is_ordinary(word) and name != "US":
        return 5.5
    return 3 if lexicon.is_first_name(word) or lexicon.is_surname(word) else 0


def _is_sure(mention: Mention) -> bool:
    return _CUE_WEIGHTS[mention.cue] >= _SURE


def _usable(mentions: list[Mention], in_capitals_until: int) -> list[Mention]:
    """Of the mentions of one name. Where a story has a person of the name, the bare name is that person's too."""
    name, key = mentions[0].name, mentions[0].key
    usable = [mention for mention in mentions if mention.cue in _CUE_WEIGHTS]
    if len(name) < 6 and key not in w.SHORT_NAMES and key not in areas.COUNTRY_CODES:  # it may be an acronym
        usable = [m for m in usable if not m.name.isupper() or m.start < in_capitals_until or m.cue is Cue.DATELINE]
    if not usable or (doubt := _doubt(usable[0].name)) == _NEVER:
        return []
    people = sum(mention.cue is Cue.PERSON for mention in mentions)
    if not people:
        return usable
    sure = list(filter(_is_sure, usable))
    return usable if sure and not doubt and len(usable) > 2 * people else sure


@lru_cache(maxsize=4096)
def _turn(key: str) -> int:
    """Counties and plainly foreign cities are read first, and then states and countries, as context for the rest."""
    forms = {area.form for area, _ in bearers(key)[:2]}
    return 0 if forms in ({gazetteer.COUNTY}, {gazetteer.FOREIGN_CITY}) else 2 if forms.isdisjoint(LARGER) else 1


def _has_town(state: str, key: str, people: int) -> bool:
    return any(area.state == state and area.population >= people for area, _ in bearers(key))


class _Resolver:
    def __init__(self, text: str, home: Place | None, by_agency: bool) -> None:
        self.text, self.home, self.context = text, area_of(home) if home else None, Context()
        self.meant: dict[int, Area] = {}  # by the start of the mention
        self.known: dict[str, Area] = {}  # by the name's key
        state = self.home.state if self.home else ""
        if home:  # a name in agency copy is no neighbour's
            self.context.add_point(home.latitude, home.longitude, 0.02 if by_agency else 1, state)
        if state:
            self.context.states[state] = NAMED / (10 if by_agency else 1)

    def resolve(self, mentions: list[Mention]) -> dict[int, Area]:
        """The place that each mention means, by the mention's start."""
        by_key: dict[str, list[Mention]] = defaultdict(list)
        for mention in mentions:
            if mention.within:
                self._take_qualified(mention, mention.within)
            else:
                by_key[mention.key].append(mention)
        headline = self.text.partition("\n")[0]
        in_capitals_until = len(headline) if headline.isupper() else 0
        names = {key: usable for key, same in by_key.items() if (usable := _usable(same, in_capitals_until))}
        names = {key: same for key, same in names.items() if f"{key}county" in names or not self._is_only_a_word(same)}
        for code in {area.country for key in names for area, _ in bearers(key)[:1]} & _NATIONALITY.keys():
            if _NATIONALITY[code] in self.text:
                self.context.countries.setdefault(code, HINTED)
        # What is beyond doubt becomes context for a second look at the rest.
        undecided = []
        for key in sorted(names, key=_turn):
            margin, area = self._choose(names[key])
            if area and margin >= (2.5 if area.state else 1.5):
                self._take(names[key], area)
            elif margin > -5:
                undecided.append(names[key])
        for same in undecided:
            margin, area = self._choose(same)
            if area and margin >= 0:
                self.meant |= {mention.start: area for mention in same}
        return self.meant

    def _is_only_a_word(self, mentions: list[Mention]) -> bool:
        """A fifth of all names are like "Center" and "David": with no cue, no small town of that name could pass."""
        name, key = mentions[0].name, mentions[0].key
        if any(_CUE_WEIGHTS[mention.cue] > 0 for mention in mentions) or not name.isalpha() or not name.istitle():
            return False
        if _doubt(name) < 5 and not lexicon.is_first_name(name):
            return False
        is_expected = key in self.known or key in areas.COUNTRY_CODES or key in w.SHORT_NAMES
        if is_expected or f"{key}county" in self.known or (self.home and name == self.home.name):
            return False
        return gazetteer.most_people(key) < _NOTICED_PEOPLE

    def _take(self, mentions: list[Mention], area: Area) -> None:
        self.meant |= {mention.start: area for mention in mentions}
        if area not in (self.known.get(mentions[0].key), self.home):
            self.context.add(area, 1 if any(mention.cue is Cue.DATELINE for mention in mentions) else 0.15)
        self.known[mentions[0].key] = area

    def _take_qualified(self, mention: Mention, region: Area) -> None:
        if mention.qualifies:
            self.meant[mention.start] = region
            self.context.add(region, 0)
            return
        for key in (mention.key, mention.shorter, f"{mention.key}county"):
            inside = (one for one in bearers(key) if (one[0].state, one[0].country) == (region.state, region.country))
            if area := self.context.best(one for one in inside if one[0].form not in LARGER)[1]:
                self.meant[mention.start] = area
                self.context.add(area, 1 if mention.cue is Cue.DATELINE else 0.1)
                # In Paris, Tennessee, a word of "Paris, France" does not change what "Paris" means.
                is_home = self.home and mention.cue is not Cue.DATELINE and town_key(self.home.name) == mention.key
                self.known.setdefault(mention.key, self.home if self.home and is_home else area)
                return

    def _choose(self, mentions: list[Mention]) -> tuple[float, Area | None]:
        """By how much the evidence passes the threshold, and the place that the mentions of one name mean."""
        first, known = mentions[0], self.known.get(mentions[0].key)
        if first.key in ("washington", "newyork") and not (known and known.state not in ("DC", "NY")):
            return _NEVER, self._city_or_state(mentions)
        if known:
            return _NEVER, known
        if county := self._county_for_short(mentions):
            return _NEVER, county
        cues = {mention.cue for mention in mentions}
        weight = max(map(_CUE_WEIGHTS.__getitem__, cues))
        doubt = min(_doubt(mention.name) for mention in mentions)
        candidates = self._candidates(first, cues, or_county=weight >= 3 or not doubt)
        salience, area = self.context.best(candidates, first.name, civic=Cue.CIVIC in cues)
        if first.shorter and salience < 4.5 and (whole := self.context.best(bearers(first.shorter)))[0] > salience + 2:
            salience, area = whole
            doubt = _doubt(area.name) if area else doubt
        if area and (area.form in LARGER or area.population > _WELL_KNOWN) and area.name not in w.DOUBTFUL_COUNTRIES:
            doubt = min(doubt, 1) + (3 if area.form == gazetteer.FOREIGN_CITY and weight < 0 else 0)
        elif weight <= 0 and area != self.home and lexicon.is_first_name(first.name):
            doubt += 3.5
        if area and Cue.DATELINE not in cues and self._needs_its_state(area):
            doubt += 3
        return salience + weight + min(len(mentions) - 1, 2) * 0.3 - doubt - _THRESHOLD, area

    def _candidates(self, mention: Mention, cues: set[Cue], *, or_county: bool) -> tuple[Bearer, ...]:
        found, states = bearers(mention.key), self.context.states
        if self.home and mention.name == self.home.name:  # in Houston, Missouri, "Houston" is not in Texas
            found += ((self.home, _HOME_PEOPLE),)
        for county, people in bearers(f"{mention.key}county") if or_county else ():  # "Gwinnett voters"
            if county.state in states and (Cue.SEAT in cues or not _has_town(county.state, mention.key, 1000)):
                found += ((county, people / (3 if Cue.SEAT in cues else 10)),)
        if Cue.SEAT in cues or cues == {Cue.INSTITUTION}:
            return tuple(one for one in found if one[0].state in states or one[0].form in LARGER)
        return found

    def _needs_its_state(self, area: Area) -> bool:
        """A paper does not name a small town far away without its state."""
        if not (self.home and area.county) or area.population > 75_000 or area.state in self.context.states:
            return False
        return miles_between(area.latitude, area.longitude, self.home.latitude, self.home.longitude) > 150

    def _county_for_short(self, mentions: list[Mention]) -> Area | None:
        """After "Otsego County", a bare "Otsego" is not the hamlet of that name."""
        county = self.known.get(f"{mentions[0].key}county")
        is_bare = not any(map(_is_sure, mentions)) and _doubt(mentions[0].name) < 5
        return county if county and is_bare and not _has_town(county.state, mentions[0].key, 5000) else None

    def _city_or_state(self, mentions: list[Mention]) -> Area | None:
        """New York and Washington, which no population can decide."""
        key, cues = mentions[0].key, {mention.cue for mention in mentions}
        state = gazetteer.by_code("US-NY" if key == "newyork" else "US-WA")
        towns = [one for one in bearers(key) if one[0].form == gazetteer.MUNICIPALITY]
        city = next(area for area, _ in bearers(key) if area.kind == "town" and area.state in ("NY", "DC"))
        salience, local = self.context.best(one for one in towns if one[0] != city)
        if salience > 8 and (local == self.home or not _FEDERAL.search(self.text)):
            return local
        if Cue.DATELINE in cues:
            return city
        if any(_AS_A_STATE.search(self.text, max(0, one.start - 14), one.end + 12) for one in mentions):
            return state
        if key == "washington" and cues <= {Cue.INSTITUTION, Cue.LONGER_NAME} and "WA" not in self.context.states:
            return None  # it is named for the president
        if self.home and self.home.state == state.state:
            return city if areas.holds(city, self.home) else state
        return state if key == "washington" and self.context.states.keys() & {"WA", "OR", "ID"} else city
