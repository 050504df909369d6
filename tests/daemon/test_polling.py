"""The daemon on a controlled clock, against sites on loopback."""

import logging
import threading
import time
from datetime import timedelta
from functools import partial
from itertools import pairwise
from random import Random

from pytest_twisted import ensureDeferred

from newsfinder.crawl.decisions.schedule import Bounds
from newsfinder.newsroom.intake import Intake
from newsfinder.publish import announce
from newsfinder.publish.services import Service
from newsfinder.store import Store, links, sites, watchlist
from newsfinder.store.database import StoreError
from newsfinder.urls import site_key, url_key
from tests.website import document, stations_file


def gaps(times):
    return [round(b - a) for a, b in pairwise(times)]


def go_down(site):
    """Gives the function that brings it back."""
    site.reply = lambda path: (503, {}, b"down")
    return lambda: delattr(site, "reply")


@ensureDeferred
async def test_a_full_pass_and_then_only_the_feed_conditionally(world, website, caplog):
    caplog.set_level(logging.INFO, "newsfinder.daemon")
    site = world.fill(website().with_feed().with_sitemap())
    await world.run(site)
    world.assert_has(site)
    assert [line for line in caplog.messages if "Cycle" in line] == [
        "Cycle: polled=1 new=8 failed=0 watched=0 changed=0 seconds=0.0"
    ]
    site.hits.clear()
    await world.run(site, hours=1)
    assert len(site.hits) >= 3
    assert {(hit.path, hit.status) for hit in site.hits} == {("/feed/", 304)}


@ensureDeferred
async def test_a_restart_repeats_nothing_and_loses_nothing(world, website):
    site = world.fill(website().with_feed())
    await world.run(site)
    site.hits.clear()
    story = site.publish(at=world.now)
    world.skip(minutes=1)
    await world.run(site)
    assert site.asked == []
    await world.run(site, hours=0.3)
    assert site.asked == ["/feed/", story.path]
    world.assert_has(site)


@ensureDeferred
async def test_each_station_has_its_own_pace_within_the_bounds(world, website):
    frantic, busy, quiet = (world.fill(website().with_feed(items=12), minutes, 12) for minutes in (2, 60, 20_000))
    world.keep_publishing(frantic, 4, 45)
    world.keep_publishing(busy, 60, 3)
    times = [world.times(site, "/feed/") for site in (frantic, busy, quiet)]
    await world.run(frantic, busy, quiet, hours=3, bounds=Bounds(timedelta(minutes=10), timedelta(hours=1)))
    assert [set(gaps(each)) for each in times] == [{10}, {17, 18}, {60}]


@ensureDeferred
async def test_stations_without_a_feed_are_polled_by_their_cheapest_source(world, website):
    mapped, bare = world.fill(website().with_sitemap(news=True)), world.fill(website(), count=5)
    await world.run(mapped, bare)
    for site in (mapped, bare):
        site.hits.clear()
        world.keep_publishing(site, 30, 3)
    await world.run(mapped, bare, hours=2)
    world.assert_has(mapped, bare)
    assert {path for path in mapped.asked if not path.startswith("/news/")} == {"/sitemap.xml"}
    assert {path for path in bare.asked if not path.startswith("/news/")} == {"/"}
    assert 7 <= bare.asked.count("/") <= 12  # its pace is learned from its stories


@ensureDeferred
async def test_a_users_slow_feed_is_not_polled_at_the_busy_ones_pace(world, website, store):
    site, blog = world.fill(website().with_feed(), 10), world.fill(website().with_feed(), 700, 4)
    sites.add_source(store, site_key(site.url), f"{blog.origin}/feed/", "feed")
    world.keep_publishing(site, 10, 17)
    world.at(lambda: blog.publish(at=world.now), minutes=20)
    main, own = world.times(site, "/feed/"), world.times(blog, "/feed/")
    await world.run(site, hours=3)
    world.assert_has(site, blog)
    assert max(gaps(main)) <= 8
    assert min(gaps(own)) >= 40


