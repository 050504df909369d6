"""From a lead to a stored story, fetching a page only where nothing else will do."""

import asyncio
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime

from newsfinder import clock
from newsfinder.crawl.candidate import Candidate, Origin
from newsfinder.crawl.decisions import seen_links
from newsfinder.crawl.decisions.leads import Lead, Outcome
from newsfinder.crawl.decisions.seen_links import Seen, Verdict
from newsfinder.crawl.decisions.state import Source
from newsfinder.crawl.link_memory import LinkMemory
from newsfinder.crawl.page_failures import PageFailures
from newsfinder.crawl.replies import Reply
from newsfinder.crawl.visit import Visit
from newsfinder.extract.article import holds_whole_story, is_protected_entry
from newsfinder.extract.kinds import kind_of_url
from newsfinder.geo import areas
from newsfinder.items import Link
from newsfinder.middlewares.base import conditional_headers, header
from newsfinder.middlewares.failures import BadReply, Disallowed, FetchError, Gone, Ignored, Refused
from newsfinder.stations.choice import worth_a_request
from newsfinder.urls import url_key

PICTURE_SAMPLES = 4  # pages that are read to learn whether a feed of whole stories leaves their pictures out
_CUT_OFF = "a page that broke off"
_STORED = (Verdict.STORY, Verdict.HEADLINE)


@dataclass(slots=True)
class Failure:
    """A page that was asked for in vain. What follows from that is decided at the end of the visit."""

    lead: Lead
    source: Source
    seen: Seen
    error: FetchError


