"""One visit to one station: its state before and after, whatever crawler finds its pages."""

import logging
import math
import re
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from zlib import crc32
from zoneinfo import ZoneInfo

from scrapy.http import Response, TextResponse

from newsfinder import clock
from newsfinder.crawl.context import Crawl
from newsfinder.crawl.decisions import platforms
from newsfinder.crawl.decisions.state import SOURCE_KINDS
from newsfinder.crawl.decisions.window import Window
from newsfinder.crawl.failures import (
    CutShort,
    Disallowed,
    FetchError,
    Gone,
    NeedsBrowser,
    Parked,
    Refused,
    SameSite,
    Unreachable,
    Unsuited,
)
from newsfinder.crawl.fetcher import header
from newsfinder.crawl.output import Output
from newsfinder.crawl.pacing import Patience
from newsfinder.crawl.plan import Target
from newsfinder.crawl.rendering import Stuck
from newsfinder.crawl.report import Report
from newsfinder.errors import NewsfinderError
from newsfinder.extract.listing import is_empty_shell
from newsfinder.extract.page import Page
from newsfinder.items import Link
from newsfinder.middlewares.browser import NoBrowser
from newsfinder.store import sites
from newsfinder.urls import host_key, site_key, within

logger = logging.getLogger(__name__)

Crawler = Callable[["Visit"], Awaitable[None]]


class Visit:
    def __init__(self, crawl: Crawl, target: Target, start: datetime) -> None:
        self.crawl, self.target, self.store, self.options = crawl, target, crawl.store, crawl.plan.options
        self.rules, self.crawler = target.rules, target.crawlers[0]
        self.state = sites.load(self.store, target.station.key)
        self.station = target.station
        if self.state.home:
            self.station = replace(self.station, url=self.state.home)
        zone = ZoneInfo(self.station.timezone) if self.station.timezone else UTC
        self.window = Window(start, clock.now(), zone)
        self.patience = Patience(math.inf if self.window.lifted else crawl.patience)
        self.output = Output(crawl, target, start)
        self.complete = True  # nothing was left that a later visit should pick up
        self.answered = False
        self._needs: set[str] = set()  # for a browser, as this visit has met them
        self.has_failed = self.state.status == "dead"  # then it gets one try to show that it is back
        self.notes: list[str] = []
        # The daemon sets these two.
        self.due: Mapping[str, bool] = {}  # see discovery.schedule.due_sources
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

    async def get(self, url: str, headers: Mapping[str, str] | None = None) -> Response:
        retries = 0 if self.has_failed and not self.answered else None
        try:
            response = await self.crawl.fetcher.get(url, self.patience, headers=headers, retries=retries)
        except (Gone, Refused):
            self.answered = True
            raise
        self.answered = True
        if not self.state.platform and (platform := platforms.by_reply(response.url, response.headers)):
            self.state.platform = platform.name
        return response

    async def get_page(self, url: str, *, is_story: bool | None) -> tuple[Page, bytes]:
        """`is_story`: False for the homepage or a section; None for a page that says nothing of the site's needs."""
        response = await self.get(url)
        page = as_page(response)
        is_shell = is_empty_shell(page)
        if is_story is not None:
            need = "needs_browser" if is_story else "home_needs_browser"
            self._needs |= {need} if is_shell else set()
            setattr(self.state, need, need in self._needs)
        if is_shell:
            response, page = await self._render(response, is_story=is_story)
        if self.on_page:
            self.on_page(url, page)
        return page, response.body

    async def _render(self, shell: Response, *, is_story: bool | None) -> tuple[Response, Page]:
        advice = "add render=true"
        if self.options.render or self.rules.render:
            try:
                response = await self.crawl.fetcher.renderer.render(shell, self.patience)
            except NoBrowser as error:
                advice = str(error)
            except Stuck as error:
                raise _not_rendered(str(error), is_story) from error
            else:
                page = as_page(response)
                # A homepage with a few links is short, and not empty.
                if is_empty_shell(page) and (is_story or not page.tree.css_first("a[href]")):
                    raise _not_rendered("empty even in a browser", is_story)
                return response, page
        if is_story is not None:
            self.note(f"needs a browser: {advice}")
        raise NeedsBrowser("empty without JavaScript")

    async def run(self, crawlers: Mapping[str, Crawler]) -> Report:
        state, failed, unreachable = self.state, False, False
        if state.retry_at and state.retry_at > self.window.now and not self.target.named:
            self.note(f"{_said(state.status, state.reason)}; next try {state.retry_at.astimezone():%b %d %H:%M}")
            failed = True
        else:
            try:
                await self._crawl(crawlers)
            except FetchError as error:
                failed, unreachable = self._failed(error), isinstance(error, Unreachable)
            else:
                self._succeeded("; ".join(self.notes) or None)
        await self.output.emit_rest({state.key, site_key(self.station.url)} if not state.same_as else {state.key})
        if host_key(self.station.url) != state.key.partition("/")[0]:
            self.notes.insert(0, f"moved to {site_key(self.station.url)}")
        if self.crawler == "discover" and not failed:
            kinds = {source.kind for source in state.sources}
            self.note(", ".join(kind.replace("_", " ") for kind in SOURCE_KINDS if kind in kinds))
        if not self.output.count and not self.notes:
            self.note("nothing new" if self.options.only_new else "nothing fresh")
        return Report(self.station, self.output.count, "; ".join(self.notes), failed, unreachable, self.complete)

    async def _crawl(self, crawlers: Mapping[str, Crawler]) -> None:
        fetcher = self.crawl.fetcher
        fetcher.pacing.join(fetcher.budget(self.station.url), platforms.BY_NAME.get(self.state.platform or ""))
        for self.crawler in self.target.crawlers:  # noqa: B020
            try:
                await crawlers[self.crawler](self)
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

    def _succeeded(self, reason: str | None) -> None:
        state = self.state
        state.status, state.reason, state.failures, state.retry_at = "ok", reason, 0, None
        state.visited_at = self.window.now
        sites.save(self.store, state)

    def _failed(self, error: FetchError) -> bool:
        """Records it, and tells whether the station failed rather than merely ended early."""
        status = _STATUS.get(type(error))
        self.complete &= isinstance(error, SameSite)
        if status is None:
            self.note(str(error))
            self._succeeded("; ".join(self.notes))
            return isinstance(error, Unsuited) or (isinstance(error, CutShort) and not self.answered)
        self.note(_said(status, str(error)))
        # With no answer from anywhere else meanwhile, it may be our own network that is down.
        answered_at = self.crawl.fetcher.last_answer_at
        if not isinstance(error, Unreachable) or answered_at > min(error.since, self.unreachable_since):
            self.crawl.mark_failed(self.state, status, str(error))
        return True


_STATUS = {Unreachable: "dead", Gone: "dead", Parked: "parked", Refused: "refused", Disallowed: "refused"}


def _not_rendered(reason: str, is_story: bool | None) -> FetchError:
    """A story is tried a few more times, like one that did not answer. A homepage must not mark its site as dead."""
    return Unreachable(reason, -math.inf) if is_story else NeedsBrowser(reason)


def _said(status: str, reason: str | None) -> str:
    return f"{status} ({reason})" if reason else status


def as_page(response: Response) -> Page:
    kind = (header(response, "Content-Type") or "").lower()
    if not isinstance(response, TextResponse) or (kind and "html" not in kind):
        raise Gone("not an HTML page")
    try:
        return Page(response.text, response.url)
    except ValueError as error:
        logger.warning("%s was not read: %s", response.url, error)
        raise Gone(str(error)) from error
