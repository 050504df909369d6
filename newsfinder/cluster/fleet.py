"""Keeps a fleet busy: makes batches, has a transport run them, collects what comes back, and redoes what is lost."""

import asyncio
import math
import threading
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import replace
from itertools import count
from time import monotonic
from typing import Protocol

from scrapy.settings import BaseSettings

from newsfinder import clock
from newsfinder.cluster import serialization, state_transfer
from newsfinder.cluster.batch import Batch, Event, Result, make_event
from newsfinder.cluster.child import relay_log
from newsfinder.cluster.child_spider import Job, settings_to_pass
from newsfinder.cluster.collector import Collector
from newsfinder.cluster.domain_locks import Assignment, Outcome, Task, TaskQueue, lock_of
from newsfinder.config.rules import Storage
from newsfinder.crawl.plan import Plan
from newsfinder.crawl.report import Report
from newsfinder.errors import NewsfinderError
from newsfinder.spiders.base import cancel
from newsfinder.store import Store, sites
from newsfinder.urls import host_key

BATCH_STATIONS = 100
FEWEST_STATIONS = 10  # a crawl is not spread thinner, as each batch starts a process
BATCH_SECONDS = 600
# The largest batch that a station goes into after 0, 1, 2 and 3 lost ones. One that crashes its worker ends up alone.
AFTER_LOSSES = (math.inf, math.inf, 10, 1)


class BatchLost(Exception):
    """A batch gave no result, and is no longer running. Another try may give one."""


class Transport(Protocol):
    most_bytes: int  # of a packed batch, and of its packed result
    capacity: int  # batches that can run at once

    def run(self, event: Event) -> Event:
        """Blocks until run_batch has replied. Raises BatchLost, or NewsfinderError if no batch can be run."""

    def close(self) -> None: ...


