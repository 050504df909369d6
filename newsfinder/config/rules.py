"""The configuration as typed values."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from newsfinder.config.template import DEFAULT_TEMPLATE
from newsfinder.heuristics.verdict import HeuristicRules

CRAWLERS = ("local", "rss", "sitemap", "homepage", "recursive", "recursive_sitemap", "download")


@dataclass(frozen=True, slots=True)
class DateFilter:
    """Inclusive bounds on the publication date."""

    start: datetime | None = None
    end: datetime | None = None
    strict: bool = False  # undated stories are dropped too

    def keeps(self, published: datetime | None, *, day_only: bool = False) -> bool:
        if published is None:
            return not self.strict
        if day_only:
            day = published.date()
            return not ((self.start and day < self.start.date()) or (self.end and day > self.end.date()))
        return not ((self.start and published < self.start) or (self.end and published > self.end))


@dataclass(frozen=True, slots=True)
class SiteRules:
    """How one site is crawled: the defaults, with its own overrides."""

    crawler: str  # one of CRAWLERS
    fallbacks: Mapping[str, str | None]
    heuristics: HeuristicRules
    ignore_regex: re.Pattern[str]
    ignore_file_extensions: re.Pattern[str]
    urls: tuple[str, ...] = ()  # several only for `download`, none in the defaults
    dates: DateFilter = DateFilter()
    render: bool = False
    daemonize: float | None = None  # seconds
    additional_rss_daemon: float | None = None  # seconds
    check_crawler_has_urls_to_scan: bool = False
    sitemap_allow_subdomains: bool = True
    sitemap_patterns: tuple[str, ...] = ()

    def follows(self, url: str) -> bool:
        """May a link to this absolute address be followed?"""
        ignored = self.ignore_regex.match(url)
        if ignored and ignored[0]:
            return False
        return not any(map(self.ignore_file_extensions.search, {url, url.partition("?")[0]}))

    def chain(self) -> tuple[str, ...]:
        """The crawlers to try, in order. It ends at a dead end, or before a loop; the site fails if none suits it."""
        chain = [self.crawler]
        while (fallback := self.fallbacks.get(chain[-1])) and fallback not in chain:
            chain.append(fallback)
        return tuple(chain)


@dataclass(frozen=True, slots=True)
class Storage:
    """Which files are saved for each story, and where."""

    html: bool = False
    json: bool = False  # news-please's fields, beside the page
    template: str = DEFAULT_TEMPLATE
    working_path: str = "."
    base: Path = Path()  # where relative paths start
    format_relative_path: bool = True


@dataclass(frozen=True, slots=True)
class Config:
    path: Path
    defaults: SiteRules
    storage: Storage
    site_lists: tuple[Path, ...]  # where the site list may be, best first
    scrapy: dict[str, Any]
    warnings: list[str] = field(default_factory=list)
