"""A crawl on several cores. The children crawl into the one store; the first process assigns stations and writes."""

import asyncio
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
from newsfinder.cluster.child import STOP_SECONDS, ChildProcess, relay_log
from newsfinder.cluster.child_spider import ChildSpider, Job, settings_to_pass, split_pipelines
from newsfinder.cluster.domain_locks import Outcome, Task, TaskQueue
from newsfinder.cluster.task_runner import TaskRunner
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
RELAY_EVERY = 0.1  # the least seconds between two messages that some site has answered
BACKLOG = 500  # events; beyond it the children wait for the output


def process_count(plan: Plan, settings: Settings) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    stations, asked = len(plan.targets), plan.options.processes
    if settings.getint("CLOSESPIDER_PAGECOUNT"):  # no process would know the count
        return 1
    wanted = min(cores, stations // STATIONS_A_PROCESS) if asked is None else cores if asked == "auto" else int(asked)
    return max(min(wanted, stations), 1)


class ParentSpider(StationSpider):
    """Stands in for the spider, so that outputs, signals and the exit status are those of any crawl."""

    def __init__(self, plan: Plan, name: str, count: int, job_settings: dict[str, Any]) -> None:
        super().__init__(name, plan)
        self.count, self.job = count, Job(replace(plan, targets=[]), job_settings)
        self.children: list[ChildProcess] = []
        self._events: queue.Queue[tuple[ChildProcess, str, Any]] = queue.Queue(BACKLOG)
        self._running: set[ChildProcess] = set()
        self._answered_at, self._is_finishing = -math.inf, False

    @classmethod
    def arguments(cls, settings: Settings, name: str, count: int) -> dict[str, Any]:
        """Also leaves to this process only the pipelines that see finished stories."""
        job_settings, last_stages = settings_to_pass(settings, "default"), split_pipelines(settings)[1]
        del settings["ITEM_PIPELINES"]
        settings.set("ITEM_PIPELINES", BaseSettings(last_stages), priority="cmdline")
        return {"name": name, "count": count, "job_settings": job_settings}

    async def work(self, store: Store, fetcher: Fetcher) -> None:
        self.store, self.queue = store, TaskQueue(shares_budgets=bool(fetcher.pacing.spacing))
        self.at_once = max(self.settings.getint("CONCURRENT_REQUESTS") // fetcher.pacing.at_once, 1)
        start = self.plan.options.window_start(clock.now())
        self.catch_up(store, start)
        self.crawler.signals.send_catch_log(stations_planned, total=len(self.plan.targets))
        try:
            for _ in range(self.count):
                self._start_child()
            self.queue.expect(self.plan.targets)
            self.queue.add((Task(each, start), sites.load(store, each.station.key)) for each in self.plan.targets)
            for child in self.children:  # only now, as sending may wait until it has started
                child.send("job", self.job)
            self._assign()
            while self.queue.tasks:
                try:
                    await self._handle(*self._events.get_nowait())
                except queue.Empty:
                    await asyncio.sleep(TICK)
        finally:
            await self._finish()

    def _start_child(self) -> None:
        child = TaskSpider.spawn()
        self.children.append(child)
        self._running.add(child)

        def listen() -> None:
            for kind, value in child.events():
                self._events.put((child, kind, value))

        threading.Thread(target=listen, daemon=True).start()

    def _assign(self) -> None:
        """Deals the waiting stations out, one domain or platform at a time, to the least busy child first."""
        assigned = True
        while assigned and self.queue.waiting:
            assigned = False
            for child in sorted(self.children, key=self.queue.lanes_of):
                assignment = self.queue.take(child, lanes=self.queue.lanes_of(child) < self.at_once)
                if assignment.tasks:
                    child.send("assignment", assignment)
                    assigned = True

    async def _handle(self, child: ChildProcess, kind: str, value: Any) -> None:
        match kind:
            case "story":
                if links.note_emitted(self.store, value.id):  # stations in two processes may both list it
                    await self._emit(value)
            case "outcome":
                if report := self.queue.settle(value):
                    self.crawler.signals.send_catch_log(station_done, report=report)
                self._assign()
            case "answered" if value > self._answered_at + RELAY_EVERY:
                self._answered_at = value
                for each in self.children:
                    each.send(kind, value)
            case "log":
                relay_log(*value)
            case "error":
                raise NewsfinderError(value)
            case "end":
                self._running.discard(child)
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
        """What the children have stored by now is written too, also after Ctrl-C."""
        self._is_finishing = True
        for child in self.children:
            child.ask_to_stop()
        last = [event for event in self._last_events() if event[1] != "error"]
        for child in self.children:
            child.close()
        for event in last:
            await self._handle(*event)

    def _last_events(self) -> Iterator[tuple[ChildProcess, str, Any]]:
        """Blocks the loop, or Scrapy would close the outputs meanwhile."""
        while self._running:
            try:
                child, kind, value = self._events.get(timeout=STOP_SECONDS)
            except queue.Empty:
                return
            if kind == "end":
                self._running.discard(child)
            yield child, kind, value


class TaskSpider(ChildSpider):
    async def serve(self, store: Store, fetcher: Fetcher) -> None:
        runner, visits = TaskRunner(self.crawl), set[asyncio.Task[Outcome]]()
        self.crawler.signals.connect(self._story, signals.item_scraped)
        told = -math.inf
        try:
            while True:
                await asyncio.sleep(TICK)
                # An answer in any process shows that the network is up. They all read one monotonic clock.
                if fetcher.session.last_answer_at > told:
                    self.parent.send("answered", told := fetcher.session.last_answer_at)
                while not self.inbox.empty():
                    kind, value = self.inbox.get_nowait()
                    if kind == "assignment":
                        visits |= runner.begin(value)
                    else:
                        fetcher.session.last_answer_at = told = max(told, value)
                for visit in [visit for visit in visits if visit.done()]:
                    visits.remove(visit)
                    self.parent.send("outcome", visit.result())
        finally:
            await cancel(visits)

    def _story(self, item: object) -> None:
        self.parent.send("story", item)
