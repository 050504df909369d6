"""What the spiders that visit stations share: their arguments, their plan, and the pace at which visits start."""

import asyncio
import logging
import math
from collections.abc import Callable
from datetime import datetime
from functools import cached_property
from time import monotonic
from typing import Any, ClassVar

from scrapy.http import Response

from newsfinder import clock
from newsfinder.config import load_config
from newsfinder.crawl.candidate import Origin
from newsfinder.crawl.context import Crawl
from newsfinder.crawl.decisions.leads import Lead
from newsfinder.crawl.decisions.state import Source
from newsfinder.crawl.decisions.window import BEGINNING
from newsfinder.crawl.fetcher import Fetcher
from newsfinder.crawl.plan import OWN_CRAWLERS, SAY_WHERE, Plan, Target, make_plan
from newsfinder.crawl.report import station_done, stations_planned
from newsfinder.crawl.visit import Visit
from newsfinder.errors import InputError
from newsfinder.heuristics.url_rank import rank_url
from newsfinder.items import Link
from newsfinder.newsroom import upgrade
from newsfinder.options import ARGUMENTS, CrawlOptions
from newsfinder.spiders.base import cancel
from newsfinder.spiders.callbacks import ParsingSpider
from newsfinder.stations.select import station_for
from newsfinder.store import Store
from newsfinder.urls import origin_of, site_key

logger = logging.getLogger(__name__)

# Visits are started a few at each tick, and only while the process keeps up. If replies queued for our own CPU, the
# first stories would come late and healthy sites would seem slow.
ALWAYS_AT_ONCE, RAMP = 12, 4
TICK = MOST_LAG = 0.05  # seconds
MOST_BACKLOG = 2
# Seeking the late stations takes the processor, so it waits until the first story has been shown.
HEAD_START, AFTER_FIRST_STORY = 6, 0.5  # seconds; the first is the longest wait


class StationSpider(ParsingSpider):
    """Takes the arguments of newsfinder.options, or a plan that was made of them.

    A user's subclass also takes arguments of its own, which become its attributes as in any Scrapy spider.
    """

    strategy: ClassVar[str]  # the name of the way in which it finds pages, which a subclass inherits

    def __init__(self, name: str | None = None, plan: Plan | None = None, **arguments: Any) -> None:
        own = {} if self.is_built_in() else {key: arguments.pop(key) for key in set(arguments) - set(ARGUMENTS)}
        super().__init__(name, **own)
        if not plan:
            options = CrawlOptions.parse(arguments)
            if self.start_urls and not options.names_stations:
                options = CrawlOptions.parse(arguments | {"urls": self.start_urls})
            plan = self._plan(options)
        self.plan = plan
        self._strays: dict[str, Visit] = {}  # for pages with no visit behind them, by origin

    @classmethod
    def is_built_in(cls) -> bool:
        return cls.__module__.startswith("newsfinder.")

    @staticmethod
    async def collect(visit: Visit) -> None:
        """Finds one station's pages."""
        raise NotImplementedError

    def _plan(self, options: CrawlOptions) -> Plan:
        if not options.names_stations and self.strategy != OWN_CRAWLERS:  # `scrapy parse` needs none
            return Plan(options, load_config(options.config), None, [], [])
        with Store() as store:
            return make_plan(store, self.strategy, options, logger.info)

    @cached_property
    def crawl(self) -> Crawl:
        fetcher, patience = self.fetcher, self.settings.getfloat("STATION_PATIENCE") or math.inf
        reads_pages = type(self).parse_article is not ParsingSpider.parse_article
        crawl = Crawl(self.plan, fetcher.session.store, fetcher, patience, reads_pages=reads_pages)
        self._admit(crawl, self.plan.targets)
        return crawl

    def _admit(self, crawl: Crawl, targets: list[Target]) -> None:
        for target in targets:
            crawl.claims.setdefault(site_key(target.station.url), target.station.key)
        for url in crawl.plan.named_urls:
            crawl.fetcher.allow(url)

    def adopt(self, plan: Plan) -> None:
        """Goes on with other stations."""
        self.plan = self.crawl.plan = plan
        self.crawl.claims = {}
        self._admit(self.crawl, plan.targets)

    async def work(self, store: Store, fetcher: Fetcher) -> None:
        if not self.plan.options.names_stations and self.strategy != OWN_CRAWLERS:
            raise InputError(SAY_WHERE)
        start = self.plan.options.window_start(clock.now())
        self.catch_up(store, start)
        at_once = max(self.settings.getint("CONCURRENT_REQUESTS") // fetcher.pacing.at_once, 1)
        targets, visits = list(reversed(self.plan.targets)), set[asyncio.Task[None]]()
        self.crawler.signals.send_catch_log(stations_planned, total=len(targets))
        if self.plan.late:
            visits.add(asyncio.create_task(self._add_late(self.plan.late, targets)))
        lag = backlog = 0.0
        try:
            while targets or visits:
                # Stations that only queue for their platform's budget do not keep others waiting.
                active = len(visits) - fetcher.pacing.queued_on_platforms
                keeps_up = lag < MOST_LAG and backlog < MOST_BACKLOG
                wanted = min(max(ALWAYS_AT_ONCE, active + RAMP * keeps_up), at_once)
                for _ in range(min(wanted - active, len(targets))):
                    visits.add(asyncio.create_task(self._visit(targets.pop(), start)))
                timeout, began = TICK if targets else 1, monotonic()
                done, visits = await asyncio.wait(visits, timeout=timeout, return_when=asyncio.FIRST_COMPLETED)
                lag = max(lag / 2, monotonic() - began - timeout)
                backlog = max(backlog / 2, fetcher.outbox.qsize())  # requests and items that the engine has yet to take
                for visit in done:
                    visit.result()
        finally:
            await cancel(visits)

    def catch_up(self, store: Store, start: datetime) -> None:
        """Stories that an older release stored get their places and events before they are given again."""
        upgrade.catch_up(store, logger.warning, since=None if start == BEGINNING else start)

    async def _visit(self, target: Target, start: datetime) -> None:
        report = await Visit(self.crawl, target, start).run(self.collect)
        self.crawler.signals.send_catch_log(station_done, report=report)

    async def _add_late(self, find: Callable[[], list[Target]], waiting: list[Target]) -> None:
        stats, deadline = self.crawler.stats, monotonic() + HEAD_START
        while monotonic() < deadline and not (stats and stats.get_value("item_scraped_count")):
            await asyncio.sleep(TICK)
        await asyncio.sleep(AFTER_FIRST_STORY)
        found = await asyncio.to_thread(find)
        self._admit(self.crawl, found)
        waiting[:0] = reversed(found)
        self.crawler.signals.send_catch_log(stations_planned, total=len(self.plan.targets) + len(found))

    def origin_of(self, response: Response) -> Origin:
        home, options = f"{origin_of(response.url)}/", self.plan.options
        if home not in self._strays:
            target = Target(station_for(self.crawl.store, home), self.plan.config.defaults, (self.strategy,))
            start = options.window_start(clock.now()) if options.days or options.since else BEGINNING
            self._strays[home] = Visit(self.crawl, target, start)
        link = (response.request and response.meta.get("link")) or Link(response.url)
        return self._strays[home].origin(Lead(link, rank_url(link.url), vouched=True), Source(home, "link"))
