"""Which of a station's stored stories a run emits. Each line comes from the store, new or not, and comes once."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from itertools import count

from newsfinder import clock
from newsfinder.crawl.plan import Plan, Target
from newsfinder.items import Article
from newsfinder.publish.export import Dates
from newsfinder.store import Store, links, stories

_numbers = count()


class Output:
    def __init__(self, store: Store, plan: Plan, target: Target, start: datetime, *, emits: bool) -> None:
        self.store, self.target, self.options, self.emits = store, target, plan.options, emits
        self.query = replace(plan.query(start), until=self.options.window_end(clock.now(), None))
        self._dates = Dates(self.options.since, self.options.until)
        if target.far and not self.query.about:
            self.query = replace(self.query, about=plan.area)
        if target.pages:  # asked for by address, whatever their kind
            self.query = replace(self.query, kinds=None)
        self.number, self.count = next(_numbers), 0
        self.given_by: str | None = None  # another station, under which one of its stories was emitted
        self.ids: set[str] = set()  # of the stories that it has emitted

    @property
    def full(self) -> bool:
        return self.options.limit is not None and self.count >= self.options.limit

    def line(self, story_id: str, *, is_new: bool) -> Article | None:
        """The story, if it is to be emitted now."""
        if not self.emits:
            self.count += is_new
        elif story_id not in self.ids and (is_new or not self.options.only_new):
            found = stories.select(self.store, replace(self.query, ids=[story_id]))
            return next(filter(self._admit, found), None)
        return None

    def rest(self, station_keys: set[str]) -> Iterator[Article]:
        """What the store holds of the window, and this run has not come across."""
        if self.options.only_new or not self.emits or self.target.pages:
            return
        for article in stories.select(self.store, replace(self.query, station_keys=station_keys), without=self.ids):
            if self.full:
                break
            if self._admit(article):
                yield article

    def _admit(self, article: Article) -> bool:
        if self.full or not self.target.rules.dates.keeps(article.published, day_only=article.date_precision == "day"):
            return False
        if not self._dates.admits(article):
            return False
        if not links.note_emitted(self.store, article.id or ""):
            self.given_by = article.station if article.station != self.target.station.name else self.given_by
            return False
        if self.target.station.distance_miles is not None:  # a station may have several points: this is the nearest
            article.distance_miles = round(self.target.station.distance_miles, 1)
        article.partial |= article.text is None
        self.count += 1
        self.ids.add(article.id or "")
        return True
