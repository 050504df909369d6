"""Files as people, Windows and spreadsheets save them. Every error names the file, the line and the cause."""

import csv
import io
import os
import re
import shutil
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO, Any

from newsfinder.errors import InputError, NewsfinderError
from newsfinder.urls import typed_url

Columns = Mapping[str, Sequence[str]]  # a column's name -> its other names, best first

URL_NAMES = ("website", "web site", "site", "link", "homepage", "web address", "urls", "site url", "website url")

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]  # the first that fits; nearly any bytes fit the last
_DELIMITERS = "\t,;|"  # tab first: it wins where there is one column, and addresses may hold the others
_ROWS_ABOVE_HEADER = 30
_NUMBER = re.compile(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d{1,2})?")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


@dataclass(frozen=True, slots=True)
class Row:
    """A row of a table. `row[name]` is the cell, trimmed, and "" where the file lacks it."""

    path: Path
    line: int
    cells: Mapping[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def error(self, cause: object) -> InputError:
        return InputError(f"{self.path}, line {self.line}: {cause}")

    def url(self, column: str = "url") -> str:
        if not self[column]:
            raise self.error(f"{column} is empty")
        try:
            return typed_url(self[column])
        except InputError as error:
            raise self.error(error) from None


def read_bytes(path: Path) -> bytes:
    try:
        return path.expanduser().read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def read_text(path: Path) -> str:
    """The text, with no byte order mark and with "\\n" ending its lines."""
    from charset_normalizer import from_bytes

    readings = from_bytes(read_bytes(path), cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False)
    found = min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding), default=None)
    if found is None or "\0" in str(found):
        raise InputError(f"{path} is not a text file; save it as UTF-8 text (from a spreadsheet, as CSV)")
    return unicodedata.normalize("NFC", re.sub(r"\r+\n|\r", "\n", str(found).replace("\ufeff", "")))


def read_hjson(path: Path) -> Any:
    """The value in an Hjson or JSON file. A key that is given twice is an error, since one would be lost."""
    import hjson

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found:
                raise InputError(f"{path}: {key!r} is given twice in one {{ }}, the second time as {value!r:.60}")
            found[key] = value
        return found

    text = re.sub(r"(?m)^[ \t\xa0]+", lambda indent: indent[0].replace("\xa0", " "), read_text(path))
    try:
        return hjson.loads(text + "\n", object_pairs_hook=unique)
    except hjson.HjsonDecodeError as error:
        hint = "look for an unclosed bracket or quote; text without quotes runs to the end of its line"
        raise InputError(f"{path}, line {error.lineno}: {error.msg}; {hint}") from None
    except IndexError:  # how the library meets the end of the file inside /* or '''
        raise InputError(f"{path}: a comment or a quotation is never closed") from None
    except RecursionError:
        raise InputError(f"{path}: brackets are nested too deeply") from None


def read_table(
    path: Path, columns: Columns, required: Sequence[str], *, on_error: Callable[[InputError], None] | None = None
) -> list[Row]:
    """The rows of a CSV file, with the cells of `columns`. A bad row raises, or is handed to `on_error`."""
    text = read_text(path)
    header = _find_header(text, columns)
    if missing := [name for name in required if name not in header.places]:
        where = f"{path}, line {header.line}: the header has" if header.places else f"{path} has no header line, so"
        raise InputError(f"{where} no column named {' or '.join(missing)}; the columns are {', '.join(columns)}")
    return list(_rows(path, text, header, on_error))


def read_urls(path: Path) -> list[str]:
    """The addresses in a file, each once: one a line, or the url column of a table."""
    text = read_text(path)
    header = _find_header(text, {"url": (*URL_NAMES, "address")})
    if header.places:
        rows = list(_rows(path, text, header, None))
    else:
        lines = (re.sub(r"(?:^|\s)#.*", "", line).strip().strip(",;\"'<>") for line in text.split("\n"))
        rows = [Row(path, number, {"url": line}) for number, line in enumerate(lines, 1) if line]
    for row in rows:
        if re.search(r"\s|[,;]https?://", row["url"]):
            raise row.error(f"{row['url'][:100]!r} is not one address; give one a line, and begin comments with #")
    if not rows:
        raise InputError(f"{path} holds no addresses")
    return list(dict.fromkeys(row.url() for row in rows))


