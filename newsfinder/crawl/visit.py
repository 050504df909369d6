"""One visit to one station: its state before and after, whatever crawler finds its pages."""

import asyncio
import logging
import math
import re
from collections.abc import Awaitable, Callable, Mapping
from copy import deepcopy
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any
from zlib import crc32
from zoneinfo import ZoneInfo

from newsfinder import clock
from newsfinder.crawl.candidate import Origin
from newsfinder.crawl.context import Crawl, SharedFeed
from newsfinder.crawl.decisions import health, platforms
from newsfinder.crawl.decisions.leads import Lead
from newsfinder.crawl.decisions.state import SOURCE_KINDS, Source
from newsfinder.crawl.decisions.window import Window
from newsfinder.crawl.output import Output
from newsfinder.crawl.plan import Target
from newsfinder.crawl.replies import Reply
from newsfinder.crawl.report import Report
from newsfinder.errors import NewsfinderError
from newsfinder.extract.page import Page
from newsfinder.items import Link
from newsfinder.middlewares.budgets import Patience
from newsfinder.middlewares.failures import (
    BadReply,
    Busy,
    CutShort,
    Disallowed,
    FetchError,
    Gone,
    Ignored,
    NeedsBrowser,
    NoStories,
    Parked,
    Refused,
    SameSite,
    Unreachable,
    Unsuited,
)
from newsfinder.middlewares.pages import page_of
from newsfinder.middlewares.rendering import Stuck
from newsfinder.store import sites
from newsfinder.urls import host_key, site_key, within

logger = logging.getLogger(__name__)

ANSWER_CHECKS = 50  # a tenth of a second apart
FEEDS_SHARED, SHARED_FOR = 32, timedelta(seconds=30)

Collect = Callable[["Visit"], Awaitable[None]]


