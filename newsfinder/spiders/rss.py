from newsfinder.crawl.discover import read_sources
from newsfinder.crawl.visit import Visit
from newsfinder.spiders.station import StationSpider


class RssSpider(StationSpider):
    """RSS, Atom and JSON feeds."""

    name = strategy = "rss"

    @staticmethod
    async def collect(visit: Visit) -> None:
        await read_sources(visit, ("feed",))
