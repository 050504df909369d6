"""A page, parsed once: what it declares, and where its headline and its text stand."""

import re
from functools import cached_property
from urllib.parse import urlsplit

from selectolax.lexbor import LexborNode

from newsfinder.extract.blocks import prose_of
from newsfinder.extract.body import as_text, find_body
from newsfinder.extract.container import Pointers
from newsfinder.extract.headline import Headline, find_headline
from newsfinder.extract.layout import HEADINGS, Box, Layout, Line, lay_out
from newsfinder.extract.markup import ancestors, breaks_off, parse_html
from newsfinder.extract.metadata import Metadata
from newsfinder.extract.platforms import pattern_for
from newsfinder.extract.roles import Role, role_of

_OTHER_STORIES = re.compile("related|popular|trending|recommend|recirc|most-?read|teaser")
_HEADER_LINES = 30  # the most lines between headline and text that are searched for a byline or a date
_FOOTER_LINES = 12  # the same after the text


class Document:
    """Raises ValueError past the limits on size and nesting."""

    def __init__(self, html: bytes | str, url: str) -> None:
        self.url = url
        self.listed_summary = ""  # a feed's, which helps to find the text if it is set before that is read
        self.tree = parse_html(html)
        self._breaks_off = breaks_off(html)

    @cached_property
    def metadata(self) -> Metadata:
        return Metadata(self.tree)

    @cached_property
    def layout(self) -> Layout:
        return lay_out(self.tree.body or self.tree.create_node("body"))

    @cached_property
    def site_names(self) -> list[str]:
        host = urlsplit(self.url).hostname or ""
        headings = (line for line in self.layout.lines[:_HEADER_LINES] if line.box.tag in HEADINGS)
        homes = ("/", "/".join(self.url.split("/")[:3]) + "/")
        mastheads = [line.text for line in headings if line.linked > 0.9 and line.href in homes]
        return [*self.metadata.site_names, *mastheads[:1], host, *host.split(".")[-2:-1]]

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
        return [] if self.is_protected else self._body

    @cached_property
    def _body(self) -> list[Line]:
        return find_body(self.layout, self.url, self.pointers, is_live=self.metadata.has_type("liveblogposting"))

    @cached_property
    def pointers(self) -> Pointers:
        summary = self.listed_summary or self.metadata.description
        return Pointers(self.headline.line, self.headline.text, summary, self.metadata.article_body)

    @cached_property
    def text(self) -> str:
        return as_text(self.body)

    @cached_property
    def is_protected(self) -> bool:
        """A password is asked for where the story would stand. A form for logging in asks for a name as well."""
        has_field = "password" in self.layout.boxes[-1].embeds
        for field in self.tree.css("input[type=password i]")[:5] if has_field else ():
            around = [node.mem_id for node in ancestors(field)]
            form = next((node for node in ancestors(field) if node.tag == "form"), field)
            if form.css_first("input:not([type]), input[type=text i], input[type=email i]"):
                continue
            start = next((box.start for box in self.layout.boxes if box.node.mem_id in around), 0)
            follows_headline = 0 <= start - self.headline.start <= _FOOTER_LINES or not self._body
            text = [line for line in self._body if "password" not in line.text.lower()]
            if follows_headline and sum(prose_of(line) for line in text if line.index < start + 4) < 60:
                return True
        return False

    @cached_property
    def is_cut_off(self) -> bool:
        """The HTML ends before the story does, as when a connection breaks."""
        around = self.body[-1].box.parent if self._breaks_off and self.body else None
        return self._breaks_off and (not around or around.end == len(self.layout.lines))

    def has_template(self, kind: str) -> bool:
        """Does a class of <body> name a platform's template for "story", "video", "gallery" or "other" pages?"""
        classes = (self.layout.boxes[-1].node.attributes.get("class") or "").split()
        return any(map(pattern_for(f"{kind} template").fullmatch, classes))

    def is_own(self, node: LexborNode) -> bool:
        """Is the element the story's, and not part of a menu, a comment or another story's teaser?"""
        for outer in ancestors(node):
            if outer.mem_id in self._around_story:
                break
            names = f"{outer.attrs.get('class') or ''} {outer.id or ''}"
            if outer.tag in ("article", "nav", "aside") or _OTHER_STORIES.search(names.lower()):
                return False
            if role_of(names) is Role.COMMENTS or (outer.tag == "li" and outer.css_first("h2, h3, h4")):
                return False
        return True

    @cached_property
    def _around_story(self) -> set[int]:
        lines = filter(None, (self.headline.line, *self.body[:1]))
        return {box.node.mem_id for line in lines for box in line.box.lineage()}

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
        after = (
            range(self.body[-1].index, min(self.body[-1].index + _FOOTER_LINES, story.end)) if self.body else range(0)
        )
        numbers = dict.fromkeys((*under, *(n for n in before_text if n > anchor.index or not headline), *above, *after))
        own = {*anchor.box.lineage(), *(box for line in self.body[:1] for box in line.box.lineage())}
        return [lines[n] for n in numbers if n < len(lines) and not _in_other_story(lines[n], own)]


def _in_other_story(line: Line, own: set[Box]) -> bool:
    for box in line.box.lineage():
        if box in own:
            break
        if box.role is Role.COMMENTS or box.tag in ("article", "nav", "figure"):
            return True
        if box.role is Role.BOILERPLATE and _OTHER_STORIES.search(box.names.lower()):
            return True
    return False
