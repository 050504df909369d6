"""Drops pages that are no articles, by the site's heuristics and condition."""

from newsfinder.crawl.candidate import Candidate
from newsfinder.crawl.decisions.novelty import Verdict
from newsfinder.heuristics.page import Context
from newsfinder.heuristics.verdict import judge
from newsfinder.pipelines.stage import Stage


class Heuristics(Stage):
    def process(self, candidate: Candidate) -> None:
        visit, lead = candidate.visit, candidate.lead
        if candidate.page is None or visit.target.pages:
            return
        context = Context(visit.station.url, crawler=visit.crawler, link_text=lead.text or lead.link.title or "")
        verdict = judge(candidate.page, context, visit.rules.heuristics)
        if not verdict.is_article:
            self.drop(candidate, f"heuristics/{'+'.join(verdict.failed) or 'condition'}", Verdict.OTHER)
