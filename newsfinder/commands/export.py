import argparse
import os
import stat
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from newsfinder import clock
from newsfinder.commands.shared.base import BaseCommand, drop_output, say
from newsfinder.commands.shared.filters import add_date_options, add_filter_options
from newsfinder.commands.shared.outputs import opened, output_file
from newsfinder.commands.shared.report_filters import add_report_options, resolve_with_report
from newsfinder.errors import InputError, NewsfinderError, did_you_mean
from newsfinder.items import OUTPUT_FIELDS, Article
from newsfinder.wording import counted

if TYPE_CHECKING:
    from newsfinder.newsroom.rules.records import Entry
    from newsfinder.publish.export import Export
    from newsfinder.publish.formats import Writer
    from newsfinder.store import Store

_FORMATS = ("jsonl", "json", "csv", "rss", "newsplease", "parquet")
_OWN_FIELDS = ("rss", "xml", "newsplease")
_READER_SECONDS = 5


class Command(BaseCommand):
    """Write stored stories as JSON Lines, CSV, Parquet or RSS.

    It reads the store and fetches nothing. With no filter it writes every story, the newest first.

      newsfinder export --place "Seattle, WA" --radius 30 --since 2026-03 --until 2026-03 -o march.csv
      newsfinder export --days 7 --tag housing -q "rent, eviction" -o housing.rss
      newsfinder export --about "Boone County, MO" --days 7 --group event
      newsfinder export --since-last indexer | ./index-stories
    """

    def configure(self, parser: argparse.ArgumentParser) -> None:
        add_filter_options(parser)
        when = add_date_options(parser)
        when.add_argument("--undated", action="store_true", help="with those three, keep stories that have no date")
        when.add_argument("--since-last", metavar="NAME", help="only stories that no earlier export as NAME has given")
        add_report_options(parser)
        output = parser.add_argument_group("output")
        output.add_argument("-o", "-O", "--output", metavar="FILE", help="replace FILE (default: standard output)")
        output.add_argument("--format", help=f"{', '.join(_FORMATS)} (default: by FILE's extension, else jsonl)")
        output.add_argument("--fields", help="only these fields, such as published,station,title,url")
        output.add_argument("--excel", action="store_true", help="CSV, marked as UTF-8 so that Excel shows accents")
        output.add_argument("--one-copy", action="store_true", help="a story that several stations ran, only once")
        output.add_argument("--group", choices=["event"], help="one line for each event, in a front page's order")
        output.add_argument("--limit", type=int, metavar="N", help="at most N lines")

    def execute(self, opts: argparse.Namespace) -> None:
        from newsfinder.newsroom import upgrade
        from newsfinder.publish import filters
        from newsfinder.publish.export import Dates, Export
        from newsfinder.store import Store
        from newsfinder.store.database import check_home
        from newsfinder.store.query import Query

        if opts.limit is not None and not 0 < opts.limit < 10**12:
            raise InputError(f"--limit is a number of stories, from 1 up, not {opts.limit}")
        path = output_file(opts.output)
        format, dates = _format(opts, path), Dates.typed(opts.days, opts.since, opts.until, clock.now().astimezone())
        if opts.group and opts.since_last is not None:
            raise InputError("--group cannot go with --since-last, as events go on growing; compare `event`")
        fields = _fields(opts.fields, format, by_event=bool(opts.group))
        is_feed = format in ("rss", "xml")  # which has no way to say that a story is removed
        with_text = not is_feed and "text" in (fields or OUTPUT_FIELDS)
        check_home()
        with Store(reading=opts.since_last is None) as store:
            base = Query(
                include_undated=opts.undated,
                include_removed=not is_feed,
                grouped=opts.one_copy and not opts.group,
                with_text=with_text,
            )
            export = Export(resolve_with_report(store, opts, dates), dates, base, opts.limit)
            if opts.place or opts.about or opts.report:
                say(f"Stories {filters.describe(export.filters)}.")
            # These three options would silently miss the stories that have no places or event yet.
            seconds = None if opts.about or opts.scope or opts.group else upgrade.BRIEF_SECONDS
            upgrade.catch_up(store, say, since=export.query.since, seconds=seconds)
            writer = _writer(format, fields, export, excel=opts.excel)
            if opts.since_last is not None:
                count = _write_once(store, export, opts.since_last, path, writer)
            else:
                with opened(path) as file:
                    if opts.group:
                        count = _write_events(writer(file), export.events(store, clock.now()), format)
                    else:
                        count = _write(writer(file), export.entries(store))
            if not count and opts.since_last and export.finds_any(store):
                say(f"No stories: nothing is new since the last export as {opts.since_last}.")
            elif not count:
                say(f"No stories: {export.why_empty(store)}.")
            elif path:
                lines = counted(count, "event") if opts.group else counted(count, "story", "stories")
                say(f"Wrote {lines} to {path}")


