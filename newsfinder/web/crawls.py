"""The crawls that the site starts for its visitors. One runs at a time, as two could double the pace on a station."""

import logging
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from threading import Lock, Thread

from newsfinder import clock, limits
from newsfinder.cluster.background import BackgroundCrawl
from newsfinder.errors import NewsfinderError
from newsfinder.web.region import Region

logger = logging.getLogger(__name__)

_REPORTED_FOR = timedelta(minutes=5)  # and meanwhile the same region is not crawled again, whatever came of it


def is_too_wide(region: Region) -> bool:
    return region.radius > limits.WEB_CRAWL_MILES


@dataclass
class Run:
    region: Region
    crawl: BackgroundCrawl
    stories: int = 0
    error: str | None = None
    ended_at: datetime | None = None

    def follow(self) -> None:
        try:
            for _ in self.crawl:
                self.stories += 1
        except NewsfinderError as error:
            self.error = str(error)
            logger.warning("The crawl %s failed: %s", self.region, error)
        finally:
            self.ended_at = clock.now()


class Crawls:
    def __init__(self) -> None:
        self._runs: list[Run] = []
        self._lock = Lock()

    def _recent(self) -> list[Run]:
        now = clock.now()
        return [run for run in self._runs if not run.ended_at or now - run.ended_at < _REPORTED_FOR]

    def of(self, region: Region) -> Run | None:
        """The region's crawl, if one is running or has just ended."""
        return next((run for run in self._recent() if run.region == region), None)

    def running(self) -> Run | None:
        return next((run for run in self._runs if not run.ended_at), None)

    def start(self, region: Region, file: Path | None) -> None:
        """Does nothing if the region is too wide or has just been crawled, or while a crawl runs."""
        arguments = {"lat": region.centre.latitude, "lon": region.centre.longitude, "radius": f"{region.radius:f}"}
        if region.whole:
            arguments = {"place": region.whole.key}
        with self._lock:
            if is_too_wide(region) or self.running() or self.of(region):
                return
            given = {name: str(value) for name, value in (arguments | {"stations": file}).items() if value is not None}
            run = Run(region, BackgroundCrawl(given))
            self._runs = [*self._recent(), run]
            Thread(target=run.follow, name="crawl", daemon=True).start()

    def stop(self) -> None:
        if run := self.running():
            run.crawl.stop()
