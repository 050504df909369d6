"""Feeds: RSS 0.9x, 1.0 and 2.0, Atom and JSON Feed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, tzinfo
from html import escape

from newsfinder.extract.feed_entries import INHERITED_AUTHORS, Entry, check_count, is_picture
from newsfinder.extract.json_feed import json_entries
from newsfinder.extract.loose_xml import COMMENT, Element, absolute, document_text, markup, name, read_tree, text
from newsfinder.extract.text import decode_entities, one_line, plain
from newsfinder.items import Link

# Warnings from the server may come first, so the root is looked for. A web page may quote a feed.
_ROOT = re.compile(
    rf"{COMMENT}|<(?:(?P<feed>(?:\w++:)?(?:rss|feed|channel|entry))[\s>/]|(?P<other>html|body|urlset|sitemapindex)\b)",
    re.IGNORECASE | re.DOTALL,
)
_ENTRIES = ("item", "entry", "atom:entry")
_PUBLISHED = ("pubdate", "published", "atom:published", "issued", "dcterms:issued", "dc:date", "dcterms:created")
_PUBLISHED_ELSEWHERE = ("created", "dcterms:date", "date", "prism:publicationdate", "news:publication_date")
_MODIFIED = ("updated", "atom:updated", "a10:updated", "modified", "dcterms:modified", "dc:modified", "lastbuilddate")
_CONTENT = ("content:encoded", "content", "atom:content", "fulltext", "full-text", "yandex:full-text", "body")
_SUMMARY = ("description", "summary", "atom:summary", "dc:description", "itunes:summary")
_CATEGORIES = ("category", "atom:category", "dc:subject")
_GROUPS = ("media:group", "geo:point", "georss:where", "gml:point")  # what is in these belongs to the item
_PAGE_TYPES = ("text/html", "application/xhtml+xml", "")


class NotAFeed(ValueError):
    """The reply is something else, such as a web page."""


@dataclass(frozen=True, slots=True)
class Feed:
    links: list[Link]
    next_url: str | None = None  # of the page with older entries
    generator: str = ""  # the software, as the feed names it
    api: str | None = None  # the root of a WordPress API that it advertises
    cut_off: bool = False  # the file ends too early, so entries may be missing


class _Children:
    """An element's children by name."""

    def __init__(self, element: Element) -> None:
        self._named: dict[str, list[Element]] = {}
        pending = list(element)
        for child in pending:
            self._named.setdefault(child_name := name(child), []).append(child)
            if child_name in _GROUPS:
                pending += child

    def all(self, *names: str) -> list[Element]:
        """In the order of the names."""
        return [child for wanted in names for child in self._named.get(wanted, ())]

    def first_text(self, *names: str) -> str:
        return next(filter(None, map(text, self.all(*names))), "")


def parse_feed(data: bytes, url: str, *, zone: tzinfo = UTC) -> list[Link]:
    """Every item of the feed at `url`, in file order. An item that names no address has None as its `url`.

    `zone` is for dates that name none. Raises NotAFeed, or a plain ValueError past a limit.
    """
    return read_feed(data, url, zone=zone).links


def read_feed(data: bytes, url: str, *, zone: tzinfo = UTC) -> Feed:
    """As `parse_feed`, with what the feed says of itself."""
    document = document_text(data)
    if re.match(r"[\s\ufeff]*\{", document):
        if found := json_entries(document, url):
            return Feed([entry.link(zone) for entry in found[0]], found[1])
    elif (start := next((found for found in _ROOT.finditer(document) if found.lastgroup), None)) and start["feed"]:
        return _xml_feed(document, url, zone)
    raise NotAFeed("not an RSS, Atom or JSON feed")


def _xml_feed(document: str, url: str, zone: tzinfo) -> Feed:
    root, cut_off = read_tree(document, _ENTRIES)
    items = list(_items(root))
    check_count(len(items))
    language, generator, authors = "", "", []
    related: dict[str, str | None] = {}
    outer = _Children(root)
    for names in (("rss", "rdf:rdf", "feed", "atom:feed"), ("channel",)):
        for element in outer.all(*names)[:1]:
            outer, url = _Children(element), _base(element, url)
            language = _language(element, outer) or language
            generator = outer.first_text("generator", "atom:generator")
            if name(element).endswith("feed"):  # only in Atom does an entry inherit its author
                authors = _authors(outer)[:INHERITED_AUTHORS]
            for link in map(_attributes, outer.all("link", "atom:link", "a10:link")):
                related.setdefault(link.get("rel", "").lower(), absolute(link.get("href", ""), url))
    entries = [_entry(item, _base(item, url), language, authors) for item in items]
    if cut_off and entries and not entries[-1].url:
        entries.pop()
    links = [entry.link(zone) for entry in entries]
    return Feed(links, related.get("next"), one_line(generator), related.get("https://api.w.org/"), cut_off)


