"""A page as a reader meets it: lines of text, in nested boxes. One walk of the tree serves all later rules."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from selectolax.lexbor import LexborNode

from newsfinder.extract.platforms import pattern_for
from newsfinder.extract.roles import TAG_ROLES, Role, role_of
from newsfinder.extract.text import one_line

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})

_SILENT = frozenset(
    "-comment area audio button canvas embed head iframe img input link map meta noscript object rp rt script select"
    " source style svg template textarea title video wbr".split()
)
_INLINE = frozenset(
    "a abbr acronym b bdi bdo big cite code data del dfn em font i ins kbd mark nobr q ruby s samp small span strike"
    " strong sub sup time tt u var".split()
)
_MENUS = frozenset({"nav", "ul"})
_TELLING = frozenset({"id", "role", "itemprop", "data-testid", "hidden", "style"})
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_HIDDEN_CLASS = re.compile(
    r"(?:^| )(?:hidden|hide|d-none|sr-only|screen-reader-text|visually-?hidden)(?: |$)(?!.*(?:md|lg|xl)[:-])"
)
_WITHHELD = pattern_for("withheld")
_NAMES_READ = 400  # characters; longer lists are utility classes


@dataclass(slots=True, eq=False)
class Box:
    """An element that breaks the line. It holds the lines from `start` up to `end`."""

    node: LexborNode
    tag: str
    names: str  # its class, id, role and itemprop
    role: Role
    parent: "Box | None"
    start: int
    end: int = 0

    def lineage(self) -> Iterator["Box"]:
        """Itself, and then the boxes around it."""
        box: Box | None = self
        while box:
            yield box
            box = box.parent


@dataclass(slots=True, eq=False)
class Line:
    text: str
    linked: float  # the share of it that is inside links
    box: Box
    index: int


@dataclass(slots=True)
class Layout:
    lines: list[Line]
    boxes: list[Box]  # those that hold text, each after the boxes inside it
    withheld: bool  # a paywall hides some text, which is left unread

    def text(self, box: Box) -> str:
        return " ".join(line.text for line in self.lines[box.start : box.end])


def lay_out(root: LexborNode) -> Layout:
    lines: list[Line] = []
    boxes: list[Box] = []
    parts: list[str] = []
    linked, withheld = 0, False
    box = Box(root, "body", "", Role.PLAIN, None, 0)

    def end_line() -> None:
        nonlocal linked
        if text := one_line("".join(parts)):
            lines.append(Line(text, min(linked / len(text), 1.0), box, len(lines)))
        parts.clear()
        linked = 0

    # No recursion: pages nest deeper than Python's stack. An entry holds children, "is a box" and "is in a link".
    stack = [(root.iter(True), True, False)]
    while stack:
        children, is_box, in_link = stack[-1]
        for node in children:
            tag = node.tag or ""
            if tag == "-text":
                text = node.text_content or ""
                if parts or not text.isspace():
                    parts.append(text)
                    linked += len(" ".join(text.split())) if in_link else 0
            elif tag in _SILENT:
                pass
            elif node.first_child is None:
                if parts and tag not in _INLINE:
                    end_line()
            elif tag in _INLINE and tag != "span":
                stack.append((node.iter(True), False, in_link or (tag == "a" and "href" in node.attrs)))
                break
            else:
                names, role, hidden = _describe(tag, node.attributes)
                if hidden and _WITHHELD.search(names) and node.css_first("p"):
                    withheld = True
                    continue
                if (hidden and tag == "span") or (tag in _MENUS and _is_menu(node, role, box)):
                    continue
                # A span with a role of its own, such as a caption, stands apart unless it is within a sentence.
                opens = tag != "span" or (role is not None and not parts)
                if opens:
                    if parts:
                        end_line()
                    box = Box(node, tag, names, role or Role.PLAIN, box, len(lines))
                stack.append((node.iter(True), opens, in_link))
                break
        else:
            stack.pop()
            if is_box:
                if parts:
                    end_line()
                box.end = len(lines)
                if box.end > box.start or not stack:
                    boxes.append(box)
                box = box.parent or box
    return Layout(lines, boxes, withheld)


def _is_menu(node: LexborNode, role: Role | None, around: Box) -> bool:
    """Menus are half of many pages, and no rule needs them. One that was left unclosed may hold the story, though."""
    in_menu = around.role is Role.BOILERPLATE and (around.tag in ("li", "footer") or "nav" in around.names)
    return (role is Role.BOILERPLATE or in_menu) and node.css_first("h1, p, time, [class*=byline]") is None


def _describe(tag: str, attributes: dict[str, str | None]) -> tuple[str, Role | None, bool]:
    """An element's names, its role if it has one, and whether it is out of sight."""
    names = attributes.get("class") or ""
    if not _TELLING.isdisjoint(attributes):
        get = attributes.get
        # A heading's id is made from its words, which say nothing of its role.
        others = (None if tag in HEADINGS else get("id"), get("role"), get("itemprop"), get("data-testid"))
        names = " ".join(filter(None, (names, *others)))
        if "hidden" in attributes or _HIDDEN_STYLE.search(get("style") or ""):
            return names[:_NAMES_READ], Role.BOILERPLATE, True
    return _by_names(tag, names[:_NAMES_READ])


@lru_cache(maxsize=4096)
def _by_names(tag: str, names: str) -> tuple[str, Role | None, bool]:
    if "-" in tag:  # a custom element is named for what it is
        names += f" {tag}"
    if _HIDDEN_CLASS.search(names):
        return names, Role.BOILERPLATE, True
    return names, max(role_of(names), TAG_ROLES.get(tag, Role.PLAIN)) or None, False