@ensureDeferred
async def test_a_server_that_answers_304_for_ever_gets_a_plain_request(world, website):
    site = world.fill(website().with_feed(), 200)
    site.headers["ETag"] = '"frozen"'
    world.keep_publishing(site, 100, 3)
    await world.run(site, hours=7)
    world.assert_has(site)
    statuses = [hit.status for hit in site.hits if hit.path == "/feed/"]
    assert statuses.count(304) > 3 * statuses.count(200)


@ensureDeferred
async def test_a_feed_that_has_turned_over_is_filled_from_the_sitemap(world, website):
    site = world.fill(website().with_feed(items=4).with_sitemap())
    for n in range(9):
        world.at(lambda: site.publish(at=world.now), minutes=1 + n)
    sitemap = world.times(site, "/sitemap.xml")
    await world.run(site, hours=1)
    world.assert_has(site)
    assert len(sitemap) == 2


@ensureDeferred
async def test_what_a_feed_leaves_out_is_found_in_the_sitemap(world, website):
    site = world.fill(website().with_feed().with_sitemap(), 200)
    fed = list(site.stories)
    site.routes["/feed/"] = lambda: site.rss(fed[::-1])
    world.keep_publishing(site, 60, 7)
    await world.run(site, hours=8)
    world.assert_has(site)


@ensureDeferred
async def test_a_story_that_is_listed_before_its_page_exists_is_not_lost(world, website):
    site = world.fill(website().with_feed())
    await world.run(site)
    early = site.publish(at=world.now)
    site.routes[early.path] = (404, {}, "Not yet")
    world.at(lambda: site.routes.pop(early.path), minutes=15)
    await world.run(site, hours=1)
    world.assert_has(site)
    assert not any(story.partial for story in world.stories)


@ensureDeferred
async def test_an_edited_story_stays_one_record(world, website):
    site = world.fill(website().with_feed())
    await world.run(site)
    story = site.newest()[0]
    before = next(each for each in world.stories if each.title == story.title)
    story.title, story.path = "Ferry levy passes after a recount", "/news/ferry-levy-passes-after-a-recount/"
    await world.run(site, hours=0.5)
    world.assert_has(site)
    assert [each.id for each in world.stories if each.title == story.title] == [before.id]


@ensureDeferred
async def test_a_day_without_network_marks_nobody_and_loses_nothing(world, website, store):
    both = [world.fill(website().with_feed(items=4).with_sitemap(), 200) for _ in range(2)]
    await world.run(*both)
    for site in both:
        site.hits.clear()
        world.keep_publishing(site, 150, 10)
        world.at(go_down(site), hours=24)
    await world.run(*both, hours=23.9)
    assert all(sites.load(store, site_key(site.url)).status == "ok" for site in both)
    assert all(12 <= site.asked.count("/feed/") <= 17 for site in both)
    await world.run(*both, hours=2.2)
    world.assert_has(*both)


@ensureDeferred
async def test_a_dead_site_backs_off_and_recovers(world, website, store, caplog):
    caplog.set_level(logging.INFO, "newsfinder.daemon")
    dying, alive = (world.fill(website().with_feed(), 200) for _ in range(2))
    await world.run(dying, alive)
    world.at(go_down(dying), hours=7)
    world.keep_publishing(dying, 100, 3)
    dying.hits.clear()
    await world.run(dying, alive, hours=6.9)
    assert sites.load(store, site_key(dying.url)).status == "dead"
    assert 5 <= dying.asked.count("/feed/") <= 9
    assert sum("HTTP 503" in line for line in caplog.messages) == 1
    await world.run(dying, alive, hours=2.2)
    assert sites.load(store, site_key(dying.url)).status == "ok"
    world.assert_has(dying, alive)


@ensureDeferred
async def test_the_sitemap_stands_in_for_a_feed_that_stays_broken(world, website):
    site = world.fill(website().with_feed().with_sitemap())
    await world.run(site)
    site.routes["/feed/"] = (500, {}, "A plugin has crashed")
    world.keep_publishing(site, 30, 3)
    await world.run(site, hours=2)
    world.assert_has(site)
    assert [hit.status for hit in site.hits if hit.path == "/sitemap.xml"][-1] == 304


