"""The verdict: drops pages that are no articles, by the heuristics' values and the site's condition."""

from newsfinder.crawl.candidate import Candidate, Origin
from newsfinder.crawl.decisions.seen_links import Verdict
from newsfinder.heuristics.verdict import judge
from newsfinder.pipelines.heuristic_stage import context_of
from newsfinder.pipelines.stage import Stage


class Heuristics(Stage):
    def process(self, story: Candidate, origin: Origin) -> None:
        if origin.page is None or origin.named:
            return
        if origin.is_own(origin.lead.link.url) and not origin.is_own(origin.page.url):
            self.drop(origin, "led to another site", Verdict.OTHER)
        verdict = judge(origin.page, context_of(origin), origin.rules.heuristics, origin.heuristics)
        origin.heuristics = verdict.values
        if not verdict.is_article:
            self.drop(origin, f"heuristics/{'+'.join(verdict.failed) or 'condition'}", Verdict.OTHER)
