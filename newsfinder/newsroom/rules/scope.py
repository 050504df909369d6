"""Whether a story is local, state, national or international, by the weight of what it names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from math import sqrt

from newsfinder.geo import areas
from newsfinder.geo.areas import Area
from newsfinder.geo.distance import miles_between
from newsfinder.geo.gazetteer import COMMUNITY, COUNTRY
from newsfinder.geo.mentions import Cue
from newsfinder.geo.toponyms import NamedPlace, Reading
from newsfinder.newsroom.rules.scope_words import SECTIONS, personal_share, telling_phrases

NEARBY_MILES = 40  # towns this close together make one locality
HEADLINE = 3.0  # the weight of a name there; at the start of the text it is 1.5, and it falls towards 0.3

_NOT_THE_NATION = re.compile(r"[ -](?:\d|Highway|Route|Hwy|Rep\b|Sen\b|Senate|House|District|Attorney|Steel|Bank)")
_LEAD_CHARS = 700
_WORDS_CHARS = 4000
_CUE_SHARES = {Cue.LONGER_NAME: 0.6, Cue.SEAT: 0.3, Cue.LISTED: 0.8, Cue.PREPOSITION: 1.15}


@dataclass(slots=True)
class Evidence:
    weights: dict[Area, float]  # of each place that is named
    scores: dict[str, float] = field(default_factory=lambda: defaultdict(float))  # by scope, and "none"
    phrases: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    locality: list[Area] = field(default_factory=list)  # the weightiest towns and counties that lie together
    is_far: bool = False  # that locality is outside the station's state and region
    state: str | None = None  # the weightiest

    @property
    def scope(self) -> str | None:
        best = max(("none", "local", "state", "national", "international"), key=self.scores.__getitem__)
        return None if best == "none" else best


def _weight(place: NamedPlace, text: str, headline_end: int) -> float:
    weights = []
    for mention in place.mentions:
        if place.area.form == COUNTRY and _NOT_THE_NATION.match(text, mention.end):
            continue
        weight = HEADLINE if mention.start < headline_end else 0.3 + 1.2 / (1 + (mention.start - headline_end) / 600)
        weights.append(weight * (0.1 if mention.qualifies else _CUE_SHARES.get(mention.cue, 1)))
    total = sum(weight / sqrt(rank) for rank, weight in enumerate(sorted(weights, reverse=True), 1))
    is_a_region = place.area.name.endswith(" Valley") and place.area.form == COMMUNITY and not place.area.population
    return total * (0.3 if is_a_region else 1)


def _miles(one: Area, other: Area) -> float:
    return miles_between(one.latitude, one.longitude, other.latitude, other.longitude)


def _is_near(town: Area, home: Area) -> bool:
    return town.state == home.state or _miles(home, town) <= 100


def weigh(text: str, reading: Reading, home: Area | None, sections: Iterable[str], by_agency: bool) -> Evidence:
    """The first line of `text` is the headline."""
    headline, _, body = text.partition("\n")
    evidence = Evidence({place.area: _weight(place, text, len(headline)) for place in reading.places})
    scores = evidence.scores
    for part, weight in ((headline, 2.5), (body[:_LEAD_CHARS], 1), (body[_LEAD_CHARS:_WORDS_CHARS], 0.5)):
        for phrase, scope, strength in telling_phrases(part):
            evidence.phrases[scope][phrase] += 1
            scores[scope] += weight * strength / sqrt(evidence.phrases[scope][phrase])
    _weigh_places(evidence, reading, home, by_agency)
    for scope, names in SECTIONS.items():
        scores[scope] += 0.8 * (not names.isdisjoint(sections))
    if home and any(
        place.area == areas.state(home.state) and place.mentions[0].start < len(headline) for place in reading.places
    ):
        scores["national"] /= 2  # the state's part in a national affair
    if not reading.dateline:  # a long text names some place by chance
        scores["none"] += 0.7 + sqrt(len(body)) / 40 + 60 * min(personal_share(body[:_WORDS_CHARS]), 0.06)
    return evidence


def _weigh_places(evidence: Evidence, reading: Reading, home: Area | None, by_agency: bool) -> None:
    weights, scores = evidence.weights, evidence.scores
    if reading.dateline_area:
        weights[reading.dateline_area] += 1
    towns = sorted((area for area in weights if area.state and area.kind != "state"), key=lambda area: -weights[area])
    states: dict[str, float] = defaultdict(float)
    for area, weight in weights.items():
        if area.country != "US":
            scores["international"] += weight
        elif area.kind == "country":
            scores["national"] += weight * 0.7
        elif area.kind == "state":
            states[area.state] += weight
    for town in [
        town
        for town in towns
        if town.state == "DC" and not (home and _miles(home, town) < NEARBY_MILES and evidence.phrases["local"])
    ]:
        towns.remove(town)
        scores["national"] += weights[town] * 0.7

    groups = [[other for other in towns if _miles(town, other) <= NEARBY_MILES] for town in towns[:4]]
    evidence.locality = max(groups, key=lambda group: sum(map(weights.__getitem__, group)), default=[])
    local = sum(weights[town] / sqrt(rank) for rank, town in enumerate(evidence.locality, 1))
    evidence.is_far = bool(home and towns and not any(_is_near(town, home) for town in evidence.locality))
    scores["local"] += local * (0.6 if evidence.is_far else 1.2)
    for town in towns:
        if town not in evidence.locality:
            states[town.state] += weights[town] * 0.5
    if home and home.state:
        states[home.state] += 0.01
    evidence.state = max(states, key=states.__getitem__, default=None)
    for state, weight in states.items():
        if state != evidence.state:
            scores["national"] += min(weight, 1.5) * 0.4
        else:
            # Papers add another state's name to say where a town is.
            located = 0.5 if any(town.state == state for town in evidence.locality[:1]) else 0.7
            scores["state"] += weight * (located if home and home.state != state else 1)
    if by_agency:
        scores["national"] += 1
