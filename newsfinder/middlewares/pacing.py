"""Lets a request go only when its site, and its site's platform, will take it."""

import asyncio
import sys
from contextlib import AsyncExitStack
from time import monotonic
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from newsfinder.crawl.decisions import platforms
from newsfinder.middlewares.base import Middleware, patience_of
from newsfinder.middlewares.budgets import Patience
from newsfinder.middlewares.failures import BadCertificate, BadReply


class Pacer(Middleware):
    """The last middleware before the network, so that nothing can delay a request after its turn has come."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._in_all = asyncio.Semaphore(crawler.settings.getint("CONCURRENT_REQUESTS") or sys.maxsize)
        self._own_slots = crawler.settings.getdict("DOWNLOAD_SLOTS")
        self._turns: dict[Request, AsyncExitStack] = {}

    async def process_request(self, request: Request) -> None:
        async with self.session.unless_stopped():
            await self._take_turn(request)

    async def _take_turn(self, request: Request) -> None:
        pacing, meta = self.session.pacing, request.meta
        site, is_robots, host = pacing.site(request.url), "is_robots" in meta, urlsplit(request.url).hostname
        pacing.join(site, platforms.by_reply(request.url))
        slot = host if host in self._own_slots else site.name
        meta["download_slot"] = f"{slot} robots" if is_robots else slot
        if tries := meta.get("retry_times"):
            await asyncio.sleep(tries * min(pacing.spacing * 2, 1))
        async with AsyncExitStack() as turn:
            await turn.enter_async_context(pacing.turn(site, patience_of(request), is_robots=is_robots))
            await turn.enter_async_context(self._in_all)
            self._turns[request] = turn.pop_all()

    async def process_response(self, request: Request, response: Response) -> Response:
        if request in self._turns:
            turn, pacing = self._turns.pop(request), self.session.pacing
            async with turn:  # so that the request that is next in line already sees the platform
                pacing.join(pacing.site(request.url), platforms.by_reply(response.url, response.headers))
            if response.status < 500:
                self.session.last_answer_at = monotonic()
                patience_of(request).extend(Patience.EARNED)
        return response

    async def process_exception(self, request: Request, exception: Exception) -> None:
        if request in self._turns:
            await self._turns.pop(request).aclose()
        if isinstance(exception, BadCertificate | BadReply):
            self.session.last_answer_at = monotonic()