@ensureDeferred
async def test_a_store_that_fails_for_a_while_loses_nothing(world, website, monkeypatch, caplog):
    def full(*_, **__):
        raise StoreError("the disk is full")

    site = world.fill(website().with_feed())
    await world.run(site)
    world.keep_publishing(site, 10, 3)
    with monkeypatch.context() as patch:
        patch.setattr(Intake, "receive", full)
        world.at(patch.undo, minutes=40)
        await world.run(site, hours=1.5)
    world.assert_has(site)
    assert f"{site_key(site.url)}: the disk is full" in caplog.messages


@ensureDeferred
async def test_writes_that_fail_anywhere_in_a_poll_lose_nothing(world, website, monkeypatch):
    chance, execute, failed = Random(1), Store.execute, []

    def unreliable(self, sql, *more):
        if sql.startswith(("INSERT", "UPDATE", "DELETE")) and chance.random() < 0.1:
            failed.append(sql)
            raise StoreError("the disk is full")
        return execute(self, sql, *more)

    kinds = website().with_feed(), website().with_feed(full_text=True), website().with_sitemap()
    await world.run(*map(world.fill, kinds))
    for site in kinds:
        world.keep_publishing(site, 6, 8)
    with monkeypatch.context() as patch:
        world.at(lambda: patch.setattr(Store, "execute", unreliable), minutes=1)
        world.at(patch.undo, minutes=70)
        await world.run(*kinds, hours=6)
    assert failed
    world.assert_has(*kinds)


@ensureDeferred
async def test_a_page_that_arrives_after_its_poll_has_failed_does_not_end_the_daemon(world, website, monkeypatch):
    asked, failed = threading.Event(), threading.Event()

    def full(*_, **__):
        failed.set()
        raise StoreError("the disk is full")

    def after(event, page, seconds=0):
        return lambda: event.wait(15) and (time.sleep(seconds) or page())

    site = world.fill(website().with_feed())
    await world.run(site)
    first, late = (site.publish(at=world.now) for _ in range(2))
    site.routes[first.path] = after(asked, lambda: first.html(site.origin))
    site.routes[late.path] = lambda: asked.set() or after(failed, lambda: late.html(site.origin), 0.05)()
    site.routes["/feed/"] = partial(lambda feed: time.sleep(0.2 * failed.is_set()) or feed(), site.routes["/feed/"])
    with monkeypatch.context() as patch:
        patch.setattr(Intake, "receive", full)
        world.at(patch.undo, minutes=40)
        await world.run(site, hours=1.5)
    assert failed.is_set()
    world.assert_has(site)


@ensureDeferred
async def test_new_stories_are_announced_once(world, website, store, monkeypatch):
    posts = []
    monkeypatch.setattr(Service, "post", lambda _, article: posts.append(article.title))
    site = world.fill(website().with_feed())
    await world.run(site)
    announce.add(store, "all", f"json://{site_key(site.url)}/hook", {}, world.now)
    world.keep_publishing(site, 10, 2)
    await world.run(site, hours=0.7)
    assert posts == [story.title for story in site.stories[-2:]]


@ensureDeferred
async def test_after_days_of_downtime_the_window_starts_where_the_daemon_left_off(world, website, crawl):
    site = world.fill(website().with_feed(items=3).with_sitemap(), 200)
    await world.run(site)
    world.keep_publishing(site, 700, 12)
    world.skip(days=6)
    await crawl(site, days=1)  # its own window is no sign that the days before it were dealt with
    assert len(world.stories) < len(site.stories)
    await world.run(site)
    world.assert_has(site)


@ensureDeferred
async def test_a_slow_station_delays_no_other(world, website):
    slow, quick, release = world.fill(website().with_feed()), world.fill(website().with_feed()), threading.Event()
    await world.run(slow, quick)
    slow.routes["/feed/"] = lambda: release.wait(15) and ""
    world.skip(minutes=20)
    world.stalled = 2  # the slow poll, and the line about its cycle
    world.at(lambda: quick.publish(at=world.now), minutes=40)
    slow.hits.clear()
    await world.run(slow, quick, hours=1)
    world.assert_has(slow, quick)
    assert [(hit.path, hit.status) for hit in slow.hits] == [("/feed/", 0)]
    release.set()


