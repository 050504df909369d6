"""What the stages share."""

from abc import ABC, abstractmethod
from typing import NoReturn, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from newsfinder.crawl.candidate import Candidate, Origin
from newsfinder.crawl.context import Crawl
from newsfinder.crawl.decisions.seen_links import Verdict


class Stage(ABC):
    """Works on candidates. A story that comes from the store has been through the stages, and passes."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    @property
    def crawl(self) -> Crawl:
        crawl: Crawl = self.crawler.spider.crawl  # type: ignore[union-attr]
        return crawl

    @abstractmethod
    def process(self, story: Candidate, origin: Origin) -> object | None:
        """The result, if there is one, goes on in the candidate's place."""

    def process_item(self, item: object) -> object:
        return (self.process(item, item.origin) if isinstance(item, Candidate) else None) or item

    def drop(self, origin: Origin, reason: str, verdict: Verdict | None = None) -> NoReturn:
        origin.verdict = verdict or origin.verdict
        self.crawler.stats.inc_value(f"dropped/{reason}")
        raise DropItem(reason)
