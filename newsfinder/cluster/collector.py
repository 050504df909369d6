"""Stores what the workers send back. If a batch ran twice, its second result changes nothing."""

import asyncio

from newsfinder import clock
from newsfinder.cluster.state_transfer import FoundStory, StationState, save_station
from newsfinder.crawl.decisions.seen_links import Verdict
from newsfinder.newsroom.boilerplate import remove_boilerplate
from newsfinder.newsroom.intake import Intake
from newsfinder.store import Store, links, station_state, stories
from newsfinder.urls import url_key


class Collector:
    def __init__(self, store: Store) -> None:
        self.store, self.intake = store, Intake(store)

    async def collect(self, key: str, station: StationState) -> int:
        """Says how many of its stories were new."""
        new, renamed = 0, {}
        for found in station.stories:
            article = found.article
            remove_boilerplate(self.intake, found.station.key, article, article.id)
            if known := self._stored_as(found):
                renamed[article.id or ""], article.id = known, known
            receipt = self.intake.receive(
                article, found.station, feed_url=found.feed_url, since=found.since, now=clock.now(), read_back=False
            )
            new += receipt.outcome == "new"
            await asyncio.sleep(0)
        # The links are saved after their stories: a link that is marked as seen is never fetched again.
        with self.store.write():
            save_station(self.store, key, station)
            for old_id, new_id in renamed.items():
                station_state.rename_story(self.store, key, old_id, new_id)
            for seen in filter(None, (links.get(self.store, row[0]) for row in station.links)):
                if seen.verdict is Verdict.REMOVED:
                    self.intake.remove(seen.story_id or "", seen.seen_at)
        return new

    def _stored_as(self, found: FoundStory) -> str | None:
        """Another id under which the story is stored. The worker could not know: it has no stories."""
        article = found.article
        if stories.entry(self.store, article.id or ""):
            return None
        seen = links.get(self.store, url_key(article.url))
        return (seen and seen.story_id) or stories.twin(self.store, found.station.key, article)
