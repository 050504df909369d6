"""The story's text: find the box with the most prose, then drop the lines in it that are not the story."""

import re
from collections import Counter
from itertools import accumulate, islice, pairwise

from newsfinder.parse.boilerplate import MORE_STORIES, is_boilerplate, is_sign_off
from newsfinder.parse.layout import HEADINGS, Box, Layout, Line
from newsfinder.parse.paywall import is_scrambled
from newsfinder.parse.roles import Role

_PARAGRAPHS = HEADINGS | {"p", "li", "ul", "ol", "dl", "dd", "dt", "blockquote", "pre", "span"}
# How much prose counts inside a box of each role. Never nothing: sites give any name to the box around the story.
_WORTH = {Role.PLAIN: 1.0, Role.BODY: 1.0, Role.DETAIL: 0.3, Role.FURNITURE: 0.2, Role.COMMENTS: 0.02}
_SENTENCE_END = re.compile(r"[.!?…。！？:][\"”’')\]]*$")
_BYLINE = re.compile(r"(?:[Bb]y|BY|Written by|Por) [A-Z].{0,80}$")


def find_body(layout: Layout, headline: Line | None) -> list[Line]:
    """The lines of the story, in order."""
    spared = set(headline.box.lineage()) if headline else set()
    weights = [_weight(line) if line is not headline else 0 for line in layout.lines]
    container = _container(layout, weights, headline, spared)
    if container is None:
        return []
    lines = _in_paragraphs(_own_lines(layout, container, weights, spared), container, weights)
    if headline and container.start <= headline.index < container.end:
        before = sum(weights[line.index] for line in lines if line.index < headline.index)
        if 2 * before < sum(weights[line.index] for line in lines):
            lines = [line for line in lines if line.index > headline.index]
    return _trimmed(_cleaned([line for line in lines if not headline or line.text != headline.text]))


def fragment_body(layout: Layout) -> list[Line]:
    """The same for markup that holds only the story, as in a feed."""
    weights = [_weight(line) for line in layout.lines]
    return _cleaned(_own_lines(layout, layout.boxes[-1], weights, set()))


def as_text(lines: list[Line]) -> str:
    """Paragraphs apart by a blank line, with each row of a table on one line."""
    parts = [line.text for line in lines[:1]]
    for before, line in pairwise(lines):
        same_row = line.box.tag in ("td", "th") and line.box is not before.box and line.box.parent is before.box.parent
        parts += (" | " if same_row else "\n\n", line.text)
    return "".join(parts)


def _weight(line: Line) -> float:
    """How much prose a line holds."""
    if line.linked > 0.6 or line.box.tag in HEADINGS:
        return 0
    length = len(line.text) * (1 - line.linked)
    if length < 25:
        return 0
    return (length - 15) * (1 if _SENTENCE_END.search(line.text[-5:]) else 0.4)


def _container(layout: Layout, weights: list[float], headline: Line | None, spared: set[Box]) -> Box | None:
    worth: dict[Box | None, float] = {None: 1.0}
    holder: dict[Box | None, Box] = {}  # the box in which a box is one paragraph among others
    named: set[Box | None] = set()
    for box in reversed(layout.boxes):
        own = 1.0 if box in spared else _WORTH[box.role]
        worth[box] = min(worth[box.parent], own)
        if box.role is Role.BODY and worth[box] > _WORTH[Role.COMMENTS]:
            worth[box] = max(worth[box], 0.6)
        if box.role is Role.BODY or box.parent in named:
            named.add(box)
        is_paragraph = box.tag in _PARAGRAPHS or box.end - box.start == 1
        holder[box] = holder[box.parent] if is_paragraph and box.parent and box.role is not Role.BODY else box

    scores: Counter[Box] = Counter()
    heaviest: dict[Box, tuple[float, Line]] = {}
    passed = 0.0  # the prose since the headline: a story starts soon after it
    for line, weight in zip(layout.lines, weights, strict=True):
        if weight:
            box = holder[line.box]
            weight *= worth[line.box] * (1.5 if box in named else 1)
            if headline and line.index < headline.index:
                weight *= 0.4
            elif headline:
                weight, passed = weight / (1 + passed / 3000), passed + weight
            scores[box] += weight
            if weight > heaviest.get(box, (0, line))[0]:
                heaviest[box] = weight, line
    if not scores:
        return None
    core = scores.most_common(1)[0][0]
    styles = {box: _style(box, line) for box, (_, line) in heaviest.items()}
    return _widened(core, scores, styles, spared)


