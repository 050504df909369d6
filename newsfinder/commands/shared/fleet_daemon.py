"""The daemon of `daemon --dispatch`: its schedule, watchlist and announcements are here, and its crawls on a fleet."""

import argparse
import asyncio
import logging
from collections.abc import Awaitable
from contextlib import closing
from datetime import timedelta

from scrapy.settings import Settings

from newsfinder.cluster.domain_locks import PLATFORM, Task
from newsfinder.cluster.fleet import BATCH_STATIONS, Fleet, Transport
from newsfinder.commands.shared.cluster import check_fleet_options, open_transport
from newsfinder.commands.shared.daemon import run_daemon
from newsfinder.crawl.decisions.schedule import Bounds
from newsfinder.crawl.fetcher import Fetcher
from newsfinder.crawl.plan import Plan
from newsfinder.crawl.report import Report
from newsfinder.daemon.jobs import Poll
from newsfinder.daemon.loop import Daemon
from newsfinder.options import CrawlOptions
from newsfinder.spiders.base import cancel
from newsfinder.store import Store

logger = logging.getLogger("newsfinder.daemon.fleet")

LONGEST_LINGER = 30  # seconds
WORKER_PATIENCE = 300  # seconds without a worker, after which polls fail, so that --status shows it


def run_fleet_daemon(
    settings: Settings, options: CrawlOptions, bounds: Bounds, retention: timedelta | None, opts: argparse.Namespace
) -> None:
    check_fleet_options(opts)
    with closing(open_transport(opts, logger.warning, WORKER_PATIENCE)) as transport:
        run_daemon(settings, options, bounds, retention, FleetDaemon, transport=transport, batch=opts.batch)


class FleetDaemon(Daemon):
    def __init__(
        self, plan: Plan, bounds: Bounds, retention: timedelta | None, transport: Transport, batch: int | None
    ) -> None:
        super().__init__(plan, bounds, retention)
        self.transport, self.batch = transport, batch or BATCH_STATIONS
        self._adopted: Plan | None = None
        self._silent: set[str] = set()  # jobs whose last poll had no answer

    async def work(self, store: Store, fetcher: Fetcher) -> None:
        self.fleet = Fleet(store, self.settings, self.transport, logger.warning, self.batch)
        linger = min(self.bounds.floor.total_seconds() / 10, LONGEST_LINGER)
        polling, dispatching = super().work(store, fetcher), self.fleet.run(forever=True, linger=linger)
        loops = {asyncio.create_task(polling), asyncio.create_task(dispatching)}
        try:
            for ended in (await asyncio.wait(loops, return_when=asyncio.FIRST_COMPLETED))[0]:
                ended.result()
        finally:
            await cancel(loops)

    def room(self) -> int:
        """Stations that only queue for their platform's budget do not keep others waiting."""
        taken = sum(not task.lane.startswith(PLATFORM) for task in self.fleet.queue.tasks.values())
        return 2 * self.transport.capacity * self.batch - taken

    def crawl_polls(self, polls: list[Poll]) -> list[Awaitable[Report]]:
        if self._adopted is not self.plan:
            self._adopted = self.plan
            self.fleet.adopt(self.plan)
        tasks = [
            Task(poll.job.target, poll.start, poll.due, insists=True, was_unreachable=poll.job.name in self._silent)
            for poll in polls
        ]
        return [self._noted(poll.job.name, end) for poll, end in zip(polls, self.fleet.submit(tasks), strict=True)]

    async def _noted(self, job: str, end: Awaitable[Report]) -> Report:
        report = await end
        (self._silent.add if report.unreachable else self._silent.discard)(job)
        return report
