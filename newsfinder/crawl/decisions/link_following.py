"""Which links a recursive crawl follows, in what order, and when it gives up on a part of a site.

A page lies on several trails, from narrow to wide: its own list with that list's older pages, the addresses that
differ from it only in numbers and values, its folder, and the whole site. A page that gives no story costs each of
its trails something, and a story clears the trails of the page that led to it. Calendars and parameter mazes never
lead to one, so their trails are soon spent.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from urllib.parse import urlsplit

from newsfinder.crawl.decisions.leads import STORY, IsOwn, sort_listing
from newsfinder.crawl.decisions.window import Window
from newsfinder.extract.dates import date_in_url
from newsfinder.extract.listing import Anchor, Listing
from newsfinder.heuristics.url_rank import rank_parts, rank_url
from newsfinder.urls import host_key

# Pages in a row without a story, for each trail from narrow to wide.
ALLOWED_IN_A_WINDOW = (1, 3, 8, 25)
ALLOWED_ON_A_WHOLE_SITE = (4, 25, 60, 1000)
ALLOWED_BEFORE_SELDOM_NEWS = 6  # in a window: tags, calendars and the like are tried only while stories keep coming
OLD_ASIDES = 6  # old stories in a row, of those that sidebars and other stories point to
MOST_PARAMETERS = 6
MOST_REPEATS = 2  # of one folder in a path; more come of a relative link that resolves deeper each time

_PAGE_NUMBER = re.compile(
    r"/(?:page|pg|pagina|seite)[-_/]?\d+(?:\.html?)?/?(?=\?|$)|(?<=[?&])(?:paged?|pg|offset|start|o)=\d+&?"
)
_MONTH = r"(?<![a-z])(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}(?=[/_-]\d|/?$)"
_VARYING = re.compile(rf"[0-9a-f]*\d[0-9a-f]*|{_MONTH}")
_SELDOM_NEWS = re.compile(
    r"[/=](?:about|contact|privacy|terms|advertis|subscri|log-?in|sign-?(?:in|up)|register|account|users?\b|donate"
    r"|newsletter|jobs|careers|staff|authors?\b|tags?\b|search|calendar|events?\b|weather|contests?\b|shop\b)"
)


class Turn(IntEnum):
    STORY = 0
    ASIDE = 1  # a story that a sidebar or another story points to
    OLDER = 2  # the next page of a list
    MENU = 3
    PAGE = 4
    SELDOM_NEWS = 5


@dataclass(frozen=True, slots=True)
class Step:
    url: str
    turn: int
    text: str = ""
    via: str = ""  # the page that links to it
    lane: str | None = None  # in a window: the list that it stands in, which is left after `tolerance` old stories
    tolerance: int = 0
    vouched: bool = False
    depth: int = 0  # links from the homepage or a sitemap's page

    @property
    def is_likely(self) -> bool:
        return self.turn <= Turn.ASIDE


def trails_of(url: str) -> tuple[str, ...]:
    first_page = _PAGE_NUMBER.sub("", url).rstrip("/?&")
    host, parts = host_key(url), urlsplit(first_page.lower())
    path = parts.path.rstrip("/")
    shape = _VARYING.sub("0", path)
    names = sorted({_VARYING.sub("0", pair.partition("=")[0]) for pair in parts.query.split("&")})
    folder = f"{shape}?" if parts.query else "/".join(shape.split("/")[:-1][:2])
    return f"list {host}{path}?{parts.query}", f"shape {host}{shape}?{'&'.join(names)}", f"in {host}{folder}", "site"


def allowances(step: Step, window: Window) -> dict[str, int]:
    """The page is a dead end once any of these trails has cost that much."""
    allowed = ALLOWED_ON_A_WHOLE_SITE if window.lifted else ALLOWED_IN_A_WINDOW
    pairs = list(zip(trails_of(step.url), allowed, strict=True))
    if step.turn == Turn.SELDOM_NEWS and not window.lifted:
        pairs[-1] = (pairs[-1][0], ALLOWED_BEFORE_SELDOM_NEWS)
    # Sections may differ only in a number, and a quiet one says nothing of the next.
    on_its_own = step.turn == Turn.MENU or (step.turn == Turn.OLDER and trails_of(step.via)[0] == pairs[0][0])
    return dict([pairs[0], pairs[-1]] if on_its_own else pairs)


def together(waiting: list[Step]) -> list[Step]:
    """Those of the next steps that may be taken at once, as none depends on what another turns out to be."""
    if not waiting[0].is_likely:
        return waiting[:1]
    lanes: dict[str, Step] = {}
    for step in waiting:
        if step.turn == waiting[0].turn:
            lanes.setdefault(step.lane or step.url, step)
    return list(lanes.values())


def cost(*, is_new_list: bool, has_older: bool) -> float:
    """A list of stories that were all found by other ways is still on its way to some that were not."""
    if not is_new_list:
        return 1
    return 0.02 if has_older else 0.5


def steps_from(
    listing: Listing, window: Window, is_own: IsOwn, is_old: Callable[[str], bool], *, is_story: bool, is_start: bool
) -> Iterator[Step]:
    """`is_old`: is this address known to be that of a story from before the window?"""
    reading, via = sort_listing(listing, window, is_own, read_before=False), listing.url
    for lead in reading.sure:
        yield Step(lead.link.url, Turn.STORY, lead.text, via, vouched=True)
    for number, lane in enumerate(reading.lanes):
        aside = lane.marginal or is_story
        name, tolerance = ("asides", OLD_ASIDES) if aside else (f"lane {number} {via}", 3 if is_start else 2)
        turn, old = Turn.ASIDE if aside else Turn.STORY, 0
        for lead in lane.leads:
            if not window.lifted and is_old(lead.link.url):
                old += not aside
            elif old < tolerance:
                yield Step(lead.link.url, turn, lead.text, via, None if window.lifted else name, tolerance - old)
    feeds = {feed.url for feed in listing.feeds}
    if listing.older and is_own(listing.older) and not is_story and _is_page(Anchor(listing.older, ""), window):
        yield Step(listing.older, Turn.OLDER, via=via)
    for anchor in listing.anchors:
        if anchor.url not in feeds and is_own(anchor.url) and _is_page(anchor, window):
            yield Step(anchor.url, _turn(anchor.url, in_menu=is_start and anchor.in_menu), anchor.text, via)


def step_from_sitemap(url: str, window: Window) -> Step | None:
    """In a window, the sitemap's dates have already said which of its stories are worth a request."""
    if _is_page(Anchor(url, ""), window):
        return Step(url, _turn(url, in_menu=True))
    return Step(url, Turn.STORY) if window.lifted and rank_url(url) >= STORY else None


def _turn(url: str, *, in_menu: bool) -> Turn:
    if _SELDOM_NEWS.search(url.partition("//")[2].lower()):
        return Turn.SELDOM_NEWS
    return Turn.MENU if in_menu else Turn.PAGE


def _is_page(anchor: Anchor, window: Window) -> bool:
    """No likely story, but something that may list some of the window."""
    signals, parts = rank_parts(anchor.url, anchor.text), urlsplit(anchor.url)
    if sum(signals.values()) >= 0 or "file" in signals or parts.query.count("&") >= MOST_PARAMETERS:
        return False
    if max(Counter(filter(str.isalpha, parts.path.split("/"))).values(), default=0) > MOST_REPEATS:
        return False
    period = date_in_url(anchor.url)
    return not period or ((period[0] - window.now.date()).days <= 1 and not window.is_old(window.end_of(period[1])))
