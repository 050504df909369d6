"""The story's text: its blocks of prose and the short lines among them, less the boilerplate."""

import re
from itertools import pairwise

from newsfinder.extract.blocks import HARMLESS, Block, Known, Marks, ends_sentence, find_blocks, lineages, prose_of
from newsfinder.extract.boilerplate import announces_more, is_boilerplate, is_paywall_notice, is_sign_off
from newsfinder.extract.container import COMMENTS_START, Container, Pointers
from newsfinder.extract.layout import HEADINGS, Box, Layout, Line
from newsfinder.extract.live_blog import find_updates
from newsfinder.extract.paywall import is_scrambled

_BYLINE = re.compile(r"(?:[Bb]y|BY|Written by|Por):? [A-Z].{0,80}(?<![a-z]{3}\.)$")
_DATE_LINE = re.compile(r"(?:\w+,? )?\w+\.? \d\d?, \d{4}\b.{0,20}$|\d\d?/\d\d?/\d\d.{0,20}$")


def find_body(layout: Layout, url: str, pointers: Pointers, *, is_live: bool = False) -> list[Line]:
    """The lines of the story, in order. `is_live` says that the page declares a live blog."""
    marks, headline = Marks(layout, url), pointers.headline
    container = Container(layout, marks, pointers)
    blocks = container.story()
    updates = find_updates(layout, marks, headline, declared=is_live) if headline else []
    if headline and updates:
        own = [headline.box, *updates, *(block.holder for block in blocks)]
        lines = _unmarked(layout.lines[headline.index + 1 : updates[-1].end], marks, own)
    else:
        lines = _with_short_lines(layout, marks, blocks, container.ends) if blocks else []
    if headline and blocks and blocks[0].lines[-1].index > headline.index:
        end = container.ends.get(COMMENTS_START, 0)
        end = end if end > blocks[0].lines[0].index and not updates else len(layout.lines)
        lines = [line for line in lines if headline.index < line.index < end]
    return _trimmed(_cleaned([line for line in lines if line.text != pointers.title]))


def fragment_body(layout: Layout, url: str) -> list[Line]:
    """The same for markup that holds only the story, as in a feed."""
    marks = Marks(layout, url)
    blocks = find_blocks(layout.lines, marks)
    most = [block.holder for block in blocks if 2 * block.prose > sum(other.prose for other in blocks[:100])]
    return _trimmed(_cleaned(_unmarked(layout.lines, marks, [layout.boxes[-1], *most])))


def as_text(lines: list[Line]) -> str:
    """Paragraphs apart by a blank line, with each row of a table on one line."""
    parts = [line.text for line in lines[:1]]
    for before, line in pairwise(lines):
        same_row = line.box.tag in ("td", "th") and line.box is not before.box and line.box.parent is before.box.parent
        parts += (" | " if same_row else "\n\n", line.text)
    return "".join(parts)


def _unmarked(lines: list[Line], marks: Marks, own: list[Box]) -> list[Line]:
    """Those of the lines that are in no caption, teaser or the like, short of the story's `own` boxes."""
    around = lineages(own)
    return [line for line in lines if marks.up_to(line.box, around) <= HARMLESS]


def _with_short_lines(layout: Layout, marks: Marks, blocks: list[Block], ends: dict[str, int]) -> list[Line]:
    """The blocks' lines, and the subheadings, items and table cells that stand with them."""
    prose, core = {line.index for block in blocks for line in block.lines}, blocks[0]
    first, last = min(prose), max(prose)
    boxes = [layout.lines[index].box for index in prose]
    own = lineages(boxes)
    end = min([max(last + 1, core.holder.end), *(index for index in ends.values() if index > last)])
    region = layout.lines[min(first, core.holder.start) : end]
    # A box that holds only other prose takes its short lines with it.
    outermost = {line.index: _child_of(own, line.box) for line in region}
    others = {outermost[line.index] for line in region if line.index not in prose and prose_of(line)}
    # Among paragraphs, a line in a bare <div> is a label or an advertisement.
    loose = ("div", "span", "section", "center") if core.lines[0].box.tag == "p" else ()
    short = (x for x in region if outermost[x.index] not in others and (x.box.tag not in loose or x.box in own))
    return _unmarked([layout.lines[n] for n in sorted(prose.union(x.index for x in short))], marks, boxes)


def _child_of(own: Known, box: Box) -> Box:
    while box not in own and box.parent and box.parent not in own:
        box = box.parent
    return box


def _cleaned(lines: list[Line]) -> list[Line]:
    kept: list[Line] = []
    links = 0  # since the last line that was kept
    in_list = False  # of other stories
    total = rest = sum(len(line.text) for line in lines)
    for line in lines:
        text = line.text
        rest -= len(text)
        in_list = in_list and line.box.tag == "li"
        if is_boilerplate(text, has_link=line.linked > 0):
            in_list = announces_more(text)
            if kept and ((in_list and rest < 0.1 * total) or (is_paywall_notice(text) and rest < 0.5 * total)):
                break  # all that follows is other stories, or the subscription offer
        elif line.linked > 0.95 or (line.linked > 0.65 and not ends_sentence(text)):
            links += 1
            if links == 2 and kept and kept[-1].box.tag in HEADINGS and kept[-1].index == line.index - 2:
                kept.pop()  # the heading over a list of links
        elif not (in_list or is_scrambled(text)):
            kept.append(line)
            links = 0
    return kept


def _trimmed(lines: list[Line]) -> list[Line]:
    """Without the bylines and dates before the first sentence, and the headings and sign-offs after the last."""
    start = next((n for n, x in enumerate(lines[:8]) if not (_BYLINE.match(x.text) or _DATE_LINE.match(x.text))), 0)
    end = len(lines)
    while end > start + 1 and (lines[end - 1].box.tag in HEADINGS or is_sign_off(lines[end - 1].text)):
        end -= 1
    return lines[start:end]
