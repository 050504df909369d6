"""The daemon's jobs: which are due, what each poll is to do, and when the next one is."""

import logging
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from zlib import crc32

from newsfinder.crawl.decisions import schedule
from newsfinder.crawl.decisions.schedule import Appointment, Bounds
from newsfinder.crawl.decisions.state import SiteState
from newsfinder.crawl.decisions.window import BEGINNING
from newsfinder.crawl.plan import Plan, Target
from newsfinder.crawl.report import Report
from newsfinder.stations import editing
from newsfinder.store import Store, sites, stories
from newsfinder.store import schedule as stored
from newsfinder.store.query import Query

logger = logging.getLogger(__name__)

MOST_LONG_PASSES = 3  # a pass over a whole site is not repeated for ever for the sake of a few broken pages
RECURSIVE_FLOOR = timedelta(hours=1)  # following a site's links takes dozens of requests, where a feed takes one


@dataclass(frozen=True, slots=True)
class Job:
    target: Target
    every: timedelta | None = None  # the user's own interval; None: the learned pace
    once: bool = False

    @property
    def name(self) -> str:
        pages = f" {crc32(' '.join(self.target.pages).encode()):x}" if self.target.pages else ""
        return f"{self.target.crawlers[0]} {self.station}{pages}"

    @property
    def station(self) -> str:
        return self.target.station.key


@dataclass(frozen=True, slots=True)
class Poll:
    """One visit that is to be made."""

    job: Job
    at: datetime
    start: datetime  # of its window
    due: dict[str, bool]  # which sources to read: see schedule.due_sources


def jobs_of(plan: Plan) -> dict[str, Job]:
    jobs = []
    for target in plan.targets:
        rules = target.rules
        if plan.options.sites and rules.additional_rss_daemon:
            feed = replace(target, crawlers=("rss",), pages=())
            jobs += [Job(target, once=True), Job(feed, _interval(rules.additional_rss_daemon))]
        else:
            jobs.append(Job(target, _interval(rules.daemonize) if plan.options.sites and rules.daemonize else None))
    return {job.name: job for job in jobs}


def _interval(seconds: float) -> timedelta:
    return timedelta(seconds=min(max(seconds, 1), 10**9))


