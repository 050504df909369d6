"""Who wrote a story: from its metadata, or else from the byline beside its headline."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from selectolax.lexbor import LexborNode

from newsfinder.extract.blocks import ends_sentence
from newsfinder.extract.document import Document
from newsfinder.extract.headline import is_site_name
from newsfinder.extract.layout import Line
from newsfinder.extract.markup import ancestors
from newsfinder.extract.roles import Role, role_of, words_of
from newsfinder.extract.text import one_line

_META = (
    *("author", "article:author", "parsely-author", "sailthru.author", "dc.creator", "dcterms.creator", "byl"),
    *("cxenseparse:author", "og:article:author", "citation_author", "byline", "authors"),
)
_BY = re.compile(
    r"\W*(?:(?:written|posted|story|words|reported|reporting|edited|published|analysis|opinion|text|submitted|compiled)"
    r"(?: and photos)? )?(?:by|por|von|par|(?:authors?|autor|reporter|writer|text)(?=:))\b:? ?",
    re.IGNORECASE,
)
_NOISE = re.compile(r"\(.*?\)|\[.*?\]|<.*?>|\S*@\S+|https?://\S+|www\.\S+")
_END = re.compile(
    r"\b(?:(?:last |first )?(?:published|updated|posted)|on (?=\w+\.? \d|\d|\w+day|twitter)|follow\b"
    r"|photo(?:graph)?s? by"
    r"|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d|(?:mon|tues|wednes|thurs|fri|satur|sun)day,"
    r"|\d+[/.:-]\d|\d+ \w+ (?:ago|\d{4})|special to\b)| (?:for|of|in|at|is) ",
    re.IGNORECASE,
)
_BETWEEN = re.compile(r"( and | & | y | und | et | with |;|,(?! ?(?:jr|sr|ii|iii)\b)|[|/／•·]| [-–—] )", re.IGNORECASE)
_JOB = re.compile(
    r"(?:\b(?:senior|chief|staff|contributing|managing|associate|assistant|executive|digital|political|sports|news"
    r"|special"
    r"|guest|business|national|multimedia|investigative|freelance|deputy|web|education|health|opinion|ap|content) )*"
    r"\b(?:writers?|reporters?|editors?|correspondents?|columnists?|contributors?|producers?|journalists?"
    r"|photographers?"
    r"|anchor|intern|publisher|meteorologist|critic|analyst|director|ph\.?d|m\.d)\b.*",
    re.IGNORECASE,
)
_OUTLET = re.compile(
    r"\b(?:news\w*|press|times|post|tribune|herald|journal|gazette|daily|media|network|staff|team|desk|reuters|afp|ap"
    r"|cnn"
    r"|bureau|service|services|radio|tv|magazine|today|inc|llc|board|editorial|reports?|wire|online|the|bloomberg|group"
    r"|university|institute|agency|sports|digital|courier|chronicle|dispatch|observer|examiner|enterprise|sentinel"
    r"|register|review|independent|democrat|republican|bulletin|ledger|record|telegram|[ie]nquirer|citizen|weekly"
    r"|globe|beacon|reflector|monitor|standard|mercury|republic|advocate|insider|watch|lookout|spotlight|capitol|county"
    r"|public|project|foundation|center|department|office|association|company|publishing|broadcasting|partners?"
    r"|business|health|politics|studios?)\b|\.(?:com|org|net)\b|\d|^(?-i:[KW][A-Z]{2,3})$",
    re.IGNORECASE,
)
_OUTLET_START = re.compile(
    r"(?:The|Associated|Reuters|Bloomberg|AP|AFP|CNN|NPR|USA|[KW][A-Z]{2,3})\b |(?:AP|AFP|CNN|Reuters)$"
)
_NOBODY = re.compile(
    r"admin\w*|webmaster|authors?|unknown|anonymous|none|null|undefined|n/?a|guest|user|by|e-?mail|twitter|facebook"
    r"|share"
    r"|view .*|more .*|about .*|read .*|contact.*|close|bio|comments?|home|watch .*|sun|mon|tues?|wed|thu(?:rs)?|fri"
    r"|sat|(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:see|show) .*|.* (?:articles|stories|posts)",
    re.IGNORECASE,
)
_PARTICLES = frozenset("de del la las los van von der den da di du le bin al el dos das ter ten of the and for".split())
_NAMED_BYLINE = re.compile(r"\b(?:by ?lines?|authors?|writer|reporter|contributors?)\b")
_DATED_BY = re.compile(r"(?:\d|[ap]\.?m\.?|\b(?-i:[A-Z]{1,3}T)|ago|[|·•/–—-]),? by:? ", re.IGNORECASE)
AUTHOR_PAGE = re.compile(
    r"/(?:authors?|autor(?:es)?|by|bylines?|people|person|profiles?|staff|writers?|reporters?|contributors?|users)/\w"
)
_DESKS = frozenset("staff wire wires service services report reports editorial board news sports desk".split())
_GLUED = re.compile(r"[a-z][A-Z]|\w@")
_AUTHOR_ELEMENTS = "[itemprop~=author], a[rel~=author], .author, .author-name, .byline-name, .fn"
_LONGEST = 250


def split_names(bylines: Iterable[str], site_names: list[str]) -> list[str]:
    """The people that the bylines name; failing that the agency or desk, unless it is only the site's own name."""
    people: dict[str, str] = {}
    others: list[str] = []
    for byline in bylines:
        for name in (_without_outlet(name, site_names) for name in _names(byline)):
            if not _is_person(name) or is_site_name(name, site_names):
                others.append(name)
            else:
                people.setdefault(name.casefold(), name.title() if name.isupper() or name.islower() else name)
    return list(people.values()) or [name for name in others if not is_site_name(name, site_names)][:1]


