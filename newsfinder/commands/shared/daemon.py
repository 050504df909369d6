"""The daemon as a process: its log, and how it stops."""

import logging
import os
import signal
from datetime import timedelta
from logging.handlers import WatchedFileHandler
from threading import Timer
from typing import Any

from scrapy.settings import SETTINGS_PRIORITIES, Settings

from newsfinder.commands.shared.base import say
from newsfinder.commands.shared.crawling import crawler_process, run_to_end
from newsfinder.crawl.decisions.schedule import Bounds
from newsfinder.daemon import maintenance
from newsfinder.daemon.loop import Daemon
from newsfinder.daemon.status import sole_daemon
from newsfinder.errors import InputError, NewsfinderError
from newsfinder.options import CrawlOptions
from newsfinder.store import Store, announcements, watchlist

logger = logging.getLogger("newsfinder.daemon")

GRACE_SECONDS = 2.5  # a name lookup or a post cannot be interrupted, and the store is safe without a tidy end


def run_daemon(
    settings: Settings,
    options: CrawlOptions,
    bounds: Bounds,
    retention: timedelta | None,
    spider: type[Daemon] = Daemon,
    **arguments: Any,
) -> None:
    """Returns when it is told to stop."""
    with Store() as store, sole_daemon(store):
        if not (options.names_stations or watchlist.pages(store) or announcements.every(store)):
            raise InputError('say what to keep fresh: --place "Seattle, WA", --lat and --lon, --stations or --sites')
        plan = maintenance.read_plan(options, say)
        settings.setdict(plan.config.scrapy, priority="spider")
        _open_log(settings)
        process = crawler_process(settings)
        crawler = process.create_crawler(spider)
        arguments |= {"plan": plan, "bounds": bounds, "retention": retention}
        heard = _stop_on_signals()
        logger.info("Started: stations=%d store=%s", len(plan.targets), store.path)
        run_to_end(process, crawler, arguments, install_signal_handlers=False)
    if not heard:
        error = crawler.spider.error if isinstance(crawler.spider, Daemon) else None
        reason = crawler.stats.get_value("finish_reason") or "see the errors above"
        raise error or NewsfinderError(f"the daemon ended by itself ({reason})")
    logger.info("Stopped")


def _open_log(settings: Settings) -> None:
    """The daemon's own lines show without Scrapy's, unless the command line sets a level."""
    path = settings["LOG_FILE"]
    try:
        handler = WatchedFileHandler(path, encoding="utf-8") if path else logging.StreamHandler()
    except OSError as error:
        raise InputError(f"cannot write the log {path}: {error.strerror}") from error
    handler.setFormatter(logging.Formatter(settings["LOG_FORMAT"], settings["LOG_DATEFORMAT"]))
    logger.addHandler(handler)
    chosen = settings.getpriority("LOG_LEVEL") == SETTINGS_PRIORITIES["cmdline"]
    logger.setLevel(settings["LOG_LEVEL"] if chosen else logging.INFO)
    logger.propagate = False
    if not settings.getbool("LOG_ENABLED"):
        handler.setLevel(logging.CRITICAL)


def _stop_on_signals() -> list[int]:
    """Gives the list to which each signal is added."""
    from twisted.internet import reactor

    heard: list[int] = []

    def stop(number: int, _: object) -> None:
        if not heard:
            heard.append(number)
            deadline = Timer(GRACE_SECONDS, os._exit, [0])
            deadline.daemon = True
            deadline.start()
            reactor.callFromThread(reactor.stop)  # type: ignore[misc]

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, stop)
    return heard
