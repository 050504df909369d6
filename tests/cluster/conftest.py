import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from itertools import pairwise

import pytest

from newsfinder.store import Store, stories
from newsfinder.store.query import Query
from tests.website import stations_file


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def stored(home):
    """The lines of a store, less what depends on the order and the time of the crawl. Groups become sets of ids."""
    with Store(home / "newsfinder.db") as store:
        entries = list(stories.entries(store, Query()))
    groups = {e.article.story: {o.article.id for o in entries if o.article.story == e.article.story} for e in entries}
    events = {e.article.event: {o.article.id for o in entries if o.article.event == e.article.event} for e in entries}
    return {
        e.article.id: e.article.line()
        | {"event": events[e.article.event]}
        | {"fetched": None, "story": groups[e.article.story], "status": e.status, "feed": bool(e.feed_slug)}
        for e in entries
    }


def held_page(site):
    """Keeps the first request for the site's newest story waiting. Gives the events `asked` and `release`."""
    story, asked, release = site.newest(1)[0], threading.Event(), threading.Event()

    def page():
        if not asked.is_set():
            asked.set()
            release.wait(60)
        return story.html(site.origin)

    site.routes[story.path] = page
    return asked, release


def gaps(hits):
    return [later - earlier for earlier, later in pairwise(sorted(hit.at for hit in hits))]


@pytest.fixture
def region(tmp_path, website):
    """`sites, file = region(3)`: sites with a feed and three fresh stories each."""

    def make(count, *others):
        sites = [website().with_feed() for _ in range(count)]
        for site in sites:
            site.fill()
        return sites, stations_file(tmp_path / "stations.csv", *sites, *others)

    return make


@pytest.fixture
def start(tmp_path):
    """Starts a program in the background. `.said()` is its standard error so far."""
    started = []

    def run(*args, program=(sys.executable, "-m", "newsfinder"), env=None):
        log = tmp_path / f"process-{len(started)}.log"
        with log.open("w") as file:
            process = subprocess.Popen(
                [*program, *map(str, args)],
                cwd=tmp_path,
                env=os.environ | {"TMPDIR": str(tmp_path)} | (env or {}),
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=file,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
        process.said = log.read_text
        started.append(process)
        return process

    yield run
    for process in started:
        process.kill()
        process.wait()


class RedisServer:
    def __init__(self, start):
        self._start, self.port = start, free_port()
        self.url = f"redis://127.0.0.1:{self.port}"

    def up(self):
        self.process = self._start("--port", self.port, "--bind", "127.0.0.1", "--save", "", program=["redis-server"])
        until(lambda: "Ready to accept" in self.process.said())

    def down(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture
def redis_server(start):
    if not shutil.which("redis-server"):
        pytest.skip("redis-server is not installed")
    server = RedisServer(start)
    server.up()
    return server


@pytest.fixture
def worker(start, redis_server, tmp_path):
    """Starts a worker, which has no use for its home."""

    def run():
        process = start("worker", "--redis", redis_server.url, env={"NEWSFINDER_HOME": str(tmp_path / "elsewhere")})
        until(lambda: "Waiting for batches" in process.said())
        return process

    return run
