"""A place's front page: one entry for an event, by how close it is, how many newsrooms reported it and how fresh."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property

from newsfinder.geo import areas
from newsfinder.geo.about import Nearness, nearness
from newsfinder.geo.areas import Area
from newsfinder.geo.distance import miles_between
from newsfinder.geo.places import town_in
from newsfinder.items import Article
from newsfinder.newsroom.rules.words import words

Point = tuple[float, float]

REACHES = {"town": "In town", "nearby": "Nearby", "region": "Around the region", "national": "Further afield"}
CLOSENESS = {"town": 1.0, "nearby": 0.4, "region": 0.12, "national": 0.12}
UNPLACED = 0.35  # what is left of that where no report says where it happened
TOWN_MILES, NEARBY_MILES = 7, 25
HALF_LIFE = timedelta(hours=24)
HALF_DISTANCE = 60  # miles
UNKNOWN_MILES = 25_000  # a station with no location is the furthest
LONG_TITLE = 7  # words
CROWDING = 0.85  # each entry that a station has higher up costs its next one this much

_BY_NEARNESS: dict[Nearness | None, str] = {
    Nearness.OWN: "town",
    Nearness.NEIGHBOUR: "nearby",
    Nearness.ELSEWHERE: "national",
}
_EARLIEST, _LATEST = datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)
_DAY = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Report:
    """A newsroom's own story, and its copies."""

    article: Article
    copies: tuple[Article, ...] = ()


@dataclass
class Headline:
    """The stories of one event, for a reader at `centre` who wants the news of `area`."""

    articles: list[Article]
    centre: Point | None = None
    area: Area | None = None

    @property
    def event(self) -> str:
        return marks(self.article)[0]

    @property
    def stations(self) -> set[str]:
        return {article.station_url or "" for article in self.articles}

    @cached_property
    def reports(self) -> list[Report]:
        """In time order."""
        found = []
        for copies in _joined(self.articles, _text_marks):
            original, *others = sorted(copies, key=lambda each: (each.syndicated, _time(each), _miles(each)))
            found.append(Report(original, tuple(others)))
        return sorted(found, key=lambda report: _time(report.article))

    @cached_property
    def _own(self) -> list[Article]:
        return [report.article for report in self.reports if not report.article.syndicated]

    @property
    def newsrooms(self) -> int:
        """How many stations reported it themselves."""
        return len({article.station_url for article in self._own})

    @cached_property
    def article(self) -> Article:
        """The lead: the latest story of the nearest newsroom that reported it itself, and of the first among equals."""
        reports = self._own or [min(self.articles, key=_miles)]
        news = [article for article in reports if "opinion" not in article.tags] or reports
        if self.reach != "national":
            news = [article for article in news if self._reach_of(article) != "national"] or news
        station = min(news, key=self._remoteness).station_url
        return max((each for each in news if each.station_url == station), key=lambda each: each.published or _EARLIEST)

    @property
    def is_regional(self) -> bool:
        """The reader wants a county or more, so the distance from its middle says nothing."""
        return self.area is not None and self.area.kind != "town"

    @property
    def is_placed(self) -> bool:
        """If not, only its station says where it happened, and it may as well be a recipe or a chain's filler."""
        return any(article.scope for article in self.articles)

    @cached_property
    def _focus(self) -> set[tuple[str | None, str | None]]:
        return {(place["name"], place["state"]) for each in self.articles for place in each.places if place["focus"]}

    def _remoteness(self, article: Article) -> tuple[float, bool]:
        """From the reader, and then from where it happened."""
        miles = 0 if self.is_regional else _miles(article)
        return miles // TOWN_MILES, (article.city, article.state) not in self._focus

    @property
    def others(self) -> list[Article]:
        """One story of each other station that has it: their own reporting first, then copies."""
        found: dict[str | None, Article] = {self.article.station_url: self.article}
        for article in (*self._own, *sorted(self.articles, key=_miles)):
            found.setdefault(article.station_url, article)
        return list(found.values())[1:]

    @property
    def first(self) -> Article | None:
        """The story that was first, if the dates can tell."""
        first, *later = self._own or [report.article for report in self.reports]
        if not first.published:
            return None
        end = first.published + (_DAY if first.date_precision == "day" else timedelta(seconds=1))
        rivals = (article for article in later if article.station_url != first.station_url)
        return first if all(rival.published and rival.published >= end for rival in rivals) else None

    @cached_property
    def reach(self) -> str:
        """How close to the reader it happened, by the closest of the reports that say where: a key of REACHES."""
        reports = self._own or [min(self.articles, key=_miles)]
        in_focus = [each for each in reports if any(place["focus"] for place in each.places)]
        # A local report that names no town is taken to be of its station's, unless another report names one.
        if not any(each.scope == "local" for each in in_focus):
            in_focus += [each for each in reports if each.scope]
        return min(map(self._reach_of, in_focus or reports), key=list(REACHES).index)

    def _reach_of(self, article: Article) -> str:
        return _reach(article, self.centre, self.area)


