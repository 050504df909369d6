"""What a page declares about itself: meta tags, JSON-LD and its canonical address."""

import json
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from newsfinder.extract.text import one_line, plain

Thing = dict[str, Any]  # a node of JSON-LD

_STORY_TYPE = re.compile(r"(?!job|discussion)\w*(?:article|posting)|report|review")
_PAGE_TYPE = re.compile(r"\w*page|videoobject|imagegallery|mediagallery")
_STRING = r'("(?:[^"\\]|\\.)*+"?)'
_COMMENT = re.compile(rf"{_STRING}|//[^\n]*|/\*.*?(?:\*/|\Z)|<!--(?:[^{{<]*?-->)?|-->", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_STRING}|,(?=\s*+[\]}}])", re.DOTALL)
_WRAPPING = re.compile(r"(?://|/\*)?\s?(?:<!\[CDATA\[|\]\]>)(?:\s?\*/)?")
_DECLARING = 'meta, script[type*="ld+json" i], [itemprop*=date i]'
_VALUE_CHARS = 2_000


class Metadata:
    def __init__(self, tree: LexborHTMLParser) -> None:
        self.tags: dict[str, list[str]] = {}  # by name or property, in lower case
        self.scripts: list[str] = []  # of JSON-LD
        self.has_microdata_dates = self.is_og_article = False
        for node in tree.css(_DECLARING):  # one search, as each walks the whole tree
            attributes = node.attributes
            self.has_microdata_dates |= "date" in (attributes.get("itemprop") or "").lower()
            if node.tag == "script":
                self.scripts.append(node.text())
            elif node.tag == "meta" and (content := (attributes.get("content") or "").strip()):
                self.is_og_article |= (attributes.get("property"), attributes["content"]) == ("og:type", "article")
                for name in {attributes.get(key) for key in ("property", "name", "http-equiv")}:
                    if name:
                        self.tags.setdefault(name.strip().lower(), []).append(content[:_VALUE_CHARS])
        title = tree.css_first("title:not(svg title)")
        self.title = one_line(title.text()[:_VALUE_CHARS]) if title else ""
        canonical = tree.css_first("link[rel~=canonical i][href]")
        self.canonical = canonical.attributes["href"] if canonical else None
        self.things = list(_read_jsonld(self.scripts))
        self._by_id = {thing["@id"]: thing for thing in self.things if isinstance(thing.get("@id"), str)}
        self.stories = self._of_type(_STORY_TYPE)
        self._own = self.stories[:2] + self._of_type(_PAGE_TYPE)

    def tag(self, *names: str) -> str:
        """The content of the first of these meta tags that the page has, as plain text."""
        return next((plain(self.tags[name][0]) for name in names if name in self.tags), "")

    def values(self, key: str) -> list[Any]:
        """A JSON-LD property of the story, or else of the page, with references followed."""
        value: Any = next((thing[key] for thing in self._own if thing.get(key) not in (None, "", [])), [])
        return [self._followed(item) for item in _listed(value)]

    def texts(self, key: str, inner: str = "name") -> list[str]:
        """The same as plain text; of a value that is a node itself, its `inner` property."""
        values = (
            value.get(inner) or value.get("@value") if isinstance(value, dict) else value for value in self.values(key)
        )
        return [plain(text[:_VALUE_CHARS]) for value in values for text in _listed(value) if isinstance(text, str)]

    def text(self, key: str, inner: str = "name") -> str:
        return next(iter(self.texts(key, inner)), "")

    def has_type(self, *names: str) -> bool:
        return any(kind in names for thing in self.things for kind in types_of(thing))

    @cached_property
    def description(self) -> str:
        return self.tag("og:description", "description", "twitter:description") or self.text("description")

    @property
    def article_body(self) -> str:
        return next((body for body in self.values("articleBody") if isinstance(body, str)), "")

    @property
    def site_names(self) -> list[str]:
        sites = (thing.get("name") for thing in self.things if "website" in types_of(thing))
        publishers = (value for value in self.values("publisher") if isinstance(value, dict))
        companies = (thing.get("name") for thing in publishers if "person" not in types_of(thing))
        names = [self.tag("og:site_name"), self.tag("application-name"), *companies, *sites]
        return [plain(name[:_VALUE_CHARS]) for name in names if name and isinstance(name, str)]

    def _of_type(self, pattern: re.Pattern[str]) -> list[Thing]:
        return [thing for thing in self.things if any(map(pattern.fullmatch, types_of(thing)))]

    def _followed(self, value: Any) -> Any:
        if isinstance(value, dict) and isinstance(value.get("@id"), str):
            return self._by_id.get(value["@id"], {}) | value
        return value


def types_of(thing: Thing) -> list[str]:
    return [kind.rpartition("/")[2].lower() for kind in _listed(thing.get("@type")) if isinstance(kind, str)]


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _read_jsonld(scripts: list[str]) -> Iterator[Thing]:
    """One block at a time, so that a broken one costs only itself."""
    for script in scripts:
        for item in _read_block(script):
            if isinstance(item, dict):
                for thing in (item, *_listed(item.get("@graph"))):
                    if isinstance(thing, dict):
                        yield thing
                        if isinstance(thing.get("mainEntity"), dict):
                            yield thing["mainEntity"]


def _read_block(text: str) -> list[Any]:
    text = (_WRAPPING.sub("", text) if "CDATA" in text else text).strip().rstrip(";")
    try:
        return _listed(json.loads(text or "[]", strict=False))
    except (ValueError, RecursionError):
        pass
    try:  # as templates write it, with comments and trailing commas
        text = _TRAILING_COMMA.sub(r"\1", _COMMENT.sub(r"\1", text))
        return _listed(json.JSONDecoder(strict=False).raw_decode(text.strip())[0])
    except (ValueError, RecursionError):
        return []
