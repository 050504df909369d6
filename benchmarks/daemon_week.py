"""A simulated week of 44 stations, kept fresh by the real daemon in a process of its own.

    python -m benchmarks.daemon_week             # one process: delay, requests and memory
    python -m benchmarks.daemon_week --kills 20  # the same week, with kill -9 at random moments
    python -m benchmarks.daemon_week --troubles  # the same week, with each station in trouble about once a day

The stations are sites on 127.0.0.x. The clock is a file that both sides map: the daemon's launcher moves it on
whenever the daemon has nothing to do but wait. Needs Linux. Exits with 1 if a target is missed.
"""

import argparse
import asyncio
import mmap
import os
import resource
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from bisect import bisect
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from statistics import median, quantiles

from tests.troubles import TROUBLES
from tests.website import Website, stations_file

START, DAY = datetime(2026, 3, 2, 8, tzinfo=UTC), timedelta(days=1)
STORIES_A_DAY = [60] * 5 + [20] * 9 + [6] * 14 + [1.5] * 10 + [0.3] * 6
BUSY = 20
SHAPES = ("feed", "short feed", "news sitemap", "whole-text feed", "feed", "sitemap", "feed", "homepage", "feed")
STALE_ETAG, DOWN_FOR_A_DAY = (6, 22), (8, 24)  # numbers of stations
SETTLE = timedelta(hours=9)  # after the last story: a stale 304 may hide it for six hours, and a ceiling is two


class Clock:
    def __init__(self, folder):
        with (folder / "clock").open("r+b") as file:
            self._cell = memoryview(mmap.mmap(file.fileno(), 8)).cast("q")

    def now(self):
        return START + timedelta(microseconds=self._cell[0])

    def advance(self, seconds):
        self._cell[0] += round(seconds * 1e6)


def launch(folder):
    """In the daemon's process."""
    from newsfinder import clock
    from newsfinder.commands.shared.main import main
    from newsfinder.daemon import loop

    shared = Clock(folder)

    async def wait(seconds, tasks):
        if tasks:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        else:
            shared.advance(seconds)
            await asyncio.sleep(0)

    clock.now, loop.wait = shared.now, wait
    sys.argv[1:] = ["daemon", "--stations", str(folder / "stations.csv"), "-s", "DOWNLOAD_DELAY=0"]
    main()


class Station(Website):
    """Shows what it has published by the clock. Most stories come by day, some in bursts, and a few are edited."""

    def __init__(self, number, clock, days, rng, troubles):
        super().__init__(f"127.0.0.{10 + number}")
        self.server.shutdown()  # to be served with fewer idle wake-ups
        threading.Thread(target=self.server.serve_forever, daemon=True).start()
        self.number, self.clock, self.rate, self.shape = number, clock, STORIES_A_DAY[number], SHAPES[number % 9]
        self.page_served = threading.Event()
        for moment in sorted(self._moments(days, rng)):
            self.publish(at=moment)
        self.all, self.dates = self.stories, [story.published for story in self.stories]
        of_the_week = [story for story in self.all if story.published > START]
        self.edits = [
            (story.published + timedelta(minutes=rng.uniform(20, 60)), story)
            for story in of_the_week
            if self.shape in ("feed", "whole-text feed", "news sitemap") and rng.random() < 0.03
        ]
        self.edited = [story for _, story in self.edits]
        starts = [START + troubles.uniform(0, days) * DAY for _ in range(days)] if troubles else []
        self.troubles = [
            (at, at + timedelta(minutes=troubles.uniform(5, 90)), troubles.choice(list(TROUBLES.values())))
            for at in starts
        ]
        self.on_homepage = 15
        if "feed" in self.shape:
            self.with_feed(items=4 if self.shape == "short feed" else 20, full_text=self.shape == "whole-text feed")
        if self.shape == "news sitemap":
            self.robots.append(f"Sitemap: {self.origin}/news-sitemap.xml")
            self.routes["/news-sitemap.xml"] = lambda: self.urlset(self._since(clock.now() - 2 * DAY), news=True)
        elif self.shape != "homepage":
            self.with_sitemap()
        self.sources = max(len(self.routes) - 2, 1)  # its feed and its sitemap, or else its homepage

    def _moments(self, days, rng):
        moment, spacing = START - max(3, 12 / self.rate) * DAY, 1.15 / self.rate * 0.7
        while (moment := moment + rng.expovariate(1 / spacing) * DAY) < START + days * DAY:
            if 6 <= moment.hour < 22 or rng.random() < 0.1:
                burst = 6 if rng.random() < 0.03 and self.rate >= BUSY else 1
                yield from (moment + timedelta(seconds=20 * n) for n in range(burst))

    def _since(self, moment):
        return [story for story in self.newest() if story.published > moment]

    def reply(self, path):
        now = self.clock.now()
        if self.number in DOWN_FOR_A_DAY and 2 * DAY < now - START < 3 * DAY:
            return 503, {}, b"down"
        self.stories = self.all[: bisect(self.dates, now)]
        for at, story in self.edits:
            if at <= now and not story.modified:
                story.title, story.modified = f"{story.title}, says the mayor", at
        trouble = next((trouble for start, end, trouble in self.troubles if start <= now < end), None)
        if trouble and trouble.hits(path):
            return trouble.reply(self, path, super().reply)
        status, headers, body = super().reply(path)
        if self.number in STALE_ETAG and path == "/feed/":
            headers["ETag"] = '"always the same"'
        if path.startswith("/news/"):
            self.page_served.set()
        return status, headers, body