@dataclass(frozen=True, slots=True)
class _Header:
    line: int
    delimiter: str
    titles: list[str]
    places: dict[str, int]  # column name -> index


def _fold(title: str) -> str:
    return re.sub(r"\(.*\)|[\W_]", "", title.casefold())


def _cells(line: str, delimiter: str) -> list[str]:
    with suppress(csv.Error):
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return []


def _find_header(text: str, columns: Columns) -> _Header:
    """The first line that names the most columns. Whatever is above it is a title."""
    best = _Header(0, ",", [], {})
    for number, line in enumerate(islice(io.StringIO(text), _ROWS_ABOVE_HEADER), 1):
        for delimiter in _DELIMITERS:
            titles = [_fold(cell) for cell in _cells(line, delimiter)]
            places = {
                name: titles.index(title)
                for name, others in columns.items()
                for title in map(_fold, reversed((name, *others)))  # the best name comes last, and wins
                if title in titles
            }
            if (len(places), len(titles) * bool(places)) > (len(best.places), len(best.titles)):
                best = _Header(number, delimiter, titles, places)
        if not best.places and "://" in line and " " not in line.strip():
            break  # data, with no header above it
    return best


def _rows(path: Path, text: str, header: _Header, on_error: Callable[[InputError], None] | None) -> Iterator[Row]:
    for name, index in header.places.items():
        if header.titles.count(header.titles[index]) > 1:
            raise InputError(f"{path}, line {header.line}: two columns are named {name}; remove or rename one")
    width = max((index + 1 for index, title in enumerate(header.titles) if title), default=0)
    for line, cells in _records(path, text, header):
        if not any(cells) or (cells[0].startswith("#") and not any(cells[1:])):
            continue
        if all(_fold(cell) == title for cell, title in zip(cells, header.titles, strict=False)):
            continue  # the header again, where two files were joined
        row = Row(path, line, {name: _unguarded(cells[i]) for name, i in header.places.items() if i < len(cells)})
        if not any(cells[max(width, len(header.titles)) :]):
            yield row
            continue
        error = row.error(
            f"{len(cells)} cells under a header of {width}; put quotes around a value that holds {header.delimiter!r}"
        )
        if on_error is None:
            raise error
        on_error(error)


def _records(path: Path, text: str, header: _Header) -> Iterator[tuple[int, list[str]]]:
    """Each record under the header, with the line that it starts on."""
    # Strict reading notices a quote that is never closed, but would also refuse a stray space after a closing one.
    text = re.sub(rf'(?m)" +(?=[{header.delimiter}]|$)', '"', text)
    lines = islice(io.StringIO(text), header.line, None)
    reader = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    line = header.line + 1
    try:
        for cells in reader:
            yield line, [" ".join(cell.replace("\u200b", "").split()) for cell in cells]
            line = header.line + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: a quotation mark is not closed or not doubled ({error})") from None


def spreadsheet_safe(text: str) -> str:
    """Text for a CSV cell that a spreadsheet will show, not run as a formula."""
    return f"'{text}" if text.startswith(_FORMULA_STARTS) and not _NUMBER.fullmatch(text) else text


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(_FORMULA_STARTS) else cell


@contextmanager
def write_atomically(path: Path) -> Iterator[IO[bytes]]:
    """A file to write, which replaces `path` only once it is whole."""
    target = path.expanduser()
    in_place = target.exists() and not target.is_file()  # a pipe or a device must not be replaced
    target = target if in_place else target.resolve()
    draft = target if in_place else target.with_name(f".{os.urandom(6).hex()}.part")
    try:
        with draft.open("wb") as file:
            yield file
        if not in_place:
            with suppress(FileNotFoundError):
                shutil.copymode(target, draft)
            draft.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise NewsfinderError(f"cannot write {path}: {error.strerror}") from None
    finally:
        if not in_place:
            with suppress(OSError):
                draft.unlink()
