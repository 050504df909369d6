"""The headline: the line of the page that its declared titles point to."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from newsfinder.extract.layout import HEADINGS, Layout, Line
from newsfinder.extract.metadata import Metadata
from newsfinder.extract.roles import Role

_WORD = re.compile(r"\w+")
_SEPARATOR = re.compile(r"( [-–—·•»«/~>]{1,2} | ?\| ?| :: )")
_LONGEST = 300
_SURE = 1.6  # an <h1> with the words of a declared title
_ENOUGH = 0.55  # an <h1> has this score by itself; any other line needs to resemble a declared title


@dataclass(frozen=True, slots=True)
class Headline:
    text: str
    line: Line | None  # where the page shows it

    @property
    def start(self) -> int:
        """The number of its line, or of the page's first."""
        return self.line.index if self.line else 0


def words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def resembles(one: str, other: str) -> bool:
    """Do two headlines share most of their words?"""
    first, second = set(words(one)), set(words(other))
    return 4 * len(first & second) > len(first) + len(second)


def is_site_name(text: str, site_names: Iterable[str]) -> bool:
    """Is it one of the names, give or take "The", spaces and ".com"?"""
    return any(_cores(text)[0] in _cores(name) for name in site_names)


@lru_cache(maxsize=256)
def _cores(name: str) -> list[str]:
    """Of the whole name, and of each part of it."""
    parts = (words(part) for part in (name, *_SEPARATOR.split(name)[::2]))
    return ["".join(word for word in part if word not in ("the", "www", "com", "org", "net")) for part in parts]


def without_site_name(title: str, site_names: list[str]) -> str:
    parts = _SEPARATOR.split(title)
    for end in range(2, len(parts), 2):
        if is_site_name(parts[end], site_names) and len("".join(parts[:end])) > 10:
            return "".join(parts[: end - 1])
    return "".join(parts[2:]) if len(parts) > 2 and is_site_name(parts[0], site_names) else title


def find_headline(layout: Layout, metadata: Metadata, site_names: list[str]) -> Headline:
    """The headline as shown, unless JSON-LD, or without it <title>, agrees with another wording for sharing."""
    declared = (metadata.text("headline"), metadata.tag("og:title", "twitter:title", "dc.title"), metadata.title)
    whole = [without_site_name(title, site_names) for title in declared]
    linked_data, shared, tab = short = list(map(_without_labels, whole))
    titles = [title for title in (*short, *whole) if title and not is_site_name(title, site_names)]
    if not (shown := _shown_headline(layout, titles, site_names)):
        return Headline(titles[0] if titles else tab, None)
    sections = [metadata.text("articleSection"), *(metadata.canonical or "").split("/")[3:-1]]
    text = without_site_name(shown.text, site_names + sections * (" | " in shown.text[10:]))  # as in "… | Opinion"
    is_outvoted = words(linked_data or tab) == words(shared) and _is_rewording(shared, text)
    return Headline(shared if is_outvoted else text, shown.line)


def _is_rewording(title: str, shown: str) -> bool:
    """Is it another headline for the story, and not a slogan, or the shown one cut short or with a label added?"""
    one, other = " ".join(words(title)), " ".join(words(shown))
    common = {word for word in words(title) if len(word) > 3}.intersection(words(shown))
    return len(common) >= 2 and not (title.endswith(("...", "…")) or one in other or other in one)


def _shown_headline(layout: Layout, titles: list[str], site_names: list[str]) -> Headline | None:
    wanted, lengths = {frozenset(words(title)) for title in titles}, set(map(len, titles))
    best, best_score, below_h1 = None, _ENOUGH, False  # below its <h1>, a live blog may show a post's declared title
    for line in layout.lines:
        box = line.box.parent if line.box.parent and line.box.parent.tag in HEADINGS else line.box
        if box.tag not in HEADINGS and len(line.text) not in lengths:
            continue
        whole = layout.text(box) if box.tag in HEADINGS and box.end - box.start in (2, 3) else line.text
        for text in dict.fromkeys((whole, line.text)):  # a heading may hold a kicker on a line of its own
            score = _score(text, line, box.tag, wanted) if len(text) <= _LONGEST else 0
            if score - 0.7 * (below_h1 and box.tag != "h1") > best_score and not is_site_name(text, site_names):
                best, best_score, below_h1 = Headline(text, line), score, box.tag == "h1" and len(text.split()) > 6
        if best_score >= _SURE:
            break
    return best


def _without_labels(title: str) -> str:
    """A title less the short labels at its end, such as a section or a site whose name the page does not declare."""
    parts = _SEPARATOR.split(title)
    while len(parts) > 2 and len(parts[-1]) < len("".join(parts[:-2])):
        if "|" not in parts[-2] and (len(parts[-1].split()) > 4 or parts[-1][:1].islower()):
            break
        del parts[-2:]
    return "".join(parts)


def _score(text: str, line: Line, tag: str, titles: set[frozenset[str]]) -> float:
    own = set(words(text))
    score = max((2 * len(own & title) / (len(own) + len(title) or 1) for title in titles), default=0.0)
    if not own or (tag != "h1" and score < 0.6 and titles):
        return 0
    score += 0.6 if tag == "h1" else 0.2 if tag in HEADINGS else 0
    is_aside = any(box.role >= Role.BOILERPLATE for box in islice(line.box.lineage(), 3))
    return score - 0.15 * (line.linked > 0.5) - 0.2 * (len(own) < 3) - 0.25 * is_aside
