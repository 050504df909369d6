"""Saves the page as it came, where that is asked for."""

from newsfinder import clock
from newsfinder.crawl.candidate import Candidate
from newsfinder.pipelines.stage import Stage


class RawHtml(Stage):
    def process(self, candidate: Candidate) -> None:
        pages = candidate.visit.crawl.raw_pages
        if pages.enabled and candidate.body:
            pages.save(candidate.story, candidate.body, clock.now())
