"""What editors do while the daemon runs."""

from datetime import timedelta

import pytest
from pytest_twisted import ensureDeferred

from newsfinder import Newsroom, Station
from newsfinder.newsroom import station_repairs
from newsfinder.stations import editing
from newsfinder.stations.health import health
from newsfinder.store import sites


@pytest.fixture
def room(store):
    return Newsroom(store)


@pytest.fixture
def site(world, website):
    return world.fill(website().with_feed())


@ensureDeferred
async def test_a_publisher_and_a_feed_without_a_place_are_polled(world, website, room, site):
    hall, feed_host = world.fill(website()), world.fill(website().with_feed("/town.xml", advertised=False))
    feed_host.routes["/"] = (404, {}, "Not found")
    world.at(lambda: room.publishers.add(hall.url), minutes=5)
    world.at(lambda: room.feeds.add(f"{feed_host.origin}/town.xml"), minutes=5)
    await world.run(site, hours=0.3, lat=47.6, lon=-122.3)
    assert hall.urls(hall.newest(5)) | feed_host.urls(feed_host.stories) <= {story.url for story in world.stories}


@ensureDeferred
async def test_a_removed_publisher_is_polled_no_more(world, website, room, site):
    polls = world.times(site, "/feed/")
    world.at(lambda: room.publishers.remove(site.url), minutes=5)
    world.keep_publishing(site, 10, 5)
    await world.run(site, world.fill(website().with_feed()), hours=1)
    assert (max(polls) < 10, [publisher.name for publisher in room.publishers.all()]) == (True, ["Station 2"])


@pytest.mark.parametrize("has_moved", [False, True])
@ensureDeferred
async def test_a_mended_station_is_polled_at_once(world, website, store, site, has_moved):
    dead = website()
    dead.routes["/"] = (404, {}, "Not found")
    mended = world.fill(website() if has_moved else dead).with_feed()
    station, polls = Station(dead.url, "Station 2"), world.times(mended, "/feed/")

    def mend():
        assert sites.load(store, station.key).retry_at > world.now + timedelta(minutes=20)
        if has_moved:
            station_repairs.change_address(store, station, mended.url)
        else:
            dead.routes["/"] = site.routes["/"]
            editing.retry(store, station.key)

    world.at(mend, minutes=21)
    await world.run(site, dead, hours=0.5)
    assert 21 <= min(polls) <= 25
    world.assert_has(site, mended)


@ensureDeferred
async def test_a_screened_feed_keeps_the_stories_that_the_main_feed_lists_too(world, room, site):
    letters = []
    site.routes["/letters/feed"] = lambda: site.rss(letters)
    world.at(lambda: room.feeds.add(f"{site.origin}/letters/feed", policy="SUGGEST"), minutes=5)
    world.at(lambda: letters.append(site.publish("Dear editor", at=world.now)), minutes=20)
    world.at(lambda: site.publish("Ferry returns", at=world.now), minutes=20)
    await world.run(site, hours=1)
    assert [entry.article.title for entry in room.stories.inbox()] == ["Dear editor"]
    world.assert_has(site)


@ensureDeferred
async def test_health_says_that_a_feed_answers_404(world, room, store, site):
    world.at(lambda: room.feeds.add(f"{site.origin}/gone.xml"), minutes=5)
    await world.run(site, hours=0.3)
    (report,) = health(store, [Station(site.url)], world.now)
    assert (report.state, "gone.xml" in report.reason, "404" in report.reason) == ("failing", True, True)


@ensureDeferred
async def test_health_says_so_when_the_only_source_that_crawls_found_answers_404(world, store, site):
    site.with_feed(items=20, advertised=False)
    for days in (5, 6, 7):
        site.publish(at=world.start - timedelta(days=days))
    site.on_homepage, feed = 0, site.routes["/feed/"]
    world.at(lambda: site.routes.pop("/feed/"), minutes=5)
    await world.run(site, hours=2.1)
    (report,) = health(store, [Station(site.url)], world.now)
    assert (report.state, "404" in report.reason) == ("failing", True)
    site.routes["/feed/"] = feed
    await world.run(site, hours=3)
    assert health(store, [Station(site.url)], world.now)[0].state == "ok"
