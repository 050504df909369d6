"""Sorts what a source lists into stories that are fresh, that may be, and that need no request."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import Enum, auto
from itertools import islice, pairwise
from urllib.parse import urlsplit

from newsfinder.crawl.decisions.window import BEGINNING, Window
from newsfinder.extract.dates import date_in_url
from newsfinder.extract.listing import Anchor, Listing
from newsfinder.heuristics.url_rank import rank_url
from newsfinder.items import Link
from newsfinder.urls import clean_url

STORY = 0.5  # the rank from which a link is taken for a story
DOUBTFUL = 0.25  # a sitemap's fresh entry is worth a try from here

IsOwn = Callable[[str], bool]


class Outcome(Enum):
    NEW = auto()
    KNOWN = auto()  # a story of the window that is stored already
    OLD = auto()
    KNOWN_OLD = auto()  # without a request
    LATE = auto()  # from after the window's end
    IN_VAIN = auto()  # a request, and no story
    SKIPPED = auto()


OLD = (Outcome.OLD, Outcome.KNOWN_OLD)
FRESH = (Outcome.NEW, Outcome.KNOWN)


@dataclass(slots=True)
class Lead:
    link: Link  # with its address cleaned, and without dates that cannot be right
    rank: float
    text: str = ""  # of the link on a page
    vouched: bool = False  # its source gives a reason to think it fresh, should its page name no date
    is_listed: bool = False  # as a story, whatever its address looks like: in a sitemap of posts, or with a date
    # Set as it is dealt with.
    outcome: Outcome | None = None
    dated: datetime | None = None


@dataclass(slots=True)
class Lane:
    """Links that only their pages can date, likeliest first. They are tried until enough in a row were in vain."""

    leads: Iterable[Lead]
    tolerance: int
    endless: bool = False  # runs on into the archive, so what is left over is not remembered
    marginal: bool = False  # not worth trying when another source has covered the window
    is_main: bool = False  # of a listing, where old stories may be pinned to its top


@dataclass(slots=True)
class Reading:
    sure: list[Lead] = field(default_factory=list)  # fresh by their own date or their address, newest first
    lanes: list[Lane] = field(default_factory=list)
    edited: list[Lead] = field(default_factory=list)  # old, but changed lately: wanted only if they are stored
    has_stories: bool = False
    entries: int = 0
    listed: set[str] = field(default_factory=set)  # addresses that need no look when another source lists them too
    newest: datetime | None = None
    oldest: datetime | None = None
    reach: datetime | None = None  # it lists everything from here on, as far as can be told
    pace: float | None = None
    newest_last: bool = False
    unchanged: bool = False  # the answer was 304
    leaves_out: bool = False  # it may hold stories of the window that cannot be told from the others
    older: str | None = None  # the next page of a listing or a feed
    older_is_guess: bool = False
    addresses: set[str] = field(default_factory=set)  # of a feed's stories, or a listing's main ones
    main: list[Lead] = field(default_factory=list)  # a listing's longest list, in page order
    # Set as its leads are dealt with.
    met_old: bool = False
    met_known: bool = False  # it runs into what earlier visits have dealt with
    found_fresh: bool = False
    found_late: bool = False
    found_new: bool = False

    @property
    def may_be_fresh(self) -> bool:
        return self.found_fresh or self.found_late or bool(self.sure or (self.lanes and self.lanes[0].leads))

    def reaches(self, moment: datetime) -> bool:
        return self.unchanged or self.met_old or (self.reach is not None and self.reach <= moment)

    def judge_by_end(self, known_until: datetime | None) -> None:
        """How far a listing goes back shows at the end of its main list. An old story further up may be pinned."""
        last = [lead for lead in self.main if lead.outcome in (*OLD, *FRESH, Outcome.LATE)][-2:]

        def is_known(lead: Lead) -> bool:
            return (
                lead.outcome is Outcome.KNOWN and known_until is not None and (lead.dated or BEGINNING) <= known_until
            )

        self.met_old = bool(last) and all(lead.outcome in OLD for lead in last)
        self.met_known = bool(last) and all(lead.outcome in OLD or is_known(lead) for lead in last)
        self.reach = last[-1].dated if last else None

    def measure(self, dates: Iterable[datetime | None]) -> None:
        known = sorted(filter(None, dates))
        if known:
            # An old story pinned to a feed must not make it seem to reach further back than it does.
            self.newest, self.oldest = known[-1], known[0]
            self.reach = known[min(len(known) // 10 + (len(known) >= 5), 3)]
            recent = [date for date in known[-20:] if date >= self.reach]
            self.pace = (recent[-1] - recent[0]).total_seconds() / (len(recent) - 1) if len(recent) > 1 else None


def _by_address(url: str, window: Window) -> tuple[datetime | None, bool]:
    """The latest time that the date in an address can mean, and whether that date is a single day."""
    period = date_in_url(url)
    if not period or period[0] > window.now.date() + timedelta(days=1):
        return None, False
    return min(window.end_of(period[1]), window.now), period[0] == period[1]


def _lead(link: Link, window: Window, is_own: IsOwn, *, vouched: bool, is_listed: bool = False) -> Lead | None:
    url = clean_url(link.url or "")  # a feed's item may have no address
    if not url or not is_own(url) or urlsplit(url)[2:4] == ("/", ""):
        return None
    link.url = url
    if not window.latest(link.published, day_only=False):
        link.published = None
    if not window.latest(link.modified, day_only=False):
        link.modified = None
    return Lead(link, rank_url(url, link.title or ""), vouched=vouched, is_listed=is_listed)


def _is_old(published: datetime | None, url: str, window: Window) -> bool:
    """A source's date stands against a date in the address only if they are near: else an old story was reposted."""
    addressed, _ = _by_address(url, window)
    if published and addressed and published - addressed < timedelta(days=3):
        addressed = None
    return any(window.is_old(moment) for moment in (published, addressed) if moment)


