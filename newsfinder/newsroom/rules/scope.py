"""Whether a story is local, state, national or international, by the weight of what it names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from math import sqrt

from newsfinder.geo import areas
from newsfinder.geo.areas import Area
from newsfinder.geo.distance import miles_between
from newsfinder.geo.gazetteer import COMMUNITY, COUNTRY, STATE
from newsfinder.geo.mentions import Cue
from newsfinder.geo.toponyms import NamedPlace, Reading
from newsfinder.newsroom.rules.scope_words import SECTIONS, personal_share, telling_phrases

NEARBY_MILES = 40  # towns this close together make one locality
HEADLINE = 3.0  # the weight of a name there; at the start of the text it is 1.5, and it falls towards 0.3

_NOT_THE_NATION = re.compile(r"[ -](?:\d|Highway|Route|Hwy|Rep\b|Sen\b|Senate|House|District|Attorney|Steel|Bank)")
_AGENCY = re.compile(r"Associated Press|\(AP\)|Reuters|\(CNN\)|AFP|Tribune News Service")
_MOST_PERSONAL = 3.6  # the weight of an essay in "I" and "you"
_LEAD_CHARS = 700
_WORDS_CHARS = 4000
_CUE_SHARES = {Cue.LONGER_NAME: 0.6, Cue.SEAT: 0.3, Cue.LISTED: 0.8, Cue.PREPOSITION: 1.15}


@dataclass(slots=True)
class Evidence:
    weights: dict[Area, float]  # of each place that is named
    headlined: set[Area]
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
        if text.endswith(("anti-", "pro-", "Anti-", "Pro-"), 0, mention.start):
            weight /= 4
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
    evidence = Evidence(
        weights={place.area: _weight(place, text, len(headline)) for place in reading.places},
        headlined={place.area for place in reading.places if place.mentions[0].start < len(headline)},
    )
    scores = evidence.scores
    if reading.dateline_area:
        evidence.weights[reading.dateline_area] += 1
    for part, weight in ((headline, 2.5), (body[:_LEAD_CHARS], 1), (body[_LEAD_CHARS:_WORDS_CHARS], 0.5)):
        for phrase, scope, strength in telling_phrases(part):
            evidence.phrases[scope][phrase] += 1
            scores[scope] += weight * strength / sqrt(evidence.phrases[scope][phrase])
    for scope, names in SECTIONS.items():
        scores[scope] += 0.8 * (not names.isdisjoint(sections))
    scores["national"] += 1 if by_agency or _AGENCY.search(body, 0, _LEAD_CHARS) else 0
    _weigh_countries(evidence)
    _weigh_states(evidence, _weigh_towns(evidence, home), home)
    if not reading.dateline:  # a long text names some place by chance
        scores["none"] += 0.7 + sqrt(len(body)) / 45
        if evidence.scope and max(scores.values()) < scores["none"] + _MOST_PERSONAL:
            scores["none"] += min(60 * personal_share(body[:_WORDS_CHARS]), _MOST_PERSONAL)
    return evidence


def _weigh_countries(evidence: Evidence) -> None:
    for area, weight in evidence.weights.items():
        if area.country != "US":
            evidence.scores["international"] += weight
        elif area.form == COUNTRY:
            evidence.scores["national"] += weight * 0.7


def _weigh_towns(evidence: Evidence, home: Area | None) -> list[Area]:
    """Finds the story's locality, and gives the towns and counties outside it."""
    weights, scores, towns = evidence.weights, evidence.scores, []
    for area in sorted((area for area in weights if area.county), key=lambda area: -weights[area]):
        if area.state == "DC" and not (home and _miles(home, area) < NEARBY_MILES and evidence.phrases["local"]):
            scores["national"] += weights[area] * 0.7
        else:
            towns.append(area)
    groups = [[other for other in towns if _miles(town, other) <= NEARBY_MILES] for town in towns[:4]]
    evidence.locality = max(groups, key=lambda group: sum(map(weights.__getitem__, group)), default=[])
    evidence.is_far = bool(home and towns and not any(_is_near(town, home) for town in evidence.locality))
    weight = sum(weights[town] / sqrt(rank) for rank, town in enumerate(evidence.locality, 1))
    scores["local"] += weight * (0.6 if evidence.is_far else 1.2)
    scores["national"] += weight * (0.25 if evidence.is_far else 0)
    return [town for town in towns if town not in evidence.locality]


def _weigh_states(evidence: Evidence, other_towns: list[Area], home: Area | None) -> None:
    """Towns all over one state speak for that state, and places in other states for the nation."""
    scores, states = evidence.scores, defaultdict(float, {home.state: 0.01} if home and home.state else {})
    for area, weight in evidence.weights.items():
        if area.form == STATE or area in other_towns:
            states[area.state] += weight * (1 if area.form == STATE else 0.5)
    evidence.state = max(states, key=states.__getitem__, default=None)
    if not evidence.state:
        return
    weight = states.pop(evidence.state)
    scores["national"] += sum(min(other, 1.5) * 0.4 for other in states.values())
    if home and home.state != evidence.state:  # papers add another state's name to say where a town is
        scores["state"] += weight * (0.5 if evidence.locality and evidence.locality[0].state == evidence.state else 0.7)
        scores["national"] += weight * 0.25
        return
    scores["state"] += weight
    if home and areas.state(home.state) in evidence.headlined:
        scores["national"] /= 2  # it is the state's part in a national affair
        scores["state"] *= 1.3 if evidence.headlined.isdisjoint(evidence.locality) else 1
