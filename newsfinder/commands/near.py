import argparse
from dataclasses import replace

from newsfinder.commands.shared.base import BaseCommand, pairs, say
from newsfinder.errors import InputError


class Command(BaseCommand):
    """Read a place's headlines: one for each event, and the town's own first.

      newsfinder near "Missoula, MT"
      newsfinder near 98101 --radius 10 --q "light rail"
      newsfinder near --about "Boone County, MO" --days 7
      newsfinder near "Kent, WA" --tag education --json

    The first lines show while slow stations are still being read. Stations that were read in
    the last 10 minutes are answered from the store.
    """

    crawls = True

    def configure(self, parser: argparse.ArgumentParser) -> None:
        from newsfinder.commands.shared.options import FILTERS, REGION, add_crawl_options

        parser.add_argument("words", nargs="*", metavar="PLACE", help="a town, county, state, ZIP code or address")
        parser.add_argument("--top", type=int, default=30, metavar="N", help="how many headlines (default: 30)")
        parser.add_argument("--refresh", action="store_true", help="ask every station, however lately it was read")
        parser.add_argument("--tag", action="append", help="a tag, with those under it; repeat it for all of several")
        parser.add_argument("--json", action="store_true", help="JSON Lines, as `export --group event` writes them")
        add_crawl_options(
            parser,
            *(*REGION, *FILTERS, "text", "render", "config"),
            text="fetch each story's text too, so that --q searches it (default: false)",
        )

    def execute(self, opts: argparse.Namespace) -> int:
        from newsfinder import clock
        from newsfinder.commands.shared.headlines import Headlines, ListOptions, stored_stories
        from newsfinder.commands.shared.options import crawl_arguments
        from newsfinder.crawl.decisions.coverage import is_fresh
        from newsfinder.crawl.plan import make_plan
        from newsfinder.newsroom import upgrade
        from newsfinder.options import CrawlOptions
        from newsfinder.publish import filters
        from newsfinder.publish.shares import configured_token
        from newsfinder.store import Store, sites

        if opts.top < 1:
            raise InputError("--top must be 1 or more")
        if not all(map(str.strip, opts.tag or ())):
            raise InputError("--tag is empty")
        place = {"place": " ".join(opts.words)} if opts.words else {}
        options = CrawlOptions.parse({"text": "false"} | crawl_arguments(opts) | place)
        if not options.has_centre and not options.stations:
            raise InputError('say where, such as: newsfinder near "Missoula, MT"')
        now = clock.now()
        start, ask_all = options.window_start(now), opts.refresh or options.text or options.kinds != {"article"}
        with Store() as store:
            tagged = filters.query_fields(filters.resolve(store, {"tag": ", ".join(opts.tag or ())}))
            plan = make_plan(store, "local", options, say, head_start=True, by_reach=True)
            upgrade.catch_up(store, say, since=start)
            keys = [target.station.key for target in plan.targets]
            fresh = set() if ask_all else {key for key in keys if is_fresh(sites.load(store, key), start, now)}
            stale = [target for target in plan.targets if target.station.key not in fresh]
            shown = ListOptions(opts.top, options.limit, tagged.get("tags", ()), opts.json)
            headlines = Headlines(store, len(stale), plan.centre, shown)
            headlines.add(stored_stories(store, plan, start, fresh))
            status = 0
            if stale or plan.late:
                from newsfinder.commands.shared.crawling import run_plan

                with headlines:
                    status = run_plan(self.settings, "local", replace(plan, targets=stale), headlines)
            headlines.print_up_to(opts.top, token=configured_token(pairs("-s", opts.set).get("FACEBOOK_TOKEN")))
        say(headlines.closing_line())
        return 0 if fresh and status == 1 else status
