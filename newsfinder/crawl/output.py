"""Which of a station's stored stories a run emits. Each line comes from the store, new or not, and comes once."""

from dataclasses import replace
from datetime import datetime

from newsfinder.crawl.context import Crawl
from newsfinder.crawl.plan import Target
from newsfinder.items import Article
from newsfinder.store import links, stories


class Output:
    def __init__(self, crawl: Crawl, target: Target, start: datetime) -> None:
        self.crawl, self.target, self.options = crawl, target, crawl.plan.options
        self.query = crawl.plan.query(start)
        if target.pages:  # asked for by address, whatever their kind
            self.query = replace(self.query, kinds=None)
        self.count = 0

    @property
    def full(self) -> bool:
        return self.options.limit is not None and self.count >= self.options.limit

    def line(self, story_id: str, *, is_new: bool) -> Article | None:
        """The story, if it is to be emitted now."""
        if not self.crawl.emits:
            self.count += is_new
        elif is_new or not self.options.only_new:
            found = stories.select(self.crawl.store, replace(self.query, ids=[story_id]))
            return next(filter(self._admit, found), None)
        return None

    async def emit_known(self, story_id: str) -> None:
        if article := self.line(story_id, is_new=False):
            await self.crawl.submit(article)

    async def emit_rest(self, station_keys: set[str]) -> None:
        """What the store holds of the window, and this run has not come across."""
        if self.options.only_new or not self.crawl.emits or self.target.pages:
            return
        for article in stories.select(self.crawl.store, replace(self.query, station_keys=station_keys)):
            if self.full:
                break
            if self._admit(article):
                await self.crawl.submit(article)

    def _admit(self, article: Article) -> bool:
        if self.full or not self.target.rules.dates.keeps(article.published, day_only=article.date_precision == "day"):
            return False
        if not links.note_emitted(self.crawl.store, article.id or ""):
            return False
        if self.target.station.distance_miles is not None:  # a station may have several points: this is the nearest
            article.distance_miles = round(self.target.station.distance_miles, 1)
        article.partial |= article.text is None
        self.count += 1
        return True
