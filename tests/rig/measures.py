"""The trials that the tests and the benchmark share."""

from datetime import datetime, timedelta

from tests.rig.posts import month_around
from tests.rig.score import score

MOST_COLD_REQUESTS = 8
MOST_NEXT_REQUESTS = 3
MOST_LATER_STORIES = 15  # of about 190: where a list has no dates, finding the month takes a few pages
CORRECTION = "Correction: An earlier version of this story misspelled the name of the clerk."


def crawl_and_score(reader, days, cold=True):
    """A crawl of the last days: the run, and its score."""
    site = reader.site
    run = reader.crawl(days=days)
    result = score(run.lines, site.stories(), run.started - timedelta(days=days), run.started, site.setup.unshown)
    result.faults += _api_faults(run, site.setup, cold)
    return run, result


def crawl_past_month(reader):
    """A crawl of one month, about five months ago: the run, and its score."""
    site = reader.site
    stories = site.stories()
    start, end = month_around(next(story for story in stories if story.case == "first of its month").published)
    run = reader.crawl(since=f"{start:%Y-%m}", until=f"{start:%Y-%m}")
    result = score(run.lines, stories, start, end, site.setup.unshown)
    result.faults += _api_faults(run, site.setup, cold=True)
    asked = {request.split()[1] for request in run.requests}
    later = [story for story in stories if story.published >= end and story.path in asked]
    if len(later) > MOST_LATER_STORIES:
        result.faults.append(f"fetched {len(later)} stories of later months")
    return run, result


def crawl_after_edits(reader, days):
    """Crawls, edits four stories and crawls again: that run, whether it found each edit, and what else went wrong."""
    site = reader.site
    stories = ordinary_stories(site)
    beyond = 20 if days == 2 else 100  # a feed has ten stories, and one reply of the API a hundred
    corrected = {"correction in the feed": stories[1], "correction beyond it": stories[beyond]}
    deleted = {"deletion in the feed": stories[2], "deletion beyond it": stories[beyond + 1]}
    first = reader.crawl(days=days)
    for story in corrected.values():
        site.correct(story.key, CORRECTION)
    for story in deleted.values():
        site.delete(story.key)
    run, stored = reader.crawl(days=days), reader.export()

    def is_corrected(line):
        modified = line and line["modified"] and datetime.fromisoformat(line["modified"])
        return bool(modified) and modified >= first.started and line["text"].endswith(CORRECTION)

    def is_removed(story):
        line = stored.line_of(story)
        return bool(line and line["removed"]) and not run.line_of(story)

    found = {
        edit: all(is_corrected(each.line_of(story)) for each in (run, stored)) for edit, story in corrected.items()
    }
    found |= {edit: is_removed(story) for edit, story in deleted.items()}
    gone = {story.url for story in deleted.values()}
    kept, given = {line["id"]: line["url"] for line in first.lines}, {line["id"] for line in run.lines}
    faults = [f"lost {url}" for id_, url in kept.items() if id_ not in given and url not in gone]
    faults += [f"new {line['url']}" for line in run.lines if line["id"] not in kept]
    faults += [f"removed {line['url']}" for line in stored.lines if line["removed"] and line["url"] not in gone]
    return run, found, faults


def ordinary_stories(site):
    return [story for story in site.stories() if not story.case]


def _api_faults(run, setup, cold):
    faults = []
    if setup.api_is_forbidden:
        asked = [request for request in run.requests if "/wp-json" in request or "rest_route" in request]
        faults += [f"asked an API that is not advertised, or that robots.txt forbids: {each}" for each in asked]
    if setup.api_is_enough and cold:
        if len(run.requests) > (most := MOST_COLD_REQUESTS + bool(setup.own_type)):  # a second type is a second list
            faults.append(f"made {len(run.requests)} requests, more than {most}")
        if others := sum(line["found_by"] != "api" for line in run.lines):
            faults.append(f"{others} lines were not found by the API")
    return faults
