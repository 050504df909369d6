import argparse
import json
import re
from contextlib import suppress
from datetime import timedelta
from typing import TYPE_CHECKING

from newsfinder import clock
from newsfinder.commands.shared.base import BaseCommand
from newsfinder.commands.shared.cluster import add_fleet_options
from newsfinder.commands.shared.home import has_store
from newsfinder.errors import InputError

if TYPE_CHECKING:
    from newsfinder.crawl.decisions.schedule import Bounds

_UNITS = {
    1: "s sec secs second seconds",
    60: "m min mins minute minutes",
    3600: "h hr hrs hour hours",
    86400: "d day days",
    7 * 86400: "w week weeks",
    365 * 86400: "y year years",
}


class Command(BaseCommand):
    """Keep a region or a site list fresh, until it is stopped.

      newsfinder daemon --place "Seattle, WA" --radius 30
      newsfinder daemon --sites input_data.hjson
      newsfinder daemon --status

    After a full pass, each source is polled at the pace at which it publishes. The daemon also polls the watchlist
    and posts the announcements. Stories go to the store: read them with `newsfinder export` or `newsfinder serve`.
    Ctrl-C or SIGTERM stops it, and a restart goes on where it left off.
    """

    crawls = True

    def configure(self, parser: argparse.ArgumentParser) -> None:
        from newsfinder.commands.shared.options import REGION_OR_SITES, add_crawl_options

        add_crawl_options(
            parser,
            *(*REGION_OR_SITES, "days", "since", "kinds", "text", "render", "save_html"),
            since="the day or month from which the first pass goes, instead of --days",
            days="how far back the first pass goes, or all (default: 2; all with --url, --urls or --sites)",
        )
        parser.add_argument(
            "--floor", metavar="INTERVAL", help="the least time between polls, such as 90s (default: 5m)"
        )
        parser.add_argument("--ceiling", metavar="INTERVAL", help="the most time between polls (default: 2h)")
        parser.add_argument(
            "--retention", metavar="PERIOD", help="drop a story's text after this long, such as 90d (default: never)"
        )
        parser.add_argument(
            "--status", action="store_true", help="say how the daemon is; exits with 0 (ok), 1 (behind) or 3 (stopped)"
        )
        parser.add_argument("--json", action="store_true", help="with --status: say it as JSON")
        parser.add_argument("--dispatch", action="store_true", help="have workers crawl, as `newsfinder dispatch` does")
        add_fleet_options(parser)

    def execute(self, opts: argparse.Namespace) -> int:
        if opts.status:
            return _status(as_json=opts.json)
        if opts.json:
            raise InputError("--json goes with --status; `newsfinder export` writes the stories")
        with suppress(KeyboardInterrupt):  # Ctrl-C or SIGTERM, before the daemon has set its own handlers
            self._run(opts)
        return 0

    def _run(self, opts: argparse.Namespace) -> None:
        from newsfinder.commands.shared.daemon import run_daemon
        from newsfinder.commands.shared.options import crawl_arguments
        from newsfinder.options import CrawlOptions

        options, retention = CrawlOptions.parse(crawl_arguments(opts)), _duration("--retention", opts.retention)
        if retention and retention < timedelta(days=1):
            raise InputError(f"--retention is at least a day, not {opts.retention!r}; six months are 180d")
        if not opts.dispatch:
            if opts.redis or opts.function or opts.batch or opts.invocations:
                raise InputError("--redis, --lambda, --batch and --invocations go with --dispatch")
            run_daemon(self.settings, options, _bounds(opts), retention)
            return
        from newsfinder.commands.shared.fleet_daemon import run_fleet_daemon

        run_fleet_daemon(self.settings, options, _bounds(opts), retention, opts)


def _duration(option: str, text: str | None) -> timedelta | None:
    if text is None:
        return None
    found = re.fullmatch(r"(\d{1,9}(?:[.,]\d{1,2})?) *([a-z]+)", text.strip().lower())
    unit = next((seconds for seconds, names in _UNITS.items() if found and found[2] in names.split()), None)
    if not (found and unit):
        raise InputError(f"{option}: {text!r} is not a number with its unit, such as 90s, 5m, 2h, 30d, 8w or 1y")
    if not 1 <= (seconds := float(found[1].replace(",", ".")) * unit) <= 50 * 365 * 86400:
        raise InputError(f"{option} is between a second and 50 years, not {text!r}")
    return timedelta(seconds=seconds)


def _bounds(opts: argparse.Namespace) -> "Bounds":
    """A default moves to make room for the other bound: `--floor 3h` alone raises the ceiling from 2h to 3h."""
    from newsfinder.crawl.decisions.schedule import CEILING, FLOOR, Bounds

    floor, ceiling = _duration("--floor", opts.floor), _duration("--ceiling", opts.ceiling)
    if floor and ceiling and floor > ceiling:
        raise InputError(f"--floor {opts.floor} is longer than --ceiling {opts.ceiling}")
    return Bounds(floor or min(FLOOR, ceiling or FLOOR), ceiling or max(CEILING, floor or CEILING))


def _status(*, as_json: bool) -> int:
    from newsfinder.daemon.status import EXIT_STATUS, status
    from newsfinder.store import Store

    with Store(reading=not has_store(), missing_ok=True) as store:
        found = status(store, clock.now())
    beat = found.beat
    counts = {name: beat and getattr(beat, name) for name in ("pid", "stations", "failing", "late")}
    line = {"state": found.state, "last_seen": beat and beat.at.isoformat(timespec="seconds")} | counts
    line["detail"] = found.detail
    print(json.dumps(line) if as_json else f"{found.state}: {found.detail}")
    return EXIT_STATUS[found.state]
