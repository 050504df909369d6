from newsfinder.crawl.decisions.state import SOURCE_KINDS
from newsfinder.crawl.discover import read_sources
from newsfinder.crawl.visit import Visit
from newsfinder.spiders.station import StationSpider


class LocalSpider(StationSpider):
    """The best mix of sources for each station: the cheapest first, until the window is covered."""

    name = strategy = "local"

    @staticmethod
    async def collect(visit: Visit) -> None:
        await read_sources(visit, SOURCE_KINDS)