def _is_late(published: datetime | None, url: str, window: Window) -> bool:
    if published or not window.end:
        return window.is_late(published)
    period = date_in_url(url)
    return period is not None and window.is_late(window.end_of(period[0] - timedelta(days=1)) + timedelta(seconds=1))


def _is_edited_lately(link: Link, window: Window) -> bool:
    return link.modified is not None and not window.is_old(link.modified) and not window.end


def newest_first(leads: list[Lead], window: Window) -> list[Lead]:
    return sorted(leads, key=lambda lead: lead.link.published or lead.link.modified or window.now, reverse=True)


def sort_feed(links: Sequence[Link], window: Window, is_own: IsOwn) -> Reading:
    """For feeds and news sitemaps, whose entries are stories whatever their addresses look like."""
    reading, undated, dates = Reading(entries=len(links)), [], []
    for link in links:
        published = window.latest(link.published or link.modified, day_only=link.day_only)
        dates.append(published)
        if not (lead := _lead(link, window, is_own, vouched=True)):
            continue
        reading.has_stories = True
        reading.addresses.add(link.url)
        if _is_old(published, link.url, window):
            reading.listed.add(link.url)
            reading.edited += [lead] * _is_edited_lately(link, window)
        elif _is_late(link.published and published, link.url, window):
            reading.found_late = True
        elif published:
            reading.sure.append(lead)
        else:
            undated.append(lead)
    reading.sure = newest_first(reading.sure, window)
    reading.lanes = [Lane(undated, tolerance=3)]
    reading.measure(dates)
    return reading


