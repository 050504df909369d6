"""The spider of a child process that crawls part of a plan, and the job that it is given."""

import asyncio
import contextlib
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import BaseSettings, get_settings_priority

from newsfinder.cluster.child import ChildProcess, ParentPipe
from newsfinder.crawl.fetcher import Fetcher
from newsfinder.crawl.plan import Plan
from newsfinder.errors import NewsfinderError
from newsfinder.middlewares.internals import tune_process
from newsfinder.settings import ITEM_PIPELINES
from newsfinder.spiders.sites import SitesSpider
from newsfinder.store import Store

SELECTION = "newsfinder.pipelines.selection.Selection"
_PARENTS_OWN = ("FEED", "CLOSESPIDER_", "LOG_FILE", "JOBDIR")  # beginnings of settings' names


@dataclass(frozen=True, slots=True)
class Job:
    plan: Plan  # without its targets
    settings: dict[str, Any]


def split_pipelines(settings: BaseSettings) -> tuple[dict[Any, int], dict[Any, int]]:
    """Those that make a story, and those that see the finished Article."""
    stages = ITEM_PIPELINES | settings.getdict("ITEM_PIPELINES")
    late = {name: place for name, place in stages.items() if (place or 0) > (stages[SELECTION] or 0)}
    return {name: place for name, place in stages.items() if name not in late}, late


def settings_to_pass(settings: BaseSettings, above: str) -> dict[str, Any]:
    floor = get_settings_priority(above)
    names = (str(name) for name in settings if (settings.getpriority(name) or 0) > floor)
    given = {name: settings[name] for name in names if not name.startswith(_PARENTS_OWN)}
    plain = {name: dict(value) if isinstance(value, BaseSettings) else value for name, value in given.items()}
    return plain | {"ITEM_PIPELINES": split_pipelines(settings)[0]}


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
    def spawn(cls, environment: Mapping[str, str] | None = None) -> ChildProcess:
        """The first thing to send it is a "job"."""
        return ChildProcess(f"{cls.__module__}:{cls.__name__}.main", environment)

    @classmethod
    def main(cls) -> None:
        parent = ParentPipe()
        if not (message := parent.receive()):
            return
        tune_process()
        process = AsyncCrawlerProcess(parent.configure(message[1].settings))
        process.crawl(cls, plan=message[1].plan, parent=parent)
        process.start(install_signal_handlers=False)
