import argparse
import io
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from newsfinder import clock
from newsfinder.commands.shared.base import BaseCommand, add_scrapy_options, say
from newsfinder.commands.shared.home import has_store, new_home_notice
from newsfinder.commands.shared.outputs import opened, output_file
from newsfinder.errors import InputError
from newsfinder.items import STATION_KINDS
from newsfinder.wording import counted

if TYPE_CHECKING:
    from newsfinder.geo.places import Place
    from newsfinder.items import Station
    from newsfinder.stations.choice import Choice
    from newsfinder.store import Store

_PLACE = 'a town ("Missoula, MT"), a ZIP code or an address'


class Command(BaseCommand):
    """List, change and check the directory of news outlets.

    The directory is a list that ships with newsfinder, three public lists that are downloaded on first need, and
    your own changes, which no update undoes.

      newsfinder stations near "Missoula, MT"
      newsfinder stations add example.com --place "Missoula, MT" --name "The Example"
      newsfinder stations import subscriptions.opml --place 59801
      newsfinder stations health
    """

    def configure(self, parser: argparse.ArgumentParser) -> None:
        action = self.add_action
        near = action("near", "list the stations that cover a place, nearest first, and why each does")
        near.add_argument("--reach", action="store_true", help="with --radius: add the stations that reach the place")
        add = action("add", "add a station, or change one; what you leave out stays as it is")
        add.add_argument("url", metavar="URL", help="its front page; on a shared site, with its own path")
        _add_place_options(add, "where it is")
        add.add_argument("--name", help="what to call it")
        add.add_argument("--parent", help="its network or owner")
        add.add_argument("--kind", help=", ".join(STATION_KINDS))
        add.add_argument("--timezone", metavar="ZONE", help="such as Europe/London (default: from its place)")
        add.add_argument("--feed", action="append", default=[], metavar="URL", help="a feed to read; repeatable")
        add.add_argument("--sitemap", action="append", default=[], metavar="URL", help="a sitemap to read; repeatable")
        remove = action("remove", "leave stations out of every crawl; `add` brings one back")
        remove.add_argument("urls", nargs="+", metavar="URL")
        load = action("import", "add the stations of a stations CSV, a site,sitemap CSV or an OPML file")
        load.add_argument("file", type=Path, metavar="FILE", help="its format is told from its content")
        _add_place_options(load, "for stations that neither the file nor the directory places")
        export = action("export", "write the directory, or a region of it, in a format that `import` reads")
        export.add_argument("file", nargs="?", default="-", metavar="FILE", help="default: standard output")
        export.add_argument(
            "--format",
            choices=("csv", "sitemaps", "opml"),
            help="the stations CSV, a site,sitemap CSV or OPML (default: opml for FILE.opml or .xml, else csv)",
        )
        export.add_argument("--mine", action="store_true", help="only stations that you added or changed")
        _add_region_options(export, kinds="all")
        action("update", "download the public lists again; your own changes stay")
        discover = action("discover", "find and store feeds and sitemaps ahead of time, without reading stories")
        discover.add_argument("--all", action="store_true", help="the whole directory, which takes a long time")
        health = action("health", "show each station's state, sources, last story and reason for silence")
        health.add_argument("--problems", action="store_true", help="leave out stations that are ok or new")
        health.epilog = "With no place or file, it shows every station that has been visited, and your own."
        for regional in (near, discover, health):
            regional.add_argument("words", nargs="*", metavar="PLACE", help=f"{_PLACE}; or a county or a state")
            _add_region_options(regional, kinds="news")
            regional.add_argument("--stations", type=Path, metavar="FILE", help="a stations CSV, not the directory")
        for shows in (near, health):
            shows.add_argument("--json", action="store_true", help="write JSON Lines")
        add_scrapy_options(discover)
        parser.set_defaults(words=[], stations=None)

    def execute(self, opts: argparse.Namespace) -> int | None:
        if not opts.action:
            self.parser.print_help()
            return None
        if opts.words:
            if opts.place:
                raise InputError("give the place once")
            opts.place = " ".join(opts.words)
        if opts.action == "discover":
            return self._discover(opts)
        with _open_store(opts) as store:
            return _ACTIONS[opts.action](store, opts)

    def _discover(self, opts: argparse.Namespace) -> int:
        names = ("place", "lat", "lon", "radius", "station_kinds", "stations")
        arguments = {name: str(value) for name in names if (value := getattr(opts, name)) is not None}
        if opts.all == bool(_has_centre(opts) or opts.stations):
            raise InputError("give a place or --stations FILE, or else --all for the whole directory")
        from newsfinder.commands.shared.crawling import run_spider

        return run_spider(self, "discover", arguments | ({"everywhere": "true"} if opts.all else {}))


