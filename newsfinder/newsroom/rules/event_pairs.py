"""What names, places, numbers and time say of two stories whose words are alike."""

from functools import lru_cache
from itertools import pairwise
from math import inf
from typing import NamedTuple

from newsfinder.geo.distance import miles_between
from newsfinder.newsroom.rules.event_profiles import FORECAST, GAME, OBITUARY, Profile

DAY = 86_400
LONGEST_DAYS = 14  # of an event
GAME_DAYS = 2
FRESH_DAYS = 1.5  # a town's newsrooms seldom have two such happenings in this time
SAME_TOWN_MILES, SAME_PLACE_MILES, SAME_LEAGUE_MILES = 5, 25, 80

# What the likeness of two stories' words is multiplied by.
FADING = 0.93  # for each day between them, after the first
OTHER_WEEKDAY = 0.4
OTHER_FIGURE = 0.6  # or date
OTHER_NAMES = 0.6
OTHER_TOWN = 0.7
ONE_STATION = 0.8

# What it takes for the two alone to show one happening.
LINKED = 0.27  # their cosine, after those factors
LINKED_IN_TOWN = 0.3  # and of two headlines of one town that share only two phrases
NEARLY_SAME, SAME = 0.6, 0.75  # from here on fewer phrases will do, and then fewer words that are no names
PLAUSIBLE = 0.25
ECHOED = 0.4  # of a headline's terms, in the other story: a shared notice or caption is not enough
LINKED_WORDS = 0.21  # the same without names, which tell who and where but not what happened
LEAST_PHRASES = 3.0  # that two headlines share
FURTHER_WORD = 0.4  # of a phrase: "Boone County" is little more than one coincidence
MANY_OWN = 7  # a coroner's notices share his name and his phrases, and little else
LONG_HEADLINE = 5  # terms: no two newsrooms write it alike by chance


class Pair(NamedTuple):
    factor: float
    likeness: float = 0  # their cosine, times the factor
    linked: bool = False  # an event needs a chain of such pairs
    plausible: bool = False  # it is enough for one story to join many
    contrary: bool = False  # unless half of them are like this
    excluded: bool = False  # no event may hold both


UNRELATED, EXCLUDED = Pair(0), Pair(0, contrary=True, excluded=True)


def cosine(a: Profile, b: Profile) -> float:
    return sum([a.terms[term] * b.terms[term] for term in a.terms.keys() & b.terms.keys()]) / (a.length * b.length)


def compare(a: Profile, b: Profile) -> Pair:
    return _compare(a, b) if id(a) < id(b) else _compare(b, a)


def is_plausible(a: Profile, b: Profile, alike: float) -> bool:
    """`alike` is their cosine, which rules out most pairs of whole stories before they are compared."""
    return (alike >= PLAUSIBLE or not (a.has_text and b.has_text)) and compare(a, b).plausible


@lru_cache(maxsize=5_000)
def _compare(a: Profile, b: Profile) -> Pair:
    days, one_station = abs(a.time - b.time) / DAY, a.station == b.station and a.station is not None
    thin = not (a.has_text and b.has_text)
    if days > LONGEST_DAYS or (a.form == b.form == FORECAST and a.day != b.day):
        return EXCLUDED
    if _differ(a.roads, b.roads) or ((one_station or thin) and _differ(a.dates, b.dates)):
        return EXCLUDED
    factor = FADING ** max(days - 1, 0)
    if a.places and b.places:
        miles = _miles(a.places, b.places)
        if miles > SAME_PLACE_MILES and min(_miles(a.places, b.mentioned), _miles(a.mentioned, b.places)) > 1:
            return UNRELATED
        factor *= OTHER_TOWN if miles > 1 else 1
    if one_station and a.headline == b.headline and (a.day != b.day or len(a.headline) < LONG_HEADLINE):
        return UNRELATED  # a standing headline
    alike = cosine(a, b)
    if alike < PLAUSIBLE / 2:
        return Pair(factor, alike * factor)
    if _same_headline(a, b) and (thin or alike >= LINKED):
        return Pair(factor, factor * alike, linked=True, plausible=True)
    if not (one_station or _stations_within(a, b, SAME_TOWN_MILES) or _travels(a, b, alike)):
        return UNRELATED
    if _differ(a.weekdays, b.weekdays):
        factor *= OTHER_WEEKDAY
    if _differ(a.lead_dates, b.lead_dates) or any(
        a.figures[unit] != b.figures[unit] for unit in a.figures.keys() & b.figures.keys()
    ):
        factor *= OTHER_FIGURE
    if one_station:
        factor *= ONE_STATION
    likeness = alike * factor
    if _refilled(a, b) or (GAME in (a.form, b.form) and days > GAME_DAYS):
        return Pair(factor, likeness, contrary=True)
    linked = likeness >= LINKED and _linked(a, b, likeness, days, rivals=not one_station)
    return Pair(factor, likeness, linked, linked or (likeness >= PLAUSIBLE and _plausible(a, b)))


