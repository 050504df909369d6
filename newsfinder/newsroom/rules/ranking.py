"""How high a story stands in a list for a reader: fresh, close, and carried by several stations."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

from newsfinder.items import Article

HALF_LIFE = timedelta(hours=12)
HALF_DISTANCE = 15  # miles
SYNDICATED = 0.25  # agency copy is on many stations without being this place's news
LONG_TITLE = 7  # words
CROWDING = 0.85  # each story that a station has higher up costs its next one this much


@dataclass(slots=True)
class Headline:
    article: Article  # the nearest station's copy
    stations: set[str]


def group(articles: Iterable[Article]) -> list[Headline]:
    """One headline for the copies of a story. Where no text is known, a long title that is repeated word for word
    will do for a list that is only read; the stories' own `story` values are left alone."""
    headlines: list[Headline] = []
    by_mark: dict[str, Headline] = {}
    for article in sorted(articles, key=lambda article: article.distance_miles or 0):
        names = marks(article)
        headline = next((by_mark[name] for name in names if name in by_mark), None)
        if headline is None:
            headlines.append(headline := Headline(article, set()))
        headline.stations.add(article.station_url or "")
        by_mark.update(dict.fromkeys(names, headline))
    return headlines


def marks(article: Article) -> list[str]:
    title = (article.title or "").casefold()
    return [article.story or article.url, *([title] if len(title.split()) >= LONG_TITLE else [])]


def score(headline: Headline, now: datetime, shares: int = 0) -> float:
    article = headline.article
    age = now - article.published if article.published else 2 * HALF_LIFE
    if article.date_precision == "day":
        age -= timedelta(hours=12)
    freshness = 0.5 ** (max(age, timedelta(0)) / HALF_LIFE)
    closeness = 1 / (1 + (article.distance_miles or 0) / HALF_DISTANCE)
    interest = (1 + math.log2(len(headline.stations)) / 2) * (1 + math.log10(1 + shares) / 4)
    return float(freshness * closeness * interest * (SYNDICATED if article.syndicated else 1))


def ranked(headlines: Iterable[Headline], now: datetime, shares: Mapping[str, int] | None = None) -> list[Headline]:
    """Best first, and mixed, so that one busy station does not fill the list."""
    scored = [(score(each, now, (shares or {}).get(each.article.url, 0)), each) for each in headlines]
    above: dict[str | None, int] = {}
    mixed = []
    for value, headline in sorted(scored, key=lambda pair: -pair[0]):
        count = above[headline.article.station_url] = above.get(headline.article.station_url, -1) + 1
        mixed.append((value * CROWDING**count, headline))
    return [headline for _, headline in sorted(mixed, key=lambda pair: -pair[0])]