def _items(root: Element) -> Iterator[Element]:
    """An entry within an entry is not the feed's."""
    pending = [root]
    while pending:
        if name(element := pending.pop()) in _ENTRIES:
            yield element
        else:
            pending += reversed(element)


def _attributes(element: Element) -> dict[str, str]:
    """By name in lower case, without a prefix."""
    return {
        str(key).rpartition("}")[2].rpartition(":")[2].lower(): str(value).strip() for key, value in element.items()
    }


def _base(element: Element, outer: str) -> str:
    return absolute(_attributes(element).get("base", ""), outer) or outer


def _language(element: Element, children: _Children) -> str:
    return children.first_text("language", "dc:language") or _attributes(element).get("lang", "")


def _entry(element: Element, base: str, language: str, authors: list[str]) -> Entry:
    item, about = _Children(element), _attributes(element).get("about", "")
    description = _first_html(item, _SUMMARY)
    return Entry(
        base=base,
        url=_address(item, base) or (about if about.startswith(("http://", "https://")) else None),
        title=_title(item),
        published=list(map(text, item.all(*_PUBLISHED, *_PUBLISHED_ELSEWHERE))),
        modified=list(map(text, item.all(*_MODIFIED))),
        guid=item.first_text("guid", "id", "atom:id") or about,
        summary=description or _first_html(item, ("media:description",)),
        content=_first_html(item, _CONTENT) or description,
        authors=_authors(item) or authors,
        categories=[each.get("label") or each.get("term") or text(each) for each in item.all(*_CATEGORIES)],
        images=_images(item),
        language=_language(element, item) or language,
        point=item.first_text("georss:point", "gml:pos")
        or f"{item.first_text('geo:lat')} {item.first_text('geo:long', 'geo:lon')}",
    )


def _address(item: _Children, base: str) -> str | None:
    other = None
    for element in item.all("link", "atom:link", "a10:link"):
        attributes = _attributes(element)
        if attributes.get("rel", "alternate").lower() not in ("alternate", ""):
            continue
        # An unclosed <link>, or one around an <a>, gives nothing here, and the guid stands in.
        address = attributes.get("href") or text(element)
        if "<" not in address and (found := absolute(address, _base(element, base))):
            if attributes.get("type", "") in _PAGE_TYPES:
                return found
            other = other or found
    if other:
        return other
    for element in item.all("guid", "id", "atom:id"):
        permanent = _attributes(element).get("ispermalink", "true").lower() != "false"
        if permanent and text(element).startswith(("http://", "https://", "/")):
            return absolute(text(element), base)
    return None


def _title(item: _Children) -> str:
    for element in item.all("title", "atom:title", "dc:title", "media:title"):
        # A title is text unless it says otherwise or holds elements, so "<video>" in a headline stays.
        is_markup = len(element) or "html" in element.get("type", "")
        if title := plain(text(element)) if is_markup else one_line(decode_entities(text(element))):
            return title
    return ""


def _first_html(item: _Children, names: tuple[str, ...]) -> str:
    for element in item.all(*names):
        kind = element.get("type", "html")
        html = markup(element) if "xhtml" in kind and len(element) else text(element)
        if kind in ("text", "text/plain") and "</" not in html:
            html = escape(decode_entities(html), quote=False)
        if html and ("html" in kind or "text" in kind):
            return html
    return ""


def _authors(item: _Children) -> list[str]:
    for names in (("dc:creator",), ("author", "atom:author", "a10:author"), ("dc:author", "byline", "itunes:author")):
        if found := list(filter(None, map(_byline, item.all(*names)))):
            return found
    return []


def _byline(person: Element) -> str:
    parts = _Children(person)
    if parts.all("name", "email", "uri", "atom:name", "atom:email", "atom:uri", "a10:name"):
        return parts.first_text("name", "atom:name", "a10:name")
    return text(person)


def _images(item: _Children) -> list[str]:
    """The item's pictures, best first: the widest of the full ones, then thumbnails."""
    media = item.all("media:content", "enclosure", "link", "atom:link")
    full = [
        (attributes.get("width", ""), address)
        for attributes in map(_attributes, media)
        if attributes.get("rel", "enclosure") == "enclosure"
        and (address := attributes.get("url") or attributes.get("href"))
        and is_picture(address, attributes.get("medium") or attributes.get("type", ""))
    ]
    full.sort(key=lambda picture: (len(picture[0]), picture[0]) if picture[0].isdecimal() else (0, ""), reverse=True)
    small = item.all("media:thumbnail", "image", "itunes:image")
    small += (child for element in media for child in element if name(child) == "media:thumbnail")
    return [address for _, address in full] + [
        (each.get("url") or each.get("href") or _Children(each).first_text("url") or text(each)).strip()
        for each in small
    ]
