from newsfinder.crawl.discover import read_sources
from newsfinder.crawl.visit import Visit
from newsfinder.spiders.station import StationSpider


class SitemapSpider(StationSpider):
    """News sitemaps, sitemaps and their indexes."""

    name = strategy = "sitemap"

    @staticmethod
    async def collect(visit: Visit) -> None:
        await read_sources(visit, ("news_sitemap", "sitemap"))
