"""A page as a reader meets it: lines of text, in nested boxes. One walk of the tree serves all later rules."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from newsfinder.extract.platforms import pattern_for
from newsfinder.extract.roles import Role, role_of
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
_EMBEDS = frozenset({"img", "input"})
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
    parent: "Box | None"
    depth: int
    start: int
    end: int = 0
    names: str = ""  # its class, id, role and itemprop
    hidden: bool = False
    embeds: frozenset[str] = frozenset()  # "img", "input" and the types of its inputs, if it holds any

    @property
    def role(self) -> Role:
        """Worked out when asked for, as most boxes are far from the story."""
        return Role.BOILERPLATE if self.hidden else role_of(self.names, self.tag)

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
    href: str  # of its first link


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
    linked, href, withheld = 0, "", False
    box = Box(root, "body", None, 0, 0)

    def end_line() -> None:
        nonlocal linked, href
        if text := one_line("".join(parts)):
            lines.append(Line(text, linked and min(linked / len(text), 1.0), box, len(lines), href))
        parts.clear()
        linked, href = 0, ""

    # No recursion: pages nest deeper than Python's stack. An entry holds children, "is a box" and its link's address.
    stack: list[tuple[Iterator[LexborNode], bool, str | None]] = [(root.iter(True), True, None)]
    while stack:
        children, is_box, in_link = stack[-1]
        for node in children:
            tag = node.tag or ""
            if tag == "-text":
                text = node.text_content or ""
                if parts or not text.isspace():
                    parts.append(text)
                    if in_link is not None:
                        linked, href = linked + len(" ".join(text.split())), href or in_link
            elif tag in _SILENT:
                if tag in _EMBEDS:
                    box.embeds |= {tag, (node.attrs.get("type") or "").lower()} if tag == "input" else {tag}
            elif node.first_child is None:
                if parts and tag not in _INLINE:
                    end_line()
            elif tag == "span":
                names, hidden = _describe(tag, node.attributes)
                if hidden:
                    withheld |= _is_withheld(node, names)
                    continue
                # With a role of its own, such as a caption's, it stands apart unless it is within a sentence.
                if opens := not parts and bool(names and role_of(names)):
                    box = Box(node, tag, box, len(stack), len(lines))
                stack.append((node.iter(True), opens, in_link))
                break
            elif tag in _INLINE:
                stack.append((node.iter(True), False, node.attrs.get("href", in_link) if tag == "a" else in_link))
                break
            elif not (tag in _MENUS and _is_menu(node, box)):
                if parts:
                    end_line()
                box = Box(node, tag, box, len(stack), len(lines))
                stack.append((node.iter(True), True, in_link))
                break
        else:
            stack.pop()
            if not is_box:
                continue
            if parts:
                end_line()
            box.end, outer = len(lines), box.parent
            if outer is None:
                break
            if box.end > box.start:  # many boxes hold no text, and their names need no reading
                box.names, box.hidden = _describe(box.tag, box.node.attributes)
                boxes.append(box)
                if box.hidden and _is_withheld(box.node, box.names):
                    withheld = True
                    del lines[box.start :]
                    while boxes and boxes[-1].start >= box.start:
                        boxes.pop()
            if box.embeds:
                outer.embeds |= box.embeds
            box = outer
    return Layout(lines, [*boxes, box], withheld)


def _is_withheld(hidden: LexborNode, names: str) -> bool:
    return bool(_WITHHELD.search(names) and hidden.css_first("p"))


def _is_menu(node: LexborNode, around: Box) -> bool:
    """Menus are half of many pages, and no rule needs them. One that was left unclosed may hold the story, though."""
    names, hidden = _describe(tag := node.tag or "", node.attributes)
    is_named = hidden or around.tag == "footer" or role_of(names, tag) is Role.BOILERPLATE
    return is_named and node.css_first("h1, p, time, [class*=byline]") is None


def _describe(tag: str, attributes: dict[str, str | None]) -> tuple[str, bool]:
    """An element's names, and whether it is out of sight."""
    names, hidden = attributes.get("class") or "", False
    if not _TELLING.isdisjoint(attributes):
        get = attributes.get
        # A heading's id is made from its words, which say nothing of its role.
        others = (None if tag in HEADINGS else get("id"), get("role"), get("itemprop"), get("data-testid"))
        names = " ".join(filter(None, (names, *others)))
        hidden = "hidden" in attributes or bool(_HIDDEN_STYLE.search(get("style") or ""))
    names = names[:_NAMES_READ]
    if "-" in tag:  # a custom element is named for what it is
        names += f" {tag}"
    may_hide = "hid" in names or "d-none" in names or "sr-" in names or "reader" in names  # quicker than the search
    return names, hidden or (may_hide and bool(_HIDDEN_CLASS.search(names)))