@ensureDeferred
async def test_stations_are_added_and_removed_while_it_runs(world, website, tmp_path, caplog):
    first, second = (world.fill(website().with_feed(), count=4) for _ in range(2))
    listing = tmp_path / "stations.csv"
    world.at(lambda: listing.write_text("half a file"), minutes=5)
    world.at(lambda: stations_file(listing, second), minutes=30)
    times = world.times(first, "/feed/")
    await world.run(first, hours=2)
    world.assert_has(first, second)
    assert 20 < max(times) < 35
    assert sum("Going on with the stations as they were" in line for line in caplog.messages) == 1


@ensureDeferred
async def test_a_site_lists_intervals(world, website, tmp_path):
    timed, extra, plain = (world.fill(website().with_feed().with_sitemap(), 60, 4) for _ in range(3))
    extra.publish(at=world.now - timedelta(days=400))
    extra.routes["/feed/"] = lambda: extra.rss(extra.newest(3))
    (tmp_path / "list.hjson").write_text(f"""{{"base_urls": [
        {{"url": "{timed.url}", "crawler": "SitemapCrawler", "daemonize": 120}},
        {{"url": "{extra.url}", "crawler": "SitemapCrawler", "additional_rss_daemon": 600}},
        {{"url": "{plain.url}", "crawler": "RssCrawler"}},
    ]}}""")
    asked = ((timed, "/sitemap.xml"), (extra, "/sitemap.xml"), (extra, "/feed/"), (plain, "/feed/"))
    repeated, once, feed, learned = (world.times(*each) for each in asked)
    await world.run(sites="list.hjson", hours=0.35)
    world.assert_has(timed, extra, plain)
    assert (repeated, once, feed, learned) == (list(range(0, 21, 2)), [0], [0, 10, 20], [0, 17])
    world.skip(minutes=60)
    await world.run(sites="list.hjson", hours=0.2)
    assert (once, feed[3:]) == ([0], [81, 91])  # no catching up


@ensureDeferred
async def test_pages_that_a_site_list_repeats_are_fetched_again(world, website, tmp_path):
    site = website()
    story = site.publish(at=world.now - timedelta(days=30))
    entry = f'{{"url": ["{site.origin}{story.path}"], "crawler": "Download", "daemonize": 3600}}'
    (tmp_path / "list.hjson").write_text(f'{{"base_urls": [{entry}]}}')
    world.at(lambda: setattr(story, "title", "Harbor levy is certified"), minutes=30)
    await world.run(sites="list.hjson", hours=1.5)
    assert [each.title for each in world.stories] == ["Harbor levy is certified"]
    assert site.asked.count(story.path) == 2


@ensureDeferred
async def test_retention_drops_old_text_and_links(world, website, store):
    site = world.fill(website().with_feed(), count=2)
    await world.run(site)
    old = site.urls(site.stories)
    world.skip(days=40)
    await world.run(site)
    site.publish(at=world.now)
    await world.run(site, hours=5, retention=timedelta(days=20))
    world.assert_has(site)
    assert {story.url for story in world.stories if story.text is None} == old
    assert not any(links.get(store, url_key(url)) for url in old)


@ensureDeferred
async def test_it_polls_the_watchlist_without_any_station(world, website, store):
    site = website()
    site.routes["/notices"] = document("Notices", "<p>The pool opens in June.</p>")
    times = world.times(site, "/notices")
    page = watchlist.add(store, f"{site.origin}/notices", world.now, every=timedelta(hours=1))
    await world.run(hours=2.5)
    assert times == [0, 60, 120]
    site.routes["/notices"] = document("Notices", "<p>The pool opens in June.</p><p>Boil your water.</p>")
    await world.run(hours=1)
    assert [change.lines for change in watchlist.changes(store, page.id)] == [["Boil your water."]]
