"""Does the page say `og:type` "article"?"""

from newsfinder.pipelines.heuristic_stage import HeuristicStage


class OgType(HeuristicStage):
    name = "og_type"
