"""Scrapy settings. docs/reference.md describes those that users change."""

from newsfinder import __version__, limits

BOT_NAME = "newsfinder"
SPIDER_MODULES = ["newsfinder.spiders"]
COMMANDS_MODULE = "newsfinder.commands"

# Manners. newsfinder.crawl.fetcher keeps them for our spiders; Scrapy's own middlewares serve `fetch` and `shell`.
USER_AGENT = f"newsfinder/{__version__} (local news finder; obeys robots.txt)"
ROBOTSTXT_OBEY = True
DOWNLOAD_DELAY = 0.45
DOWNLOAD_DELAY_JITTER = 0
CONCURRENT_REQUESTS_PER_DOMAIN = 2
CONCURRENT_REQUESTS = 200
RETRY_TIMES = 2
DOWNLOAD_TIMEOUT = 20
DNS_TIMEOUT = 10
REACTOR_THREADPOOL_MAXSIZE = 30  # for name lookups
STATION_PATIENCE = 60  # seconds that one station may lose to its Crawl-delay or slowness before it is cut short

# The browser, for render=true
CHROMIUM_PATH = None  # None: look on PATH
BROWSER_PAGES = 4  # open at once

# Guards
ALLOW_PRIVATE_ADDRESSES = False
TWISTED_DNS_RESOLVER = "newsfinder.middlewares.guard.GuardedResolver"
DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_MAXSIZE = limits.RESPONSE_BYTES
DOWNLOAD_WARNSIZE = 0
DOWNLOAD_HANDLERS = {
    **dict.fromkeys(("http", "https"), "newsfinder.middlewares.handler.Handler"),
    **dict.fromkeys(("file", "ftp", "s3", "data")),
}
COOKIES_ENABLED = False
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

DEFAULT_REQUEST_HEADERS = {"Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"}
ITEM_PIPELINES = {
    "newsfinder.pipelines.heuristics.Heuristics": 100,
    "newsfinder.pipelines.extraction.Extraction": 110,
    "newsfinder.pipelines.window.DateWindow": 120,
    "newsfinder.pipelines.duplicates.Duplicates": 130,
    "newsfinder.pipelines.raw_html.RawHtml": 140,
    "newsfinder.pipelines.storage.Storage": 150,
    "newsfinder.pipelines.selection.Selection": 160,  # stages after this one see Articles
}
FEED_EXPORTERS = {
    name: f"newsfinder.publish.exporters.{exporter}"
    for exporter, names in {
        "JsonLinesExporter": ("jsonl", "jsonlines", "jl", "ndjson"),
        "JsonExporter": ("json",),
        "CsvExporter": ("csv",),
        "RssExporter": ("rss", "xml"),
        "NewspleaseExporter": ("newsplease",),
    }.items()
    for name in names
}
FEED_EXPORT_ENCODING = "utf-8"

LOG_LEVEL = "WARNING"
LOG_FORMAT = "%(asctime)s %(levelname)s: %(message)s"
DEFAULT_DROPITEM_LOG_LEVEL = "DEBUG"
