"""The story's text: the lines of its container, less those that are not the story."""

import re
from itertools import accumulate, islice, pairwise

from newsfinder.parse.boilerplate import announces_more, is_boilerplate, is_paywall_notice, is_sign_off
from newsfinder.parse.container import PARAGRAPHS, Container, ends_sentence, find_container, prose_of
from newsfinder.parse.layout import HEADINGS, Box, Layout, Line
from newsfinder.parse.paywall import is_scrambled
from newsfinder.parse.roles import Role

_BYLINE = re.compile(r"(?:[Bb]y|BY|Written by|Por):? [A-Z].{0,80}(?<![a-z]{3}\.)$")
_DATE_LINE = re.compile(r"(?:\w+,? )?\w+\.? \d\d?, \d{4}\b.{0,20}$|\d\d?/\d\d?/\d\d.{0,20}$")


def find_body(layout: Layout, headline: Line | None) -> list[Line]:
    """The lines of the story, in order."""
    weights = [prose_of(line) if line is not headline else 0 for line in layout.lines]
    container = find_container(layout, weights, headline)
    if container is None:
        return []
    lines = _without_loose_text(_own_lines(layout, container, weights), container.box, weights)
    if headline:
        after = [line for line in lines if line.index > headline.index]
        lines = after if 2 * _prose(after, weights) > _prose(lines, weights) else lines
        lines = [line for line in lines if line.text != headline.text]
    return _trimmed(_cleaned(lines, weights))


def fragment_body(layout: Layout) -> list[Line]:
    """The same for markup that holds only the story, as in a feed."""
    weights = [prose_of(line) for line in layout.lines]
    whole = Container(layout.boxes[-1], 0, len(layout.lines))
    return _trimmed(_cleaned(_own_lines(layout, whole, weights), weights))


def as_text(lines: list[Line]) -> str:
    """Paragraphs apart by a blank line, with each row of a table on one line."""
    parts = [line.text for line in lines[:1]]
    for before, line in pairwise(lines):
        same_row = line.box.tag in ("td", "th") and line.box is not before.box and line.box.parent is before.box.parent
        parts += (" | " if same_row else "\n\n", line.text)
    return "".join(parts)


def _prose(lines: list[Line], weights: list[float]) -> float:
    return sum(weights[line.index] for line in lines)


def _own_lines(layout: Layout, container: Container, weights: list[float]) -> list[Line]:
    """The container's lines, less those of the boxes in it that have another role and do not hold most of it."""
    before = [0.0, *accumulate(weights)]
    total = before[container.end] - before[container.start]
    kept: set[Box | None] = {container.box}
    for box in reversed(layout.boxes):
        if box.parent in kept:
            held = before[min(box.end, container.end)] - before[max(box.start, container.start)]
            is_story = held > total * (0.99 if box.role is Role.COMMENTS else 0.5)
            if is_story or not (box.role >= Role.DETAIL or _is_inset(layout, box)):
                kept.add(box)
    return [line for line in layout.lines[container.start : container.end] if line.box in kept]


def _is_inset(layout: Layout, box: Box) -> bool:
    """A picture with its caption, or a card that leads to another story."""
    if box.tag == "figure":
        return box.node.css_first("table, blockquote") is None
    if box.tag not in ("div", "article", "section", "li") or not 2 <= box.end - box.start <= 5:
        return False
    return any(line.linked > 0.9 and line.box.tag in HEADINGS for line in layout.lines[box.start : box.end])


def _without_loose_text(lines: list[Line], container: Box, weights: list[float]) -> list[Line]:
    """Where the story is written in <p> elements, the short text of a <div> among them is a caption or a widget."""

    def is_loose(line: Line) -> bool:
        box = line.box
        if box.tag not in ("div", "span", "section", "center") or box is container or box.role is Role.BODY:
            return False
        quoted = any(outer.tag == "blockquote" for outer in islice(box.lineage(), 4))
        return len(line.text) < 250 and not quoted and "head" not in box.names

    kept = [line for line in lines if not is_loose(line)]
    in_paragraphs = sum(line.box.tag == "p" for line in lines) >= 3
    return kept if in_paragraphs and _prose(kept, weights) > 0.8 * _prose(lines, weights) else lines


def _cleaned(lines: list[Line], weights: list[float]) -> list[Line]:
    kept: list[Line] = []
    seen = set()
    in_list = False  # of other stories
    total = rest = _prose(lines, weights)
    for line in lines:
        text = line.text
        rest -= weights[line.index]
        in_list = in_list and line.box.tag == "li"
        if is_boilerplate(text):
            in_list = announces_more(text)
            if kept and ((in_list and rest < 0.1 * total) or (is_paywall_notice(text) and rest < 0.5 * total)):
                break  # all that follows is other stories, or the subscription offer
        elif not (in_list or _is_link(line) or is_scrambled(text) or text in seen):
            kept.append(line)
            if len(text) > 40 and line.box.tag != "p":  # a caption that a slideshow repeats
                seen.add(text)
    return kept


def _is_link(line: Line) -> bool:
    return line.linked > 0.95 or (line.linked > 0.65 and not ends_sentence(line.text))


def _trimmed(lines: list[Line]) -> list[Line]:
    """Without the bylines and labels before the first sentence, and the headings and sign-offs after the last."""
    start = next((n for n, line in enumerate(lines[:8]) if not _is_label(line)), 0)
    end = len(lines)
    while end > start + 1 and (lines[end - 1].box.tag in HEADINGS or is_sign_off(lines[end - 1].text)):
        end -= 1
    return lines[start:end]


def _is_label(line: Line) -> bool:
    if _BYLINE.match(line.text) or _DATE_LINE.match(line.text):
        return True
    return len(line.text) < 60 and line.box.tag not in PARAGRAPHS and not ends_sentence(line.text)
