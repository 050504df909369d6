from newsfinder.crawl.decisions.state import SOURCE_KINDS
from newsfinder.crawl.discover import read_sources
from newsfinder.crawl.visit import Visit
from newsfinder.spiders.station import StationSpider


class DiscoverSpider(StationSpider):
    """Finds and stores each station's sources, and fetches no story."""

    name = strategy = "discover"

    @staticmethod
    async def collect(visit: Visit) -> None:
        await read_sources(visit, SOURCE_KINDS, harvests=False)
