"""What a story is about, and where it happened."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from newsfinder.geo import areas, towns
from newsfinder.geo.about import scope_of
from newsfinder.geo.areas import Area
from newsfinder.geo.mentions import Cue
from newsfinder.geo.name_words import NATIONALITIES
from newsfinder.geo.names import STATE_CAPITALS, words
from newsfinder.geo.places import Place, area_of
from newsfinder.geo.toponyms import NamedPlace, Reading, read_places
from newsfinder.items import Article
from newsfinder.newsroom.rules.records import PlaceVote, Publisher, Tagging
from newsfinder.newsroom.rules.scope import Evidence, weigh
from newsfinder.newsroom.rules.tagging import Taxonomy

BY_COORDINATES = "its feed gives the coordinates"
TEXT_CHARS = 20_000  # read for places

_HEADLINE_CHARS = 400
_SUMMARY_CHARS = 1_000
_MOST_IN_FOCUS = 4
_PASSING_WEIGHT = 2  # that of a name that is in no headline and is said about once
_TOWN_MILES = 15  # a point takes the name of a town this close
_TOWN_AFFAIRS = re.compile(r"(?:the )?(?:city|town|village|borough)(?!ship)|council|aldermen|selectmen|mayor|downtown")


@dataclass(frozen=True, slots=True)
class Geography:
    places: list[dict[str, Any]]  # as in a line of output
    scope: str | None
    reasons: list[str]  # sentences
    vote: PlaceVote | None  # for `place`, `latitude` and `longitude`


def locate(article: Article, home: Place | None) -> Geography:
    """What the story is about. `home` is where its station is."""
    text, home_area = _words_of(article), area_of(home) if home else None
    reading = read_places(text, home, by_agency=article.syndicated)
    by_agency = article.syndicated or bool(reading.dateline and reading.dateline.by_agency)
    evidence = weigh(text, reading, home_area, _sections(article), by_agency)
    scope, headline_end = evidence.scope, text.index("\n")
    named = {place.area: place for place in reading.places}
    focus = {
        area: _why(named[area], reading, headline_end) if area in named else _why_unnamed(area, evidence)
        for area in _focus(scope, evidence, reading, None if by_agency else home_area)
    }
    vote = _coordinates(article, home)
    if vote and (area := area_of(vote.place)):
        scope, focus = scope_of(area), {area: BY_COORDINATES}
    elif not vote and (area := reading.dateline_area or _happened_in(focus, named, home_area)):
        vote = PlaceVote(Place(area.label, area.latitude, area.longitude), _why(named[area], reading, headline_end))
    places = [area.described(focus=area in focus) for area in {**focus, **named}]
    reasons = [f"It is about {area.label}: {why}." for area, why in focus.items()]
    return Geography(places, scope, [*reasons, _why_scope(scope, evidence, focus)], vote)


def _words_of(article: Article) -> str:
    """The headline on one line, then the text, then a summary that adds to it."""
    text, summary = (article.text or "")[:TEXT_CHARS].strip(), (article.summary or "")[:_SUMMARY_CHARS].strip()
    headline = " ".join((article.title or "")[:_HEADLINE_CHARS].split())
    if summary[:60] in text:
        return f"{headline}\n{text}"
    return f"{headline}\n{summary}\n{text}"


def _sections(article: Article) -> set[str]:
    folders = article.url.partition("?")[0].lower().replace("_", "-").split("/")[3:-1]
    return {*folders, *("-".join(words(name)) for name in article.categories[:20])}


def _coordinates(article: Article, home: Place | None) -> PlaceVote | None:
    if article.latitude is None or article.longitude is None:
        return None
    point = article.latitude, article.longitude
    # Some feeds give every story 0, 0, or the station's own address.
    if not (abs(point[0]) <= 90 and abs(point[1]) <= 180) or point in (
        (0, 0),
        home and (home.latitude, home.longitude),
    ):
        return None
    nearest = towns.nearest(*point, _TOWN_MILES)
    return PlaceVote(Place(article.place or (nearest.label if nearest else ""), *point), BY_COORDINATES)


def _focus(scope: str | None, evidence: Evidence, reading: Reading, home: Area | None) -> list[Area]:
    weights, headlined, dateline = evidence.weights, evidence.headlined, reading.dateline_area
    found: list[Area | None] = []
    if scope == "local":
        leading = _leading(evidence.locality, evidence)
        in_passing = not leading or (evidence.is_far and not dateline and weights[leading[0]] < _PASSING_WEIGHT)
        own = _own_area(evidence, home) if in_passing else None
        found = [own] if own else [dateline, *leading]
    elif scope == "state":
        found = [areas.state(evidence.state or "")]
        found += [town for town in evidence.locality if town in headlined]
    elif scope == "national":
        found = [areas.country("US")]
    elif scope == "international":
        abroad = sorted((area for area in weights if area.country != "US"), key=lambda area: -weights[area])
        found = [*_leading(abroad, evidence)] or [_by_nationality(evidence)]
    # A capital's dateline says where the reporter sits.
    if dateline and dateline.state and scope != "international" and dateline.name != STATE_CAPITALS.get(dateline.state):
        found.insert(1, dateline)
    return list(dict.fromkeys(area for area in found if area))[:_MOST_IN_FOCUS]


def _leading(ranked: list[Area], evidence: Evidence) -> list[Area]:
    """The weightiest, and those that come close. A county's story is also about its weightiest town."""
    if not ranked:
        return []
    top, weights = ranked[0], evidence.weights
    found = [area for area in ranked if weights[area] >= weights[top] * (0.5 if area in evidence.headlined else 0.85)]
    inside = (area for area in ranked[1:] if areas.holds(top, area) and weights[area] >= weights[top] * 0.4)
    return [*found, *([town] if (town := next(inside, None)) else [])]


