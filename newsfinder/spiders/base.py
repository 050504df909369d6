"""What all spiders share: a plan, a store, and a visit to each station."""

import asyncio
import logging
import math
from collections.abc import AsyncIterator, Callable
from datetime import datetime
from time import monotonic
from typing import Any

from scrapy import Spider

from newsfinder import clock
from newsfinder.crawl.context import Crawl
from newsfinder.crawl.crawlers import CRAWLERS
from newsfinder.crawl.fetcher import Fetcher
from newsfinder.crawl.plan import Plan, Target, make_plan
from newsfinder.crawl.report import Report, station_done, stations_added
from newsfinder.crawl.visit import Visit
from newsfinder.errors import NewsfinderError
from newsfinder.middlewares.guard import guard
from newsfinder.options import CrawlOptions
from newsfinder.store import Store
from newsfinder.urls import site_key

logger = logging.getLogger(__name__)

# Visits are started a few at each tick, and only while the process keeps up. If replies queued for our own CPU, the
# first stories would come late and healthy sites would seem slow.
ALWAYS_AT_ONCE, RAMP = 12, 4
TICK = MOST_LAG = 0.05  # seconds
HEAD_START = 2  # seconds in which the first stations have the processor to themselves, before the late ones are sought


class FetchingSpider(Spider):
    """Does its work in coroutines that await each reply, not through the scheduler: what a station is asked next
    depends on its last answer, and Scrapy's queue would scan every host for each request."""

    error: NewsfinderError | None = None  # what ended the crawl
    finished = False

    async def work(self, store: Store, fetcher: Fetcher) -> None:
        raise NotImplementedError

    async def start(self) -> AsyncIterator[Any]:
        guard.reset(allow_all=self.settings.getbool("ALLOW_PRIVATE_ADDRESSES"))
        try:
            with Store() as store:
                fetcher = Fetcher(self.crawler, store)
                try:
                    await self.work(store, fetcher)
                finally:
                    await fetcher.renderer.close()
        except NewsfinderError as error:
            self.error = error
        else:
            self.finished = True
        return
        yield  # makes this the generator that Scrapy expects


class StationSpider(FetchingSpider):
    """Takes the arguments of newsfinder.options, or a plan that was made of them."""

    def __init__(self, plan: Plan | None = None, **arguments: object) -> None:
        super().__init__()
        if plan is None:
            with Store() as store:
                plan = make_plan(store, self.name, CrawlOptions.parse(arguments), logger.info)
        self.plan = plan

    async def work(self, store: Store, fetcher: Fetcher) -> None:
        crawl, start = self.open_crawl(store, fetcher), self.plan.options.window_start(clock.now())
        at_once = max(self.settings.getint("CONCURRENT_REQUESTS") // fetcher.pacing.at_once, 1)
        targets, visits = list(reversed(self.plan.targets)), set[asyncio.Task[object]]()
        if self.plan.late:
            visits.add(asyncio.create_task(self._add_late(crawl, self.plan.late, targets)))
        lag = 0.0
        try:
            while targets or visits:
                # Stations that only queue for their platform's budget do not keep others waiting.
                active = len(visits) - fetcher.pacing.queued_on_platforms
                wanted = min(max(ALWAYS_AT_ONCE, active + RAMP * (lag < MOST_LAG)), at_once)
                for _ in range(min(wanted - active, len(targets))):
                    visits.add(asyncio.create_task(self.visit(crawl, targets.pop(), start)))
                timeout, began = TICK if targets and wanted < at_once else 1, monotonic()
                done, visits = await asyncio.wait(visits, timeout=timeout, return_when=asyncio.FIRST_COMPLETED)
                lag = max(lag / 2, monotonic() - began - timeout)
                for visit in done:
                    visit.result()
        finally:
            for visit in visits:
                visit.cancel()
            await asyncio.gather(*visits, return_exceptions=True)

    def open_crawl(self, store: Store, fetcher: Fetcher) -> Crawl:
        crawl = Crawl(self.plan, store, fetcher, self._submit, self.settings.getfloat("STATION_PATIENCE") or math.inf)
        _claim(crawl, self.plan.targets)
        for url in self.plan.named_urls:
            guard.allow(url)
        return crawl

    async def visit(self, crawl: Crawl, target: Target, start: datetime) -> Report:
        report = await Visit(crawl, target, start).run(CRAWLERS)
        self.crawler.signals.send_catch_log(station_done, report=report)
        return report

    async def _add_late(self, crawl: Crawl, find: Callable[[], list[Target]], waiting: list[Target]) -> None:
        await asyncio.sleep(HEAD_START)
        found = await asyncio.to_thread(find)
        _claim(crawl, found)
        waiting[:0] = reversed(found)
        self.crawler.signals.send_catch_log(stations_added, count=len(found))

    async def _submit(self, item: object) -> None:
        assert self.crawler.engine
        await self.crawler.engine.scraper.start_itemproc_async(item, response=None)
        await asyncio.sleep(0)  # a long feed must not keep the other stations' replies waiting


def _claim(crawl: Crawl, targets: list[Target]) -> None:
    for target in targets:
        crawl.claims.setdefault(site_key(target.station.url), target.station.key)
