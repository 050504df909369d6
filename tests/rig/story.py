"""The truth about one story, as its site holds it."""

from dataclasses import dataclass, field
from datetime import datetime

import lxml.html


@dataclass
class Story:
    key: int | str  # the site's own name for it
    url: str
    title: str
    published: datetime
    author: str
    paragraphs: list[str]  # what a visitor may read
    image: str | None
    categories: list[str]
    case: str = ""
    withheld: list[str] = field(default_factory=list)  # the paragraphs behind a paywall or a password
    first_page: list[str] | None = None  # of a story that has several

    @property
    def path(self):
        """With its query, as the server's log has it."""
        return "/" + self.url.split("/", 3)[3]

    @property
    def kind(self):
        if "Obituaries" in self.categories:
            return "obituary"
        return "sponsored" if "Sponsored" in self.categories else "article"


def paragraphs_of(html):
    """The paragraphs and list items of a post's body. Captions are no part of its text."""
    return [each.text_content() for each in lxml.html.fragment_fromstring(html, "div").iter("p", "li")]


def between(stories, start, end):
    """The stories that a crawl of that time must give. A protected post may be left out."""
    return [story for story in stories if start <= story.published < end and story.case != "protected"]
