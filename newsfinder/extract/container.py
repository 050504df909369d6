"""Where on a page the story stands: the box with the most prose, and the boxes that continue it."""

import re
from collections import Counter
from dataclasses import dataclass

from newsfinder.extract.layout import HEADINGS, Box, Layout, Line
from newsfinder.extract.roles import Role

PARAGRAPHS = HEADINGS | {"p", "li", "ul", "ol", "dl", "dd", "dt", "blockquote", "pre", "span"}
# How much prose counts inside a box of each role. Never nothing: sites give any name to the box around the story.
_WORTH = {Role.PLAIN: 1.0, Role.BODY: 1.0, Role.DETAIL: 0.3, Role.BOILERPLATE: 0.2, Role.COMMENTS: 0.02}
_SENTENCE_END = re.compile(r"[.!?…。！？:][\"”’')\]]*$")
_LEAD = re.compile(r"\b(?:lead|lede|intro)\b")
_LEVELS = 5  # how many ever larger boxes around the best one are searched for more of the story


@dataclass(frozen=True, slots=True)
class Container:
    """The story is within these lines of this box."""

    box: Box
    start: int
    end: int


@dataclass(slots=True, eq=False)
class _Passage:
    """The prose that stands directly in one box."""

    box: Box
    first: int
    last: int
    longest: Line
    score: float = 0
    paragraphs: int = 0  # those that are <p> elements outside all boilerplate

    @property
    def style(self) -> str:
        """The same for the passages of one story; empty where there is no class to go by."""
        classes = [(box.node.attributes.get("class") or "").split()[:2] for box in (self.box, self.longest.box)]
        return f"{classes[0] or classes[1]} {self.longest.box.tag}" if any(classes) else ""


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-5:]))


def prose_of(line: Line) -> float:
    """How much prose a line holds, in characters."""
    length = len(line.text) * (1 - line.linked)
    if length < 25 or line.linked > 0.6 or line.box.tag in HEADINGS:
        return 0
    return (length - 15) * (1 if ends_sentence(line.text) else 0.4)


def find_container(layout: Layout, weights: list[float], headline: Line | None) -> Container | None:
    """`weights` is the prose of each line."""
    spared = set(headline.box.lineage()) if headline else set()
    passages = _passages(layout, weights, headline, spared)
    if not passages:
        return None
    core = max(passages, key=lambda passage: passage.score)
    found, style = Container(core.box, core.box.start, core.box.end), core.style
    # Advertisements and pictures cut many stories into several boxes.
    for box in _around(core.box, spared)[:_LEVELS]:
        inside = [other for other in passages if box.start <= other.box.start and other.box.end <= box.end]
        added = [other for other in inside if other.first < found.start or other.last >= found.end]
        held = sum(other.score for other in inside) - sum(other.score for other in added)
        if sum(other.score for other in added) > (0.1 if box.role is Role.BODY else 0.5) * held:
            found = Container(box, box.start, box.end)
        elif parts := [other for other in added if _continues(other, found, style, headline)]:
            spans = [
                (other.first, other.last + 1) if other.box is box else (other.box.start, other.box.end)
                for other in parts
            ]
            found = Container(
                box, min(found.start, *(span[0] for span in spans)), max(found.end, *(span[1] for span in spans))
            )
    return found


def _around(box: Box, spared: set[Box]) -> list[Box]:
    """The ever larger boxes around this one, up to the one that also holds the headline."""
    boxes = []
    while box.parent and box not in spared and box.tag != "article":
        inner, box = box, box.parent
        if box.end - box.start > inner.end - inner.start:
            boxes.append(box)
    return boxes


def _continues(passage: _Passage, found: Container, style: str, headline: Line | None) -> bool:
    """Is it styled as the story is, or does it hold the story's first paragraphs?"""
    if style and passage.style == style and (passage.paragraphs or passage.score > 50):
        return True
    if not headline or not headline.index < passage.first < found.start:
        return False
    # One paragraph alone is a standfirst, unless it is called the lead or has a box of its own just above the rest.
    adjoins = passage.last == found.start - 1 and passage.box.start > headline.index
    return passage.paragraphs >= (1 if adjoins or _LEAD.search(passage.longest.box.names) else 2)


def _passages(layout: Layout, weights: list[float], headline: Line | None, spared: set[Box]) -> list[_Passage]:
    worth: dict[Box | None, float] = {None: 1.0}
    holder: dict[Box | None, Box] = {}  # the box in which a box is one paragraph among others
    bodies = Counter(box.parent for box in layout.boxes if box.role is Role.BODY)
    named: set[Box | None] = set()
    for box in reversed(layout.boxes):
        worth[box] = worth[box.parent] if box in spared else min(worth[box.parent], _WORTH[box.role])
        if box.role is Role.BODY and worth[box] > _WORTH[Role.COMMENTS]:
            worth[box] = max(worth[box], 0.6)
        if box.role is Role.BODY or box.parent in named:
            named.add(box)
        is_whole = box.role is Role.BODY and bodies[box.parent] == 1 and box.tag != "p"
        is_paragraph = (box.tag in PARAGRAPHS or box.end - box.start == 1) and not is_whole
        holder[box] = holder[box.parent] if is_paragraph and box.parent else box

    passages: dict[Box, _Passage] = {}
    passed = 0.0  # the prose since the headline: a story starts soon after it
    for line, weight in zip(layout.lines, weights, strict=True):
        if not weight:
            continue
        box = holder[line.box]
        passage = passages.get(box) or passages.setdefault(box, _Passage(box, line.index, line.index, line))
        score = weight * worth[line.box] * (1.5 if line.box in named else 1)
        if headline and line.index < headline.index:
            score *= 0.4
        elif headline:
            score, passed = score / (1 + passed / 3000), passed + score
        passage.score += score
        passage.last = line.index
        passage.paragraphs += line.box.tag == "p" and worth[line.box] == 1 and weight > 60
        if weight > weights[passage.longest.index]:
            passage.longest = line
    return list(passages.values())