def _time(article: Article) -> datetime:
    return article.published or _LATEST


def _miles(article: Article) -> float:
    return UNKNOWN_MILES if article.distance_miles is None else article.distance_miles


def _reach(article: Article, centre: Point | None, area: Area | None) -> str:
    near = nearness(article.places, article.scope, area) if area else None
    if near in _BY_NEARNESS:
        return _BY_NEARNESS[near]
    if article.scope in ("national", "international"):
        return "national"
    about = [place for place in article.places if place["focus"] and place["kind"] in ("town", "county")]
    if about and centre:
        miles, kind = min((miles_between(*centre, p["latitude"], p["longitude"]), p["kind"]) for p in about)
        if area:
            return "nearby" if miles <= NEARBY_MILES else "region"
    elif article.scope == "state":
        return "region"
    elif article.syndicated:
        return "national"
    elif area and area.kind != "town":
        return "town" if is_based_in(area, article.city, article.state) else "region"
    else:
        miles, kind = article.distance_miles or 0, "town"
    return "town" if miles <= TOWN_MILES and kind == "town" else "nearby" if miles <= NEARBY_MILES else "region"


def is_based_in(area: Area, city: str | None, state: str | None) -> bool:
    """Of a station, and a county or a state."""
    if area.kind == "state":
        return state == area.state
    town = town_in(city, state) if city and state else None
    return town is not None and areas.holds(area, town)


def _text_marks(article: Article) -> list[str]:
    """Where no text is known, a long headline that is repeated word for word is taken for a copy."""
    title = words(article.title or "")
    return [article.story or article.url, *([" ".join(title)] if len(title) >= LONG_TITLE else [])]


def marks(article: Article) -> list[str]:
    """Stories that share any of these are one entry."""
    return [article.event] if article.event else _text_marks(article)


def _joined(articles: Iterable[Article], marks_of: Callable[[Article], list[str]]) -> list[list[Article]]:
    groups: list[list[Article]] = []
    by_mark: dict[str, list[Article]] = {}
    for article in articles:
        names = marks_of(article)
        found = next((by_mark[name] for name in names if name in by_mark), None)
        if found is None:
            groups.append(found := [])
        found.append(article)
        by_mark.update(dict.fromkeys(names, found))
    return groups


def group(articles: Iterable[Article], centre: Point | None = None, area: Area | None = None) -> list[Headline]:
    """One headline for each event, in the order in which they first appear. `area` is by default the centre's town."""
    area = area or (areas.at(*centre) if centre else None)
    return [Headline(found, centre, area) for found in _joined(articles, marks)]


def _age(article: Article, now: datetime) -> timedelta:
    if not article.published:
        return 2 * HALF_LIFE
    return abs(now - article.published - (_DAY / 2 if article.date_precision == "day" else timedelta(0)))


def score(headline: Headline, now: datetime, shares: int = 0, half_life: timedelta = HALF_LIFE) -> float:
    """As a power of two, so that last year's stories still have an order."""
    age = min(_age(report.article, now) for report in headline.reports)
    miles = 0 if headline.is_regional else headline.article.distance_miles or 0
    closeness = CLOSENESS[headline.reach] * (1 if headline.is_placed else UNPLACED) / (1 + miles / HALF_DISTANCE)
    interest = max(headline.newsrooms, 1) * len(headline.stations) ** 0.1 * (1 + math.log10(1 + shares) / 4)
    return math.log2(closeness * interest) - age / half_life


def ranked(
    headlines: Iterable[Headline],
    now: datetime,
    shares: Mapping[str, int] | None = None,
    half_life: timedelta = HALF_LIFE,
) -> list[Headline]:
    """Best first and national news last, and mixed, so that one busy station does not fill the list."""
    scored = [(score(each, now, (shares or {}).get(each.article.url, 0), half_life), each) for each in headlines]
    above = Counter[str | None]()
    mixed = []
    for value, headline in sorted(scored, key=lambda pair: (pair[1].reach == "national", -pair[0])):
        mixed.append((value + above[headline.article.station_url] * math.log2(CROWDING), headline))
        above[headline.article.station_url] += 1
    return [headline for _, headline in sorted(mixed, key=lambda pair: (pair[1].reach == "national", -pair[0]))]


def front_page(
    articles: Iterable[Article],
    now: datetime,
    centre: Point | None = None,
    shares: Mapping[str, int] | None = None,
    half_life: timedelta = HALF_LIFE,
    area: Area | None = None,
) -> list[Headline]:
    return ranked(group(articles, centre, area), now, shares, half_life)
