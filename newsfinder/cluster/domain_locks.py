"""The queue of stations, and the locks that keep two processes off one site.

Each process paces its own requests, so each domain, and each platform with one rate limit, has a lock that one process
or batch holds at a time. A station goes out with the locks that it is known to need. If its visit meets another (a
redirect, a feed elsewhere, a platform that shows only now), it comes back before that request and goes out again.
"""

import math
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from itertools import chain
from time import monotonic

from newsfinder.crawl.decisions import platforms
from newsfinder.crawl.decisions.state import SiteState
from newsfinder.crawl.plan import Target
from newsfinder.crawl.report import Report
from newsfinder.urls import host_key, registered_domain, site_key

PLATFORM = "platform:"  # begins the name of a shared budget, and so of its lock
MOST_HANDOVERS = 50  # locks that one station may ask for before it is cut short


@lru_cache(65536)
def lock_of(budget: str) -> str:
    """A host goes with its domain, as a station's stories are often on a subdomain."""
    return budget if budget.startswith(PLATFORM) else registered_domain(budget)


@dataclass(slots=True)
class Task:
    """One visit that is to be made somewhere."""

    target: Target
    start: datetime  # of its window
    due: dict[str, bool] = field(default_factory=dict)  # which sources to read: see schedule.due_sources
    insists: bool = False  # it is made even if the station's state says to wait
    was_unreachable: bool = False  # at its last visit
    # The queue fills the rest.
    number: int = 0
    lane: str = ""  # the domain or platform whose rate limit it mostly waits for
    locks: frozenset[str] = frozenset()
    recognised: dict[str, tuple[str, int]] = field(default_factory=dict)  # host: its platform, and its requests so far
    idle_for: float | None = None  # seconds since another holder gave up one of its locks
    emitted: list[str] = field(default_factory=list)  # ids of the stories that an earlier try has output


@dataclass(slots=True)
class Outcome:
    number: int
    report: Report | None = None  # None: the visit did not finish, and its task is queued again
    wants: str | None = None  # the further lock that it needs
    recognised: dict[str, tuple[str, int]] = field(default_factory=dict)
    emitted: list[str] = field(default_factory=list)
    claims: dict[str, str] = field(default_factory=dict)


@dataclass(slots=True)
class Assignment:
    tasks: list[Task] = field(default_factory=list)
    claims: dict[str, str] = field(default_factory=dict)  # a site -> the station that crawls it, as in Crawl.claims


