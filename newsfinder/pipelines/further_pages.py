"""Fetches the further pages of a story that runs over several, and joins them."""

from scrapy import Request
from scrapy.http.request import NO_CALLBACK

from newsfinder import limits
from newsfinder.crawl.candidate import Candidate
from newsfinder.errors import NewsfinderError
from newsfinder.extract.article import join_pages, read_article
from newsfinder.middlewares.base import Middleware
from newsfinder.middlewares.budgets import Patience
from newsfinder.middlewares.failures import Disallowed, Refused, download_failure, status_failure
from newsfinder.middlewares.pages import page_of


class FurtherPages(Middleware):
    async def process_item(self, item: object) -> object:
        if not (isinstance(item, Candidate) and (page := item.origin.page) and page.next_page) or item.paywalled:
            return item
        parts, patience = [item.article()], Patience(self.crawler.settings.getfloat("STATION_PATIENCE") or 1e9)
        while (url := page.next_page) and len(parts) < limits.STORY_PAGES:
            request = Request(url, NO_CALLBACK, meta={"patience": patience}, dont_filter=True)
            try:
                response = await self.crawler.engine.download_async(request)
                if failure := status_failure(response, 0):
                    raise failure
                page = page_of(response)
            except Exception as error:
                if isinstance(problem := download_failure(error, url, 0), NewsfinderError):
                    raise
                item.origin.is_unfinished |= not isinstance(problem, Disallowed | Refused)
                break
            parts.append(read_article(page))
        whole = join_pages(parts)
        item.text, item.partial, item.paywalled = whole.text, whole.partial, whole.paywalled
        return item
