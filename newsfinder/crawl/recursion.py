"""Follows a site's links, from its homepage or its sitemaps. Each page is fetched once, for its story and its links."""

import asyncio
import math
from collections import deque
from dataclasses import replace
from zlib import crc32

from newsfinder.crawl.candidate import Origin
from newsfinder.crawl.decisions import link_following
from newsfinder.crawl.decisions.leads import Lead, Outcome, story_anchors
from newsfinder.crawl.decisions.link_following import Step
from newsfinder.crawl.decisions.seen_links import Seen, Verdict
from newsfinder.crawl.decisions.state import Source
from newsfinder.crawl.harvest import Harvest
from newsfinder.crawl.home import root_of
from newsfinder.crawl.page_failures import FAILURES_IN_A_ROW, PageFailures
from newsfinder.crawl.replies import Reply
from newsfinder.crawl.revisits import Revisits
from newsfinder.crawl.visit import Visit
from newsfinder.extract.kinds import kind_of_url
from newsfinder.extract.listing import Listing, read_listing
from newsfinder.extract.page import Page
from newsfinder.heuristics.page import Context, looks_like_article
from newsfinder.heuristics.url_rank import rank_url
from newsfinder.items import Link
from newsfinder.middlewares.failures import CutShort, Disallowed, FetchError, NeedsBrowser, Unreachable
from newsfinder.store import links
from newsfinder.store.frontier import Frontier
from newsfinder.urls import clean_url, url_key, within

BATCH = 50
CHECKS = 5  # of whether a site whose pages fail is still up, with no story in between
EARNED = 2.0  # seconds of patience for each page, as most must wait for the verdict on the one before
CREDITED = 3  # a story speaks for this many of the pages that led to it, such as an archive's day, month and year


