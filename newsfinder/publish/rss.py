"""RSS 2.0 that is valid whatever was crawled."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import format_datetime
from typing import Any

from w3lib.url import safe_url_string

from newsfinder.urls import clean_url

MEDIA_TYPE = "application/rss+xml; charset=utf-8"
FOOT = "</channel>\n</rss>\n"

_NAMESPACES = {
    "atom": "http://www.w3.org/2005/Atom",
    "dc": "http://purl.org/dc/elements/1.1/",
    "georss": "http://www.georss.org/georss",
    "media": "http://search.yahoo.com/mrss/",
}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True, slots=True)
class Channel:
    title: str = "Local news"
    link: str = "http://localhost/"  # RSS requires one, and a file has no page of its own
    description: str = "Stories found by newsfinder"
    self_url: str | None = None  # the address of the feed itself


def document(lines: Iterable[Mapping[str, Any]], channel: Channel) -> str:
    return head(channel) + "".join(map(item, lines)) + FOOT


def head(channel: Channel) -> str:
    namespaces = "".join(f' xmlns:{prefix}="{name}"' for prefix, name in _NAMESPACES.items())
    parts = [
        f'<?xml version="1.0" encoding="utf-8"?>\n<rss version="2.0"{namespaces}>\n<channel>',
        _element("title", channel.title),
        _element("link", _address(channel.link) or Channel().link),
        _element("description", _as_html(channel.description or channel.title)),
        _element("generator", "newsfinder"),
    ]
    if address := _address(channel.self_url):
        parts.append(f'<atom:link href="{_attribute(address)}" rel="self" type="application/rss+xml"/>')
    return "\n".join(parts) + "\n"


def item(line: Mapping[str, Any]) -> str:
    """The element for a line of output. What the line lacks is left out."""
    return "<item>\n" + "".join(f"  {element}\n" for element in _elements(line)) + "</item>\n"


def _elements(line: Mapping[str, Any]) -> Iterator[str]:
    link = _address(line.get("url"))
    yield _element("title", line.get("title") or link or "Untitled")
    if link:
        yield _element("link", link)
    if guid := line.get("guid"):  # for an item that is one of several with its link, such as a page's change
        yield _element("guid", guid, ' isPermaLink="false"')
    elif link:
        yield _element("guid", link)
    if summary := line.get("summary"):
        yield _element("description", _as_html(str(summary)))
    for tag in line.get("tags") or ():
        yield _element("category", tag)
    if published := _moment(line.get("published")):
        yield _element("pubDate", format_datetime(published))
        yield _element("dc:date", published.isoformat(timespec="seconds"))
    if station := line.get("station"):
        yield _element("dc:creator", station)
    if image := _address(line.get("image")):
        url = f'url="{_attribute(image)}"'
        yield f'<media:content {url} medium="image"><media:thumbnail {url}/></media:content>'
    if line.get("latitude") is not None and line.get("longitude") is not None:
        yield _element("georss:point", f"{line['latitude']} {line['longitude']}")
        if place := line.get("place"):
            yield _element("georss:featurename", place)


def _element(name: str, text: object, attributes: str = "") -> str:
    return f"<{name}{attributes}>{html.escape(_NOT_XML.sub(' ', str(text)), quote=False)}</{name}>"


def _attribute(text: str) -> str:
    return html.escape(_NOT_XML.sub("", text))


def _as_html(text: str) -> str:
    """Readers show a description as HTML, so text that would mean something there is escaped once more."""
    return html.escape(text, quote=False) if "<" in text or html.unescape(text) != text else text


def _address(url: object) -> str | None:
    """An http(s) address in ASCII. Its query is kept whole: a picture's may be signed."""
    text = _NOT_XML.sub("", url).strip() if isinstance(url, str) else ""
    return safe_url_string(text) if clean_url(text) else None


def _moment(value: object) -> datetime | None:
    try:
        moment = datetime.fromisoformat(str(value))
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
