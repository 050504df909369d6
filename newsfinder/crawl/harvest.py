"""From a source's leads to stored stories, fetching a page only where nothing else will do."""

import asyncio
from collections import deque
from dataclasses import replace
from datetime import datetime
from enum import Enum, auto

from newsfinder import clock
from newsfinder.crawl.candidate import Candidate, Origin
from newsfinder.crawl.decisions import health, novelty
from newsfinder.crawl.decisions.leads import Lane, Lead, Reading
from newsfinder.crawl.decisions.novelty import Seen, Verdict
from newsfinder.crawl.decisions.state import LISTINGS, Source
from newsfinder.crawl.replies import Reply
from newsfinder.crawl.visit import Visit
from newsfinder.extract.article import from_feed
from newsfinder.extract.kinds import kind_of_url
from newsfinder.middlewares.failures import (
    CutShort,
    Disallowed,
    FetchError,
    Gone,
    Ignored,
    NeedsBrowser,
    Refused,
    Unreachable,
)
from newsfinder.store import links
from newsfinder.urls import url_key

REFUSALS_IN_A_ROW = 3  # one page may be for members only; this many mean that the site wants no page read
FAILURES_IN_A_ROW = 6
IN_VAIN_WHEN_COVERED = 3  # pages tried for nothing, of one source, when another has covered the window
IN_VAIN_ON_A_PAGE = 15


class Outcome(Enum):
    NEW = auto()
    KNOWN = auto()  # a story of the window that is stored already
    OLD = auto()
    KNOWN_OLD = auto()
    IN_VAIN = auto()  # a request, and no story
    SKIPPED = auto()


