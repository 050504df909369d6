"""Which blocks of prose are the story: the one that the headline and the summary point to, and those that go with it.

Both choices add up signs by the fitted weights.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate
from math import log, log1p

from newsfinder.extract.blocks import HARMLESS, Block, Marks, ends_sentence, find_blocks, lineages
from newsfinder.extract.boilerplate import follows_story
from newsfinder.extract.layout import HEADINGS, Box, Layout, Line
from newsfinder.extract.roles import Role
from newsfinder.extract.weights import Signs, score

_KEYWORD = re.compile(r"\w{5,}")
_ADVERTISEMENT = re.compile(r"advert|\bads?\b|story continues|publicidad", re.IGNORECASE)
_NEVER_JOINED = ("comments", "prompt", "teaser")
_TEXT_TAGS = ("p", "li", "td", "th", "dd", "pre")
COMMENTS_START = "after the heading of the comments"
_CANDIDATES = 5


@dataclass(frozen=True, slots=True)
class Pointers:
    """What is known of the story before its text is found."""

    headline: Line | None
    title: str
    summary: str  # the page's description, or the feed's
    declared: str  # JSON-LD's copy of the text


class Container:
    def __init__(self, layout: Layout, marks: Marks, pointers: Pointers) -> None:
        self._lines, self._marks, self._pointers = layout.lines, marks, pointers
        headline = pointers.headline
        self._start = headline.index if headline else -1
        self._around_headline = lineages([headline.box if headline else layout.boxes[-1]])
        self.blocks = find_blocks([line for line in layout.lines if line.text != pointers.title], marks)
        self._from_headline = dict(self._around_headline)
        below = [block for block in self.blocks if block.lines[0].index > self._start]
        self._free = list(filter(self._may_be_story, below))
        self._below = below = [block for block in self._free if block.lines[0].box.tag != "li"]  # not the key points
        first = below[0].holder.lineage() if below and len(below[0].lines) > 1 else ()
        self._own_article = _article_of(self._around_headline) or _article_of(first) if headline else None
        # Its <article> holds more than a standfirst, so any other is another story's.
        self._is_enclosed = sum(len(b.lines) for b in below if _holds(self._own_article, b.lines[0].index)) > 1
        self._links_before = [0, *accumulate([line.linked > 0.6 for line in layout.lines])]
        self.ends = self._find_ends(headline) if headline else {}

    def story(self) -> list[Block]:
        """The core comes first."""
        core, _ = max(self.cores(), key=lambda found: score("core", found[1]), default=(None, {}))
        return [core, *(block for block, signs in self.others(core) if score("join", signs) > 0)] if core else []

    def cores(self) -> Iterator[tuple[Block, Signs]]:
        """The longest blocks and the first ones under the headline, each with the signs that it is the main one."""
        longest = sorted(self.blocks, key=lambda block: -block.prose)[:_CANDIDATES]
        keywords = set(_KEYWORD.findall(f"{self._pointers.title} {self._pointers.summary}".lower()))
        for block in dict.fromkeys(longest + self._free[:3]):
            start, text = block.lines[0].index, _opening(block, 6)
            signs = {
                "prose, up to a brief's": log(min(block.prose, 600) / 100),
                "words of the headline and summary": sum(map(text.__contains__, keywords)) / (len(keywords) + 1),
                "links since the headline": self._links_between(self._start + 1, start) if self._start >= 0 else 0,
                "in the headline's article": _holds(self._own_article, start),
                "above the headline": block.lines[-1].index < self._start,
            }
            yield block, signs | self._signs(block, self._marks_of(block), self._start)

    def others(self, core: Block) -> Iterator[tuple[Block, Signs]]:
        """Each other block near the core, with the signs that it belongs to the same story."""
        first, last, own = core.lines[0].index, core.lines[-1].index, core.lines[0].box
        around = lineages([core.holder])
        sizes = sorted({box.end - box.start for box in around})  # a mere wrapper is no further away
        near = [box for box in around if box.end - box.start <= sizes[:3][-1]][-1]
        whole = next(box for box in around if box in self._around_headline)
        named = next((box for box in own.lineage() if box.role is Role.BODY), None)
        keywords = set(f"{self._pointers.title.lower()} {_opening(core, 20)}".split())
        for block in self.blocks:
            box, start, end = block.lines[0].box, block.lines[0].index, block.lines[-1].index
            if block is core or end < self._start < first or not (_holds(near, start) or _holds(whole, start)):
                continue
            if not (marks := self._marks.up_to(box, around)).isdisjoint(_NEVER_JOINED):
                continue
            low, high = (last + 1, start) if start > last else (min(end + 1, first), first)
            is_plain, same_tag, text = marks <= HARMLESS, (box.tag, box.role) == (own.tag, own.role), _opening(block, 3)
            is_text = block.holder is core.holder if same_tag else box.tag in _TEXT_TAGS or "quotation" in marks
            adjoins = is_plain and same_tag and high - low < 5
            words = [word for word in text.split() if len(word) > 4]
            is_alike = is_plain and same_tag and box.names == own.names
            signs = {
                "prior": 1,
                "words of the core": sum(map(keywords.__contains__, words)) / (len(words) + 5),
                "quotes someone": is_plain and any(word in text for word in ("”", " said", " says")),
                "at another depth": log1p(min(abs(box.depth - own.depth), 2)),
                "within its box": _holds(core.holder, start),
                "links between": self._links_between(low, high),
                "in the box beside it": is_alike and block.holder.parent is core.holder.parent,
                "outside the headline's box": not _holds(whole, start),
                "outside the box named as the body": bool(named and "body" not in marks and not _holds(named, start)),
                "text among its paragraphs": is_plain and is_text and any(first < x.index < last for x in block.lines),
                "paragraphs that adjoin it": adjoins and len(block.lines) > 1,
                "one paragraph after its box": start >= core.holder.end and len(block.lines) == 1,
                "a <div> beside other markup": box.tag == "div" and not same_tag,
                "only an advertisement between": adjoins and any(map(_is_advertisement, self._lines[low:high])),
            }
            yield block, signs | self._signs(block, marks, last)

    def _links_between(self, start: int, end: int) -> float:
        return log1p(max(self._links_before[end] - self._links_before[start], 0))

    def _may_be_story(self, block: Block) -> bool:
        """Sites give any name to the box around a story, so several paragraphs outweigh a name."""
        marks = self._marks_of(block) - HARMLESS
        return not marks or (len(block.lines) > 2 and marks <= {"detail", "boilerplate"})

    def _marks_of(self, block: Block) -> frozenset[str]:
        return self._marks.up_to(block.lines[0].box, self._from_headline)

    def _signs(self, block: Block, marks: frozenset[str], since: int) -> dict[str, float]:
        """Those that both choices weigh. An end of the story counts if it comes after the line `since`."""
        lines, line, opening = block.lines, block.lines[0], self._pointers.summary[:50]
        is_beside = self._is_enclosed and not _holds(self._own_article, line.index)
        return {
            **dict.fromkeys(marks - {"quotation", "article"}, 1.0),
            **{name: since < end < line.index for name, end in self.ends.items()},
            "in another article": "article" in marks and is_beside,
            "prose": log(block.prose / 100),
            "sentences": sum([ends_sentence(line.text) for line in lines[:10]]) / min(len(lines), 10),
            "opens as the summary": len(opening) > 30 and any(opening in line.text for line in lines[:2]),
            "in the declared text": line.text[5:45] in self._pointers.declared,
        }

    def _find_ends(self, headline: Line) -> dict[str, int]:
        """Where headings say that the story is over, once some of it has been told."""
        ends: dict[str, int] = {}
        below = self._below
        # One paragraph may be a standfirst, unless it is all that an <article> holds.
        told = [block.lines[1].index for block in below if len(block.lines) > 1]
        if below and self._own_article and _holds(self._own_article, below[0].lines[0].index):
            told.append(self._own_article.end - 1)
        own = next((box for box in headline.box.lineage() if told and _holds(box, min(told))), None)
        for line in self._lines[min(told) + 1 :] if told else ():
            if own and line.box.tag in HEADINGS:
                if follows_story(line.text):
                    ends.setdefault(COMMENTS_START, line.index)
                elif line.index >= own.end and _opens_story(line, headline, own):
                    ends.setdefault("after another story's headline", line.index)
        return ends


def _opens_story(heading: Line, headline: Line, own: Box) -> bool:
    """Is the heading set as the headline is, or does it open an article or a box like the story's own?"""
    style = headline.box.tag, headline.box.names
    is_linked = heading.linked > 0.5  # as a teaser's is, whose box is small
    if not is_linked and (heading.box.tag == "h1" or (heading.box.tag, heading.box.names) == style):
        return True
    kin = {(box.tag, _first_class(box)) for box in own.lineage() if box.end <= heading.index and box.names}
    opened = (box for box in heading.box.lineage() if box.start >= max(own.end, heading.index - 3))
    opened = (box for box in opened if not is_linked or box.end - box.start > 7)
    return any(box.tag == "article" or (box.tag, _first_class(box)) in kin for box in opened)


def _opening(block: Block, paragraphs: int) -> str:
    return " ".join([line.text[:500] for line in block.lines[:paragraphs]]).lower()


def _is_advertisement(line: Line) -> bool:
    return bool(_ADVERTISEMENT.search(f"{line.text[:20]} {line.box.names}"))


def _article_of(boxes: Iterable[Box]) -> Box | None:
    return next((box for box in boxes if box.tag == "article"), None)


def _holds(box: Box | None, index: int) -> bool:
    return box is not None and box.start <= index < box.end


def _first_class(box: Box) -> str:
    return box.names.lstrip().partition(" ")[0]
