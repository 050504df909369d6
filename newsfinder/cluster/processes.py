"""A crawl on several cores. The helpers crawl into the one store; the first process deals out stations and writes."""

import asyncio
import logging
import math
import os
import queue
import threading
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from scrapy import signals
from scrapy.settings import BaseSettings, Settings

from newsfinder import clock
from newsfinder.cluster.domain_locks import Outcome, Roster, Task
from newsfinder.cluster.hand import Hand
from newsfinder.cluster.helper import (
    STOP_SECONDS,
    Helper,
    HelperSpider,
    Job,
    settings_to_pass,
    split_pipelines,
)
from newsfinder.crawl.fetcher import Fetcher
from newsfinder.crawl.plan import Plan
from newsfinder.crawl.report import station_done, stations_planned
from newsfinder.errors import NewsfinderError
from newsfinder.middlewares.internals import EngineState
from newsfinder.spiders.base import cancel
from newsfinder.spiders.station import StationSpider
from newsfinder.store import Store, links, sites

STATIONS_A_PROCESS = 500  # unless the user says how many: a smaller crawl waits for its sites, not for the processor
TICK = 0.02
NEWS_OF_ANSWERS = 0.1  # seconds between two, at least
BACKLOG = 500  # events; beyond it the helpers wait for the output


def process_count(plan: Plan, settings: Settings) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    stations, asked = len(plan.targets), plan.options.processes
    if settings.getint("CLOSESPIDER_PAGECOUNT"):  # no process would know the count
        return 1
    wanted = min(cores, stations // STATIONS_A_PROCESS) if asked is None else cores if asked == "auto" else int(asked)
    return max(min(wanted, stations), 1)


class Foreman(StationSpider):
    """Stands in for the spider, so that outputs, signals and the exit status are those of any crawl."""

    def __init__(self, plan: Plan, name: str, count: int, job_settings: dict[str, Any]) -> None:
        super().__init__(name, plan)
        self.count, self.job = count, Job(replace(plan, targets=[]), job_settings)
        self.helpers: list[Helper] = []
        self._events: queue.Queue[tuple[Helper, str, Any]] = queue.Queue(BACKLOG)
        self._running: set[Helper] = set()
        self._answered_at, self._is_finishing = -math.inf, False

    @classmethod
    def arguments(cls, settings: Settings, name: str, count: int) -> dict[str, Any]:
        """Also leaves to this process only the pipelines that see finished stories."""
        job_settings, last_stages = settings_to_pass(settings, "default"), split_pipelines(settings)[1]
        del settings["ITEM_PIPELINES"]
        settings.set("ITEM_PIPELINES", BaseSettings(last_stages), priority="cmdline")
        return {"name": name, "count": count, "job_settings": job_settings}

    async def work(self, store: Store, fetcher: Fetcher) -> None:
        self.store, self.roster = store, Roster(shares_budgets=bool(fetcher.pacing.spacing))
        self.at_once = max(self.settings.getint("CONCURRENT_REQUESTS") // fetcher.pacing.at_once, 1)
        start = self.plan.options.window_start(clock.now())
        self.catch_up(store, start)
        self.crawler.signals.send_catch_log(stations_planned, total=len(self.plan.targets))
        try:
            for _ in range(self.count):
                self._start_helper()
            self.roster.expect(self.plan.targets)
            self.roster.add((Task(each, start), sites.load(store, each.station.key)) for each in self.plan.targets)
            for helper in self.helpers:  # only now, as sending may wait until it has started
                helper.send("job", self.job)
            self._deal()
            while self.roster.tasks:
                try:
                    await self._handle(*self._events.get_nowait())
                except queue.Empty:
                    await asyncio.sleep(TICK)
        finally:
            await self._finish()

    def _start_helper(self) -> None:
        helper = Helper(Share)
        self.helpers.append(helper)
        self._running.add(helper)

        def listen() -> None:
            for kind, value in helper.events():
                self._events.put((helper, kind, value))

        threading.Thread(target=listen, daemon=True).start()

    def _deal(self) -> None:
        """A lane at a time, the least busy helper first."""
        dealt = True
        while dealt and self.roster.waiting:
            dealt = False
            for helper in sorted(self.helpers, key=self.roster.lanes_of):
                shipment = self.roster.take(helper, lanes=self.roster.lanes_of(helper) < self.at_once)
                if shipment.tasks:
                    helper.send("shipment", shipment)
                    dealt = True

    async def _handle(self, helper: Helper, kind: str, value: Any) -> None:
        match kind:
            case "story":
                if links.note_emitted(self.store, value.id):  # stations in two processes may both list it
                    await self._emit(value)
            case "outcome":
                if report := self.roster.settle(value):
                    self.crawler.signals.send_catch_log(station_done, report=report)
                self._deal()
            case "answered" if value > self._answered_at + NEWS_OF_ANSWERS:
                self._answered_at = value
                for each in self.helpers:
                    each.send(kind, value)
            case "log":
                logging.getLogger(value[0]).log(value[1], "%s", value[2])
            case "error":
                raise NewsfinderError(value)
            case "end":
                self._running.discard(helper)
                for name, count in value.items():
                    if not name.startswith(("item_scraped", "log_count")):  # these are counted here
                        self.crawler.stats.inc_value(name, count)

    async def _emit(self, story: object) -> None:
        engine = EngineState(self.crawler)
        if not engine.is_closing and not self._is_finishing:
            await self.fetcher.submit(story)
        elif not self.settings.getint("CLOSESPIDER_ITEMCOUNT"):
            await engine.process_late(story)

    async def _finish(self) -> None:
        """What the helpers have stored by now is written too, also after Ctrl-C."""
        self._is_finishing = True
        for helper in self.helpers:
            helper.ask_to_stop()
        last = [event for event in self._last_events() if event[1] != "error"]
        for helper in self.helpers:
            helper.close()
        for event in last:
            await self._handle(*event)

    def _last_events(self) -> Iterator[tuple[Helper, str, Any]]:
        """Blocks the loop, or Scrapy would close the outputs meanwhile."""
        while self._running:
            try:
                helper, kind, value = self._events.get(timeout=STOP_SECONDS)
            except queue.Empty:
                return
            if kind == "end":
                self._running.discard(helper)
            yield helper, kind, value


class Share(HelperSpider):
    async def serve(self, store: Store, fetcher: Fetcher) -> None:
        hand, visits = Hand(self.crawl), set[asyncio.Task[Outcome]]()
        self.crawler.signals.connect(self._story, signals.item_scraped)
        told = -math.inf
        try:
            while True:
                await asyncio.sleep(TICK)
                # An answer in any process shows that the network is up. They all read one monotonic clock.
                if fetcher.session.last_answer_at > told:
                    self.line.send("answered", told := fetcher.session.last_answer_at)
                while not self.inbox.empty():
                    kind, value = self.inbox.get_nowait()
                    if kind == "shipment":
                        visits |= hand.begin(value)
                    else:
                        fetcher.session.last_answer_at = told = max(told, value)
                for visit in [visit for visit in visits if visit.done()]:
                    visits.remove(visit)
                    self.line.send("outcome", visit.result())
        finally:
            await cancel(visits)

    def _story(self, item: object) -> None:
        self.line.send("story", item)
