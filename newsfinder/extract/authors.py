"""Who wrote a story: from its metadata, or else from the byline beside its headline."""

import re
from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborNode

from newsfinder.extract.blocks import ends_sentence
from newsfinder.extract.document import Document
from newsfinder.extract.layout import Line
from newsfinder.extract.names import BY, LONGEST, is_person, split_names
from newsfinder.extract.text import one_line

_META = (
    *("author", "article:author", "parsely-author", "sailthru.author", "dc.creator", "dcterms.creator", "byl"),
    *("cxenseparse:author", "og:article:author", "citation_author", "byline", "authors"),
)
_NAMED_BYLINE = re.compile(r"by-?line|author|writer|reporter|contributor", re.IGNORECASE)
_DATED_BY = re.compile(r"(?:\d|[ap]\.?m\.?|\b(?-i:[A-Z]{1,3}T)|ago|[|·•/–—-]),? by:? ", re.IGNORECASE)
AUTHOR_PAGE = re.compile(
    r"/(?:authors?|autor(?:es)?|by|bylines?|people|person|profiles?|staff|writers?|reporters?|contributors?|users)/\w"
)
_CONNECTOR = re.compile(r"[,&]|,? ?(?:and|y)", re.IGNORECASE)
_GLUED = re.compile(r"[a-z][A-Z]|\w@")
_AUTHOR_ELEMENTS = "[itemprop~=author], a[rel~=author], .author, .author-name, .byline-name, .fn, .authors > li"


def find_bylines(page: Document) -> list[list[str]]:
    """Each place where the page names its authors, best first."""
    metadata = page.metadata
    declared = [metadata.texts("author") or metadata.texts("creator"), *(metadata.tags.get(name, []) for name in _META)]
    lines = [line for line in page.around_headline if len(line.text) <= LONGEST and line is not page.headline.line]
    marked, led = _marked(page, lines), _led_by_by(page, lines)
    if led and BY.match(led[0]):  # whoever else is marked up wrote another story
        marked = [name for name in marked if name.casefold() in led[0].casefold()]
    found = [bylines for bylines in (*declared, marked, led) if bylines]
    if names := next(filter(None, (split_names(bylines, page.site_names) for bylines in found)), None):
        shown = (line for line in lines if names[0] in line.text and line not in page.body)
        return found if led else found + [[_spaced(line)] for line in islice(shown, 1)]
    return found + list(islice(filter(lambda bylines: split_names(bylines, []), _likely_bylines(page, lines)), 1))


def find_authors(places: list[list[str]], site_names: list[str]) -> list[str]:
    lists = [(split_names(bylines, site_names), len(bylines)) for bylines in dict.fromkeys(map(tuple, places))]
    found = [names for names, _ in lists if names]
    best = next((names for names in found if is_person(names[0])), found[0] if found else [])
    # Metadata often has room for one name only, where a single line of the page has them all.
    fuller = (names for names, lines in lists if lines == 1 and set(names) > set(best))
    return next(fuller, best)


def _marked(page: Document, lines: list[Line]) -> list[str]:
    """The names that are marked up as authors, each in its own element."""
    near = "".join(line.text for line in lines).replace(" ", "")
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


def _led_by_by(page: Document, lines: list[Line]) -> list[str]:
    for line in lines:
        by = BY.match(line.text if not line.text.startswith("By") else _spaced(line))
        if by and (line not in page.body or (len(line.text) < 60 and not ends_sentence(line.text))):
            # The names may go on in the next boxes.
            parts, is_open = [_spaced(line)], by.end() == len(line.text)
            for other in page.layout.lines[line.index + 1 : line.index + 10]:
                connects = bool(_CONNECTOR.fullmatch(other.text))
                is_coauthor = other.text[:3] == line.text[:3] and other.box.names == line.box.names
                if len(other.text) > LONGEST or not (is_open or connects or (is_coauthor and other not in page.body)):
                    break
                parts.append(_spaced(other))
                is_open = connects
            return [" | ".join(parts)]
    return []


def _likely_bylines(page: Document, lines: list[Line]) -> Iterator[list[str]]:
    """Weaker signs, for a page that has no plain byline."""
    for line in lines:
        if inner := _DATED_BY.search(line.text[:80]):
            yield [line.text[inner.end() :]]
        if line.linked and line not in page.body:
            yield _linked_names(line)
        if any(_NAMED_BYLINE.search(box.names) for box in (line.box, line.box.parent) if box):
            yield [_spaced(line)]


def _linked_names(line: Line) -> list[str]:
    """The texts of the line's links to writers' own pages."""
    links = (link for link in line.box.node.css("a[href]")[:20] if AUTHOR_PAGE.search(link.attributes["href"] or ""))
    return [name for link in links if (name := one_line(link.text())) and name in line.text]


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
