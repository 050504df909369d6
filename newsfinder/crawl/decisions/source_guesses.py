"""Addresses that may be a station's sources, likeliest first."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from newsfinder.crawl.decisions.platforms import COMMON_FEEDS, Platform
from newsfinder.crawl.decisions.sitemap_children import choose_children, is_news_sitemap
from newsfinder.crawl.decisions.window import Window
from newsfinder.extract.listing import Anchor, Listing
from newsfinder.items import Link
from newsfinder.urls import clean_url, site_key, within

MOST_FEEDS = 4
MOST_SITEMAPS = 4
MOST_SECTIONS = 8

_NOT_NEWS = re.compile(
    r"\bcomments?\b|/home/feed|oembed|\b(?:podcasts?|calendar|events|jobs|classifieds|obituaries|videos?)\b",
    re.IGNORECASE,
)
_NARROW = re.compile(r"top-?stor|featured|breaking|sport|opinion|entertainment|weather|/tag/", re.IGNORECASE)
# The names of a local news section, best first, and then of others that hold news.
_LOCAL = re.compile(
    r"(local[ -]?news|noticias locales)|(local(?:es)?)|((?:latest|all|recent)(?: news| stories| headlines)?|headlines)"
    r"|(news|noticias|stories|articles)|((?:community|city|county|area|metro|town|region(?:al)?)(?: news)?)"
    r"|(blog|posts)"
)
_TOPICS = re.compile(
    r"(?:politics|government|business|education|schools|crime|courts|police|public safety|health|transportation"
    r"|environment|sports|community|features|arts|culture|opinion|life(?:styles?)?|state|housing)\b[\w &]{0,15}"
)


@dataclass(slots=True)
class Candidates:
    feeds: list[str]
    advertised: set[str]  # by the homepage or robots.txt, so they ought to work
    news_sitemaps: list[str]
    sitemaps: list[str]
    guessed_sitemaps: list[str]  # for a site whose robots.txt names none that works
    guessed_feeds: list[str]  # for a site that has neither
    local_section: str | None
    other_sections: list[str]


def find_candidates(
    home: str, listing: Listing | None, named_sitemaps: list[str], platform: Platform | None, window: Window
) -> Candidates:
    path = "".join(site_key(home).partition("/")[1:])

    def guesses(paths: tuple[str, ...]) -> list[str]:
        return list(filter(None, (clean_url(guess.format(path=path), home) for guess in paths)))

    advertised = [feed for feed in (listing.feeds if listing else ()) if not _NOT_NEWS.search(_described(feed))]
    advertised.sort(key=lambda feed: bool(path) and path not in feed.url.lower())
    narrow = [feed.url for feed in advertised if _NARROW.search(_described(feed))]
    broad = [feed.url for feed in advertised if feed.url not in narrow]
    feeds = list(
        dict.fromkeys([*broad[:MOST_FEEDS], *guesses(platform.feeds if platform else ()), *narrow[:MOST_FEEDS]])
    )
    series = choose_children([Link(url) for url in named_sitemaps], "", window, path)
    sitemaps = [url for each in series for url in each.urls[: None if window.lifted else 3]]
    known = guesses(platform.sitemaps if platform else ())
    news = [url for url in sitemaps if is_news_sitemap(url)]
    usual = guesses(("{path}/sitemap.xml", "/sitemap.xml"))
    local, others = _sections(home, listing)
    return Candidates(
        feeds=feeds,
        advertised={*broad[:1], *sitemaps},
        news_sitemaps=news[:MOST_SITEMAPS],
        sitemaps=[url for url in sitemaps if url not in news][: None if window.lifted else MOST_SITEMAPS],
        guessed_sitemaps=[url for url in dict.fromkeys([*usual, *known]) if url not in sitemaps],
        guessed_feeds=[url for url in guesses(COMMON_FEEDS) if url not in feeds],
        local_section=local,
        other_sections=others,
    )


def _described(feed: Anchor) -> str:
    """A feed's title usually begins with the site's name, which says nothing of the feed."""
    parts = urlsplit(feed.url)
    return f"{parts.path}?{parts.query} {feed.text.rpartition('»')[2]}"


def _sections(home: str, listing: Listing | None) -> tuple[str | None, list[str]]:
    local, others = [], []
    for anchor in listing.anchors if listing else ():
        if len(anchor.text) > 30 or not within(home, anchor.url) or anchor.url.rstrip("/") == home.rstrip("/"):
            continue
        name = anchor.text.lower()
        if named := _LOCAL.fullmatch(name):
            local.append((named.lastindex, not anchor.in_menu, anchor.url))
        elif _TOPICS.fullmatch(name) and not anchor.in_margin:
            others.append(anchor.url)
    first, *rest = [url for *_, url in sorted(local, key=lambda found: found[:2])] or [None]  # type: ignore[list-item]
    return first, [*rest, *others][:MOST_SECTIONS]
