"""A report in each of its formats."""

import io
import json

from newsfinder.errors import InputError, did_you_mean
from newsfinder.publish.formats import CsvWriter
from newsfinder.publish.report.build import Report
from newsfinder.publish.report.tables import Row

TABLES = ("places", "stations", "owners", "needs", "totals", "timeline", "gaps")
_GAP_COLUMNS = ("name", "key", "cause", "from", "to")  # for a header where there is no row


def table_named(typed: str | None) -> str:
    if (table := TABLES[0] if typed is None else typed.strip().lower()) not in TABLES:
        raise InputError(f"unknown table {table[:60]!r}; {did_you_mean(table[:60], TABLES)}")
    return table


def content(report: Report, format: str, table: str) -> str:
    """`format` is json, csv, html or text. `table` is the one that CSV holds."""
    if format == "json":
        return json.dumps(report, ensure_ascii=False, indent=2) + "\n"
    if format == "csv":
        return _csv(report[table], table)
    if format == "html":
        from newsfinder.publish.report import page

        return page.html(report)
    from newsfinder.publish.report import text

    return text.tables(report)


def _csv(rows: list[Row], table: str) -> str:
    lines, file = list(map(_flat, rows)), io.BytesIO()
    writer = CsvWriter(
        file, fields=list(lines[0]) if lines else _GAP_COLUMNS if table == "gaps" else ("name", "stories")
    )
    for line in lines:
        writer.write(line)
    writer.finish()
    return file.getvalue().decode()


def _flat(row: Row) -> Row:
    """A column for each need, and "KBIA (3); KOMU (2)" for a list of stations."""
    flat: Row = {}
    for name, value in row.items():
        if name == "needs":
            flat |= {need.replace(" ", "_"): count for need, count in value.items()}
        elif name in ("written_by", "copies_of"):
            flat[name] = [f"{each['name']} ({each['stories']})" for each in value]
        else:
            flat[name] = value
    return flat