def _travels(a: Profile, b: Profile, alike: float) -> bool:
    """Newsrooms of two towns may mean the same thing. "Council approves budget" is news in many."""
    if FORECAST in (a.form, b.form):
        return False
    if not set(a.names).isdisjoint(b.names):
        return True
    placed = bool(a.places or b.places)
    return alike >= NEARLY_SAME and not placed and _phrases(a, b, a.terms.keys() & b.terms.keys()) > LEAST_PHRASES


def _plausible(a: Profile, b: Profile) -> bool:
    """They share a name, and words that say what happened."""
    shared = a.terms.keys() & b.terms.keys()
    names = shared.intersection(a.names + b.names)
    return bool(names) and len(shared - names) >= 2 and OBITUARY not in (a.form, b.form) and a.opening != b.opening


def _linked(a: Profile, b: Profile, likeness: float, days: float, *, rivals: bool) -> bool:
    shared, forms = a.terms.keys() & b.terms.keys(), (a.form, b.form)
    names, other_names = shared.intersection(a.names + b.names), _names_own(a, b) and _names_own(b, a)
    likeness *= OTHER_NAMES if other_names else 1
    if OBITUARY in forms:
        return len(names.intersection(a.headline, b.headline)) >= 2 and not other_names
    if likeness < LINKED:
        return False
    if a.has_text and b.has_text and (a.opening == b.opening or not names):
        # A paywall's notice is no evidence, and two texts that share no name are evidence against.
        least = LEAST_PHRASES if a.opening == b.opening else LONG_HEADLINE
        return _phrases(a, b, shared.intersection(a.headline, b.headline)) >= least
    if a.has_text and b.has_text:
        told = sum(a.terms[term] * b.terms[term] for term in shared - names) / (a.words_length * b.words_length)
        echoed = max(len(shared.intersection(one.headline)) / (len(set(one.headline)) or 1) for one in (a, b))
        return told * (1 if rivals else ONE_STATION) >= LINKED_WORDS and echoed >= ECHOED
    close = rivals and days <= FRESH_DAYS and not other_names
    if GAME in forms and not (a.has_text or b.has_text):
        close = close and (a.form == b.form or _stations_within(a, b, SAME_LEAGUE_MILES))  # then two teams suffice
        return not other_names and _phrases(a, b, names) >= 2 and (close or _phrases(a, b, shared) >= LEAST_PHRASES)
    if rivals and set(a.headline) == set(b.headline) and len(names) >= 3:
        return True
    in_town = close and likeness >= LINKED_IN_TOWN and _stations_within(a, b, SAME_TOWN_MILES)
    nearly_same = rivals and not other_names and likeness >= (NEARLY_SAME if len(shared - names) > 1 else SAME)
    return bool(shared - names) and _phrases(a, b, shared) >= LEAST_PHRASES - (in_town or (nearly_same and bool(names)))


def _miles(places: list[list[float]], others: list[list[float]]) -> float:
    return min((miles_between(p[0], p[1], q[0], q[1]) - p[2] - q[2] for p in places for q in others), default=inf)


def _stations_within(a: Profile, b: Profile, miles: float) -> bool:
    if a.home and b.home:
        return a.home == b.home or miles_between(a.home[0], a.home[1], b.home[0], b.home[1]) <= miles
    return False


def _differ(one: list[str], other: list[str]) -> bool:
    return bool(one and other) and set(one).isdisjoint(other)


def _same_headline(a: Profile, b: Profile) -> bool:
    """Also where one is cut short, perhaps inside a word."""
    short, long = (a.headline, b.headline) if len(a.headline) <= len(b.headline) else (b.headline, a.headline)
    kept = short if len(short) == len(long) else short[:-1]
    return len(kept) >= LONG_HEADLINE and kept == long[: len(kept)]


def _names_own(one: Profile, other: Profile) -> bool:
    """Its headline has a name that the other story lacks, or its opening has many names and numbers of its own."""
    own = [term for term in one.particulars if term not in other.terms_and_days]
    return len(own) >= MANY_OWN or any(term in one.names and term in one.headline for term in own)


def _refilled(a: Profile, b: Profile) -> bool:
    """One form of headline, filled in with other names or numbers."""
    own, other = set(a.headline) - set(b.headline), set(b.headline) - set(a.headline)
    if a.station != b.station:  # two newsrooms may lead with different names of one story
        own, other = own - b.terms.keys(), other - a.terms.keys()
    return bool(own and other) and all(term in a.names or term in b.names or term[0].isdigit() for term in own | other)


def _phrases(a: Profile, b: Profile, shared: set[str]) -> float:
    """How many separate things both say. Words that stand together in both are nearly one thing.

    An exact figure, such as 14.3, is two.
    """
    together = [pair for pair in set(pairwise(a.headline)) & set(pairwise(b.headline)) if shared.issuperset(pair)]
    return len(shared) + any("." in term for term in shared) - (1 - FURTHER_WORD) * len(together)
