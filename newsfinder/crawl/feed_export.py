"""Scrapy's feed exports, but a write that fails ends the crawl, and a crawl that fails spoils no file."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.extensions.feedexport import FeedExporter

from newsfinder.crawl.report import Report, station_done
from newsfinder.errors import InputError, NewsfinderError


class ReaderLeft(NewsfinderError):
    """The program that the output is piped into, such as `head`, has seen enough."""


class FeedExports(FeedExporter):
    def __init__(self, crawler: Crawler) -> None:
        try:
            super().__init__(crawler)
        except NotConfigured as error:
            if crawler.settings["FEEDS"]:
                raise InputError("the output cannot be used; the error above says why") from error
            raise
        self._broken = False
        self._failures: set[bool] = set()  # whether each station failed
        crawler.signals.connect(self._station_done, station_done)

    def _station_done(self, report: Report) -> None:
        self._failures.add(report.failed)

    def item_scraped(self, item: Any, spider: Spider) -> None:
        if not self._broken:
            with self._writing(spider):
                super().item_scraped(item, spider)

    async def close_spider(self, spider: Spider) -> None:
        failed = self._failures == {True} or not getattr(spider, "finished", True)
        for slot in self.slots:
            if failed and Path(getattr(slot.storage, "path", "")).is_file():
                slot.store_empty = False  # an earlier run's file stays
            if slot.itemcount and not self._broken:
                with self._writing(spider):
                    slot.finish_exporting()
        while self._broken and self.slots:
            if (slot := self.slots.pop()).file and not slot.uri.startswith("stdout:"):
                with suppress(OSError):
                    slot.file.close()
        await super().close_spider(spider)

    @contextmanager
    def _writing(self, spider: Any) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if not hasattr(spider, "fail"):  # a spider that is not ours
                raise
            self._broken, names = True, ", ".join(slot.uri.rstrip(":") for slot in self.slots)
            advice = "What was found is stored; the same command gives the whole result"
            kind = ReaderLeft if isinstance(error, BrokenPipeError) else NewsfinderError
            spider.fail(kind(f"cannot write {names}: {error.strerror or error}. {advice}"))
