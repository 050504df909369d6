"""A date that was never set costs no story."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest
from pytest_twisted import ensureDeferred


@pytest.mark.parametrize("full_text", [False, True])
@ensureDeferred
async def test_a_story_with_a_placeholder_in_its_feed_and_page_comes_undated(website, crawl, full_text):
    site = website().with_feed()
    fresh = site.fill(fresh=4)
    unset = {story.path: datetime(year, 1, 1, tzinfo=UTC) for story, year in zip(fresh, (1, 1970, 9999), strict=False)}
    shown = [replace(story, published=unset.get(story.path, story.published)) for story in site.newest()]
    site.routes["/feed/"] = site.rss(shown, full_text=full_text)
    site.routes.update({story.path: story.html(site.origin) for story in shown})
    result = await crawl(site)
    expected = {story.title: None if story.path in unset else story.published for story in fresh}
    assert {article.title: article.published for article in result.articles} == expected
