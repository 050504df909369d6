"""What the stages share."""

from abc import ABC, abstractmethod
from typing import NoReturn, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from newsfinder.crawl.candidate import Candidate
from newsfinder.crawl.decisions.novelty import Verdict
from newsfinder.errors import NewsfinderError


class Stage(ABC):
    """Works on candidates. A story that comes from the store has been through the stages, and passes."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    @abstractmethod
    def process(self, candidate: Candidate) -> object | None:
        """The result, if there is one, goes on in the candidate's place."""

    def process_item(self, item: object) -> object:
        if not isinstance(item, Candidate):
            return item
        try:
            return self.process(item) or item
        except NewsfinderError as error:
            item.error = error
            raise DropItem(str(error)) from error

    def drop(self, candidate: Candidate, reason: str, verdict: Verdict | None = None) -> NoReturn:
        candidate.verdict = verdict or candidate.verdict
        self.crawler.stats.inc_value(f"dropped/{reason}")
        raise DropItem(reason)
