"""Runs the visits that a child process is assigned, and stops one that needs a lock which it was not given."""

import asyncio
import math
from collections import defaultdict
from functools import partial
from time import monotonic

from newsfinder.cluster.domain_locks import PLATFORM, Assignment, Outcome, Task, lock_of
from newsfinder.crawl.context import Crawl
from newsfinder.crawl.decisions import platforms
from newsfinder.crawl.visit import Visit
from newsfinder.errors import NewsfinderError
from newsfinder.middlewares.budgets import Budget
from newsfinder.spiders.sites import SitesSpider
from newsfinder.store import links
from newsfinder.urls import host_key, site_key

LANE_AT_ONCE = 12  # enough to use a shared budget fully; more would only leave more stations half done at a deadline


class LockNeeded(NewsfinderError):
    """Ends a visit whose next request needs a lock that it was not given."""

    def __init__(self, site: Budget, lock: str) -> None:
        super().__init__(lock)
        self.site, self.lock = site, lock


def _check_lock(locks: frozenset[str], site: Budget) -> None:
    for budget in filter(None, (site, site.shared)):
        if (lock := lock_of(budget.name)) not in locks:
            raise LockNeeded(site, lock)


class TaskRunner:
    def __init__(self, crawl: Crawl, locks: frozenset[str] = frozenset()) -> None:
        """`locks`: held for as long as this process runs."""
        self.crawl, self.locks, self.pacing = crawl, locks, crawl.fetcher.pacing
        self._lanes: defaultdict[str, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(LANE_AT_ONCE))

    def begin(self, assignment: Assignment) -> set[asyncio.Task[Outcome]]:
        self.crawl.claims |= assignment.claims
        return {asyncio.create_task(self._run(task, monotonic())) for task in assignment.tasks}

    async def _run(self, task: Task, received_at: float) -> Outcome:
        self._take_over(task, received_at)
        async with self._lanes[task.lane]:
            return await self._visit(task)

    def _take_over(self, task: Task, received_at: float) -> None:
        """Spaces its first request from the last one that another process made to the same site."""
        if task.idle_for is not None:
            shared = [lock for lock in task.locks if lock.startswith(PLATFORM)]
            for name in (host_key(task.target.station.url), *task.recognised, *shared):
                self.pacing.resume(name, received_at - task.idle_for)
        for host, (platform, unpaid) in task.recognised.items():
            site = self.pacing.budget(host)
            site.asked = max(site.asked, unpaid)
            self.pacing.join(site, platforms.BY_NAME[platform])

    async def _visit(self, task: Task) -> Outcome:
        visit = Visit(self.crawl, task.target, task.start)
        visit.patience.check_lock, output = partial(_check_lock, self.locks | task.locks), visit.output
        output.ids, output.count = set(task.emitted), len(task.emitted)
        for story_id in task.emitted:
            links.note_emitted(self.crawl.store, story_id)
        visit.due, visit.unreachable_since = task.due, -math.inf if task.was_unreachable else math.inf
        if task.insists:
            visit.is_poll, visit.state.retry_at = True, None
        outcome = Outcome(task.number)
        try:
            outcome.report = await visit.run(SitesSpider.collect)
        except LockNeeded as met:
            outcome.wants, outcome.emitted = met.lock, list(output.ids)
            if shared := met.site.shared:
                outcome.recognised = {met.site.name: (shared.name.removeprefix(PLATFORM), met.site.asked)}
        if (site := site_key(visit.station.url)) in self.crawl.claims:
            outcome.claims = {site: self.crawl.claims[site]}
        return outcome
