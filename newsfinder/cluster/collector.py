"""The one writer of a fleet's store. A parcel that comes twice changes nothing the second time."""

import asyncio

from newsfinder import clock
from newsfinder.cluster.luggage import Find, Parcel, put_parcel
from newsfinder.newsroom.intake import Intake
from newsfinder.store import Store, links, station_state, stories
from newsfinder.urls import url_key


class Collector:
    def __init__(self, store: Store) -> None:
        self.store, self.intake = store, Intake(store)

    async def collect(self, key: str, parcel: Parcel) -> int:
        """Says how many of its stories were new."""
        new, renamed = 0, {}
        for find in parcel.finds:
            article = find.article
            if known := self._stored_as(find):
                renamed[article.id or ""], article.id = known, known
            now = clock.now()
            receipt = self.intake.receive(article, find.station, feed_url=find.feed_url, since=find.since, now=now)
            new += receipt.outcome == "new"
            await asyncio.sleep(0)
        # Last, as a link that is remembered is not fetched again.
        with self.store.write():
            put_parcel(self.store, key, parcel)
            for old_id, new_id in renamed.items():
                station_state.rename_story(self.store, key, old_id, new_id)
        return new

    def _stored_as(self, find: Find) -> str | None:
        """Another id under which the story is stored. The worker could not know: it has no stories."""
        article = find.article
        if stories.entry(self.store, article.id or ""):
            return None
        seen = links.get(self.store, url_key(article.url))
        return (seen and seen.story_id) or stories.twin(self.store, find.station.key, article)
