"""Who wrote a story: from its metadata, or else from the byline beside its headline."""

import re
from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborNode

from newsfinder.extract.blocks import ends_sentence
from newsfinder.extract.document import Document
from newsfinder.extract.layout import HEADINGS, Line
from newsfinder.extract.names import BY, LONGEST, is_person, split_names
from newsfinder.extract.text import one_line
from newsfinder.geo.lexicon import is_first_name

_META = (
    *("author", "article:author", "parsely-author", "sailthru.author", "dc.creator", "dcterms.creator", "byl"),
    *("cxenseparse:author", "og:article:author", "citation_author", "byline", "authors"),
)
_NAMED_BYLINE = re.compile(r"by-?line|author|writer|reporter|contributor", re.IGNORECASE)
_DATED_BY = re.compile(r"(?:\d|[ap]\.?m\.?|\b(?-i:[A-Z]{1,3}T)|ago|[|·•/–—-]),? by:? ", re.IGNORECASE)
AUTHOR_PAGE = re.compile(
    r"/(?:authors?|autor(?:es)?|by|bylines?|people|person|profiles?|staff|writers?|reporters?|contributors?|users)/\w"
)
_CREDIT = re.compile(r"photo|image|caption|credit|reviewed|edited|/ ?A[FP]|\btags?\b|topic|categor", re.IGNORECASE)
_CONNECTOR = re.compile(r"[,&]|,? ?(?:and|y)", re.IGNORECASE)
_GLUED = re.compile(r"[a-z][A-Z]|\w@")
_AUTHOR_ELEMENTS = "[itemprop~=author], a[rel~=author], .author, .author-name, .byline-name, .fn, .authors > li"


def find_bylines(page: Document) -> list[list[str]]:
    """Each place where the page names its authors, best first."""
    metadata, start = page.metadata, page.body[0].index if page.body else 0
    declared = [metadata.texts("author") or metadata.texts("creator"), *(metadata.tags.get(name, []) for name in _META)]
    lines = [line for line in page.around_headline if len(line.text) <= LONGEST and line is not page.headline.line]
    # Agency copy may have the agency's byline under the headline, and the writer's as the first line of the text.
    by = [line for line in lines if _opens_with_by(line, page)]
    led = [[_with_coauthors(x, page)] for x in by[:2] if x.index <= start or (x is by[0] and not any(declared))]
    marked = [name for name in _marked(page, lines) if not led or name.casefold() in led[0][0].casefold()]
    found = [bylines for bylines in (*declared, marked, *led) if bylines]
    names = next(filter(None, (split_names(bylines, page.site_names) for bylines in found)), None)
    if not names:
        return found + [[text] for text in islice(_likely_bylines(page, lines), 1)]
    shown = (line for line in lines if names[0].casefold() in line.text.casefold() and line not in page.body)
    return found if led else found + [[_spaced(line)] for line in islice(shown, 1)]


def find_authors(places: list[list[str]], site_names: list[str]) -> list[str]:
    """People go before an agency or a desk, and a byline before metadata, which may name whoever posted the story."""
    found = {tuple(bylines): names for bylines in places if (names := split_names(bylines, site_names))}
    best = min(found, key=lambda bylines: (not is_person(found[bylines][0]), not BY.match(bylines[0])), default=())
    # One place may have room for a single name, where another has them all.
    fuller = (names for names in found.values() if _surnames(names) >= _surnames(found[best]))
    return max(fuller, key=len, default=[])


def _surnames(names: list[str]) -> set[str]:
    return {name.casefold().split()[-1] for name in names}


def _marked(page: Document, lines: list[Line]) -> list[str]:
    """The names that are marked up as authors, each in its own element."""
    near = "".join(line.text for line in lines if not _CREDIT.match(line.text)).replace(" ", "")
    names, unseen = [], []
    for node in page.story_element.css(_AUTHOR_ELEMENTS)[:20]:
        inner = node.css_first("[itemprop~=name]") or node
        text = one_line(inner.text(separator=" "))
        if 0 < len(text) < 80 and text.replace(" ", "") in near:
            names.append(_apart_from_links(text, inner))
        elif "itemprop" in node.attributes and (content := inner.attributes.get("content")):
            unseen.append(content)
    # Teasers within the story carry their own writers' names out of sight.
    return names + [name for name in unseen if name.replace(" ", "").lower() in near.lower()] or unseen[:1]


def _opens_with_by(line: Line, page: Document) -> bool:
    by = BY.match(_spaced(line) if line.text.startswith("By") else line.text)
    return bool(by) and (line not in page.body or (len(line.text) < 60 and not ends_sentence(line.text)))


def _with_coauthors(line: Line, page: Document) -> str:
    """The names may go on in the next boxes."""
    parts, is_open = [_spaced(line)], bool(BY.fullmatch(line.text))
    for other in page.layout.lines[line.index + 1 : line.index + 10]:
        connects = bool(_CONNECTOR.fullmatch(other.text))
        is_coauthor = other.text[:3] == line.text[:3] and other.box.names == line.box.names and other not in page.body
        if len(other.text) > LONGEST or not (is_open or connects or is_coauthor):
            break
        parts, is_open = [*parts, _spaced(other)], connects
    return " | ".join(parts)


def _likely_bylines(page: Document, lines: list[Line]) -> Iterator[str]:
    """For a page with no plain byline: "by" after a date, a line so named or linked, or a name under the headline."""
    for line in lines:
        inner, around = _DATED_BY.search(line.text[:80]), " ".join(box.names for box in islice(line.box.lineage(), 2))
        is_named = inner or _NAMED_BYLINE.search(around) or (AUTHOR_PAGE.search(line.href) and line not in page.body)
        is_under = page.body and page.headline.start < line.index < page.body[0].index and line.box.tag not in HEADINGS
        is_bare = (
            is_under and not _CREDIT.search(f"{line.text} {line.href} {around}") and is_first_name(line.text.split()[0])
        )
        if is_named or (is_bare and not ends_sentence(line.text)):
            names = split_names([text := line.text[inner.end() :] if inner else _spaced(line)], [])
            if names and (is_person(names[0]) or is_named):
                yield text


def _spaced(line: Line) -> str:
    """Style sheets often set a byline's parts apart, so that its text has no space between them."""
    if line.box.end - line.box.start == 1 and _GLUED.search(line.text):
        return line.box.node.text(separator=" | ", strip=True, skip_empty=True)
    return _apart_from_links(line.text, line.box.node) if line.linked else line.text


def _apart_from_links(text: str, node: LexborNode) -> str:
    """A link that follows a name is no part of it."""
    for link in node.css("a")[:10]:
        if label := one_line(link.text()):
            text = text.replace(f" {label}", f" | {label}", 1)
    return text