def _open_store(opts: argparse.Namespace) -> "Store":
    """A listing makes no store, unless it needs the public lists, which are kept there."""
    from newsfinder.store import Store

    if opts.action not in ("near", "health", "export"):
        return Store()
    mine = opts.action == "export" and opts.mine
    needs_lists = not (opts.stations or mine) and (opts.action != "health" or _has_centre(opts))
    if needs_lists and not has_store():
        if notice := new_home_notice():
            say(notice)
        return Store()
    return Store(reading=True, missing_ok=not mine)


def _add_place_options(parser: argparse.ArgumentParser, purpose: str) -> None:
    parser.add_argument("--place", help=f"{purpose}: {_PLACE}")
    parser.add_argument("--lat", metavar="DEGREES", help="with --lon, instead of a place")
    parser.add_argument("--lon", metavar="DEGREES", help="negative in the Americas")


def _add_region_options(parser: argparse.ArgumentParser, *, kinds: str) -> None:
    _add_place_options(parser, "the centre")
    parser.add_argument(
        "--radius", metavar="MILES", help="such as 30 or 50km (default: 30, or a whole county or state)"
    )
    parser.add_argument(
        "--station-kinds",
        "--station_kinds",
        default=kinds,
        metavar="KINDS",
        help=f"comma-separated: {', '.join(STATION_KINDS)}, news or all (default: {kinds})",
    )


def _has_centre(opts: argparse.Namespace) -> bool:
    return any(value is not None for value in (opts.place, opts.lat, opts.lon))


def _centre(store: "Store", opts: argparse.Namespace) -> "Place | None":
    from newsfinder.stations.centre import find_centre

    return find_centre(store, opts.place, opts.lat, opts.lon) if _has_centre(opts) else None


def _choose(
    store: "Store", opts: argparse.Namespace, *, by_reach: bool = False, download: bool = True
) -> tuple[list["Choice"], Callable[[list["Choice"]], None]]:
    """The stations, and a function that says how many of them are where."""
    from newsfinder.geo.distance import parse_radius
    from newsfinder.stations.choice import choose_stations, summary
    from newsfinder.stations.identity import parse_station_kinds

    miles, kinds = parse_radius(opts.radius) if opts.radius else None, parse_station_kinds(opts.station_kinds)
    centre = _centre(store, opts)
    if opts.radius and not centre:
        raise InputError("--radius needs a place, or --lat and --lon")
    choices = choose_stations(
        store, centre, miles, by_reach=by_reach, kinds=kinds, file=opts.stations, report=say, download=download
    )
    return choices, lambda shown: say(summary(centre, miles, shown)) if centre else None


def _region(store: "Store", opts: argparse.Namespace, *, download: bool = True) -> list["Station"]:
    choices, say_count = _choose(store, opts, download=download)
    say_count(choices)
    return [choice.station for choice in choices]


def _near(store: "Store", opts: argparse.Namespace) -> None:
    from newsfinder.commands.shared.station_lists import outlet_json, outlets_of, station_table

    if not _has_centre(opts):
        raise InputError('say where: newsfinder stations near "Missoula, MT", or --lat and --lon')
    choices, say_count = _choose(store, opts, by_reach=opts.reach or not opts.radius)
    outlets = outlets_of(choices)
    say_count([outlet.choice for outlet in outlets])
    print(*(map(outlet_json, outlets) if opts.json else station_table(outlets)), sep="\n")


