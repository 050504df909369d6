"""Reads a station's sources, and keeps count of whether they have covered the window."""

import math
from collections.abc import AsyncIterator
from dataclasses import replace
from datetime import datetime, timedelta

from newsfinder.crawl.decisions import coverage, leads
from newsfinder.crawl.decisions.leads import Reading
from newsfinder.crawl.decisions.state import LISTINGS, SOURCE_KINDS, Source
from newsfinder.crawl.harvest import Harvest
from newsfinder.crawl.reader import Reader
from newsfinder.crawl.visit import Visit
from newsfinder.extract.listing import Listing
from newsfinder.middlewares.failures import CutShort, Disallowed, FetchError, Gone, NeedsBrowser, Refused, Unreachable
from newsfinder.store import feeds
from newsfinder.urls import within

OLDER_PAGES = 10  # of a list that is fresh to its end
WITNESSES = 8  # stories that a homepage must show for its agreement with a feed to count
RACE = timedelta(minutes=20)  # a story this new may simply have come out between two readings


class Survey:
    def __init__(self, visit: Visit, *, harvests: bool = True) -> None:
        self.visit, self.state, self.window = visit, visit.state, visit.window
        self.harvest, self.harvests = Harvest(visit), harvests
        options = visit.options
        self.asked_for = f"{visit.crawler} {options.text} {','.join(sorted(options.kinds))} {self.harvest.rules_stamp}"
        self.reader = Reader(visit, resumes=harvests and coverage.resumes(self.state, self.window, self.asked_for))
        self.covered = False
        self.worked = False  # some source could be read
        self.failure: FetchError | None = None  # of the last source that could not
        self.first = self.last = Reading()  # of the source that was read last
        self.listings_reach = False  # back to stories that are old, or known from the last visit
        self.screened: set[str] = set()  # the addresses of those that `read_screened` has dealt with
        self._front: Reading | None = None
        self._complete_from: datetime | None = None  # the sources read so far seem to list all that is newer
        self._listed: set[str] = set()
        self._fresh: set[str] = set()

    async def refresh(self, sources: list[Source]) -> bool:
        """Cheapest first. False if a source has stopped working, so that they must be found again."""
        intact, has_gap = True, False
        await self.read_screened(sources)
        # The user's own feed may be a section's, so it does not speak for the site before the main one has.
        for source in sorted(sources, key=lambda source: (SOURCE_KINDS.index(source.kind), source.by_user)):
            if source.url in self.screened:
                continue
            due = self.visit.due.get(source.url) if self.reader.resumes else None
            if due is False and (self.covered or not has_gap):  # it stands as it was last read
                self.covered, self.worked = self.covered or source.covers, True
                continue
            if (self.covered and not (due or source.needed or source.by_user)) or not self.is_of_use(source):
                continue
            has_stories = await self.read(source)
            has_gap |= bool(self.failure) or (not source.covers and coverage.is_current(source, self.window.now))
            if has_stories or not (error := self.failure):
                continue
            if isinstance(error, Unreachable) and self._speaks_for_the_site(source, error):
                raise error
            intact &= source.by_user or not isinstance(error, Gone | Refused | Disallowed)
        if intact and self.failure and not self.worked:
            raise self.failure
        await self.follow_homepage()
        return intact

    async def read_screened(self, sources: list[Source]) -> None:
        """A story is filed under the source that gives it first, so feeds that an editor holds back come first."""
        held = feeds.held_back(self.visit.store)
        for source in sources:
            if source.kind == "feed" and feeds.key(source.url) in held and source.url not in self.screened:
                if await self.read(source):
                    self.screened.add(source.url)
                self.covered = False  # it may be one section's

    def _speaks_for_the_site(self, source: Source, error: Unreachable) -> bool:
        """A server error that lasts may be this source's alone, so then the others are tried."""
        visit = self.visit
        lasts = source.failures > 1 or visit.unreachable_since < math.inf
        if visit.answered or self.worked or (lasts and str(error).startswith("HTTP")):
            return False
        return within(visit.station.url, source.url)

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
        return not self.harvest.pages_refused or source.kind in ("feed", "news_sitemap")

    async def read(self, source: Source, listing: Listing | None = None) -> bool:
        """Deals with all that the source lists. True if that includes stories, fresh or not."""
        if self.harvest.cut_short:
            raise self.harvest.cut_short
        back_to, was_covered = self.reader.back_to(source), self.covered
        has_stories = reaches = False
        self.failure = None
        self.harvest.newest_new, first = None, None
        try:
            async for reading in self._readings(source, listing):
                self.first = first = first or reading
                self.last = reading
                if self.harvests:
                    await self.harvest.gather(reading, source, covered=was_covered, listed=self._listed)
                if not self.window.lifted:
                    self._listed |= reading.listed
                    self._fresh |= {lead.link.url for lead in reading.sure}
                has_stories |= reading.has_stories or reading.unchanged
                reaches |= coverage.reaches(reading, source.kind, back_to, self.window.now)
        except CutShort:
            raise
        except FetchError as error:
            self.failure = error
            source.failures, source.covers, source.problem = source.failures + 1, False, str(error)
            is_broken = source.failures >= coverage.FAILURES_BEFORE_DISCOVERY  # the others must do without it
            self.visit.complete &= is_broken or not isinstance(error, Unreachable)
            return False
        self.worked, source.failures, source.problem = True, 0, None
        self._weigh(source, reaches=reaches and has_stories)
        return has_stories

    def _weigh(self, source: Source, *, reaches: bool) -> None:
        newest_new, now = self.harvest.newest_new, self.window.now
        if newest_new and self._complete_from and self._complete_from < newest_new < now - RACE:
            source.needed, self.covered = True, False  # the sources before it left out a story of their own span
        current = source.kind not in (*LISTINGS, "social") and coverage.is_current(source, now)
        source.covers = current and reaches
        self.covered |= source.covers
        if current and (reach := self.reader.back_to(source) if self.last.unchanged else self.last.reach):
            self._complete_from = min(self._complete_from or reach, reach)

    async def _readings(self, source: Source, listing: Listing | None) -> AsyncIterator[Reading]:
        if listing:
            yield self.reader.from_listing(source, listing)
        else:
            async for reading in self.reader.read(source):
                yield reading
        if source.kind == "homepage":
            self._front = self.last
        if source.kind == "section":
            async for reading in self._older_pages(self.last):
                yield reading
        if source.kind in LISTINGS:  # a homepage mixes old features with the news, so a section's word counts for more
            self.listings_reach = self._is_far_enough(self.last)

    async def follow_homepage(self) -> None:
        """Where the listings were new to their ends, the homepage's own older pages may lead further back."""
        if self._front and not self.listings_reach:
            source = Source(self.visit.station.url, "homepage")
            async for reading in self._older_pages(replace(self._front, met_old=False, met_known=False)):
                await self.harvest.gather(reading, source, covered=False, listed=self._listed)
                self.listings_reach = self._is_far_enough(reading)

    def _is_far_enough(self, page: Reading) -> bool:
        return page.met_old or (page.met_known and self.reader.resumes)

    async def _older_pages(self, page: Reading) -> AsyncIterator[Reading]:
        """The caller deals with each page before the next is asked for."""
        passed: set[str] = set()
        for _ in range(OLDER_PAGES):
            if self.covered or not self.harvests or not self.harvest.may_fetch or self._is_far_enough(page):
                return
            if page.addresses <= passed or not page.older or not within(self.visit.station.url, page.older):
                return
            passed |= page.addresses
            try:
                page = await anext(self.reader.read(Source(page.older, "section")))
            except (Gone, Disallowed, Refused, Unreachable, NeedsBrowser):
                return
            yield page

    def close(self, *, finished: bool) -> None:
        """Records how far the station is dealt with."""
        state = self.state
        if self.harvest.pages_refused:
            self.visit.note("refuses its pages: headlines and summaries only")
        if finished and self.visit.complete and self.harvests:
            state.covered_from = state.covered_from if self.reader.resumes else self.window.start
            state.covered_to, state.covered_for = self.window.now, self.asked_for
            return
        # What was listed and not dealt with must be listed again, so the next reading may not be a 304.
        for source in state.sources:
            if source.read_at == self.window.now:
                source.fully_read_at = None
                source.newest = None if self.harvests else source.newest
