"""What the next run makes of an editor's corrections, deletions and new addresses."""

from datetime import datetime

import pytest

from tests.rig.measures import CORRECTION, MOST_NEXT_REQUESTS, crawl_after_edits, crawl_and_score, ordinary_stories


@pytest.mark.parametrize("days", [2, 30])
@pytest.mark.parametrize("setup", ["stock", "block-plain", "own-type"])
def test_corrections_and_deletions_are_found_in_the_feed_and_beyond_it(reader, days):
    run, found, faults = crawl_after_edits(reader, days)
    assert [edit for edit, is_found in found.items() if not is_found] == []
    assert faults == []
    assert len(run.requests) <= MOST_NEXT_REQUESTS + bool(reader.site.setup.own_type), run.requests


@pytest.mark.parametrize("setup", ["hugo"])
def test_a_correction_beyond_the_feed_is_found_by_its_lastmod(reader):
    story = ordinary_stories(reader.site)[20]
    reader.crawl(days=2)
    reader.site.correct(story.key, CORRECTION)
    run = reader.crawl(days=2)
    line = run.line_of(story)
    assert line["text"].endswith(CORRECTION)
    assert datetime.fromisoformat(line["modified"]) > story.published
    assert len(run.requests) <= 8, run.requests


@pytest.mark.parametrize("setup", ["paywall", "paywall-some"])
def test_a_correction_is_no_way_around_the_paywall(reader):
    story = [story for story in reader.site.stories() if story.withheld and not story.case][3]
    reader.crawl(days=2)
    reader.site.correct(story.key, CORRECTION)
    for run in (reader.crawl(days=2), reader.export()):
        line = run.line_of(story)
        assert (line["partial"], line["paywalled"]) == (True, True)
        assert CORRECTION not in line["text"]
        assert story.withheld[0][-40:] not in line["text"]


@pytest.mark.parametrize("setup", ["stock"])
def test_a_deleted_post_comes_back(reader):
    story = ordinary_stories(reader.site)[20]
    first = reader.crawl(days=2).line_of(story)
    reader.site.delete(story.key)
    assert reader.crawl(days=2).line_of(story) is None
    assert reader.export().line_of(story)["removed"]

    reader.site.undelete(story.key)
    line = reader.crawl(days=2).line_of(story)
    assert (line["id"], line["removed"], line["text"]) == (first["id"], None, first["text"])
    assert reader.export().line_of(story)["removed"] is None


@pytest.mark.parametrize("setup", ["stock", "feed-only"])
def test_a_changed_slug_is_the_same_story(reader):
    story = ordinary_stories(reader.site)[1]
    first = reader.crawl(days=2)
    reader.site.reslug(story.key, "a-better-address")
    moved = next(each for each in reader.site.stories() if each.key == story.key)
    assert moved.url.endswith("/a-better-address/")

    for run in (reader.crawl(days=2), reader.export()):
        lines = [line for line in run.lines if line["url"] in (story.url, moved.url)]
        assert [(line["id"], line["removed"]) for line in lines] == [(first.line_of(story)["id"], None)]


@pytest.mark.parametrize("setup", ["stock"])
def test_an_api_that_closes_removes_no_story(reader):
    first = reader.crawl(days=2)
    reader.site.change(api="closed")
    assert {line["id"] for line in reader.crawl(days=2).lines} == {line["id"] for line in first.lines}
    assert [line["url"] for line in reader.export().lines if line["removed"]] == []


@pytest.mark.parametrize("setup", ["stock", "plain-feed", "pages-only"])
def test_a_longer_window_after_a_shorter_is_whole(reader):
    reader.crawl(days=2)
    run, score = crawl_and_score(reader, 30, cold=False)
    assert not score.shortfalls(), "\n".join([*score.details(), run.messages])
