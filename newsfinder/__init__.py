"""Give it a place, get that place's news. The names in `__all__` are the public library."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from newsfinder.errors import InputError, NewsfinderError
from newsfinder.items import Article, Link, Sitemap, Station

if TYPE_CHECKING:
    from newsfinder.extract.article import extract
    from newsfinder.extract.feeds import parse_feed
    from newsfinder.extract.sitemaps import parse_sitemap
    from newsfinder.finder import find
    from newsfinder.heuristics.url_rank import rank_url
    from newsfinder.newsroom import Newsroom
    from newsfinder.stations.select import stations_near

__version__ = "1.0.0"
__all__ = [
    "Article",
    "InputError",
    "Link",
    "NewsfinderError",
    "Newsroom",
    "Sitemap",
    "Station",
    "extract",
    "find",
    "parse_feed",
    "parse_sitemap",
    "rank_url",
    "stations_near",
]

# `newsfinder.extract` is the function. Python binds a package's name only at its first load, so load it and unbind it.
import_module("newsfinder.extract")
del globals()["extract"]

# Loaded on first use, so that importing the package stays cheap.
_MODULES = {
    "Newsroom": "newsroom",
    "extract": "extract.article",
    "find": "finder",
    "parse_feed": "extract.feeds",
    "parse_sitemap": "extract.sitemaps",
    "rank_url": "heuristics.url_rank",
    "stations_near": "stations.select",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'newsfinder' has no attribute {name!r}")
    return getattr(import_module(f"newsfinder.{_MODULES[name]}"), name)
