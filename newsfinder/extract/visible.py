"""All the text that a page shows, as lines, and the links in it."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from newsfinder import limits
from newsfinder.errors import InputError
from newsfinder.extract.markup import parse_html
from newsfinder.urls import clean_url

_UNSEEN = re.compile("head|title|script|style|noscript|template|svg|canvas|iframe|object|audio|video|datalist")
_BLOCKS = re.compile(
    "address|article|aside|blockquote|br|caption|d[dlt]|details|dialog|div|fieldset|figcaption|figure|footer|form"
    "|h[1-6r]|header|legend|li|main|nav|[ou]l|option|p|pre|section|summary|table|tr"
)
_CELLS = frozenset(("td", "th"))
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
# A class or id that names a widget which moves by itself. Not "clock" alone in a longer name: icons are called so.
_TICKING = re.compile(
    r"(?:^|\s)(?:(?:live|site|digital)?[-_]?clock|countdown|(?:current|server|local)[-_]?(?:date|time|datetime)"
    r"|todays?[-_]?date|(?:hits?|visitors?|visits?|views?)[-_]?count(?:er)?)(?:\s|$)",
    re.IGNORECASE,
)
_WIDGET_CHARS = 80
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x9f\xad\u200b\u2060\ufeff\ud800-\udfff]")


@dataclass(slots=True)
class Visible:
    title: str = ""
    headings: list[str] = field(default_factory=list)  # the h1s
    lines: list[str] = field(default_factory=list)
    links: dict[str, str] = field(default_factory=dict)  # address -> text


def check_selector(selector: str) -> None:
    try:
        LexborHTMLParser("").css(selector)
    except (SelectolaxError, ValueError):
        raise InputError(f"{selector!r} is not a CSS selector, such as main, #notices or table.agendas") from None


def read_plain(text: str) -> Visible:
    return Visible(lines=_lines(text))


def read_html(html: bytes | str, url: str, selector: str | None = None) -> Visible:
    """With a `selector`, only what it matches gives lines and links. ValueError past the limits of a page."""
    tree = parse_html(html)
    base = tree.css_first("base[href]")
    base_url = (base and clean_url(base.attributes.get("href") or "", url)) or url
    anchors: list[LexborNode] = []
    text = "\n".join("".join(_pieces(root, anchors)) for root in _outermost(tree.css(selector or "body")))
    links: dict[str, str] = {}
    for anchor in islice(anchors, limits.PAGE_LINKS):
        href = anchor.attributes.get("href") or "#"
        if not href.startswith("#") and (address := clean_url(href, base_url)):
            links[address] = links.get(address) or _one_line(anchor.text())[:300]
    title = tree.css_first("title")
    headings = [_one_line(heading.text()) for heading in tree.css("h1")[:5]]
    return Visible(_one_line(title.text()) if title else "", headings, _lines(text), links)


def _outermost(nodes: list[LexborNode]) -> Iterator[LexborNode]:
    matched = {node.mem_id for node in nodes}
    for node in nodes:
        ancestor = node.parent
        while ancestor and ancestor.mem_id not in matched:
            ancestor = ancestor.parent
        if not ancestor:
            yield node


def _pieces(root: LexborNode, anchors: list[LexborNode]) -> Iterator[str]:
    """The text under `root`, with a newline at the edges of each block. Adds the links that it passes to `anchors`."""
    waiting: list[tuple[LexborNode | str, bool]] = [(root, False)]
    while waiting:
        node, preformatted = waiting.pop()
        if isinstance(node, str):
            yield node
        elif node.is_text_node:
            text = node.text_content or ""
            yield text if preformatted else re.sub(r"\s+", " ", text)
        elif node.is_element_node and not _is_unseen(node):
            edge = "\n" if _BLOCKS.fullmatch(node.tag or "") else " " if node.tag in _CELLS else ""
            if node.tag == "a":
                anchors.append(node)
            yield edge
            waiting.append((edge, False))
            children = list(node.iter(include_text=True))
            waiting.extend((child, preformatted or node.tag == "pre") for child in reversed(children))


def _is_unseen(node: LexborNode) -> bool:
    if _UNSEEN.fullmatch(node.tag or ""):
        return True
    attributes = node.attributes
    if node.tag == "body" or not attributes:  # some pages hide the body until their scripts have run
        return False
    if attributes.get("hidden", "until-found") != "until-found" or _HIDDEN_STYLE.search(attributes.get("style") or ""):
        return True
    names = f"{attributes.get('id') or ''} {attributes.get('class') or ''}"
    return bool(_TICKING.search(names)) and len(node.text(strip=True)) <= _WIDGET_CHARS


def _one_line(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def _lines(text: str) -> list[str]:
    return [line for line in map(_one_line, text.splitlines()) if line]
