"""One page, for `explain`."""

from scrapy.http import Response

from newsfinder.crawl.failures import FetchError
from newsfinder.crawl.fetcher import Fetcher
from newsfinder.crawl.pacing import Patience
from newsfinder.crawl.visit import as_page
from newsfinder.errors import NewsfinderError
from newsfinder.extract.listing import is_empty_shell
from newsfinder.middlewares.browser import NoBrowser
from newsfinder.middlewares.guard import guard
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
        guard.allow(self.url)
        patience = Patience(self.settings.getfloat("STATION_PATIENCE"))
        try:
            self.response = await fetcher.get(self.url, patience)
            if self.render and is_empty_shell(as_page(self.response)):
                self.response = await fetcher.renderer.render(self.response, patience)
        except (FetchError, NoBrowser) as error:
            raise NewsfinderError(f"{self.url} could not be fetched: {error}") from error
