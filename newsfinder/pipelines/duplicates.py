"""Gives a story the id under which it is stored already, whichever address it has come by."""

from newsfinder.crawl.candidate import Candidate
from newsfinder.pipelines.stage import Stage
from newsfinder.store import links, stories
from newsfinder.urls import story_id, url_key


class Duplicates(Stage):
    def process(self, candidate: Candidate) -> None:
        visit, article = candidate.visit, candidate.story
        canonical = links.get(visit.store, url_key(article.url))
        known = candidate.story_id or (canonical and canonical.story_id)
        if known := known or stories.twin(visit.store, visit.station.key, article):
            self.crawler.stats.inc_value("duplicates")
        article.id = candidate.story_id = known or story_id(article.url)
