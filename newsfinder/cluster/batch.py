"""One batch: JSON in, a crawl in a child process with a store of its own, JSON out."""

import asyncio
import math
import os
import shutil
import tempfile
import threading
import zlib
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from time import monotonic
from typing import Any

from newsfinder import __version__, clock
from newsfinder.cluster import serialization, state_transfer
from newsfinder.cluster.child_spider import ChildSpider, Job
from newsfinder.cluster.domain_locks import Assignment, Outcome
from newsfinder.cluster.state_transfer import CrawlState, FoundStory
from newsfinder.cluster.task_runner import TaskRunner
from newsfinder.crawl.fetcher import Fetcher
from newsfinder.items import Article, Station
from newsfinder.newsroom.intake import Intake, Receipt
from newsfinder.spiders.base import cancel
from newsfinder.store import Store, station_state

Event = dict[str, Any]

WRAP_UP_SECONDS = 15  # from the end of a batch's crawl until its result must be on its way
MOST_LOG_LINES = 100
SCRATCH = "NEWSFINDER_BATCH_FOLDER"
OFFLINE_AFTER = 5  # a worker counts as offline if no site answers it, and this many of them were not dead before


@dataclass(frozen=True, slots=True)
class Batch:
    job: Job
    assignment: Assignment
    crawl_state: CrawlState


@dataclass(frozen=True, slots=True)
class Result:
    outcomes: list[Outcome]  # of the tasks that ended or were handed over; the others were cut off
    crawl_state: CrawlState


def make_event(batch: Batch, seconds: float, most_bytes: int) -> Event:
    return {"newsfinder": __version__, "seconds": seconds, "most_bytes": most_bytes, "batch": serialization.pack(batch)}


def run_batch(event: Event, context: Any = None, *, wanted: Callable[[], bool] = lambda: True) -> Event:
    """The job of a worker, and the handler on AWS Lambda, whose `context` tells how much time there is.

    The reply has "result", or else "error", with "lasting" if another try would not help. `wanted` is asked each
    second, and ends the crawl by saying no.
    """
    if (version := event.get("newsfinder") if isinstance(event, dict) else None) != __version__:
        problem = f"a worker has newsfinder {__version__}, and the dispatcher {version}. Install the same on both"
        return {"error": problem if version else "this is no batch from `newsfinder dispatch`", "lasting": True}
    seconds = event["seconds"]
    if context:
        if (left := context.get_remaining_time_in_millis() / 1000) < WRAP_UP_SECONDS + 5:
            return {"error": f"the function's timeout of {left:.0f} s is too short: set it to 900", "lasting": True}
        seconds = min(seconds, left - WRAP_UP_SECONDS)
    if not wanted():
        return {"error": "the batch was withdrawn"}
    with tempfile.TemporaryDirectory(prefix="newsfinder-", ignore_cleanup_errors=True) as home:
        return _crawl(serialization.unpack(event["batch"]), monotonic() + seconds, event["most_bytes"], home, wanted)


def _crawl(batch: Batch, deadline: float, most_bytes: int, home: str, wanted: Callable[[], bool]) -> Event:
    child, ended = BatchSpider.spawn({"NEWSFINDER_HOME": home, SCRATCH: home}), threading.Event()

    def watch() -> None:
        while not ended.wait(1):
            if not wanted() or monotonic() > deadline + WRAP_UP_SECONDS - 5:
                child.close()
                return

    reply: Event = {"log": []}
    threading.Thread(target=watch, daemon=True).start()
    try:
        child.send("job", batch.job)
        child.send("batch", (batch.assignment, batch.crawl_state, deadline, most_bytes))
        for kind, value in child.events():
            if kind in ("result", "error", "offline"):
                reply[kind] = value
            elif kind == "log" and len(reply["log"]) < MOST_LOG_LINES:
                reply["log"].append([*value[:2], value[2][-2000:]])
    finally:
        ended.set()
        child.close()
    if len(reply.get("result", "")) > most_bytes:
        return {"error": f"its result is over {most_bytes / 1e6:.1f} MB"}
    return reply if "result" in reply else {"error": "the batch was stopped"} | reply


class BufferedIntake(Intake):
    """Keeps stories for the collector, whose store has the tags, the policies and the other stations' stories."""

    def __init__(self, store: Store, most_bytes: int) -> None:
        self.stories: defaultdict[str, list[FoundStory]] = defaultdict(list)
        self.store, self.full = store, asyncio.Event()
        self._known, self._room, self._gauge = station_state.story_ids(store), most_bytes, zlib.compressobj(1)

    def receive(self, article: Article, station: Station | None, **given: Any) -> Receipt:
        assert station
        self.stories[station.key].append(FoundStory(article, station, given["feed_url"], given["since"]))
        self._room -= len(self._gauge.compress(repr(article).encode(errors="replace")))
        if self._room < 0:
            self.full.set()
        outcome = "updated" if article.id in self._known else "new"
        self._known.add(article.id or "")
        return Receipt(outcome)

    def remove(self, id: str, at: datetime) -> bool:
        """The collector learns of it from the link's verdict."""
        return True


class BatchSpider(ChildSpider):
    @classmethod
    def main(cls) -> None:
        try:
            super().main()
        finally:  # its worker may have been killed
            shutil.rmtree(os.environ[SCRATCH], ignore_errors=True)

    async def serve(self, store: Store, fetcher: Fetcher) -> None:
        _, (assignment, brought, deadline, most_bytes) = await self.inbox.get()
        state_transfer.import_state(store, brought, clock.now())
        crawl = self.crawl
        crawl.emits = False
        crawl.intake = intake = BufferedIntake(store, most_bytes // 2)  # the rest is for base64, links and state
        visits = TaskRunner(crawl, frozenset().union(*(task.locks for task in assignment.tasks))).begin(assignment)
        ends = {asyncio.create_task(asyncio.wait(visits)), asyncio.create_task(intake.full.wait())}
        try:
            await asyncio.wait(ends, timeout=max(deadline - monotonic(), 0), return_when=asyncio.FIRST_COMPLETED)
        finally:
            await cancel({*visits, *ends})
        outcomes = [visit.result() for visit in visits if not visit.cancelled()]
        if fetcher.session.last_answer_at == -math.inf:
            states = (
                brought.stations[o.report.station.key].state for o in outcomes if o.report and o.report.unreachable
            )
            self.parent.send("offline", sum(state.status != "dead" for state in states) >= OFFLINE_AFTER)
        changed = state_transfer.changes(store, brought, intake.stories, clock.now())
        self.parent.send("result", serialization.pack(Result(outcomes, changed)))
