import argparse
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from newsfinder import clock
from newsfinder.commands.shared.base import BaseCommand, say
from newsfinder.commands.shared.filters import add_filter_options, typed_filters
from newsfinder.commands.shared.outputs import opened, output_file
from newsfinder.errors import InputError, did_you_mean

if TYPE_CHECKING:
    from newsfinder.publish.digest import Audience
    from newsfinder.store import Store

_FORMATS = {"text": "text", "txt": "text", "markdown": "markdown", "md": "markdown", "html": "html", "htm": "html"}
_MOST_DAYS = 36_500


class Command(BaseCommand):
    """Write a place's briefing for the day or the week, as text, Markdown or HTML.

    It gives the top events and then the rest by subject, each with its summary, outlets and links.
    It reads the store and fetches nothing, so run `near`, a crawl or the daemon first.

      newsfinder digest "Missoula, MT"
      newsfinder digest "Boone County, MO" --days 7 -o week.html
      newsfinder digest 98101 --tag housing --days 7 --until 2026-03-31 --format markdown

    `newsfinder announce add NAME --digest 7am` sends it each morning.
    """

    def configure(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("words", nargs="*", metavar="PLACE", help="a town, a county, a state or a ZIP code")
        add_filter_options(parser, kinds="article")
        when = parser.add_argument_group("when")
        when.add_argument("--days", metavar="N", help="how many days, up to now or --until (default: 1)")
        when.add_argument("--since", metavar="DATE", help="from this day or month on, instead of --days")
        when.add_argument("--until", metavar="DATE", help="up to and including this day or month")
        when.add_argument("--timezone", metavar="ZONE", help="such as Europe/London (default: the place's)")
        output = parser.add_argument_group("output")
        output.add_argument("-o", "-O", "--output", metavar="FILE", help="replace FILE (default: standard output)")
        output.add_argument("--format", help="text, markdown or html (default: by FILE's extension, else text)")
        output.add_argument("--top", type=int, default=5, metavar="N", help="how many top stories (default: 5)")
        output.add_argument("--all", action="store_true", help="every event, and not five under each heading")

    def execute(self, opts: argparse.Namespace) -> None:
        from newsfinder.newsroom import upgrade
        from newsfinder.publish import digest, digest_formats
        from newsfinder.store import Store
        from newsfinder.store.database import check_home

        if opts.top < 0:
            raise InputError("--top must be 0 or more")
        if opts.words and opts.place:
            raise InputError("give PLACE or --place, not both")
        path = output_file(opts.output)
        write = digest_formats.FORMATS[_format(opts.format, path)]
        typed = typed_filters(opts) | ({"place": " ".join(opts.words)} if opts.words else {})
        check_home()
        with Store(reading=True, missing_ok=True) as store:
            readers = digest.audience(store, typed, opts.timezone)
            start, end = _window(opts, clock.now().astimezone(ZoneInfo(readers.zone)))
            upgrade.catch_up(store, say, since=start)
            each = None if opts.all else digest.UNDER_A_HEADING
            made = digest.make(store, readers, start, end, top=opts.top, each=each)
            if not made.stories:
                say(_why_empty(store, readers, start, end))
        # An empty digest replaces the file too, so that yesterday's is not taken for today's.
        if path or made.stories:
            with opened(path) as file:
                file.write(write(made).encode())
        if path:
            say(f"Wrote {digest_formats.title(made)} to {path}")
        if made.left_out:
            say(f"--all adds the {made.left_out:,} that did not fit.")


def _format(typed: str | None, path: Path | None) -> str:
    name = (typed or (path and path.suffix) or "text").strip(". ").lower()
    if name in _FORMATS:
        return _FORMATS[name]
    if typed:
        raise InputError(f"unknown format {typed!r}; {did_you_mean(name, dict.fromkeys(_FORMATS.values()))}")
    raise InputError(f"cannot tell a format from .{name}; name the file .txt, .md or .html, or give --format")


def _window(opts: argparse.Namespace, now: datetime) -> tuple[datetime, datetime]:
    """A typed date is the place's own day."""
    from newsfinder.extract.periods import parse_period
    from newsfinder.options import ARGUMENTS

    def local(moment: datetime) -> datetime:
        return moment if moment.tzinfo else moment.replace(tzinfo=now.tzinfo)

    if opts.days is not None and opts.since is not None:
        raise InputError("give --days or --since, not both")
    end = now if opts.until is None else min(now, local(parse_period(opts.until, now).end))
    if opts.since is None:
        days = 1 if opts.days is None else ARGUMENTS["days"].read(opts.days)
        return end - timedelta(days=min(days, _MOST_DAYS)), end
    if (start := local(parse_period(opts.since, now).start)) >= end:
        raise InputError(f"--since {opts.since} is {'in the future' if start >= now else 'after --until'}")
    return start, end


def _why_empty(store: "Store", readers: "Audience", start: datetime, end: datetime) -> str:
    from newsfinder.publish import digest

    those = f"stories for {readers.name}" + (f" {readers.words}" if readers.words else "")
    fetch = f'`newsfinder near "{readers.name}"` fetches the latest.'
    if not (newest := digest.newest_date(store, readers, clock.now())):
        return f"The store has no {those}. {fetch}"
    span = f"from {start:%Y-%m-%d %H:%M} to {end:%Y-%m-%d %H:%M}"
    day = newest.astimezone(end.tzinfo).date()
    return f"No {those} {span}. The newest is from {day}, so try --until {day}. {fetch}"