def _look_for(store: "Store", urls: list[str]) -> None:
    """Before a station is called unknown, the public lists get their chance."""
    from newsfinder.stations import layers, select

    if not all(select.is_listed(store, url) for url in urls):
        layers.load_public(store, say)


def _add(store: "Store", opts: argparse.Namespace) -> None:
    from newsfinder.commands.shared.station_lists import town_of
    from newsfinder.geo.coordinates import slip
    from newsfinder.stations.editing import add_station

    place = _centre(store, opts)
    if not place:
        _look_for(store, [opts.url])
    details = {name: getattr(opts, name) for name in ("name", "parent", "kind", "timezone")}
    with store.write():
        station = add_station(store, opts.url, place=place, feeds=opts.feed, sitemaps=opts.sitemap, **details)
        if station.latitude is None:
            raise InputError(f'say where {station.key} is: --place "Missoula, MT", or --lat and --lon')
    say(f"Saved {station.name} ({station.url}) at {place.name if place else town_of(station)}, {station.timezone}.")
    if place and not place.city and (hint := slip(place.latitude, place.longitude)):
        say(f"That is outside the US; {hint}. To correct it, add the station again.")


def _remove(store: "Store", opts: argparse.Namespace) -> None:
    from newsfinder.stations import editing

    _look_for(store, opts.urls)
    with store.write():
        removed = [editing.remove_station(store, url) for url in opts.urls]
    for station in removed:
        say(f"Removed {station.name}. `newsfinder stations add {station.url}` brings it back.")


def _import(store: "Store", opts: argparse.Namespace) -> None:
    from newsfinder.stations.importing import import_file

    place = _centre(store, opts)
    done = import_file(store, opts.file, place, report=say)
    sources = f" and {counted(done.sources, 'source')}" if done.sources else ""
    say(f"Imported {counted(done.stations, 'station')} ({done.new:,} new){sources}.")
    if place:
        say(f"Any without a place are at {place.name}.")
    if done.unplaced:
        unplaced = counted(done.unplaced, "station")
        say(f"No radius reaches {unplaced} with no place. Import again with --place to set one.")


def _export(store: "Store", opts: argparse.Namespace) -> None:
    from newsfinder.stations.exporting import WRITERS
    from newsfinder.store import stations

    form = opts.format or ("opml" if opts.file.lower().endswith((".opml", ".xml")) else "csv")
    chosen = _region(store, opts, download=not opts.mine)
    if opts.mine:
        mine = {station.key for station in stations.every_point(store, users_only=True)}
        chosen = [station for station in chosen if station.key in mine]
    written = WRITERS[form](store, chosen, text := io.StringIO())
    with opened(output_file(opts.file)) as file:
        file.write(text.getvalue().encode())
    hint = " `newsfinder stations discover` finds the others' sitemaps." if written < len(chosen) else ""
    say(f"Exported {counted(written, 'station')}.{hint}")


def _update(store: "Store", opts: argparse.Namespace) -> int:
    from newsfinder.stations import layers

    complete = layers.update(store, say)
    say(layers.CREDIT)
    return 0 if complete else 1


def _health(store: "Store", opts: argparse.Namespace) -> None:
    from newsfinder.commands.shared.station_lists import health_json, health_table
    from newsfinder.stations.health import health, visited_stations

    chosen = _region(store, opts) if _has_centre(opts) or opts.stations or opts.radius else visited_stations(store)
    reports = health(store, chosen, clock.now())
    if shown := [report for report in reports if not opts.problems or report.state not in ("ok", "new")]:
        print(*(map(health_json, shown) if opts.json else health_table(shown)), sep="\n", flush=True)
    totals = ", ".join(f"{count} {state}" for state, count in Counter(r.state for r in reports).most_common())
    say(totals or "No station has been visited yet. `newsfinder stations discover PLACE` visits a region's.")


_ACTIONS = {
    "near": _near,
    "add": _add,
    "remove": _remove,
    "import": _import,
    "export": _export,
    "update": _update,
    "health": _health,
}
