"""Gives a story the id under which it is stored already, whichever address it has come by."""

from newsfinder.crawl.candidate import Candidate, Origin
from newsfinder.pipelines.stage import Stage
from newsfinder.store import links, stories
from newsfinder.urls import story_id, url_key


class Duplicates(Stage):
    def process(self, story: Candidate, origin: Origin) -> None:
        store = self.crawl.store
        canonical = links.get(store, url_key(story.url))
        known = origin.story_id or (canonical and canonical.story_id)
        if known := known or stories.twin(store, origin.station.key, story):
            self.crawler.stats.inc_value("duplicates")
        story.id = origin.story_id = known or story_id(story.url)
