"""Deals with all that one reading lists. Links that only their pages can date are tried until enough were in vain."""

from collections.abc import Iterable

from newsfinder.crawl.decisions import seen_links
from newsfinder.crawl.decisions.leads import FRESH, OLD, Lane, Lead, Outcome, Reading
from newsfinder.crawl.decisions.seen_links import Seen, Verdict
from newsfinder.crawl.decisions.state import LISTINGS, Source
from newsfinder.crawl.harvest import Harvest

IN_VAIN_WHEN_COVERED = 3  # pages tried for nothing, of one source, when another has covered the window
IN_VAIN_ON_A_PAGE = 15
OUT_OF_ORDER = 2  # links before a past window's end that are tried too, as a list is seldom in strict order


class Lanes:
    def __init__(self, harvest: Harvest, reading: Reading, source: Source, listed: set[str]) -> None:
        """`listed`: addresses that other sources have dated before the window."""
        self.harvest, self.reading, self.source, self.listed = harvest, reading, source, listed
        self.window, self.allowance = harvest.window, IN_VAIN_ON_A_PAGE if source.kind in LISTINGS else 10**9
        self.tried: list[Lead] = []

    async def take(self, *, covered: bool) -> None:
        harvest, reading = self.harvest, self.reading
        likely = [*reading.sure, *(lead for lane in reading.lanes if not lane.endless for lead in lane.leads)]
        harvest.listed = {name for lead in likely for name in (lead.link.title, lead.link.url) if name}
        self.tried = [lead for lead in reading.sure if lead.link.published or lead.link.url not in self.listed]
        await harvest.take_all(self.tried, self.source)
        for lead in reading.edited:
            if (seen := harvest.memory.recall(lead.link)) and seen.verdict in (Verdict.STORY, Verdict.HEADLINE):
                await harvest.take(lead, self.source, sure=False)
        if covered:
            self.allowance = IN_VAIN_WHEN_COVERED
        for lane in reading.lanes:
            if not (covered and lane.marginal):
                await self._try(lane, looks_past_pins=lane.is_main and not covered)
        outcomes = {lead.outcome for lead in self.tried}
        reading.found_new, reading.found_fresh = Outcome.NEW in outcomes, not outcomes.isdisjoint(FRESH)
        reading.found_late |= Outcome.LATE in outcomes
        if self.source.kind in LISTINGS:
            reading.judge_by_end(harvest.visit.state.covered_to)

    async def _take(self, lead: Lead) -> Outcome:
        if lead.outcome is None:
            self.tried.append(lead)
            if lead.link.url in self.listed:
                lead.outcome, lead.dated = Outcome.KNOWN_OLD, self.window.start - seen_links.A_MOMENT
            else:
                lead.outcome = await self.harvest.take(lead, self.source, sure=False)
                self.allowance -= lead.outcome in (Outcome.OLD, Outcome.IN_VAIN)
        return lead.outcome

    async def _try(self, lane: Lane, *, looks_past_pins: bool) -> None:
        leads = await self._from_window_end(list(lane.leads), lane) if self.window.end else lane.leads
        in_a_row, tolerance, met_fresh = 0, lane.tolerance, False
        failures = len(self.harvest.failures)  # before the present run of links that were in vain
        for lead in leads:
            if in_a_row == tolerance and looks_past_pins and not met_fresh:
                looks_past_pins = False
                tolerance += await self._count_pins(list(leads))
            if lead.link.url in self.listed or self.window.lifted or (in_a_row < tolerance and self.allowance > 0):
                outcome = await self._take(lead)
            elif len(self.harvest.failures) - failures >= tolerance:  # pages that failed say nothing of the next ones
                self.harvest.has_lost_links |= not lane.marginal
                break
            elif lane.endless:
                break
            else:
                self._pass_over(lead, is_old=in_a_row >= tolerance)
                continue
            self.reading.met_old |= outcome in OLD and not lane.marginal
            if outcome in (Outcome.OLD, Outcome.IN_VAIN) or (outcome is Outcome.KNOWN_OLD and lane.endless):
                in_a_row += 1
            elif outcome in (*FRESH, Outcome.LATE):
                in_a_row, tolerance, met_fresh = 0, lane.tolerance, True
                failures = len(self.harvest.failures)
            if lane.endless and (self.harvest.visit.output.full or not self.harvest.pages.may_fetch):
                break

    async def _count_pins(self, leads: list[Lead]) -> int:
        """A list that opens with old stories is old throughout, unless its last is newer than one of those."""
        first = [lead.dated for lead in leads if lead.outcome in OLD and lead.dated]
        if not first or leads[-1].outcome:
            return 0
        is_fresh = await self._take(leads[-1]) in FRESH
        return len(leads) if is_fresh or (leads[-1].dated and leads[-1].dated > min(first)) else 0

    async def _from_window_end(self, leads: list[Lead], lane: Lane) -> Iterable[Lead]:
        """Finds by halving where a list that runs from new to old enters a past window."""
        low, high = 0, len(leads)
        if lane.endless and leads and await self._take(leads[0]) is not Outcome.LATE:  # its old end
            return leads
        while low < high and self.harvest.pages.may_fetch:
            if (outcome := await self._take(leads[middle := (low + high) // 2])) is Outcome.LATE:
                low = middle + 1
            elif outcome in (*OLD, *FRESH):
                high = middle
            else:
                del leads[middle]
                high -= 1
        return leads[max(low - OUT_OF_ORDER * lane.endless, 0) :]

    def _pass_over(self, lead: Lead, *, is_old: bool) -> None:
        before, memory = self.window.start - seen_links.A_MOMENT, self.harvest.memory
        if is_old and lead.outcome is None:
            lead.outcome, lead.dated = Outcome.KNOWN_OLD, before
        if is_old and not memory.recall(lead.link):
            memory.put(lead.link.url, Seen(Verdict.PASSED, self.window.now, dated=before))
