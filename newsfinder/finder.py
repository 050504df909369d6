"""The main job as a function."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from newsfinder.cluster.background import BackgroundCrawl
from newsfinder.items import Article
from newsfinder.options import CrawlOptions


def find(
    place: str | None = None,
    *,
    lat: float | None = None,
    lon: float | None = None,
    radius: float | str | None = None,
    settings: Mapping[str, Any] | None = None,
    **arguments: object,
) -> Iterator[Article]:
    """The fresh stories of the stations around a place, as they are found.

    Takes every argument of `newsfinder crawl local`, such as `days=7`, `text=False` or `kinds=["obituary"]`, and
    Scrapy settings as a dict. The crawl runs in a child process, so this works any number of times, and in a notebook.
    Leaving the loop early stops it. Raises InputError for a bad argument, NewsfinderError if no station can be read.
    """
    centre = {"place": place, "lat": lat, "lon": lon}
    if any(value is not None for value in centre.values()):
        arguments |= centre | {"radius": radius}
    texts = {name: _as_text(value) for name, value in arguments.items() if value is not None}
    CrawlOptions.parse(texts)  # so that a mistake shows at the call
    return _stories(texts, settings)


def _as_text(value: object) -> str:
    return ",".join(map(str, value)) if isinstance(value, Iterable) and not isinstance(value, str) else str(value)


def _stories(arguments: dict[str, str], settings: Mapping[str, Any] | None) -> Iterator[Article]:
    yield from BackgroundCrawl(arguments, settings)  # a generator, so that nothing starts before the first `next`
