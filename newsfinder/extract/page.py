"""A page, parsed once. The extraction and every heuristic read from it; each part is worked out on first use."""

import re
from functools import cached_property
from urllib.parse import urlsplit

from selectolax.lexbor import LexborNode

from newsfinder.extract.authors import find_bylines
from newsfinder.extract.body import as_text, find_body
from newsfinder.extract.headline import Headline, find_headline
from newsfinder.extract.kinds import kind_of_page
from newsfinder.extract.layout import Box, Layout, Line, lay_out
from newsfinder.extract.markup import parse_html
from newsfinder.extract.metadata import Metadata
from newsfinder.extract.paywall import read_paywall
from newsfinder.extract.roles import Role

_OTHER_STORIES = re.compile("related|popular|trending|recommend|recirc|most-?read|teaser", re.IGNORECASE)
_HEADER_LINES = 30  # the most lines between headline and text that are searched for a byline or a date


class Page:
    """Raises ValueError past the limits on size and nesting."""

    def __init__(self, html: bytes | str, url: str) -> None:
        self.url = url
        self.tree = parse_html(html)

    @cached_property
    def metadata(self) -> Metadata:
        return Metadata(self.tree)

    @cached_property
    def layout(self) -> Layout:
        return lay_out(self.tree.body or self.tree.create_node("body"))

    @cached_property
    def site_names(self) -> list[str]:
        host = urlsplit(self.url).hostname or ""
        return [*self.metadata.site_names, host, *host.split(".")[-2:-1]]

    @cached_property
    def declared_language(self) -> str:
        root = self.tree.root.attributes if self.tree.root else {}
        in_tags = self.metadata.tag("content-language", "og:locale", "language", "dc.language")
        return root.get("lang") or root.get("xml:lang") or in_tags or self.metadata.text("inLanguage")

    @cached_property
    def headline(self) -> Headline:
        return find_headline(self.layout, self.metadata, self.site_names)

    @cached_property
    def body(self) -> list[Line]:
        return find_body(self.layout, self.headline.line)

    @cached_property
    def text(self) -> str:
        return as_text(self.body)

    @cached_property
    def kind(self) -> str:
        return kind_of_page(self)

    @cached_property
    def paywall(self) -> tuple[bool, bool]:
        """Whether there is one, and whether the text is cut short."""
        return read_paywall(self.layout, self.metadata, self.body, self.headline.line)

    @cached_property
    def bylines(self) -> list[list[str]]:
        return find_bylines(self)

    @cached_property
    def story_element(self) -> LexborNode:
        """The innermost element around the headline and the text."""
        lines = [line for line in (self.headline.line, *self.body[:1], *self.body[-1:]) if line]
        first, last = min((line.index for line in lines), default=0), max((line.index for line in lines), default=0)
        around = (box for line in lines[:1] for box in line.box.lineage() if box.start <= first and last < box.end)
        return next(around, self.layout.boxes[-1]).node

    @cached_property
    def around_headline(self) -> list[Line]:
        """Where a byline or a date can stand, likeliest first: under the headline, above it, and after the text."""
        lines, headline = self.layout.lines, self.headline.line
        anchor = headline or next(iter(self.body), None)
        if not anchor:
            return []
        start = max(self.body[0].index if self.body else 0, anchor.index)
        under = range(anchor.index, min(start + 4, anchor.index + _HEADER_LINES))
        before_text = range(max(start - 6, 0), start)
        # Above the headline, only inside the story's own box: a masthead shows today's date.
        story = next((box for box in anchor.box.lineage() if box.end > start + 1), anchor.box)
        above = range(anchor.index - 1, max(anchor.index - 5, story.start - 1), -1) if story.parent else range(0)
        after = range(self.body[-1].index, min(self.body[-1].index + 6, story.end)) if self.body else range(0)
        numbers = dict.fromkeys((*under, *(n for n in before_text if n > anchor.index or not headline), *above, *after))
        own = {*anchor.box.lineage(), *(box for line in self.body[:1] for box in line.box.lineage())}
        return [lines[n] for n in numbers if n < len(lines) and not _in_other_story(lines[n], own)]


def _in_other_story(line: Line, own: set[Box]) -> bool:
    for box in line.box.lineage():
        if box in own:
            break
        if box.role is Role.COMMENTS or box.tag in ("article", "nav", "figure") or _OTHER_STORIES.search(box.names):
            return True
    return False
