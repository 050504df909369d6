"""The robots.txt of each origin, kept for a day."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from urllib.parse import urlsplit
from weakref import WeakValueDictionary

from protego import Protego
from scrapy.http import Response
from scrapy.utils.datatypes import LocalCache

from newsfinder import clock
from newsfinder.crawl.failures import Gone, Refused, Unreachable
from newsfinder.store import Store, politeness
from newsfinder.urls import clean_url, host_key, origin_of

KEPT_FOR = timedelta(days=1)
MOST_BYTES = 512 * 1024  # RFC 9309 asks for at least 500 KiB
IN_MEMORY = 500


@dataclass(slots=True)
class Rules:
    origin: str  # where the site wants to be asked: https rather than http, with or without www
    parser: Protego
    fetched: datetime

    def sitemaps(self) -> list[str]:
        addresses = (clean_url(address, f"{self.origin}/") for address in self.parser.sitemaps)
        return list(dict.fromkeys(filter(None, addresses)))


class Robots:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._rules: LocalCache[str, Rules] = LocalCache(IN_MEMORY)
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def rules(self, url: str, download: Callable[[str], Awaitable[Response]]) -> Rules:
        """Raises Unreachable if the file cannot be had: then nothing may be fetched (RFC 9309)."""
        origin = origin_of(url)
        async with self._locks.setdefault(origin, asyncio.Lock()):
            rules = self._rules.get(origin) or self._stored(origin)
            if not rules or clock.now() - rules.fetched > KEPT_FOR:
                try:
                    rules = await self._fetched(origin, download)
                except Unreachable:
                    if not rules:
                        raise
                    rules.fetched = clock.now() - KEPT_FOR + timedelta(hours=1)  # the old copy serves a while longer
            self._rules[origin] = self._rules[rules.origin] = rules
            return rules

    def _stored(self, origin: str) -> Rules | None:
        stored = politeness.robots(self.store, origin)
        return Rules(origin, Protego.parse(stored[0]), stored[1]) if stored else None

    async def _fetched(self, origin: str, download: Callable[[str], Awaitable[Response]]) -> Rules:
        origins, body = [origin], ""
        try:
            response = await download(f"{origin}/robots.txt")
        except (Gone, Refused):
            pass
        else:
            if response.status == 200:
                body = response.body[:MOST_BYTES].decode("utf-8-sig", "replace")
            if urlsplit(response.url).path == "/robots.txt":
                origins.append(origin_of(response.url))
        now = clock.now()
        for each in set(origins):
            politeness.save_robots(self.store, each, body, now)
        preferred = origins[-1] if host_key(origins[-1]) == host_key(origin) else origin
        return Rules(preferred, Protego.parse(body), now)
