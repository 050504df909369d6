from newsfinder import spiders
from newsfinder.crawl.plan import OWN_CRAWLERS
from newsfinder.crawl.visit import Visit
from newsfinder.spiders.discover import DiscoverSpider
from newsfinder.spiders.station import StationSpider

_BY_STRATEGY: dict[str, type[StationSpider]] = {
    spider.strategy: spider for spider in (DiscoverSpider, *(getattr(spiders, name) for name in spiders.__all__))
}


class SitesSpider(StationSpider):
    """Each site of a list by its own crawler, as `newsfinder run` does."""

    name = strategy = OWN_CRAWLERS

    @staticmethod
    async def collect(visit: Visit) -> None:
        await _BY_STRATEGY[visit.crawler].collect(visit)
