"""OPML, the subscription list of feed readers."""

import re
from collections.abc import Callable, Iterable, Iterator
from html import unescape
from pathlib import Path
from typing import IO
from xml.sax.saxutils import quoteattr

from lxml import etree

from newsfinder.errors import InputError
from newsfinder.items import Station
from newsfinder.userfiles import Row

# Attributes of our own, which other readers pass over.
_DETAILS = ("parent", "city", "state", "latitude", "longitude", "kind", "timezone")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_BARE_AMPERSAND = re.compile(r"&(?!#\d+;|#x[0-9a-fA-F]+;|(?:amp|lt|gt|quot|apos);)")


def read_outlines(path: Path, text: str, on_error: Callable[[InputError], None]) -> Iterator[Row]:
    """A row for each subscription, in any folder, with the stations CSV's columns and `feed`."""
    # Hand-written lists leave "&" bare. Escaping it also means that no entity is ever expanded.
    text = _BARE_AMPERSAND.sub("&amp;", _NOT_XML.sub("", re.sub(r"^(\s*)<\?xml[^>]*>", r"\1", text)))
    try:
        root = etree.fromstring(text.encode(), etree.XMLParser(resolve_entities=False, no_network=True))
    except etree.XMLSyntaxError as error:
        raise InputError(f"{path}, line {error.lineno}: not well-formed XML ({error.msg})") from None
    if etree.QName(root).localname.lower() != "opml":
        raise InputError(f"{path} is XML but not OPML: it begins with <{etree.QName(root).localname}>, not <opml>")
    for outline in root.iter("{*}outline"):
        given = {str(name).lower(): " ".join(str(value).split()) for name, value in outline.attrib.items()}
        cells = {name: given.get(name, "") for name in _DETAILS} | {
            "url": given.get("htmlurl") or given.get("url", ""),
            "name": unescape(given.get("title") or given.get("text", "")),
            "feed": re.sub(r"^feed:(?://|(?=http))", "", given.get("xmlurl", "")),
        }
        row = Row(path, outline.sourceline or 0, cells)  # type: ignore[arg-type]
        if row["url"] or row["feed"]:
            yield row
        elif given.get("type", "").lower() in ("rss", "atom") and not len(outline):
            on_error(row.error(f"{row['name'][:60]!r} has no xmlUrl"))


def write_opml(file: IO[str], subscriptions: Iterable[tuple[Station, list[str]]]) -> None:
    """An outline for each feed of each station, and a plain link for a station that has none."""
    file.write('<?xml version="1.0" encoding="UTF-8"?>\n<opml version="2.0">\n')
    file.write("  <head><title>newsfinder stations</title></head>\n  <body>\n")
    for station, feeds in subscriptions:
        links = [{"type": "rss", "xmlUrl": feed, "htmlUrl": station.url} for feed in feeds]
        for link in links or [{"type": "link", "url": station.url}]:
            values = {"text": station.name, **link, **{name: getattr(station, name) for name in _DETAILS}}
            pairs = (f"{k}={quoteattr(_NOT_XML.sub('', str(v)))}" for k, v in values.items() if v is not None)
            file.write(f"    <outline {' '.join(pairs)}/>\n")
    file.write("  </body>\n</opml>\n")
