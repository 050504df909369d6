"""Reads one list of a publisher's API. Its text is taken only once pages have shown that the public sees the same."""

from collections.abc import AsyncIterator, Mapping, Sequence
from datetime import timedelta
from itertools import count

from newsfinder.crawl.decisions import api_checks, leads, platforms
from newsfinder.crawl.decisions.leads import Reading
from newsfinder.crawl.decisions.novelty import Seen, Verdict
from newsfinder.crawl.decisions.state import Source
from newsfinder.crawl.revisits import Revisits
from newsfinder.extract import wordpress_api as api
from newsfinder.extract.article import from_feed, read_article
from newsfinder.heuristics.page import Context, looks_like_article
from newsfinder.items import Link
from newsfinder.middlewares.base import header
from newsfinder.middlewares.failures import CutShort, FetchError, Gone
from newsfinder.middlewares.pages import page_of
from newsfinder.newsroom.rules.stand_ins import is_stand_in
from newsfinder.store import links
from newsfinder.urls import clean_url

POLLS_SAMPLE_EVERY = timedelta(hours=6)
BELIEVED_REMOVALS = 3  # beyond these, the loss of half the stories is checked against their pages


class ApiList:
    """`Source.fully_read_at` is when a page last bore out its text."""

    def __init__(self, revisits: Revisits, source: Source, *, harvests: bool) -> None:
        self.revisits, self.harvest, self.source, self.harvests = revisits, revisits.harvest, source, harvests
        self.visit, self.window = revisits.visit, revisits.window
        self.wants_text = self.visit.options.text and not self.harvest.needs_pages
        self.pages = 1  # of the list
        self._is_one_of_several = sum(each.kind == "api" for each in self.visit.state.sources) > 1
        self._is_borne_out = source.fully_read_at is not None

    async def read(self) -> AsyncIterator[Reading]:
        """Whole stories the first time. After that an index, and then only the stories that are new or changed."""
        visit, window, source = self.visit, self.window, self.source
        known = links.to_revisit(visit.store, visit.station.key, window.start, Verdict.STORY, Verdict.HEADLINE)
        known = [seen for seen in known if seen.dated and not window.is_late(seen.dated)]
        if not self.harvests:
            readings = self._first_page()
        else:
            readings = self._changes(known) if any(seen.listed_by == source.url for seen in known) else self._whole()
        newest = None
        async for reading in readings:
            if reading.newest and (not newest or reading.newest > newest):
                newest, source.pace = reading.newest, reading.pace
            reading.reach = reading.oldest  # nothing is pinned here
            yield reading
        source.read_at, source.newest = window.now, newest
        yield Reading(reach=None if visit.output.full else window.start)

    async def _first_page(self) -> AsyncIterator[Reading]:
        yield self._sorted((await self._get(api.INDEX, 1)).links)

    async def _whole(self) -> AsyncIterator[Reading]:
        number = 0
        async for posts in self._pages(self._fields):
            # A first visit makes about eight requests, whatever its lists' length.
            if (number := number + 1) == 1:
                samples = 1 if self._is_one_of_several or self.pages == 2 else 3
            else:
                samples = self.pages > 2 or not self._is_one_of_several
            yield await self._checked(posts, samples)

    async def _changes(self, known: list[Seen]) -> AsyncIterator[Reading]:
        index, listed = list[Link](), set[str | None]()
        async for posts in self._pages(api.INDEX):
            index += posts.links
            listed |= {link.guid for link in (*posts.links, *posts.protected)}
        reading = self._sorted(index)
        wanted = {lead.link.guid: lead for lead in reading.sure if self.harvest.wants(lead, self.source)}
        has_new = any(not self.harvest.memory.recall(lead.link) for lead in wanted.values())
        for lead in reading.edited:
            if (
                (seen := self.harvest.memory.recall(lead.link))
                and seen.story_id
                and self.harvest.wants(lead, self.source)
            ):
                wanted[lead.link.guid] = lead
        reading.sure, reading.edited = [lead for lead in reading.sure if lead.link.guid not in wanted], []
        yield reading

        own = [seen for seen in known if seen.listed_by == self.source.url]
        missing = {seen.guid: seen for seen in own if seen.guid and seen.guid not in listed}
        ids, samples = [api.post_id(guid) for guid in (*wanted, *missing)], self._samples_due(has_new=has_new)
        for at in range(0, len(ids), api.PAGE_SIZE):
            if self.visit.output.full:
                return
            posts = await self._get(self._fields | {"include": ",".join(ids[at : at + api.PAGE_SIZE])}, 1)
            given = {link.guid for link in (*posts.links, *posts.protected)}
            missing = {guid: seen for guid, seen in missing.items() if guid not in given}
            if wanted.keys() & {f"post {id}" for id in ids[at : at + api.PAGE_SIZE]} - given:
                raise Gone("its API leaves out stories that it lists")
            yield await self._checked(posts, samples)
        if len(missing) > max(BELIEVED_REMOVALS, len(own) / 2) or not listed:
            self.revisits.suspects += missing.values()
        else:
            for seen in missing.values():
                self.revisits.remove(seen)

    def _samples_due(self, *, has_new: bool) -> int:
        """A site may put up a paywall any day."""
        if not (last := self.source.fully_read_at):
            return 2
        if self.visit.is_poll:
            return self.window.now - last > POLLS_SAMPLE_EVERY
        return has_new or (self.pages == 1 and not self._is_one_of_several)

    @property
    def _fields(self) -> dict[str, str]:
        return api.STORIES if self.wants_text and not self.source.needs_pages else api.HEADLINES

    async def _pages(self, fields: Mapping[str, str]) -> AsyncIterator[api.Posts]:
        window, passed = self.window, set[str | None]()
        dates = api.between(None if window.lifted else window.start, window.end)
        for number in count(1):
            try:
                posts = await self._get({**fields, **dates}, number)
            except Gone as error:
                if error.status == 400 and number > self.pages:  # what it answers past the last page
                    return
                raise
            guids = {link.guid for link in (*posts.links, *posts.protected)}
            if guids and guids <= passed:
                raise Gone("its API gives one page again and again")
            passed |= guids
            yield posts
            is_old = all(link.published and window.is_old(link.published) for link in posts.links[-3:] or [Link("")])
            if not guids or is_old or number == self.pages or self.visit.output.full:
                return

    async def _get(self, parameters: Mapping[str, str], number: int) -> api.Posts:
        paging = {"per_page": api.PAGE_SIZE} | ({"page": number} if number > 1 else {})
        response = (await self.visit.get(api.with_query(self.source.url, {**paging, **parameters}))).response
        try:
            posts = api.read_posts(response.body, response.url)
        except ValueError as error:
            raise Gone(str(error)) from error
        if "include" not in parameters:
            total = header(response, "X-WP-TotalPages") or ""
            self.pages = int(total[:9]) if total.isdecimal() else 0  # 0: it is read until it ends
        self.harvest.protected |= {clean_url(link.url) or "" for link in posts.protected}
        return posts

    def _sorted(self, entries: Sequence[Link]) -> Reading:
        return leads.sort_feed(entries, self.window, self.visit.is_own)

    async def _checked(self, posts: api.Posts, samples: int) -> Reading:
        reading, source = self._sorted(posts.links), self.source
        wanted = [lead.link for lead in (*reading.sure, *reading.edited) if self.harvest.wants(lead, source)]
        if self.wants_text and not source.needs_pages:
            for link in api_checks.samples(wanted, posts.marked, self.visit.peeked_entries())[
                : samples or not self._is_borne_out
            ]:
                self._is_borne_out = await self._is_shown(link)
                if not self._is_borne_out:
                    break
                source.fully_read_at = self.window.now
        if self.visit.options.text and (source.needs_pages or not self._is_borne_out):
            for link in posts.links:
                link.content = link.summary = None
        return reading

    async def _is_shown(self, link: Link) -> bool:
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
            or api_checks.differs_from_page(from_feed(link, whole=True), story, shown)
        )
        return not self.source.needs_pages
