"""The options that choose among stored stories. publish.filters gives them their meaning."""

import argparse

from newsfinder.errors import InputError
from newsfinder.items import SCOPES, STORY_KINDS


def add_filter_options(parser: argparse.ArgumentParser, *, kinds: str = "all") -> None:
    where = parser.add_argument_group("where")
    where.add_argument(
        "--place", help='the centre: a town ("Missoula, MT"), a county, a state, a ZIP code or an address'
    )
    where.add_argument("--lat", help="the centre's latitude, with --lon")
    where.add_argument("--lon", help="the centre's longitude")
    where.add_argument(
        "--radius", help="miles from the centre to the station, or 50km (default: 30, or a whole county or state)"
    )
    where.add_argument("--by-place", action="store_true", help="measure to where the story happened instead")
    where.add_argument("--station", action="append", help="a station's name or address; repeat it for any of several")
    where.add_argument("--about", metavar="PLACE", help="stories about this town, county, state or country")
    where.add_argument("--scope", action="append", help=f"some of {', '.join(SCOPES)}")
    what = parser.add_argument_group("what")
    what.add_argument(
        "-q", "--q", "--query", action="append", metavar="WORDS", help='all of the words; "a phrase"; this, or that'
    )
    what.add_argument("--exclude", action="append", metavar="WORDS", help="leave out stories with any of the words")
    what.add_argument("--tag", action="append", help="a tag, with those under it; repeat it for all of several")
    what.add_argument("--kinds", action="append", help=f"some of {', '.join(STORY_KINDS)} (default: {kinds})")
    what.add_argument("--local-only", action="store_true", help="leave out agency and chain copy")


def add_date_options(parser: argparse.ArgumentParser) -> "argparse._ArgumentGroup":
    when = parser.add_argument_group("when")
    when.add_argument("--days", metavar="N", help="published in the last N days")
    when.add_argument("--since", metavar="DATE", help='from this day or month on: 2026-03-01, "March 1", yesterday')
    when.add_argument("--until", metavar="DATE", help="up to and including this day or month")
    return when


def typed_filters(opts: argparse.Namespace) -> dict[str, str]:
    from newsfinder.publish.filters import NAMES

    typed = {}
    for name in NAMES:
        if (value := getattr(opts, name)) is not None:
            typed[name] = ", ".join(value) if isinstance(value, list) else str(value)
            if not typed[name].strip():  # an unset shell variable must not mean "every story"
                raise InputError(f"--{name} is empty")
    return typed