def find_bylines(page: Document) -> list[list[str]]:
    """Each place where the page names its authors, best first."""
    metadata = page.metadata
    declared = [metadata.texts("author") or metadata.texts("creator"), *(metadata.tags.get(name, []) for name in _META)]
    lines = [line for line in page.around_headline if len(line.text) <= _LONGEST and line is not page.headline.line]
    marked, led = _marked(page, lines), _led_by_by(page, lines)
    if led and _BY.match(led[0]):  # whoever else is marked up wrote another story
        marked = [name for name in marked if name.casefold() in led[0].casefold()]
    found = [bylines for bylines in (*declared, marked, led) if bylines]
    if any(split_names(bylines, page.site_names) for bylines in found):
        return found
    return found + list(islice(filter(lambda bylines: split_names(bylines, []), _likely_bylines(page, lines)), 1))


def find_authors(places: list[list[str]], site_names: list[str]) -> list[str]:
    lists = [(split_names(bylines, site_names), len(bylines)) for bylines in places]
    found = [names for names, _ in lists if names]
    best = next((names for names in found if _is_person(names[0])), found[0] if found else [])
    # Metadata often has room for one name only, where a single line of the page has them all.
    fuller = (names for names, lines in lists if lines == 1 and len(names) > len(best) == 1 and best[0] in names)
    return next(fuller, best)


def _marked(page: Document, lines: list[Line]) -> list[str]:
    """The names that are marked up as authors, each in its own element."""
    near = "".join(line.text for line in lines).replace(" ", "")
    names, unseen = [], []
    for node in page.story_element.css(_AUTHOR_ELEMENTS)[:20]:
        inner = node.css_first("[itemprop~=name]") or node
        text = one_line(inner.text(separator=" "))
        if 0 < len(text) < 80 and text.replace(" ", "") in near:
            names.append(text)
        elif "itemprop" in node.attributes and (content := inner.attributes.get("content")):
            unseen.append(content)
    # Teasers within the story carry their own writers' names out of sight.
    return names + [name for name in unseen if name.replace(" ", "").lower() in near.lower()] or unseen[:1]


def _led_by_by(page: Document, lines: list[Line]) -> list[str]:
    for line in lines:
        if by := _BY.match(line.text if not line.text.startswith("By") else _spaced(line)):
            if by.end() == len(line.text):  # the names are in the next box
                following = page.layout.lines[line.index + 1 : line.index + 2]
                return [other.text for other in following]
            if line not in page.body or (len(line.text) < 60 and not ends_sentence(line.text)):
                return [_spaced(line)]
    return []


def _likely_bylines(page: Document, lines: list[Line]) -> Iterator[list[str]]:
    """Weaker signs, for a page that has no plain byline."""
    for line in lines:
        if inner := _DATED_BY.search(line.text[:80]):
            yield [line.text[inner.end() :]]
        if line.linked and line not in page.body:
            yield _linked_names(line)
        if any(_NAMED_BYLINE.search(words_of(box.names)) for box in (line.box, line.box.parent) if box):
            yield [_spaced(line)]
    for node in page.tree.css(_AUTHOR_ELEMENTS + ", [class*=byline i], [class*=author-name i]")[:2]:
        if len(text := one_line(node.text(separator=" "))) < 80 and not any(map(_is_boilerplate, ancestors(node))):
            yield [text]


def _linked_names(line: Line) -> list[str]:
    """The texts of the line's links to writers' own pages."""
    links = (link for link in line.box.node.css("a[href]")[:20] if AUTHOR_PAGE.search(link.attributes["href"] or ""))
    return [name for link in links if (name := one_line(link.text())) and name in line.text]


def _spaced(line: Line) -> str:
    """Style sheets often set a byline's parts apart, so that its text has no space between them."""
    if line.box.end - line.box.start > 1 or not _GLUED.search(line.text):
        return line.text
    return line.box.node.text(separator=" | ", strip=True, skip_empty=True)


def _is_boilerplate(node: LexborNode) -> bool:
    return node.tag == "aside" or role_of(node.attributes.get("class") or "") >= Role.BOILERPLATE


def _without_outlet(name: str, site_names: list[str]) -> str:
    """Many bylines run on from the person to the outlet with no comma."""
    words = name.split()
    for count in range(2, len(words)):
        person, rest = " ".join(words[:count]), " ".join(words[count:])
        shouted = person.isupper() and not words[count].isupper() and not rest.endswith(".")
        if _is_person(person) and (shouted or _OUTLET_START.match(rest) or is_site_name(rest, site_names)):
            return person
    return name


def _is_person(name: str) -> bool:
    return " " in name and not _OUTLET.search(name)


def _names(byline: str) -> Iterator[str]:
    text = one_line(_NOISE.sub(" | ", one_line(byline[:_LONGEST])))
    if by := _BY.match(text):
        text = text[by.end() :]
    for part in _BETWEEN.split(text)[::2]:
        end = _END.search(part)
        name = _JOB.sub("", part[: end.start()] if end else part).strip(' :-–—*"')
        name = name if name.endswith(("Jr.", "Sr.")) else name.rstrip(".")
        if by := _BY.match(name):
            name = name[by.end() :]
        words = name.split()
        if len(words) > 3 and words[: len(words) // 2] * 2 == words:  # once for a picture, and once for the link
            words = words[: len(words) // 2]
            name = " ".join(words)
        is_name = all(
            not word.islower() or word in _PARTICLES or (n and word in _DESKS) for n, word in enumerate(words)
        )
        is_name = is_name or (text.islower() and len(words) in (2, 3))  # left to the style sheet to capitalise
        if 0 < len(words) <= 5 and len(name) > 1 and name[0].isalpha() and is_name and not _NOBODY.fullmatch(name):
            yield name
