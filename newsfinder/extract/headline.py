"""The headline: the line of the page that its declared titles point to."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from newsfinder.extract.layout import HEADINGS, Layout, Line
from newsfinder.extract.metadata import Metadata
from newsfinder.extract.roles import Role

_WORD = re.compile(r"\w+")
_SEPARATOR = re.compile(r"( [-–—·•»«/~>]{1,2} | ?\| ?| :: )")
_NAMED_HEADLINE = re.compile(r"headline|\bhed\b|(?:entry|post|article|story|page|news|asset)[-_]*(?:title|head)", re.I)
_NAMED_SITE = re.compile(r"logo|brand|(?:site|blog)[-_]*(?:title|name)", re.IGNORECASE)
_TITLE_TAGS = ("og:title", "twitter:title", "dc.title")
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
    core = _core(text)
    return any(core in _cores(name) for name in site_names)


def _core(name: str) -> str:
    return "".join(word for word in words(name) if word not in ("the", "www", "com", "org", "net"))


@lru_cache(maxsize=256)
def _cores(site_name: str) -> set[str]:
    return {_core(part) for part in (site_name, *_SEPARATOR.split(site_name)[::2])}


def without_site_name(title: str, site_names: list[str]) -> str:
    parts = _SEPARATOR.split(title)
    for end in range(2, len(parts), 2):
        if is_site_name(parts[end], site_names) and len("".join(parts[:end])) > 10:
            return "".join(parts[: end - 1])
    if len(parts) > 2 and is_site_name(parts[0], site_names):
        return "".join(parts[2:])
    return title


def find_headline(layout: Layout, metadata: Metadata, site_names: list[str]) -> Headline:
    """The headline as shown, unless JSON-LD, or without it <title>, agrees with another wording for sharing."""
    declared = [metadata.text("headline"), *map(metadata.tag, _TITLE_TAGS), metadata.title]
    titles = [without_site_name(title, site_names) for title in declared if title]
    titles = [title for title in titles if not is_site_name(title, site_names)] or titles
    shown = _shown_headline(layout, titles, site_names)
    if not shown:
        return Headline(_longest_part(titles[0]) if titles else "", None)
    text = without_site_name(shown.text, site_names)
    before, bar, label = text.rpartition(" | ")
    if bar and f"/{label}/".lower() in f"{metadata.canonical}/{metadata.text('articleSection')}/".lower():
        text = before  # its section's name
    linked_data, shared, tab = (
        _longest_part(without_site_name(title, site_names)) for title in (declared[0], declared[1], metadata.title)
    )
    is_outvoted = words(linked_data or tab) == words(shared) and _is_rewording(shared, text)
    return Headline(shared if is_outvoted else text, shown.line)


def _is_form_of(title: str, shown: str) -> bool:
    """Is the title only the shown headline, cut short or with a label added?"""
    one, other = " ".join(words(title)), " ".join(words(shown))
    return title.endswith(("...", "…")) or one in other or other in one


def _is_rewording(title: str, shown: str) -> bool:
    """Is it another headline for the same story? Some sites declare one title on all their pages."""
    common = {word for word in words(title) if len(word) > 3}.intersection(words(shown))
    return len(common) >= 2 and not _is_form_of(title, shown)


def _shown_headline(layout: Layout, titles: list[str], site_names: list[str]) -> Headline | None:
    forms = {form for title in titles for form in (title, _longest_part(title))}
    wanted, lengths = {frozenset(words(form)) for form in forms}, set(map(len, forms))
    best, best_score = None, _ENOUGH
    below_h1 = False  # a live blog may declare the title of one of its posts
    for line in layout.lines:
        box = line.box
        heading = box.parent if box.parent and box.parent.tag in HEADINGS else box
        if heading.tag in HEADINGS:
            text = layout.text(heading) if heading.end - heading.start in (2, 3) else line.text
        elif len(line.text) in lengths or "itle" in box.names or "eadline" in box.names:
            text = line.text
        else:
            continue
        for form in dict.fromkeys((text, line.text)):  # a heading may hold a kicker on a line of its own
            if len(form) <= _LONGEST:
                score = _score(form, line, heading.tag, wanted)
                if score - 0.7 * (below_h1 and heading.tag != "h1") > best_score and not is_site_name(form, site_names):
                    best, best_score = Headline(form, line), score
                    below_h1 = heading.tag == "h1" and len(form.split()) > 6
        if best_score >= _SURE:
            break
    return best


def _longest_part(title: str) -> str:
    """A title less the short labels at its end, such as a section or a site whose name the page does not declare."""
    parts = _SEPARATOR.split(title)
    while len(parts) > 2 and len(parts[-1]) < len("".join(parts[:-2])):
        if "|" not in parts[-2] and (len(parts[-1].split()) > 4 or parts[-1][:1].islower()):
            break
        del parts[-2:]
    return "".join(parts)


def _score(text: str, line: Line, tag: str, titles: set[frozenset[str]]) -> float:
    own = set(words(text))
    if not own:
        return 0
    score = max((2 * len(own & title) / (len(own) + len(title)) for title in titles), default=0.0)
    if tag != "h1" and score < 0.6 and titles:
        return 0
    names = line.box.names
    score += 0.6 if tag == "h1" else 0.2 if tag in HEADINGS else 0
    score += 0.2 * bool(_NAMED_HEADLINE.search(names)) - 0.15 * (line.linked > 0.5) - 0.2 * (len(own) < 3)
    if score > _ENOUGH:
        around = [box for box, _ in zip(line.box.lineage(), range(3), strict=False)]
        score -= 0.25 * any(box.role >= Role.BOILERPLATE for box in around)
        score -= 0.5 * any(_NAMED_SITE.search(box.names) for box in around)
    return score
