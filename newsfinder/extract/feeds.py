"""Feeds: RSS 0.9x, 1.0 and 2.0, Atom and JSON Feed."""

import re
from collections.abc import Iterator
from datetime import UTC, tzinfo
from html import escape

from newsfinder.extract.feed_entries import INHERITED_AUTHORS, Entry, check_count, is_picture
from newsfinder.extract.json_feed import json_entries
from newsfinder.extract.loose_xml import COMMENT, Element, absolute, document_text, read_tree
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
_PAGE_TYPES = ("text/html", "application/xhtml+xml", "")


class NotAFeed(ValueError):
    """The reply is something else, such as a web page."""


def parse_feed(data: bytes, url: str, *, zone: tzinfo = UTC) -> list[Link]:
    """Every item of the feed at `url`, in file order. An item that names no address has None as its `url`.

    `zone` is for dates that name none. Raises NotAFeed, or a plain ValueError past a limit.
    """
    return read_feed(document_text(data), url, zone)


def read_feed(document: str, url: str, zone: tzinfo) -> list[Link]:
    is_json = re.match(r"[\s\ufeff]*\{", document)
    entries = json_entries(document, url) if is_json else _xml_entries(document, url)
    if entries is None:
        raise NotAFeed("not an RSS, Atom or JSON feed")
    return [entry.link(zone) for entry in entries]


def _xml_entries(document: str, url: str) -> list[Entry] | None:
    start = next((found for found in _ROOT.finditer(document) if found.lastgroup), None)
    if not start or start["other"]:
        return None
    root, items = read_tree(document, _ENTRIES)
    check_count(len(items))
    language, authors = "", []
    for element in _feed_elements(root):
        url = _base(element, url)
        language = _language(element) or language
        if element.name.endswith("feed"):  # only in Atom does an entry inherit its author
            authors = _authors(element)[:INHERITED_AUTHORS]
    entries = ((item, _entry(item, _base(item, url), language, authors)) for item in items)
    # The last item, if the end of the file cut it off, counts only if its address got through.
    return [entry for item, entry in entries if entry.url or item.source or item is not items[-1]]


def _feed_elements(root: Element) -> Iterator[Element]:
    """The elements that speak for the whole feed, outermost first."""
    outer = root
    for names in (("rss", "rdf:rdf", "feed", "atom:feed"), ("channel",)):
        if found := outer.all(*names):
            outer = found[0]
            yield outer


def _base(element: Element, outer: str) -> str:
    return absolute(element.attributes.get("xml:base", ""), outer) or outer


def _language(element: Element) -> str:
    return element.first_text("language", "dc:language") or element.attributes.get("xml:lang", "")


def _entry(item: Element, base: str, language: str, authors: list[str]) -> Entry:
    # Some modules wrap their elements in a group; what is in it belongs to the item all the same.
    for _ in range(2):
        for group in item.all("media:group", "geo:point", "georss:where", "gml:point"):
            item.children += group.children
            group.children = []
    description = _first_html(item, _SUMMARY)
    return Entry(
        base=base,
        url=_address(item, base),
        title=_title(item),
        published=[element.text for element in item.all(*_PUBLISHED, *_PUBLISHED_ELSEWHERE)],
        modified=[element.text for element in item.all(*_MODIFIED)],
        guid=item.first_text("guid", "id", "atom:id") or item.attributes.get("rdf:about", ""),
        summary=description or _first_html(item, ("media:description",)),
        content=_first_html(item, _CONTENT) or description,
        authors=_authors(item) or authors,
        categories=[_category(element) for element in item.all(*_CATEGORIES)],
        images=_images(item),
        language=_language(item) or language,
        point=item.first_text("georss:point", "gml:pos")
        or f"{item.first_text('geo:lat')} {item.first_text('geo:long', 'geo:lon')}",
    )


def _address(item: Element, base: str) -> str | None:
    other = None
    for element in item.all("link", "atom:link", "a10:link"):
        attributes = element.attributes
        if attributes.get("rel", "alternate").lower() not in ("alternate", ""):
            continue
        # An unclosed <link>, or one around an <a>, gives nothing here, and the guid stands in.
        address = attributes.get("href") or element.text
        if "<" not in address and (found := absolute(address, _base(element, base))):
            if attributes.get("type", "") in _PAGE_TYPES:
                return found
            other = other or found
    if other:
        return other
    for element in item.all("guid", "id", "atom:id"):
        permanent = element.attributes.get("ispermalink", "true").lower() != "false"
        if permanent and element.text.startswith(("http://", "https://", "/")):
            return absolute(element.text, base)
    about = item.attributes.get("rdf:about", "")
    return about if about.startswith(("http://", "https://")) else None


def _title(item: Element) -> str:
    for element in item.all("title", "atom:title", "dc:title", "media:title"):
        # A title is text unless it says otherwise or holds elements, so "<video>" in a headline stays.
        is_markup = element.children or "html" in element.attributes.get("type", "")
        if title := plain(element.text) if is_markup else one_line(decode_entities(element.text)):
            return title
    return ""


def _first_html(item: Element, names: tuple[str, ...]) -> str:
    for element in item.all(*names):
        kind = element.attributes.get("type", "html")
        if "xhtml" in kind and "<![CDATA[" not in element.source:
            html = element.source.strip()
        elif kind in ("text", "text/plain") and "</" not in element.text:
            html = escape(decode_entities(element.text), quote=False)
        else:
            html = element.text if "html" in kind or "text" in kind else ""
        if html:
            return html
    return ""


def _authors(item: Element) -> list[str]:
    for names in (("dc:creator",), ("author", "atom:author", "a10:author"), ("dc:author", "byline", "itunes:author")):
        bylines = (
            person.first_text("name", "atom:name", "a10:name") or _own_text(person) for person in item.all(*names)
        )
        if found := list(filter(None, bylines)):
            return found
    return []


def _own_text(person: Element) -> str:
    return "" if person.all("name", "email", "uri", "atom:name", "atom:email", "atom:uri") else person.text


def _category(element: Element) -> str:
    attributes = element.attributes
    return attributes.get("label") or attributes.get("term") or element.text


def _images(item: Element) -> list[str]:
    """The item's pictures, best first: the widest of the full ones, then thumbnails."""
    media = item.all("media:content", "enclosure", "link", "atom:link")
    full = [
        (attributes.get("width", ""), address)
        for attributes in (element.attributes for element in media)
        if attributes.get("rel", "enclosure") == "enclosure"
        and (address := attributes.get("url") or attributes.get("href"))
        and is_picture(address, attributes.get("medium") or attributes.get("type", ""))
    ]
    full.sort(key=lambda picture: (len(picture[0]), picture[0]) if picture[0].isdecimal() else (0, ""), reverse=True)
    small = item.all("media:thumbnail", "image", "itunes:image")
    small += (thumbnail for element in media for thumbnail in element.all("media:thumbnail"))
    return [address for _, address in full] + [
        element.attributes.get("url") or element.attributes.get("href") or element.first_text("url") or element.text
        for element in small
    ]