class Harvest:
    def __init__(self, visit: Visit) -> None:
        self.visit, self.store, self.window = visit, visit.store, visit.window
        self.rules_stamp = visit.rules_stamp
        # A site's own heuristics judge pages, and saving pages needs them, whatever its feed carries.
        own_rules = visit.rules.heuristics != visit.crawl.plan.config.defaults.heuristics
        self.needs_pages = visit.options.text and (
            own_rules or visit.crawl.raw_pages.enabled or visit.crawl.reads_pages
        )
        refused_at = visit.state.pages_refused_at
        self.pages_refused = bool(refused_at and self.window.now - refused_at < health.PAGES_REFUSED_FOR)
        self.cut_short: FetchError | None = None
        self.page_error: FetchError | None = None  # the last one
        self.newest_new: datetime | None = None  # the latest date among the stories that were not stored before
        self._refusals = self._failures = 0
        self._met_known = False

    @property
    def may_fetch(self) -> bool:
        return not (self.pages_refused or self.cut_short)

    async def gather(self, reading: Reading, source: Source, *, covered: bool, listed: set[str]) -> None:
        """`listed`: addresses that other sources have dated before the window."""
        self._met_known = False
        sure = [lead for lead in reading.sure if lead.link.published or lead.link.url not in listed]
        reading.found_new = Outcome.NEW in await self.take_all(sure, source)
        is_listing = source.kind in LISTINGS
        allowance = IN_VAIN_WHEN_COVERED if covered else IN_VAIN_ON_A_PAGE if is_listing else 10**9
        for lane in reading.lanes:
            if not (covered and lane.marginal):
                allowance -= await self._try(lane, reading, source, allowance, listed)
        reading.met_known = self._met_known

    async def take_all(self, leads: list[Lead], source: Source) -> set[Outcome]:
        queue, outcomes = deque(leads), set[Outcome]()

        async def work() -> None:
            while queue:
                outcomes.add(await self.take(queue.popleft(), source, sure=True))

        workers = [
            asyncio.ensure_future(work()) for _ in range(min(len(leads), self.visit.crawl.fetcher.pacing.at_once))
        ]
        try:
            await asyncio.gather(*workers)
        finally:
            for worker in workers:
                worker.cancel()
        return outcomes

    async def _try(self, lane: Lane, reading: Reading, source: Source, allowance: int, listed: set[str]) -> int:
        """Returns how many requests were in vain."""
        in_a_row = in_vain = 0
        for lead in lane.leads:
            if lead.link.url in listed:
                outcome = Outcome.KNOWN_OLD
            elif self.window.lifted or (in_a_row < lane.tolerance and in_vain < allowance):
                outcome = await self.take(lead, source, sure=False)
            elif lane.endless:
                break
            else:
                self._pass_over(lead)
                continue
            reading.met_old |= outcome in (Outcome.OLD, Outcome.KNOWN_OLD) and not lane.marginal
            reading.found_fresh |= outcome in (Outcome.NEW, Outcome.KNOWN)
            reading.found_new |= outcome is Outcome.NEW
            if outcome in (Outcome.OLD, Outcome.IN_VAIN):
                in_a_row, in_vain = in_a_row + 1, in_vain + 1
            elif outcome is Outcome.KNOWN_OLD:
                in_a_row += lane.endless
            elif outcome is not Outcome.SKIPPED:
                in_a_row = 0
            if lane.endless and (self.visit.output.full or not self.may_fetch):
                break
        return in_vain

    def _pass_over(self, lead: Lead) -> None:
        if not links.get(self.store, url_key(lead.link.url)):
            before = self.window.start - novelty.A_MOMENT
            self._remember(lead, Seen(Verdict.PASSED, self.window.now, dated=before))

    async def take(self, lead: Lead, source: Source, *, sure: bool) -> Outcome:
        visit, link = self.visit, lead.link
        if visit.output.full:
            visit.complete = False
            return Outcome.SKIPPED
        if not visit.target.pages and kind_of_url(link.url) not in visit.options.kinds | {"article"}:
            return Outcome.SKIPPED
        seen = links.get(self.store, url_key(link.url)) or self._by_guid(lead)
        if seen and (outcome := await self._from_memory(seen, lead, source, sure=sure)):
            return outcome
        origin = visit.origin(lead, source, seen.story_id if seen else None)
        if self._source_suffices(lead):
            return await self._submit(origin)
        tries = seen.tries if seen else 0
        if self.may_fetch:
            try:
                reply = await visit.get_page(link.url, origin, is_story=True)
            except Ignored as error:
                return self._left_for_later(str(error))
            except FetchError as error:
                spent = self._tries_spent(error)
                if isinstance(error, Gone) and novelty.may_yet_appear(link, self.window.now):
                    spent, visit.complete = 1, False
                tries += spent
                if isinstance(error, Gone):
                    self._remember(lead, Seen(Verdict.FAILED, clock.now(), origin.story_id, tries=tries))
                    return Outcome.IN_VAIN
            else:
                self._refusals = self._failures = 0
                visit.state.pages_refused_at = None
                return await self.take_page(reply)
        if link.title and link.published:  # the source's own title and summary stand in for the page
            return await self._submit(replace(origin, page=None), tries=tries)
        if tries:
            self._remember(lead, Seen(Verdict.FAILED, clock.now(), origin.story_id, tries=tries))
        return Outcome.SKIPPED

    async def take_page(self, reply: Reply) -> Outcome:
        """For a page that has been fetched, whose story is on its way through the pipelines."""
        if not (reply.candidate and reply.processed):
            return self._left_for_later()
        return self._conclude(reply.candidate, worked=await reply.processed)

    async def _from_memory(self, seen: Seen, lead: Lead, source: Source, *, sure: bool) -> Outcome | None:
        """None: what is remembered does not settle it."""
        if seen.verdict not in (Verdict.STORY, Verdict.HEADLINE):
            if not novelty.is_settled(seen, self.window, sure=sure, rules=self.rules_stamp):
                return None
            return Outcome.KNOWN_OLD if seen.verdict in (Verdict.OLD, Verdict.PASSED) else Outcome.SKIPPED
        if seen.dated and self.window.is_old(seen.dated):
            return Outcome.KNOWN_OLD
        this_visit = seen.seen_at >= self.window.now
        self._met_known |= not this_visit
        wants_page = seen.verdict is Verdict.HEADLINE and self.visit.options.text and seen.tries < novelty.MOST_TRIES
        wants_page |= bool(self.visit.target.pages and self.visit.rules.daemonize)  # no source tells of its edits
        if not this_visit and (novelty.is_edited(seen, lead.link, source.kind) or (wants_page and self.may_fetch)):
            return None
        await self.visit.emit_known(seen.story_id or "")
        return Outcome.KNOWN

    def _by_guid(self, lead: Lead) -> Seen | None:
        """A feed's guid outlasts a change of slug. Some feeds use a guid again, so the date must agree too."""
        seen = links.get(self.store, self._guid_key(lead)) if lead.link.guid else None
        return seen if seen and lead.link.published and seen.dated == lead.link.published else None

    def _guid_key(self, lead: Lead) -> str:
        return f"{self.visit.station.key} {lead.link.guid}"

    def _source_suffices(self, lead: Lead) -> bool:
        link = lead.link
        if not (link.title and link.published) or link.only_modified or self.needs_pages:
            return False
        return not self.visit.options.text or bool(link.content and not from_feed(link).partial)

    def _tries_spent(self, error: FetchError) -> int:
        """Draws the conclusions for the rest of the visit, and says how many of the link's tries this cost."""
        visit, self.page_error = self.visit, error
        if isinstance(error, Gone | Disallowed):
            return novelty.MOST_TRIES
        if isinstance(error, Refused):
            self._refusals += 1
            if self._refusals >= (1 if visit.state.pages_refused_at else REFUSALS_IN_A_ROW):
                self.pages_refused, visit.state.pages_refused_at = True, clock.now()
            return 1
        visit.complete = False
        self._failures += 1
        if isinstance(error, CutShort):
            self.cut_short = error
        elif self._failures >= (2 if isinstance(error, NeedsBrowser) else FAILURES_IN_A_ROW):
            self.cut_short = CutShort(
                f"its pages are {error}" if isinstance(error, NeedsBrowser) else f"its pages fail ({error})"
            )
        # While our own network may be down, no link is given up.
        return int(isinstance(error, Unreachable) and visit.crawl.fetcher.session.last_answer_at > error.since)

    async def _submit(self, origin: Origin, tries: int = 0) -> Outcome:
        """The story as its source gives it."""
        story = Candidate.of(origin.read_entry(origin.lead.link), origin)
        if not origin.lead.link.content or (story.text == story.summary and story.partial):
            story.text = None
        return self._conclude(story, worked=await self.visit.crawl.fetcher.submit(story), tries=tries)

    def _left_for_later(self, note: str | None = None) -> Outcome:
        """For a story that a user's component dropped, or that a stage failed on. That says nothing of its page."""
        self.visit.complete = False
        if note:
            self.visit.note(note)
        return Outcome.IN_VAIN

    def _conclude(self, story: Candidate, *, worked: bool, tries: int = 0) -> Outcome:
        origin = story.origin
        lead, verdict = origin.lead, origin.verdict
        if verdict is None:
            return self._left_for_later(None if worked else "errors in a pipeline: see the log")
        seen = Seen(verdict, clock.now(), origin.story_id, stamp=self.rules_stamp, tries=tries)
        if verdict is not Verdict.OTHER:
            seen.dated = self.window.latest(story.published, day_only=story.date_precision == "day")
            seen.stamp = novelty.stamp(lead.link, origin.source.kind)
        if verdict is Verdict.OLD and not seen.dated:
            seen.dated = self.window.start - novelty.A_MOMENT
        with self.store.write():
            self._remember(lead, seen)
            if seen.story_id and verdict is not Verdict.OTHER:
                self._remember_aliases(lead, story.url, seen)
        if verdict not in (Verdict.STORY, Verdict.HEADLINE):
            return Outcome.OLD if verdict is Verdict.OLD else Outcome.IN_VAIN
        state, when = self.visit.state, seen.dated or self.window.now
        state.last_story_at = max(state.last_story_at or when, when)
        if origin.is_new and story.published:
            self.newest_new = max(self.newest_new or story.published, story.published)
        return Outcome.NEW if origin.is_new else Outcome.KNOWN

    def _remember(self, lead: Lead, seen: Seen) -> None:
        links.put(self.store, self.visit.station.key, url_key(lead.link.url), seen)

    def _remember_aliases(self, lead: Lead, canonical: str, seen: Seen) -> None:
        keys = {url_key(canonical)} - {url_key(lead.link.url)}
        if lead.link.guid:
            keys.add(self._guid_key(lead))
        for key in keys:
            links.put(self.store, self.visit.station.key, key, seen)
