import argparse
from pathlib import Path

from newsfinder import clock
from newsfinder.commands.shared.base import BaseCommand, say
from newsfinder.commands.shared.filters import add_date_options
from newsfinder.commands.shared.outputs import opened, output_file
from newsfinder.errors import InputError
from newsfinder.items import STORY_KINDS
from newsfinder.wording import for_terminal

_FORMATS = {".html": "html", ".htm": "html", ".json": "json", ".csv": "csv", ".txt": "text"}


class Command(BaseCommand):
    """Say how well a place is covered: by whom, on what, and what is missing.

    It counts the stored stories that are original, local and on a critical information need, by
    place, station and owner, and says which stations were not read. It crawls nothing.

      newsfinder report Missouri --days 30
      newsfinder report "Boone County, MO" --since 2026-03 --until 2026-03 -o boone.html
      newsfinder report "Joplin, MO" --radius 40 --table stations -o stations.csv
    """

    def configure(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("place", nargs="+", metavar="PLACE", help="a US town, county or state")
        parser.add_argument("--radius", help="report on the towns within so many miles of PLACE, or 50km")
        parser.add_argument("--kinds", help=f"count only some of {', '.join(STORY_KINDS)} (default: all)")
        parser.add_argument("--stations", type=Path, metavar="FILE", help="a CSV to use instead of the directory")
        add_date_options(parser)
        output = parser.add_argument_group("output")
        output.add_argument("-o", "-O", "--output", metavar="FILE", help="replace FILE: .html, .json, .csv or .txt")
        output.add_argument("--json", action="store_true", help="the whole report as one JSON object")
        output.add_argument("--csv", action="store_true", help="one table as CSV")
        output.add_argument(
            "--table", help="for CSV: places (the default), stations, owners, needs, totals, timeline or gaps"
        )
        output.add_argument("--excel", action="store_true", help="CSV, marked as UTF-8 so that Excel shows accents")

    def execute(self, opts: argparse.Namespace) -> None:
        from newsfinder.geo.distance import parse_radius
        from newsfinder.newsroom import upgrade
        from newsfinder.options import parse_kinds
        from newsfinder.publish.export import Dates
        from newsfinder.publish.report import files
        from newsfinder.publish.report.build import build
        from newsfinder.publish.report.region import Region
        from newsfinder.store import Store
        from newsfinder.store.query import Query

        path = output_file(opts.output)
        format, table = _format(opts, path), files.table_named(opts.table)
        now, place = clock.now(), " ".join(opts.place)
        dates = Dates.typed(opts.days, opts.since, opts.until, now.astimezone())
        radius = None if opts.radius is None else parse_radius(opts.radius)
        kinds = None if opts.kinds is None else parse_kinds(opts.kinds)
        with Store(reading=True, missing_ok=True) as store:
            region = Region.find(store, place, radius)
            upgrade.catch_up(store, say, since=dates.widened(Query()).since)
            report = build(store, region, dates, now, kinds=kinds, file=opts.stations, say=say)
        with opened(path) as file:
            file.write(files.content(report, format, table).encode("utf-8-sig" if opts.excel else "utf-8", "replace"))
        if path:
            say(f"Wrote the report on {region.name} to {path}")
        # A table has no room for them, and a file may be passed on unread.
        for warning in report["warnings"] if report["stories"] and (path or format == "csv") else ():
            say(warning)
        if report["advice"] and (path or format != "text"):
            say(for_terminal(report["advice"]))


def _format(opts: argparse.Namespace, path: Path | None) -> str:
    asked = {"json"} if opts.json else set()
    if opts.csv or opts.excel or opts.table is not None:
        asked.add("csv")
    if path and (named := _FORMATS.get(path.suffix.lower())):
        asked.add(named)
    elif path and not asked:
        raise InputError(f"cannot tell a format from {path.name}; name the file .html, .json, .csv or .txt")
    if len(asked) > 1:
        hint = "; --table and --excel are for CSV" if opts.excel or opts.table is not None else ""
        raise InputError(f"the options ask for {' and '.join(sorted(asked))}, but a report has one format{hint}")
    return asked.pop() if asked else "text"
