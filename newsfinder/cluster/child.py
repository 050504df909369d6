"""A crawling child process, seen from both ends. Each message between them is one line of JSON: a (kind, value).

The child stops when its input closes, so it never outlives its parent, however that ends.
"""

import asyncio
import contextlib
import logging
import os
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import BaseSettings, Settings, get_settings_priority

from newsfinder.cluster import serialization
from newsfinder.crawl.fetcher import Fetcher
from newsfinder.crawl.plan import Plan
from newsfinder.errors import NewsfinderError
from newsfinder.settings import ITEM_PIPELINES
from newsfinder.spiders.sites import SitesSpider
from newsfinder.store import Store

STOP_SECONDS = 3
SELECTION = "newsfinder.pipelines.selection.Selection"
_PARENTS_OWN = ("FEED", "CLOSESPIDER_", "LOG_FILE", "JOBDIR")  # beginnings of settings' names


@dataclass(frozen=True, slots=True)
class Job:
    plan: Plan  # without its targets
    settings: dict[str, Any]


def split_pipelines(settings: BaseSettings) -> tuple[dict[Any, int], dict[Any, int]]:
    """Those that make a story, and those that see the finished Article."""
    stages = {name: place for name, place in settings.getdict("ITEM_PIPELINES").items() if place is not None}
    last = stages.get(SELECTION, ITEM_PIPELINES[SELECTION])
    return {k: v for k, v in stages.items() if v <= last}, {k: v for k, v in stages.items() if v > last}


def settings_to_pass(settings: BaseSettings, above: str) -> dict[str, Any]:
    floor = get_settings_priority(above)
    names = (str(name) for name in settings if (settings.getpriority(name) or 0) > floor)
    given = {name: settings[name] for name in names if not name.startswith(_PARENTS_OWN)}
    plain = {name: dict(value) if isinstance(value, BaseSettings) else value for name, value in given.items()}
    return plain | {"ITEM_PIPELINES": split_pipelines(settings)[0]}


class ChildProcess:
    """The parent's end. The first thing to send is a "job"."""

    def __init__(self, spider: "type[ChildSpider]", environment: Mapping[str, str] | None = None) -> None:
        program = f"from {spider.__module__} import {spider.__name__} as spider; spider.main()"
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", program],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # The user's heuristics and pipelines are found where the parent finds them.
            env={**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)), **(environment or {})},
            start_new_session=True,  # Ctrl-C reaches the parent alone
        )

    def send(self, kind: str, value: object) -> None:
        assert self.process.stdin
        with contextlib.suppress(OSError, ValueError):  # it has ended, which its events will show
            self.process.stdin.write(f"{serialization.dumps((kind, value))}\n".encode())
            self.process.stdin.flush()

    def events(self) -> Iterator[tuple[str, Any]]:
        """Up to its "end", whose value is its statistics."""
        assert self.process.stdout
        with self.process.stdout as lines:
            for line in lines:
                if line.endswith(b"\n"):
                    kind, value = serialization.loads(line)
                    yield kind, value
                    if kind == "end":
                        return
        yield "error", f"a crawling process ended unexpectedly, with status {self.process.wait()}"
        yield "end", {}

    def ask_to_stop(self) -> None:
        assert self.process.stdin
        with contextlib.suppress(OSError):
            self.process.stdin.close()

    def close(self) -> None:
        self.ask_to_stop()
        try:
            self.process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:  # it only waits for replies that nobody wants
            self.process.kill()
            self.process.wait()


class ParentPipe(logging.Handler):
    """The child's end, which also carries its log."""

    def __init__(self) -> None:
        super().__init__()
        self._input = os.fdopen(os.dup(0), "rb")  # not sys.stdin, whose lock the listening thread would hold at exit
        self._output = os.fdopen(os.dup(1), "wb", buffering=0)
        os.dup2(2, 1)  # a user's print must not get into the pipe

    def receive(self) -> tuple[str, Any] | None:
        line = self._input.readline()
        return serialization.loads(line) if line.endswith(b"\n") else None

    def send(self, kind: str, value: object) -> None:
        assert self.lock
        rest = memoryview(f"{serialization.dumps((kind, value))}\n".encode())
        with self.lock, contextlib.suppress(BrokenPipeError):
            while rest:
                rest = rest[self._output.write(rest) :]

    def emit(self, record: logging.LogRecord) -> None:
        self.send("log", (record.name, record.levelno, self.format(record)))


class ChildSpider(SitesSpider):
    """What a child runs. `serve` is cancelled when the parent has heard enough."""

    def __init__(self, plan: Plan, parent: ParentPipe) -> None:
        super().__init__("child", plan)
        self.parent = parent
        self.inbox: asyncio.Queue[tuple[str, Any]] = asyncio.Queue()

    async def serve(self, store: Store, fetcher: Fetcher) -> None:
        raise NotImplementedError

    async def work(self, store: Store, fetcher: Fetcher) -> None:
        serving = asyncio.create_task(self.serve(store, fetcher))
        threading.Thread(target=self._listen, args=(serving,), daemon=True).start()
        try:
            with contextlib.suppress(asyncio.CancelledError):
                await serving
        except NewsfinderError as error:
            self.parent.send("error", str(error))
        self.parent.send("end", {k: v for k, v in self.crawler.stats.get_stats().items() if isinstance(v, int)})

    def _listen(self, serving: asyncio.Task[None]) -> None:
        with contextlib.suppress(RuntimeError):  # the loop has closed
            while message := self.parent.receive():
                serving.get_loop().call_soon_threadsafe(self.inbox.put_nowait, message)
            serving.get_loop().call_soon_threadsafe(serving.cancel)

    @classmethod
    def main(cls) -> None:
        parent = ParentPipe()
        if not (message := parent.receive()):
            return
        settings = Settings()
        settings.setmodule("newsfinder.settings")
        settings.setdict(message[1].settings | {"LOG_INSTALL_ROOT_HANDLER": False}, priority="cmdline")
        parent.setLevel(settings["LOG_LEVEL"])
        parent.addFilter(lambda record: record.levelno != logging.INFO or not record.name.startswith("scrapy"))
        logging.root.addHandler(parent)
        logging.root.setLevel(parent.level)
        process = AsyncCrawlerProcess(settings)
        process.crawl(cls, plan=message[1].plan, parent=parent)
        process.start(install_signal_handlers=False)
