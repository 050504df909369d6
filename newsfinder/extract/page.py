"""A page, with what the rules conclude from it. The extraction and every heuristic share these conclusions."""

from functools import cached_property

from newsfinder.extract.authors import find_bylines
from newsfinder.extract.categories import find_sections
from newsfinder.extract.document import Document
from newsfinder.extract.kinds import kind_of_page
from newsfinder.extract.pagination import next_story_page
from newsfinder.extract.paywall import read_paywall


class Page(Document):
    """Raises ValueError past the limits on size and nesting. Each part is worked out on first use."""

    @cached_property
    def bylines(self) -> list[list[str]]:
        return find_bylines(self)

    @cached_property
    def sections(self) -> list[str]:
        return find_sections(self)

    @cached_property
    def kind(self) -> str:
        return kind_of_page(self, self.sections, signed=bool(self.bylines))

    @cached_property
    def paywall(self) -> tuple[bool, bool]:
        """Whether there is one, and whether the text is cut short."""
        return read_paywall(self.layout, self.metadata, self.body, self.headline.line)

    @cached_property
    def next_page(self) -> str | None:
        """Where the story goes on."""
        return next_story_page(self.tree, self.url)
