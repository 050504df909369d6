"""The one parse of a page's HTML, refused beforehand where it would take too long."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from newsfinder import limits

# The parser's time grows with the square of the depth. Up to this many tags that is a tenth of a second at worst,
# so usual pages are spared the scan.
_FEW_TAGS = 8_000
_FEW_STYLES = 400
_DEEP = " > ".join("*" * 100)

_STYLES = frozenset(b"b big code em font i nobr s small strike strong tt u".split())
_STYLE_TAG = re.compile(rb"<(?=[bcefinstuB-U])(?i:%b)\s" % b"|".join(sorted(_STYLES)))
_INLINE = _STYLES | {b"span", b"label", b"sub", b"sup"}
_NO_END = frozenset(
    b"area base body br col colgroup embed head hr html img input link meta optgroup option param source tbody tfoot"
    b" thead tr track wbr a".split()
)
_ENDED_BY_NEXT = {b"li": b"li", b"td": b"td", b"th": b"td", b"dd": b"dd", b"dt": b"dd"}
_CLOSED = re.compile(rb"</(?:body|html)", re.IGNORECASE)
_TAG = re.compile(
    rb"<!--.*?(?:-->|\Z)|<(script|style|textarea|title)\b.*?(?:</\1|\Z)|<(/?)([a-z][^\s/<>]*+)([^<>]*+)",
    re.IGNORECASE | re.DOTALL,
)


def parse_html(html: bytes | str) -> LexborHTMLParser:
    """Bytes are decoded as the document declares. Raises ValueError past PAGE_BYTES or HTML_NESTING."""
    data = _encoded(html)
    if len(data) > limits.PAGE_BYTES:
        raise ValueError(f"the page is larger than the limit of {limits.PAGE_BYTES // 2**20} MB")
    tags = data.count(b"<")
    risky = tags > _FEW_TAGS or (tags > limits.HTML_NESTING and len(_STYLE_TAG.findall(data)) > _FEW_STYLES)
    if risky:
        _check_nesting(data)
    tree = LexborHTMLParser(data, encoding=not isinstance(html, str), options=LexborDocumentOptions.WO_EVENTS)
    if not risky and tags > limits.HTML_NESTING and tree.css_first(_DEEP):
        _check_nesting(data)
    return tree


def _encoded(html: bytes | str) -> bytes:
    return html.encode(errors="replace") if isinstance(html, str) else html


def ancestors(node: LexborNode | None) -> Iterator[LexborNode]:
    """The element, and then those around it within <body>."""
    while node and node.tag not in ("body", "html"):
        yield node
        node = node.parent


def breaks_off(html: bytes | str) -> bool:
    """Does the markup stop with elements left open, or in the middle of a sentence? HTML needs no closing </html>."""
    if _CLOSED.search(_encoded(html[-2000:])) or b"</html>" in (data := _encoded(html)) or b"\0" in data[:4]:
        return False
    unclosed = any(data.count(b"<" + tag) > data.count(b"</" + tag) for tag in (b"div", b"article", b"main"))
    return unclosed or not data.rstrip().endswith((b">", b".")) or data.count(b"<p>") == data.count(b"</p>") + 1 > 1


class _OpenTags:
    """The open elements, followed roughly as the parser will."""

    def __init__(self) -> None:
        self.depth = 0
        self._blocks = [b""]
        self._inlines = [0]  # how many are open directly in each block
        self._open: Counter[bytes] = Counter()

    def start(self, name: bytes, *, self_closed: bool) -> None:
        if self_closed and self._open[b"svg"]:
            return
        if name in _INLINE:
            self._inlines[-1] += 1
        else:
            while self._blocks[-1] in (b"p", _ENDED_BY_NEXT.get(name)):
                self._pop()
            self._blocks.append(_ENDED_BY_NEXT.get(name, name))
            self._inlines.append(0)
            self._open[self._blocks[-1]] += 1
        self.depth += 1

    def end(self, name: bytes) -> None:
        name = _ENDED_BY_NEXT.get(name, name)
        if name in _INLINE and self._inlines[-1]:
            self._inlines[-1] -= 1
            self.depth -= 1
        while self._open[name] and self._pop() != name:
            pass

    def _pop(self) -> bytes:
        name = self._blocks.pop()
        self._open[name] -= 1
        self.depth -= 1 + self._inlines.pop()
        return name


def _check_nesting(data: bytes) -> None:
    tags = _OpenTags()
    # The parser opens each unclosed style again in every later block of the same table cell.
    styles: defaultdict[bytes, list[bytes]] = defaultdict(list)
    unclosed: set[bytes] = set()
    reopened = 0
    for match in _TAG.finditer(data.replace(b"\0", b"")):  # less its zeros, UTF-16 markup is ASCII
        _, closing, name, attributes = match.groups()
        if not name or (name := name.lower()) in _NO_END:
            continue
        if closing:
            tags.end(name)
            if name in _STYLES and styles[name]:
                unclosed.discard(styles[name].pop())
            continue
        tags.start(name, self_closed=attributes.endswith(b"/"))
        if name in _STYLES:
            styles[name].append(name + attributes)
            unclosed.add(name + attributes)
        elif name in (b"td", b"th"):
            unclosed.clear()
        elif name not in _INLINE:
            reopened += len(unclosed)
        if tags.depth > limits.HTML_NESTING or reopened > len(data) + 100 * limits.HTML_NESTING:
            raise ValueError(f"the page's HTML is nested deeper than the limit of {limits.HTML_NESTING:,} elements")
