from newsfinder.crawl.discover import read_sources
from newsfinder.crawl.visit import Visit
from newsfinder.spiders.station import StationSpider


class HomepageSpider(StationSpider):
    """The homepage and its local news section."""

    name = strategy = "homepage"

    @staticmethod
    async def collect(visit: Visit) -> None:
        await read_sources(visit, ("homepage", "section"))
