"""Lets through what the run was asked for, once, as an Article. The rest stays in the store for other runs."""

from newsfinder.crawl.candidate import Candidate
from newsfinder.items import Article
from newsfinder.pipelines.stage import Stage


class Selection(Stage):
    def process(self, candidate: Candidate) -> Article:
        line = candidate.visit.output.line(candidate.story_id or "", is_new=candidate.is_new)
        if line is None:
            self.drop(candidate, "not asked for")
        return line