class Fleet:
    """`submit` stations while `run` is running."""

    def __init__(
        self,
        store: Store,
        settings: BaseSettings,
        transport: Transport,
        say: Callable[[str], None],
        size: int = BATCH_STATIONS,
    ) -> None:
        self.store, self.transport, self.say, self.size = store, transport, say, size
        self.collector, self.settings = Collector(store), settings_to_pass(settings, "project")
        self.queue = TaskQueue(shares_budgets=bool(settings.getfloat("DOWNLOAD_DELAY")))
        self.on_batch: Callable[[str], None] = lambda _: None  # told of each that has been collected
        self._reports: dict[int, asyncio.Future[Report]] = {}  # by task, as the next two
        self._losses: Counter[int] = Counter()
        self._new: Counter[int] = Counter()
        self._numbers = count(1)

    def adopt(self, plan: Plan) -> None:
        """Saved pages would lie on the workers' disks, so none are saved."""
        if plan.options.save_html or plan.config.storage.html or plan.config.storage.json:
            self.say("Workers save no raw pages: the stories only go to the store.")
        options = replace(plan.options, only_new=True, save_html=None)
        self.plan = replace(plan, options=options, config=replace(plan.config, storage=Storage()), targets=[])
        self.queue.expect(plan.targets)

    def submit(self, tasks: list[Task]) -> list[asyncio.Future[Report]]:
        """Each ends when its station's stories and state are in the store. `Report.stories` counts the new ones."""
        self.queue.add((task, sites.load(self.store, task.target.station.key)) for task in tasks)
        return [self._reports.setdefault(task.number, asyncio.Future()) for task in tasks]

    async def run(self, *, forever: bool = False, linger: float = 0) -> None:
        """`forever`: trouble with the transport or the store fails a batch's stations, not the whole run.
        `linger`: seconds for which stations gather, unless they fill a batch."""
        batches, sent_at = set[asyncio.Task[None]](), -math.inf
        try:
            while forever or self.queue.tasks:
                is_time = monotonic() - sent_at >= linger
                while (free := self.transport.capacity - len(batches)) > 0:
                    if not (is_time or self.queue.waiting >= self.size):
                        break
                    number, share = next(self._numbers), max(math.ceil(self.queue.waiting / free), FEWEST_STATIONS)
                    assignment = self.queue.take(number, most=self.size if forever else min(share, self.size))
                    if not assignment.tasks:
                        break
                    batches.add(asyncio.create_task(self._complete(assignment, forever=forever)))
                    sent_at = monotonic()
                await asyncio.sleep(0.1)
                for batch in [batch for batch in batches if batch.done()]:
                    batches.remove(batch)
                    batch.result()
        finally:
            await cancel(batches)

    async def _complete(self, assignment: Assignment, *, forever: bool) -> None:
        try:
            reply = await _in_thread(self.transport.run, self._event(assignment))
            await self._collect(assignment.tasks, reply)
        except BatchLost as loss:
            self._redo(assignment.tasks, str(loss))
        except NewsfinderError as error:
            if not forever:
                raise
            self._fail(assignment.tasks, str(error))

    def _event(self, assignment: Assignment) -> Event:
        """The batch to send. Tasks that do not fit into it are taken out of `assignment` and queued again."""
        tasks = assignment.tasks
        keep = min(len(tasks), *(AFTER_LOSSES[self._losses[task.number]] for task in tasks))
        while True:
            while len(tasks) > keep:
                self._settle(Outcome(tasks.pop().number))
            locks = {lock for task in tasks for lock in task.locks}
            named = [url for url in self.plan.named_urls if lock_of(host_key(url)) in locks]
            job = Job(replace(self.plan, named_urls=named), self.settings)
            batch = Batch(job, assignment, state_transfer.export_state(self.store, tasks, clock.now()))
            event = make_event(batch, BATCH_SECONDS, self.transport.most_bytes)
            if len(event["batch"]) <= self.transport.most_bytes:
                return event
            if not (keep := len(tasks) // 2):
                self._losses[tasks[0].number] = len(AFTER_LOSSES)
                raise BatchLost(f"what is known of it is over {self.transport.most_bytes / 1e6:.1f} MB")

    async def _collect(self, tasks: list[Task], reply: Event) -> None:
        for line in reply.get("log", ()):
            relay_log(*line)
        if "result" not in reply:
            raise (NewsfinderError if reply.get("lasting") else BatchLost)(reply["error"])
        if reply.get("offline") and not self._losses[tasks[0].number]:
            raise BatchLost("no site answered its worker")
        result: Result = serialization.unpack(reply["result"])
        state_transfer.save_politeness(self.store, result.crawl_state, clock.now())
        stations = result.crawl_state.stations
        if not result.outcomes and not any(station.links for station in stations.values()):
            raise BatchLost("it got nowhere in its time")
        new = {key: await self.collector.collect(key, station) for key, station in stations.items()}
        stories, outcomes = sum(new.values()), {outcome.number: outcome for outcome in result.outcomes}
        for task in tasks:
            self._new[task.number] += new.pop(task.target.station.key, 0)
            self._settle(outcomes.get(task.number) or Outcome(task.number))
        ended = sum(task.number not in self.queue.tasks for task in tasks)
        self.on_batch(f"stations={ended} again={len(tasks) - ended} new={stories}")

    def _redo(self, tasks: list[Task], reason: str) -> None:
        self._losses.update(task.number for task in tasks)
        hopeless = [task for task in tasks if self._losses[task.number] >= len(AFTER_LOSSES)]
        if again := [task for task in tasks if task not in hopeless]:
            self.say(f"A batch of {len(again)} goes out again: {reason}")
        for task in again:
            self._settle(Outcome(task.number))
        self._fail(hopeless, f"its batch failed: {reason}")

    def _fail(self, tasks: Iterable[Task], note: str) -> None:
        for task in tasks:
            self._settle(Outcome(task.number, Report(task.target.station, 0, note, failed=True, complete=False)))

    def _settle(self, outcome: Outcome) -> None:
        if report := self.queue.settle(outcome):
            self._losses.pop(outcome.number, None)
            report = replace(report, stories=self._new.pop(outcome.number, 0))
            if report.stories and report.note == "nothing new":  # its last batch found nothing, but an earlier one did
                report = replace(report, note="")
            if not (future := self._reports.pop(outcome.number)).cancelled():
                future.set_result(report)


async def _in_thread(run: Callable[[Event], Event], event: Event) -> Event:
    """Unlike asyncio.to_thread, it has no limit and does not hold up the exit after Ctrl-C."""
    future: Future[Event] = Future()
    future.set_running_or_notify_cancel()

    def work() -> None:
        try:
            future.set_result(run(event))
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return await asyncio.wrap_future(future)
