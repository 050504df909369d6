"""Lets through what the run was asked for, once, as an Article. The rest stays in the store for other runs."""

from newsfinder.crawl.candidate import Candidate, Origin
from newsfinder.items import Article
from newsfinder.pipelines.stage import Stage


class Selection(Stage):
    def process(self, story: Candidate, origin: Origin) -> Article:
        output = self.crawl.outputs.get(origin.output)
        line = output.line(origin.story_id or "", is_new=origin.is_new) if output else None
        if line is None:
            self.drop(origin, "not asked for")
        return line
