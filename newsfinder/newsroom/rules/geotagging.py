"""Where a story happened."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from newsfinder.geo import towns
from newsfinder.geo.about import scope_of
from newsfinder.geo.distance import miles_between
from newsfinder.geo.names import state_code
from newsfinder.geo.places import Place, area_of, town_in
from newsfinder.geo.towns import Town
from newsfinder.items import Article
from newsfinder.newsroom.rules import town_words
from newsfinder.newsroom.rules.records import PlaceVote, Publisher, Tagging
from newsfinder.newsroom.rules.tagging import LEAD_CHARS, Taxonomy, lead

BY_COORDINATES = "its feed gives the coordinates"
NEAR_MILES = 60
CONTEXT_CHARS = 3_000  # of the text, in which to look for a sign that a name is a town's

_CITY = 20  # ZIP codes: a dateline needs no state for a town this large
_WELL_KNOWN = 3  # ZIP codes
_MENTIONS = 12  # of one name, looked at for context
_LONGEST_NAME = 4  # words

_DATELINE = re.compile(
    r"\s*(?P<town>[^\W\d_a-z][\w.'’ʻ -]{2,35}?)(?:, ?(?P<state>[A-Z][A-Za-z. ]{1,20}?))?"
    r"(?: ?\((?P<source>[^()]{1,40})\))?(?: ?[—–―]| ?--| - |(?<=[).]) ?-|(?<=[A-Z)]): )"
)
_AGENCIES = re.compile(r"\b(?:AP|Reuters|AFP|CNN|UPI|Bloomberg)\b")
_NAME_WORD = r"(?:(?:St|Mt|Ft|ST|MT|FT)\.|(?:d['’]|ʻ)?[A-ZÀ-Þ]\w*(?:[ʻ‘'’](?![sS]\b)\w+)*)"
_CAPITALISED = re.compile(rf"(?<![\w'’]){_NAME_WORD}(?:[ -]{_NAME_WORD})*")
_STATE = re.compile(r", ([A-Z][a-zA-Z.]+(?: [A-Z][a-z]+)?)")


@dataclass(frozen=True, slots=True)
class Geography:
    places: list[dict[str, Any]]  # as in a line of output
    scope: str | None
    reasons: list[str]  # sentences
    vote: PlaceVote | None  # for `place`, `latitude` and `longitude`


def locate(article: Article, home: Place | None) -> Geography:
    """What the story is about. `home` is where its station is."""
    vote = own_vote(article, home)
    if vote and (area := area_of(vote.place)):
        return Geography(
            [area.described(focus=True)], scope_of(area), [f"About {area.label}: {vote.explanation}."], vote
        )
    return Geography([], None, [], vote)


def own_vote(article: Article, home: Place | None) -> PlaceVote | None:
    """What the story itself says. `home` is where its station is."""
    if article.latitude is not None and article.longitude is not None:
        point = article.latitude, article.longitude
        # Some feeds give every story 0, 0, or the station's own address.
        if (
            abs(point[0]) <= 90
            and abs(point[1]) <= 180
            and point not in ((0, 0), home and (home.latitude, home.longitude))
        ):
            nearest = towns.nearest(*point, NEAR_MILES / 4)
            return PlaceVote(Place(article.place or (nearest.label if nearest else ""), *point), BY_COORDINATES)
    for text in (*(article.text or "")[:CONTEXT_CHARS].split("\n", 4)[:3], article.summary or ""):
        if (dateline := _DATELINE.match(text)) and (town := _dateline_town(dateline, home, article.syndicated)):
            return PlaceVote(_place(town), f'its dateline is "{dateline[0].strip(" —–―-:")}"')
    if home and not article.syndicated:  # a name in agency copy is no neighbour's
        title, summary = ((text or "")[:LEAD_CHARS] for text in (article.title, article.summary))
        story = "\n".join((title, summary, (article.text or "")[:CONTEXT_CHARS]))
        for part, text in (("headline", title), ("lead", lead(article) or summary)):
            for town in _named_towns(text, story, home):
                return PlaceVote(_place(town), f"its {part} names {town.name}")
    return None


def _place(town: Town) -> Place:
    return Place(town.label, town.latitude, town.longitude)


def _near(namesakes: Sequence[Town], home: Place | None) -> Town | None:
    if home is None:
        return None
    known = (town for town in namesakes if town.standing != towns.INFORMAL)
    pairs = [(miles_between(home.latitude, home.longitude, town.latitude, town.longitude), town) for town in known]
    return min(pairs)[1] if pairs and min(pairs)[0] <= NEAR_MILES else None


def _dateline_town(dateline: re.Match[str], home: Place | None, syndicated: bool) -> Town | None:
    name = dateline["town"].strip()
    if dateline["state"]:
        state = state_code(dateline["state"])
        return town_in(name, state) if state else None
    if name.lower() in town_words.LABELS or (name.lower() in town_words.EVERYDAY and not name.isupper()):
        return None
    namesakes = towns.named(name) or towns.named(re.sub(r"(?i) city$", "", name))
    city = namesakes[0] if namesakes and namesakes[0].size >= _CITY else None
    # An agency's MOSCOW is not in Idaho.
    from_afar = syndicated or _AGENCIES.search(dateline["source"] or "") or name.lower() == "washington"
    if from_afar or home is None:
        return city
    # Papers leave out their own state.
    in_state = (town for town in namesakes if town.size >= _WELL_KNOWN and home.name.endswith(f", {town.state}"))
    return _near(namesakes, home) or city or next(in_state, None)


def _named_towns(text: str, story: str, home: Place) -> Iterator[Town]:
    """The towns near `home` that `text` names, those that something happens "in" first."""
    found = []
    for run in _CAPITALISED.finditer(text):
        spans = [word.span() for word in re.finditer(r"[^ -]+", run[0])]
        at = 0
        while at < len(spans):
            for last in reversed(range(at, min(at + _LONGEST_NAME, len(spans)))):
                start, end = run.start() + spans[at][0], run.start() + spans[last][1]
                if namesakes := towns.named(text[start:end]):
                    town = _near(namesakes, home)
                    if town and _means_the_town(text, start, end, story, town, namesakes):
                        found.append((not text[:start].lower().endswith((" in ", " near ")), start, town))
                    at = last
                    break
            at += 1
    return (town for *_, town in sorted(found))


def _means_the_town(text: str, start: int, end: int, story: str, town: Town, namesakes: Sequence[Town]) -> bool:
    name, before, after = text[start:end], text[:start].split()[-1:], text[end:]
    if (following := _STATE.match(after)) and (
        state := state_code(following[1]) or state_code(following[1].split()[0])
    ):
        return state == town.state
    word = name.lower()
    if state_code(name) or word in town_words.ONLY_WITH_A_STATE or town_words.PART_OF_A_NAME.match(after):
        return False
    if before and before[0].lower().rstrip(".") in town_words.TITLES:
        return False
    distinctive = sum(other.standing == towns.POSTAL for other in namesakes) <= 2 or town.size >= _CITY
    sizeable = town.size >= _WELL_KNOWN or len(name) >= 7
    if word not in town_words.EVERYDAY and (" " in name or (distinctive and sizeable)):
        return True
    mentions = islice(re.finditer(rf"\b{re.escape(name)}\b", story), _MENTIONS)
    return any(_in_context(story, *mention.span()) for mention in mentions)


def _in_context(story: str, start: int, end: int) -> bool:
    before, after = story[max(start - 20, 0) : start], story[end : end + 30]
    if town_words.CIVIC_AFTER.match(after):
        return not re.search(r"[a-z] [A-Z][a-z]+ $", before) or bool(town_words.PLACE_BEFORE.search(before))
    # "in Kent Johnson's yard"; and in a headline of capitals, "Work in Progress".
    line = story[story.rfind("\n", 0, start) + 1 : end + 60].partition("\n")[0]
    everyday = story[start:end].lower() in town_words.EVERYDAY and not re.search(r"\b[a-z]{5}", line)
    return bool(town_words.PLACE_BEFORE.search(before)) and not everyday and not town_words.GOES_ON.match(after)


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