class Process:
    def __init__(self, folder):
        self.folder, self.log = folder, (folder / "log").open("a")
        self.start()

    def start(self):
        environment = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
        self.child = subprocess.Popen(
            [sys.executable, "-m", "benchmarks.daemon_week", "--launch", self.folder],
            env=environment | {"NEWSFINDER_HOME": str(self.folder)},
            stderr=self.log,
        )

    def run_until(self, clock, moment):
        while clock.now() < moment:
            if self.child.poll() is not None:
                sys.exit(f"The daemon ended early:\n{(self.folder / 'log').read_text()[-3000:]}")
            time.sleep(0.01)

    @property
    def megabytes(self):
        return int(Path(f"/proc/{self.child.pid}/statm").read_text().split()[1]) * resource.getpagesize() / 1e6


def live_through(folder, clock, stations, days, kills, rng):
    """Gives the daemon's memory at the end of each day."""
    process, memory, page_served = Process(folder), [], threading.Event()
    for station in stations:
        station.page_served = page_served
    events = [(START + day * DAY, "measure") for day in range(1, days + 1)]
    events += [(START + rng.uniform(0, days - 0.1) * DAY, ("kill", "kill at a story")[n % 2]) for n in range(kills - 1)]
    events += [(START, "kill at a story")] * bool(kills)  # during the first pass
    try:
        for moment, event in sorted(events):
            process.run_until(clock, moment)
            if event == "measure":
                memory.append(process.megabytes)
                print(f"day {len(memory)}: {memory[-1]:.1f} MB", file=sys.stderr)
                continue
            page_served.clear()
            if event == "kill at a story":  # between the fetching of a page and the end of its poll
                page_served.wait(60)
            time.sleep(rng.uniform(0, 0.02))
            process.child.kill()
            process.child.wait()
            clock.advance(rng.uniform(1, 300))
            process.start()
            process.run_until(clock, clock.now() + timedelta(seconds=bool(clock.now() > START + DAY / 24)))
        process.run_until(clock, START + days * DAY + SETTLE)
        process.child.terminate()
        assert process.child.wait(10) == 0
    finally:
        process.child.kill()
    return memory


