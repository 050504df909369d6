"""Stations that are dead, parked, moved, doubled or slow."""

import threading
from datetime import UTC, datetime, timedelta

import pytest
from pytest_twisted import ensureDeferred

from newsfinder import clock, paths
from newsfinder.crawl.decisions import health
from newsfinder.stations import layers
from newsfinder.store import sites
from newsfinder.urls import site_key
from tests.website import document, stations_file

NOW = datetime(2030, 1, 1, tzinfo=UTC)


def move(old, new):
    old.reply = lambda path: (301, {"Location": new.origin + path}, b"")


@ensureDeferred
async def test_each_silent_station_has_its_reason(website, crawl):
    quiet, parked, closed, hanging, dead = (website() for _ in range(5))
    quiet.with_feed().fill(fresh=0)
    parked.routes["/"] = document("harbortimes.com is for sale", '<a href="/cheap-loans-for-you-today/">Loans</a>')
    closed.reply = lambda path: (403, {}, b"No")
    released = threading.Event()
    hanging.routes["/robots.txt"] = lambda: str(released.wait(30))
    dead.close()
    result = await crawl(quiet, parked, closed, hanging, dead, settings={"DOWNLOAD_TIMEOUT": 3})
    released.set()
    assert {report.station.name: report.note for report in result.reports} == {
        "Station 1": "nothing fresh",
        "Station 2": "parked (the domain is for sale or suspended)",
        "Station 3": "refused (HTTP 403)",
        "Station 4": "dead (no answer)",
        "Station 5": "dead (connection refused)",
    }
    assert parked.asked == ["/robots.txt", "/"]


@ensureDeferred
async def test_a_moved_station_takes_its_new_address(website, crawl):
    old, new = website(), website().with_feed()
    move(old, new)
    fresh = new.fill()
    result = await crawl(old)
    assert result.urls == new.urls(fresh)
    assert result.notes == [f"moved to {site_key(new.url)}"]
    assert result.articles[0].station_url == new.url
    old.hits.clear()
    assert (await crawl(old)).urls == new.urls(fresh)
    assert not old.hits


@ensureDeferred
async def test_a_move_is_noticed_by_a_known_feed(website, crawl):
    old, new = website().with_feed(), website().with_feed()
    old.fill()
    await crawl(old)
    move(old, new)
    story = new.publish(hours_ago=0)
    assert (await crawl(old, only_new="true")).urls == new.urls([story])


@ensureDeferred
async def test_two_entries_for_one_site_are_crawled_once(website, crawl):
    alias, site = website(), website().with_feed()
    move(alias, site)
    fresh = site.fill()
    result = await crawl(alias, site)
    assert result.urls == site.urls(fresh)
    assert site.asked.count("/feed/") == 1
    assert len((await crawl(alias, site)).reports) == 1


@ensureDeferred
async def test_a_failing_station_is_asked_ever_more_rarely_and_comes_back(website, crawl, monkeypatch):
    site = website().with_feed()
    fresh, home = site.fill(), site.routes["/"]
    site.routes["/"] = document("This domain is for sale", "")
    for _ in range(3):
        result = await crawl(site)
    assert site.asked.count("/") == 2
    assert "next try" in result.notes[0]
    site.routes["/"] = home
    monkeypatch.setattr(clock, "now", lambda: datetime.now(UTC) + timedelta(hours=2))
    assert (await crawl(site)).urls == site.urls(fresh)


@ensureDeferred
async def test_an_outage_marks_nobody_and_the_store_still_answers(website, crawl, store):
    one, two = website().with_feed(), website().with_feed()
    fresh = one.urls(one.fill()) | two.urls(two.fill())
    await crawl(one, two)
    one.close()
    two.close()
    result = await crawl(one, two)
    assert all(report.unreachable for report in result.reports)
    assert result.urls == fresh
    assert {(state.status, state.failures) for state in sites.every(store)} == {("ok", 0)}


@ensureDeferred
async def test_a_site_that_needs_a_browser_is_named(website, crawl):
    site = website()
    site.routes["/"] = document("Loading", '<div id="root"></div><script src="/app.js"></script>')
    assert "needs a browser" in (await crawl(site)).notes[0]


@ensureDeferred
async def test_discover_stores_the_sources_and_fetches_no_story(website, crawl, store):
    site = website().with_feed().with_sitemap()
    fresh = site.fill()
    assert (await crawl(site, spider="discover")).notes == ["feed, sitemap, homepage"]
    assert not [path for path in site.asked if path.startswith("/news/")]
    site.hits.clear()
    assert (await crawl(site)).urls == site.urls(fresh)
    assert "/" not in site.asked


def test_the_wait_grows_to_a_cap():
    waits = [health.retry_at(failures, None, NOW) - NOW for failures in (1, 2, 3, 500)]
    assert waits == [timedelta(0), timedelta(hours=1), timedelta(hours=3), timedelta(days=30)]
    assert health.retry_at(500, NOW - timedelta(days=1), NOW) == NOW + timedelta(hours=1)


@pytest.mark.parametrize(
    ("listed", "landed", "address"),
    [
        ("http://a.example/", "https://www.a.example/frontpage/today?x=1", "https://www.a.example/"),
        ("http://a.example/", "https://b.example/news/", "https://b.example/"),
        ("http://a.example/", "https://chain.example/tacoma/", "https://chain.example/tacoma/"),
        ("http://a.example/tacoma", "https://a.example/tacoma/", "https://a.example/tacoma/"),
    ],
)
def test_the_address_after_a_redirect(listed, landed, address):
    assert health.address_after(listed, landed) == address


@ensureDeferred
async def test_a_silent_listed_site_is_asked_twice_in_all(website, crawl, monkeypatch, tmp_path):
    proxy, released = website(), threading.Event()
    proxy.reply = lambda _: released.wait(30)
    monkeypatch.setattr(proxy.server.RequestHandlerClass, "do_CONNECT", lambda self: self.do_GET(), raising=False)
    monkeypatch.setenv("http_proxy", proxy.origin)
    monkeypatch.setenv("https_proxy", proxy.origin)
    listed, shipped = stations_file(tmp_path / "shipped.csv", "https://harbor.example/"), paths.shipped
    monkeypatch.setattr(paths, "shipped", lambda name: listed if name.endswith(".csv") else shipped(name))
    monkeypatch.setattr(layers, "load_public", lambda *_: None)
    result = await crawl(place="Seattle, WA", settings={"DOWNLOAD_TIMEOUT": 3})
    released.set()
    assert result.notes == ["dead (no answer)"]
    assert proxy.asked == ["harbor.example:443", "http://harbor.example/robots.txt"]
