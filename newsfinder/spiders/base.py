"""What all our spiders share: they run coroutines, whose requests and items they yield to the engine."""

import asyncio
import logging
from collections.abc import AsyncIterator
from functools import cached_property
from time import monotonic
from typing import Any, Self

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from newsfinder.crawl.fetcher import Fetcher
from newsfinder.errors import NewsfinderError
from newsfinder.middlewares.budgets import Patience
from newsfinder.middlewares.internals import EngineState
from newsfinder.spiders.setup import install
from newsfinder.store import Store

logger = logging.getLogger(__name__)

WATCH_EVERY = 0.05  # seconds


class FetchingSpider(Spider):
    """What a station is asked next depends on its last answer, so a visit is a coroutine that awaits each reply."""

    error: NewsfinderError | None = None  # what ended the crawl
    finished = False
    _tasks: tuple[asyncio.Task[None], ...] = ()

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        super().update_settings(settings)
        install(settings)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        if not crawler.settings.frozen:
            install(crawler.settings)  # again, as a runner or a subclass may have replaced a list of components since
        return super().from_crawler(crawler, *args, **kwargs)

    @cached_property
    def fetcher(self) -> Fetcher:
        return Fetcher(self)

    async def work(self, store: Store, fetcher: Fetcher) -> None:
        raise NotImplementedError

    async def start(self) -> AsyncIterator[Any]:
        engine, outbox = EngineState(self.crawler), self.fetcher.outbox
        engine.lift_limit()
        work = asyncio.create_task(self._work())
        work.add_done_callback(outbox.put_nowait)
        self._tasks = work, asyncio.create_task(self._watch(engine, work))
        while (each := await outbox.get()) is not work and not engine.is_closing:
            yield each
        if work.done() and not work.cancelled():
            work.result()

    async def _work(self) -> None:
        try:
            await self.work(self.fetcher.session.store, self.fetcher)
        except NewsfinderError as error:
            self.fail(error)
        else:
            self.finished = True

    def fail(self, error: NewsfinderError) -> None:
        """Ends the crawl. A command prints the error as its last line; a script finds it in the log."""
        self.error = self.error or error
        logger.log(logging.DEBUG if self.settings.getbool("RUN_BY_COMMAND") else logging.ERROR, "%s", error)

    async def _watch(self, engine: EngineState, work: asyncio.Task[None]) -> None:
        """Cancels the work when Scrapy closes the spider, and wakes a visit whose request a middleware has dropped."""
        fetcher, stranded = self.fetcher, set[asyncio.Future[Any]]()
        while not (engine.is_closing or self.error):
            earlier, stranded = stranded, fetcher.awaited() if fetcher.outbox.empty() and engine.is_empty else set()
            fetcher.give_up(earlier & stranded)
            due = monotonic() + WATCH_EVERY
            await asyncio.sleep(WATCH_EVERY)
            Patience.stalled += max(monotonic() - due, 0)
        work.cancel()
        fetcher.session.stop()
        while True:
            engine.let_close()
            await asyncio.sleep(WATCH_EVERY)

    async def stop_work(self) -> None:
        await cancel({task for task in self._tasks if not task.cancelling()})
        await asyncio.gather(*self._tasks, return_exceptions=True)


async def cancel(tasks: set[asyncio.Task[Any]]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
