"""What the stages of the four heuristics share."""

from typing import ClassVar

from newsfinder.crawl.candidate import Candidate, Origin
from newsfinder.heuristics.page import Context
from newsfinder.heuristics.verdict import measure
from newsfinder.pipelines.stage import Stage


def context_of(origin: Origin) -> Context:
    lead = origin.lead
    listed = lead.is_listed or (origin.source.kind in ("feed", "api") and bool(lead.link.title))
    return Context(origin.station.url, origin.crawler, link_text=lead.text or lead.link.title or "", listed=listed)


class HeuristicStage(Stage):
    """Records one heuristic's value, and drops nothing: the verdict weighs all the values together."""

    name: ClassVar[str]

    def process(self, story: Candidate, origin: Origin) -> None:
        if origin.page and not origin.named:
            value, _ = measure(self.name, origin.page, context_of(origin), origin.rules.heuristics)
            origin.heuristics[self.name] = value
            self.crawler.stats.inc_value(f"heuristics/{self.name}/{f'{value:.1f}' if type(value) is float else value}")
