"""Saves the page as it came, where that is asked for."""

from newsfinder import clock
from newsfinder.crawl.candidate import Candidate, Origin
from newsfinder.pipelines.stage import Stage


class RawHtml(Stage):
    def process(self, story: Candidate, origin: Origin) -> None:
        pages = self.crawl.raw_pages
        if pages.enabled and origin.body:
            pages.save(story, origin.body, clock.now())
