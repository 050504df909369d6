"""Finds a station's sources. A candidate is confirmed by reading it, and its stories are taken while it is at hand."""

from collections.abc import Iterable
from contextlib import suppress

from newsfinder.crawl.api_discovery import find_lists
from newsfinder.crawl.decisions import coverage, platforms, social
from newsfinder.crawl.decisions.api_checks import is_named_for_stories
from newsfinder.crawl.decisions.leads import story_anchors
from newsfinder.crawl.decisions.source_guesses import Candidates, find_candidates
from newsfinder.crawl.decisions.state import NO_STORIES, SOURCE_KINDS, Source
from newsfinder.crawl.home import open_home, recognise, root_of, settle_at
from newsfinder.crawl.page_failures import PagesFail
from newsfinder.crawl.survey import Survey
from newsfinder.crawl.visit import Visit
from newsfinder.extract.listing import Listing
from newsfinder.middlewares.failures import (
    CutShort,
    Disallowed,
    FetchError,
    Gone,
    NeedsBrowser,
    NoStories,
    Refused,
    Unreachable,
    Unsuited,
)
from newsfinder.urls import clean_url, host_key, site_key, within


async def read_sources(visit: Visit, kinds: tuple[str, ...], *, harvests: bool = True) -> None:
    """Reads the station's sources of these kinds, and looks for them anew if they are unknown, old or broken."""
    survey, state, finished = Survey(visit, harvests=harvests), visit.state, False
    known = [source for source in state.sources if source.kind in kinds and not source.parent]
    trusted = harvests and known and not coverage.discovery_due(state, visit.window.now)
    try:
        if not (trusted and await _leads_where_it_did(visit)) or not await survey.refresh(known):
            await Discovery(survey, kinds).run()
        is_empty = any(source.problem == NO_STORIES for source in state.sources) and not survey.has_stories
        if is_empty and (state.last_story_at or state.redirected_to):
            raise NoStories("its homepage shows no stories")
        await survey.finish()
        finished = not survey.harvest.pages.cut_short or isinstance(survey.harvest.pages.cut_short, PagesFail)
        if survey.harvest.pages.cut_short:
            visit.complete = False
            raise survey.harvest.pages.cut_short
    finally:
        survey.close(finished=finished)


async def _leads_where_it_did(visit: Visit) -> bool:
    """The sources behind a temporary redirect are the station's only while that lasts."""
    if expected := visit.state.redirected_to:
        with suppress(Refused, Disallowed, NeedsBrowser, Gone):
            await open_home(visit)
    return not expected or site_key(visit.station.url) == site_key(expected)


