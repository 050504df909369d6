"""Is the page on the station's own host, and not on a subdomain such as jobs. or shop.?"""

from newsfinder.pipelines.heuristic_stage import HeuristicStage


class Subdomain(HeuristicStage):
    name = "is_not_from_subdomain"
