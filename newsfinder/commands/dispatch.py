import argparse

from newsfinder.commands.shared.base import BaseCommand, say
from newsfinder.commands.shared.cluster import add_fleet_options, check_fleet_options


class Command(BaseCommand):
    """Have workers on many machines crawl a region, or the whole directory, into this store.

      newsfinder dispatch --everywhere --redis redis://queue.internal:6379
      newsfinder dispatch --place "Seattle, WA" --radius 100
      newsfinder dispatch --everywhere --lambda newsfinder

    Start `newsfinder worker` on each machine. A site, and a platform with one rate limit, is in one batch at a
    time, and a lost batch is redone. The closing table counts new stories; `newsfinder export` writes them.
    """

    crawls = True

    def configure(self, parser: argparse.ArgumentParser) -> None:
        from newsfinder.commands.shared.options import REGION_OR_SITES, add_crawl_options

        add_crawl_options(parser, *REGION_OR_SITES, "days", "since", "until", "kinds", "text", "render")
        add_fleet_options(parser)

    def execute(self, opts: argparse.Namespace) -> int:
        from newsfinder.commands.shared.dispatching import dispatch
        from newsfinder.commands.shared.options import crawl_arguments
        from newsfinder.options import CrawlOptions

        check_fleet_options(opts)
        if not (status := dispatch(self.settings, CrawlOptions.parse(crawl_arguments(opts)), opts)):
            say("They are in the store. `newsfinder export` writes them to a file.")
        return status
