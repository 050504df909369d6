"""The report as plain tables, for a terminal."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence

from newsfinder.publish.report import wording as say
from newsfinder.publish.report.build import Report
from newsfinder.publish.report.tables import MEASURES, Row
from newsfinder.wording import counted, for_terminal, table

_WIDTH, _NAME_CHARS = 110, 34
_NAMED = 12  # of the stations that were not read on the same days for the same cause
_SHARES = ("Stories", "Original", "Local", "Both", "+ Need")


def tables(report: Report) -> str:
    # Names come from the web, and a terminal must obey nothing in them.
    return "".join(for_terminal(line).rstrip() + "\n" for line in _lines(report))


def _lines(report: Report) -> Iterator[str]:
    if report["advice"]:
        yield report["advice"]
        if any(not gap["cause"].startswith("never crawled") for gap in report["gaps"]):
            yield from _completeness(report)
        return
    yield f"{report['place']}: {say.days(report)}"
    yield from _wrapped(say.summary(report))
    for warning in report["warnings"]:
        yield from _wrapped(warning, "! ")
    yield from _table(("", *_SHARES), ([say.group_name(row), *_shares(row)] for row in report["totals"]))
    yield "Both: original and local. + Need: both, and on a critical information need."
    needs = (
        [row["name"].capitalize(), *_numbers(row, "stories", "original", "local", "original_local")]
        for row in report["needs"]
    )
    yield from _table(("Need", "Stories", "Original", "Local", "Both"), needs)
    yield from _places(report)
    stations = (
        [_marked(row), *_shares(row), say.firsts(row), say.station_reading(row), say.some(row["copies_of"], 2)]
        for row in report["stations"]
        if row["stories"] or row["collection"] == "complete"
    )
    yield from _table(("Station", *_SHARES, "First", "Read", "Runs copy of"), stations, ends_in_text=True)
    if any(row["stories"] and not row["inside"] for row in report["stations"]):
        yield "* Based elsewhere: only its stories about this place are counted."
    yield "First: of the events that another newsroom reported too. Unread stations with no story are below."
    owners = (
        [say.owner_name(row), *_numbers(row, "stations"), *_shares(row), say.firsts(row), say.some(row["copies_of"], 2)]
        for row in report["owners"]
    )
    yield from _table(("Owner", "Stations", *_SHARES, "First", "Runs copy of"), owners, ends_in_text=True)
    yield from _completeness(report)
    yield from ("", "The stories behind these figures:", f"  {report['export']}")
    yield "-o report.html writes a page with a map, the method and a command for each figure."


def _marked(row: Row) -> str:
    return str(row["name"]) if row["inside"] else f"* {row['name']}"


def _numbers(row: Row, *keys: str) -> list[str]:
    return [say.number(row[key]) for key in keys]


def _shares(row: Row) -> list[str]:
    return [say.number(row["stories"]), *(say.percent(row[f"{name}_share"]) for name in MEASURES)]


def _places(report: Report) -> Iterator[str]:
    rows = []
    for row in sorted((row for row in report["places"] if row["stories"]), key=lambda row: -row["stories"]):
        figures = _numbers(row, "population", "stories", "per_10000", "original_local_need")
        rows.append([say.place_name(row, report), *figures, say.place_reading(row), say.some(row["written_by"], 2)])
    head = ("Residents", "Stories", "Per 10,000", "+ Need", "Stations read", "Written by")
    yield from _table((say.noun(report)[0].capitalize(), *head), rows, ends_in_text=True)
    for meaning, names in say.silent_places(report).items():
        yield f"{meaning} ({len(names):,}):"
        yield from _wrapped("; ".join(names), "  ")


def _completeness(report: Report) -> Iterator[str]:
    yield ""
    yield f"Read in full: {report['stations_read']:,} of {counted(len(report['stations']), 'station')}."
    for cause, by_days in say.gaps_by_cause(report).items():
        yield f"{cause}:"
        for days, names in by_days.items():
            more = f" and {len(names) - _NAMED:,} more (--table gaps lists them)" if len(names) > _NAMED else ""
            yield from _wrapped(f"{days}: {'; '.join(names[:_NAMED])}{more}", "  ")


def _wrapped(text: str, mark: str = "") -> list[str]:
    indent = " " * len(mark)
    return textwrap.wrap(
        text, _WIDTH, initial_indent=mark, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )


def _table(head: Sequence[str], rows: Iterable[Sequence[str]], *, ends_in_text: bool = False) -> list[str]:
    lines = [(name if len(name) <= _NAME_CHARS else f"{name[: _NAME_CHARS - 1]}…", *rest) for name, *rest in rows]
    return ["", *table([head, *lines], right=range(1, len(head) - ends_in_text))]
