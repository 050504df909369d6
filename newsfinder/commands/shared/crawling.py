"""Running a crawl from a command."""

import contextlib
import logging
import os
from pathlib import Path
from typing import Any

from scrapy import signals
from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.settings import Settings
from scrapy.spiderloader import get_spider_loader

from newsfinder.cluster.processes import ParentSpider, process_count
from newsfinder.commands.shared.base import INTERRUPTED, BaseCommand, say
from newsfinder.commands.shared.progress import CrawlProgress
from newsfinder.config import load_config
from newsfinder.crawl.feed_export import ReaderLeft
from newsfinder.crawl.plan import Plan, make_plan
from newsfinder.crawl.report import station_done, stations_planned
from newsfinder.errors import InputError, did_you_mean
from newsfinder.middlewares.internals import StoppableProcess, tune_process
from newsfinder.options import ARGUMENTS, CrawlOptions
from newsfinder.spiders.base import FetchingSpider
from newsfinder.spiders.single import SinglePage
from newsfinder.spiders.station import StationSpider
from newsfinder.store import Store

_FAULTS = ("feedexport/failed", "spider_exceptions", "component_errors")


def run_spider(command: BaseCommand, spider: str, arguments: dict[str, str]) -> int:
    """Crawls with the progress bar and the closing table, and returns the exit status."""
    loader = get_spider_loader(command.settings)
    if spider not in loader.list():
        raise InputError(f"unknown spider {spider!r}; {did_you_mean(spider, loader.list())}")
    if not issubclass(kind := loader.load(spider), StationSpider):
        return _status(run_alone(command.settings, spider, **arguments))
    _check_outputs(command.settings)
    plan = None
    if kind.is_built_in():
        options = CrawlOptions.parse(arguments)
        with Store() as store:
            plan = make_plan(store, spider, options, say)
    with CrawlProgress() as progress:
        if plan:
            status = run_plan(command.settings, spider, plan, progress)
        else:
            status = _run_users_spider(command.settings, kind, arguments, progress)
    progress.close()
    if status == INTERRUPTED:
        say("Stopped early. What was found is stored; the same command gives the whole result.")
    return status


def run_plan(settings: Settings, spider: str, plan: Plan, progress: CrawlProgress) -> int:
    settings.setdict(plan.config.scrapy, priority="spider")
    count = 1 if plan.late else process_count(plan, settings)
    arguments = ParentSpider.arguments(settings, spider, count) if count > 1 else {}
    return _run(settings, ParentSpider if count > 1 else spider, progress, plan=plan, **arguments)


def _run_users_spider(
    settings: Settings, spider: type[StationSpider], arguments: dict[str, str], progress: CrawlProgress
) -> int:
    """It makes its own plan, as it may set arguments itself, and runs in one process."""
    options = CrawlOptions.parse({name: value for name, value in arguments.items() if name in ARGUMENTS})
    if options.processes not in (None, "1"):
        raise InputError("processes: a spider of your own runs in one process")
    settings.setdict(load_config(options.config).scrapy, priority="spider")
    return _run(settings, spider, progress, **arguments)


def _run(settings: Settings, spider: str | type[StationSpider], progress: CrawlProgress, **arguments: Any) -> int:
    process = crawler_process(settings)
    crawler = process.create_crawler(spider)
    crawler.signals.connect(progress.story, signals.item_scraped)
    crawler.signals.connect(progress.station, station_done)
    crawler.signals.connect(progress.planned, stations_planned)
    run_to_end(process, crawler, arguments)
    return _status(crawler) or int(progress.all_failed)


def run_alone(settings: Settings, spider: str | type[FetchingSpider], **arguments: Any) -> Crawler:
    """A spider that needs no plan, progress bar or table."""
    process = crawler_process(settings)
    crawler = process.create_crawler(spider)
    run_to_end(process, crawler, arguments)
    return crawler


def run_to_end(process: AsyncCrawlerProcess, crawler: Crawler, arguments: dict[str, Any], **start: bool) -> None:
    """Raises what kept the crawl from starting, of which Scrapy would say nothing."""
    if crawler.settings.getbool("LOG_ENABLED"):  # Scrapy makes a record of each request and item, at any LOG_LEVEL
        logging.getLogger("scrapy").setLevel(crawler.settings["LOG_LEVEL"])
    crawl = process.crawl(crawler, **arguments)
    process.start(**start)
    if crawl.done() and not crawl.cancelled():
        crawl.result()


def fetch_one(command: BaseCommand, url: str, *, render: bool = False) -> tuple[bytes, str]:
    """The body and the final address of one page, fetched as politely as a crawl would."""
    crawler = run_alone(command.settings, SinglePage, url=url, render=render)
    if _status(crawler):
        raise KeyboardInterrupt
    assert isinstance(crawler.spider, SinglePage)
    return crawler.spider.response.body, crawler.spider.response.url


def crawler_process(settings: Settings) -> AsyncCrawlerProcess:
    allow_many_connections()
    tune_process()
    settings.set("RUN_BY_COMMAND", True)
    return StoppableProcess(settings)


def allow_many_connections() -> None:
    """For this process and its children."""
    with contextlib.suppress(ImportError, ValueError, OSError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)  # macOS allows only 256 connections at first
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 4096 if hard < 0 else min(hard, 4096)), hard))


def _status(crawler: Crawler) -> int:
    spider = crawler.spider
    if not isinstance(spider, FetchingSpider):
        return int(spider is None)
    if isinstance(spider.error, ReaderLeft):
        raise BrokenPipeError
    if spider.error:
        raise spider.error
    if any(name.startswith(_FAULTS) for name in crawler.stats.get_stats()):
        say("newsfinder: the crawl did not end well; the errors above say why. What was found is stored")
        return 1
    reason = crawler.stats.get_value("finish_reason") or ""
    return 0 if spider.finished or reason.startswith("closespider") else INTERRUPTED


def _check_outputs(settings: Settings) -> None:
    """Scrapy would find out only at the first story, and still exit with 0."""
    for uri in map(str, settings.getdict("FEEDS")):
        if "://" in uri or uri == "stdout:":
            continue
        path = Path(uri)
        existing = next(each for each in (path, *path.absolute().parents) if each.exists())
        if existing.is_dir() == (existing == path) or not os.access(existing, os.W_OK):
            raise InputError(
                f"cannot write {path}: {'it is a folder' if path.is_dir() else f'{existing} is not writable'}"
            )
