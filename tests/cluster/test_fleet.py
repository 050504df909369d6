"""Real batches and the real collector, with nothing between them."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from scrapy.settings import Settings

from newsfinder import clock
from newsfinder.cluster import serialization
from newsfinder.cluster.batch import run_batch
from newsfinder.cluster.collector import Collector
from newsfinder.cluster.domain_locks import Task
from newsfinder.cluster.fleet import BatchLost, Fleet
from newsfinder.crawl.plan import make_plan
from newsfinder.errors import NewsfinderError
from newsfinder.options import CrawlOptions
from newsfinder.store import Store, politeness, sites
from newsfinder.urls import host_key, site_key
from tests.cluster.conftest import free_port, held_page, stored
from tests.website import stations_file


class Direct:
    def __init__(self, capacity=2, most_bytes=10**7, run=run_batch):
        self.capacity, self.most_bytes, self._run, self.events, self.replies = capacity, most_bytes, run, [], []

    def run(self, event):
        self.events.append(event)
        self.replies.append(json.loads(json.dumps(self._run(json.loads(json.dumps(event))))))
        return self.replies[-1]

    @property
    def sizes(self):
        return [len(serialization.unpack(event["batch"]).assignment.tasks) for event in self.events]


def in_a_loop(work):
    """In a thread, as pytest-twisted has the main one."""

    async def run():
        with Store() as store:
            return await work(store)

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, run()).result()


def dispatch(transport, *, size=100, delay=0, spider="local", **arguments):
    settings = Settings()
    settings.setmodule("newsfinder.settings")
    settings.set("DOWNLOAD_DELAY", delay, priority="cmdline")

    async def work(store):
        plan = make_plan(store, spider, CrawlOptions.parse(arguments), print)
        fleet = Fleet(store, settings, transport, print, size)
        fleet.adopt(plan)
        ends = fleet.submit([Task(target, plan.options.window_start(clock.now())) for target in plan.targets])
        await fleet.run()
        return [end.result() for end in ends]

    return in_a_loop(work)


def test_a_refresh_asks_only_for_what_is_new(region, home):
    (quiet, busy), stations = region(2)
    dispatch(Direct(), stations=stations)
    story = busy.publish(hours_ago=0)
    quiet.hits.clear()
    busy.hits.clear()

    assert [report.stories for report in dispatch(Direct(), stations=stations)] == [0, 1]
    assert [(hit.path, hit.status) for hit in quiet.hits] == [("/feed/", 304)]
    assert busy.asked == ["/feed/", story.path]
    assert len(stored(home)) == 7


def test_a_batch_that_runs_twice_stores_nothing_twice(region, home):
    transport = Direct()
    dispatch(transport, stations=region(2)[1])
    before = stored(home)
    stations = serialization.unpack(run_batch(transport.events[0])["result"]).crawl_state.stations

    async def collect(store):
        return [
            (len(station.stories), await Collector(store).collect(key, station)) for key, station in stations.items()
        ]

    assert in_a_loop(collect) == [(3, 0), (3, 0)]
    assert stored(home) == before


def test_a_stored_story_under_a_new_address_is_not_stored_again(region, home):
    [site], stations = region(1)
    dispatch(Direct(), stations=stations)
    old = site.newest(1)[0]
    site.publish(old.title, at=old.published, path="/news/the-same-story-moved-here/", seed=old.seed)
    site.routes["/feed/"] = site.rss(site.newest()).replace(old.seed, "another guid")

    assert dispatch(Direct(), stations=stations)[0].stories == 0
    assert "/news/the-same-story-moved-here/" in site.asked
    assert len(stored(home)) == 3


def test_a_platform_is_in_one_batch_at_a_time(region):
    found, stations = region(2)
    for site in found:
        site.headers["X-TNCMS"] = "1"
    assert [report.stories for report in dispatch(Direct(), size=1, delay=0.01, stations=stations)] == [3, 3]
    first, second = sorted(([hit.at for hit in site.hits[1:]] for site in found), key=min)
    assert max(first) < min(second)


def test_a_hold_and_the_users_own_source_travel(region, store):
    (limited, own), stations = region(2)
    limited.routes["/"] = (429, {"Retry-After": "3600"}, "")
    own.with_feed("/mine.xml", advertised=False)
    sites.add_source(store, site_key(own.url), f"{own.origin}/mine.xml", "feed")
    dispatch(Direct(), stations=stations)
    asked = len(limited.hits)

    assert politeness.held_until(store, host_key(limited.url)) > clock.now()
    assert [source.url for source in sites.sources(store, site_key(own.url)) if source.by_user and source.etag]
    assert "asked us to wait" in dispatch(Direct(), stations=stations)[0].note
    assert len(limited.hits) == asked


def test_a_batch_that_runs_out_of_time_hands_back_what_it_has(website, home):
    site = website()
    *others, slow = site.fill(fresh=5, old=0)
    _, release = held_page(site)
    seconds = (6 * 2**n for n in range(9))  # more each time, in case a busy machine spends them on starting
    transport = Direct(run=lambda event: run_batch(event | {"seconds": next(seconds)}))
    [report] = dispatch(transport, spider="recursive", url=site.url)
    release.set()

    assert len(transport.events) > 1
    assert report.stories == len(stored(home)) == 5
    assert site.asked.count(slow.path) == 2
    assert min(site.asked.count(story.path) for story in others) == 1


def test_a_batch_ends_early_rather_than_outgrow_its_payload(website, tmp_path, home):
    site = website().with_feed(items=500, full_text=True)
    for n in range(400):
        site.publish(f"Harbor report number {n}")
    transport = Direct(most_bytes=200_000)
    [report] = dispatch(transport, stations=stations_file(tmp_path / "s.csv", site))

    assert len(transport.events) > 1
    assert max(len(reply["result"]) for reply in transport.replies) < 200_000
    assert report.stories == len(stored(home)) == 400


def test_a_batch_that_keeps_failing_is_split_and_then_given_up(tmp_path):
    def die(event):
        raise BatchLost("it ran out of memory")

    transport = Direct(capacity=1, run=die)
    urls = [f"http://127.0.0.1:{port}/" for port in range(1, 13)]  # never asked
    reports = dispatch(transport, stations=stations_file(tmp_path / "s.csv", *urls))

    assert sorted(transport.sizes, reverse=True)[:3] == [12, 12, 10]
    assert transport.sizes.count(1) >= 12
    assert {(report.failed, report.note) for report in reports} == {(True, "its batch failed: it ran out of memory")}


def test_a_worker_without_a_network_blames_no_site_and_its_batch_is_redone(tmp_path, store):
    urls, transport = {f"http://127.0.0.1:{free_port()}/" for _ in range(6)}, Direct(capacity=1)
    reports = dispatch(transport, stations=stations_file(tmp_path / "s.csv", *urls))
    assert len(transport.events) == 2
    assert all(report.unreachable for report in reports)
    assert list(sites.every(store)) == []


def test_a_worker_of_another_version_ends_the_run(region):
    transport = Direct(run=lambda event: run_batch(event | {"newsfinder": "0.0.1"}))
    with pytest.raises(NewsfinderError, match=r"the dispatcher 0\.0\.1\. Install the same"):
        dispatch(transport, stations=region(1)[1])
