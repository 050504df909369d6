from newsfinder.crawl.home import open_home
from newsfinder.crawl.recursion import LinkCrawl
from newsfinder.crawl.visit import Visit
from newsfinder.spiders.station import StationSpider


class RecursiveSpider(StationSpider):
    """Follows links from the homepage."""

    name = strategy = "recursive"

    @staticmethod
    async def collect(visit: Visit) -> None:
        links = LinkCrawl(visit)
        links.start_from(await open_home(visit))
        await links.run()
