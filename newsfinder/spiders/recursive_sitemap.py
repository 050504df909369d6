from newsfinder.crawl.decisions.link_following import Step, Turn
from newsfinder.crawl.recursion import LinkCrawl
from newsfinder.crawl.visit import Visit
from newsfinder.middlewares.failures import Unsuited
from newsfinder.spiders.sitemap import SitemapSpider
from newsfinder.spiders.station import StationSpider


class RecursiveSitemapSpider(StationSpider):
    """Follows links from every page of the sitemaps."""

    name = strategy = "recursive_sitemap"

    @staticmethod
    async def collect(visit: Visit) -> None:
        links = LinkCrawl(visit)
        visit.on_page, visit.on_sitemap = links.follow_page, links.follow_sitemap
        try:
            await SitemapSpider.collect(visit)
        except Unsuited:
            if not links.has_sitemap:  # one that lists only sections is of use here
                raise
        finally:
            visit.on_page = visit.on_sitemap = None
        links.frontier.add([Step(visit.station.url, Turn.MENU)])
        await links.run()
