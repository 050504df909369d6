"""Drops a page that was served in place of the story, such as "We'll be back soon", so that nothing is made of it."""

from newsfinder.crawl.candidate import Candidate, Origin
from newsfinder.extract.page import Page
from newsfinder.newsroom.rules.stand_ins import is_stand_in
from newsfinder.pipelines.stage import Stage
from newsfinder.store import links, stories
from newsfinder.urls import url_key


class StandIns(Stage):
    def process(self, story: Candidate, origin: Origin) -> None:
        if not (page := origin.page) or not origin.is_expected:
            return
        origin.is_unfinished, lead = page.is_cut_off, origin.lead
        if story.title and story.title in (lead.link.title, lead.text):
            return
        size = sum(len(line.text) for line in page.layout.lines)
        if is_stand_in(story, lead.link, lead.text, size, is_anothers=self._is_anothers(story, page, origin)):
            origin.doubt = "another page came in its place"
            self.drop(origin, "stand-in")

    def _is_anothers(self, story: Candidate, page: Page, origin: Origin) -> bool:
        """A redirect is the site's word that two addresses are one story."""
        store, asked = self.crawl.store, url_key(origin.lead.link.url)
        if story.title in origin.listed:
            return True
        if url_key(page.url) != asked:
            return False
        if url_key(story.url) != asked:
            known = links.get(store, url_key(story.url))
            return story.url in origin.listed or bool(known and known.story_id not in (None, origin.story_id))
        if origin.lead.link.title:  # a feed may list one text twice
            return False
        return stories.twin(store, origin.station.key, story, other_than=origin.story_id) is not None
