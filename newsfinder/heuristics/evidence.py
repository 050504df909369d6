"""The default verdict: signs for and against a page being one story, added up by the fitted weights."""

import re
from collections.abc import Mapping
from itertools import islice
from math import log1p
from statistics import median
from urllib.parse import urlsplit

from newsfinder.extract.blocks import ends_sentence, stays_on_site
from newsfinder.extract.dates import date_in_url
from newsfinder.extract.headline import is_site_name, resembles
from newsfinder.extract.layout import HEADINGS, Line
from newsfinder.extract.metadata import types_of
from newsfinder.extract.page import Page
from newsfinder.extract.page_dates import has_date, shows_date
from newsfinder.extract.roles import Role
from newsfinder.extract.text import plain
from newsfinder.extract.weights import Signs
from newsfinder.heuristics import page_words as words
from newsfinder.heuristics.url_rank import names_no_story

_NUMBERED = re.compile(r"[=/-]\d{4}|id=\d", re.IGNORECASE)
_STORY_QUERY = re.compile(r"(?<!page)(?<!paged)(?<!cat)=\d")
_FRONT_PAGE = re.compile(r"/?(?:(?:index|default|home)(?:\.\w+)?/?)?")


def page_signs(page: Page, values: Mapping[str, bool | float], listed_as: str | None = None) -> Signs:
    """`values` are those of the heuristics that have stages. `listed_as` is the title in the site's feed or API."""
    metadata, title = page.metadata, page.headline.text
    address = urlsplit(page.url)
    numbered = bool(_NUMBERED.search(f"{address.path}?{address.query}"))
    at_root = address.netloc and _FRONT_PAGE.fullmatch(address.path)
    dated, signed = shows_date(page), bool(page.bylines)
    prose = sum(len(line.text) for line in page.body if len(line.text) > 60 or ends_sentence(line.text))
    is_reported = signed and len(metadata.stories) in (1, 2)  # a listing may declare each of its stories
    has_reason = page.kind != "article" or page.paywall[0]  # to have little text
    headlines = [] if has_reason else _other_headlines(page)
    starts_story = bool(page.body) and _starts_story(page, headlines)
    header = page.layout.lines[page.headline.start : page.body[0].index] if starts_story else []
    has_dateline = any(has_date(line.text) for line in header)
    is_brief = starts_story and (signed or metadata.stories or has_dateline)
    linked = sum(len(line.text) for line in headlines if line not in page.body)
    is_marked = dated or signed or metadata.stories or date_in_url(page.url)
    is_teasers = _is_list_of_teasers(page)
    return {
        "prior": 1,
        # A low rank counts for less where the address has a number, which may be all that names the story.
        "url_rank": max(values["url_rank"], 0.3 if numbered else 0) - 0.5,
        "og_type": values["og_type"],
        "linked_headlines": 0.3 if values["linked_headlines"] is True else values["linked_headlines"],
        "is_not_from_subdomain": values["is_not_from_subdomain"] - 1,
        "address of another page": not is_reported and names_no_story(page.url),
        "front page": bool(at_root and not _STORY_QUERY.search(address.query)),
        "error page": _is_gone(page, prose, is_full_story=dated and signed and prose > 200),
        "password": page.is_protected,
        "listed": listed_as is not None,
        "listed and dated": listed_as is not None and dated,
        "listed by its headline": resembles(listed_as or "", title),
        "standing page": _is_standing(page),
        "in the site's menu": not (signed or has_dateline or metadata.stories) and _is_in_menu(page),
        "contest": _is_contest(page, prose),
        "event": not is_reported and _is_event(page),
        "story template": (is_story := page.has_template("story")),
        "other template": not is_story and page.has_template("other"),
        "story schema": len(metadata.stories) in (1, 2),
        "listing schema": not is_reported and metadata.has_type(*words.LISTING_TYPES),
        "date": dated,
        "byline": signed,
        "no mark of a story": not is_marked and prose < 2000,
        "headline": len(title.split()) > 4 or len(title.encode()) > 30,
        "text": log1p(min(max(prose, 300 * has_reason), 3000) / 100),
        "text under the headline": starts_story,
        "signed and dated above its text": signed and has_dateline,
        "teasers": is_teasers and not is_reported,
        "teasers in a story": is_teasers and is_reported,
        "more headlines than text": linked > prose + 200 and not (is_brief or is_reported),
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


def _is_in_menu(page: Page) -> bool:
    """A menu leads to standing pages. Breadcrumbs end in any page, and a ticker of headlines has long links."""
    path = urlsplit(page.url).path
    for menu in page.tree.css("nav:not([class*=crumb i], [aria-label*=crumb i], [class*=crumb i] *, article *)")[:5]:
        links = {link.text(strip=True): link.attrs["href"] or "" for link in menu.css("a[href]")[:100]}
        is_menu = len(links) > 4 and median(map(len, links)) < 25
        if is_menu and len(path) > 1 and links.get(page.headline.text, "").endswith(path):
            return True
    return False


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


def _other_headlines(page: Page) -> list[Line]:
    """The links to stories that follow the headline, outside menus and sidebars."""
    start = page.headline.start
    links = (line for line in page.layout.lines[start + 1 : start + 100] if line.linked > 0.9 and len(line.text) > 30)
    return [line for line in links if all(box.role < Role.BOILERPLATE for box in islice(line.box.lineage(), 6))]


def _starts_story(page: Page, headlines: list[Line]) -> bool:
    """Does the text come before any link to another story? On a listing it is a teaser's, or the footer's."""
    first = page.body[0].index
    return page.headline.start < first < page.headline.start + 40 and not (headlines and headlines[0].index < first)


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
            return line if line is not page.headline.line and stays_on_site(line.href, page.url) else None
        if len(line.text) > 60:
            break
    return None
