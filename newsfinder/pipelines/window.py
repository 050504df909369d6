"""Drops stories from outside the crawl's window, or the site's date filter."""

from newsfinder.crawl.candidate import Candidate
from newsfinder.crawl.decisions.novelty import Verdict
from newsfinder.pipelines.stage import Stage


class DateWindow(Stage):
    def process(self, candidate: Candidate) -> None:
        visit, article = candidate.visit, candidate.story
        day_only = article.date_precision == "day"
        if not visit.rules.dates.keeps(article.published, day_only=day_only):
            self.drop(candidate, "date filter", Verdict.OTHER)
        if visit.window.lifted or candidate.story_id:  # an edit reaches a stored story at any age
            return
        latest = visit.window.latest(article.published, day_only=day_only)
        if latest and visit.window.is_old(latest):
            self.drop(candidate, "old", Verdict.OLD)
        if not latest and not candidate.lead.vouched:
            self.drop(candidate, "undated", Verdict.OLD)
