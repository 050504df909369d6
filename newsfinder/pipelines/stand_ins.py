"""Drops a page that was served in place of the story, such as "We'll be back soon", so that nothing is made of it."""

from newsfinder.crawl.candidate import Candidate, Origin
from newsfinder.newsroom.rules.stand_ins import is_stand_in
from newsfinder.pipelines.stage import Stage


class StandIns(Stage):
    def process(self, story: Candidate, origin: Origin) -> None:
        if not (page := origin.page) or not origin.is_expected:
            return
        origin.is_unfinished = page.is_cut_off
        lead, size = origin.lead, sum(len(line.text) for line in page.layout.lines)
        if is_stand_in(story, lead.link, lead.text, origin.headlines, size):
            origin.doubt = "another page came in its place"
            self.drop(origin, "stand-in")
