"""Stores the story, and with that has the newsroom accept, tag, place and group it."""

from newsfinder import clock
from newsfinder.crawl.candidate import Candidate, Origin
from newsfinder.crawl.decisions.seen_links import Verdict
from newsfinder.pipelines.stage import Stage


class Storage(Stage):
    def process(self, story: Candidate, origin: Origin) -> None:
        article, source, window = story.article(), origin.source, origin.window
        options = self.crawl.plan.options
        receipt = self.crawl.intake.receive(
            article,
            origin.station,
            feed_url=source.url if source.kind == "feed" else None,
            since=window.start if options.days or options.since or window.lifted else None,
            now=clock.now(),
            read_back=False,  # the next stage does
        )
        story.id = origin.story_id = article.id
        if receipt.outcome == "suppressed":
            self.drop(origin, "suppressed", Verdict.STORY)
        origin.verdict = Verdict.STORY if origin.page or not story.partial else Verdict.HEADLINE
        origin.is_new = receipt.outcome == "new"
        self.crawler.stats.inc_value(f"stored/{receipt.outcome}")
