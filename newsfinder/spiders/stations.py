"""The spiders. They differ only in their crawler, which newsfinder.crawl.crawlers finds by the spider's name."""

from newsfinder.crawl.plan import OWN_CRAWLERS
from newsfinder.spiders.base import StationSpider


class LocalSpider(StationSpider):
    """The best mix of sources for each station."""

    name = "local"


class RssSpider(StationSpider):
    """RSS, Atom and JSON feeds."""

    name = "rss"


class SitemapSpider(StationSpider):
    """Sitemaps."""

    name = "sitemap"


class HomepageSpider(StationSpider):
    """The homepage and its local news section."""

    name = "homepage"


class RecursiveSpider(StationSpider):
    """Follows links from the homepage."""

    name = "recursive"


class RecursiveSitemapSpider(StationSpider):
    """Follows links from every page of the sitemaps."""

    name = "recursive_sitemap"


class DownloadSpider(StationSpider):
    """Exactly the addresses given, without asking whether they are articles."""

    name = "download"


class SitesSpider(StationSpider):
    """Each site of a list by its own crawler, as `newsfinder run` does."""

    name = OWN_CRAWLERS


class DiscoverSpider(StationSpider):
    """Finds and stores each station's sources, and fetches no story."""

    name = "discover"
