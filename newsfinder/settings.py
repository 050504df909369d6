"""Scrapy settings. docs/reference.md describes those that users change."""

from newsfinder import __version__, limits

BOT_NAME = "newsfinder"
SPIDER_MODULES = ["newsfinder.spiders"]
COMMANDS_MODULE = "newsfinder.commands"

# Politeness
USER_AGENT = f"newsfinder/{__version__} (local news finder; obeys robots.txt)"
ROBOTSTXT_OBEY = True
ROBOTSTXT_USER_AGENT = "newsfinder"
DOWNLOAD_DELAY = 0.45
DOWNLOAD_DELAY_JITTER = 0
CONCURRENT_REQUESTS_PER_DOMAIN = 2
CONCURRENT_REQUESTS = 200
RETRY_TIMES = 2
RETRY_HTTP_CODES = [408, 429, *range(500, 600)]
# Scrapy's own list also names an error of Twisted's HTTP client, which would be imported for that alone.
RETRY_EXCEPTIONS = [
    "scrapy.exceptions.CannotResolveHostError",
    "scrapy.exceptions.DownloadConnectionRefusedError",
    "scrapy.exceptions.DownloadFailedError",
    "scrapy.exceptions.DownloadTimeoutError",
    "scrapy.exceptions.ResponseDataLossError",
    "builtins.OSError",
]
RETRY_GIVE_UP_LOG_LEVEL = "DEBUG"  # the closing table says it
REDIRECT_MAX_TIMES = limits.REDIRECTS
METAREFRESH_MAXDELAY = 16
DOWNLOAD_TIMEOUT = 20
DNS_TIMEOUT = 10
REACTOR_THREADPOOL_MAXSIZE = 30  # for name lookups
STATION_PATIENCE = 60  # seconds that one station may lose to its Crawl-delay or slowness before it is cut short

# The browser, for render=true
CHROMIUM_PATH = None  # None: look on PATH
BROWSER_PAGES = 4  # open at once

# Guards
ALLOW_PRIVATE_ADDRESSES = False
URLLENGTH_LIMIT = limits.URL_CHARS
DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_MAXSIZE = limits.RESPONSE_BYTES
DOWNLOAD_WARNSIZE = 0
DOWNLOAD_HANDLERS = {
    **dict.fromkeys(("http", "https"), "newsfinder.middlewares.internals.HttpHandler"),
    **dict.fromkeys(("file", "ftp", "s3", "data")),
}
COOKIES_ENABLED = False
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

DEFAULT_REQUEST_HEADERS = {"Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"}
SCHEDULER_PRIORITY_QUEUE = "scrapy.pqueues.ScrapyPriorityQueue"  # the default scans every host for each request
WARN_ON_GENERATOR_RETURN_VALUE = False  # it parses each callback's source, which fails at times in Python 3.11
CONCURRENT_ITEMS = 1  # a page holds one story, and Scrapy starts this many tasks for each response

# Scrapy's components, and ours that take their places.
replacements = {
    "scrapy.downloadermiddlewares.offsite.OffsiteMiddleware": "newsfinder.middlewares.offsite.Offsite",
    "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": "newsfinder.middlewares.robots.RobotsTxt",
    "scrapy.downloadermiddlewares.retry.RetryMiddleware": "newsfinder.middlewares.retries.Retries",
    "scrapy.downloadermiddlewares.redirect.MetaRefreshMiddleware": "newsfinder.middlewares.redirects.MetaRefreshes",
    "scrapy.downloadermiddlewares.redirect.RedirectMiddleware": "newsfinder.middlewares.redirects.Redirects",
    "scrapy.extensions.feedexport.FeedExporter": "newsfinder.crawl.feed_export.FeedExports",
}
EXTENSIONS = {"scrapy.extensions.feedexport.FeedExporter": None, "newsfinder.crawl.feed_export.FeedExports": 0}
DOWNLOADER_MIDDLEWARES = {
    **{name: None for name in replacements if ".downloadermiddlewares." in name},
    "newsfinder.middlewares.offsite.Offsite": 50,
    "newsfinder.middlewares.guard.AddressGuard": 90,
    "newsfinder.middlewares.robots.RobotsTxt": 100,
    "newsfinder.middlewares.browser.Browser": 540,
    "newsfinder.middlewares.retries.Retries": 550,
    "newsfinder.middlewares.redirects.MetaRefreshes": 580,
    "newsfinder.middlewares.retry_after.RetryAfter": 585,
    "newsfinder.middlewares.redirects.Redirects": 600,
    "newsfinder.middlewares.pacing.Pacer": 5000,
}
SPIDER_MIDDLEWARES = {"newsfinder.crawl.replies.EndReplies": 1, "newsfinder.crawl.replies.CollectLinks": 5000}
ITEM_PIPELINES = {
    "newsfinder.pipelines.stand_ins.StandIns": 50,
    "newsfinder.pipelines.og_type.OgType": 60,
    "newsfinder.pipelines.linked_headlines.LinkedHeadlines": 70,
    "newsfinder.pipelines.subdomain.Subdomain": 80,
    "newsfinder.pipelines.url_rank.UrlRank": 90,
    "newsfinder.pipelines.heuristics.Heuristics": 100,  # the verdict
    "newsfinder.pipelines.extraction.Extraction": 110,
    "newsfinder.pipelines.window.DateWindow": 120,
    "newsfinder.pipelines.further_pages.FurtherPages": 125,
    "newsfinder.pipelines.boilerplate.Boilerplate": 127,
    "newsfinder.pipelines.duplicates.Duplicates": 130,
    "newsfinder.pipelines.raw_html.RawHtml": 140,
    "newsfinder.pipelines.storage.Storage": 150,
    "newsfinder.pipelines.selection.Selection": 160,  # stages after this one see the lines of output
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