def _own_area(evidence: Evidence, home: Area | None) -> Area | None:
    """A story that says only "the city council", "the county" or "the school board" means its station's."""
    phrases = evidence.phrases["local"]
    town = sum(count for phrase, count in phrases.items() if _TOWN_AFFAIRS.match(phrase))
    county = sum(count for phrase, count in phrases.items() if "county" in phrase)
    if not home or not (town + county or phrases["school district"] or phrases["school board"]):
        return None
    return areas.county(home.county or "") if county > town or not town else areas.city_of(home) or home


def _by_nationality(evidence: Evidence) -> Area | None:
    words = (phrase.lower().removesuffix("s") for phrase, _ in evidence.phrases["international"].most_common())
    return next((areas.by_key(NATIONALITIES[word].lower()) for word in words if word in NATIONALITIES), None)


def _happened_in(focus: dict[Area, str], named: dict[Area, NamedPlace], home: Area | None) -> Area | None:
    """The first town in focus, or a larger area unless the station's own place says more."""
    found = [area for area in focus if area in named and area.key != "us"]
    if town := next((area for area in found if area.kind == "town"), None):
        return town
    return next((area for area in found if not (home and area.kind == "state" and home.state == area.state)), None)


def _why(place: NamedPlace, reading: Reading, headline_end: int) -> str:
    if reading.dateline and place.area == reading.dateline_area:
        return f'its dateline is "{reading.dateline.text}"'
    first, more = place.mentions[0], len(place.mentions) - 1
    if place.area.kind == "county" and first.cue is Cue.SCHOOL_DISTRICT:
        return f"it names the {first.name} school district, which is there"
    if first.start < headline_end:
        return f"its headline names {place.area.name}" + (f", and its text does {_times(more)}" if more else "")
    return f"its text names {place.area.name} {_times(more + 1)}"


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


def _why_unnamed(area: Area, evidence: Evidence) -> str:
    if area.kind in ("town", "county"):
        return "it tells of local affairs, names no town near by, and its station is there"
    if area.kind == "state" and not any(other.state == area.state for other in evidence.weights):
        return "it tells of state affairs, and its station is there"
    return "the places and the affairs that it names are there"


def _why_scope(scope: str | None, evidence: Evidence, focus: dict[Area, str]) -> str:
    if BY_COORDINATES in focus.values():
        return f"Its scope is {scope}, by those coordinates."
    if not scope:
        return "It has no scope: it says too little of any place."
    ranked = sorted(evidence.weights, key=lambda area: -evidence.weights[area])
    wider = {"state": "local", "national": "state"}.get(scope)
    names = [area.name for area in ranked if scope_of(area) == scope] or [
        area.name for area in ranked if scope_of(area) == wider
    ]
    phrases = [f'"{phrase}"' for phrase, _ in evidence.phrases[scope].most_common(3)]
    grounds = [f"{verb} {', '.join(words)}" for verb, words in (("names", names[:3]), ("says", phrases)) if words]
    return f"Its scope is {scope}: it {' and '.join(grounds) or 'is filed as such, or comes from an agency'}."


def votes(
    editors: PlaceVote | None,
    own: PlaceVote | None,
    taggings: Sequence[Tagging],
    taxonomy: Taxonomy,
    publisher: Publisher | None,
) -> list[PlaceVote]:
    """The first one wins. Only the story's own tags vote, the deepest first, and not their ancestors."""
    found = [vote for vote in (editors, own) if vote]
    for slug in sorted({tagging.tag for tagging in taggings}, key=lambda slug: (-len(taxonomy.ancestors(slug)), slug)):
        if place := taxonomy.tags[slug].place:
            found.append(PlaceVote(place, f"the location of its tag {slug}"))
    if publisher and publisher.place:
        found.append(PlaceVote(publisher.place, f"the location of its publisher, {publisher.name}"))
    return found
