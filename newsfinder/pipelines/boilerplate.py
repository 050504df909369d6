"""Takes out the paragraphs that recur across a station's stories, such as an appeal or a disclaimer."""

from newsfinder.crawl.candidate import Candidate, Origin
from newsfinder.newsroom.boilerplate import remove_boilerplate
from newsfinder.pipelines.stage import Stage


class Boilerplate(Stage):
    def process(self, story: Candidate, origin: Origin) -> None:
        if remove_boilerplate(self.crawl.intake, origin.station.key, story, origin.story_id):
            self.crawler.stats.inc_value("boilerplate_removed")
