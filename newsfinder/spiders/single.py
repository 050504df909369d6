"""One page, for `explain`."""

from scrapy.http import Response

from newsfinder.crawl.failures import FetchError
from newsfinder.crawl.fetcher import Fetcher
from newsfinder.crawl.pacing import Patience
from newsfinder.errors import NewsfinderError
from newsfinder.middlewares.guard import guard
from newsfinder.spiders.base import FetchingSpider
from newsfinder.store import Store


class SinglePage(FetchingSpider):
    url: str
    response: Response

    def __init__(self, url: str) -> None:
        super().__init__(name="single", url=url)  # named only now, so that it is not listed among the spiders

    async def work(self, store: Store, fetcher: Fetcher) -> None:
        guard.allow(self.url)
        try:
            self.response = await fetcher.get(self.url, Patience(self.settings.getfloat("STATION_PATIENCE")))
        except FetchError as error:
            raise NewsfinderError(f"{self.url} could not be fetched: {error}") from error