class TaskQueue:
    """A holder is a process or a batch. A lane is the tasks that wait for one domain's or platform's rate limit."""

    def __init__(self, *, shares_budgets: bool) -> None:
        self.shares_budgets = shares_budgets
        self.tasks: dict[int, Task] = {}  # all that have not ended
        self._waiting: OrderedDict[str, list[Task]] = OrderedDict()  # by lane
        self._holder: dict[str, Hashable] = {}
        self._users: Counter[str] = Counter()
        self._lanes: defaultdict[Hashable, Counter[str]] = defaultdict(Counter)
        self._out: dict[int, Hashable] = {}
        self._released: dict[str, tuple[Hashable, float]] = {}
        self._claims: defaultdict[str, dict[str, str]] = defaultdict(dict)
        self._numbered = 0

    @property
    def waiting(self) -> int:
        return len(self.tasks) - len(self._out)

    def lanes_of(self, holder: Hashable) -> int:
        return len(self._lanes.get(holder, ()))

    def expect(self, targets: Iterable[Target]) -> None:
        """Reserves each station's own site for it, so that another which redirects there counts as the duplicate."""
        self._claims.clear()
        for target in targets:
            self._claim(site_key(target.station.url), target.station.key)

    def add(self, tasks: Iterable[tuple[Task, SiteState]]) -> None:
        for task, state in tasks:
            self._numbered += 1
            home = state.home or task.target.station.url
            urls = {home, *(source.url for source in state.sources)}
            known = [platforms.BY_NAME.get(state.platform or ""), *map(platforms.by_reply, urls)]
            shared = [PLATFORM + each.name for each in known if each and each.shared_limit and self.shares_budgets]
            task.number, task.lane = self._numbered, min(shared, default=lock_of(host_key(home)))
            task.locks = frozenset({*shared, *(lock_of(host_key(url)) for url in urls)})
            self.tasks[task.number] = task
            self._waiting.setdefault(task.lane, []).append(task)
        # The longest lane sets the time of the whole crawl, so it starts first.
        self._waiting = OrderedDict(sorted(self._waiting.items(), key=lambda lane: -len(lane[1])))

    def take(self, holder: Hashable, *, lanes: float = math.inf, most: float = math.inf) -> Assignment:
        """Tasks whose locks nobody else holds: at most `most`, in the holder's lanes and in `lanes` more."""
        assignment = Assignment()
        for task in self._free(holder, lanes):
            assignment.tasks.append(task)
            if len(assignment.tasks) >= most:
                break
        for task in assignment.tasks:
            self._hand_out(task, holder, assignment)
        for lane in {task.lane for task in assignment.tasks}:
            self._waiting[lane] = [task for task in self._waiting[lane] if task.number not in self._out]
            if not self._waiting[lane]:
                del self._waiting[lane]
        return assignment

    def _free(self, holder: Hashable, more_lanes: float) -> Iterator[Task]:
        own = self._lanes.get(holder, ())
        others = (lane for lane in self._waiting if lane not in own)
        for lane in chain((lane for lane in own if lane in self._waiting), others):
            if lane not in own and more_lanes <= 0:
                return
            if self._holder.get(lane, holder) != holder:
                continue
            free = [t for t in self._waiting[lane] if all(self._holder.get(k, holder) == holder for k in t.locks)]
            more_lanes -= bool(free) and lane not in own
            yield from free

    def _hand_out(self, task: Task, holder: Hashable, assignment: Assignment) -> None:
        releases = (self._released[lock] for lock in task.locks if lock in self._released)
        task.idle_for = min((monotonic() - at for by, at in releases if by != holder), default=None)
        for lock in task.locks:
            if lock not in self._holder:
                self._holder[lock] = holder
                assignment.claims |= self._claims.get(lock, {})
        self._users.update(task.locks)
        self._lanes[holder][task.lane] += 1
        self._out[task.number] = holder

    def settle(self, outcome: Outcome) -> Report | None:
        """Frees the task's locks. Gives its report if it has ended; otherwise it waits again."""
        task, report = self.tasks[outcome.number], outcome.report
        self._release(task)
        for site, station in outcome.claims.items():
            self._claim(site, station)
        if not report and len(task.locks) > MOST_HANDOVERS and outcome.wants:
            note = f"cut short: it leads to more than {MOST_HANDOVERS} other sites"
            report = Report(task.target.station, len(outcome.emitted), note, complete=False)
        if report:
            del self.tasks[task.number]
            return report
        if outcome.wants:
            task.locks |= {outcome.wants}
            task.lane = outcome.wants if outcome.wants.startswith(PLATFORM) else task.lane
            task.recognised = {host: (name, 0) for host, (name, _) in task.recognised.items()} | outcome.recognised
            task.emitted = outcome.emitted
        self._waiting.setdefault(task.lane, []).append(task)
        self._waiting.move_to_end(task.lane, last=False)
        return None

    def _release(self, task: Task) -> None:
        holder = self._out.pop(task.number)
        self._lanes[holder] -= Counter([task.lane])
        if not self._lanes[holder]:
            del self._lanes[holder]
        self._users.subtract(task.locks)
        for lock in task.locks:
            if not self._users[lock]:
                del self._users[lock], self._holder[lock]
                self._released[lock] = holder, monotonic()

    def _claim(self, site: str, station: str) -> None:
        self._claims[lock_of(site.partition("/")[0])].setdefault(site, station)
