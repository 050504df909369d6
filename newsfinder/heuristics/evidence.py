"""The default verdict: signs for and against a page being one story, added up by the fitted weights."""

import re
from collections.abc import Mapping
from itertools import islice, pairwise
from math import log1p
from urllib.parse import urlsplit

from newsfinder.extract.blocks import ends_sentence, leads_to_story
from newsfinder.extract.headline import is_site_name, resembles, words
from newsfinder.extract.layout import Line
from newsfinder.extract.metadata import types_of
from newsfinder.extract.page import Page
from newsfinder.extract.page_dates import has_date, shows_date
from newsfinder.extract.roles import Role
from newsfinder.extract.text import plain
from newsfinder.extract.weights import WORDS, Signs
from newsfinder.heuristics.url_rank import phrases_in, read_address, ruled_out

_NUMBERED = re.compile(r"[=/-]\d{4}|id=\d")
_WE_AND_YOU = re.compile(r" (?:our|your|us)\b")
# These are for text in lower case. The first is to match a whole title.
_GONE_TITLE = re.compile(
    r"(?:(?:oops|sorry|error|whoops|uh.oh)\W+)*(?:404\b.{0,25}|(?:\w+ ){0,2}not found|nothing (?:found|here)"
    r"|(?:\w+ ){0,2}(?:page|article|story|content)\b.{0,30}(?:(?:not|n.t|no longer) (?:be found|exists?|available))"
    r"|we (?:can|could)(?:.?t|n.t| ?not) (?:seem to )?find\b.{0,40}|página no encontrada|error|oops|access denied"
    r"|(?:403 )?forbidden|just a moment|attention required|account suspended|coming soon|under construction"
    r"|we(?:.ll| will) be (?:right )?back\b.{0,15}|(?:\w+ down for )?maintenance(?: mode)?|\S+\.\w+ is for sale)\W*"
)
_GONE_TEXT = re.compile(
    r"\b(?:page|article|story|content) (?:that )?you(?:.re| are| were|.ve| have)? (?:looking for|requested|trying to)"
    r"|this (?:page|article|story) (?:is no longer available|has (?:expired|been removed)|does(?:n.t| not) exist)"
    r"|(?:buy|purchase) this domain|this (?:domain|web ?page|website)(?: name)? (?:is|may be) (?:for sale|parked)"
)
_LISTING_TITLE = re.compile(r"(?:tag|category|author|archives?|topic):(?: \S+){1,3}|(?!from )(?:\S+ ){1,3}archives")
_CONTEST_RULES = ("no purchase necessary", "no purchase is necessary", "void where prohibited", "by entering, you")
_EVENT_LINE = re.compile(r"\W*(?:add to (?:\w+ )?calendar|(?:export )?ical(?:endar)?(?: export)?|event details)\W*")
_OTHER_TYPES = ("collectionpage", "profilepage", "searchresultspage", "aboutpage", "contactpage")


