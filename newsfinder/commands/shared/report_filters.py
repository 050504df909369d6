"""The options of `export` that lead from a report's figures to their stories."""

import argparse
from typing import TYPE_CHECKING

from newsfinder.commands.shared.base import say
from newsfinder.commands.shared.filters import typed_filters
from newsfinder.errors import InputError

if TYPE_CHECKING:
    from newsfinder.publish.export import Dates
    from newsfinder.publish.filters import Filter
    from newsfinder.store import Store

_PARTS = ("counted_as", "need", "copy_of")


def add_report_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the stories behind a report")
    group.add_argument("--report", metavar="PLACE", help="those that `report PLACE` counts; it takes --radius too")
    group.add_argument(
        "--counted-as",
        action="append",
        metavar="CLASSES",
        help="all of some of original, copy, local, need, first, shared, inside, outside, unplaced, partial, undated",
    )
    group.add_argument("--need", help="on this critical information need, such as health")
    group.add_argument("--copy-of", metavar="SOURCE", help="copies of this agency's stories, or a station's by its key")


def resolve_with_report(store: "Store", opts: argparse.Namespace, dates: "Dates") -> "list[Filter]":
    """All the filters of an export."""
    from newsfinder.publish import filters

    typed = typed_filters(opts)
    parts = {name: ",".join(given) if isinstance(given := getattr(opts, name), list) else given for name in _PARTS}
    if opts.report is None:
        if stray := next((name for name in _PARTS if parts[name] is not None), None):
            raise InputError(f"--{stray.replace('_', '-')} picks from a report's stories; give --report PLACE too")
        return filters.resolve(store, typed)

    from newsfinder.geo.distance import parse_radius
    from newsfinder.newsroom import upgrade
    from newsfinder.publish.report import counting, traces
    from newsfinder.publish.report.region import Region
    from newsfinder.store.query import Query

    if typed.keys() & {"place", "lat", "lon"}:
        raise InputError("--report names the place itself, so it cannot go with --place, --lat or --lon")
    radius = parse_radius(typed.pop("radius")) if "radius" in typed else None
    region, others = Region.find(store, opts.report, radius), filters.resolve(store, typed)
    upgrade.catch_up(store, say, since=dates.widened(Query()).since)
    return [traces.export_filter(region, counting.count(store, region, dates, undated=opts.undated), parts), *others]
