"""The default verdict: points for and against a page being one story. More than none in all means that it is."""

import re
from itertools import islice
from urllib.parse import urlsplit

from newsfinder.parse.dates import date_in_url
from newsfinder.parse.page import Page
from newsfinder.parse.page_dates import shows_date
from newsfinder.parse.roles import Role

_GONE = re.compile(
    r"(?:(?:oops|sorry|error|whoops)\W+)*(?:404\b.{0,25}|(?:\w+ ){0,2}not found"
    r"|(?:\w+ ){0,2}(?:page|article|story)\b.{0,30}(?:not|n.t|no longer) (?:be found|exists?|available)"
    r"|access denied|(?:403 )?forbidden|just a moment|attention required|account suspended|coming soon"
    r"|under construction|error)\W*$"
    r"|\S+\.\w+ (?:is|may be) for sale|(?:buy )?this domain\b",
    re.IGNORECASE,
)
_STANDING = re.compile(
    r"about(?: us| me)?|contact(?: us)?|(?:our |meet (?:the|our) (?:\w+ )?)?(?:staff|team)"
    r"|advertis(?:e|ing)(?: with us)?|(?:privacy|cookie|ethics|corrections|editorial) (?:policy|notice|statement)"
    r"|terms (?:of \w+|(?:and|&) conditions)|.{0,60}(?:contest|sweepstakes|official) rules"
    r"|subscri(?:be|ptions?)|newsletters?|donate|support us|careers|jobs|faqs?|log ?in|sign (?:in|up)|register"
    r"|search(?: results.*)?|(?:tag|category|author|archives?|topic): .*|(?:\S+ ){1,3}archives(?: - page \d+.*)?",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"[=/-]\d{4}|id=\d", re.IGNORECASE)
_STORY_QUERY = re.compile(r"(?<!page)(?<!paged)(?<!cat)=\d")
_FRONT_PAGE = re.compile(r"/?(?:(?:index|default|home)(?:\.\w+)?/?)?")


def weigh(page: Page, rank: float) -> dict[str, float]:
    """The points that each sign gives. `rank` is that of the page's address."""
    metadata, title = page.metadata, page.headline.text
    address = urlsplit(page.url)
    numbered = bool(_NUMBERED.search(f"{address.path}?{address.query}"))
    at_root = address.netloc and _FRONT_PAGE.fullmatch(address.path)
    og_type = metadata.tag("og:type").lower()
    classes = set((page.layout.boxes[-1].node.attributes.get("class") or "").split())
    dated, signed = shows_date(page), bool(page.bylines)
    prose = sum(len(line.text) for line in page.body if len(line.text) > 80)
    unmarked = not (dated or signed or metadata.stories or date_in_url(page.url))
    return {
        # A low rank counts for less where the address has a number, which may be all that names the story.
        "address": 5 * (max(rank, 0.3 if numbered else 0) - 0.5),
        "front page": -6 * bool(at_root and not _STORY_QUERY.search(address.query)),
        "error page": -12 * bool(_GONE.match(title) and not (dated and signed and prose > 200)),
        "standing page": -4 * bool(_STANDING.fullmatch(title)),
        "template": _template_points(classes),
        "open graph": 0.5 if og_type == "article" else -0.5 if og_type else 0,
        "story schema": 1.5 * bool(metadata.stories),
        "listing schema": -2 * metadata.has_type("collectionpage", "profilepage", "searchresultspage"),
        "date": 1 if dated else -1.5,
        "byline": 0.5 if signed else -1,
        "no mark of a story": -2.5 * (unmarked and prose < 2000),
        "headline": 0.5 if len(title.split()) > 4 or len(title.encode()) > 30 else -1,
        "text": -2.5 if prose < 100 else 0 if prose < 600 else 1 if prose < 2000 else 1.5,
        "teasers": -5 * _is_list_of_teasers(page),
        "other headlines": -1.5 * (prose < 600 and _linked_headlines(page) >= 8),
    }


def _template_points(classes: set[str]) -> float:
    """WordPress and Ghost name the template in the classes of <body>."""
    if classes & {"single-post", "post-template", "post-template-default"}:
        return 1
    is_other = classes & {"archive", "error404", "search-results", "attachment", "tag-template", "author-template"}
    return -5 if is_other or any(name.startswith("page-id-") for name in classes) else 0


def _linked_headlines(page: Page) -> int:
    """How many links to stories follow the headline, outside the furniture."""
    start = page.headline.line.index if page.headline.line else 0
    links = (line for line in page.layout.lines[start : start + 100] if line.linked > 0.9 and len(line.text) > 30)
    return sum(all(box.role < Role.FURNITURE for box in islice(line.box.lineage(), 6)) for line in links)


def _is_list_of_teasers(page: Page) -> bool:
    """Is the supposed text a row of summaries, each after a link to its story?"""
    lines = page.layout.lines
    paragraphs = [line for line in page.body if len(line.text) > 60]
    led = sum(
        any(other.linked > 0.9 and len(other.text) > 25 for other in lines[max(line.index - 3, 0) : line.index])
        for line in paragraphs
    )
    return led > max(0.6 * len(paragraphs), 2)
