"""The addresses of places' pages, and the places that stories lead to."""

from collections import Counter
from collections.abc import Iterable

from werkzeug.routing import BaseConverter

from newsfinder.geo import areas
from newsfinder.geo.areas import Area
from newsfinder.items import Article

PREFIX = "-/place/"


class AreaKey(BaseConverter):
    """Such as us/wa/king-county/kent. It stops before what may follow the path of any list."""

    regex = r"[^/]+(?:/(?!(?:rss|json)(?:/|$)|[0-9]{4}-)[^/]+){0,3}"
    part_isolating = False


def path_of(area: Area) -> str:
    return f"/{PREFIX}{area.key}"


def named(article: Article, *, focus: bool) -> list[Area]:
    """Those of its places that have a page: the ones that it is about, or the others."""
    found = (areas.of(place) for place in article.places if place["focus"] == focus)
    return [area for area in found if area]


def in_focus(articles: Iterable[Article]) -> list[Area]:
    """The place with the most stories first."""
    counts = Counter(area for article in articles for area in named(article, focus=True))
    return [area for area, _ in counts.most_common()]