class Harvest:
    def __init__(self, visit: Visit, *, defers: bool = False) -> None:
        """`defers`: pages that have failed before wait until the end of the visit, so that they hold up no others."""
        self.visit, self.window, self.defers = visit, visit.window, defers
        self.memory, self.pages = LinkMemory(visit.store, visit.station.key), PageFailures(visit)
        self.rules_stamp, crawl = visit.rules_stamp, visit.crawl
        # A site's own heuristics judge pages, and saving pages needs them, whatever its feed carries.
        own_rules = visit.rules.heuristics != crawl.plan.config.defaults.heuristics
        self.needs_pages = visit.options.text and (own_rules or crawl.raw_pages.enabled or crawl.reads_pages)
        self.listed: Collection[str] = ()  # see Origin
        self.protected: set[str] = set()  # addresses of stories behind a password
        self.met: set[str] = set()  # the ids of the stories that a source has listed
        self.new_dates: list[datetime] = []
        self.deferred: dict[str, tuple[Lead, Source]] = {}  # by the link's key
        self.failures: list[Failure] = []
        self._area = areas.by_key(crawl.plan.area) if visit.target.far and crawl.plan.area else None
        self.has_lost_links = False  # stories were listed, and not even a headline is stored
        self._samples, self._pictures = 0, set[str]()

    async def take_all(self, leads: list[Lead], source: Source) -> None:
        waiting = iter(leads)

        async def work() -> None:
            for lead in waiting:
                await self.take(lead, source, sure=True)

        await self.visit.side_by_side(work, len(leads))

    async def take(self, lead: Lead, source: Source, *, sure: bool) -> Outcome:
        """`sure`: its source dates it within the window."""
        link, visit = lead.link, self.visit
        lead.dated, lead.outcome = link.published, Outcome.SKIPPED
        if visit.output.full:
            visit.complete = False
        elif self._is_asked_for(lead):
            async with visit.crawl.link_locks.setdefault(url_key(link.url), asyncio.Lock()):
                seen = self.memory.recall(link)
                outcome = seen and self.by_memory(seen, lead, source, sure=sure)
                if seen and outcome is Outcome.KNOWN:
                    await self._meet(seen, lead, source)
                lead.outcome = outcome or await self.fetch(lead, source, seen)
        return lead.outcome

    def wants(self, lead: Lead, source: Source) -> bool:
        """Would taking it need more than its address and its dates?"""
        if lead.link.url in self.protected or not self._is_of_a_wanted_kind(lead):
            return False
        if self._area and lead.link.title and not worth_a_request(lead.link, self._area):
            return False
        seen = self.memory.recall(lead.link)
        return not seen or self.by_memory(seen, lead, source, sure=True) is None

    def _is_of_a_wanted_kind(self, lead: Lead) -> bool:
        return bool(self.visit.target.pages) or kind_of_url(lead.link.url) in self.visit.options.kinds | {"article"}

    def _is_asked_for(self, lead: Lead) -> bool:
        link = lead.link
        if is_protected_entry(link):
            self.protected.add(link.url)
        if link.url in self.protected:
            return False
        if self._area and not worth_a_request(replace(link, title=link.title or lead.text), self._area):
            return False
        return self._is_of_a_wanted_kind(lead)

    def by_memory(self, seen: Seen, lead: Lead, source: Source, *, sure: bool) -> Outcome | None:
        """None: what is remembered does not settle it."""
        visit, window = self.visit, self.window
        lead.dated, this_visit = seen.dated or lead.dated, seen.seen_at >= window.now
        if seen.verdict in (Verdict.OLD, Verdict.PASSED, Verdict.OTHER):
            if not seen_links.is_settled(seen, window, sure=sure, rules=self.rules_stamp):
                return None
        elif seen.verdict in _STORED and not this_visit and seen_links.is_edited(seen, lead.link, source):
            return None
        if seen.verdict is Verdict.OTHER:
            return Outcome.SKIPPED
        if seen.dated and window.is_old(seen.dated):
            return Outcome.KNOWN_OLD
        if window.is_late(seen.dated):
            return Outcome.LATE
        may_retry = not this_visit or (seen.verdict is Verdict.FAILED and not self.defers)
        if may_retry and self._wants_page(seen, source):
            if not (self.defers and seen.tries and source.kind != "api"):
                return None
            self.deferred.setdefault(url_key(lead.link.url), (lead, source))
        if not this_visit and visit.target.pages and visit.rules.daemonize:  # no source tells of its edits
            return None
        return Outcome.KNOWN if seen.verdict in _STORED else Outcome.SKIPPED

    def _wants_page(self, seen: Seen, source: Source) -> bool:
        if seen.verdict is Verdict.STORY or (seen.verdict is Verdict.HEADLINE and not self.visit.options.text):
            return False
        if source.kind == "api" and not (source.needs_pages or self.needs_pages):
            return seen.verdict is not Verdict.HEADLINE or self.is_due(seen)
        return self.pages.may_fetch and (bool(self.visit.target.pages) or self.is_due(seen))

    def is_due(self, seen: Seen) -> bool:
        return seen_links.is_due(seen, self.window.now, is_poll=self.visit.is_poll)

    async def _meet(self, seen: Seen, lead: Lead, source: Source) -> None:
        self.met.add(seen.story_id or "")
        if source.kind == "api" and seen.listed_by != source.url:  # from now on the API tells when it is gone
            adopted = replace(seen, url=lead.link.url, guid=lead.link.guid, listed_by=source.url)
            self.memory.put_story(lead.link, lead.link.url, adopted, is_new=False)
        await self.visit.meet_known(seen.story_id or "")

    async def fetch(self, lead: Lead, source: Source, seen: Seen | None, *, recheck: bool = False) -> Outcome:
        """`recheck`: nothing says that the story has changed, so the request may be conditional."""
        visit, link = self.visit, lead.link
        origin = visit.origin(lead, source, seen.story_id if seen else None)
        origin.listed, origin.is_expected = self.listed, not origin.named or bool(origin.story_id)
        is_removed = bool(seen and seen.verdict is Verdict.REMOVED)  # a feed may still list it
        is_whole = self.source_suffices(link, source) and not (is_removed and source.kind != "api")
        if is_whole and not self._may_lack_picture(link, source):
            return await self.submit(origin, seen)
        error = None
        if self.pages.may_fetch:
            try:
                return await self._read_page(origin, seen, recheck=recheck)
            except Ignored as ignored:
                return self._left_for_later(str(ignored))
            except FetchError as failure:
                self.pages.failed(error := failure)
        if is_whole:
            return await self.submit(replace(origin, page=None), seen)
        is_gone = isinstance(error, Gone) and not seen_links.may_yet_appear(link, self.window.now)
        outcome = Outcome.IN_VAIN if is_gone else Outcome.SKIPPED
        if link.title and link.published and not (is_gone or is_removed):  # the source's words stand in for the page
            outcome = await self.submit(replace(origin, page=None), seen)
            seen = self.memory.recall(link)
        if error:
            self._note_failure(lead, source, seen, error)
        elif not self.pages.refused:
            visit.complete = False
        is_closed = isinstance(error, Disallowed | Refused) and self.pages.may_fetch
        self.has_lost_links |= outcome is Outcome.SKIPPED and not (seen and seen.story_id) and not is_closed
        return outcome

    async def _read_page(self, origin: Origin, seen: Seen | None, *, recheck: bool) -> Outcome:
        url = origin.lead.link.url
        headers = conditional_headers(seen.etag, seen.last_modified) if seen and recheck else {}
        reply = await self.visit.get_page(url, origin, is_story=True, headers=headers)
        if reply.response.status == 304:
            if not (seen and headers):
                raise BadReply("HTTP 304 to a plain request")
            self.memory.put(url, replace(seen, seen_at=clock.now()))
            outcome = Outcome.KNOWN
        else:
            outcome = await self.take_page(reply, seen)
        self.pages.succeeded()
        return outcome

    async def take_page(self, reply: Reply, seen: Seen | None = None) -> Outcome:
        """For a page that has been fetched, whose story is on its way through the pipelines. Raises BadReply."""
        if not (reply.candidate and reply.processed):
            return self._left_for_later()
        story, worked = reply.candidate, await reply.processed
        origin = story.origin
        if origin.doubt or (origin.is_unfinished and origin.verdict not in _STORED):
            raise BadReply(origin.doubt or _CUT_OFF)
        outcome = self._conclude(story, seen, reply, worked=worked)
        if origin.is_unfinished:
            self._note_failure(origin.lead, origin.source, self.memory.recall(origin.lead.link), BadReply(_CUT_OFF))
        if story.image and origin.source.kind == "feed" and not origin.lead.link.image:
            self._pictures.add(story.image)
            origin.source.needs_pages |= len(self._pictures) > 1  # one may be the station's stock picture
        return outcome

    def _note_failure(self, lead: Lead, source: Source, seen: Seen | None, error: FetchError) -> None:
        if not (seen and seen.story_id and seen.verdict in (*_STORED, Verdict.REMOVED)):
            seen = Seen(Verdict.FAILED, clock.now(), dated=lead.link.published, tries=seen.tries if seen else 0)
            seen.listed_by = source.url
        verdict = Verdict.HEADLINE if seen.verdict is Verdict.STORY else seen.verdict
        noted = replace(seen, verdict=verdict, seen_at=clock.now(), url=lead.link.url, tries=seen.tries or 1)
        self.memory.put(lead.link.url, noted)
        self.failures.append(Failure(lead, source, replace(noted, tries=seen.tries), error))

    def source_suffices(self, link: Link, source: Source) -> bool:
        if not (link.title and link.published) or link.only_modified or self.needs_pages:
            return False
        return not self.visit.options.text or holds_whole_story(link, whole=source.kind == "api")

    def _may_lack_picture(self, link: Link, source: Source) -> bool:
        """WordPress leaves a story's featured image out of its feed. A few pages show whether a site has any."""
        visit = self.visit
        if source.kind != "feed" or not visit.options.text or not (visit.state.platform or "").startswith("wordpress"):
            return False
        if not (source.needs_pages or link.image) and self._samples < PICTURE_SAMPLES and visit.samples_pictures:
            self._samples += 1
            return True
        return source.needs_pages

    async def submit(self, origin: Origin, seen: Seen | None) -> Outcome:
        """The story as its source gives it."""
        story = Candidate.of(origin.read_entry(origin.lead.link), origin)
        if not origin.lead.link.content or (story.text == story.summary and story.partial):
            story.text = None
        return self._conclude(story, seen, None, worked=await self.visit.crawl.fetcher.submit(story))

    def _left_for_later(self, note: str | None = None) -> Outcome:
        """For a story that a user's component dropped, or that a stage failed on. That says nothing of its page."""
        self.visit.complete, self.has_lost_links = False, True
        if note:
            self.visit.note(note)
        return Outcome.IN_VAIN

    def _conclude(self, story: Candidate, earlier: Seen | None, reply: Reply | None, *, worked: bool) -> Outcome:
        origin, window = story.origin, self.window
        lead, source, verdict = origin.lead, origin.source, origin.verdict
        link, seen = lead.link, Seen(verdict or Verdict.OTHER, clock.now(), origin.story_id, stamp=self.rules_stamp)
        if verdict is None:
            return self._left_for_later(None if worked else "errors in a pipeline: see the log")
        if verdict is Verdict.OTHER:
            if earlier and earlier.verdict is Verdict.STORY:  # it was a story when it was stored, and stays one
                seen = replace(earlier, seen_at=seen.seen_at, stamp=seen_links.stamp(link, source) or earlier.stamp)
            self.memory.put(link.url, seen)
            return Outcome.IN_VAIN
        lead.dated = seen.dated = window.latest(story.published, day_only=story.date_precision == "day")
        seen.stamp = seen_links.stamp(link, source) or (earlier.stamp if earlier and earlier.story_id else None)
        if verdict is Verdict.OLD:
            seen.dated = seen.dated or window.start - seen_links.A_MOMENT
            self.memory.put(link.url, seen)
            return Outcome.LATE if window.is_late(seen.dated) else Outcome.OLD
        seen.url, seen.guid, seen.listed_by = link.url, link.guid, source.url
        if earlier and earlier.story_id and not link.guid:
            seen.guid, seen.listed_by = earlier.guid, None if earlier.verdict is Verdict.REMOVED else earlier.listed_by
        if earlier and (verdict is Verdict.HEADLINE or origin.is_unfinished):
            seen.tries = earlier.tries
        if reply:
            seen.etag, seen.last_modified = (header(reply.response, name) for name in ("ETag", "Last-Modified"))
        self.memory.put_story(link, story.url, seen, is_new=origin.is_new)
        self.met.add(seen.story_id or "")
        state, when = self.visit.state, seen.dated or window.now
        state.last_story_at = max(state.last_story_at or when, when)
        if origin.is_new and story.published:
            self.new_dates.append(story.published)
        if seen.dated and window.is_old(seen.dated):  # an edit of a stored story
            return Outcome.KNOWN_OLD
        return Outcome.NEW if origin.is_new else Outcome.KNOWN
