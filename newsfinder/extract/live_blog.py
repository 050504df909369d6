"""The updates of a live blog: boxes side by side, each with a time and some text."""

import re
from collections import defaultdict

from newsfinder.extract.blocks import Marks, lineages, prose_of
from newsfinder.extract.layout import HEADINGS, Box, Layout, Line

_LIVE = re.compile(r"\blive(?::| ?blog| updates| coverage| results)|\bupdates:|as it happened|en vivo", re.IGNORECASE)
_CLOCK = re.compile(r"\b\d\d?(?::\d\d| ?[ap]\.?m\b)")


def find_updates(layout: Layout, marks: Marks, headline: Line, *, declared: bool) -> list[Box]:
    """Comments and preloaded stories have times too. The first have no headings; the others stand beside the story."""
    is_live = declared or bool(_LIVE.search(headline.text))
    around = lineages([headline.box])
    own = next((box for box in around if box.tag == "article"), None)
    rows: defaultdict[tuple[Box | None, str], list[Box]] = defaultdict(list)
    for box in layout.boxes:
        if box.start > headline.index and box.end - box.start > 1 and (is_live or not own or box.end <= own.end):
            opening = layout.lines[box.start : min(box.start + 3, box.end)]
            levels = {line.box.tag for line in opening if line.linked < 0.5} & HEADINGS
            if (is_live or levels) and "h1" not in levels and _is_update(box, opening, layout, by_clock=not is_live):
                rows[box.parent, box.tag].append(box)
    found = ([box for box in row if marks.up_to(box, around) <= {"article", "body"}] for row in rows.values())
    return max((row for row in found if len(row) > 2 - is_live), key=len, default=[])


def _is_update(box: Box, opening: list[Line], layout: Layout, *, by_clock: bool) -> bool:
    timed = any(len(line.text) < 100 and _CLOCK.search(line.text[:40]) for line in opening)
    if not timed and ((by_clock and box.tag != "article") or not box.node.css_first("time")):
        return False
    return any(map(prose_of, layout.lines[box.start : box.end]))
