import argparse

from newsfinder.commands.shared.base import BaseCommand
from newsfinder.commands.shared.outputs import add_output_options, set_outputs


class Command(BaseCommand):
    """Crawl the sites of input_data.hjson, each by its own crawler and rules.

      newsfinder run -O stories.jsonl
      newsfinder run --config config.cfg --sites sitelist.hjson --days 7

    Each site is crawled once. `newsfinder daemon --sites FILE` repeats those that have an interval.
    """

    crawls = True

    def configure(self, parser: argparse.ArgumentParser) -> None:
        from newsfinder.commands.shared.options import FILTERS, add_crawl_options

        add_crawl_options(
            parser,
            *("sites", "config", *FILTERS, "text", "only_new", "render", "save_html", "processes"),
            sites="the site list (default: the one that the configuration names, input_data.hjson)",
            days="how far back to go (default: all)",
        )
        add_output_options(parser)

    def execute(self, opts: argparse.Namespace) -> int:
        from newsfinder.commands.shared.crawling import run_spider
        from newsfinder.commands.shared.options import crawl_arguments
        from newsfinder.crawl.plan import OWN_CRAWLERS

        set_outputs(self.settings, opts)
        return run_spider(self, OWN_CRAWLERS, {"days": "all"} | crawl_arguments(opts))
