"""One page, for `explain`."""

from scrapy.http import Response

from newsfinder.crawl.fetcher import Fetcher
from newsfinder.errors import NewsfinderError
from newsfinder.middlewares.budgets import Patience
from newsfinder.middlewares.failures import FetchError
from newsfinder.spiders.base import FetchingSpider
from newsfinder.store import Store


class SinglePage(FetchingSpider):
    url: str
    render: bool
    response: Response

    def __init__(self, url: str, render: bool) -> None:
        # Named only now, so that it is not listed among the spiders.
        super().__init__(name="single", url=url, render=render)

    async def work(self, store: Store, fetcher: Fetcher) -> None:
        fetcher.allow(self.url)
        patience = Patience(self.settings.getfloat("STATION_PATIENCE"))
        try:
            self.response = (await fetcher.get(self.url, patience, render=self.render)).response
            if reason := self.response.meta.get("no_browser"):
                raise FetchError(reason)
        except FetchError as error:
            raise NewsfinderError(f"{self.url} could not be fetched: {error}") from error
