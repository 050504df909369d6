"""What the middlewares of one crawler share."""

import asyncio
import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cached_property
from typing import Self
from weakref import WeakKeyDictionary

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from newsfinder.middlewares.budgets import Pacing, Patience
from newsfinder.store import Store

_sessions: WeakKeyDictionary[Crawler, "Session"] = WeakKeyDictionary()


class Session:
    """One crawler's connection to the store, and its pacing."""

    def __init__(self, crawler: Crawler) -> None:
        self.settings = crawler.settings
        self.last_answer_at = -math.inf  # on the monotonic clock; tells a dead site from a network that is down
        self._waits: set[asyncio.Timeout] = set()
        self._stopped = False
        crawler.signals.connect(self._close, signals.engine_stopped)

    @classmethod
    def of(cls, crawler: Crawler) -> "Session":
        if crawler not in _sessions:
            _sessions[crawler] = cls(crawler)
        return _sessions[crawler]

    @cached_property
    def store(self) -> Store:
        return Store()

    @cached_property
    def pacing(self) -> Pacing:
        at_once = self.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
        return Pacing(self.store, self.settings.getfloat("DOWNLOAD_DELAY"), at_once)

    def stop(self) -> None:
        """The crawl is closing. Scrapy would wait for every request, even one whose turn is minutes away."""
        self._stopped = True
        while self._waits:
            self._waits.pop().reschedule(0)

    @asynccontextmanager
    async def unless_stopped(self) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(None) as wait:
                if self._stopped:
                    raise TimeoutError
                self._waits.add(wait)
                try:
                    yield
                finally:
                    self._waits.discard(wait)
        except TimeoutError:
            raise IgnoreRequest("the crawl is closing") from None

    def _close(self) -> None:
        if "store" in vars(self):
            self.store.close()


class Middleware:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler, self.session = crawler, Session.of(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)


def patience_of(request: Request) -> Patience:
    """A request that is no part of a station's visit waits for as long as it must."""
    patience: Patience = request.meta.get("patience") or Patience()
    return patience


def conditional_headers(etag: str | None, last_modified: str | None) -> dict[str, str]:
    validators = {"If-None-Match": etag, "If-Modified-Since": last_modified}
    return {name: value for name, value in validators.items() if value}


def header(response: Response, name: str) -> str | None:
    value = response.headers.get(name)
    return value.decode("latin-1") if value else None
