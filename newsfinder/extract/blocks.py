"""A page's prose in blocks, and what the boxes around a block say of it. The story is one or more of these blocks."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from newsfinder.extract.layout import HEADINGS, Box, Layout, Line
from newsfinder.extract.roles import Role

_PARAGRAPHS = HEADINGS | {"p", "li", "ul", "ol", "dl", "dd", "dt", "blockquote", "pre", "span"}
_ROWS = frozenset({"tr", "tbody", "table"})
_SENTENCE_END = re.compile(r"[.!?…。！？:][\"”’»')\]]*$")
_FIELDS = "input[type=email], input[type=tel], input[name*=mail i]"
_HOST = re.compile(r"\s*(?:https?:)?//(?:www\.)?([^/?#]*)", re.IGNORECASE)
_POST = "blockquote.twitter-tweet"
_ROLE_MARKS = {role: frozenset([role.name.lower()] if role else []) for role in Role}
_NONE: frozenset[str] = frozenset()

HARMLESS = frozenset({"body", "quotation", "article"})  # the marks that a part of the story may well have

Known = dict[Box, frozenset[str]]  # the marks of boxes


@dataclass(slots=True, eq=False)
class Block:
    """The lines of prose that stand in one box and are marked up alike."""

    holder: Box
    lines: list[Line] = field(default_factory=list)
    prose: float = 0


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-5:]))


def prose_of(line: Line) -> float:
    """How much prose a line holds, in characters."""
    length = len(line.text) * (1 - line.linked)
    if length < 25 or line.linked > 0.6 or line.box.tag in HEADINGS:
        return 0
    return (length - 15) * (1 if ends_sentence(line.text) else 0.4)


def stays_on_site(href: str, url: str) -> bool:
    """A guide to shops or events has linked headings as a list of stories does, but they lead to other sites."""
    target, own = _HOST.match(href), _HOST.match(url)
    hosts = sorted((f".{found[1].lower()}" for found in (target, own) if found), key=len)
    return not target or hosts[-1].endswith(hosts[0])


def leads_to_story(line: Line, url: str) -> bool:
    """Is the line a linked headline?"""
    is_headline = line.linked >= 0.9 and (len(line.text) >= 25 or line.box.tag in HEADINGS)
    return is_headline and "#" not in line.href and stays_on_site(line.href, url)


def lineages(boxes: Iterable[Box]) -> Known:
    """The boxes and all around them, nearest first. Their marks count for nothing: sites call a wrapper anything."""
    known: Known = {}
    for box in boxes:
        for outer in box.lineage():
            if outer in known:
                break
            known[outer] = _NONE
    return known


class Marks:
    """Says what kinds of box, such as "comments" or "teaser", stand around a line."""

    def __init__(self, layout: Layout, url: str) -> None:
        self._lines, self._url = layout.lines, url
        self._known: Known = {}

    def up_to(self, box: Box, around: Known) -> frozenset[str]:
        """Of the box and those around it, short of the ones in `around`, which also remembers the answers."""
        path, outer = [], box
        while outer not in around and outer.parent:
            path.append(outer)
            outer = outer.parent
        found = around.get(outer, _NONE)
        for inner in reversed(path):
            found = around[inner] = found | own if (own := self.of(inner)) else found
        return found

    def of(self, box: Box) -> frozenset[str]:
        if (known := self._known.get(box)) is None:
            role = box.role
            shape = self._shape(box) if box.tag != "p" and role < Role.COMMENTS else None
            # A quoted post is part of the story, though its wrapper may be named for a video.
            is_post = role is Role.DETAIL and box.end - box.start < 9 and box.node.css_first(_POST)
            named = _NONE if is_post else _ROLE_MARKS[role]
            known = self._known[box] = named | {shape} if shape else named
        return known

    def _shape(self, box: Box) -> str | None:
        node, size = box.node, box.end - box.start
        if box.tag == "blockquote":
            return "quotation"
        if box.tag == "figure" and not node.css_first("table, blockquote"):
            return "picture"
        if size <= 7 and box.tag not in _ROWS and box.tag not in ("ul", "ol"):
            lines = self._lines[box.start : box.end]
            paragraphs = sum(len(line.text) > 60 and line.linked < 0.6 for line in lines)
            if size > 1 and paragraphs < 2 and any(leads_to_story(line, self._url) for line in lines[:3]):
                return "teaser"
            if sum(len(line.text) for line in lines) < 400:
                if size > 1 and "input" in box.embeds and node.css_first(_FIELDS):
                    return "prompt"
                if size <= 3 and paragraphs < 2 and box.tag == "div" and "img" in box.embeds:
                    return "picture"
        return "article" if box.tag == "article" else None


def find_blocks(lines: list[Line], marks: Marks) -> list[Block]:
    """In the order in which they start."""
    blocks: dict[tuple[object, ...], Block] = {}
    for line in lines:
        if prose := prose_of(line):
            box, within = line.box, _NONE
            while box.parent and _is_paragraph(box, line):
                box, within = box.parent, within | marks.of(box)
            key = (box, line.box.tag, within)
            block = blocks.get(key) or blocks.setdefault(key, Block(box))
            block.lines.append(line)
            block.prose += prose
    return list(blocks.values())


def _is_paragraph(box: Box, line: Line) -> bool:
    """Is it one paragraph, list or table among others, and not the box that holds them?"""
    return box.tag in _PARAGRAPHS or box.end - box.start == 1 or (box.tag in _ROWS and line.box.tag in ("td", "th"))
