"""How much does the address look like a story's? Links are also ranked so before they are fetched."""

from newsfinder.pipelines.heuristic_stage import HeuristicStage


class UrlRank(HeuristicStage):
    name = "url_rank"
