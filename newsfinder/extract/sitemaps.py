"""Sitemaps: lists of pages or of other sitemaps, as XML, text or a feed, with Google's news fields."""

import re
from collections.abc import Iterator
from datetime import UTC, tzinfo

from newsfinder import limits
from newsfinder.extract.dates import parse_date
from newsfinder.extract.feeds import NotAFeed, read_feed
from newsfinder.extract.loose_xml import COMMENT, absolute, checked, document_text
from newsfinder.extract.text import decode_entities, language_code, plain
from newsfinder.items import Link, Sitemap

_CDATA = r"<!\[CDATA\[.*?(?:\]\]>|\Z)"
_SECTIONS = re.compile(rf"({_CDATA})|{COMMENT}", re.DOTALL)
_PREFIX = r"(?:[\w.-]++:)?+"
_ROOT = re.compile(
    rf"{COMMENT}|<{_PREFIX}(urlset|sitemapindex|url|sitemap|html|body|rss|feed|rdf|channel)[\s>/]",
    re.IGNORECASE | re.DOTALL,
)
# A sitemap is long and flat, so no tree is built: one pass picks out where entries and their extensions start and
# end, and the fields that are wanted. This takes half the CPU of lxml's iterparse.
_PART = re.compile(
    rf"<({_PREFIX})(?:(loc|lastmod|publication_date|title|language|keywords)(?:\s[^<>]*+)?>"
    rf"([^<]*+(?:(?:{_CDATA}|{COMMENT}|<(?![\w/!])|</?(?:i|b|em|strong)>)[^<]*+)*+)(</)?"
    rf"|(url|sitemap|image|video|pagemap)(?:\s[^<>]*+)?(?<!/)>)"
    rf"|</{_PREFIX}(image|video|pagemap)>|{COMMENT}|{_CDATA}",
    re.IGNORECASE | re.DOTALL | re.ASCII,
)
_END = re.compile(
    rf"</{_PREFIX}(?:urlset|sitemapindex)\s*+>|<{_PREFIX}(?:urlset|sitemapindex)\b[^<>]*/>", re.IGNORECASE
)
_EXTENSIONS = ("image:", "video:")
_KEYWORDS = 30
_LINE = re.compile(r"(?<![^\r\n])[ \t\ufeff]*+(https?://[^\s<>]++)[ \t]*+(?![^\r\n])", re.IGNORECASE)


class NotASitemap(ValueError):
    """The reply is something else, such as a web page."""


def parse_sitemap(data: bytes, url: str, *, zone: tzinfo = UTC) -> Sitemap:
    """The entries of the sitemap at `url`, in file order.

    `zone` is for dates that name none. Raises NotASitemap, or a plain ValueError past a limit.
    """
    return read_sitemap(data, url, zone=zone)[0]


def read_sitemap(data: bytes, url: str, *, zone: tzinfo = UTC) -> tuple[Sitemap, bool]:
    """As `parse_sitemap`, and whether the file ends too early, so that entries may be missing."""
    document = document_text(data)
    root = next((found for found in _ROOT.finditer(document) if found[1]), None)
    name = root[1].lower() if root else ""
    if root and name in ("urlset", "sitemapindex", "url", "sitemap"):
        links = [link for fields in _entries(document, root.start()) if (link := _link(fields, url, zone))]
        is_whole = name in ("url", "sitemap") or _END.search(document[-2000:]) or _END.search(document)
        return Sitemap(name.startswith("sitemap"), links), not is_whole
    if not root and (links := _text_links(document)):
        return Sitemap(False, links), False
    try:
        feed = read_feed(data, url, zone=zone)
    except NotAFeed:
        raise NotASitemap("not a sitemap") from None
    return Sitemap(False, [link for link in feed.links if link.url]), feed.cut_off


def _check_count(count: int) -> None:
    if count > limits.SITEMAP_ENTRIES:
        raise ValueError(f"more than the limit of {limits.SITEMAP_ENTRIES:,} entries")


def _text_links(document: str) -> list[Link]:
    links = []
    for found in _LINE.finditer(document):
        links.append(Link(found[1]))
        _check_count(len(links))
    return links


def _entries(document: str, start: int) -> Iterator[dict[str, str]]:
    """The source of each entry's fields, by name."""
    count = 0
    fields: dict[str, str] = {}
    extension = ""  # "image:" within an <image>, whose <loc> and <title> are not the page's
    for found in _PART.finditer(document, start):
        prefix, field, value, whole, opened, closed = found.groups()
        if whole:
            owner = prefix if prefix in _EXTENSIONS else extension
            fields.setdefault(owner + field.lower(), value)
        elif opened and opened.lower() in ("url", "sitemap"):
            if prefix not in _EXTENSIONS:
                yield fields
                count, fields, extension = count + 1, {}, ""
                _check_count(count)
        elif opened or closed:
            extension = f"{opened.lower()}:" if opened else ""
    yield fields


def _link(fields: dict[str, str], base: str, zone: tzinfo) -> Link | None:
    if not (address := absolute(_text(fields.pop("loc", "")), base)):
        return None
    link = Link(address)
    if "lastmod" in fields and (when := parse_date(_text(fields.pop("lastmod")), zone)):
        link.modified, link.day_only = when
    if not fields:
        return link
    text = {name: _text(value) for name, value in fields.items()}
    if "publication_date" in text and (when := parse_date(text["publication_date"], zone)):
        link.published, link.day_only = when
    link.title = plain(text.get("title", "")) or None
    link.language = language_code(text.get("language", ""))
    link.image = absolute(text.get("image:loc", ""), base)
    if "keywords" in text:
        link.categories = list(filter(None, map(plain, text["keywords"].split(",", _KEYWORDS)[:_KEYWORDS])))
    return link


def _text(source: str) -> str:
    if "<!" not in checked(source):
        return (decode_entities(source) if "&" in source else source).strip()
    pieces = _SECTIONS.split(source)
    pieces[::2] = map(decode_entities, pieces[::2])
    pieces[1::2] = (section[9:].removesuffix("]]>") if section else "" for section in pieces[1::2])
    return "".join(pieces).strip()
