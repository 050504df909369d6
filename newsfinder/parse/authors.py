"""Who wrote a story: from its metadata, or else from the byline beside its headline."""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from newsfinder.parse.headline import is_site_name
from newsfinder.parse.layout import tidy
from newsfinder.parse.roles import words_of

if TYPE_CHECKING:
    from newsfinder.parse.page import Page

_META = (
    *("author", "article:author", "parsely-author", "sailthru.author", "dc.creator", "dcterms.creator", "byl"),
    *("cxenseparse:author", "og:article:author", "citation_author", "byline", "authors"),
)
_BY = re.compile(
    r"\W*(?:(?:written|posted|story|words|reported|reporting|edited|published|analysis|opinion|text|submitted|compiled)"
    r"(?: and photos)? )?(?:by|por|von|par|authors?(?=:))\b:? ?",
    re.IGNORECASE,
)
_NOISE = re.compile(r"\(.*?\)|\[.*?\]|<.*?>|\S*@\S+|https?://\S+|www\.\S+")
_END = re.compile(
    r"\b(?:(?:last |first )?(?:published|updated|posted)|on (?=\w+\.? \d|\d|\w+day|twitter)|follow\b|photo(?:graph)?s? by"
    r"|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d|(?:mon|tues|wednes|thurs|fri|satur|sun)day,"
    r"|\d+[/.:-]\d|\d+ \w+ (?:ago|\d{4})|special to\b)| (?:for|of|in|at|is) ",
    re.IGNORECASE,
)
_BETWEEN = re.compile(r"( and | & | y | und | et | with |;|,(?! ?(?:jr|sr|ii|iii)\b)|[|/•·]| [-–—] )", re.IGNORECASE)
_JOB = re.compile(
    r"(?:\b(?:senior|chief|staff|contributing|managing|associate|assistant|executive|digital|political|sports|news|special"
    r"|guest|business|national|multimedia|investigative|freelance|deputy|web|education|health|opinion|ap|content) )*"
    r"\b(?:writers?|reporters?|editors?|correspondents?|columnists?|contributors?|producers?|journalists?|photographers?"
    r"|anchor|intern|publisher|meteorologist|critic|analyst|director|ph\.?d|m\.d)\b.*",
    re.IGNORECASE,
)
_OUTLET = re.compile(
    r"\b(?:news\w*|press|times|post|tribune|herald|journal|gazette|daily|media|network|staff|team|desk|reuters|afp|ap|cnn"
    r"|bureau|service|services|radio|tv|magazine|today|inc|llc|board|editorial|reports?|wire|online|the|bloomberg|group"
    r"|university|institute|agency|sports|digital)\b|\.(?:com|org|net)\b|\d|^(?-i:[KW][A-Z]{2,3})$",
    re.IGNORECASE,
)
_NOBODY = re.compile(
    r"admin\w*|webmaster|authors?|unknown|anonymous|none|null|undefined|n/?a|guest|user|by|e-?mail|twitter|facebook|share"
    r"|view .*|more .*|about .*|read .*|contact.*|close|bio|comments?|home",
    re.IGNORECASE,
)
_PARTICLES = frozenset("de del la las los van von der den da di du le bin al el dos das ter ten of the and for".split())
_NAMED_BYLINE = re.compile(r"\b(?:by ?lines?|authors?|writer|reporter|contributors?)\b")
_LONGEST = 250


def split_names(bylines: Iterable[str], site_names: list[str]) -> list[str]:
    """The people that the bylines name; failing that the agency or desk, unless it is only the site's own name."""
    people: dict[str, str] = {}
    others: list[str] = []
    for byline in bylines:
        for name in _names(byline):
            if is_site_name(name, site_names) and name.count(" ") != 1:
                continue
            if _OUTLET.search(name) or " " not in name or is_site_name(name, site_names):
                others.append(name)
            else:
                people.setdefault(name.casefold(), name.title() if name.isupper() else name)
    return list(people.values()) or [name for name in others if not is_site_name(name, site_names)][:1]


def find_bylines(page: "Page") -> Iterator[list[str]]:
    """Each place where the page names its authors, best first."""
    yield page.metadata.texts("author") or page.metadata.texts("creator")
    for name in _META:
        yield page.metadata.tags.get(name, [])
    yield from _shown_bylines(page)


def find_authors(page: "Page", site_names: list[str]) -> list[str]:
    fallback: list[str] = []
    for bylines in page.bylines:
        names = split_names(bylines, site_names)
        if names and " " in names[0] and not _OUTLET.search(names[0]):
            return names
        fallback = fallback or names
    return fallback


def _shown_bylines(page: "Page") -> Iterator[list[str]]:
    lines = page.around_headline
    marked = page.story_element.css("[itemprop~=author], a[rel~=author], .author, .author-name, .byline-name, .fn")[:20]
    near = " ".join(line.text for line in lines)
    texts = (tidy((node.css_first("[itemprop~=name]") or node).text(separator=" ")) for node in marked)
    yield [text for text in texts if 0 < len(text) < 80 and text in near]
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        if len(line.text) > _LONGEST or line is page.headline.line:
            continue
        if by := _BY.match(line.text):
            yield [line.text if by.end() < len(line.text) or not following else following.text]
        elif any(_NAMED_BYLINE.search(words_of(box.names)) for box in (line.box, line.box.parent) if box):
            yield [line.text]
        elif line not in page.body and (inner := re.search(r"(?<![Pp]hoto) [Bb]y:? (?=[A-Z])", line.text[:60])):
            yield [line.text[inner.end() :]]
    yield [
        node.attributes.get("content") or ""
        for node in page.tree.css("[itemprop~=author] meta[itemprop~=name], meta[itemprop~=author]")
    ]


def _names(byline: str) -> Iterator[str]:
    text = tidy(_NOISE.sub(" | ", tidy(byline[:_LONGEST])))
    if by := _BY.match(text):
        text = text[by.end() :]
    for part in _BETWEEN.split(text)[::2]:
        end = _END.search(part)
        name = _JOB.sub("", part[: end.start()] if end else part).strip(' :-–—*"')
        name = name if name.endswith(("Jr.", "Sr.")) else name.rstrip(".")
        if by := _BY.match(name):
            name = name[by.end() :]
        words = name.split()
        is_name = all(not word[0].islower() or word in _PARTICLES or not word.islower() for word in words)
        if 0 < len(words) <= 5 and len(name) > 1 and name[0].isalpha() and is_name and not _NOBODY.fullmatch(name):
            yield name
