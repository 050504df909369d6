"""The daemon's loop. It only starts tasks and never waits for one, so no station can hold up another."""

import asyncio
import logging
import math
import os
from collections.abc import Awaitable, Callable, Collection, Coroutine, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from threading import Event
from time import monotonic
from typing import Any

from newsfinder import clock
from newsfinder.crawl.decisions.schedule import Bounds
from newsfinder.crawl.fetcher import Fetcher
from newsfinder.crawl.plan import Plan
from newsfinder.crawl.report import Report
from newsfinder.crawl.visit import Visit
from newsfinder.daemon import maintenance
from newsfinder.daemon.jobs import JobSchedule, Poll
from newsfinder.daemon.status import LATE_AFTER
from newsfinder.errors import InputError, NewsfinderError
from newsfinder.middlewares.budgets import Patience
from newsfinder.spiders.base import cancel
from newsfinder.spiders.sites import SitesSpider
from newsfinder.spiders.watch import poll_page
from newsfinder.store import Store, announcements, schedule, upgrade_queue, watchlist

logger = logging.getLogger(__name__)

TICK = timedelta(seconds=15)  # at least this often, the loop gives a sign of life and looks for what others have added
HOUR, DAY = timedelta(hours=1), timedelta(days=1)


async def wait(seconds: float, tasks: Collection[asyncio.Task[Any]]) -> None:
    """Until the time has passed or one of the tasks has ended."""
    if tasks:
        await asyncio.wait(tasks, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
    else:
        await asyncio.sleep(seconds)


@contextmanager
def survived(what: str) -> Iterator[None]:
    """Logs an error and goes on: a full disk or a locked store may pass, and the next station may work."""
    try:
        yield
    except NewsfinderError as error:
        logger.error("%s: %s", what, error)
    except Exception:
        logger.exception("%s failed", what)


class Daemon(SitesSpider):
    name = "daemon"

    def __init__(self, plan: Plan, bounds: Bounds, retention: timedelta | None = None) -> None:
        super().__init__(plan=plan)
        self.bounds, self.retention = bounds, retention
        self._running: set[asyncio.Task[Any]] = set()
        self._maintenance: dict[str, asyncio.Task[None]] = {}
        self._last: dict[str, datetime] = {}  # when each recurring thing was last begun
        self._watching: set[int] = set()
        self._unreachable_at: dict[str, float] = {}
        self._plan_problem = ""
        self._stopping = Event()

    async def work(self, store: Store, fetcher: Fetcher) -> None:
        self.store, self.job_schedule = store, JobSchedule(store, self.bounds)
        self.crawl.emits, self.crawl.patience = False, math.inf
        self.job_schedule.adopt(self.plan, clock.now())
        self._inputs, self._last["plan"] = self._input_marks(), clock.now()
        try:
            while True:
                now = clock.now()
                until = now + TICK
                with survived("The schedule"):
                    self.job_schedule.take_retries(now)
                    self._start_cycle(now)
                    if self._time_for("tick", TICK, now):
                        self._housekeeping(now)
                    until = next((at for at, _ in self.job_schedule.waiting(until) if at > now), until)
                await wait((until - now).total_seconds(), self._running)
        finally:
            self._stopping.set()
            await cancel(set(self._running))

    def room(self) -> int:
        """How many more stations may be polled now."""
        pacing = self.fetcher.pacing
        at_once = max(self.settings.getint("CONCURRENT_REQUESTS") // pacing.at_once, 1)
        return at_once + pacing.queued_on_platforms - len(self.job_schedule.running)

    def crawl_polls(self, polls: list[Poll]) -> list[Awaitable[Report]]:
        """Crawls a cycle's stations into the store: one awaitable for each poll, in their order."""
        return [self._poll(poll) for poll in polls]

    async def _poll(self, poll: Poll) -> Report:
        visit = Visit(self.crawl, poll.job.target, poll.start)
        visit.is_poll = True
        visit.due, visit.state.retry_at = poll.due, None  # the schedule has decided that it is time
        # A site is taken for dead only if another answers meanwhile, and a poll is often the only one under way.
        visit.unreachable_since = self._unreachable_at.pop(poll.job.name, math.inf)
        if (report := await visit.run(self.collect)).unreachable:
            self._unreachable_at[poll.job.name] = monotonic()
        return report

    def _spawn(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._running.discard)
        return task

    def _start_cycle(self, now: datetime) -> None:
        pages = [page for page in watchlist.due(self.store, now) if page.id not in self._watching]
        polls = self.job_schedule.begin(now, self.room())
        if polls or pages:
            self._watching |= {page.id for page in pages}
            crawls = self.crawl_polls(polls) if polls else []
            reports = [self._spawn(self._follow(*pair)) for pair in zip(polls, crawls, strict=True)]
            self._spawn(self._log_cycle(now, reports, [self._spawn(self._watch_page(page)) for page in pages]))

    async def _follow(self, poll: Poll, crawl: Awaitable[Report]) -> Report:
        report = Report(poll.job.target.station, 0, "its poll ended in the error above", failed=True)
        with survived(poll.job.station):
            report = await crawl
        with survived(poll.job.station):
            self.job_schedule.end(poll, report, clock.now())
        return report

    async def _watch_page(self, page: watchlist.Watched) -> bool:
        with survived(page.url):
            changed = await poll_page(self.store, self.fetcher, page, Patience())
            self._watching.remove(page.id)
            return changed
        # The store could not note the poll, so the page is still due.
        asyncio.get_running_loop().call_later(self.bounds.floor.total_seconds(), self._watching.discard, page.id)
        return False

    @staticmethod
    async def _log_cycle(began: datetime, polls: list[asyncio.Task[Report]], pages: list[asyncio.Task[bool]]) -> None:
        reports, changes = [await poll for poll in polls], [await page for page in pages]
        stories, failed = sum(report.stories for report in reports), sum(report.failed for report in reports)
        line = f"polled={len(reports)} new={stories} failed={failed} watched={len(changes)} changed={sum(changes)}"
        logger.info("Cycle: %s seconds=%.1f", line, (clock.now() - began).total_seconds())

    def _time_for(self, name: str, every: timedelta, now: datetime) -> bool:
        if (last := self._last.get(name)) and last <= now < last + every:
            return False
        self._last[name] = now
        return True

    def _housekeeping(self, now: datetime) -> None:
        job_schedule = self.job_schedule
        stations = {job.station for job in job_schedule.jobs.values()}
        failing = {job_schedule.jobs[name].station for name in job_schedule.failing}
        late = {job.station for _, job in job_schedule.waiting(now - LATE_AFTER)}
        schedule.beat(self.store, schedule.Heartbeat(now, os.getpid(), len(stations), len(failing), len(late)))
        if self._time_for("pacing", HOUR, now):
            self.fetcher.pacing.relax()
        if self._time_for("plan", HOUR if self._input_marks() == self._inputs else 2 * TICK, now):
            self._maintain("Reading the stations", self._replan)
        if self._time_for("upgrade", DAY, now) and upgrade_queue.size(self.store, None):
            self._maintain("Upgrading", lambda: asyncio.to_thread(maintenance.catch_up, self._stopping))
        if announcements.every(self.store):
            self._maintain("Announcing", lambda: asyncio.to_thread(maintenance.announce, self._stopping))
        if (retention := self.retention) and self._time_for("prune", DAY, now):
            self._maintain("Pruning", lambda: asyncio.to_thread(maintenance.prune, retention))

    def _maintain(self, name: str, work: Callable[[], Awaitable[None]]) -> None:
        async def run() -> None:
            with survived(name):
                await work()

        if name not in self._maintenance or self._maintenance[name].done():
            self._maintenance[name] = self._spawn(run())

    def _input_marks(self) -> list[float]:
        return [schedule.others_writes(self.store), *maintenance.file_times(self.plan)]

    async def _replan(self) -> None:
        self._inputs = self._input_marks()
        try:
            plan = await asyncio.to_thread(maintenance.read_plan, self.plan.options, logger.debug)
        except InputError as error:
            if str(error) != self._plan_problem:
                logger.warning("Going on with the stations as they were: %s", error)
            self._plan_problem = str(error)
            return
        before, after = ({target.station.key for target in each.targets} for each in (self.plan, plan))
        self.job_schedule.adopt(plan, clock.now())
        self.adopt(plan)
        self._plan_problem = ""
        if before != after:
            logger.info("Stations: %d added, %d removed", len(after - before), len(before - after))
