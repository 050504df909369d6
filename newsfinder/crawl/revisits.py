"""The end of a visit: pages that failed before are tried again, stored stories are checked, and failures are judged."""

from collections import Counter
from dataclasses import replace
from datetime import timedelta

from newsfinder import clock
from newsfinder.crawl.decisions import seen_links
from newsfinder.crawl.decisions.leads import Lead, Reading
from newsfinder.crawl.decisions.seen_links import Seen, Verdict
from newsfinder.crawl.decisions.state import Source
from newsfinder.crawl.harvest import Failure, Harvest
from newsfinder.crawl.page_failures import WHOLE_SITE
from newsfinder.extract.article import read_article
from newsfinder.heuristics.url_rank import rank_url
from newsfinder.items import Link
from newsfinder.middlewares.failures import CutShort, Disallowed, FetchError, Gone, Refused
from newsfinder.middlewares.pages import page_of
from newsfinder.newsroom.rules.stand_ins import has_headline
from newsfinder.store import links, stories
from newsfinder.urls import url_key

RECHECKS_A_POLL = 20
_SLACK = timedelta(days=1)  # by which a poll may come after a story's last recheck was due


class Revisits:
    def __init__(self, harvest: Harvest) -> None:
        self.harvest, self.visit, self.window = harvest, harvest.visit, harvest.window
        self.store, self.site = self.visit.store, self.visit.station.key
        self.suspects: list[Seen] = []  # stories that their source should list, and does not

    def compare(self, feed: Source, reading: Reading) -> None:
        """A story that has left a feed while older ones stay may have been deleted."""
        if reading.reach and not self.window.end and not self.visit.output.full:
            since = max(reading.reach + seen_links.A_MOMENT, self.window.start)
            for seen in links.to_revisit(self.store, self.site, since, Verdict.STORY, Verdict.HEADLINE):
                is_listed = seen.url in reading.addresses or seen.story_id in self.harvest.met
                if seen.dated and seen.listed_by == feed.url and not is_listed:
                    self.suspects.append(seen)

    def remove(self, seen: Seen) -> None:
        now = clock.now()
        self.visit.crawl.intake.remove(seen.story_id or "", now)
        self.harvest.memory.put(seen.url or "", replace(seen, verdict=Verdict.REMOVED, seen_at=now))

    async def remove_unlisted(self, missing: list[Seen], looks: int) -> None:
        """For stories that an API has dropped. It may only be hiding them, so the pages of the first `looks` are asked.

        The pages of the others are asked by the next visit, or at once if one of these turns out to be there.
        """
        for number, seen in enumerate(missing):
            if number >= looks:
                self.remove(replace(seen, tries=0))
            elif await self._has_page(seen):
                self.harvest.memory.put(seen.url or "", replace(seen, listed_by=None))
                looks = len(missing)
            else:
                self.remove(replace(seen, tries=seen_links.TRIES_FOR_GONE))

    async def _has_page(self, seen: Seen) -> bool:
        """Many sites send a deleted story's address to their homepage, so it must show the story's headline."""
        stored = stories.entry(self.store, seen.story_id or "")
        try:
            page = page_of((await self.visit.get(seen.url or "")).response)
        except CutShort:
            raise
        except FetchError as error:
            return not isinstance(error, Gone)
        return stored is not None and has_headline(read_article(page), Link(seen.url or ""), stored.article.title or "")

    async def run(self) -> None:
        await self._retry()
        for seen in self.suspects:  # once is enough
            self.harvest.memory.put(seen.url or "", unlisted := replace(seen, listed_by=None))
            await self._ask(unlisted)
        if self.visit.is_poll and self.visit.options.text:
            for seen in self._due_for_recheck():
                await self._ask(seen)

    async def _retry(self) -> None:
        """Those that have failed least often come first, so that a few broken pages cannot keep the others waiting."""
        harvest, apis = self.harvest, {source.url for source in self.visit.state.sources if source.kind == "api"}
        listed = [(harvest.memory.recall(lead.link), lead, source) for lead, source in harvest.deferred.values()]
        for seen, lead, source in sorted(listed, key=lambda each: each[0].tries if each[0] else 0):
            if not self.visit.output.full:
                await harvest.fetch(lead, source, seen)
        verdicts = (Verdict.FAILED, Verdict.REMOVED, *[Verdict.HEADLINE] * self.visit.options.text)
        for seen in sorted(
            links.to_revisit(self.store, self.site, self.window.start, *verdicts), key=lambda s: s.tries
        ):
            is_told = seen.verdict is Verdict.REMOVED and seen.listed_by in apis and seen.tries  # should it come back
            is_open = not is_told and seen.tries < seen_links.MOST_TRIES and not self.window.is_late(seen.dated)
            if is_open and harvest.is_due(seen) and not self.visit.target.far:
                await self._ask(seen)

    def _due_for_recheck(self) -> list[Seen]:
        """An API tells of corrections and removals. A sitemap with dates tells of corrections, so one look will do."""
        sources, now = [each for each in self.visit.state.sources if not each.failures], self.window.now
        apis = {source.url for source in sources if source.kind == "api"}
        has_dates = any(source.kind == "sitemap" and source.newest for source in sources)
        ages = seen_links.RECHECK_AGES[1:2] if has_dates else seen_links.RECHECK_AGES
        recent = links.to_revisit(self.store, self.site, now - ages[-1] - _SLACK, Verdict.STORY)
        due = (seen for seen in recent if seen.listed_by not in apis and seen_links.is_due_for_recheck(seen, now, ages))
        return list(due)[:RECHECKS_A_POLL]

    async def _ask(self, seen: Seen) -> None:
        visit, url = self.visit, seen.url or ""
        if seen.seen_at >= self.window.now or visit.output.full or not self.harvest.pages.may_fetch:
            return
        stored = stories.entry(self.store, seen.story_id) if seen.story_id else None
        lead = Lead(Link(url), rank_url(url), (stored and stored.article.title) or "", vouched=bool(seen.dated))
        source = next((each for each in visit.state.sources if each.url == seen.listed_by), None)
        source = source or Source(visit.station.url, "link")
        await self.harvest.fetch(lead, source, seen, recheck=seen.verdict is Verdict.STORY)

    async def judge_failures(self) -> None:
        """A page is gone only if the site's other pages work. Any other failure is tried again, and named."""
        harvest, visit = self.harvest, self.visit
        pages, reasons = harvest.pages, Counter[str]()
        failures, harvest.failures = harvest.failures, []
        may_be_removed = any(_is_not_found(each) and each.seen.verdict is Verdict.HEADLINE for each in failures)
        if may_be_removed and not pages.successes:
            await self._try_another_page(failures)
        for failure in failures:
            seen, link, error = failure.seen, failure.lead.link, failure.error
            is_gone = isinstance(error, Gone) and not pages.is_whole_site
            is_gone &= not seen_links.may_yet_appear(link, self.window.now)
            if not pages.is_whole_site:
                may_return = visit.is_poll and seen.verdict is Verdict.REMOVED  # so its waits grow step by step
                seen.tries += seen_links.TRIES_FOR_GONE if is_gone and not may_return else 1
                harvest.memory.put(link.url, seen)
            if seen.verdict is Verdict.REMOVED or isinstance(error, Disallowed):
                continue
            if is_gone and _is_not_found(failure) and seen.story_id and pages.successes:
                self.remove(seen)
                continue
            if pages.is_whole_site and seen.verdict is Verdict.FAILED and link.title and link.published:
                await harvest.submit(visit.origin(failure.lead, failure.source), replace(seen, tries=seen.tries or 1))
            elif pages.is_whole_site and seen.verdict is Verdict.FAILED:
                harvest.has_lost_links = True
            if not is_gone or link.title or failure.lead.vouched:
                reasons[str(error)] += 1
            if not is_gone and not isinstance(error, Refused) and harvest.is_due(seen):
                visit.complete = False
        if reasons and pages.may_fetch:
            count = reasons.total()
            visit.note(f"{count} page{'s' * (count > 1)} failed ({reasons.most_common()[0][0]})")

    async def _try_another_page(self, failures: list[Failure]) -> None:
        failed = {url_key(failure.lead.link.url) for failure in failures}
        since = self.window.now - seen_links.RECHECK_AGES[-1] - _SLACK
        others = (seen.url or "" for seen in links.to_revisit(self.store, self.site, since, Verdict.STORY))
        other = next((url for url in others if url_key(url) not in failed), None)
        if not other and self.harvest.pages.is_whole_site:  # a homepage often works while the stories' pages do not
            return
        try:
            await self.visit.get(other or self.visit.station.url)
        except FetchError:
            self.harvest.pages.count += WHOLE_SITE
        else:
            self.harvest.pages.succeeded()


def _is_not_found(failure: Failure) -> bool:
    return isinstance(failure.error, Gone) and failure.error.status in (404, 410)