def sort_sitemap(links: Sequence[Link], window: Window, is_own: IsOwn, *, of_posts: bool = False) -> Reading:
    """A sitemap may list a whole archive, so an entry is cleaned and ranked only once its date has let it through.

    `of_posts`: its name says that it lists only stories.
    """
    reading = Reading(entries=len(links))
    if _all_alike([link.modified for link in links]):
        for link in links:
            link.modified = None
    dates = [window.latest(link.published or link.modified, day_only=link.day_only) for link in links]
    order = _order(dates)
    reading.newest_last = order > 0
    touched = _only_touched(dates, order, window)
    likely, doubtful, undated = [], [], []
    edited: list[Link] = []
    for n, link in enumerate(links):
        stated = dates[n]
        if stated and window.is_old(stated):
            reading.listed.add(link.url)
            continue
        addressed, to_the_day = _by_address(link.url, window)
        if addressed and not link.published:
            dates[n] = min(addressed, stated or addressed)
        if _is_old(link.published and stated, link.url, window):
            reading.listed.add(link.url)
            edited += [link] * _is_edited_lately(link, window)
        elif _is_late(link.published and stated, link.url, window):
            reading.found_late = True
        elif window.is_late(stated) and not addressed:  # written later, or in the window and edited later
            reading.found_late = reading.leaves_out = True
        elif n in touched and not (to_the_day or link.published):
            dates[n] = None
            edited.append(link)
        elif not (stated or addressed):
            undated.append(link)
        elif not (lead := _lead(link, window, is_own, vouched=True, is_listed=of_posts)) or (
            lead.rank < DOUBTFUL and not (link.published or of_posts)
        ):
            dates[n] = None
        elif link.published or (to_the_day and lead.rank >= STORY):
            reading.sure.append(lead)
        elif lead.rank >= STORY or of_posts:
            likely.append(lead)
        else:
            doubtful.append(lead)
            dates[n] = None
    reading.sure = newest_first(reading.sure, window)
    reading.edited = list(_stories(edited, window, is_own, of_posts))
    reading.lanes = [Lane(newest_first(likely, window), tolerance=12), Lane(doubtful, tolerance=3, marginal=True)]
    # Nothing says which end of an undated file is the new one.
    ends = (undated[::-1], undated) if not window.lifted else (undated[::-1],)
    reading.lanes += [Lane(_stories(end, window, is_own, of_posts), tolerance=3, endless=True) for end in ends]
    sample = (*links[:30], *links[30:-30][:: len(links) // 100 + 1], *links[-30:])
    reading.has_stories = bool(reading.sure or likely) or any(
        rank_url(link.url) >= STORY and is_own(link.url) for link in sample
    )
    reading.measure(dates)
    return reading


def _stories(links: Iterable[Link], window: Window, is_own: IsOwn, of_posts: bool) -> Iterator[Lead]:
    leads = (_lead(link, window, is_own, vouched=False, is_listed=of_posts) for link in links)
    return (lead for lead in leads if lead and (of_posts or lead.rank >= STORY))


def _all_alike(dates: Sequence[datetime | None]) -> bool:
    """Dates that only tell when the file was made."""
    minutes = Counter(int(date.timestamp()) // 60 for date in dates if date)
    return minutes.total() >= 8 and max(minutes.values()) > 0.8 * minutes.total()


def _order(dates: Sequence[datetime | None]) -> int:
    """1 if the file runs from old to new, -1 the other way, 0 if it is in no order of time."""
    steps = Counter((a < b) - (a > b) for a, b in pairwise(filter(None, dates)) if a != b)
    if steps.total() < 8:
        return 0
    return next((direction for direction, count in steps.items() if count >= 0.85 * steps.total()), 0)


def _only_touched(dates: Sequence[datetime | None], order: int, window: Window) -> set[int]:
    """Entries with a fresh date that stand among old ones in a file ordered by publication: old stories, edited."""
    touched = set()
    for n, date in enumerate(dates if order else ()):
        if date and not window.is_old(date):
            after = range(n + 1, len(dates)) if order > 0 else range(n - 1, -1, -1)
            later = [window.is_old(other) for m in islice(after, 7) if (other := dates[m])]
            if sum(later) >= max(3, len(later) / 2):
                touched.add(n)
    return touched


def story_anchors(listing: Listing, is_own: IsOwn) -> list[tuple[Anchor, float]]:
    ranked = ((anchor, rank_url(anchor.url, anchor.text)) for anchor in listing.anchors if is_own(anchor.url))
    return [(each, rank) for each, rank in ranked if (rank >= STORY or _is_dated(each)) and each.url != listing.url]


def _is_dated(anchor: Anchor) -> bool:
    """A headline with a date beside it is a story's, even "Police blotter" at /news/police-blotter/."""
    return anchor.published is not None and not (anchor.in_margin or anchor.in_menu)


def sort_listing(listing: Listing, window: Window, is_own: IsOwn, *, read_before: bool) -> Reading:
    """Each list on the page is a lane of its own, as one that has run into old stories says nothing of the next."""
    stories = story_anchors(listing, is_own)
    reading = Reading(entries=len(stories), has_stories=bool(stories), older=listing.older)
    shared = Counter(ancestor for anchor, _ in stories for ancestor in anchor.ancestors)
    lists: dict[tuple[bool, int], list[Lead]] = {}
    undated: dict[tuple[bool, int], list[Lead]] = {}
    first_day: list[Lead] = []  # the window's first, which lies only partly within it
    shown_old: list[Lead] = []  # by the date beside the link, which is believed once one page has borne it out
    for anchor, rank in stories:
        marginal = anchor.in_margin or anchor.in_menu
        lead = Lead(Link(anchor.url), rank, anchor.text, vouched=read_before and not marginal)
        lead.is_listed = _is_dated(anchor)
        reading.addresses |= set() if marginal else {anchor.url}
        place = marginal, next((ancestor for ancestor in anchor.ancestors if shared[ancestor] >= 3), 0)
        lists.setdefault(place, []).append(lead)
        addressed, to_the_day = _by_address(anchor.url, window)
        shown = window.latest(anchor.published, day_only=anchor.day_only)
        if addressed and window.is_old(addressed):
            lead.outcome, lead.dated = Outcome.KNOWN_OLD, addressed
        elif _is_late(shown and anchor.published, anchor.url, window):
            lead.outcome, lead.dated = Outcome.LATE, shown or addressed
        elif addressed and to_the_day:
            lead.vouched = True
            is_first_day = window.is_old(addressed - timedelta(days=1)) and (not shown or window.is_old(shown))
            (first_day if is_first_day else reading.sure).append(lead)
        elif shown and window.is_old(shown) and not marginal:
            shown_old.append(lead)
        else:
            undated.setdefault(place, []).append(lead)
    main = max(lists, key=lambda place: (not place[0], len(lists[place])), default=None)
    reading.main = lists[main] if main and not main[0] else []
    reading.lanes += [Lane(first_day, tolerance=5, marginal=True), Lane(shown_old, tolerance=1, marginal=True)]
    for place, leads in sorted(undated.items(), key=lambda item: item[0][0]):
        reading.lanes.append(Lane(leads, tolerance=1 if place[0] else 3, marginal=place[0], is_main=place == main))
    return reading
