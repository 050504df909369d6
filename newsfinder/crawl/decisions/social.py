"""A station's Mastodon and Bluesky accounts as sources: their public feeds, and the stories that they link to."""

import re
from collections.abc import Sequence
from html import unescape
from urllib.parse import urlsplit

from newsfinder.crawl.decisions.leads import IsOwn, Lane, Lead, Reading
from newsfinder.crawl.decisions.window import Window
from newsfinder.extract.dates import date_in_url
from newsfinder.extract.listing import Listing
from newsfinder.heuristics.url_rank import rank_url
from newsfinder.items import Link
from newsfinder.urls import clean_url, host_key

MOST_ACCOUNTS = 3
OLD_IN_A_ROW = 10  # an account also posts old stories again

# Any host may be a Mastodon server. These use the same form of address, and are none.
_NOT_MASTODON = re.compile(
    r"(?:^|\.)(?:youtube|tiktok|threads|medium|flipboard|substack|twitter|x|instagram|facebook|snapchat|truthsocial"
    r"|unsplash|venmo|vimeo|newsbreak|rumble|odysee)\.(?:com|net)$"
)
_MASTODON = re.compile(r"/(?:@|users/)(\w+)(?:\.rss|/)?")
_BLUESKY = re.compile(r"/profile/@?(did:\w+:[\w.:%-]+|[\w-]+(?:\.[\w-]+)+)(?:/rss|/)?")
_HREF = re.compile(r"""href=["']([^"']+)""")
_IN_TEXT = re.compile(r"""(?<![\w@./-])(?:https?://[^\s<>"]+|(?:[\w-]{1,63}\.){1,5}[a-z]{2,20}/[^\s<>"]+)""")


def account_feeds(home: Listing) -> list[str]:
    feeds = []
    for url in [*home.profiles, *(anchor.url for anchor in home.anchors)]:
        parts = urlsplit(url)
        if host_key(url) == host_key(home.url) or _NOT_MASTODON.search(host_key(url)):
            continue
        if name := _BLUESKY.fullmatch(parts.path):
            feeds.append(f"{parts.scheme}://{parts.netloc}/profile/{name[1]}/rss")
        elif (name := _MASTODON.fullmatch(parts.path)) and ("@" in parts.path or url in home.profiles):
            feeds.append(f"{parts.scheme}://{parts.netloc}/@{name[1]}.rss")
    return list(dict.fromkeys(feeds))[:MOST_ACCOUNTS]


def sort_posts(posts: Sequence[Link], home: str, window: Window, is_own: IsOwn) -> Reading:
    """A story is no newer than a post about it. That is all that a post says: title and date come from the page."""
    reading, leads = Reading(entries=len(posts)), {}
    dates = [window.latest(post.published, day_only=post.day_only) for post in posts]
    for post, posted in zip(posts, dates, strict=True):
        for url in _addresses(post, urlsplit(home).scheme):
            if not is_own(url) or urlsplit(url)[2:4] == ("/", ""):
                continue
            reading.has_stories = True
            period = date_in_url(url)
            if any(moment and window.is_old(moment) for moment in (posted, period and window.end_of(period[1]))):
                reading.listed.add(url)
            else:
                leads[url] = Lead(Link(url), rank_url(url))
    reading.lanes = [Lane([lead for url, lead in leads.items() if url not in reading.listed], OLD_IN_A_ROW)]
    reading.measure(dates)
    return reading


def _addresses(post: Link, scheme: str) -> list[str]:
    """Mastodon's posts are HTML, whose link texts are cut short. Bluesky's are plain, and may leave out the scheme."""
    markup = post.content or post.summary or ""
    found = [unescape(href) for href in _HREF.findall(markup)]
    if not found:
        whole = (text for text in _IN_TEXT.findall(unescape(markup)) if not text.endswith(("...", "…")))
        found = [(text if "://" in text else f"{scheme}://{text}").rstrip(".,;:!?)'”’") for text in whole]
    return list(filter(None, map(clean_url, found)))
