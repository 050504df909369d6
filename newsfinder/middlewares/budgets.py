"""When a request may go out: the spacing of each site, budgets shared by a platform, and waits that a site asks for."""

import asyncio
import math
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from time import monotonic

from newsfinder import clock
from newsfinder.crawl.decisions.platforms import Platform
from newsfinder.middlewares.failures import CutShort
from newsfinder.store import Store, politeness
from newsfinder.urls import host_key

SHORT_WAIT = 30  # seconds of Retry-After that are waited out
# Requests that leave evenly can arrive in a bunch. So a request also waits until 11.25 spacings have passed since the
# answer to the 12th before it, which had certainly arrived by then.
RUN, RUN_SPACINGS = 12, 11.25
IDLE = 86400  # seconds
REMEMBERED_DELAY = 5  # seconds; a Crawl-delay this long is stored, so that the next run's first request keeps it


class Patience:
    """How long one visit may take. Each answer adds a second, so a slow site runs out of time and a large one not."""

    EARNED = 1.0
    stalled = 0.0  # seconds in which this process was too busy, or not scheduled, to read a reply: no site's slowness

    def __init__(self, seconds: float = math.inf) -> None:
        self.deadline = monotonic() - Patience.stalled + seconds
        self.waits_twice = True  # whether a request that timed out is tried again
        self.check_lock: Callable[[Budget], None] = lambda _: None  # raises if another process has that budget

    def extend(self, seconds: float) -> None:
        self.deadline += seconds

    def lasts(self, seconds: float) -> bool:
        return monotonic() - Patience.stalled + seconds <= self.deadline


@dataclass(eq=False)
class Budget:
    """The requests that one site, or one platform, will take."""

    name: str
    spacing: float
    slots: asyncio.Semaphore
    crawl_delay: float = 0
    last_at: float = -math.inf
    last_page_at: float = -math.inf  # Crawl-delay counts between requests other than for robots.txt
    held_until: float = -math.inf
    asked: int = 0
    answered_at: list[float] = field(default_factory=list)  # of the last RUN requests
    waiting: int = 0  # for an answer
    shared: "Budget | None" = None
    limited: set[str] = field(default_factory=set)  # addresses, or a platform's sites, with a 429 since the last 200
    queue: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def ready(self, patience: Patience) -> None:
        while True:
            now = monotonic()
            held, delayed = self.held_until - now, self.last_page_at + self.crawl_delay - now
            if held > max(SHORT_WAIT, self.crawl_delay) or (held > 0 and not patience.lasts(held)):
                until = clock.now() + timedelta(seconds=held)
                raise CutShort(f"asked us to wait until {until.astimezone():%b %d %H:%M}", until)
            if self.crawl_delay > Patience.EARNED and not patience.lasts(delayed):
                raise CutShort(f"cut short by its Crawl-delay of {self.crawl_delay:g} s")
            if (wait := max(held, delayed, self.last_at + self.spacing - now, self._run_ends() - now)) <= 0:
                return
            await asyncio.sleep(wait)

    def _run_ends(self) -> float:
        back = RUN - self.waiting
        return self.answered_at[-back] + RUN_SPACINGS * self.spacing if 0 < back <= len(self.answered_at) else -math.inf


class Pacing:
    def __init__(self, store: Store, spacing: float, at_once: int) -> None:
        self.store, self.spacing, self.at_once = store, spacing, at_once
        self._budgets: dict[str, Budget] = {}
        self.queued_on_platforms = 0

    def budget(self, name: str) -> Budget:
        if name not in self._budgets:
            self._budgets[name] = Budget(name, self.spacing, asyncio.Semaphore(self.at_once))
            self.resume(name, -math.inf)
        return self._budgets[name]

    def site(self, url: str) -> Budget:
        return self.budget(host_key(url))

    def resume(self, name: str, last_at: float) -> None:
        """Goes on from another run or process: after its last request, and under the hold that it has stored."""
        budget = self.budget(name)
        budget.last_at, budget.last_page_at = max(budget.last_at, last_at), max(budget.last_page_at, last_at)
        if until := politeness.held_until(self.store, name):
            budget.held_until = monotonic() + (until - clock.now()).total_seconds()

    def join(self, site: Budget, platform: Platform | None) -> None:
        """From now on the site draws on its platform's budget too. A spacing of 0 lifts shared budgets."""
        if platform and platform.shared_limit and self.spacing and not site.shared:
            site.shared = shared = self.budget(f"platform:{platform.name}")
            if site.asked:  # its requests from before it was recognised count against the platform too
                shared.last_at = max(shared.last_at, monotonic() - shared.spacing) + site.asked * shared.spacing

    def hold(self, budget: Budget, seconds: float, *, rate_limited: bool) -> None:
        if rate_limited and budget.held_until < monotonic():  # once for each hold, not for each refused request
            budget.spacing = min(max(budget.spacing * 1.5, 0.25), 10)
        budget.held_until = max(budget.held_until, monotonic() + seconds)
        politeness.hold(self.store, budget.name, clock.now() + timedelta(seconds=seconds))

    def relax(self) -> None:
        """For a process that runs for months: takes back a step of what rate limits added, and forgets idle sites."""
        shared = {budget.shared for budget in self._budgets.values()}
        for budget in list(self._budgets.values()):
            budget.spacing = max(budget.spacing / 1.5, self.spacing)
            in_use = budget in shared or budget.waiting or budget.queue.locked()
            if not in_use and monotonic() - max(budget.last_at, budget.held_until) > IDLE + budget.crawl_delay:
                del self._budgets[budget.name]

    @asynccontextmanager
    async def turn(self, site: Budget, patience: Patience, *, is_robots: bool) -> AsyncIterator[None]:
        async with site.slots:
            began = monotonic()
            async with site.queue:
                patience.extend(0 if site.crawl_delay else monotonic() - began)  # stations that share a host queue
                await site.ready(patience)
                patience.check_lock(site)
                if site.shared:
                    await self._shared_turn(site, site.shared, patience)
                if not patience.lasts(0):
                    raise CutShort("cut short: it answers too slowly")
                self._mark(site, is_robots=is_robots)
            try:
                yield
            finally:
                site.waiting -= 1
                site.answered_at = [*site.answered_at[1 - RUN :], monotonic()]
                if not is_robots:
                    site.last_page_at = monotonic()

    async def _shared_turn(self, site: Budget, shared: Budget, patience: Patience) -> None:
        began = monotonic()
        self.queued_on_platforms += 1
        try:
            async with shared.queue:
                await shared.ready(Patience())
                patience.extend(monotonic() - began)  # a crowded platform is not this station's slowness
                await site.ready(patience)
                shared.last_at = monotonic()
        finally:
            self.queued_on_platforms -= 1

    def _mark(self, site: Budget, *, is_robots: bool) -> None:
        site.asked, site.waiting = site.asked + 1, site.waiting + 1
        if not is_robots:  # which is small and asked for once a day: the first page need not wait after it
            site.last_at = site.last_page_at = monotonic()
            if site.crawl_delay >= REMEMBERED_DELAY:
                politeness.hold(self.store, site.name, clock.now() + timedelta(seconds=site.crawl_delay))
