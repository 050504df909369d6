"""The formats of `-o` and `-O`, as Scrapy item exporters."""

from dataclasses import fields
from pathlib import Path
from typing import IO, Any, ClassVar

from itemadapter import ItemAdapter
from scrapy.exporters import BaseItemExporter

from newsfinder.items import OUTPUT_FIELDS, Article
from newsfinder.publish import formats, rss

_ARTICLE_FIELDS = frozenset(field.name for field in fields(Article))
_HIDDEN_FIELDS = _ARTICLE_FIELDS - set(OUTPUT_FIELDS)
_TAIL_BYTES = 64


class _Exporter(BaseItemExporter):
    """Flushes each line, so that a reader sees it at once and a killed crawl leaves whole lines."""

    writer_type: ClassVar[type[formats.Writer]]

    def __init__(self, file: IO[bytes], **options: Any) -> None:
        super().__init__(dont_fail=True, **options)
        self.file = file
        self.writer = self.writer_type(
            file,
            fields=self.fields_to_export,  # type: ignore[arg-type]
            encoding=self.encoding or "utf-8",
            indent=self.indent,
            channel=rss.Channel(**{key: options[key] for key in ("title", "link", "description") if key in options}),
        )

    def start_exporting(self) -> None:
        """Where `-o` appends, go on inside what the file has: no second header, array or channel."""
        name = getattr(self.file, "name", None)
        if not (isinstance(name, str) and getattr(self.file, "mode", None) == "ab" and Path(name).is_file()):
            return
        size = Path(name).stat().st_size
        with Path(name).open("rb") as earlier:
            earlier.seek(max(0, size - _TAIL_BYTES))
            tail = earlier.read()
        foot = self.writer.foot.encode()
        if tail in (b"", b"[" + foot):
            self.file.truncate(0)
            return
        self.writer.resume()
        if foot and tail.endswith(foot):
            self.file.truncate(size - len(foot))
        elif not foot and not tail.rstrip(b"\0").endswith(b"\n"):
            self.file.write(b"\n")

    def export_item(self, item: Any) -> None:
        self.writer.write(self._line(item))
        self.file.flush()

    def finish_exporting(self) -> None:
        self.writer.finish()

    def _line(self, item: Any) -> formats.Line:
        """A user's pipeline may have made the story a dict or an item of its own, with more fields or fewer."""
        if type(item) is Article and not self.writer.fields:
            return self.writer.line(item)
        values = ItemAdapter(item).asdict()
        if isinstance(item, Article):
            line = dict(self.writer.line(item))
            return line | {k: v for k, v in values.items() if k not in _ARTICLE_FIELDS or self._asked(k, line)}
        return {k: v for k, v in values.items() if k not in _HIDDEN_FIELDS or k in self.writer.fields}

    def _asked(self, name: str, line: formats.Line) -> bool:
        return name in self.writer.fields and name not in line


class JsonLinesExporter(_Exporter):
    writer_type = formats.JsonLinesWriter


class JsonExporter(_Exporter):
    writer_type = formats.JsonWriter


class CsvExporter(_Exporter):
    writer_type = formats.CsvWriter


class RssExporter(_Exporter):
    writer_type = formats.RssWriter


class NewspleaseExporter(_Exporter):
    writer_type = formats.NewspleaseWriter

    def _line(self, item: Any) -> formats.Line:
        if not isinstance(item, Article):
            known = {k: v for k, v in ItemAdapter(item).items() if k in _ARTICLE_FIELDS}
            item = Article(known.pop("url", ""), **known)
        return super()._line(item)
