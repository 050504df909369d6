"""What of a story tells its happening from others: its telling words, its names, its places and its days."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property, lru_cache
from operator import itemgetter
from zlib import crc32

from newsfinder.geo.names import STATES
from newsfinder.items import Article
from newsfinder.newsroom.rules import vocabulary
from newsfinder.newsroom.rules.records import Publisher
from newsfinder.newsroom.rules.words import COMMON_WORDS, opening, unaccented, words

OPENING_CHARS = 500
TERMS, MENTIONED = 32, 4
HEADLINE = 1.3  # what a use of a word counts for there
NAME = 1.5
NUMBER, DIGIT, DAY = 2.4, 1.2, 1.8
HABIT_SHARE = 0.15  # a term in this part of a station's stories counts for half
HABIT_STORIES, HABIT_TERMS = 200, 200
RARE = 0.85  # a rarer word is no more telling

FORECAST, GAME, OBITUARY = "forecast", "game", "obituary"

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_EMPTY = COMMON_WORDS | frozenset(
    """according again against am amid among any around back because being between both down during each even first get
    gets here him just last like made make makes many may me most much my near next now off only other own pm re
    see set should since so some still such take takes these those through today told under until very via ve vs while
    yesterday yet ll ap photos photo video watch update updated breaking report reports reported news th st nd rd
    mr mrs ms dr jr january february march april june july august september october november december jan feb aug
    sept oct nov dec""".split()
    + _WEEKDAYS
)
_NUMBERS = "three/third four/fourth five/fifth six/sixth seven/seventh eight/eighth nine/ninth ten/tenth eleven twelve"
_ALIKE = {
    "die": "dead death dies died dying",
    "kill": "fatal fatally deadly slain",
    "fire": "blaze",
    "earthquake": "quake temblor tremor",
    "crash": "wreck collision collide collides collided",
    "shoot": "shot",
    "arrest": "custody nabbed nabs",
    "injure": "injury injuries hurt wounded",
    "sue": "lawsuit suit sues sued",
    "win": "won",
    "steal": "stole stolen theft",
    "find": "found",
    "child": "children kids",
    "woman": "women",
    "man": "men",
    **{str(number): forms.replace("/", " ") for number, forms in enumerate(_NUMBERS.split(), 3)},
}
_SAME_AS = {word: first for first, others in _ALIKE.items() for word in others.split()}
_TOKEN = re.compile(r"\d+(?:[.,:]\d+)*|[^\W\d_]+|[.!?:\n]")
_ENDING = re.compile(r"(?<=\w{3})(?:ations?|ions?|ings?|ers?|ed|es|(?<!s)s|e|ies|ied|y)$")
# The look-ahead is only for speed. It lists the first letter of each month and word below.
_DATE = re.compile(
    rf"(?i)\b(?=[\dadefgjmnopsw])(?:({'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
    r"\.? ?(\d\d?)(?:st|nd|rd|th)?\b(?:, 20\d\d)?"
    r"|(\d\d?)[/.-](\d\d?)[/.-](?:20)?\d\d\b|(week|day|part|game|episode) (\d+))"
)
_ROAD = re.compile(r"(?i)\b(?:highway|hwy\.?|route|rte?\.?|interstate|i|sr|u\.s\.)[ -](\d{1,3})\b(?![,.]\d)")
_DIGIT = re.compile(r"\d")
_SEPARATOR = re.compile(r"\s+[-|•–—·]\s+")
_DATELINE = re.compile(r"(?m)^[A-Z][A-Z .'-]{2,30}(?:, [A-Z][\w. ]{1,15})? ?(?:\([^)]{1,30}\))? ?(?:[—–]|--? )")
_FORECAST = re.compile(r"(?i)\b(?:forecast|weather|chances?|temp(?:erature)?s|sunny|cloudy|showers|highs|warm|cool)")
_COUNTY_MILES = 15


@dataclass(eq=False)
class Profile:
    terms: dict[str, float]  # the weightiest first
    names: list[str]  # those of the terms that are
    headline: list[str]  # its terms, in order
    has_text: bool
    opening: int  # a checksum of its first words
    time: float
    day: int  # on the story's own calendar
    station: int | None
    home: list[float] | None  # the station's latitude and longitude
    places: list[list[float]]  # the towns and counties in focus: latitude, longitude, and a radius in miles
    mentioned: list[list[float]]  # the others that it names
    dates: list[str]  # that the headline names: "sep 19", "week 4"
    lead_dates: list[str]  # and that the opening does
    weekdays: list[str]  # that the headline or the opening names
    figures: dict[str, str]  # the first number before each word: 23 pirates, 7th round
    roads: list[str]  # the numbers of those that the headline names
    form: str  # FORECAST, GAME, OBITUARY or ""

    @cached_property
    def length(self) -> float:
        return math.hypot(*self.terms.values()) or 1

    @cached_property
    def terms_and_days(self) -> dict[str, float]:
        return self.terms | {f"on {day}": DAY for day in self.weekdays + self.dates + self.lead_dates}

    @cached_property
    def particulars(self) -> list[str]:
        """Its names, numbers and days."""
        return self.names + [term for term in self.terms_and_days if term[0].isdigit() or term not in self.terms]

    @cached_property
    def words_length(self) -> float:
        return math.hypot(*(weight for term, weight in self.terms.items() if term not in self.names)) or 1


@dataclass
class Habits:
    """How many of a station's latest stories had each of its commonest terms, such as the name of its region."""

    stories: int = 0
    counts: dict[str, int] = field(default_factory=dict)

    def worth(self, term: str) -> float:
        share = (self.counts.get(term, 1) - 1) / (self.stories + HABIT_STORIES / 10)
        return 1 / (1 + (share / HABIT_SHARE) ** 2)

    def note(self, terms: Iterable[str]) -> None:
        self.stories += 1
        for term in terms:
            self.counts[term] = self.counts.get(term, 0) + 1
        if self.stories >= HABIT_STORIES:
            self.stories, self.counts = self.stories // 2, {k: n // 2 for k, n in self.counts.items() if n > 1}
        if len(self.counts) > HABIT_TERMS:
            self.counts = dict(sorted(self.counts.items(), key=itemgetter(1))[-HABIT_TERMS // 2 :])


@lru_cache(maxsize=50_000)
def _term(word: str) -> tuple[str, float, bool]:
    """Its stem, its weight, and whether it is a name wherever it stands."""
    word = _SAME_AS.get(word, word)
    if word[0].isdigit():
        return word.replace(",", ""), NUMBER if len(word) > 1 else DIGIT, False
    known = vocabulary.look_up(word)
    stem = _ENDING.sub("", word)
    stem = stem[:-1] if len(stem) > 3 and stem[-1] == stem[-2] else stem
    rarity = known.rarity if known.is_name else min(known.rarity, vocabulary.look_up(stem).rarity)
    return stem[:8], math.sqrt(min(rarity, RARE)), known.is_name


def _read(text: str) -> Iterator[tuple[str, float, bool | None]]:
    """Each term, its weight, and whether it is a name. None where its capital tells nothing, as in Title Case."""
    tokens = _TOKEN.findall(unaccented(text))
    cased = sum(token.islower() and len(token) > 3 for token in tokens) > len(tokens) / 8
    starts = True
    for token in tokens:
        word = token.casefold()
        if (len(word) > 1 or word.isdigit()) and word not in _EMPTY:
            stem, weight, name = _term(word)
            yield stem, weight, token[0].isupper() and (name or (cased and not starts) or None)
        starts = not token[0].isalnum()


@lru_cache(maxsize=2_000)
def _stems(name: str) -> frozenset[str]:
    return frozenset(stem for stem, _, _ in _read(name))


def bare_headline(title: str, station: str | None) -> str:
    """Without the station's name at its end."""
    *rest, last = _SEPARATOR.split(title)
    ending, name = "".join(words(last)).removeprefix("the"), "".join(words(station or ""))
    return title[: title.rindex(last)].rstrip(" -|•–—·") if rest and len(ending) > 3 and ending in name else title


def _dates(text: str) -> tuple[list[str], str]:
    """And the text without them."""
    found = _DATE.findall(text) if _DIGIT.search(text) else []
    return [" ".join(filter(None, parts)).lower() for parts in found], _DATE.sub(" ", text) if found else text


def _places(article: Article, *, focus: bool) -> list[list[float]]:
    return [
        [place["latitude"], place["longitude"], _COUNTY_MILES * (place["kind"] == "county")]
        for place in article.places
        if place["focus"] == focus
        and place["kind"] in ("town", "county")
        and None not in (place["latitude"], place["longitude"])
    ]


def _form(article: Article, title: str) -> str:
    if article.kind == "obituary":
        return OBITUARY
    if "weather" in article.tags and _FORECAST.search(title):
        return FORECAST
    return GAME if "sports" in article.tags and "public-safety" not in article.tags else ""


def profile(article: Article, publisher: Publisher | None, listed: datetime, habits: Habits) -> Profile:
    """`listed` stands in for a missing date. The story is added to its station's `habits`."""
    title = bare_headline((article.title or "")[:300], publisher.name if publisher else None)
    lead = _DATELINE.sub("", opening(article, OPENING_CHARS)).strip()
    has_text = len(lead) > len(title) or not title.startswith(lead[:60])
    (dates, title_words), (lead_dates, lead_words) = _dates(title), _dates(lead)
    headline = list(_read(title_words))
    # The station's own state and town are in its stories whatever they tell of.
    state, town = (STATES.get(publisher.state or "", ""), publisher.city or "") if publisher else ("", "")
    state_terms, home_terms = _stems(state.partition("|")[0]), _stems(town)
    counts: dict[str, float] = {}
    weights: dict[str, float] = {}
    names: set[str] = set()
    plain: set[str] = set()
    repeats_headline = lead[:60] == title[:60]
    figures: dict[str, str] = {}
    for found, use in (([] if repeats_headline else headline, HEADLINE), (_read(lead_words), 1.0)):
        before = ""
        for stem, weight, name in found:
            counts[stem], weights[stem] = counts.get(stem, 0) + use, weight
            if name is not None:
                (names if name else plain).add(stem)
            if before[:1].isdigit() and not stem[0].isdigit():
                figures.setdefault(stem, before)
            before = stem
    names -= plain  # a fire is no name for being fought by the Fire Department
    for stem, count in counts.items():
        weights[stem] *= (1 + math.log(count)) * (NAME if stem in names and stem not in home_terms else 1)
        weights[stem] *= habits.worth(stem)
    habits.note(stem for stem in counts if stem in names or counts[stem] > 1)
    names = {stem for stem in names if habits.worth(stem) > 0.5}
    for stem in state_terms - home_terms:
        weights.pop(stem, None)
    terms = {stem: round(weights[stem], 1) for stem in sorted(weights, key=lambda stem: -weights[stem])[:TERMS]}
    moment, home, lowered = article.published or listed, publisher and publisher.place, f"{title} {lead}".lower()
    return Profile(
        terms,
        sorted(names & terms.keys()),
        [stem for stem, _, _ in headline if stem in weights],
        has_text,
        crc32((lead or title)[:100].encode(errors="replace")),
        moment.timestamp(),
        moment.toordinal(),
        publisher.id if publisher else None,
        [home.latitude, home.longitude] if home else None,
        _places(article, focus=True),
        _places(article, focus=False)[:MENTIONED],
        dates,
        lead_dates,
        [day[:3] for day in _WEEKDAYS if day in lowered],
        figures,
        _ROAD.findall(title),
        _form(article, title),
    )
