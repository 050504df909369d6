"""Reads one list of a publisher's API. Its text is taken only once pages have shown that the public sees the same."""

from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import count

from newsfinder import clock
from newsfinder.crawl.decisions import api_checks, leads, platforms
from newsfinder.crawl.decisions.leads import Reading
from newsfinder.crawl.decisions.seen_links import Seen, Verdict
from newsfinder.crawl.decisions.state import Source
from newsfinder.crawl.revisits import Revisits
from newsfinder.extract import wordpress_api as api
from newsfinder.extract.article import from_feed, read_article
from newsfinder.heuristics.page import Context, looks_like_article
from newsfinder.items import Article, Link
from newsfinder.middlewares.base import header
from newsfinder.middlewares.failures import CutShort, FetchError, Gone
from newsfinder.middlewares.pages import page_of
from newsfinder.newsroom.rules.stand_ins import is_stand_in
from newsfinder.store import links, stories
from newsfinder.urls import clean_url

POLLS_SAMPLE_EVERY = timedelta(hours=6)
BELIEVED_REMOVALS = 3  # beyond these, the loss of half the stories is checked against their pages


class ApiList:
    """`Source.fully_read_at` is when a page last bore out its text."""

    def __init__(self, revisits: Revisits, source: Source, *, harvests: bool) -> None:
        self.revisits, self.harvest, self.source, self.harvests = revisits, revisits.harvest, source, harvests
        self.visit, self.window = revisits.visit, revisits.window
        self.wants_text = self.visit.options.text and not self.harvest.needs_pages
        self.pages = 1  # of the list; 0 if it does not say
        self._hides_stories = False  # it counts more than it gives, as with some plugins for members
        self._failing: set[str | None] = set()  # the guids of stored stories whose pages failed when last asked for
        self._is_one_of_several = sum(each.kind == "api" for each in self.visit.state.sources) > 1
        self._is_borne_out = source.fully_read_at is not None

    async def read(self) -> AsyncIterator[Reading]:
        """Whole stories the first time. After that an index, and then only the stories that are new or changed."""
        visit, window, source = self.visit, self.window, self.source
        known = links.to_revisit(visit.store, visit.station.key, window.start, Verdict.STORY, Verdict.HEADLINE)
        known = [seen for seen in known if seen.dated and not window.is_late(seen.dated)]
        self._failing = {seen.guid for seen in known if seen.tries and seen.listed_by == source.url}
        if not self.harvests:
            readings = self._first_page()
        else:
            readings = self._update(known) if any(seen.listed_by == source.url for seen in known) else self._whole()
        newest = None
        async for reading in readings:
            if reading.newest and (not newest or reading.newest > newest):
                newest, source.pace = reading.newest, reading.pace
            reading.reach = reading.oldest  # nothing is pinned here
            yield reading
        source.read_at, source.newest = window.now, newest
        yield Reading(reach=None if visit.output.full else window.start, leaves_out=self._hides_stories)

    async def _first_page(self) -> AsyncIterator[Reading]:
        yield self._sorted((await self._get(api.INDEX, 1)).links)

    async def _whole(self) -> AsyncIterator[Reading]:
        number = 0
        async for posts in self._window_pages(self._fields):
            # A first visit makes about eight requests, whatever its lists' length.
            if (number := number + 1) == 1:
                samples = 1 if self._is_one_of_several or self.pages == 2 else 3
            else:
                samples = self.pages > 2 or not self._is_one_of_several
            yield await self._checked(posts, samples)

    async def _update(self, known: list[Seen]) -> AsyncIterator[Reading]:
        """If a page turns out to differ from the API, it begins again, as the stored stories need their pages too."""
        needed_pages = self.source.needs_pages
        async for reading in self._changes(known):
            if self.source.needs_pages != needed_pages:
                async for anew in self._changes(known):
                    yield anew
                return
            yield reading

    async def _changes(self, known: list[Seen]) -> AsyncIterator[Reading]:
        index, listed = list[Link](), set[str | None]()
        async for posts in self._window_pages(api.INDEX):
            index += posts.links
            listed |= posts.guids
        reading, recall = self._sorted(index), self.harvest.memory.recall
        stored = [lead for lead in reading.edited if (seen := recall(lead.link)) and seen.story_id]
        wanted = {lead.link.guid: lead for lead in (*reading.sure, *stored) if self.harvest.wants(lead, self.source)}
        has_new = any(not recall(lead.link) for lead in wanted.values())
        unchanged = [lead for lead in reading.sure if lead.link.guid not in wanted]
        reading.sure, reading.edited = [], []
        yield reading

        own = [seen for seen in known if seen.listed_by == self.source.url]
        missing = {seen.guid: seen for seen in own if seen.guid and seen.guid not in listed}
        guids, samples = [*wanted, *missing], self._samples_due(has_new=has_new, has_missing=bool(missing))
        if not guids and (samples or not (self.visit.is_poll or self._is_one_of_several)):
            await self._sample_stored(own)
        for at in range(0, len(guids), api.PAGE_SIZE):
            if self.visit.output.full:
                return
            posts = await self._by_guid(batch := guids[at : at + api.PAGE_SIZE])
            missing = {guid: seen for guid, seen in missing.items() if guid not in posts.guids}
            if wanted.keys() & set(batch) - posts.guids:
                raise Gone("its API leaves out stories that it lists")
            reading = await self._checked(posts, samples)
            # In one order of time, so that a limit lets the newest through.
            reading.sure, unchanged = leads.newest_first([*reading.sure, *unchanged], self.window), []
            yield reading
        yield Reading(sure=unchanged)
        if len(missing) > max(BELIEVED_REMOVALS, len(own) / 2) or not listed:
            self.revisits.suspects += missing.values()
        else:
            looks = len(missing) if has_new or self.visit.is_poll or self._hides_stories else self._is_short
            await self.revisits.remove_unlisted(list(missing.values()), looks)

    @property
    def _is_short(self) -> bool:
        """Then a run that finds nothing new can look at one page, and still make only three requests."""
        return self.pages == 1 and not self._is_one_of_several

    def _samples_due(self, *, has_new: bool, has_missing: bool) -> int:
        """A site may put up a paywall any day."""
        if not (last := self.source.fully_read_at):
            return 2
        if self.visit.is_poll:
            return self.window.now - last > POLLS_SAMPLE_EVERY
        return has_new or (self._is_short and not has_missing)

    @property
    def _fields(self) -> dict[str, str]:
        return api.STORIES if self.wants_text and not self.source.needs_pages else api.HEADLINES

    async def _window_pages(self, fields: Mapping[str, str]) -> AsyncIterator[api.Posts]:
        window, given = self.window, 0
        async for posts in self._pages({**fields, **api.between(None if window.lifted else window.start, window.end)}):
            self.pages, given = posts.pages, given + len(posts.guids)
            self._hides_stories = posts.is_last and given < posts.total
            yield posts
            is_old = all(link.published and window.is_old(link.published) for link in posts.links[-3:] or [Link("")])
            if is_old or self.visit.output.full:
                return

    async def _by_guid(self, guids: Sequence[str | None]) -> api.Posts:
        """A site may give fewer in one reply than it is asked for."""
        found = api.Posts()
        async for posts in self._pages(self._fields | {"include": ",".join(map(api.post_id, guids))}):
            found.links += posts.links
            found.protected += posts.protected
            found.marked |= posts.marked
            if found.guids >= set(guids):
                break
        return found

    async def _pages(self, parameters: Mapping[str, str]) -> AsyncIterator[api.Posts]:
        passed, pages = set[str | None](), 1
        for number in count(1):
            try:
                posts = await self._get(parameters, number)
            except Gone as error:
                if error.status == 400 and number > pages:  # what it answers past the last page
                    return
                raise
            if posts.guids and posts.guids <= passed:
                raise Gone("its API gives one page again and again")
            passed, pages = passed | posts.guids, posts.pages
            posts.is_last = not posts.guids or number == pages
            yield posts
            if posts.is_last:
                return

    async def _get(self, parameters: Mapping[str, str], number: int) -> api.Posts:
        paging = {"per_page": api.PAGE_SIZE} | ({"page": number} if number > 1 else {})
        response = (await self.visit.get(api.with_query(self.source.url, {**paging, **parameters}))).response
        try:
            posts = api.read_posts(response.body, response.url)
        except ValueError as error:
            raise Gone(str(error)) from error
        counts = (header(response, name) or "" for name in ("X-WP-Total", "X-WP-TotalPages"))
        posts.total, posts.pages = (int(text[:9]) if text.isdecimal() else 0 for text in counts)
        self.harvest.protected |= {clean_url(link.url) or "" for link in posts.protected}
        return posts

    def _sorted(self, entries: Sequence[Link]) -> Reading:
        return leads.sort_feed(entries, self.window, self.visit.is_own)

    async def _checked(self, posts: api.Posts, samples: int) -> Reading:
        reading, source = self._sorted(posts.links), self.source
        wanted = [lead.link for lead in (*reading.sure, *reading.edited) if self.harvest.wants(lead, source)]
        if self.wants_text and not source.needs_pages and wanted:
            await self._sample(wanted, posts, samples)
        if source.needs_pages or (self.visit.options.text and not self._is_borne_out):
            for link in posts.links:
                link.content = link.summary = None
        return reading

    async def _sample(self, wanted: list[Link], posts: api.Posts, samples: int) -> None:
        """A page that fails may be turning the public away. Until one of those answers, no other speaks for the API."""
        if self._failing:
            wanted, samples = [link for link in wanted if link.guid in self._failing], 2
            self._is_borne_out = False
        chosen = api_checks.samples(wanted, posts.marked, self.visit.peeked_entries())
        for link in chosen[: samples or not self._is_borne_out]:
            self._is_borne_out = await self._is_shown(link, from_feed(link, whole=True))
            if not self._is_borne_out:
                return
            self.source.fully_read_at, self._failing = self.window.now, set()

    async def _sample_stored(self, own: list[Seen]) -> None:
        """The story that was looked at longest ago, so that a paywall on only some stories shows in time."""
        if not self.wants_text or self.source.needs_pages or self._failing:
            return
        for seen in sorted(own, key=lambda each: (each.seen_at, each.story_id)):
            stored = stories.entry(self.visit.store, seen.story_id or "")
            if stored and stored.article.text_from_api and seen.url:
                link = Link(seen.url, stored.article.title)
                if await self._is_shown(link, stored.article):
                    self.source.fully_read_at = self.window.now
                    self.harvest.memory.put(seen.url, replace(seen, seen_at=clock.now()))
                elif not self.source.needs_pages:
                    self.harvest.memory.put(seen.url, replace(seen, verdict=Verdict.HEADLINE, tries=1))
                return

    async def _is_shown(self, link: Link, given: Article) -> bool:
        """A page that fails proves nothing either way, so then this visit alone does without the API's text."""
        if not self.harvest.pages.may_fetch:
            return False
        try:
            response = (await self.visit.get(link.url)).response
            page = page_of(response)
        except CutShort:
            raise
        except FetchError:
            return False
        shown, story = " ".join(line.text for line in page.layout.lines), read_article(page)
        if page.is_cut_off or is_stand_in(story, link, "", len(shown)):
            return False
        is_story = self.source.url.endswith(api.POSTS) or looks_like_article(page, Context(self.visit.station.url))
        self.source.needs_pages = (
            not is_story
            or platforms.has_paywall_software(response.body)
            or api_checks.differs_from_page(given, story, shown)
        )
        return not self.source.needs_pages
