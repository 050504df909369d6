"""The front page: what leads an event, and the order of events."""

from datetime import UTC, datetime, timedelta

from newsfinder import Article
from newsfinder.geo.places import resolve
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


def about(name, place, scope="local", **more):
    return story(name, places=[resolve(place).described(focus=True)], scope=scope, **more)


def reaches(articles, place):
    area = resolve(place)
    found = ranking.front_page(articles, NOW, (area.latitude, area.longitude), area=area)
    return [(headline.article.title, headline.reach) for headline in found]


def test_the_town_leads_its_neighbours_its_region_and_all_that_is_further():
    articles = [
        about("nation", "United States", "national", hours=0),
        about("other region", "Spokane, WA", hours=2),
        about("state", "Washington State", "state"),
        story("recipe", hours=0),
        about("next door", "Auburn, WA"),
        about("own", "Kent, WA", hours=20, miles=15),
    ]
    assert reaches(articles, "Kent, WA") == [
        *[("own", "town"), ("next door", "nearby"), ("recipe", "town")],
        *[("state", "region"), ("nation", "national"), ("other region", "national")],
    ]


def test_a_states_middle_is_no_closer_than_its_edge_and_the_newsroom_on_the_spot_leads():
    articles = [
        about("middle", "Jefferson City, MO", hours=3),
        about("from afar", "Joplin, MO", event="e", miles=5, city="Columbia", state="MO"),
        about("on the spot", "Joplin, MO", event="e", miles=170, city="Joplin", state="MO"),
    ]
    assert reaches(articles, "Missouri") == [("on the spot", "town"), ("middle", "town")]


def test_one_report_that_seems_foreign_does_not_send_a_local_event_abroad():
    articles = [about("abroad", "France", "international", event="e"), story("here", scope="local", event="e")]
    assert reaches(articles, "Columbia, MO") == [("here", "town")]
