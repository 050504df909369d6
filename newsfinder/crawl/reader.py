"""Reads one source, conditionally where that is safe, and notes on it what was learned."""

from collections.abc import AsyncIterator
from datetime import datetime
from functools import partial
from time import monotonic

from scrapy.http import Response
from w3lib.url import add_or_replace_parameter, url_query_parameter

from newsfinder.crawl.decisions import api_checks, coverage, leads, sitemap_children, social
from newsfinder.crawl.decisions.leads import IsOwn, Reading
from newsfinder.crawl.decisions.state import Source
from newsfinder.crawl.home import listing_in
from newsfinder.crawl.replies import Reply
from newsfinder.crawl.visit import Visit
from newsfinder.extract.listing import Listing
from newsfinder.items import Link, Sitemap
from newsfinder.middlewares.base import conditional_headers, header
from newsfinder.middlewares.failures import CutShort, Disallowed, Gone, Unreachable
from newsfinder.urls import host_key, site_key, within

MISSING_CHILDREN = 2  # today's file may not be there yet
_NESTED = "an index inside an index"
PAGE_SIZES = 50  # a child that holds a multiple of this is taken to be full


class Reader:
    def __init__(self, visit: Visit, *, resumes: bool) -> None:
        self.visit, self.window, self.resumes = visit, visit.window, resumes
        self.problem: str | None = None  # what was wrong with a source that could be read only in part

    def back_to(self, source: Source) -> datetime:
        """How far the source must reach for nothing to be missed: to its own newest entry of last time."""
        earlier = (source.newest or self.visit.state.covered_to) if self.resumes else None
        return max(self.window.start, earlier or self.window.start)

    async def read(self, source: Source) -> AsyncIterator[Reading]:
        """One reading for each file. The caller deals with each before the next is chosen."""
        if source.kind in ("sitemap", "news_sitemap"):
            async for reading in self._sitemaps(source):
                yield reading
        elif source.kind in ("homepage", "section"):
            reply = await self.visit.get_page(source.url, is_story=False)
            self._check_not_moved(source, reply.response.url)
            yield self.from_listing(source, listing_in(reply))
        else:
            try:
                reply = await self._get(source, "parse_feed")
            except CutShort as error:
                if source.kind != "social":
                    raise
                raise Unreachable(str(error), monotonic()) from error  # a busy service must not end the site's visit
            yield Reading(unchanged=True) if reply.response.status == 304 else self.from_feed(source, reply)

    def from_listing(self, source: Source, listing: Listing) -> Reading:
        visit = self.visit

        def on_its_pages(url: str) -> bool:
            return within(visit.station.url, url) and visit.rules.follows(url)

        is_own = on_its_pages if leads.story_anchors(listing, on_its_pages) else self._wider_scope(source)
        reading = leads.sort_listing(listing, self.window, is_own, read_before=bool(self.resumes and source.read_at))
        return self._noted(source, reading)

    def from_feed(self, source: Source, reply: Reply) -> Reading:
        visit, entries, response = self.visit, reply.links, reply.response
        is_own: IsOwn = visit.is_own
        if source.kind == "social":
            return self._noted(source, social.sort_posts(entries, visit.station.url, self.window, is_own), response)
        if source.by_user or (visit.crawler == "rss" and visit.target.named):
            is_own = visit.rules.follows  # on any host
        elif not any(is_own(entry.url or "") for entry in entries):
            is_own = self._wider_scope(source)
        reading, feed = leads.sort_feed(entries, self.window, is_own), reply.document
        source.oldest = reading.reach
        if feed:
            reading.older = feed.next_url or self._guess_next_page(source.url, feed.generator)
            reading.older_is_guess = not feed.next_url
        if feed and feed.cut_off:
            self.problem, reading.older = "been cut off", None
        return self._noted(source, reading, None if feed and feed.cut_off else response)

    def _guess_next_page(self, url: str, generator: str) -> str | None:
        """WordPress pages its feeds, and does not say so. `rss` with no window is asked for the feed as it is."""
        is_wordpress = "wordpress" in f"{generator} {self.visit.state.platform}".lower()
        if not is_wordpress or (self.window.lifted and self.visit.crawler == "rss"):
            return None
        number = url_query_parameter(url, "paged") or "1"
        return add_or_replace_parameter(url, "paged", str(int(number[:9]) + 1)) if number.isdecimal() else None

    def _wider_scope(self, source: Source) -> IsOwn:
        """Some stations are a section whose stories lie elsewhere on the host: what that section lists is theirs."""
        visit = self.visit
        if not within(visit.station.url, source.url):
            return visit.is_own
        return lambda url: (
            within(f"https://{host_key(visit.station.url)}/", url, subdomains=True) and visit.rules.follows(url)
        )

    async def _sitemaps(self, source: Source) -> AsyncIterator[Reading]:
        known = [child for child in self.visit.state.sources if child.parent == source.url]
        if (
            self.resumes
            and known
            and all(sitemap_children.stands_for_index(child, source, self.window) for child in known)
        ):
            reached = True
            for child in known:
                back_to = self.back_to(child)
                try:
                    reading = await self._child(child)
                except Gone:
                    reached = False
                    continue
                yield reading
                reached &= reading.reaches(back_to) and child.covers
            if reached:
                self._take_dates(source, known)
                return
        # An index often stays the same while its children grow, so a 304 for it would prove nothing.
        reply = await self._get(source, "parse_sitemap", conditional=not known)
        response = reply.response
        if response.status == 304:
            yield Reading(unchanged=True)
            return
        sitemap = self._sitemap_in(reply)
        if not sitemap.is_index:
            yield self._from_urlset(source, sitemap.links, response)
            return
        async for reading in self._walk(source, sitemap.links, response.url):
            yield reading

    async def _walk(self, index: Source, entries: list[Link], address: str) -> AsyncIterator[Reading]:
        state, back_to = self.visit.state, self.back_to(index)
        own_path = "".join(site_key(self.visit.station.url).partition("/")[1:])
        chosen = sitemap_children.choose_children(entries, address, self.window, own_path)
        heads: list[Source] = []
        for series in chosen:
            urls, missing, head, turned = list(series.urls), 0, None, not series.is_guess
            while urls and missing < MISSING_CHILDREN and not self.visit.output.full:
                child = Source(urls.pop(0), "sitemap", parent=index.url)
                try:
                    reading = await self._child(child)
                except (Gone, Disallowed, Unreachable) as error:
                    self.visit.complete &= not isinstance(error, Unreachable)
                    is_yet_to_come = isinstance(error, Gone) and error.status == 404 and not head
                    if not (isinstance(error, Disallowed) or is_yet_to_come or str(error) == _NESTED):
                        self.problem = f"a part that failed ({error})"
                    missing += not self.window.lifted
                    continue
                yield reading
                if not head or (child.newest and head.newest and child.newest > head.newest):
                    head = child if reading.has_stories else head
                if self.window.lifted:
                    continue
                if not reading.has_stories:
                    missing += 1 if series.is_dated else MISSING_CHILDREN
                elif not turned and not reading.may_be_fresh:
                    urls.reverse()
                elif reading.reaches(back_to):
                    break
                turned = True
            heads += filter(None, [head])
            if head and series.is_news and not self.window.lifted and coverage.is_current(head, self.window.now):  # noqa: SIM102
                if coverage.reaches(reading, "news_sitemap", back_to, self.window.now):
                    break
        if not chosen and entries:  # every child is older than the window: a quiet site
            yield Reading(has_stories=any(sitemap_children.lists_stories(entry.url) for entry in entries), met_old=True)
        kept = [] if self.window.end or self.problem else heads  # only these are where new stories go
        state.sources = [source for source in state.sources if source.parent != index.url] + kept
        index.read_at, index.etag, index.last_modified = self.window.now, None, None
        self._take_dates(index, heads)

    @staticmethod
    def _take_dates(index: Source, heads: list[Source]) -> None:
        if dated := [head for head in heads if head.newest]:
            latest = max(dated, key=lambda head: head.newest or 0)
            index.newest, index.pace = latest.newest, latest.pace

    async def _child(self, child: Source) -> Reading:
        reply = await self._get(child, "parse_sitemap")
        response = reply.response
        if response.status == 304:
            return Reading(unchanged=True)
        sitemap = self._sitemap_in(reply)
        if sitemap.is_index:
            raise Gone(_NESTED)
        reading = self._from_urlset(child, sitemap.links, response)
        child.covers = not (reading.newest_last and reading.entries % PAGE_SIZES == 0)
        return reading

    def _from_urlset(self, source: Source, entries: list[Link], response: Response) -> Reading:
        if self.visit.on_sitemap:
            self.visit.on_sitemap(entries)
        is_news = bool(entries) and all(entry.published for entry in entries)
        if not source.parent and entries:
            source.kind = "news_sitemap" if is_news else "sitemap"
        of_posts = any(map(api_checks.is_named_for_stories, api_checks.types_in_sitemaps([source.url])))
        sort = leads.sort_feed if is_news else partial(leads.sort_sitemap, of_posts=of_posts)
        return self._noted(source, sort(entries, self.window, self.visit.is_own), response)

    async def _get(self, source: Source, callback: str, *, conditional: bool = True) -> Reply:
        headers = {}
        if conditional and self.resumes and coverage.may_be_conditional(source, self.window.now):
            headers = conditional_headers(source.etag, source.last_modified)
        get = self.visit.get_feed if source.kind == "feed" else self.visit.get
        reply = self.visit.peeked.pop(source.url, None) or await get(source.url, callback, headers=headers)
        response = reply.response
        self._check_not_moved(source, response.url)
        if response.status == 304 and not headers:
            raise Gone("HTTP 304 to a plain request")
        source.read_at = self.window.now
        return reply

    def _check_not_moved(self, source: Source, landed: str) -> None:
        """A known source that now leads to another host may mean that the whole site has moved."""
        if host_key(landed) != host_key(source.url) and not source.by_user:
            if source.read_at and within(self.visit.station.url, source.url):
                raise Gone(f"it now leads to {host_key(landed)}")
            source.url = landed

    def _noted(self, source: Source, reading: Reading, response: Response | None = None) -> Reading:
        source.read_at = source.fully_read_at = self.window.now
        source.newest, source.pace = reading.newest, reading.pace
        source.etag = source.last_modified = None
        if response and not self.problem:
            source.etag, source.last_modified = header(response, "ETag"), header(response, "Last-Modified")
        return reading

    def _sitemap_in(self, reply: Reply) -> Sitemap:
        sitemap, cut_off = reply.document or (None, False)
        if cut_off:
            self.problem = "been cut off"
        return Sitemap(bool(sitemap and sitemap.is_index), reply.links)
