"""XML as news sites serve it: often compressed, ill-formed or cut short.

A recovering XML parser lets one fault, such as a bare "&" or an unclosed <br>, spoil every entry after it. Here a
fault stays in its own element. No DTD is read, so an entity can neither load a file nor multiply.
"""

import gzip
import re
import zlib
from collections import Counter
from contextlib import suppress
from io import BytesIO
from urllib.parse import urljoin

from w3lib.encoding import html_to_unicode

from newsfinder import limits
from newsfinder.extract.text import decode_entities

# Each pattern either matches, running to the end of the text if it must, or stops at the next "<". So time is linear.
CDATA = r"<!\[CDATA\[.*?(?:\]\]>|\Z)"
COMMENT = r"<!--.*?(?:-->|\Z)"
_DOCTYPE = r"<!DOCTYPE[^<>\[]*+\[.*?(?:\]\s*+>|\Z)"
_TAG = re.compile(
    rf"""{CDATA}|{COMMENT}|{_DOCTYPE}|<(/?)([A-Za-z_][\w:.-]*+)((?:[^<>"]++|"[^<"]*+"|")*+)>""",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""([\w:.-]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S++)))?""")
_SECTIONS = re.compile(rf"({CDATA})|{COMMENT}", re.DOTALL)
_ATTRIBUTES_CHARS = 20_000

# Feeds choose their own prefixes. These are the ones that elements go by here.
_PREFIXES = {
    "w3.org/2005/atom": "atom",
    "purl.org/atom/ns": "atom",
    "purl.org/dc/elements/1.1": "dc",
    "purl.org/dc/terms": "dcterms",
    "purl.org/rss/1.0": "",
    "purl.org/rss/1.0/modules/content": "content",
    "search.yahoo.com/mrss": "media",
    "georss.org/georss": "georss",
    "w3.org/2003/01/geo/wgs84_pos": "geo",
}


def document_text(data: bytes) -> str:
    """The text of a feed or sitemap, gzipped or not. ValueError if it is too large."""
    if data.startswith(b"\x1f\x8b"):
        data = _gunzip(data)
    if len(data) > limits.RESPONSE_BYTES:
        raise ValueError(f"larger than the limit of {limits.RESPONSE_BYTES:,} bytes")
    return html_to_unicode(None, data)[1]


def _gunzip(data: bytes) -> bytes:
    """As much as can be read, and little more than the limit."""
    out = BytesIO()
    with gzip.GzipFile(fileobj=BytesIO(data)) as file, suppress(EOFError, gzip.BadGzipFile, zlib.error):
        while out.tell() <= limits.RESPONSE_BYTES and (chunk := file.read1(2**20)):
            out.write(chunk)
    return out.getvalue()


def check_field(text: str) -> None:
    """No field is larger than a whole page may be."""
    if len(text) > limits.PAGE_BYTES:
        raise ValueError(f"a field is longer than the limit of {limits.PAGE_BYTES:,} characters")


def character_data(source: str) -> str:
    """What the source between two tags stands for. Tags within it stay, since they are usually unescaped HTML."""
    check_field(source)
    if "<!" not in source:
        return _unescape(source).strip()
    pieces = _SECTIONS.split(source)
    pieces[::2] = map(_unescape, pieces[::2])
    pieces[1::2] = (section[9:].removesuffix("]]>") if section else "" for section in pieces[1::2])
    return "".join(pieces).strip()


def _unescape(text: str) -> str:
    if "&" not in text:
        return text
    # Escaped HTML is mostly these three, and replacing is many times faster than matching.
    return decode_entities(text.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", '"'))


def absolute(address: str, base: str) -> str | None:
    """The address that an entry means, or None if it can't be one."""
    if not address or len(address) > limits.URL_CHARS:
        return None
    if "&" in address:
        address = decode_entities(address)  # escaped twice, or within CDATA
    if address.startswith(("https://", "http://")) and address.isprintable():
        return address
    try:
        return urljoin(base, address)
    except ValueError:
        return None


class Element:
    """An element, named in lower case with its usual prefix. One that never ends has no text: it may be cut short."""

    __slots__ = ("_attributes", "_document", "children", "end", "name", "start")

    def __init__(self, name: str, attributes: str, document: str, start: int) -> None:
        self.name = name
        self.children: list[Element] = []
        self.start = self.end = start
        self._attributes = attributes
        self._document = document

    @property
    def source(self) -> str:
        return self._document[self.start : self.end]

    @property
    def text(self) -> str:
        return character_data(self.source)

    @property
    def attributes(self) -> dict[str, str]:
        return _attributes(self._attributes) if self._attributes else {}

    def all(self, *names: str) -> list["Element"]:
        """The children with these names, in the order of the names."""
        return [child for name in names for child in self.children if child.name == name]

    def first_text(self, *names: str) -> str:
        return next((text for child in self.all(*names) if (text := child.text)), "")


def _attributes(source: str) -> dict[str, str]:
    pairs = _ATTRIBUTE.findall(source, 0, _ATTRIBUTES_CHARS)
    return {name.lower(): decode_entities(double or single or bare).strip() for name, double, single, bare in pairs}


def read_tree(document: str, entry_names: tuple[str, ...]) -> tuple[Element, list[Element]]:
    """The document as a tree, and its entries in order."""
    root = Element("", "", document, 0)
    entries: list[Element] = []
    stack, open_tags = [("", root)], Counter[str]()
    entry_depth = 0  # where the open entry is on the stack
    prefixes: dict[str, str] = {}

    def close(tag: str) -> Element:
        """What an unclosed element seemed to hold passes to the one that is closed around it."""
        nonlocal entry_depth
        strays: list[Element] = []
        while True:
            name, element = stack.pop()
            open_tags[name] -= 1
            if name == tag or len(stack) == entry_depth:
                element.children += reversed(strays)
                strays = []
            else:
                strays += reversed(element.children)
                element.children = []
            if len(stack) == entry_depth:
                entry_depth = 0
            if name == tag:
                return element

    for count, found in enumerate(_TAG.finditer(document)):
        if count > limits.FEED_TAGS:
            raise ValueError(f"more than the limit of {limits.FEED_TAGS:,} tags")
        slash, tag, attributes = found.groups()
        if not tag:
            continue
        tag = tag.lower()
        if slash:
            if open_tags.get(tag):
                close(tag).end = found.start()
            continue
        element = Element(_name(tag, attributes, prefixes), attributes, document, found.end())
        is_empty = attributes.endswith("/")
        if element.name in entry_names:
            if entry_depth and entry_depth == len(stack) - 1:
                close(stack[-1][0])  # the entry before has no end tag
            if not entry_depth:
                entries.append(element)
                entry_depth = 0 if is_empty else len(stack)
        stack[-1][1].children.append(element)
        if not is_empty:
            stack.append((tag, element))
            open_tags[tag] += 1
    return root, entries


def _name(tag: str, attributes: str, prefixes: dict[str, str]) -> str:
    prefix, _, local = tag.rpartition(":")
    if "xmlns" in attributes:
        for name, value in _attributes(attributes).items():
            namespace = value.lower().partition("//")[2].removeprefix("www.").rstrip("/#")
            if name.startswith("xmlns:") and namespace in _PREFIXES:
                prefixes[name[6:]] = _PREFIXES[namespace]
            elif name == "xmlns" and not prefix and _PREFIXES.get(namespace, "atom") != "atom":
                prefix = _PREFIXES[namespace]
    prefix = prefixes.get(prefix, prefix)
    return f"{prefix}:{local}" if prefix else local
