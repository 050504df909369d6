"""When a station that failed is asked again, and what its homepage's redirect means."""

import re
from datetime import datetime, timedelta
from urllib.parse import urlsplit, urlunsplit

from newsfinder.urls import host_key, site_key

FIRST_WAIT = timedelta(hours=1)
LONGEST_WAIT = timedelta(days=30)
LONGEST_WAIT_IF_ACTIVE = timedelta(hours=1)  # for a station that published this week: its trouble will pass
PASSING_TROUBLE = timedelta(hours=1)
PAGES_REFUSED_FOR = timedelta(days=1)

_FRONT_DOOR = re.compile(r"/(?:news|en|en-us|web|site|portal|front(?:-?page)?|home-?page|welcome|wp|blog|v\d|app)$")
_NO_NEWS_HOSTS = {
    "for sale at": ("hugedomains.com", "buydomains.com", "afternic.com", "dan.com", "sedo.com", "godaddy.com"),
    "only a page on": ("facebook.com", "instagram.com", "twitter.com", "x.com", "youtube.com", "google.com"),
}


def retry_at(failures: int, last_story_at: datetime | None, now: datetime, since: datetime | None = None) -> datetime:
    """One failure may be chance and costs no wait. No number of them drops a station for good.

    `since` is when a trouble of the passing sort began. Its first hour costs no wait, however many runs meet it.
    """
    active = last_story_at is not None and now - last_story_at < timedelta(days=7)
    wait: timedelta = FIRST_WAIT * 3 ** min(failures - 2, 10) if failures > 1 else timedelta(0)
    if since:
        wait = min(wait, now - since) if now - since >= PASSING_TROUBLE else timedelta(0)
    return now + min(wait, LONGEST_WAIT_IF_ACTIVE if active else LONGEST_WAIT)


def address_after(listed: str, landed: str) -> str:
    """A station's address, once a request for `listed` has ended at `landed`.

    A site that sends its root on to a page of its own has not shrunk to that page. One that has moved to a part of
    another host has.
    """
    parts = urlsplit(landed)
    path = "".join(site_key(landed).partition("/")[1:])
    had_root = "/" not in site_key(listed)
    if not path or (had_root and (host_key(listed) == host_key(landed) or _FRONT_DOOR.fullmatch(path))):
        return urlunsplit((parts.scheme, parts.netloc, "/", "", ""))
    return landed


def no_news_site(home: str) -> str | None:
    """Why an address that a station has moved to cannot be its site."""
    host = f".{host_key(home)}"
    for reason, hosts in _NO_NEWS_HOSTS.items():
        if any(host.endswith(f".{each}") for each in hosts):
            return f"{reason} {host[1:]}"
    return None
