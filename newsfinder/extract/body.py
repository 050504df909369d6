"""The story's text: the lines of its container, less those that are not the story."""

import re
from itertools import accumulate, islice, pairwise

from newsfinder.extract.boilerplate import announces_more, follows_story, is_boilerplate, is_paywall_notice, is_sign_off
from newsfinder.extract.container import PARAGRAPHS, Container, ends_sentence, find_container, prose_of
from newsfinder.extract.layout import HEADINGS, Box, Layout, Line
from newsfinder.extract.paywall import is_scrambled
from newsfinder.extract.roles import Role

_BYLINE = re.compile(r"(?:[Bb]y|BY|Written by|Por):? [A-Z].{0,80}(?<![a-z]{3}\.)$")
_DATE_LINE = re.compile(r"(?:\w+,? )?\w+\.? \d\d?, \d{4}\b.{0,20}$|\d\d?/\d\d?/\d\d.{0,20}$")
_FIELDS = "input[type=email], input[type=tel], input[name*=mail i]"
_PROMPT_CHARS = 400
_STORY_CHARS = 500
_FOLDED = re.compile(r"read[-_]?more", re.IGNORECASE)
_LINK_LABEL = re.compile(r"[^.:]{2,40}: |Read [Mm]ore ")


def find_body(layout: Layout, headline: Line | None) -> list[Line]:
    """The lines of the story, in order."""
    weights = [prose_of(line) if line is not headline else 0 for line in layout.lines]
    if headline and (end := _story_end(layout, headline)):
        # Comments, or the next story, can outweigh this one. Their heading may also be a button's above the text.
        lines = _body(layout, headline, weights[:end] + [0] * (len(weights) - end), end)
        if len(lines) >= 3 and _prose(lines, weights) > _STORY_CHARS:
            return lines
    return _body(layout, headline, weights, len(weights))


def _story_end(layout: Layout, headline: Line) -> int | None:
    """The first heading below the headline that opens something else."""
    own = next((box for box in headline.box.lineage() if box.tag == "article"), None)
    for line in layout.lines[headline.index + 1 :]:
        if line.box.tag in HEADINGS:
            opens_next = own and line.index >= own.end and line.box.tag == "h1"
            if opens_next or follows_story(line.text):
                return line.index
    return None


def _body(layout: Layout, headline: Line | None, weights: list[float], end: int) -> list[Line]:
    container = find_container(layout, weights, headline)
    if container is None:
        return []
    lines = [line for line in _own_lines(layout, container, weights) if line.index < end]
    lines = _without_loose_text(lines, container.box, weights)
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
            if is_story or not (_has_other_role(layout, box) or _is_inset(layout, box)):
                kept.add(box)
    return [line for line in layout.lines[container.start : container.end] if line.box in kept]


def _has_other_role(layout: Layout, box: Box) -> bool:
    if box.role < Role.DETAIL:
        return False
    if box.role is Role.DETAIL:  # a quoted post is part of the story, though its wrapper may be named for a video
        return box.node.css_first("blockquote.twitter-tweet") is None
    # "Read more" names links to other stories, but also the rest of this one, folded behind a button.
    lines = layout.lines[box.start : box.end] if _FOLDED.search(box.names) else []
    return len(lines) < 2 or any(line.linked > 0.5 for line in lines) or not ends_sentence(lines[-1].text)


def _is_inset(layout: Layout, box: Box) -> bool:
    """A picture with its caption, a card that leads to another story, or a prompt with a field to fill in."""
    if box.tag == "figure":
        return box.node.css_first("table, blockquote") is None
    if box.tag not in ("div", "article", "section", "li") or not 2 <= box.end - box.start <= 5:
        return False
    lines = layout.lines[box.start : box.end]
    if any(line.linked > 0.9 and line.box.tag in HEADINGS for line in lines):
        return True
    return sum(len(line.text) for line in lines) < _PROMPT_CHARS and box.node.css_first(_FIELDS) is not None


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
    links = 0  # since the last line that was kept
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
        elif _is_link(line):
            links += 1
            if links == 2 and kept and kept[-1].box.tag in HEADINGS and kept[-1].index == line.index - 2:
                kept.pop()  # the heading over a list of links
        elif not (in_list or is_scrambled(text) or text in seen):
            kept.append(line)
            links = 0
            if len(text) > 40 and line.box.tag != "p":  # a caption that a slideshow repeats
                seen.add(text)
    return [line for line in kept if not _is_pulled_quote(line, kept)]


def _is_pulled_quote(line: Line, lines: list[Line]) -> bool:
    """Words of the story that are shown again in large type."""
    if "blockquote" not in (line.box.tag, line.box.parent and line.box.parent.tag) or len(lines) > 300:
        return False
    quoted = line.text.strip('“”"‘’.,… ')
    return len(quoted) > 25 and any(quoted in other.text and len(other.text) > len(line.text) for other in lines)


def _is_link(line: Line) -> bool:
    if line.linked > 0.3 and (label := _LINK_LABEL.match(line.text)):  # "Schools: " and another story's headline
        rest = line.text[label.end() :]
        if line.linked * len(line.text) > len(rest) - 2 and rest.count(" ") >= 3:
            return True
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
