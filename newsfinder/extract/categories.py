"""The publisher's own sections and tags for a story."""

import re
from collections.abc import Iterable

from newsfinder.extract.document import Document
from newsfinder.extract.platforms import pattern_for
from newsfinder.extract.text import one_line, plain

_TERM_LINKS = "a[rel~=tag], a[rel~=category], a[href*='/categor'], a[href*='/tag']"
_TERM_PAGE = re.compile(r"/(?:tags?|categor(?:y|ies))/[^/?#]")
_MOST = 40


def find_sections(page: Document) -> list[str]:
    """Where the story is filed: its declared sections, and the sections and tags that it links to."""
    declared = page.metadata.texts("articleSection") + _listed(page.metadata.tags.get("article:section", []))
    declared = [name for name in declared if not pattern_for("content folder").fullmatch(name)]
    nearby = " ".join(line.text for line in page.around_headline if line.box.tag != "p" or line not in page.body)
    shown = []
    for link in page.story_element.css(_TERM_LINKS)[:_MOST]:
        name, marked = one_line(link.text()), re.search("tag|category", link.attrs.get("rel") or "")
        # An unmarked link to a tag may be a word of the text.
        is_term = marked or (_TERM_PAGE.search(link.attrs.get("href") or "") and name in nearby)
        if is_term and len(name) < 60 and page.is_own(link):
            shown.append(name.removeprefix("#"))
    return distinct(declared + shown)


def find_keywords(page: Document) -> list[str]:
    metadata = page.metadata
    lists = (metadata.texts("keywords"), metadata.tags.get("news_keywords", []), metadata.tags.get("article:tag", []))
    return [name for names in lists for name in _listed(names)]


def distinct(names: Iterable[str]) -> list[str]:
    """Each name once, as it is first spelt."""
    found: dict[str, str] = {}
    for name in filter(None, map(str.strip, names)):
        found.setdefault(name.casefold(), name)
    return list(found.values())


def _listed(values: list[str]) -> list[str]:
    """A single value may be a list with commas; one of several is a name, such as "Kent, Ohio"."""
    return [plain(name) for name in (values[0].split(",") if len(values) == 1 else values)]
