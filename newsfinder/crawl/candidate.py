"""The item: a possible story on its way through the pipelines."""

from collections.abc import Collection
from dataclasses import dataclass, field, fields
from typing import Self

from newsfinder.config.rules import SiteRules
from newsfinder.crawl.decisions.leads import Lead
from newsfinder.crawl.decisions.seen_links import Verdict
from newsfinder.crawl.decisions.state import Source
from newsfinder.crawl.decisions.window import Window
from newsfinder.extract.article import from_feed
from newsfinder.extract.page import Page
from newsfinder.heuristics.verdict import Value
from newsfinder.items import Article, Link, Station
from newsfinder.urls import within

FOUND_BY = {"feed": "rss", "news_sitemap": "sitemap"}  # other kinds of source go by their own names
_FIELDS = tuple(each.name for each in fields(Article))


@dataclass(slots=True, repr=False)
class Origin:
    """Where a possible story comes from, and what the pipelines have made of it. It holds only values."""

    station: Station
    rules: SiteRules
    window: Window
    lead: Lead
    source: Source
    crawler: str
    output: int  # the number of its visit's Output
    named: bool = False  # asked for by its address, so it is not judged
    story_id: str | None = None  # where the link is known to be a stored story's
    page: Page | None = None  # None: the story is made from what its source said
    body: bytes = b""
    has_moved: bool = False  # the page was reached by permanent redirects
    is_expected: bool = False  # its link promises a story, so another page in its place is a fault
    listed: Collection[str] = ()  # the headlines and addresses of the fresh stories that its source lists
    # Filled by the stages.
    doubt: str | None = None  # why the page is not taken for the story that was asked for
    heuristics: dict[str, Value] = field(default_factory=dict)
    verdict: Verdict | None = None
    is_unfinished: bool = False  # a part of its text did not arrive
    is_new: bool = False

    @property
    def found_by(self) -> str:
        return FOUND_BY.get(self.source.kind, self.source.kind)

    def is_own(self, url: str) -> bool:
        return within(self.station.url, url, subdomains=True) and self.rules.follows(url)

    def read_entry(self, link: Link) -> Article:
        """The story as its source gives it."""
        source = self.found_by if self.found_by in ("sitemap", "api") else "feed"
        return from_feed(link, site_name=self.station.name, source=source, whole=source == "api")


class Candidate(Article):
    """An Article that is yet to be judged and stored. `origin` is no field, so exporters and ItemAdapter omit it."""

    __slots__ = ("origin",)
    origin: Origin

    @classmethod
    def of(cls, article: Article, origin: Origin) -> Self:
        candidate = cls(*(getattr(article, name) for name in _FIELDS))
        candidate.origin = origin
        return candidate

    def article(self) -> Article:
        return Article(*(getattr(self, name) for name in _FIELDS))
