import os
import subprocess
import sys
from types import SimpleNamespace

import pytest
from hypothesis import settings
from scrapy import signals
from scrapy.crawler import CrawlerRunner
from scrapy.settings import Settings

from newsfinder.crawl.report import station_done
from newsfinder.store import Store
from tests.website import Website, stations_file

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Each test has a store of its own, and no way out: every other host goes to a closed port on loopback."""
    monkeypatch.setenv("NEWSFINDER_HOME", str(tmp_path / "home"))
    for name in ("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"):
        monkeypatch.setenv(name, "http://127.0.0.1:9")
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.setenv(name, "127.0.0.1,localhost")
    return tmp_path / "home"


@pytest.fixture
def store(home):
    with Store() as opened:
        yield opened


@pytest.fixture
def cli(tmp_path):
    """Runs `newsfinder ARGS` in the test's folder."""

    def run(*args, input=None, env=None, timeout=120):
        return subprocess.run(
            [sys.executable, "-m", "newsfinder", *map(str, args)],
            cwd=tmp_path,
            env=os.environ | (env or {}),
            input=input or "",
            capture_output=True,
            text=True,
            timeout=timeout,
        )

    run.folder = tmp_path
    return run


@pytest.fixture
def website():
    """Makes news sites on loopback: `site = website()`."""
    made = []

    def make(host="127.0.0.1"):
        made.append(Website(host, seed=f"site-{len(made)}"))
        return made[-1]

    yield make
    for site in made:
        site.close()


@pytest.fixture
def crawl(tmp_path, monkeypatch):
    """`await crawl(site, ..., spider="local", days=3)` in a test under `pytest_twisted.ensureDeferred`."""
    monkeypatch.chdir(tmp_path)

    async def run(*sites, spider="local", settings=None, **arguments):
        if sites:
            arguments |= {"stations": stations_file(tmp_path / "stations.csv", *sites), "lat": 47.6, "lon": -122.3}
        values = Settings()
        values.setmodule("newsfinder.settings")
        values.update({"DOWNLOAD_DELAY": 0, "LOG_INSTALL_ROOT_HANDLER": False} | (settings or {}), priority="cmdline")
        runner = CrawlerRunner(values)
        crawler = runner.create_crawler(spider)
        result = SimpleNamespace(articles=[], reports=[])

        def keep(item):
            result.articles.append(item)

        def note(report):
            result.reports.append(report)

        crawler.signals.connect(keep, signals.item_scraped)
        crawler.signals.connect(note, station_done)
        await runner.crawl(crawler, **arguments)
        assert crawler.spider.finished, crawler.spider.error
        result.urls = {article.url for article in result.articles}
        result.notes = [report.note for report in result.reports]
        result.stats = crawler.stats.get_stats()
        assert len(result.urls) == len(result.articles), "a story was emitted twice"
        assert "log_count/ERROR" not in result.stats
        return result

    run.folder = tmp_path
    return run
