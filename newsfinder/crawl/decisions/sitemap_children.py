"""Which children of a sitemap index are worth a request, and in what order."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, timedelta
from urllib.parse import urlsplit

from newsfinder.crawl.decisions.state import Source
from newsfinder.crawl.decisions.window import Window
from newsfinder.extract.dates import period_in_name
from newsfinder.items import Link
from newsfinder.urls import clean_url

MOST_SERIES = 5
INDEX_TRUSTED_FOR = timedelta(hours=6)

_NO_STORIES = re.compile(
    r"(?<![a-z])(?:tags?|taxonom(?:y|ies)|categor(?:y|ies)|authors?|users?|people|staff|profiles?|topics?|attachments?"
    r"|images?|photos?|galler(?:y|ies)|videos?|podcasts?|products?|events?|venues?|organizers?|jobs?|classifieds?"
    r"|business(?:es)?(?=\.xml)|eedition|sections?(?=[\d_-]*\.xml|/?$)|static|misc|archives(?=\.xml)|pages)(?![a-z])"
    r"|(?<![a-z])page[_-]sitemap|sitemap[_-]page(?=\.xml)|posts-page(?![a-z])|(?:post)?type=page|/page\.xml"
)
_NEWS = re.compile(
    r"(?:google|g)?[_-]?news[_./-]?(?:sitemap|xml)|sitemaps?[_./-]?(?:google[_-]?)?news(?![a-z])|=news\b"
)
_RECENT = re.compile(r"latest|recent|today|current")
_STORIES = re.compile(r"post|articl|stor(?:y|ies)|editorial|content|news|blog")
_OFFSET = re.compile(r"(?:from|offset|start|skip)=\d")
_NUMBER = re.compile(r"\d+")


@dataclass(slots=True)
class Series:
    """Children that differ only in their numbers, likeliest to be the newest first."""

    urls: list[str]
    is_news: bool
    is_dated: bool  # by name, so that all of them lie in the window
    is_guess: bool  # the other end may be the new one


def _name(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.path}?{parts.query}".lower().rstrip("?")


def is_news_sitemap(url: str) -> bool:
    return bool(_NEWS.search(_name(url)))


def lists_stories(url: str) -> bool:
    """By its name. One for a section's stories, such as /news-sitemap/category/local/, is not one of categories."""
    return not _NO_STORIES.search(re.sub(r"/category/(?=[\w-]+/)", "/", _name(url)))


def choose_children(links: Sequence[Link], index_url: str, window: Window, own_path: str = "") -> list[Series]:
    """Also for the sitemaps of a robots.txt. On a shared host, those that name the station's path are its own."""
    groups: dict[str, list[tuple[str, tuple[date, date] | None, bool]]] = {}
    for link in links:
        url = clean_url(link.url)
        if not url or url.partition("//")[2] == index_url.partition("//")[2] or not lists_stories(url):
            continue
        period, changed = period_in_name(url), window.latest(link.modified, day_only=link.day_only)
        if period and period[0] > (window.end or window.now).date() + timedelta(days=1):
            continue
        old = bool((period and window.is_old(window.end_of(period[1]))) or (changed and window.is_old(changed)))
        stem = re.sub(r"[&?]?(?:from|offset|start|page|p)=\d+|[_-]?\d+", "", _name(url))
        groups.setdefault(stem, []).append((url, period, old))
    if own := {stem: rows for stem, rows in groups.items() if own_path and own_path.rpartition("/")[2] in stem}:
        groups = own | {stem: rows for stem, rows in groups.items() if _NEWS.search(stem) and len(groups) < 5}
    ranked = sorted(groups, key=lambda stem: [not pattern.search(stem) for pattern in (_NEWS, _RECENT, _STORIES)])
    series = [each for stem in ranked if (each := _series(groups[stem])).urls]
    return series if window.lifted else series[:MOST_SERIES]


def _series(rows: list[tuple[str, tuple[date, date] | None, bool]]) -> Series:
    is_dated = all(period for _, period, _ in rows)
    rows.sort(key=lambda row: (row[1] if is_dated else (), [int(n[:18]) for n in _NUMBER.findall(_name(row[0]))]))
    offset = any(_OFFSET.search(url) for url, _, _ in rows)
    first_is_new = not is_dated and (offset or (rows[-1][2] and not rows[0][2]))
    urls = list(dict.fromkeys(url for url, _, old in (rows if first_is_new else reversed(rows)) if not old))
    return Series(urls, is_news_sitemap(rows[0][0]), is_dated, is_guess=not is_dated and not first_is_new)


def stands_for_index(child: Source, index: Source, window: Window) -> bool:
    """Is a remembered child still where new stories go, so that its index need not be read?"""
    if not child.covers or not index.read_at or window.now - index.read_at > INDEX_TRUSTED_FOR:
        return False
    period = period_in_name(child.url)
    return not period or all(window.now.astimezone(zone).date() <= period[1] for zone in (window.zone, UTC))
