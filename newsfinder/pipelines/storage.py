"""Stores the story, and with that has the newsroom accept, tag, place and group it."""

from newsfinder import clock
from newsfinder.crawl.candidate import Candidate
from newsfinder.crawl.decisions.novelty import Verdict
from newsfinder.pipelines.stage import Stage


class Storage(Stage):
    def process(self, candidate: Candidate) -> None:
        visit, source, article = candidate.visit, candidate.source, candidate.story
        receipt = visit.crawl.intake.receive(
            article,
            visit.station,
            feed_url=source.url if source.kind == "feed" else None,
            since=visit.window.start if visit.options.days or visit.window.lifted else None,
            now=clock.now(),
        )
        if receipt.outcome == "suppressed":
            self.drop(candidate, "suppressed", Verdict.STORY)
        candidate.verdict = Verdict.STORY if candidate.page or not article.partial else Verdict.HEADLINE
        candidate.is_new = receipt.outcome == "new"
        self.crawler.stats.inc_value(f"stored/{receipt.outcome}")
