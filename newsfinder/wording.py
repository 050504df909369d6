"""Counts, times, lists and tables, as every command and page words them."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime, timedelta

# Control characters, line separators, the marks that reverse the text's direction, and halves of surrogate pairs.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]+")


def for_terminal(text: str) -> str:
    """On one line, and with nothing that a terminal would obey."""
    return _CONTROLS.sub(" ", text)


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or f'{one}s'}"


def first_few(names: Sequence[str], most: int) -> str:
    """Such as "KBIA, KOMU and 4 more"."""
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def local_time(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"


def interval(every: timedelta) -> str:
    """As a person types it: 2d, 6h, 1.5m."""
    minutes = round(every / timedelta(minutes=1), 2)
    unit, size = next((pair for pair in (("d", 1440), ("h", 60)) if not minutes % pair[1]), ("m", 1))
    return f"{minutes / size:.8g}{unit}"


def table(rows: Iterable[Iterable[str]], *, right: Collection[int] = (), widest: int = 1000) -> Iterator[str]:
    """A line for each row, never wrapped or cut, so that grep works.

    `right` has the numbers of the columns that are aligned right. A cell over `widest` does not widen its column.
    """
    lines = [[for_terminal(cell) for cell in row] for row in rows]
    widths = [min(max(map(len, column)), widest) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = (cell.rjust(widths[at]) if at in right else cell.ljust(widths[at]) for at, cell in enumerate(line))
        yield "  ".join(cells).rstrip()