def _widened(core: Box, scores: Counter[Box], styles: dict[Box, str], spared: set[Box]) -> Box:
    """Advertisements and pictures cut many stories into several boxes; this gives the one around them all."""
    container, held = core, 0.0
    for box in islice(core.lineage(), 8):
        inside = [other for other in scores if box.start <= other.start and other.end <= box.end]
        added = [other for other in inside if other.start < container.start or other.end > container.end]
        alike = sum(scores[other] for other in added if styles[other] == styles[core] != "")
        enough = (0.1 if box.role is Role.BODY else 0.5) * held
        if box is core or alike > 0.03 * held or sum(scores[other] for other in added) > enough:
            container, held = box, sum(scores[other] for other in inside)
        if box in spared or box.tag == "article":
            break
    return container


def _style(holder: Box, line: Line) -> str:
    """The same for the boxes of one story; empty where there is no class to go by."""
    classes = [(box.node.attributes.get("class") or "").split()[:2] for box in (holder, line.box)]
    return f"{classes[0] or classes[1]} {line.box.tag}" if any(classes) else ""


def _own_lines(layout: Layout, container: Box, weights: list[float], spared: set[Box]) -> list[Line]:
    """The container's lines, less those of the boxes in it that have another role."""
    prose = [0.0, *accumulate(weights)]
    most = 0.5 * (prose[container.end] - prose[container.start])
    dropped: set[Box | None] = set()
    kept = {container}
    for box in reversed(layout.boxes):
        if box.parent in dropped:
            dropped.add(box)
        elif box.parent in kept:
            held = prose[box.end] - prose[box.start]
            is_other = box.role >= Role.DETAIL or _is_inset(layout, box)
            is_story = held > most and (box.role is not Role.COMMENTS or held == 2 * most or box in spared)
            (dropped if is_other and not is_story else kept).add(box)
    return [line for line in layout.lines[container.start : container.end] if line.box in kept]


def _in_paragraphs(lines: list[Line], container: Box, weights: list[float]) -> list[Line]:
    """Where the story is written in <p> elements, the loose text of a <div> among them is a caption or a widget."""
    loose = {
        line
        for line in lines
        if line.box.tag in ("div", "span", "section")
        and line.box is not container
        and line.box.role is not Role.BODY
        and (len(line.text) < 250 or line.linked)
    }
    if sum(weights[line.index] for line in loose) > 0.2 * sum(weights[line.index] for line in lines):
        return lines
    if sum(line.box.tag == "p" for line in lines) < 3:
        return lines
    return [
        line
        for line in lines
        if line not in loose or any(box.tag == "blockquote" for box in islice(line.box.lineage(), 4))
    ]


def _is_inset(layout: Layout, box: Box) -> bool:
    """A picture with its caption, or a card that leads to another story."""
    if box.tag == "figure":
        return box.node.css_first("table, blockquote") is None
    if box.tag not in ("div", "article", "section", "li") or not 2 <= box.end - box.start <= 5:
        return False
    return any(line.linked > 0.9 and line.box.tag in HEADINGS for line in layout.lines[box.start : box.end])


def _cleaned(lines: list[Line]) -> list[Line]:
    kept = []
    seen = set()
    in_list = False
    for line in lines:
        text = line.text
        in_list = in_list and line.box.tag == "li"
        if is_boilerplate(text):
            in_list = bool(MORE_STORIES.fullmatch(text.lower().rstrip(": ")))
        elif not (in_list or _is_link(line) or is_scrambled(text) or text in seen):
            kept.append(line)
            if len(text) > 40 and line.box.tag != "p":  # a caption that a slideshow repeats
                seen.add(text)
    return kept


def _is_link(line: Line) -> bool:
    return line.linked > 0.95 or (line.linked > 0.65 and not _SENTENCE_END.search(line.text[-5:]))


def _trimmed(lines: list[Line]) -> list[Line]:
    """Without the bylines and labels before the first sentence, and the headings and sign-offs after the last."""

    def is_label(line: Line) -> bool:
        if _BYLINE.match(line.text) and not line.text.endswith("."):
            return True
        return len(line.text) < 60 and line.box.tag not in _PARAGRAPHS and not _SENTENCE_END.search(line.text)

    start = next((n for n, line in enumerate(lines[:8]) if not is_label(line)), 0)
    end = len(lines)
    while end > start + 1 and (lines[end - 1].box.tag in HEADINGS or is_sign_off(lines[end - 1].text)):
        end -= 1
    return lines[start:end]
