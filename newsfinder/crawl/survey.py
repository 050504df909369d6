"""Reads a station's sources, and keeps count of whether they have covered the window."""

import math
from collections.abc import AsyncIterator
from datetime import datetime

from newsfinder.crawl.api import ApiList
from newsfinder.crawl.decisions import coverage, leads
from newsfinder.crawl.decisions.coverage import Extent
from newsfinder.crawl.decisions.leads import FRESH, Reading
from newsfinder.crawl.decisions.state import LISTINGS, NO_STORIES, SOURCE_KINDS, WITH_HEADLINES, Source
from newsfinder.crawl.harvest import Harvest
from newsfinder.crawl.lanes import Lanes
from newsfinder.crawl.older_pages import OlderPages
from newsfinder.crawl.page_failures import PagesFail
from newsfinder.crawl.reader import Reader
from newsfinder.crawl.revisits import Revisits
from newsfinder.crawl.visit import Visit
from newsfinder.extract.listing import Listing
from newsfinder.middlewares.failures import CutShort, Disallowed, FetchError, Gone, Refused, Unreachable
from newsfinder.store import coverage as stored_coverage
from newsfinder.store import feeds
from newsfinder.urls import within

WITNESSES = 8  # stories that a homepage must show for its agreement with a feed to count


class Survey:
    def __init__(self, visit: Visit, *, harvests: bool = True) -> None:
        self.visit, self.state, self.window = visit, visit.state, visit.window
        self.harvest, self.harvests = Harvest(visit, defers=True), harvests
        self.revisits, options = Revisits(self.harvest), visit.options
        about = visit.crawl.plan.area if visit.target.far else "all"
        kinds = ",".join(sorted(options.kinds))
        self.asked_for = f"{visit.crawler} {options.text} {kinds} {self.harvest.rules_stamp} {about}"
        self.reader = Reader(visit, resumes=harvests and coverage.resumes(self.state, self.window, self.asked_for))
        visit.samples_pictures = not self.reader.resumes
        # How far back this visit must go: earlier ones have dealt with the rest.
        self.goal = (self.state.covered_to if self.reader.resumes else None) or self.window.start
        self.covered = False  # by a source that is current, so that no other need be read
        self.worked = self.has_stories = False  # of some source
        self.failure: FetchError | None = None  # of the last source that could not be read
        self.troubles: list[str] = []  # with sources that should have worked
        self.first = self.last = Reading()  # of the source that was read last
        self.entries = 0  # of that source, stories or not
        self.listings_reach = False  # back to stories that are old, or known from the last visit
        self.screened: set[str] = set()  # the addresses of those that `read_screened` has dealt with
        self.extents: list[Extent] = []
        self._front: Reading | None = None
        self._short_feeds: list[tuple[Source, Reading]] = []  # whose first pages did not reach far enough
        self._complete_from: datetime | None = None  # the sources read so far seem to list all that is newer
        self._listed: set[str] = set()
        self._fresh: set[str] = set()
        self._on_homepage: set[str] = set()
        self._in_sections: set[str] = set()

    @property
    def is_enough(self) -> bool:
        """Is the window known to be covered, even if by sources that have been silent for a while?"""
        since = self._complete_since()
        return since is not None and since <= self.goal

    @property
    def sections_are_whole(self) -> bool:
        """Sections speak for the site only if together they hold all the fresh stories of its homepage."""
        return self._on_homepage <= self._in_sections

    def _complete_since(self) -> datetime | None:
        extents = (each for each in self.extents if each.kind != "section" or self.sections_are_whole)
        return coverage.complete_since(extents, self.window.now)

    async def refresh(self, sources: list[Source]) -> bool:
        """Cheapest first. False if a source has stopped or begun working, so that they must be found again."""
        intact, has_gap = True, False
        await self.read_screened(sources)
        # The user's own feed may be a section's, so it does not speak for the site before the main one has.
        for source in sorted(sources, key=lambda source: (SOURCE_KINDS.index(source.kind), source.by_user)):
            if source.url in self.screened:
                continue
            if source.kind not in WITH_HEADLINES:
                await self.follow_feeds(only_whole=source.kind == "sitemap")
            if source.kind == "section":
                await self.follow_homepage()
            due = self.visit.due.get(source.url) if self.reader.resumes else None
            if due is False and (self.covered or not has_gap):  # it stands as it was last read
                self.covered, self.worked, self.has_stories = self.covered or source.covers, True, True
                self.extents.append(Extent(source.kind, self.goal))
                continue
            is_wanted = not self.covered or due or source.needed or source.by_user or self._shows_edits(source)
            if not (is_wanted and self.is_of_use(source)):
                continue
            was_empty, had_failed = source.problem == NO_STORIES, source.failures > 0
            has_stories = await self.read(source, expected=True)
            has_gap |= bool(self.failure) or (not source.covers and coverage.is_current(source, self.window.now))
            intact &= not (was_empty and has_stories)
            if has_stories or not (error := self.failure):
                continue
            if isinstance(error, Unreachable) and self._speaks_for_the_site(source, error):
                raise error
            is_no_news = had_failed and any(not other.failures for other in sources)
            intact &= source.by_user or is_no_news or not isinstance(error, Gone | Refused | Disallowed)
        if intact and self.failure and not self.worked:
            raise self.failure
        await self.follow_feeds()
        await self.follow_homepage()
        return intact

    def _shows_edits(self, source: Source) -> bool:
        """A sitemap's dates show corrections to stories that have left the feed. The daemon has its own times."""
        options = self.visit.options
        if source.kind != "sitemap" or not source.newest or self.visit.is_poll or not options.text or options.only_new:
            return False
        covering = [each for each in self.state.sources if each.covers and each.kind in WITH_HEADLINES]
        return not any(each.kind == "api" or (each.oldest and each.oldest <= self.window.start) for each in covering)

    async def read_screened(self, sources: list[Source]) -> None:
        """A story is filed under the source that gives it first, so feeds that an editor holds back come first."""
        held = feeds.held_back(self.visit.store)
        for source in sources:
            if source.kind == "feed" and feeds.key(source.url) in held and source.url not in self.screened:
                if await self.read(source):
                    self.screened.add(source.url)
                self.covered, self.extents = False, []  # it may be one section's

    def _speaks_for_the_site(self, source: Source, error: Unreachable) -> bool:
        """A server error may be this source's alone. An API's often is, and so is one that lasts."""
        visit = self.visit
        is_own = source.kind == "api" or source.failures > 1 or visit.unreachable_since < math.inf
        if visit.answered or self.worked or (is_own and str(error).startswith("HTTP")):
            return False
        return within(visit.station.url, source.url) and (source.kind != "api" or str(error) != "no answer")

    def is_borne_out_by(self, home: Listing | None) -> bool:
        """Does a well-filled homepage show no story, but old ones, that the sources read so far lack?"""
        if not home or not self.covered:
            return False
        front = leads.sort_listing(home, self.window, self.visit.is_own, read_before=False)
        undated = (lead for lane in front.lanes if not lane.marginal for lead in lane.leads)
        unknown = {lead.link.url for lead in (*front.sure, *undated)} - self._listed - self._fresh
        return len(front.addresses) >= WITNESSES and not unknown

    def is_of_use(self, source: Source) -> bool:
        """Where no page may be fetched, only a source that gives headlines is."""
        return self.harvest.pages.may_fetch or source.kind in WITH_HEADLINES

    async def read(self, source: Source, listing: Listing | None = None, *, expected: bool = False) -> bool:
        """Deals with all that the source lists. True if that includes stories, fresh or not.

        `expected`: it is known or advertised, so its failure is a trouble.
        """
        if (cut_short := self.harvest.pages.cut_short) and not isinstance(cut_short, PagesFail):
            raise cut_short
        back_to, was_covered, extent = self.reader.back_to(source), self.covered, Extent(source.kind)
        has_stories, reaches, leaves_out, was_enough = False, False, False, self.is_enough
        self.failure = self.reader.problem = first = None
        self.entries = 0
        try:
            async for reading in self._readings(source, listing):
                self.first = first = first or reading
                self.entries += reading.entries
                await self._gather(reading, source, extent, covered=was_covered)
                has_stories |= reading.has_stories or reading.unchanged
                reaches |= self._reaches(reading, source, back_to)
                leaves_out |= reading.leaves_out
        except CutShort:
            raise
        except FetchError as error:
            self._failed(source, error, expected=expected)
            return False
        self.worked, self.has_stories = True, self.has_stories or has_stories
        source.failures, source.problem = 0, None if has_stories or source.kind != "homepage" else NO_STORIES
        if self.reader.problem:
            self.troubles.append(f"its {_name(source)} has {self.reader.problem}")
        if self.reader.problem and source.kind != "feed":  # what a feed lacks at its end is its oldest
            leaves_out, source.fully_read_at = True, None
        reaches &= not leaves_out and (has_stories or source.kind == "api")
        extent.reach = min(back_to, self.goal) if reaches else None if leaves_out else extent.reach
        self._weigh(source, extent, reaches=reaches)
        if source.kind == "feed" and has_stories and not reaches:
            self._short_feeds.append((source, self.last))
        elif source.kind == "section" and (self.last.found_new or not was_enough):
            await self._read_older(source, self.last)
        if source.kind in LISTINGS:  # a homepage mixes old features with the news, so a section's word counts for more
            self.listings_reach = self._is_far_enough(self.last)
        return has_stories

    async def _readings(self, source: Source, listing: Listing | None) -> AsyncIterator[Reading]:
        if listing:
            yield self.reader.from_listing(source, listing)
        elif source.kind == "api":
            async for reading in ApiList(self.revisits, source, harvests=self.harvests).read():
                yield reading
        else:
            async for reading in self.reader.read(source):
                yield reading
        if source.kind == "homepage":
            self._front = self.last
        elif source.kind == "feed" and self.harvests and not self.reader.problem:
            self.revisits.compare(source, self.last)

    async def _gather(self, reading: Reading, source: Source, extent: Extent, *, covered: bool) -> None:
        self.last, self.harvest.new_dates = reading, extent.new
        lanes = Lanes(self.harvest, reading, source, self._listed)
        if self.harvests:
            await lanes.take(covered=covered)
        if not self.window.lifted:
            self._listed |= reading.listed
            self._fresh |= {lead.link.url for lead in reading.sure}
        if source.kind == "homepage":
            self._on_homepage |= {lead.link.url for lead in reading.main or lanes.tried if lead.outcome in FRESH}
        elif source.kind == "section":
            self._in_sections |= reading.addresses
        found = [lead.dated for lead in lanes.tried if lead.outcome in FRESH]
        extent.newest = max(filter(None, (extent.newest, reading.newest, *found)), default=None)
        extent.reach = min(filter(None, (extent.reach, reading.reach)), default=None)

    def _reaches(self, reading: Reading, source: Source, back_to: datetime) -> bool:
        if source.kind in LISTINGS and self._is_far_enough(reading):
            return True
        if source.kind == "sitemap" and self.window.lifted:  # all its files are read
            return self.harvest.pages.may_fetch
        return coverage.reaches(reading, source.kind, back_to, self.window.now)

    def _failed(self, source: Source, error: FetchError, *, expected: bool) -> None:
        self.failure = error
        source.failures, source.covers, source.problem = source.failures + 1, False, str(error)
        is_broken = source.failures >= coverage.FAILURES_BEFORE_DISCOVERY  # the others must do without it
        self.visit.complete &= is_broken or source.kind == "api" or not isinstance(error, Unreachable)
        if expected or isinstance(error, Unreachable):
            self.troubles.append(f"its {_name(source)} failed ({error})")
        if source.needed and not is_broken:
            self.covered = False
            self.extents.append(Extent(source.kind, failed=True))

    def _weigh(self, source: Source, extent: Extent, *, reaches: bool) -> None:
        newest_new, now = max(extent.new, default=None), self.window.now
        if newest_new and self._complete_from and self._complete_from < newest_new < now - coverage.RACE:
            source.needed, self.covered = True, False  # the sources before it left out a story of their own span
        self.extents.append(extent)
        current = source.kind not in (*LISTINGS, "social") and coverage.is_current(source, now)
        source.covers = current and reaches and not (self.window.lifted and source.kind != "api")
        self.covered = (self.covered or source.covers) and self.is_enough
        if current and extent.reach and not self.window.lifted:
            self._complete_from = min(self._complete_from or extent.reach, extent.reach)

    async def follow_feeds(self, *, only_whole: bool = False) -> None:
        """A feed's further pages come before a sitemap only if they spare the stories' own pages."""
        for source, page in list(self._short_feeds):
            if not only_whole or self._spares_pages(source, page):
                self._short_feeds.remove((source, page))
                if not self.is_enough and await self._read_older(source, page):
                    source.covers = coverage.is_current(source, self.window.now) and not self.window.lifted
                    self.covered |= source.covers and self.is_enough

    def _spares_pages(self, feed: Source, page: Reading) -> bool:
        if feed.needs_pages:
            return False
        return 2 * sum(self.harvest.source_suffices(lead.link, feed) for lead in page.sure) > len(page.sure)

    async def follow_homepage(self) -> None:
        """Where nothing else has gone far enough back, the homepage's own older pages may."""
        if (front := self._front) and not (self.covered or self.is_enough):
            self._front = None
            await self._read_older(Source(self.visit.station.url, "homepage"), front)

    def _is_far_enough(self, page: Reading) -> bool:
        return page.met_old or (page.met_known and self.reader.resumes)

    async def _read_older(self, source: Source, first: Reading) -> bool:
        """True if the source's older pages have led far enough back."""
        pages, extent, page = OlderPages(self.reader, self.harvest, source, first), Extent(source.kind), first
        reaches = source.kind != "feed" and self._is_far_enough(page)
        while not (reaches or self.covered) and self.harvests and self.is_of_use(source):
            if not (following := await pages.next()):
                break
            await self._gather(page := following, source, extent, covered=False)
            reaches = page.reaches(self.goal) if source.kind == "feed" else self._is_far_enough(page)
        if pages.failure:
            self.troubles.append(f"an older page of its {_name(source)} failed ({pages.failure})")
        if page is not first:
            extent.reach = self.goal if reaches or pages.ended else extent.reach
            self.extents.append(extent)
        return reaches or pages.ended

    async def finish(self) -> None:
        if self.harvests:
            await self.revisits.run()
            await self.revisits.judge_failures()

    def close(self, *, finished: bool) -> None:
        """Records how far the station is dealt with, and from when on its stories are known to be complete."""
        state, visit, window = self.state, self.visit, self.window
        if self.harvest.pages.refused:
            visit.note("refuses its pages: headlines and summaries only")
        is_done = finished and visit.complete and self.harvests and not self.harvest.has_lost_links
        if self.harvests and not (visit.target.far or visit.output.full or state.same_as):
            self._record_coverage(is_sound=finished and not self.harvest.has_lost_links)
            if visit.gap and self.troubles:
                visit.note(self.troubles[0])
            if not self.is_enough and (self.troubles or not self.has_stories or not self.harvest.pages.may_fetch):
                is_done = False  # so that the next visit does not stop at what this one has stored
        if is_done and not window.end:
            state.covered_from = state.covered_from if self.reader.resumes else window.start
            state.covered_to, state.covered_for = window.now, self.asked_for
            return
        # What was listed and not dealt with must be listed again, so the next reading may not be a 304.
        for source in state.sources:
            if source.read_at == window.now and source.kind != "api":
                source.fully_read_at = None
                source.newest = None if self.harvests else source.newest

    def _record_coverage(self, *, is_sound: bool) -> None:
        state, window = self.state, self.window
        state.asked_from, state.asked_to = window.start, window.end or window.now
        since = self._complete_since() if is_sound else None
        if since and since <= state.asked_to:
            since = max(since, window.start) if since > self.goal or not self.reader.resumes else self.goal
            state.known_from = stored_coverage.extended(self.visit.store, state.key, since)
            state.known_to = state.asked_to
        self.visit.gap = state.gap


def _name(source: Source) -> str:
    return {"api": "API", "social": "social account"}.get(source.kind, source.kind.replace("_", " "))