class Discovery:
    def __init__(self, survey: Survey, kinds: tuple[str, ...]) -> None:
        self.survey, self.kinds = survey, kinds
        self.visit, self.state, self.now = survey.visit, survey.state, survey.window.now
        self._tried: set[str] = set()
        self._found = False
        self._earlier = {source.url: source for source in self.state.sources if not source.parent}
        self._advertised: set[str] = set()

    async def run(self) -> None:
        survey, state = self.survey, self.state
        survey.covered, survey.extents = False, []
        home, closed = None, None
        try:
            home = await open_home(self.visit)
        except (Refused, Disallowed, NeedsBrowser) as error:  # its feeds and sitemaps may be open all the same
            closed = error
        except Gone:
            if await self._address_is_a_source():
                return
            if any([await survey.read(each) for each in state.sources if each.by_user and each.kind in self.kinds]):
                state.discovered_at = self.now  # a host of feeds need not have a homepage
                return
            raise
        found = await self._candidates(home)
        self._advertised, earlier = found.advertised, state.sources
        if not (home and story_anchors(home, self.visit.is_own)):  # it may be in trouble, and name no feed
            found.feeds += [each.url for each in earlier if each.kind == "feed"]
        state.sources = [source for source in state.sources if source.by_user or source.kind not in self.kinds]
        try:
            await survey.read_screened(state.sources)
            for source in [source for source in state.sources if source.kind in self.kinds]:
                self._found |= source.url in survey.screened or await survey.read(source)
            if not await self._api(home, found):
                await self._files(found, home, refused=isinstance(closed, Refused))
                await survey.follow_feeds()
            if home:
                await self._listings(home, found)
        except CutShort:
            self._keep_untried(found, has_home=home is not None)
            raise
        if self._found or home:
            self._keep_untried(found, has_home=home is not None)
        if not self._found:
            kept = {source.url for source in state.sources}
            state.sources += [each for each in earlier if each.url not in kept and each.read_at]  # it may recover
            self._found_nothing(closed)

    def _found_nothing(self, closed: FetchError | None) -> None:
        if closed:
            raise closed
        if "homepage" not in self.kinds:
            raise Unsuited("no feed found" if "feed" in self.kinds else "no sitemap found")
        if not self.state.last_story_at:
            self.visit.note("no stories found on it")

    async def _address_is_a_source(self) -> bool:
        """The user may name a feed or a sitemap in place of a site."""
        visit, address = self.visit, self.visit.station.url
        if not visit.target.named or address == root_of(address):
            return False
        settle_at(visit, root_of(address))
        return bool(await self._try(address, "feed") or await self._try(address, "sitemap"))

    async def _candidates(self, home: Listing | None) -> Candidates:
        visit = self.visit
        named = await self._named_sitemaps()
        recognise(visit, " ".join(named).encode())
        platform = platforms.BY_NAME.get(self.state.platform or "")
        return find_candidates(visit.station.url, home, named, platform, visit.window)

    async def _named_sitemaps(self) -> list[str]:
        visit, url = self.visit, self.visit.station.url
        homes = [url]
        if visit.crawler != "local" and "sitemap" in self.kinds and host_key(url).count(".") > 1:
            parent = url.replace(host_key(url), host_key(url).partition(".")[2], 1)
            if not host_key(url)[0].isdigit():
                homes = [url, parent] if visit.rules.sitemap_allow_subdomains else [parent]
        for address in homes:
            try:
                if named := await visit.crawl.fetcher.named_sitemaps(address, visit.patience):
                    return named
            except (Unreachable, Refused):
                continue
        return list(filter(None, (clean_url(pattern, url) for pattern in visit.rules.sitemap_patterns)))

    async def _api(self, home: Listing | None, found: Candidates) -> bool:
        """True if the site's API covers the window, and its feed knows no story that the API lacks."""
        survey, visit, state = self.survey, self.visit, self.state
        root = home and home.api and clean_url(home.api, home.url)
        if "api" not in self.kinds or not root or not within(visit.station.url, root):
            return False
        lists = await find_lists(visit, root, next(iter(found.sitemaps), None))
        feed = (
            found.feeds[0] if found.feeds[:1] and found.feeds[0] in found.advertised and len(lists.urls) == 1 else None
        )
        if (
            feed and survey.harvests and feed not in survey.screened
        ):  # it shows which stories to check against their pages
            with suppress(Gone, Refused, Disallowed, Unreachable):
                await visit.peek(feed, "parse_feed")
        sources = {name: Source(url, "api", needed=len(lists.urls) > 1) for name, url in lists.urls.items()}
        for source in sources.values():  # a paywall that the samples have shown once may be missed by the next ones
            source.needs_pages = source.url in self._earlier and self._earlier[source.url].needs_pages
        state.sources += sources.values()
        for name, source in sources.items():
            has_stories = await survey.read(source)
            self._found |= has_stories
            error = survey.failure
            is_closed = isinstance(error, Refused | Disallowed) or (isinstance(error, Gone) and error.status)
            if is_closed or self._stays_broken(source) or not (has_stories or is_named_for_stories(name)):
                state.sources.remove(source)
        if survey.covered and feed:
            await self._try(feed, "feed")
        if lists.hidden and (sitemap := await self._try(found.sitemaps[0], "sitemap")):
            sitemap.needed |= any(map(is_named_for_stories, lists.hidden))
        return survey.covered

    async def _files(self, found: Candidates, home: Listing | None, *, refused: bool) -> None:
        survey = self.survey
        has_feed = await self._until_current(found.feeds, "feed")
        has_sitemap = await self._until_covered(found.news_sitemaps, "news_sitemap")
        await survey.follow_feeds(only_whole=True)
        # A feed may carry only some of the stories, so even one that seems complete needs a second source's word.
        if survey.harvests and survey.covered and (has_sitemap or (found.sitemaps and survey.is_borne_out_by(home))):
            has_sitemap = True
        else:
            has_sitemap |= await self._until_covered(found.sitemaps, "sitemap")
        if not has_sitemap and not refused:
            has_sitemap = await self._until_current(found.guessed_sitemaps, "sitemap")
        if not has_feed and not has_sitemap:
            has_feed = await self._until_current(found.guessed_feeds, "feed")
            if home and not has_feed:
                await self._until_current(social.account_feeds(home), "social")
        elif has_feed and not has_sitemap and "sitemap" in self.kinds:  # it may have a feed for each section
            for url in found.feeds:
                if (source := await self._try(url, "feed")) and not source.needed:
                    break

    async def _listings(self, home: Listing, found: Candidates) -> None:
        survey = self.survey
        if "homepage" not in self.kinds:
            return
        self._tried.add(f"homepage {self.visit.station.url}")
        source = Source(self.visit.station.url, "homepage")
        section = Source(found.local_section, "section") if found.local_section else None
        self.state.sources += filter(None, (source, section))
        if not survey.is_of_use(source):
            return
        self._found |= await survey.read(source, home)
        front = survey.first
        if survey.covered or (survey.is_enough and not front.found_new):
            return
        await survey.follow_homepage()
        is_paged = survey.last is not front and survey.is_enough
        if section and not await survey.read(section):
            self.state.sources.remove(section)
            section = None
        is_whole = section is not None and front.addresses <= survey.first.addresses and survey.sections_are_whole
        is_enough = is_whole and survey.listings_reach
        if front.met_old or is_enough or is_paged or not (front.found_new or survey.first.found_new):
            return
        # The other sections hold more. They are kept only if this one lacks some of the homepage's stories too.
        for url in found.other_sections:
            if (other := await self._try(url, "section")) and is_whole:
                self.state.sources.remove(other)

    async def _until_current(self, urls: Iterable[str], kind: str) -> bool:
        works = False
        for url in urls:
            if source := await self._try(url, kind):
                works = True
                if coverage.is_current(source, self.now):
                    break
        return works

    async def _until_covered(self, urls: Iterable[str], kind: str) -> bool:
        works = False
        for url in urls:
            source = await self._try(url, kind, named=True)
            works |= source is not None
            if source and source.covers:
                break
        return works

    async def _try(self, url: str, kind: str, *, named: bool = False) -> Source | None:
        """Reads a candidate, and keeps it if it lists stories."""
        survey, state, source = self.survey, self.state, Source(url, kind)
        if kind not in self.kinds or not survey.is_of_use(source) or f"{kind} {url}" in self._tried:
            return None
        if any(other.url == url for other in state.sources):
            return None
        self._tried.add(f"{kind} {url}")
        state.sources.append(source)  # stays if the reading is cut short
        has_stories = await survey.read(source, expected=url in self._advertised)
        is_empty_feed = kind == "feed" and not survey.failure and self.visit.crawler == "rss"
        self._found |= has_stories or (is_empty_feed and not self.visit.rules.check_crawler_has_urls_to_scan)
        if has_stories and not coverage.is_abandoned(source, self.now):
            return source
        may_pass = isinstance(survey.failure, Unreachable) and (named or kind == "feed")
        may_pass |= isinstance(survey.failure, Gone | Refused) and url in self._advertised
        may_pass |= not (survey.failure or survey.entries or has_stories) and url in self._advertised  # it may fill
        if not may_pass or self._stays_broken(source):
            state.sources = [other for other in state.sources if other is not source and other.parent != source.url]
        return None

    def _stays_broken(self, source: Source) -> bool:
        """A source that fails is kept, as its trouble may pass, but not beyond the next discovery."""
        earlier = self._earlier.get(source.url)
        return bool(source.failures and earlier and earlier.failures >= coverage.FAILURES_BEFORE_DISCOVERY)

    def _keep_untried(self, found: Candidates, *, has_home: bool) -> None:
        """What this visit had no need or no time to read is confirmed when it is first needed."""
        if self.kinds != SOURCE_KINDS:
            return
        state = self.state
        likeliest = {
            "feed": found.feeds[:1],
            "news_sitemap": found.news_sitemaps[:1],
            "sitemap": found.sitemaps[:1],
            "homepage": [self.visit.station.url] if has_home else [],
        }
        for kind, urls in likeliest.items():
            for url in urls:
                known = any(source.kind == kind or source.url == url for source in state.sources)
                if not known and f"{kind} {url}" not in self._tried:
                    state.sources.append(Source(url, kind))
        for source in state.sources:  # the stories that showed the need are stored by now, and show it no more
            if earlier := self._earlier.get(source.url):
                source.needed |= earlier.needed
                source.needs_pages |= earlier.needs_pages
        state.discovered_at = self.now
