"""A possible story on its way through the item pipelines."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from newsfinder.crawl.decisions.leads import Lead
from newsfinder.crawl.decisions.novelty import Verdict
from newsfinder.crawl.decisions.state import Source
from newsfinder.extract.page import Page
from newsfinder.items import Article

if TYPE_CHECKING:
    from newsfinder.crawl.visit import Visit

FOUND_BY = {"feed": "rss", "news_sitemap": "sitemap"}  # other kinds of source go by their own names


@dataclass(slots=True, repr=False)
class Candidate:
    visit: "Visit"
    lead: Lead
    source: Source
    page: Page | None = None  # None: the story is made from what its source said
    body: bytes = b""
    story_id: str | None = None  # where the link is known to be a stored story's
    # Filled by the stages.
    article: Article | None = None
    verdict: Verdict | None = None
    is_new: bool = False
    error: Exception | None = None  # one that must end the crawl; Scrapy would only log it

    @property
    def found_by(self) -> str:
        return FOUND_BY.get(self.source.kind, self.source.kind)

    @property
    def story(self) -> Article:
        assert self.article, "the extraction stage has not run"
        return self.article

    def __repr__(self) -> str:
        return self.lead.link.url
