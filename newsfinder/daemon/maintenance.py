"""What the daemon does beside polling. Each may block, so it runs in a thread, with a connection of its own."""

import logging
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from threading import Event

from newsfinder import clock
from newsfinder.config import load_config
from newsfinder.crawl.decisions.schedule import LONGEST_CATCH_UP
from newsfinder.crawl.plan import OWN_CRAWLERS, Plan, make_plan
from newsfinder.options import CrawlOptions
from newsfinder.publish.announce import announce_due
from newsfinder.store import Store, schedule, story_rows

logger = logging.getLogger(__name__)


def names_stations(options: CrawlOptions) -> bool:
    return bool(options.has_centre or options.names_sites or options.stations or options.everywhere)


def read_plan(options: CrawlOptions, say: Callable[[str], None]) -> Plan:
    """With no stations named, the daemon has only the watchlist and the announcements to see to."""
    if not names_stations(options):
        return Plan(options, load_config(options.config), None, [], [])
    with Store() as store:
        return make_plan(store, OWN_CRAWLERS if options.sites else "local", options, say)


def file_times(plan: Plan) -> list[float]:
    """When the files that the plan was made of were last saved."""
    options, times = plan.options, []
    for path in filter(None, (options.stations, options.sites, options.urls, plan.config.path)):
        with suppress(OSError):
            times.append(path.stat().st_mtime)
    return times


def announce(stop: Event) -> None:
    with Store() as store:
        if posted := announce_due(store, clock.now(), stop=stop):
            logger.info("Announced %d", posted)


def prune(retention: timedelta) -> None:
    """Links are remembered for as long as a poll may meet them again, or their pages would be fetched anew."""
    with Store() as store:
        now = clock.now()
        if pruned := story_rows.prune_text(store, now - retention):
            logger.info("Dropped the text of %d old stories", pruned)
        schedule.forget_links(store, now - max(retention, LONGEST_CATCH_UP))