class Visit:
    def __init__(self, crawl: Crawl, target: Target, start: datetime) -> None:
        self.crawl, self.target, self.store, self.options = crawl, target, crawl.store, crawl.plan.options
        self.rules, self.crawler = target.rules, target.crawlers[0]
        self.state = sites.load(self.store, target.station.key)
        self.station = target.station
        if self.state.home:
            self.station = replace(self.station, url=self.state.home)
        zone = ZoneInfo(self.station.timezone) if self.station.timezone else UTC
        now, own_zone = clock.now(), zone if self.station.timezone else None
        own_start = max(start, self.options.window_start(now, own_zone)) if self.options.since else start
        self.window = Window(own_start, now, zone, self.options.window_end(now, own_zone))
        self.patience = Patience(math.inf if self.window.lifted else crawl.patience)
        self.output = Output(self.store, crawl.plan, target, start, emits=crawl.emits)
        crawl.outputs[self.output.number] = self.output
        self.complete = True  # nothing was left that a later visit should pick up
        self.answered = False
        self._needs: set[str] = set()  # for a browser, as this visit has met them
        self.has_failed = self.state.status == "dead"  # then it gets one try to show that it is back
        self.notes: list[str] = []
        self.gap: str | None = None  # words for the user, if stories may be missing
        self.samples_pictures = False  # see Harvest
        self.peeked: dict[str, Reply] = {}  # sources that were fetched before their turn, by address
        self._known: list[str] = []  # the ids of the stored stories that it has come across
        # The daemon sets these three.
        self.is_poll = False
        self.due: Mapping[str, bool] = {}  # see decisions.schedule.due_sources
        self.unreachable_since = math.inf  # on the monotonic clock, if its last visit had no answer either
        # For a crawler that follows links: told of each page, with the address asked for, and of each sitemap.
        self.on_page: Callable[[str, Page], None] | None = None
        self.on_sitemap: Callable[[list[Link]], None] | None = None

    @property
    def rules_stamp(self) -> str:
        """Verdicts are remembered with this, so that a change of rules has pages judged again."""
        rules = None if self.target.pages else self.rules.heuristics
        return f"{crc32(re.sub(r' at 0x[0-9a-fA-F]+', '', repr((rules, self.rules.dates))).encode()):x}"

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def is_own(self, url: str) -> bool:
        return within(self.station.url, url, subdomains=True) and self.rules.follows(url)

    def origin(self, lead: Lead, source: Source, story_id: str | None = None) -> Origin:
        number, named = self.output.number, bool(self.target.pages)
        return Origin(self.station, self.rules, self.window, lead, source, self.crawler, number, named, story_id)

    async def meet_known(self, story_id: str) -> None:
        """A stored story is emitted at the end, as the visit may yet correct or complete it. A limit cannot wait."""
        if self.options.limit is None:
            self._known.append(story_id)
        elif article := self.output.line(story_id, is_new=False):
            await self.crawl.fetcher.submit(article)

    async def side_by_side(self, work: Callable[[], Awaitable[None]], most: float = math.inf) -> None:
        """Runs it as many times at once as the site may be asked."""
        workers = [asyncio.ensure_future(work()) for _ in range(int(min(most, self.crawl.fetcher.pacing.at_once)))]
        try:
            await asyncio.gather(*workers)
        finally:
            for worker in workers:
                worker.cancel()

    async def peek(self, url: str, callback: str) -> Reply:
        reply = self.peeked[url] = await self.get(url, callback)
        return reply

    def peeked_entries(self) -> list[Link]:
        return [link for reply in self.peeked.values() for link in reply.links if link.content]

    async def get_feed(self, url: str, callback: str, *, headers: Mapping[str, str]) -> Reply:
        """Two stations may share a feed. The second takes the reply that the first has just had."""
        recent, key, now = self.crawl.recent_feeds, (url, *headers.values()), clock.now()
        shared = recent.pop(key, None)
        if not shared or self.state.key in shared.readers or not shared.at <= now < shared.at + SHARED_FOR:
            shared = SharedFeed(now, set())
        recent[key] = shared
        shared.readers.add(self.state.key)
        if len(recent) > FEEDS_SHARED:
            del recent[next(iter(recent))]
        async with shared.lock:
            shared.reply = shared.reply or await self.get(url, callback, headers=headers)
        return shared.reply

    async def get(self, url: str, callback: str | None = None, **more: Any) -> Reply:
        if self.has_failed and not self.answered:
            more["max_retry_times"] = 0
        try:
            reply = await self.crawl.fetcher.get(url, self.patience, callback, zone=self.window.zone, **more)
        except (Gone, Refused, NeedsBrowser, Stuck):
            self.answered = True
            raise
        self.answered, response = True, reply.response
        if not self.state.platform and (platform := platforms.by_reply(response.url, response.headers)):
            self.state.platform = platform.name
        return reply

    async def get_page(self, url: str, origin: Origin | None = None, *, is_story: bool | None, **more: Any) -> Reply:
        """A story's page if there is an `origin`, and else a listing.

        `is_story`: False for the homepage or a section; None for a page that says nothing of the site's needs.
        """
        callback, render = "parse_article" if origin else "parse_listing", self.options.render or self.rules.render
        try:
            reply = await self.get(url, callback, origin=origin, render=render, **more)
        except (NeedsBrowser, Stuck) as error:
            self._note_need(is_story, is_shell=True)
            if isinstance(error, NeedsBrowser) and error.advice:
                if is_story is not None:
                    self.note(f"needs a browser: {error.advice}")
                raise
            # A story is tried a few more times, like one that did not answer. A homepage must not count as dead.
            raise (Unreachable if is_story else NeedsBrowser)(str(error)) from error
        self._note_need(is_story, is_shell="rendered" in reply.response.flags)
        if self.on_page:
            self.on_page(url, page_of(reply.response))
        return reply

    def _note_need(self, is_story: bool | None, *, is_shell: bool) -> None:
        if is_story is not None:
            need = "needs_browser" if is_story else "home_needs_browser"
            self._needs |= {need} if is_shell else set()
            setattr(self.state, need, need in self._needs)

    async def run(self, collect: Collect) -> Report:
        state, failed, unreachable = self.state, False, False
        if state.retry_at and state.retry_at > self.window.now and not self.target.named:
            self.note(f"{_said(state.status, state.reason)}; next try {state.retry_at.astimezone():%b %d %H:%M}")
            failed = True
        else:
            try:
                await self._crawl_or_go_back(collect)
            except FetchError as error:
                if isinstance(error, Unreachable):
                    await self._wait_for_another_answer(error)
                failed, unreachable = self._failed(error), type(error) is Unreachable
            else:
                self._succeeded("; ".join(self.notes) or None)
        state = self.state
        await self._emit_stored()
        if host_key(self.station.url) != state.key.partition("/")[0]:
            self.notes.insert(0, f"{'redirected' if state.redirected_to else 'moved'} to {site_key(self.station.url)}")
        if self.crawler == "discover" and not failed:
            kinds = {source.kind for source in state.sources}
            self.note(", ".join(kind.replace("_", " ") for kind in SOURCE_KINDS if kind in kinds))
        if not self.output.count and self.output.given_by and not state.same_as:
            self.note(f"its stories are given under {self.output.given_by}")
        if self.gap and not failed:
            self.note(self.gap)
        if not self.output.count and not self.notes:
            self.note("nothing new" if self.options.only_new else "nothing fresh")
        report = Report(self.station, self.output.count, "; ".join(self.notes), failed, unreachable, self.complete)
        has_record = state.asked_to == state.known_to == (self.window.end or self.window.now)
        covered = not (failed or self.gap or self.output.full) and (has_record or self.complete)
        since = state.known_from if has_record and self.gap else None
        return replace(report, covered=covered, has_gap=bool(self.gap) and not failed, covered_from=since)

    async def _emit_stored(self) -> None:
        """The station's own stories of the window, and those that it shares with another."""
        state, output = self.state, self.output
        for article in output.rest({state.key} if state.same_as else {state.key, site_key(self.station.url)}):
            await self.crawl.fetcher.submit(article)
        for story_id in self._known:
            if line := output.line(story_id, is_new=False):
                await self.crawl.fetcher.submit(line)

    async def _crawl_or_go_back(self, collect: Collect) -> None:
        """When the address that a station has moved to gives no stories, the one that it came from may again."""
        try:
            await self._crawl(collect)
        except (Unreachable, Gone, Parked) as error:
            if not (earlier := self.state.moved_from) or isinstance(error, Busy | Ignored):
                raise
            kept = deepcopy(self.state), self.station, self.notes
            self.state.home, self.state.moved_from, self.state.discovered_at = earlier, None, None
            self.station, self.notes, self.gap = replace(self.station, url=earlier), [], None
            self.has_failed, self.answered, self.complete = True, False, True
            try:
                await self._crawl(collect)
            except FetchError:
                self.state, self.station, self.notes = kept
                raise error from None

    async def _crawl(self, collect: Collect) -> None:
        fetcher = self.crawl.fetcher
        fetcher.pacing.join(fetcher.pacing.site(self.station.url), platforms.BY_NAME.get(self.state.platform or ""))
        for self.crawler in self.target.crawlers:  # noqa: B020
            try:
                await collect(self)
            except Unsuited:
                if self.crawler == self.target.crawlers[-1]:
                    raise
            except (FetchError, NewsfinderError):
                raise
            except Exception as error:  # one odd site must not end the run for all the others
                logger.exception("%s could not be crawled", self.station.url)
                raise Unsuited(f"an error in newsfinder: {error!r:.80}") from error
            else:
                return

    async def _wait_for_another_answer(self, error: Unreachable) -> None:
        """A connection may be refused before any other site has had time to show that our network is up."""
        fetcher = self.crawl.fetcher
        for _ in range(ANSWER_CHECKS):
            if fetcher.session.last_answer_at > error.since or not fetcher.awaited():
                return
            await asyncio.sleep(0.1)

    def _succeeded(self, reason: str | None) -> None:
        state = self.state
        state.status, state.reason, state.failures, state.retry_at = "ok", reason, 0, None
        state.visited_at, state.failing_since = self.window.now, None
        sites.save(self.store, state)

    def _failed(self, error: FetchError) -> bool:
        """Records it, and tells whether the station failed rather than merely ended early."""
        status = next((status for kind, status in _STATUS.items() if isinstance(error, kind)), None)
        self.complete &= isinstance(error, SameSite)
        if status is None:
            self.note(str(error))
            self._succeeded("; ".join(self.notes))
            return isinstance(error, Unsuited | Ignored | NoStories) or (
                isinstance(error, CutShort | Busy) and not self.answered
            )
        self.note(_said(status, str(error)))
        # With no answer from anywhere else meanwhile, it may be our own network that is down.
        answered_at = self.crawl.fetcher.session.last_answer_at
        if not isinstance(error, Unreachable) or answered_at > min(error.since, self.unreachable_since):
            state, now = self.state, clock.now()
            state.status, state.reason, state.visited_at, state.failures = status, str(error), now, state.failures + 1
            state.failing_since = state.failing_since or now
            is_up = isinstance(error, BadReply) or (isinstance(error, Unreachable) and str(error).startswith("HTTP"))
            since = state.failing_since if is_up or state.last_story_at else None
            state.retry_at = health.retry_at(state.failures, state.last_story_at, now, since)
            sites.save(self.store, state)
        return True


_STATUS: dict[type[FetchError], str | None] = {
    **dict.fromkeys((Busy, Ignored, NoStories)),
    **dict.fromkeys((Unreachable, Gone), "dead"),
    **dict.fromkeys((Refused, Disallowed), "refused"),
    Parked: "parked",
}


def _said(status: str, reason: str | None) -> str:
    return f"{status} ({reason})" if reason else status
