"""The updates of a live blog: boxes side by side, each with a time and some text."""

import re
from collections import defaultdict

from newsfinder.extract.blocks import Marks, lineages, prose_of
from newsfinder.extract.layout import HEADINGS, Box, Layout, Line

_LIVE = re.compile(r"\blive(?::| ?blog| updates| coverage| results)|\bupdates:|as it happened|en vivo", re.IGNORECASE)
_CLOCK = re.compile(r"\b\d\d?(?::\d\d| ?[ap]\.?m\b| ?(?:h|m|hours?|min(?:ute)?s?) ago)", re.IGNORECASE)
_YEAR = re.compile(r"\b20\d\d\b")


def find_updates(layout: Layout, marks: Marks, headline: Line, *, declared: bool) -> list[Box]:
    """Comments and preloaded stories have times too. The first have no headings, and the others whole dates."""
    is_live = declared or bool(_LIVE.search(headline.text))
    around = lineages([headline.box])
    own = next((box for box in around if box.tag == "article"), None)
    rows: defaultdict[tuple[Box | None, str], list[Box]] = defaultdict(list)
    lines = layout.lines[headline.index + 1 :]
    headings = {line for line in lines if line.box.tag in HEADINGS and (line.linked < 0.5 or "#" in line.href)}
    starts = {line.index - n for line in (lines if is_live else headings) for n in range(3)}
    for box in layout.boxes:
        if box.start in starts and box.start > headline.index and box.end - box.start > 1 and box.tag != "p":
            opening = layout.lines[box.start : min(box.start + 3, box.end)]
            levels = {line.box.tag for line in opening if line in headings}
            is_beside = own is not None and box.end > own.end
            if (is_live or levels) and "h1" not in levels and _is_update(box, opening, layout, is_live, is_beside):
                rows[box.parent, box.tag].append(box)
    found = ([box for box in row if marks.up_to(box, around) <= {"article", "body"}] for row in rows.values())
    return max((row for row in found if len(row) > 2 - is_live), key=len, default=[])


def _is_update(box: Box, opening: list[Line], layout: Layout, is_live: bool, is_beside: bool) -> bool:
    times = [line.text for line in opening if len(line.text) < 100 and _CLOCK.search(line.text[:40])]
    if is_beside and not is_live:
        is_timed = any(not _YEAR.search(time) for time in times)
    else:
        is_timed = bool(times or ((is_live or box.tag == "article") and box.node.css_first("time")))
    return is_timed and any(map(prose_of, layout.lines[box.start : box.end]))
