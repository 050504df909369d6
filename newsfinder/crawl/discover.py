"""Finds a station's sources. A candidate is confirmed by reading it, and its stories are taken while it is at hand."""

from collections.abc import Iterable

from newsfinder.crawl.decisions import coverage, platforms, social
from newsfinder.crawl.decisions.candidates import Candidates, find_candidates
from newsfinder.crawl.decisions.state import SOURCE_KINDS, Source
from newsfinder.crawl.home import open_home, recognise, root_of, settle_at
from newsfinder.crawl.survey import Survey
from newsfinder.crawl.visit import Visit
from newsfinder.extract.listing import Listing
from newsfinder.middlewares.failures import (
    CutShort,
    Disallowed,
    FetchError,
    Gone,
    NeedsBrowser,
    Refused,
    Unreachable,
    Unsuited,
)
from newsfinder.urls import clean_url, host_key


async def read_sources(visit: Visit, kinds: tuple[str, ...], *, harvests: bool = True) -> None:
    """Reads the station's sources of these kinds, and looks for them anew if they are unknown, old or broken."""
    survey, state, finished = Survey(visit, harvests=harvests), visit.state, False
    known = [source for source in state.sources if source.kind in kinds and not source.parent]
    trusted = harvests and known and not coverage.discovery_due(state, visit.window.now)
    try:
        if not trusted or not await survey.refresh(known):
            await Discovery(survey, kinds).run()
        if survey.harvest.cut_short:
            raise survey.harvest.cut_short
        finished = True
    finally:
        survey.close(finished=finished)


class Discovery:
    def __init__(self, survey: Survey, kinds: tuple[str, ...]) -> None:
        self.survey, self.kinds = survey, kinds
        self.visit, self.state, self.now = survey.visit, survey.state, survey.window.now
        self._tried: set[str] = set()
        self._found = False
        self._needed = {source.url for source in self.state.sources if source.needed}

    async def run(self) -> None:
        survey, state = self.survey, self.state
        survey.covered = False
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
        broken = [source for source in state.sources if source.kind == "feed" and source.problem]
        state.sources = [source for source in state.sources if source.by_user or source.kind not in self.kinds]
        try:
            await survey.read_screened(state.sources)
            for source in [source for source in state.sources if source.kind in self.kinds]:
                self._found |= source.url in survey.screened or await survey.read(source)
            await self._files(found, home, refused=isinstance(closed, Refused))
            if home:
                await self._listings(home, found)
        except CutShort:
            self._keep_untried(found, has_home=home is not None)
            raise
        if self._found or home:
            self._keep_untried(found, has_home=home is not None)
        if not self._found:
            kept = {source.url for source in state.sources}
            state.sources += [source for source in broken if source.url not in kept]  # they say why it is silent
            self._found_nothing(closed)

    def _found_nothing(self, closed: FetchError | None) -> None:
        if closed:
            raise closed
        if "homepage" not in self.kinds:
            raise Unsuited("no feed found" if "feed" in self.kinds else "no sitemap found")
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

    async def _files(self, found: Candidates, home: Listing | None, *, refused: bool) -> None:
        survey = self.survey
        has_feed = await self._until_current(found.feeds, "feed")
        has_sitemap = await self._until_covered(found.news_sitemaps, "news_sitemap")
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
        if survey.covered:
            return
        if section and not await survey.read(section):
            self.state.sources.remove(section)
            section = None
        is_whole = section is not None and front.addresses <= survey.first.addresses
        is_enough = is_whole and survey.listings_reach
        if not front.found_new and not survey.first.found_new:
            return
        await survey.follow_homepage()
        if front.met_old or is_enough:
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
        has_stories = await survey.read(source)
        is_empty_feed = kind == "feed" and not survey.failure and self.visit.crawler == "rss"
        self._found |= has_stories or (is_empty_feed and not self.visit.rules.check_crawler_has_urls_to_scan)
        if has_stories and not coverage.is_abandoned(source, self.now):
            return source
        if not (isinstance(survey.failure, Unreachable) and (named or kind == "feed")):  # else it is not ruled out
            state.sources = [other for other in state.sources if other is not source and other.parent != source.url]
        return None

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
            source.needed |= source.url in self._needed
        state.discovered_at = self.now