class JobSchedule:
    """The schedule of the store, held in memory for the jobs of one plan."""

    def __init__(self, store: Store, bounds: Bounds) -> None:
        self.store, self.bounds = store, bounds
        self.jobs: dict[str, Job] = {}
        self.running: dict[str, Job] = {}
        self.failing: set[str] = set()  # names of jobs
        self._appointments: dict[str, Appointment] = {}

    def adopt(self, plan: Plan, now: datetime) -> None:
        jobs, asked = jobs_of(plan), plan.options.window_start(now)
        with self.store.write():
            appointments = {name: self._appointment(job, asked, now) for name, job in jobs.items()}
        self.options, self.jobs, self._appointments = plan.options, jobs, appointments
        self.failing &= jobs.keys()

    def _appointment(self, job: Job, asked: datetime, now: datetime) -> Appointment:
        known = self._appointments.get(job.name) or stored.load(self.store, job.name)
        if not known or asked < known.covered_from:
            known = Appointment(now, asked, asked)
            stored.save(self.store, job.name, known)
        elif known.polled_at and known.polled_at > now:  # the clock was set back
            known.due_at, known.covered_to = now, min(known.covered_to, now)
        elif known.polled_at and not job.once and not known.failures:  # the user may have shortened its interval
            latest = known.polled_at + (job.every or self.bounds.ceiling)
            known.due_at = min(known.due_at or latest, latest)
        return known

    def take_retries(self, now: datetime) -> None:
        """The stations that the user has mended are due now."""
        busy = {job.station for job in self.running.values()}
        mended = editing.take_retries(self.store, {job.station for job in self.jobs.values()} - busy)
        for name, appointment in self._appointments.items():
            if self.jobs[name].station in mended and appointment.due_at:
                appointment.due_at, appointment.failures = now, 0
                stored.save(self.store, name, appointment)

    def waiting(self, by: datetime) -> list[tuple[datetime, Job]]:
        """The jobs that are due by then and not running, the longest due first."""
        due = [
            (appointment.due_at, self.jobs[name])
            for name, appointment in self._appointments.items()
            if appointment.due_at and appointment.due_at <= by and name not in self.running
        ]
        return sorted(due, key=lambda pair: (pair[0], pair[1].once))

    def begin(self, now: datetime, most: int) -> list[Poll]:
        """A station has one poll at a time, but its feed does not wait for a single long pass over the site."""
        polls: list[Poll] = []
        busy = {job.station for job in self.running.values() if not job.once}
        for _, job in self.waiting(now):
            if len(polls) < most and job.station not in busy:
                busy.add(job.station)
                polls.append(self._poll(job, now))
        self.running |= {poll.job.name: poll.job for poll in polls}
        return polls

    def _poll(self, job: Job, now: datetime) -> Poll:
        appointment, asked = self._appointments[job.name], self.options.window_start(now)
        start = asked if job.target.pages else schedule.window_start(appointment, asked, self.bounds, now)
        state = sites.load(self.store, job.station)
        due = schedule.due_sources(state, self._pace(state, now), self.bounds, now)
        if job.every or job.once or appointment.failures:
            due = {url: True for url, is_due in due.items() if is_due}  # none is put off for being read lately
        return Poll(job, now, start, due)

    def end(self, poll: Poll, report: Report, now: datetime) -> None:
        name = poll.job.name
        del self.running[name]
        if not (job := self.jobs.get(name)):  # it was removed meanwhile
            return
        appointment = self._appointments[name]
        is_long = job.once or poll.start == BEGINNING
        done = not report.failed and (report.complete or (is_long and appointment.failures + 1 >= MOST_LONG_PASSES))
        appointment.polled_at, appointment.failures = poll.at, 0 if done else appointment.failures + 1
        if done:
            appointment.covered_to = poll.at
        self._tell(job, report)
        appointment.due_at = now + self.bounds.floor  # holds if the store cannot be read
        appointment.due_at = self._next(job, poll, appointment.failures, now, failed=report.failed)
        stored.save(self.store, name, appointment)

    def _tell(self, job: Job, report: Report) -> None:
        if report.failed and job.name not in self.failing:
            self.failing.add(job.name)
            logger.warning("%s: %s", job.station, report.note)
        elif not report.failed and job.name in self.failing:
            self.failing.remove(job.name)
            logger.info("%s is back", job.station)

    def _next(self, job: Job, poll: Poll, failures: int, now: datetime, *, failed: bool) -> datetime | None:
        bounds, state = self.bounds, sites.load(self.store, job.station)
        if job.target.crawlers[0].startswith("recursive"):
            bounds = replace(bounds, floor=bounds.clamp(RECURSIVE_FLOOR))
        if job.every:
            every = schedule.backoff(failures, job.every, bounds.ceiling) if failed else job.every
            return max(poll.at + every, now)  # from start to start; missed runs are not made up for
        if not failures:
            return None if job.once else schedule.next_poll(state, self._pace(state, now), bounds, now)
        retry = now + schedule.backoff(failures, bounds.floor, bounds.ceiling)
        if failed:
            return max(retry, min(state.retry_at or now, now + schedule.LONGEST_BACKOFF))
        return min(retry, schedule.next_poll(state, self._pace(state, now), bounds, now))

    def _pace(self, state: SiteState, now: datetime) -> float:
        if state.sources and all(source.pace for source in schedule.polled_sources(state.sources)):
            return 0  # no source needs it
        latest = stories.select(self.store, Query(station_keys=[state.key], limit=schedule.SAMPLE, with_text=False))
        return schedule.station_pace([story.published or story.fetched or now for story in latest], now)
