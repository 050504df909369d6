"""The default verdict: points for and against a page being one story. More than none in all means that it is."""

import re
from itertools import islice
from urllib.parse import urlsplit

from newsfinder.extract.dates import date_in_url
from newsfinder.extract.headline import is_site_name, resembles
from newsfinder.extract.layout import HEADINGS, Line
from newsfinder.extract.metadata import types_of
from newsfinder.extract.page import Page
from newsfinder.extract.page_dates import has_date, shows_date
from newsfinder.extract.roles import Role
from newsfinder.extract.text import plain
from newsfinder.heuristics import page_words as words
from newsfinder.heuristics.url_rank import names_no_story
from newsfinder.urls import clean_url, same_domain

_DECISIVE = -9  # more than all the marks of a story, which many templates put on every page
_NUMBERED = re.compile(r"[=/-]\d{4}|id=\d", re.IGNORECASE)
_STORY_QUERY = re.compile(r"(?<!page)(?<!paged)(?<!cat)=\d")
_FRONT_PAGE = re.compile(r"/?(?:(?:index|default|home)(?:\.\w+)?/?)?")


def weigh(page: Page, rank: float, listed_as: str | None = None) -> dict[str, float]:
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
    is_reported = signed and len(metadata.stories) in (1, 2)  # a listing may declare each of its stories
    return {
        # A low rank counts for less where the address has a number, which may be all that names the story.
        "address": 5 * (max(rank, 0.3 if numbered else 0) - 0.5),
        "address of another page": -4 * (not is_reported and names_no_story(page.url)),
        "front page": -6 * bool(at_root and not _STORY_QUERY.search(address.query)),
        "error page": -12 * _is_gone(page, prose, is_full_story=dated and signed and prose > 200),
        "password": -30 * page.is_protected,
        "listed": 0 if listed_as is None else 12 if resembles(listed_as, title) else 2,
        "standing page": _DECISIVE * _is_standing(page),
        "contest": _DECISIVE * _is_contest(page, prose),
        "event": _DECISIVE * (not is_reported and _is_event(page)),
        "template": _template_points(classes),
        "open graph": 0.5 if og_type == "article" else -0.5 if og_type else 0,
        "story schema": 1.5 * bool(metadata.stories),
        "listing schema": (-2 if is_reported else -5) * metadata.has_type(*words.LISTING_TYPES),
        "date": 1 if dated else -1.5,
        "byline": 0.5 if signed else -1,
        "no mark of a story": -2.5 * (unmarked and prose < 2000),
        "headline": 0.5 if len(title.split()) > 4 or len(title.encode()) > 30 else -1,
        "text": -2.5 if prose < 100 and not _is_paywalled(page) else 0 if prose < 600 else 1 if prose < 2000 else 1.5,
        "teasers": (-5 if is_reported else _DECISIVE) * _is_list_of_teasers(page),
        "other headlines": _headline_points(page, prose),
    }


def _is_gone(page: Page, prose: int, *, is_full_story: bool) -> bool:
    """A "not found" or parked page that was served as if it were the one asked for."""
    if words.GONE_TITLE.fullmatch(page.headline.text) and not is_full_story:
        return True
    return prose < 600 and any(words.GONE_TEXT.search(line.text.lower()) for line in page.body[:3])


def _is_standing(page: Page) -> bool:
    title, metadata = page.headline.text, page.metadata
    named = words.BEFORE_SITE_NAME.fullmatch(title)
    if words.STANDING_TITLE.fullmatch(title) or (named and is_site_name(named[1], page.site_names)):
        return True
    return metadata.has_type(*words.STANDING_TYPES) and not metadata.stories


def _is_contest(page: Page, prose: int) -> bool:
    if words.CONTEST_TITLE.search(page.headline.text.lower()):
        return True
    text = page.text.lower()
    is_report = page.bylines and prose > 1500  # of someone else's contest, perhaps
    return (
        not is_report
        and any(map(text.__contains__, ("purchase", "void ", "entering")))
        and bool(words.CONTEST_TEXT.search(text))
    )


def _is_event(page: Page) -> bool:
    """A calendar's entry. A story may declare events for a box beside it, so the event must have the page's name."""
    title = page.headline.text.casefold()
    events = (thing for thing in page.metadata.things if any(kind.endswith("event") for kind in types_of(thing)))
    if any(plain(str(event.get("name"))).casefold() == title for event in events):
        return True
    start = page.headline.start
    lines = page.layout.lines[start : page.body[-1].index + 6 if page.body else start + 20]
    short = (line for line in lines if len(line.text) < 30 and line.box.role < Role.BOILERPLATE)
    return not page.bylines and any(words.EVENT_LINE.fullmatch(line.text.lower()) for line in short)


def _is_paywalled(page: Page) -> bool:
    return page.paywall[0]


def _template_points(classes: set[str]) -> float:
    if any(map(words.STORY_TEMPLATE.fullmatch, classes)):
        return 1
    return _DECISIVE * any(map(words.OTHER_TEMPLATE.fullmatch, classes))


def _headline_points(page: Page, prose: int) -> float:
    """Against a page with little text, where many links to stories follow the headline outside the boilerplate."""
    if prose >= 600:
        return 0
    start = page.headline.start
    links = (line for line in page.layout.lines[start : start + 100] if line.linked > 0.9 and len(line.text) > 30)
    found = [line for line in links if all(box.role < Role.BOILERPLATE for box in islice(line.box.lineage(), 6))]
    if len(found) < 8:
        return 0
    # A video, a paywalled story and a brief have little text too.
    has_reason = page.kind != "article" or _is_paywalled(page)
    above = page.layout.lines[start : found[0].index]
    is_marked = page.bylines or page.metadata.stories or any(has_date(line.text) for line in above)
    return -1.5 if has_reason or (prose and is_marked and page.body[0] in above) else -5


def _is_list_of_teasers(page: Page) -> bool:
    """Is the supposed text a row of summaries, each after a link to its story?"""
    paragraphs = [line for line in page.body if len(line.text) > 60]
    links = [link for line in paragraphs if (link := _link_above(page, line))]
    headings = sum(link.box.tag in HEADINGS for link in links)
    # Some stories have a plain link to another after every second paragraph.
    return headings > max(0.6 * len(paragraphs), 1) or len(links) > max(0.85 * len(paragraphs), 2)


def _link_above(page: Page, paragraph: Line) -> Line | None:
    for line in reversed(page.layout.lines[max(paragraph.index - 4, 0) : paragraph.index]):
        if line.linked > 0.9 and len(line.text) > 25:
            return line if line is not page.headline.line and _stays_on_site(line, page.url) else None
        if len(line.text) > 60:
            break
    return None


def _stays_on_site(link: Line, url: str) -> bool:
    """A guide to shops or events has a linked heading over each paragraph too, but its links lead elsewhere."""
    anchor = link.box.node.css_first("a[href]")
    target = anchor and clean_url(anchor.attributes["href"] or "", url)
    return not target or same_domain(target, url)
