"""Sorts what a source lists into stories that are fresh, that may be, and that need no request."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import islice, pairwise
from urllib.parse import urlsplit

from newsfinder.crawl.decisions.window import Window
from newsfinder.extract.dates import date_in_url
from newsfinder.extract.listing import Anchor, Listing
from newsfinder.heuristics.url_rank import rank_url
from newsfinder.items import Link
from newsfinder.urls import clean_url

STORY = 0.5  # the rank from which a link is taken for a story
DOUBTFUL = 0.25  # a sitemap's fresh entry is worth a try from here

IsOwn = Callable[[str], bool]


@dataclass(slots=True)
class Lead:
    link: Link  # with its address cleaned, and without dates that cannot be right
    rank: float
    text: str = ""  # of the link on a page
    vouched: bool = False  # its source gives a reason to think it fresh, should its page name no date


@dataclass(slots=True)
class Lane:
    """Links that only their pages can date, likeliest first. They are tried until enough in a row were in vain."""

    leads: Iterable[Lead]
    tolerance: int
    endless: bool = False  # runs on into the archive, so what is left over is not remembered
    marginal: bool = False  # not worth trying when another source has covered the window


@dataclass(slots=True)
class Reading:
    sure: list[Lead] = field(default_factory=list)  # fresh by their own date or their address, newest first
    lanes: list[Lane] = field(default_factory=list)
    has_stories: bool = False
    entries: int = 0
    listed: set[str] = field(default_factory=set)  # addresses that need no look when another source lists them too
    newest: datetime | None = None
    oldest: datetime | None = None
    reach: datetime | None = None  # it lists everything from here on, as far as can be told
    pace: float | None = None
    newest_last: bool = False
    unchanged: bool = False  # the answer was 304
    older: str | None = None  # the next page of a listing
    addresses: set[str] = field(default_factory=set)  # of a listing's main stories
    # Set as its leads are dealt with.
    met_old: bool = False
    met_known: bool = False  # a story that an earlier visit stored
    found_fresh: bool = False
    found_new: bool = False

    @property
    def may_be_fresh(self) -> bool:
        return self.found_fresh or bool(self.sure or (self.lanes and self.lanes[0].leads))

    def reaches(self, moment: datetime) -> bool:
        return self.unchanged or self.met_old or (self.reach is not None and self.reach <= moment)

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


def _lead(link: Link, window: Window, is_own: IsOwn, *, vouched: bool) -> Lead | None:
    url = clean_url(link.url or "")  # a feed's item may have no address
    if not url or not is_own(url) or urlsplit(url)[2:4] == ("/", ""):
        return None
    link.url = url
    if not window.latest(link.published, day_only=False):
        link.published = None
    if not window.latest(link.modified, day_only=False):
        link.modified = None
    return Lead(link, rank_url(url, link.title or ""), vouched=vouched)


def _is_old(published: datetime | None, url: str, window: Window) -> bool:
    """A source's date stands against a date in the address only if they are near: else an old story was reposted."""
    addressed, _ = _by_address(url, window)
    if published and addressed and published - addressed < timedelta(days=3):
        addressed = None
    return any(window.is_old(moment) for moment in (published, addressed) if moment)


def _newest_first(leads: list[Lead], window: Window) -> list[Lead]:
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
        if _is_old(published, link.url, window):
            reading.listed.add(link.url)
        elif published:
            reading.sure.append(lead)
        else:
            undated.append(lead)
    reading.sure = _newest_first(reading.sure, window)
    reading.lanes = [Lane(undated, tolerance=3)]
    reading.measure(dates)
    return reading


def sort_sitemap(links: Sequence[Link], window: Window, is_own: IsOwn) -> Reading:
    """A sitemap may list a whole archive, so an entry is cleaned and ranked only once its date has let it through."""
    reading = Reading(entries=len(links))
    if _all_alike([link.modified for link in links]):
        for link in links:
            link.modified = None
    dates = [window.latest(link.published or link.modified, day_only=link.day_only) for link in links]
    order = _order(dates)
    reading.newest_last = order > 0
    touched = _only_touched(dates, order, window)
    likely, doubtful, undated = [], [], []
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
        elif n in touched and not (to_the_day or link.published):
            dates[n] = None
        elif not (stated or addressed):
            undated.append(link)
        elif not (lead := _lead(link, window, is_own, vouched=True)) or (lead.rank < DOUBTFUL and not link.published):
            dates[n] = None
        elif link.published or (to_the_day and lead.rank >= STORY):
            reading.sure.append(lead)
        elif lead.rank >= STORY:
            likely.append(lead)
        else:
            doubtful.append(lead)
            dates[n] = None
    reading.sure = _newest_first(reading.sure, window)
    reading.lanes = [Lane(_newest_first(likely, window), tolerance=12), Lane(doubtful, tolerance=3, marginal=True)]
    # Nothing says which end of an undated file is the new one.
    ends = (undated[::-1], undated) if not window.lifted else (undated[::-1],)
    reading.lanes += [Lane(_stories(end, window, is_own), tolerance=3, endless=True) for end in ends]
    sample = (*links[:30], *links[30:-30][:: len(links) // 100 + 1], *links[-30:])
    reading.has_stories = bool(reading.sure or likely) or any(
        rank_url(link.url) >= STORY and is_own(link.url) for link in sample
    )
    reading.measure(dates)
    return reading


def _stories(links: Iterable[Link], window: Window, is_own: IsOwn) -> Iterator[Lead]:
    leads = (_lead(link, window, is_own, vouched=False) for link in links)
    return (lead for lead in leads if lead and lead.rank >= STORY)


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
    return [(anchor, rank) for anchor, rank in ranked if rank >= STORY and anchor.url != listing.url]


def sort_listing(listing: Listing, window: Window, is_own: IsOwn, *, read_before: bool) -> Reading:
    """Each list on the page is a lane of its own, as one that has run into old stories says nothing of the next."""
    stories = story_anchors(listing, is_own)
    reading = Reading(entries=len(stories), has_stories=bool(stories), older=listing.older)
    shared = Counter(ancestor for anchor, _ in stories for ancestor in anchor.ancestors)
    lists: dict[tuple[bool, int], list[Lead]] = {}
    first_day: list[Lead] = []  # the window's first, which lies only partly within it
    for anchor, rank in stories:
        marginal = anchor.in_margin or anchor.in_menu
        lead = Lead(Link(anchor.url), rank, anchor.text, vouched=read_before and not marginal)
        reading.addresses |= set() if marginal else {anchor.url}
        addressed, to_the_day = _by_address(anchor.url, window)
        if addressed and window.is_old(addressed):
            reading.met_old |= not marginal
        elif addressed and to_the_day:
            lead.vouched = True
            (first_day if window.is_old(addressed - timedelta(days=1)) else reading.sure).append(lead)
        else:
            holder = next((ancestor for ancestor in anchor.ancestors if shared[ancestor] >= 3), 0)
            lists.setdefault((marginal, holder), []).append(lead)
    reading.lanes.append(Lane(first_day, tolerance=5, marginal=True))
    for (marginal, _), leads in sorted(lists.items(), key=lambda item: item[0][0]):
        reading.lanes.append(Lane(leads, tolerance=1 if marginal else 3, marginal=marginal))
    return reading
