"""Lets a visit await its requests and items, which go to the engine through the spider's `start` like any others."""

import asyncio
from collections.abc import Callable, Mapping
from typing import Any

from scrapy import Request, Spider
from scrapy.http import Response
from scrapy.spidermiddlewares.httperror import HttpError
from twisted.python.failure import Failure

from newsfinder.crawl.candidate import Origin
from newsfinder.crawl.replies import Reply
from newsfinder.middlewares.base import Session
from newsfinder.middlewares.budgets import Patience
from newsfinder.middlewares.failures import Ignored, MiddlewareFailed, download_failure, status_failure
from newsfinder.middlewares.guard import AddressGuard
from newsfinder.middlewares.robots import RobotsTxt


class Fetcher:
    def __init__(self, spider: Spider) -> None:
        self.spider, self.crawler = spider, spider.crawler
        self.session = Session.of(self.crawler)
        self.pacing = self.session.pacing
        self.outbox: asyncio.Queue[object] = asyncio.Queue()  # what `start` yields
        self._replies: set[Reply] = set()
        self._items: dict[int, asyncio.Future[bool]] = {}  # by the item's id

    async def get(
        self,
        url: str,
        patience: Patience,
        callback: str | None = None,
        *,
        headers: Mapping[str, str] | None = None,
        origin: Origin | None = None,
        **meta: Any,
    ) -> Reply:
        """A reply of 2xx or 304 that the spider's callback of that name has read; otherwise a FetchError."""
        reply = Reply(self.track, origin)
        read: Callable[..., Any] = getattr(self.spider, callback) if callback else _read_nothing
        meta |= {"reply": reply, "patience": patience}
        request = Request(url, read, headers=headers, meta=meta, errback=self._note_failure, dont_filter=True)
        self.outbox.put_nowait(request)
        self._replies.add(reply)
        try:
            response = await reply.done
        finally:
            self._replies.remove(reply)
        if failure := status_failure(response, reply.began):
            raise failure
        return reply

    def _note_failure(self, failure: Failure) -> None:
        error, request = failure.value, failure.request  # type: ignore[attr-defined]
        if not (error and (reply := request.meta.get("reply"))):
            return
        if isinstance(error, HttpError):
            reply.end(error.response)
            return
        problem = download_failure(error, request.url, reply.began)
        if isinstance(problem, MiddlewareFailed):
            self.crawler.stats.inc_value("component_errors/middlewares")
        reply.end(problem)

    async def submit(self, item: object) -> bool:
        """Returns when the pipelines are done with it. False if one of them failed."""
        processed = self.track(item)
        self.outbox.put_nowait(item)
        return await processed

    def track(self, item: object) -> asyncio.Future[bool]:
        return self._items.setdefault(id(item), asyncio.Future())

    def item_done(self, item: object, result: bool | Exception) -> bool:
        """False if it belongs to no visit."""
        if not (processed := self._items.pop(id(item), None)):
            return False
        if processed.done():  # its visit has ended meanwhile, and the next one brings the story again
            return True
        if isinstance(result, Exception):
            processed.set_exception(result)
            processed.exception()  # or asyncio logs a traceback, should the visit end before it looks
        else:
            processed.set_result(result)
        return True

    def awaited(self) -> set[asyncio.Future[Any]]:
        return {reply.done for reply in self._replies} | set(self._items.values())

    def give_up(self, lost: set[asyncio.Future[Any]]) -> None:
        """For requests and items that a user's component has dropped, which Scrapy tells nobody."""
        for reply in self._replies:
            if reply.done in lost:
                reply.end(Ignored("ignored by a middleware"))
        for key in [key for key, processed in self._items.items() if processed in lost]:
            if not (processed := self._items.pop(key)).done():
                processed.set_result(True)

    def allow(self, url: str) -> None:
        """The user has named this address, so its host may be private."""
        if guard := self.crawler.get_downloader_middleware(AddressGuard):
            guard.allow(url)

    async def named_sitemaps(self, url: str, patience: Patience) -> list[str]:
        robots = self.crawler.get_downloader_middleware(RobotsTxt)
        assert robots
        return (await robots.rules(url, patience)).sitemaps()


def _read_nothing(response: Response) -> None:
    """For a request whose response is wanted as it is."""
