"""A crawl's arguments as a command's --options."""

import argparse

from newsfinder.options import ARGUMENTS

REGION = ("place", "lat", "lon", "radius", "stations", "station_kinds")
REGION_OR_SITES = (*REGION, "everywhere", "url", "urls", "sites", "config")
FILTERS = ("days", "since", "until", "about", "scope", "kinds", "q", "exclude", "local_only", "limit")


def add_crawl_options(parser: argparse.ArgumentParser, *names: str, **helps: str) -> None:
    """A switch stands alone (--local-only) or takes a value (--text false). `helps` replaces the usual texts."""
    for name in names:
        argument, flag = ARGUMENTS[name], f"--{name.replace('_', '-')}"
        text = helps.get(name, argument.help)
        if argument.metavar:
            parser.add_argument(flag, metavar=argument.metavar, help=text)
        else:
            parser.add_argument(flag, nargs="?", const="true", metavar="true|false", help=text)


def crawl_arguments(opts: argparse.Namespace) -> dict[str, str]:
    return {name: value for name, value in vars(opts).items() if name in ARGUMENTS and value is not None}
