"""The one parse of a page's HTML, refused beforehand where it would take too long."""

import re

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from newsfinder import limits

# The parser's time grows with the square of the depth. Up to this many tags that is a tenth of a second at worst,
# so usual pages are spared the scan.
_FEW_TAGS = 8_000
_FEW_STYLES = 400
_DEEP = " > ".join("*" * 100)

_STYLES = frozenset(b"b big code em font i nobr s small strike strong tt u".split())
_STYLE_TAG = re.compile(rb"<(?:%b)\s" % b"|".join(sorted(_STYLES)), re.IGNORECASE)
_INLINE = _STYLES | {b"span", b"label", b"sub", b"sup"}
# Tags that have no end, or that the next of their kind ends.
_FLAT = frozenset(
    b"a area base body br col colgroup dd dt embed head hr html img input li link meta optgroup option p param source"
    b" tbody td tfoot th thead tr track wbr".split()
)
_TAG = re.compile(
    rb"<!--.*?(?:-->|\Z)|<(script|style|textarea|title)\b.*?(?:</\1|\Z)|<(/?)([a-z][^\s/<>]*+)([^<>]*+)",
    re.IGNORECASE | re.DOTALL,
)


def parse_html(html: bytes | str) -> LexborHTMLParser:
    """Bytes are decoded as the document declares. Raises ValueError past PAGE_BYTES or HTML_NESTING."""
    data = html.encode(errors="replace") if isinstance(html, str) else html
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


def _check_nesting(data: bytes) -> None:
    """Follows the open tags roughly as the parser will, in one pass."""
    stack: list[bytes] = []
    opened: dict[bytes, int] = {}
    styles: dict[bytes, list[bytes]] = {}  # the parser opens each unclosed style again in every later block
    unclosed: set[bytes] = set()
    reopened = 0
    for match in _TAG.finditer(data.replace(b"\0", b"")):  # less its zeros, UTF-16 markup is ASCII
        _, closing, name, attributes = match.groups()
        name = (name or b"br").lower()
        if name in (b"td", b"th"):
            unclosed.clear()
        if name in _FLAT or (attributes.endswith(b"/") and opened.get(b"svg")):
            pass
        elif not closing:
            stack.append(name)
            opened[name] = opened.get(name, 0) + 1
            if name in _STYLES:
                styles.setdefault(name, []).append(name + attributes)
                unclosed.add(name + attributes)
        else:
            if styles.get(name):
                unclosed.discard(styles[name].pop())
            while opened.get(name) and (name not in _INLINE or stack[-1] in _INLINE):
                opened[last := stack.pop()] -= 1
                if last == name:
                    break
        reopened += len(unclosed) * (name not in _INLINE)
        if len(stack) > limits.HTML_NESTING or reopened > len(data) + 100 * limits.HTML_NESTING:
            raise ValueError(f"the page's HTML is nested deeper than the limit of {limits.HTML_NESTING:,} elements")
