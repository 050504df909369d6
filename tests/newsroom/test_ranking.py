"""The front page: what leads an event, and the order of events."""

from datetime import UTC, datetime, timedelta

from newsfinder import Article
from newsfinder.newsroom.rules import ranking

NOW = datetime(2026, 3, 15, 12, tzinfo=UTC)


def story(name, hours=1, miles=1, station=None, **more):
    published = NOW - timedelta(hours=hours)
    return Article(name, title=name, published=published, distance_miles=miles, station_url=station or name, **more)


def titles(articles, **more):
    return [headline.article.title for headline in ranking.front_page(articles, NOW, **more)]


def test_fresh_close_and_widely_carried_stories_come_first():
    articles = [
        story("old", hours=60),
        story("far", miles=25),
        story("plain"),
        story("copy far", miles=9, story="s"),
        story("copy near", story="s"),
        story("agency", syndicated=True),
    ]
    assert titles(articles) == ["copy near", "plain", "far", "old", "agency"]
    assert titles(articles, shares={"plain": 5000})[0] == "plain"


def test_a_date_in_the_future_does_not_head_the_page():
    assert titles([story("tomorrow", hours=-20), story("today")]) == ["today", "tomorrow"]
