"""Drops stories from outside the crawl's window, or the site's date filter."""

from newsfinder.crawl.candidate import Candidate, Origin
from newsfinder.crawl.decisions.seen_links import Verdict
from newsfinder.pipelines.stage import Stage


class DateWindow(Stage):
    def process(self, story: Candidate, origin: Origin) -> None:
        window, day_only = origin.window, story.date_precision == "day"
        if not origin.rules.dates.keeps(story.published, day_only=day_only):
            self.drop(origin, "date filter", Verdict.OTHER)
        if window.lifted or origin.story_id:  # an edit reaches a stored story at any age
            return
        latest = window.latest(story.published, day_only=day_only)
        if latest and window.is_old(latest):
            self.drop(origin, "old", Verdict.OLD)
        if window.is_late(story.published):
            self.drop(origin, "late", Verdict.OLD)
        if not latest and (window.end or not origin.lead.vouched):
            self.drop(origin, "undated", Verdict.OLD)
