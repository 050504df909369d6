"""XML as news sites serve it: often compressed, ill-formed or cut short. lxml reads it.

An ill-formed document is repaired here first, as no library reads it both right and fast. With lxml's own recovery, an
unclosed <br> silently swallows every later entry, and a bare "&" turns the link ?p=1&a=2 into ?p=1=2. feedparser reads
both, but takes about eight times the CPU. No DTD reaches the parser, so an entity can neither load a file nor multiply.
"""

import gzip
import re
import zlib
from contextlib import suppress
from functools import lru_cache
from html import escape
from io import BytesIO
from urllib.parse import urljoin

from lxml import etree
from w3lib.encoding import html_to_unicode

from newsfinder import limits
from newsfinder.extract.text import decode_entities

Element = etree._Element

# Each pattern either matches, running to the end of the text if it must, or stops at the next "<". So time is linear.
COMMENT = r"<!--.*?(?:-->|\Z)"
_NAME = r"(?:[A-Za-z_][\w.-]{0,99}+:)?[A-Za-z_][\w.-]{0,99}+"
_MARKUP = re.compile(
    rf"""<!\[CDATA\[(.*?)(?:\]\]>|\Z)|{COMMENT}|<!DOCTYPE[^<>\[]*+\[.*?(?:\]\s*+>|\Z)|<\?[^<>]*+>"""
    rf"""|<(/?)({_NAME})((?:[^<>"]++|"[^<"]*+"|")*+)>""",
    re.DOTALL | re.ASCII,
)
_ATTRIBUTE = re.compile(rf"""({_NAME})(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S++)))?""", re.ASCII)
_DECLARATION = re.compile(r"\A\s*+<\?xml[^<>]*+>")
_CP1252_REFERENCE = re.compile(r"&#(?:1[2-5]\d|x[89]\w);")  # &#146; means ’, where XML says a control character
_FORBIDDEN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# These hold what they seem to hold even with no end tag. Any other such element is taken to be empty.
_ROOTS = frozenset({"rss", "rdf", "channel", "feed"})
_DEPTH = 200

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


def checked(text: str) -> str:
    """No field is larger than a whole page may be."""
    if len(text) > limits.PAGE_BYTES:
        raise ValueError(f"a field is longer than the limit of {limits.PAGE_BYTES:,} characters")
    return text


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


def read_tree(document: str, entry_names: tuple[str, ...]) -> tuple[Element, bool]:
    """An element that holds the whole document, and whether the document was cut off."""
    parser = etree.XMLParser(recover=True, huge_tree=True)  # `recover` allows prefixes that are not declared

    def parse(xml: str) -> Element:
        return etree.fromstring(f"<document>{xml}</document>".encode(errors="ignore"), parser)

    if document.count("<") <= limits.FEED_TAGS and not _CP1252_REFERENCE.search(document):
        root = parse(_DECLARATION.sub("", document, 1))
        if not parser.error_log.filter_from_fatals():
            return root, False
    repaired, cut_off = _repair(document, entry_names)
    return parse(_FORBIDDEN.sub("", repaired)), cut_off


def _repair(document: str, entry_names: tuple[str, ...]) -> tuple[str, bool]:
    """Escapes stray characters, quotes attributes, drops stray end tags, and ends each element that has no end."""
    pieces: list[str] = []
    open_tags: list[str] = []
    starts: list[int] = []  # where each open tag is in `pieces`

    def end(depth: int, *, by_tag: bool = False) -> None:
        while len(open_tags) > depth:
            tag, start = open_tags.pop(), starts.pop()
            if (by_tag and len(open_tags) == depth) or tag.rpartition(":")[2] in (*_ROOTS, *entry_names):
                pieces[start] = pieces[start][:-2] + ">"
                pieces.append(f"</{tag}>")

    position = 0
    for count, found in enumerate(_MARKUP.finditer(document)):
        if count > limits.FEED_TAGS:
            raise ValueError(f"more than the limit of {limits.FEED_TAGS:,} tags")
        cdata, slash, tag, source = found.groups("")
        pieces.append(escape(decode_entities(document[position : found.start()]) + cdata, quote=False))
        position, tag = found.end(), tag.lower()
        if tag in open_tags and (slash or (tag in entry_names and tag == open_tags[-1])):
            end(len(open_tags) - 1 - open_tags[::-1].index(tag), by_tag=True)
        if tag and not slash:
            values = {key.lower(): "".join(value) for key, *value in _ATTRIBUTE.findall(source, 0, 20_000)}
            quoted = "".join(f' {key}="{escape(decode_entities(value))}"' for key, value in values.items())
            if not source.endswith("/"):
                end(_DEPTH)
                open_tags.append(tag)
                starts.append(len(pieces))
            pieces.append(f"<{tag}{quoted}/>")
    cut_off = any(tag.rpartition(":")[2] in _ROOTS for tag in open_tags)
    end(0)
    return "".join(pieces), cut_off


def name(element: Element) -> str:
    """In lower case, with its usual prefix. Atom's elements have one only where the document gives them one."""
    return _name(element.tag, element.prefix)


@lru_cache(maxsize=1024)
def _name(tag: object, prefix: str | None) -> str:
    namespace, _, local = tag.lower().rpartition("}") if isinstance(tag, str) else ("", "", "")  # not a comment
    usual = _PREFIXES.get(namespace.partition("//")[2].removeprefix("www.").rstrip("/#"), prefix)
    return f"{usual.lower()}:{local}" if usual and (prefix or usual != "atom") else local


def markup(element: Element) -> str:
    """The XML between the element's tags."""
    source = etree.tostring(element, encoding="unicode", with_tail=False)
    return checked(source[source.index(">") + 1 : source.rindex("<")].strip())


def text(element: Element) -> str:
    """The element's text. Tags within it stay, since they are usually unescaped HTML."""
    if not len(element):
        return checked(element.text or "").strip()
    return decode_entities(re.sub(COMMENT, "", markup(element), flags=re.DOTALL)).strip()
