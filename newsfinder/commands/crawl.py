import argparse

from newsfinder.commands.shared.base import BaseCommand, pairs, say
from newsfinder.commands.shared.outputs import add_output_options, set_outputs


class Command(BaseCommand):
    """Turn a place into its fresh local news, one line a story.

      newsfinder crawl local -a place="Missoula, MT" -O news.jsonl
      newsfinder crawl local -a lat=47.61 -a lon=-122.33 -a radius=30 -a days=7 -O news.csv
      newsfinder crawl recursive -a url=https://www.example.com/ -O site.jsonl

    spiders:
      local              the best mix of sources for each station
      rss, sitemap       only its feeds, or only its sitemaps
      homepage           only its homepage and local news section
      recursive          every page that links lead to, from the homepage
      recursive_sitemap  the same, from the sitemaps' entries
      download           exactly the addresses given
    """

    crawls = True

    def configure(self, parser: argparse.ArgumentParser) -> None:
        from newsfinder.commands.shared.options import add_crawl_options
        from newsfinder.options import ARGUMENTS

        parser.add_argument("spider", metavar="SPIDER", help="local, unless you need another")
        parser.add_argument("-a", dest="spargs", action="append", default=[], metavar="NAME=VALUE", help="an argument")
        add_crawl_options(parser, *ARGUMENTS, **dict.fromkeys(ARGUMENTS, argparse.SUPPRESS))
        add_output_options(parser)
        rows = (f"  {f'{name}={each.metavar or True}':<21}{each.help}" for name, each in ARGUMENTS.items())
        heading = "arguments, as -a radius=10 or as --radius 10:"
        parser.epilog = "\n".join([heading, *rows]).replace("=True", "=true")

    def execute(self, opts: argparse.Namespace) -> int:
        from newsfinder.commands.shared.crawling import run_spider
        from newsfinder.commands.shared.options import crawl_arguments

        has_output = set_outputs(self.settings, opts)
        status = run_spider(self, opts.spider, pairs("-a", opts.spargs) | crawl_arguments(opts))
        if not has_output and not status:
            say("They are in the store. Add -O news.jsonl to write them to a file, or use `newsfinder export`.")
        return status
