"""A crawl by a fleet, with the progress bar and the closing table of any other."""

import argparse
import asyncio
from contextlib import closing

from scrapy.settings import Settings
from scrapy.utils.log import configure_logging

from newsfinder import clock
from newsfinder.cluster.domain_locks import Task
from newsfinder.cluster.fleet import BATCH_STATIONS, Fleet
from newsfinder.commands.shared.base import INTERRUPTED, say
from newsfinder.commands.shared.cluster import open_transport
from newsfinder.commands.shared.progress import CrawlProgress
from newsfinder.crawl.plan import OWN_CRAWLERS, Plan, make_plan
from newsfinder.crawl.report import Report
from newsfinder.errors import InputError, NewsfinderError
from newsfinder.options import CrawlOptions
from newsfinder.store import Store
from newsfinder.wording import for_terminal

GO_ON = "What was collected is stored; the same command goes on from there"


def dispatch(settings: Settings, options: CrawlOptions, opts: argparse.Namespace) -> int:
    if not (options.has_centre or options.names_sites or options.stations or options.everywhere):
        raise InputError('say where: --place "Missoula, MT", --lat and --lon, --everywhere, --stations or --sites')
    with closing(open_transport(opts, say)) as transport, Store() as store:
        plan = make_plan(store, OWN_CRAWLERS if options.sites else "local", options, say)
        settings.setdict(plan.config.scrapy, priority="spider")
        configure_logging(settings)
        fleet = Fleet(store, settings, transport, lambda line: say(for_terminal(line)), opts.batch or BATCH_STATIONS)
        progress = CrawlProgress(len(plan.targets))
        try:
            with progress:
                asyncio.run(_run(fleet, plan, progress))
        except KeyboardInterrupt:
            progress.close()
            say(f"Stopped early. {GO_ON}.")
            return INTERRUPTED
        except NewsfinderError as error:
            raise NewsfinderError(f"{error}. {GO_ON}") from error
    progress.close()
    return int(progress.all_failed)


async def _run(fleet: Fleet, plan: Plan, progress: CrawlProgress) -> None:
    def ended(future: asyncio.Future[Report]) -> None:
        progress.stories += future.result().stories
        progress.station(future.result())

    def collected(counts: str) -> None:
        say(f"Batch: {counts} left={len(fleet.queue.tasks)}")

    start, fleet.on_batch = plan.options.window_start(clock.now()), collected
    fleet.adopt(plan)
    for future in fleet.submit([Task(target, start) for target in plan.targets]):
        future.add_done_callback(ended)
    await fleet.run()
    await asyncio.sleep(0)  # for the last callbacks