def page_signs(page: Page, values: Mapping[str, bool | float], listed_as: str | None = None) -> Signs:
    """`values` are those of the heuristics that have stages. `listed_as` is the title in the site's feed or API."""
    metadata, title, lines, start = page.metadata, page.headline.text, page.layout.lines, page.headline.start
    address, dated, signed = read_address(page.url), shows_date(page), bool(page.bylines)
    prose = sum(len(line.text) for line in page.body if len(line.text) > 60 or ends_sentence(line.text))
    paragraphs = [line for line in page.body if len(line.text) > 60]
    is_reported = signed and len(metadata.stories) in (1, 2)  # a listing may declare each of its stories
    has_reason = page.kind != "article" or page.paywall[0]  # to have little text
    links = [] if has_reason else [x for x in lines[start + 1 : start + 100] if x.linked > 0.9 and len(x.text) > 30]
    links = [line for line in links if all(box.role < Role.BOILERPLATE for box in islice(line.box.lineage(), 6))]
    # On a listing, a link to a story comes before the supposed text, which is a teaser's or the footer's.
    first = page.body[0].index if page.body else start
    starts_story = start < first < min(start + 40, links[0].index if links else len(lines))
    dates = [line for line in lines[start : start + 60] if len(line.text) < 150 and has_date(line.text)]
    has_dateline = starts_story and bool(dates) and dates[0].index < first
    is_brief = starts_story and (signed or metadata.stories or has_dateline)
    is_gone = _GONE_TITLE.fullmatch(title.lower()) or (prose < 600 and _GONE_TEXT.search(page.text[:600].lower()))
    ruled_out_as = ruled_out(address)
    is_elsewhere = ruled_out_as == "listing" or address.folders & WORDS["never stories"]
    return {
        "prior": 1,
        # A low rank counts for less where the address has a number, which may be all that names the story.
        "url_rank": max(values["url_rank"], 0.3 * bool(_NUMBERED.search(f"{address.path}?{address.query}"))) - 0.5,
        "og_type": values["og_type"],
        "linked_headlines": 0.3 if values["linked_headlines"] is True else values["linked_headlines"],
        "is_not_from_subdomain": values["is_not_from_subdomain"] - 1,
        "address or schema of another page": not is_reported and bool(is_elsewhere or metadata.has_type(*_OTHER_TYPES)),
        "front page": "//" in page.url and ruled_out_as == "front_page",
        "error page": bool(is_gone) and not (dated and signed and prose > 200),
        "password": page.is_protected,
        "listed": listed_as is not None,
        "listed and dated": listed_as is not None and dated,
        "listed by its headline": resembles(listed_as or "", title),
        "standing page": _is_standing(page, is_news=is_reported or has_dateline or (signed and dated)),
        "in the site's menu": not (signed or has_dateline or metadata.stories) and _is_in_menu(page),
        "contest": not (signed and prose > 1500) and _is_contest(title.lower(), page.text.lower()),
        "event": not is_reported and _is_event(page),
        "story template": (is_story := page.has_template("story")),
        "other template": not is_story and page.has_template("other"),
        "story schema": len(metadata.stories) in (1, 2),
        "date": dated,
        "byline": signed,
        "headline": len(title.split()) > 4 or len(title.encode()) > 30,
        "text": log1p(min(max(prose, 300 * (has_reason or has_dateline)), 3000) / 100),
        "paragraphs in a row": log1p(min(sum(b.index == a.index + 1 for a, b in pairwise(paragraphs)), 4)),
        "speaks to the reader": log1p(len(_WE_AND_YOU.findall(page.text[:1000]))),
        "dates of other stories": log1p(max(len(dates) - 1, 0)),
        "signed and dated above its text": signed and has_dateline,
        "teasers in a story" if is_reported else "teasers": _are_teasers(paragraphs, page),
        "more headlines than text": sum(len(x.text) for x in links) > prose + 200 and not (is_brief or is_reported),
    }


def _is_standing(page: Page, *, is_news: bool) -> bool:
    """By its title. News may open with the same words, or with one of them and the site's name."""
    said, phrases = words(page.headline.text), WORDS["standing phrases"]
    if "-".join(said) in phrases or _LISTING_TITLE.fullmatch(page.headline.text.lower()):
        return True
    is_of_site = len(said) > 1 and said[0] in phrases and is_site_name(" ".join(said[1:]), page.site_names)
    return not is_news and len(said) < 11 and (is_of_site or not phrases.isdisjoint(phrases_in(said)))


def _is_contest(title: str, text: str) -> bool:
    return title.startswith(("win a ", "win tickets")) or any(rule in text for rule in _CONTEST_RULES)


def _is_in_menu(page: Page) -> bool:
    """A menu leads to standing pages. Breadcrumbs end in any page, and a ticker of headlines has long links."""
    path = urlsplit(page.url).path
    for menu in page.tree.css("nav:not([class*=crumb i], [aria-label*=crumb i], [class*=crumb i] *, article *)")[:5]:
        links = {link.text(strip=True): link.attrs["href"] or "" for link in menu.css("a[href]")[:100]}
        is_menu = sum(len(label) < 25 for label in links) > max(len(links) / 2, 3)
        if is_menu and len(path) > 1 and links.get(page.headline.text, "").endswith(path):
            return True
    return False


def _is_event(page: Page) -> bool:
    """A calendar's entry. A story may declare events for a box beside it, so the event must have the page's name."""
    events = (thing for thing in page.metadata.things if any(kind.endswith("event") for kind in types_of(thing)))
    if any(words(plain(str(event.get("name")))) == words(page.headline.text) for event in events):
        return True
    lines = page.layout.lines[page.headline.start : page.body[-1].index + 6] if page.body and not page.bylines else []
    return any(_EVENT_LINE.fullmatch(line.text.lower()) and line.box.role < Role.BOILERPLATE for line in lines)


def _are_teasers(paragraphs: list[Line], page: Page) -> bool:
    """Is the supposed text a row of summaries, each after a link to its story? Some stories link after every second."""
    lines, led = page.layout.lines, 0
    for paragraph in paragraphs:
        above = reversed(lines[max(paragraph.index - 4, 0) : paragraph.index])
        near = next((line for line in above if len(line.text) > 60 or leads_to_story(line, page.url)), None)
        led += near is not None and near is not page.headline.line and leads_to_story(near, page.url)
    return led > max(0.7 * len(paragraphs), 1)
