"""What share of the page's headings are links? A list of stories has many."""

from newsfinder.pipelines.heuristic_stage import HeuristicStage


class LinkedHeadlines(HeuristicStage):
    name = "linked_headlines"
