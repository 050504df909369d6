"""What the daemon does beside polling. Each may block, so it runs in a thread, with a connection of its own."""

import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from threading import Event

from newsfinder import clock
from newsfinder.config import index_sites, load_config
from newsfinder.crawl.decisions.schedule import LONGEST_CATCH_UP
from newsfinder.crawl.plan import OWN_CRAWLERS, Plan, Target, make_plan
from newsfinder.newsroom import upgrade
from newsfinder.newsroom.added_stations import added_stations
from newsfinder.options import CrawlOptions
from newsfinder.publish.announce import announce_due
from newsfinder.store import Store, schedule, story_rows
from newsfinder.store.sites import users_sources

logger = logging.getLogger(__name__)


def read_plan(options: CrawlOptions, say: Callable[[str], None]) -> Plan:
    """The stations that the options name, which may be none, and those that editors have added by hand."""
    with Store() as store:
        if options.names_stations:
            plan = make_plan(store, OWN_CRAWLERS if options.sites else "local", options, say)
        else:
            plan = Plan(options, load_config(options.config), None, [], users_sources(store))
        planned = {target.station.key for target in plan.targets}
        added = [pair for pair in added_stations(store, plan.centre, options.radius) if pair[0].key not in planned]
    rules_for = index_sites(plan.config).rules_for
    targets = [Target(station, rules_for(station.url), (crawler,)) for station, crawler in added]
    named = [station.url for station, _ in added]
    return replace(plan, targets=plan.targets + targets, named_urls=plan.named_urls + named)


def file_times(plan: Plan) -> list[float]:
    """When the files that the plan was made of were last saved."""
    options, times = plan.options, []
    for path in (options.stations, options.sites, options.urls, plan.config.path):
        if isinstance(path, Path):
            with suppress(OSError):
                times.append(path.stat().st_mtime)
    return times


def announce(stop: Event) -> None:
    with Store() as store:
        if posted := announce_due(store, clock.now(), stop=stop):
            logger.info("Announced %d", posted)


def catch_up(stop: Event) -> None:
    """Stories that an earlier release stored get their places and events."""
    with Store() as store:
        while upgrade.catch_up(store, seconds=1) and not stop.wait(1):
            pass


def prune(retention: timedelta) -> None:
    """Links are remembered for as long as a poll may meet them again, or their pages would be fetched anew."""
    with Store() as store:
        now = clock.now()
        if pruned := story_rows.prune_text(store, now - retention):
            logger.info("Dropped the text of %d old stories", pruned)
        schedule.forget_links(store, now - max(retention, LONGEST_CATCH_UP))