class LinkCrawl:
    def __init__(self, visit: Visit) -> None:
        self.visit, self.store, self.window, options = visit, visit.store, visit.window, visit.options
        # A window moves on, and is soon walked. So is a site up to a limit, whose newest stories are wanted.
        self.whole = self.window.lifted and not options.limit
        asked_for = f"{visit.crawler} {'all' if self.whole else 'part'} {','.join(sorted(options.kinds))}"
        self.frontier = Frontier(self.store, visit.station.key, asked_for, self.window.now, resumes=self.whole)
        self.harvest, self.source = Harvest(visit), Source(visit.station.url, "link")
        self.has_sitemap = False
        self._deepest = visit.crawl.fetcher.crawler.settings.getint("DEPTH_LIMIT") or math.inf
        self._pages: dict[str, Page] = {}  # just fetched, by the address that was asked for
        self._failures = self._checks = 0
        self._stories_lie_outside = False

    def start_from(self, home: Listing) -> None:
        # Some stations are a section whose stories lie elsewhere on the host.
        self._stories_lie_outside = not story_anchors(home, self.visit.is_own)
        self._follow(home, 0, is_story=False)
        self.frontier.close(url_key(home.url))

    def follow_page(self, url: str, page: Page) -> None:
        with self.store.write():
            self._follow(self._listing(page), 0, is_story=url != self.visit.station.url)
            self.frontier.close(url_key(url))

    def follow_sitemap(self, entries: list[Link]) -> None:
        window, self.has_sitemap = self.window, self.has_sitemap or bool(entries)
        with self.store.write():
            for entry in entries:
                if not (url := clean_url(entry.url)):
                    continue
                dated = window.latest(entry.published or entry.modified, day_only=entry.day_only)
                step = link_following.step_from_sitemap(url, window) if self._is_wanted(url) else None
                if dated and window.is_old(dated):
                    if not step:  # a section's date often stays behind its stories
                        self.frontier.close(url_key(url))
                elif step:
                    self.frontier.add([step])

    async def run(self) -> None:
        visit = self.visit
        visit.complete &= self.frontier.started_at == self.window.now  # else pages may have failed before it stopped
        visit.on_page = self._pages.__setitem__
        try:
            await self._take_waiting()
            if not visit.complete and self._goes_on:  # one list that failed may be the only way to all that is older
                visit.complete = True
                self.frontier.retry()
                await self._take_waiting()
        finally:
            visit.on_page = None
        await Revisits(self.harvest).judge_failures()
        if self.harvest.pages.cut_short:
            raise self.harvest.pages.cut_short
        if self.harvest.pages.refused:
            visit.note("refuses its pages")
            return
        if not (visit.complete or visit.output.full or visit.notes):
            visit.note("some pages failed")
        self.frontier.end()

    async def _take_waiting(self) -> None:
        while self._goes_on and (steps := self.frontier.waiting(BATCH)):
            await self._take_all(deque(link_following.together(steps)))
            if self.whole and self.harvest.pages.cut_short and await self._is_up():
                self.harvest.pages, self._failures = PageFailures(self.visit), 0

    async def _is_up(self) -> bool:
        """A large archive has runs of broken pages, which must not end a crawl of many hours."""
        self._checks += 1
        if self._checks > CHECKS or isinstance(self.harvest.pages.last, NeedsBrowser):
            return False
        try:
            await self.visit.get(self.visit.station.url)
        except FetchError:
            return False
        return True

    @property
    def _goes_on(self) -> bool:
        return self.harvest.pages.may_fetch and not self.visit.output.full

    async def _take_all(self, steps: deque[Step]) -> None:
        async def work() -> None:
            while steps and self._goes_on:
                await self._take(steps.popleft())
                await asyncio.sleep(0)  # what is settled from memory never waits, and other stations would

        await self.visit.side_by_side(work)

    async def _take(self, step: Step) -> None:
        frontier, key = self.frontier, url_key(step.url)
        if not frontier.is_waiting(key):  # another address has just led to it
            return
        if step.lane and frontier.in_vain(step.lane) >= step.tolerance:
            frontier.drop(key)
        elif not step.is_likely and (spent := self._spent_trail(step)):
            frontier.park(key, spent)
        else:
            try:
                outcome, page = await self._read(step)
            except FetchError as error:
                self._failed(step, error)
            else:
                with self.store.write():
                    self._settle(step, outcome, page)

    def _spent_trail(self, step: Step) -> str | None:
        allowed = link_following.allowances(step, self.window)
        return next((name for name in allowed if self.frontier.in_vain(name) >= allowed[name]), None)

    async def _read(self, step: Step) -> tuple[Outcome, Page | None]:
        lead = Lead(Link(step.url), rank_url(step.url, step.text), step.text, bool(step.vouched))
        seen = links.get(self.store, url_key(step.url))
        if step.is_likely or (seen and (seen.dated or seen.story_id)):
            outcome = await self.harvest.take(lead, self.source, sure=bool(step.vouched))
            page = self._pages.pop(step.url, None)
            if not page and seen and self._has_unread_links(seen):
                page, _ = await self._fetch(step.url, None)
            return outcome, page
        page, reply = await self._fetch(step.url, self.visit.origin(lead, self.source))
        return await self.harvest.take_page(reply), page

    def _has_unread_links(self, seen: Seen) -> bool:
        """A list changes. A story does not, but one that another crawl stored may be the only way to older ones."""
        if seen.verdict is not Verdict.STORY:
            return seen.verdict is Verdict.OTHER
        return self.whole and not self.frontier.ended_before and seen.seen_at < self.frontier.started_at

    async def _fetch(self, url: str, origin: Origin | None) -> tuple[Page, Reply]:
        reply = await self.visit.get_page(url, origin, is_story=None)
        self._failures = 0
        return self._pages.pop(url), reply

    def _failed(self, step: Step, error: FetchError) -> None:
        """A login page that refuses us, or a widget that needs a browser, says nothing of the site's stories."""
        if isinstance(error, Unreachable | CutShort):
            self.frontier.postpone(url_key(step.url))
            self.visit.complete, self._failures = False, self._failures + 1
        else:
            self.frontier.close(url_key(step.url))
        if isinstance(error, CutShort):
            self.harvest.pages.cut_short = error
        elif self._failures >= FAILURES_IN_A_ROW:
            self.harvest.pages.cut_short = CutShort(f"its pages fail ({error})")
        elif not isinstance(error, Disallowed):
            self.frontier.charge(link_following.trails_of(step.url), 1)

    def _settle(self, step: Step, outcome: Outcome, page: Page | None) -> None:
        frontier, key = self.frontier, url_key(step.url)
        if outcome is Outcome.SKIPPED and not page:
            frontier.postpone(key)
            return
        frontier.close(key)
        listing = self._listing(page) if page else None
        if page:
            self.visit.patience.extend(EARNED)
            frontier.close(url_key(page.url))
        if self._is_find(key, outcome, page):
            self._credit(step)
            if listing:
                self._follow(listing, step.depth, is_story=True)
            return
        is_old = outcome in (Outcome.OLD, Outcome.KNOWN_OLD)
        if step.lane and outcome is not Outcome.KNOWN:
            frontier.charge([step.lane], 1)
            if page and step.turn == link_following.Turn.STORY:
                frontier.charge(link_following.trails_of(step.via)[2:], 0.5)
        if listing and not is_old and not (step.is_likely and self._spent_trail(step)):
            self._follow(listing, step.depth, is_story=step.is_likely and not self.window.lifted)
        if not step.is_likely or (listing and self.window.lifted):
            self._charge(step, None if is_old else listing)

    def _is_find(self, key: str, outcome: Outcome, page: Page | None) -> bool:
        """A story counts once, however many addresses it has. So does one that only the site's date filter refused."""
        if outcome in (Outcome.NEW, Outcome.KNOWN):
            seen = links.get(self.store, key)
            return self.frontier.close(f"story {seen and seen.story_id}")
        dates = self.visit.rules.dates
        if not page or not dates.end or outcome is not Outcome.IN_VAIN:
            return False
        return looks_like_article(page, Context(self.visit.station.url))

    def _credit(self, step: Step) -> None:
        urls, self._checks = [step.url, step.via], 0
        while len(urls) <= CREDITED and urls[-1]:
            urls.append(self.frontier.via(url_key(urls[-1])))
        names = {name for url in filter(None, urls) for name in link_following.trails_of(url)}
        self.frontier.clear_trails(names | {step.lane or ""})

    def _charge(self, step: Step, listing: Listing | None) -> None:
        names, anchors = link_following.trails_of(step.url), listing.anchors if listing else []
        known = (links.get(self.store, url_key(a.url)) for a in anchors if not (a.in_margin or a.in_menu))
        fresh = (seen for seen in known if seen and not (seen.dated and self.window.is_old(seen.dated)))
        shown = " ".join(sorted({seen.story_id for seen in fresh if seen.story_id}))
        is_new_list = bool(shown) and self.frontier.close(f"list {crc32(shown.encode())}")
        self.frontier.charge(
            names, link_following.cost(is_new_list=is_new_list, has_older=bool(listing and listing.older))
        )

    def _follow(self, listing: Listing, depth: int, *, is_story: bool) -> None:
        visit = self.visit
        if depth >= self._deepest or not within(root_of(visit.station.url), listing.url, subdomains=True):
            return
        if is_story:  # its menus and sidebars are those of every other page, and need not be ranked again
            unmet = [anchor for anchor in listing.anchors if not self.frontier.has(url_key(anchor.url))]
            listing = replace(listing, anchors=unmet)
        wider = self._stories_lie_outside and not is_story and visit.is_own(listing.url)
        is_wanted = self._is_on_host if wider else self._is_wanted
        is_start = url_key(listing.url) == url_key(visit.station.url)
        steps = link_following.steps_from(
            listing, self.window, is_wanted, self._is_old, is_story=is_story, is_start=is_start
        )
        self.frontier.add((step for step in steps if step.is_likely or visit.is_own(step.url)), depth + 1)

    def _listing(self, page: Page) -> Listing:
        try:
            return read_listing(page, self.window.zone)
        except ValueError:
            return Listing(page.url, [], [], None)

    def _is_old(self, url: str) -> bool:
        seen = links.get(self.store, url_key(url))
        return bool(seen and seen.dated and self.window.is_old(seen.dated))

    def _is_wanted(self, url: str) -> bool:
        return self.visit.is_own(url) and self._is_on_host(url)

    def _is_on_host(self, url: str) -> bool:
        visit = self.visit
        on_host = within(root_of(visit.station.url), url, subdomains=True) and visit.rules.follows(url)
        return on_host and kind_of_url(url) in visit.options.kinds | {"article"}
