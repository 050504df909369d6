"""The ways of finding a station's stories. docs/extending.md shows how to build on them."""

from newsfinder.spiders.download import DownloadSpider
from newsfinder.spiders.homepage import HomepageSpider
from newsfinder.spiders.local import LocalSpider
from newsfinder.spiders.recursive import RecursiveSpider
from newsfinder.spiders.recursive_sitemap import RecursiveSitemapSpider
from newsfinder.spiders.rss import RssSpider
from newsfinder.spiders.sitemap import SitemapSpider

__all__ = [
    "DownloadSpider",
    "HomepageSpider",
    "LocalSpider",
    "RecursiveSitemapSpider",
    "RecursiveSpider",
    "RssSpider",
    "SitemapSpider",
]
