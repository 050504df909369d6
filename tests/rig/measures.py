"""The trials that the tests and the benchmark share."""

from datetime import timedelta

from tests.rig.score import score

MOST_COLD_REQUESTS = 8
MOST_NEXT_REQUESTS = 3


def crawl_and_score(reader, days):
    """A crawl of the last days: the run, and its score."""
    site = reader.site
    run = reader.crawl(days=days)
    result = score(run.lines, site.stories(), run.started - timedelta(days=days), run.started, site.setup.unshown)
    if site.setup.api_is_forbidden:
        asked = [request for request in run.requests if "/wp-json" in request or "rest_route" in request]
        result.faults += [f"asked an API that is not advertised, or that robots.txt forbids: {each}" for each in asked]
    return run, result
