import asyncio
from datetime import UTC, datetime, timedelta

import pytest
from scrapy.crawler import CrawlerRunner
from scrapy.settings import Settings

from newsfinder import clock
from newsfinder.crawl.decisions.schedule import Bounds
from newsfinder.daemon import loop, maintenance
from newsfinder.options import CrawlOptions
from newsfinder.store import stories
from newsfinder.store.query import Query
from tests.website import stations_file


class World:
    """The real daemon on a clock that moves only while the daemon has nothing to do."""

    def __init__(self, folder, store):
        self.folder, self.store = folder, store
        self.start = self.now = datetime(2026, 3, 10, 12, tzinfo=UTC)
        self.events, self.end = [], None
        self.stalled = 0  # tasks that are stuck, and for which the clock does not wait

    def at(self, action, **offset):
        self.events.append((self.start + timedelta(**offset), action))
        self.events.sort(key=lambda event: event[0])

    def fill(self, site, minutes=30, count=8):
        """It has published at this pace until the start."""
        for n in range(count, 0, -1):
            site.publish(at=self.start - timedelta(minutes=minutes * n))
        return site

    def keep_publishing(self, site, minutes, count):
        for n in range(1, count + 1):
            self.at(lambda: site.publish(at=self.now), minutes=minutes * n)

    def times(self, site, path):
        """A list that receives the minute of each request for the path."""
        route, times = site.routes[path], []

        def noted():
            times.append((self.now - self.start).total_seconds() / 60)
            return route() if callable(route) else route

        site.routes[path] = noted
        return times

    def advance(self, to):
        while self.events and self.events[0][0] <= to:
            self.now, action = self.events.pop(0)
            action()
        self.now = to

    def skip(self, **offset):
        self.advance(self.now + timedelta(**offset))

    async def wait(self, seconds, tasks):
        if len(tasks) > self.stalled:
            await asyncio.wait(tasks, timeout=0.02, return_when=asyncio.FIRST_COMPLETED)
        elif self.now >= self.end:
            raise StopRun
        else:
            self.advance(min(self.now + timedelta(seconds=seconds), self.end))

    async def run(self, *sites, hours=0, bounds=None, retention=None, **arguments):
        if sites:
            arguments["stations"] = stations_file(self.folder / "stations.csv", *sites)
        self.end = self.now + timedelta(hours=hours)
        settings = Settings()
        settings.setmodule("newsfinder.settings")
        settings.update({"DOWNLOAD_DELAY": 0, "RETRY_TIMES": 0, "LOG_INSTALL_ROOT_HANDLER": False}, priority="cmdline")
        plan, runner = maintenance.read_plan(CrawlOptions.parse(arguments), print), CrawlerRunner(settings)
        crawler = runner.create_crawler(loop.Daemon)
        await runner.crawl(crawler, plan=plan, bounds=bounds or Bounds(), retention=retention)
        assert isinstance(crawler.spider.error, StopRun)

    @property
    def stories(self):
        return list(stories.select(self.store, Query()))

    def assert_has(self, *sites):
        """Each of their stories once, and no other."""
        assert sorted(story.url for story in self.stories) == sorted(u for s in sites for u in s.urls(s.stories))


class StopRun(loop.NewsfinderError):
    pass


@pytest.fixture
def world(tmp_path, store, monkeypatch):
    made = World(tmp_path, store)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(clock, "now", lambda: made.now)
    monkeypatch.setattr(loop, "wait", made.wait)
    monkeypatch.setattr(loop, "TICK", timedelta(minutes=2))  # fewer idle turns
    return made
