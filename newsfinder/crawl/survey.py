"""Reads a station's sources, and keeps count of whether they have covered the window."""

from collections.abc import AsyncIterator
from datetime import datetime, timedelta

from newsfinder.crawl.failures import CutShort, Disallowed, FetchError, Gone, Refused, Unreachable
from newsfinder.crawl.harvest import Harvest
from newsfinder.crawl.reader import Reader
from newsfinder.crawl.visit import Visit
from newsfinder.discovery import coverage, leads
from newsfinder.discovery.leads import Reading
from newsfinder.discovery.state import LISTINGS, SOURCE_KINDS, Source
from newsfinder.parse.listing import Listing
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
        self._complete_from: datetime | None = None  # the sources read so far seem to list all that is newer
        self._listed: set[str] = set()
        self._fresh: set[str] = set()

    async def refresh(self, sources: list[Source]) -> bool:
        """Cheapest first. False if a source has stopped working, so that they must be found again."""
        intact, has_gap = True, False
        for source in sorted(sources, key=lambda source: SOURCE_KINDS.index(source.kind)):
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
            if (
                isinstance(error, Unreachable)
                and not self.visit.answered
                and within(self.visit.station.url, source.url)
            ):
                raise error
            intact &= source.by_user or not isinstance(error, Gone | Refused | Disallowed)
        if intact and self.failure and not self.worked:
            raise self.failure
        return intact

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
            source.failures += 1
            self.visit.complete &= not isinstance(error, Unreachable)
            return False
        self.worked, source.failures = True, 0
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
        # With no section to go by, the homepage's own older pages are the only way further back.
        has_section = any(other.kind == "section" for other in self.state.sources)
        if source.kind == "section" or (source.kind == "homepage" and not has_section):
            async for reading in self._older_pages(source):
                yield reading

    async def _older_pages(self, source: Source) -> AsyncIterator[Reading]:
        for _ in range(OLDER_PAGES):
            page = self.last
            if self.covered or not self.harvests or not self.harvest.may_fetch or page.met_old or not page.found_new:
                return
            if not page.older or not within(self.visit.station.url, page.older):
                return
            try:
                yield await anext(self.reader.read(Source(page.older, source.kind)))
            except (Gone, Disallowed):
                return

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
