"""The default verdict: points for and against a page being one story. More than none in all means that it is."""

import re
from urllib.parse import urlsplit

from newsfinder.parse.page import Page
from newsfinder.parse.page_dates import shows_date

_GONE = re.compile(
    r"(?:(?:oops|sorry|error|whoops)\W+)*(?:404\b.{0,25}|(?:\w+ ){0,2}not found|(?:\w+ ){0,2}(?:page|article|story)\b.{0,30}"
    r"(?:(?:not|n.t) (?:be found|exist|available)|no longer (?:available|exists))|access denied|403 forbidden|forbidden"
    r"|just a moment|attention required|account suspended|coming soon|under construction|error)\W*$"
    r"|\S+\.\w+ (?:is|may be) for sale|(?:buy )?this domain\b",
    re.IGNORECASE,
)
_STANDING = re.compile(
    r"about(?: us| me)?|contact(?: us)?|(?:our |meet (?:the|our) (?:\w+ )?)?(?:staff|team)|advertis(?:e|ing)(?: with us)?"
    r"|(?:privacy|cookie|ethics|corrections|editorial) (?:policy|notice|statement)|terms (?:of \w+|(?:and|&) conditions)"
    r"|subscri(?:be|ptions?)|newsletters?|donate|support us|careers|jobs|faqs?|log ?in|sign (?:in|up)|register"
    r"|search(?: results.*)?|(?:tag|category|author|archives?|topic): .*|.{1,40} archives?(?: - page \d+.*)?",
    re.IGNORECASE,
)
_FRONT_PAGE = re.compile(r"/?(?:(?:index|default|home)(?:\.\w+)?/?)?")


def weigh(page: Page, rank: float) -> dict[str, float]:
    """The points that each sign gives. `rank` is that of the page's address."""
    metadata, title = page.metadata, page.headline.text
    address = urlsplit(page.url)
    og_type = metadata.tag("og:type").lower()
    named_by_number = bool(re.search(r"[=/-]\d{4}", f"{address.path}?{address.query}"))
    signed = any(page.bylines)
    prose = sum(len(line.text) for line in page.body if len(line.text) > 80)
    return {
        "address": 5 * (max(rank, 0.2 if named_by_number else 0) - 0.5),
        "front page": -6 * bool(_FRONT_PAGE.fullmatch(address.path) and not re.search(r"=\d", address.query)),
        "error page": -10 * bool(_GONE.match(title)),
        "standing page": -4 * bool(_STANDING.fullmatch(title)),
        "open graph": 0.5 if og_type == "article" else -0.5 if og_type else 0,
        "schema": 1.5 * bool(metadata.stories)
        - 2 * metadata.has_type("collectionpage", "profilepage", "searchresultspage"),
        "date": 1 if shows_date(page) else -1.5,
        "byline": 0.5 if signed else -1,
        "headline": 0.5 if len(title.split()) > 4 or len(title.encode()) > 30 else -1,
        "text": -2.5 if prose < 150 else 0 if prose < 600 else 1 if prose < 2000 else 1.5,
        "teasers": -3.5 * _is_list_of_teasers(page),
    }


def _is_list_of_teasers(page: Page) -> bool:
    """Is the supposed text a row of summaries, each after a link to its story?"""
    lines = page.layout.lines
    paragraphs = [line for line in page.body if len(line.text) > 60]
    led = sum(
        any(other.linked > 0.9 and len(other.text) > 25 for other in lines[max(line.index - 3, 0) : line.index])
        for line in paragraphs
    )
    return led > 0.6 * len(paragraphs)
