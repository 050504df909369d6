"""The records of a JSON Lines, JSON or CSV file, gzipped or not, read one at a time."""

import codecs
import csv
import gzip
import io
import json
import re
import sys
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from newsfinder import limits
from newsfinder.errors import InputError
from newsfinder.userfiles import Columns, _find_header, _unguarded

Lines = Iterator[tuple[int, str]]  # each with its number
Records = Iterator[tuple[int, dict[str, Any]]]  # each with the number of the line that it starts on
OnError = Callable[[int, str], None]

_HEAD_LINES = 30
_BETWEEN_OBJECTS = re.compile(r"[\s,\[\]\ufeff]*")
_JSON = json.JSONDecoder(strict=False)


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


# A spreadsheet's first accent may come after a gigabyte of plain letters, so no sample of the file would tell.
codecs.register_error("windows-1252", _as_windows_1252)


def records(path: Path, columns: Columns, on_error: OnError) -> Records:
    """Keys are those of `columns`. A bad line goes to `on_error`; a file that cannot be read further raises."""
    try:
        with ExitStack() as stack:
            lines: Lines = enumerate(_text(path, stack), 1)
            head = list(islice(lines, _HEAD_LINES))
            start = "".join(line for _, line in head).lstrip()
            if "\0" in start[:200].partition("\n")[0]:
                raise InputError(f"{path} is not a text file; give JSON Lines or CSV (from a spreadsheet, save as CSV)")
            lines = chain(head, lines)
            if not start:
                return
            if start.startswith(("{", "[")) or ('\n{"' in start and not _find_header(start, columns).places):
                yield from _renamed(_objects(lines, on_error), columns)
            else:
                yield from _rows(
                    path, lines, "".join(line.rstrip("\r\n") + "\n" for _, line in head), columns, on_error
                )
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path} is cut short or damaged ({error})") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def _text(path: Path, stack: ExitStack) -> IO[str]:
    file: Any = sys.stdin.buffer if str(path) == "-" else stack.enter_context(path.expanduser().open("rb"))
    if file.peek(2).startswith(b"\x1f\x8b"):
        file = gzip.GzipFile(fileobj=file)
    return io.TextIOWrapper(file, json.detect_encoding(file.peek(4)[:4]), errors="windows-1252", newline="")


def _renamed(objects: Records, columns: Columns) -> Records:
    names = [(other, name) for name, others in columns.items() for other in reversed((name, *others))]
    for number, found in objects:
        values = {key.strip().lower(): value for key, value in found.items()}
        yield number, {name: values[other] for other, name in names if other in values}


def _objects(lines: Lines, on_error: OnError) -> Records:
    """One a line, in an array, or each spread over many lines, as news-please writes its files."""
    for number, text in _blocks(lines):
        at = counted = 0
        while (at := _BETWEEN_OBJECTS.match(text, at).end()) < len(text):  # type: ignore[union-attr]
            number, counted = number + text.count("\n", counted, at), at
            try:
                value, at = _JSON.raw_decode(text, at)
            except (ValueError, RecursionError) as error:
                on_error(number, f"it is not valid JSON ({getattr(error, 'msg', 'too deep or too long')})")
                break
            if not isinstance(value, dict):
                on_error(number, 'it is not a JSON object, such as {"url": "...", "title": "..."}')
                break
            yield number, value


def _blocks(lines: Lines) -> Lines:
    """Each line, or all the lines of an indented object: from a brace that stands alone to the one under it."""
    start, block, closing = 0, list[str](), ""
    for number, line in lines:
        if block and line.startswith(closing[:-1] + "{"):  # it was never closed
            yield start, "".join(block)
            block = []
        if block:
            block.append(line)
            if line.startswith(closing) and not line.rstrip().endswith("{"):
                yield start, "".join(block)
                block = []
        elif line.strip() in ("{", "[{"):
            start, block, closing = number, [line], line[: len(line) - len(line.lstrip())] + "}"
        else:
            yield number, line
    if block:
        yield start, "".join(block)


def _rows(path: Path, lines: Lines, head: str, columns: Columns, on_error: OnError) -> Records:
    header = _find_header(head, columns)
    if missing := [name for name in ("url", "title") if name not in header.places]:
        raise InputError(f"{path} is neither JSON Lines nor CSV with a column named {' and one named '.join(missing)}")
    csv.field_size_limit(limits.PAGE_BYTES)
    for number, cells in _cells(islice(lines, header.line, None), header.delimiter, on_error):
        row = {name: _unguarded(cells[index]) for name, index in header.places.items() if index < len(cells)}
        if not "".join(cells).strip() or (cells[0].startswith("#") and not any(cells[1:])):
            continue
        if row.get("url", "").strip("\ufeff ").lower() == header.titles[header.places["url"]]:
            continue  # the header again, where two files were joined
        if any(cell.strip() for cell in cells[len(header.titles) :]):
            advice = f"put quotes around a value that holds {header.delimiter!r}"
            on_error(number, f"it has {len(cells)} cells under a header of {len(header.titles)}; {advice}")
        else:
            yield number, row


def _cells(lines: Lines, delimiter: str, on_error: OnError) -> Iterator[tuple[int, list[str]]]:
    """A quotation mark that is never closed costs its own line: those that it ran into are read again."""
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def text() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, None):
            taken.append(line)
            yield line[1]

    while True:
        taken.clear()
        try:
            cells = next(csv.reader(text(), delimiter=delimiter, skipinitialspace=True, strict=True), None)
        except csv.Error:
            if len(taken) > 1 or taken[0][1].count('"') % 2:
                on_error(taken[0][0], "a quotation mark is not closed or not doubled")
                again.extendleft(reversed(taken[1:]))
                continue
            cells = next(csv.reader([taken[0][1]], delimiter=delimiter, skipinitialspace=True))  # a stray space
        if cells is None:
            return
        yield taken[0][0], cells