def _format(opts: argparse.Namespace, path: Path | None) -> str:
    from newsfinder.publish.formats import WRITERS

    extension = path.suffix if path else ""
    name: str = (opts.format or extension or ("csv" if opts.excel else "jsonl")).strip(". ").lower()
    if name == "parquet":
        if not find_spec("pyarrow"):
            raise InputError("Parquet needs pyarrow: pip install 'newsfinder[parquet]'")
        if not path and sys.stdout.isatty():
            raise InputError("Parquet is not for a terminal; give -o FILE.parquet")
    elif name not in WRITERS:
        if opts.format:
            raise InputError(f"unknown format {opts.format!r}; {did_you_mean(name, _FORMATS)}")
        raise InputError(f"cannot tell a format from {extension}; name the file .jsonl, .csv or .rss, or give --format")
    if opts.excel and name != "csv":
        raise InputError(f"--excel is for CSV, not {name}")
    return name


def _fields(typed: str | None, format: str, *, by_event: bool) -> list[str] | None:
    from newsfinder.publish.event_lines import EVENT_FIELDS

    known = [*OUTPUT_FIELDS, *(EVENT_FIELDS if by_event else ())]
    if typed is None:
        return known if by_event and format not in _OWN_FIELDS else None
    if format in _OWN_FIELDS:
        raise InputError(f"--fields is for JSON Lines, JSON, CSV and Parquet; {format} has its own fields")
    fields = typed.lower().replace(",", " ").split()
    for name in fields or [""]:
        if name not in known:
            raise InputError(f"unknown field {name!r}; {did_you_mean(name, known)}")
    return fields


def _writer(format: str, fields: list[str] | None, export: "Export", *, excel: bool) -> Callable[[IO[bytes]], "Writer"]:
    from newsfinder.publish import filters, formats, rss

    if format == "parquet":
        from newsfinder.publish.parquet import ParquetWriter

        return lambda file: ParquetWriter(file, fields or OUTPUT_FIELDS)
    channel = rss.Channel(title=f"Stories {filters.describe(export.filters)}") if export.filters else None
    encoding = "utf-8-sig" if excel else "utf-8"
    return lambda file: formats.WRITERS[format](file, fields=fields, encoding=encoding, channel=channel)


def _write(writer: "Writer", entries: Iterable["Entry"], each: Callable[[int], None] | None = None) -> int:
    count = 0
    for entry in entries:
        writer.write(writer.line(entry.article))
        count += 1
        if each:
            each(entry.seq)
    writer.finish()
    return count


def _write_events(writer: "Writer", events: Iterable[tuple[Article, dict[str, Any]]], format: str) -> int:
    count = 0
    for lead, more in events:
        writer.write(writer.line(lead) if format in _OWN_FIELDS else {**writer.line(lead), **more})
        count += 1
    writer.finish()
    return count


def _write_once(
    store: "Store", export: "Export", name: str, path: Path | None, writer: Callable[[IO[bytes]], "Writer"]
) -> int:
    """A run gives all of its stories or, if it fails, counts as having given none."""
    from newsfinder.store import removals
    from newsfinder.store.deliveries import delivery

    if not name.strip() or not name.isprintable():
        raise InputError("--since-last takes a name for the job that reads the stories, such as indexer")
    if export.base.grouped:
        raise InputError("--one-copy cannot go with --since-last, as later copies are new stories; compare `story`")
    with delivery(store, name.strip(), say) as given:
        again = {seq: change for seq, change in removals.changes(store).items() if not given.has(change)}
        after = min([given.complete_through(), *(seq - 1 for seq in again)])
        export = replace(export, base=replace(export.base, order="stored", stored_after=after or None))

        def note(seq: int) -> None:
            given.add(seq)
            given.add(again.get(seq, seq))

        try:
            with opened(path) as file:
                count = _write(
                    writer(file), export.entries(store, lambda seq: given.has(seq) and seq not in again), note
                )
                mode = os.fstat(file.fileno()).st_mode
                if stat.S_ISFIFO(mode):
                    _wait_for_reader(file)
                elif stat.S_ISREG(mode):
                    os.fsync(file.fileno())
                    if path:
                        given.prepare(Path(file.name))
        except BrokenPipeError:
            drop_output()
            raise NewsfinderError(f"the reader stopped early, so the next export as {name} gives these again") from None
        except BaseException:
            given.abandon()
            raise
        given.commit()
    return count


def _wait_for_reader(pipe: IO[bytes]) -> None:
    """A short output fits in the pipe, so writing it succeeds even for a reader that dies before it reads."""
    if sys.platform != "linux":
        return
    import fcntl
    import select
    import termios

    closed = select.poll()
    closed.register(pipe, select.POLLERR)
    deadline = time.monotonic() + _READER_SECONDS

    def unread() -> bool:
        return any(fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)))

    while unread() and time.monotonic() < deadline:
        if closed.poll(10) and unread():
            raise BrokenPipeError
