"""What is known of publishing platforms. Every path here is a guess, which discovery confirms by reading the reply."""

import re
from collections.abc import Container
from dataclasses import dataclass

from newsfinder.urls import host_key


@dataclass(frozen=True, slots=True)
class Platform:
    name: str
    marks: tuple[str, ...] = ()  # in the homepage, or in the sitemap addresses of robots.txt
    hosts: tuple[str, ...] = ()
    header: str | None = None
    feeds: tuple[str, ...] = ()  # "{path}" is the station's own path on a shared host
    sitemaps: tuple[str, ...] = ()
    shared_limit: bool = False  # one rate limit holds for all its sites together


# The first that matches counts, so those built on WordPress or Brightspot stand before them.
PLATFORMS = (
    Platform(
        "blox",
        marks=("/tncms/", "bloximages.", "townnews.com"),
        header="X-TNCMS",
        feeds=("{path}/search/?f=rss&t=article&l=50&s=start_time&sd=desc",),
        sitemaps=("/tncms/sitemap/news.xml",),
        shared_limit=True,
    ),
    Platform("substack", marks=("substackcdn.com",), hosts=("substack.com",), feeds=("/feed",), shared_limit=True),
    Platform("wordpress.com", hosts=("wordpress.com",), feeds=("/feed/",), shared_limit=True),
    Platform("cbs", hosts=("cbsnews.com",), feeds=("{path}/latest/rss/main",)),
    Platform("patch", hosts=("patch.com",), feeds=("/feeds/aol{path}", "/feeds{path}")),
    Platform(
        "arc",
        marks=("/arc/outboundfeeds/", "/pf/resources/", "/pf/dist/"),
        feeds=("/arc/outboundfeeds/rss/?outputType=xml", "/arc/outboundfeeds/rss/category/news/?outputType=xml"),
        sitemaps=(
            "/arc/outboundfeeds/news-sitemap/?outputType=xml",
            "/arc/outboundfeeds/sitemap-index/?outputType=xml",
        ),
    ),
    Platform("gannett", marks=("gannett-cdn.com", "/gcdn/"), sitemaps=("/news-sitemap.xml",)),
    Platform("tegna", marks=("tegna-media.com", "tegnaone.com"), feeds=("/feeds/syndication/rss/news",)),
    Platform("sinclair", marks=("sinclairstoryline.com",), feeds=("/news/local.rss",)),
    Platform("hearst-tv", marks=("htvapps.com",), feeds=("/topstories-rss",)),
    Platform("hearst", marks=("hdnux.com",), sitemaps=("/sitemap_news.xml",)),
    Platform("abc", marks=("cdn.abcotvs.com",), feeds=("/feed/",)),
    Platform("nbc", marks=("themes/nbc-station",), feeds=("/?rss=y",)),
    Platform("fox", marks=("static.foxtv.com",), feeds=("/rss/category/news",), sitemaps=("/sitemap.xml?type=news",)),
    Platform(
        "scripps",
        marks=("ewscripps.brightspotcdn.com",),
        feeds=("/news/local-news.rss", "/news.rss"),
        sitemaps=("/news-sitemap-content.xml",),
    ),
    Platform("brightspot", marks=("brightspotcdn.com",), feeds=("/news.rss",), sitemaps=("/news-sitemap-content.xml",)),
    Platform("wix", marks=("static.wixstatic.com",), feeds=("/blog-feed.xml",)),
    Platform("ghost", marks=('content="Ghost ',), feeds=("/rss/",)),
    Platform("blogger", marks=("blogger.com/static",), hosts=("blogspot.com",), feeds=("/feeds/posts/default",)),
    Platform(
        "wordpress",
        marks=("/wp-content/", "/wp-json/", "/wp-sitemap"),
        feeds=("{path}/feed/",),
        sitemaps=("/sitemap_index.xml", "{path}/wp-sitemap.xml", "{path}/?sitemap=index"),
    ),
)
BY_NAME = {platform.name: platform for platform in PLATFORMS}

# Tried last, on a site that names no feed and has no sitemap.
COMMON_FEEDS = ("{path}/feed/",)


# Where one of these is installed, any story may be for subscribers, whatever the few pages that we look at show.
_PAYWALL_SOFTWARE = re.compile(
    rb"/plugins/[\w-]*(?:paywall|memberships?\b|memberpress|s2member|restrict-content|simple-membership|memberful)"
    rb"|tinypass\.com|\.piano\.io|\.zephr\.com|pelcro\.com|poool\.fr"
)


def has_paywall_software(markup: bytes) -> bool:
    return bool(_PAYWALL_SOFTWARE.search(markup))


def by_reply(url: str, headers: Container[str] = ()) -> Platform | None:
    host = f".{host_key(url)}"
    for platform in PLATFORMS:
        if (platform.header and platform.header in headers) or any(host.endswith(f".{h}") for h in platform.hosts):
            return platform
    return None


def by_marks(markup: bytes) -> Platform | None:
    return next((p for p in PLATFORMS if any(mark.encode() in markup for mark in p.marks)), None)