def judge(folder, stations, span, memory, kills):
    """Prints the figures, and says whether every target is met."""
    database = sqlite3.connect(folder / "newsfinder.db")
    sql = "SELECT url, stored_at, title, text FROM stories LEFT JOIN story_texts USING (seq)"
    rows = database.execute(sql).fetchall()
    stored, counts = {url: (at, title) for url, at, title, _ in rows}, Counter(url for url, *_ in rows)
    wanted = {s.origin + story.path: (s, story) for s in stations for story in s.all if story.published > START}
    known = {url for station in stations for url in station.urls(station.all)}
    lost, doubled = wanted.keys() - stored.keys(), len(rows) - len(counts.keys() & known)
    edits = [(station.origin + story.path, story.title) for station in stations for story in station.edited]
    taken = sum(url in stored and stored[url][1] == title for url, title in edits)
    print(f"Stories: {len(wanted):,} published, {len(lost)} lost, {doubled} doubled, through {kills} kills")
    texts = {url: text for url, *_, text in rows}
    spoiled = sum(texts[url] != "\n\n".join(wanted[url][1].paragraphs) for url in wanted.keys() - lost)
    removed = database.execute("SELECT count(*) FROM removals WHERE at IS NOT NULL").fetchone()[0]
    troubles = sum(len(station.troubles) for station in stations)
    print(f"Troubles: {troubles}; {spoiled} texts not whole, {removed} stories removed")
    print(f"Edits: {taken} of {len(edits)} headlines updated")
    for url in sorted(lost)[:10]:
        print(f"  lost: {url}, {wanted[url][0].shape}, {wanted[url][1].published}")

    delays = {"busy": [], "other": []}
    for url in wanted.keys() - lost:
        station, story = wanted[url]
        delays["busy" if station.rate >= BUSY else "other"].append((stored[url][0] - story.published.timestamp()) / 60)
    for name, minutes in delays.items():
        print(
            f"Delay on {name} stations: median {median(minutes):.1f} min, 90% within {quantiles(minutes, n=10)[-1]:.0f}"
        )

    hits = [hit for station in stations for hit in station.hits]
    pages, rounds = sum(hit.path.startswith("/news/") for hit in hits), span // timedelta(minutes=15)
    sources = sum(station.sources for station in stations)
    unchanged = sum(hit.status == 304 for hit in hits)
    print(f"Requests: {len(hits):,}, of which {pages:,} for stories' pages and {unchanged:,} answered 304")
    print(f"Every 15 minutes, pages aside: {sources * rounds:,} for all {sources} sources, ", end="")
    print(f"{len(stations) * rounds:,} for one a station")
    if not kills:
        print(f"Memory at the end of each day, MB: {', '.join(f'{each:.1f}' for each in memory)}")
    intact = database.execute("PRAGMA integrity_check").fetchone()[0]
    errors = (folder / "log").read_text().count(" ERROR: ")
    cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    print(f"Store: {intact}. Errors logged: {errors}. The daemon's CPU: {cpu:.0f} s")
    flat = bool(kills) or memory[-1] < 1.05 * memory[len(memory) // 3]
    cheap = bool(troubles) or len(hits) < len(stations) * rounds  # troubles cost retries
    return (
        not (lost or doubled or spoiled or removed or errors)
        and intact == "ok"
        and median(delays["busy"]) < 15
        and cheap
        and flat
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--days", type=int, default=7)
    parser.add_argument("--kills", type=int, default=0)
    parser.add_argument("--troubles", action="store_true")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the store and the log in this new folder")
    parser.add_argument("--launch", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.launch:
        return launch(options.launch)
    with tempfile.TemporaryDirectory() as scratch:
        folder, rng = options.keep or Path(scratch, "week"), Random(options.seed)
        folder.mkdir()
        (folder / "clock").write_bytes(bytes(8))
        clock = Clock(folder)
        troubles = Random(options.seed) if options.troubles else None
        stations = [Station(number, clock, options.days, rng, troubles) for number in range(len(STORIES_A_DAY))]
        for station in stations:
            station.server.handle_error = lambda *_: None  # a killed daemon's connections break
        stations_file(folder / "stations.csv", *stations)
        memory = live_through(folder, clock, stations, options.days, options.kills, rng)
        return int(not judge(folder, stations, clock.now() - START, memory, options.kills))


if __name__ == "__main__":
    sys.exit(main())
