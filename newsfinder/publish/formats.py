"""Lines of output as JSON Lines, JSON, CSV or RSS, written one at a time."""

import codecs
import csv
import io
import json
import re
from collections.abc import Mapping, Sequence
from datetime import date
from typing import IO, Any, ClassVar

from newsfinder.items import OUTPUT_FIELDS, Article
from newsfinder.publish import rss
from newsfinder.userfiles import spreadsheet_safe

Line = Mapping[str, Any]
Fields = Sequence[str] | Mapping[str, str]  # the names to write, or each name with what to call it

# Many readers take the first three for the end of a line, and half a surrogate pair has no UTF-8.
_UNSAFE_IN_JSON = re.compile("[\x85\u2028\u2029\ud800-\udfff]")


class Writer:
    """Call `write` for each line, then `finish`. Nothing is written before the first of them."""

    foot: ClassVar[str] = ""  # what ends a whole file

    def __init__(
        self,
        file: IO[bytes],
        *,
        fields: Fields | None = None,
        encoding: str = "utf-8",
        indent: int | None = None,
        channel: rss.Channel | None = None,
    ) -> None:
        self.file = file
        self.fields = dict(fields) if isinstance(fields, Mapping) else {name: name for name in fields or ()}
        self.indent = indent or None
        self.channel = channel or rss.Channel()
        self.begun = False  # the file has its head, and at least one line
        self._ascii = not codecs.lookup(encoding).name.startswith("utf")
        self._encoder = codecs.getincrementalencoder(encoding)("replace")

    def line(self, article: Article) -> Line:
        """What this format says of a story."""
        return article.line()

    def resume(self) -> None:
        """Go on in a file that has lines already, and whose foot has been taken off."""
        self.begun = True
        self._encoder.setstate(0)  # no second byte order mark

    def write(self, line: Line) -> None:
        self._put(self._text(line))
        self.begun = True

    def finish(self) -> None:
        self._put(("" if self.begun else self._head()) + self.foot)
        self.file.flush()

    def _head(self) -> str:
        return ""

    def _text(self, line: Line) -> str:
        """The line, after the head if it is the first."""
        raise NotImplementedError

    def _put(self, text: str) -> None:
        self.file.write(self._encoder.encode(text))

    def _json(self, line: Line, indent: int | None = None) -> str:
        chosen = {title: line.get(name) for name, title in self.fields.items()} if self.fields else dict(line)
        text = json.dumps(chosen, ensure_ascii=self._ascii, indent=indent, default=_plain)
        return text if text.isascii() else _UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


class JsonLinesWriter(Writer):
    def _text(self, line: Line) -> str:
        return self._json(line) + "\n"


class NewspleaseWriter(JsonLinesWriter):
    """The fields of news-please, one story a line."""

    def line(self, article: Article) -> Line:
        from newsfinder.publish import newsplease

        return newsplease.newsplease_record(article)


class JsonWriter(Writer):
    foot = "\n]\n"

    def _head(self) -> str:
        return "["

    def _text(self, line: Line) -> str:
        return ("," if self.begun else self._head()) + "\n" + self._json(line, self.indent)


class CsvWriter(Writer):
    def _head(self) -> str:
        return _row(list(self.fields.values() or OUTPUT_FIELDS))

    def _text(self, line: Line) -> str:
        self.fields = self.fields or {name: name for name in line}
        return ("" if self.begun else self._head()) + _row([line.get(name) for name in self.fields])


class RssWriter(Writer):
    foot = rss.FOOT

    def _head(self) -> str:
        return rss.head(self.channel)

    def _text(self, line: Line) -> str:
        return ("" if self.begun else self._head()) + rss.item(line)

    def _put(self, text: str) -> None:
        self.file.write(text.encode())  # the head declares UTF-8


# A format's name is also the extension of its files.
WRITERS: dict[str, type[Writer]] = {
    "jsonl": JsonLinesWriter,
    "jsonlines": JsonLinesWriter,
    "jl": JsonLinesWriter,
    "ndjson": JsonLinesWriter,
    "json": JsonWriter,
    "csv": CsvWriter,
    "rss": RssWriter,
    "xml": RssWriter,
    "newsplease": NewspleaseWriter,
}


def _plain(value: object) -> object:
    """A value that JSON lacks, as a user's pipeline may add."""
    if isinstance(value, date):
        return value.isoformat()
    return list(value) if isinstance(value, set | frozenset) else str(value)


def _cell(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case list() | tuple() | set():
            return "; ".join(map(_cell, value))
        case dict():
            return json.dumps(value, ensure_ascii=False, default=_plain)
    return str(_plain(value)).replace("\0", "")


def _row(values: Sequence[object]) -> str:
    text = io.StringIO()
    csv.writer(text).writerow(spreadsheet_safe(_cell(value)) for value in values)
    return text.getvalue()
