import json
import signal
from types import SimpleNamespace

import pytest
from scrapy.settings import Settings

from newsfinder.cluster.child_spider import split_pipelines
from newsfinder.cluster.processes import process_count
from newsfinder.options import CrawlOptions
from newsfinder.settings import ITEM_PIPELINES
from newsfinder.store import sites as site_states
from newsfinder.urls import site_key
from tests.cluster.conftest import free_port, gaps, held_page, stored, until
from tests.website import stations_file

PIPELINE = """
import os
class Mark:
    def process_item(self, item):
        item.title += f" [{os.getpid()}]"
        return item
"""


def crawl_words(stations, *more, delay=0):
    return "crawl", "local", "-a", f"stations={stations}", "-s", f"DOWNLOAD_DELAY={delay}", *more


def lines(path):
    found = [json.loads(line) | {"fetched": None} for line in path.read_text().splitlines()]
    return sorted(found, key=lambda line: line["id"])


def test_two_processes_give_the_output_and_the_table_of_one(cli, region, website, tmp_path, store):
    alias, dead = website(), f"http://127.0.0.1:{free_port()}/"
    sites, stations = region(3, alias, dead)
    alias.routes["/"] = (301, {"Location": sites[0].url}, "")
    one = cli(*crawl_words(stations, "-O", "one.jsonl", delay=0.05), env={"NEWSFINDER_HOME": str(tmp_path / "one")})
    two = cli(*crawl_words(stations, "-O", "two.jsonl", "--processes", 2, delay=0.05))

    assert (two.returncode, two.stderr) == (0, one.stderr)
    assert "the same site as" in two.stderr
    assert len(lines(tmp_path / "two.jsonl")) == 9
    assert lines(tmp_path / "two.jsonl") == lines(tmp_path / "one.jsonl")


def test_a_process_with_only_a_dead_site_hears_that_the_network_is_up(cli, region, website, store):
    dead = website()
    [alive], stations = region(1, dead)
    front = alive.routes["/"]
    alive.routes["/"] = lambda: until(lambda: dead.hits) and front()
    dead.routes["/robots.txt"] = lambda: until(lambda: len(alive.hits) > 3) and (503, {}, "")

    assert cli(*crawl_words(stations, "-a", "processes=2", delay=0.2)).returncode == 0
    assert site_states.load(store, site_key(dead.url)).status == "dead"


def test_no_site_is_blamed_when_none_answers(cli, tmp_path, store):
    dead = [f"http://127.0.0.1:{free_port()}/" for _ in range(2)]
    result = cli(*crawl_words(stations_file(tmp_path / "s.csv", *dead), "--processes", 2))
    assert result.returncode == 1
    assert "is the network up?" in result.stderr
    assert {site_states.load(store, site_key(url)).status for url in dead} == {"new"}


def test_a_platform_that_shows_during_the_visits_has_one_budget(cli, region):
    sites, stations = region(4)
    for site in sites:
        site.headers["X-TNCMS"] = "1"
    result = cli(*crawl_words(stations, "--processes", 2, delay=0.2))

    assert "12 stories from 4 of 4" in result.stderr
    later = [hit for site in sites for hit in site.hits[1:]]  # the first reply is what gives the platform away
    assert len(later) >= 20
    assert sum(gaps(later)) > 0.2 * (len(later) - 2)


def test_a_host_that_several_stations_lead_to_keeps_its_spacing(cli, region, website):
    sites, stations = region(4)
    feeds = website()
    for n, site in enumerate(sites):
        feeds.routes[f"/{n}"] = site.routes["/feed/"]
        site.routes["/feed/"] = (302, {"Location": f"{feeds.origin}/{n}"}, "")
    result = cli(*crawl_words(stations, "--processes", 2, delay=0.3))

    assert "12 stories from 4 of 4" in result.stderr
    assert sorted(feeds.asked) == ["/0", "/1", "/2", "/3", "/robots.txt"]
    assert sum(gaps(feeds.hits[1:])) > 0.3 * 2.5


def test_run_takes_the_users_heuristics_along_and_runs_their_pipeline_once(cli, region, tmp_path):
    sites, _ = region(2)
    (tmp_path / "mine.py").write_text(f"{PIPELINE}\ndef never(page, context):\n    return False\n")
    listed = [{"url": site.url, "crawler": "rss"} for site in sites]
    listed[1]["pass_heuristics_condition"] = "mine.never"
    (tmp_path / "sites.hjson").write_text(json.dumps({"base_urls": listed}))
    pipelines = f"ITEM_PIPELINES={json.dumps({'mine.Mark': 500})}"
    options = "--days", 2, "--processes", 2, "-s", "DOWNLOAD_DELAY=0", "-s", pipelines
    result = cli("run", "--sites", "sites.hjson", "-O", "out.jsonl", *options)

    found = lines(tmp_path / "out.jsonl")
    assert {line["url"] for line in found} == sites[0].urls(sites[0].newest(3)), result.stderr
    assert [line["title"].count("[") for line in found] == [1, 1, 1]


def test_children_get_the_stages_that_make_a_story_also_those_switched_off():
    off = {"newsfinder.pipelines.heuristics.Heuristics": None, "mine.Early": 95}
    early, late = split_pipelines(Settings({"ITEM_PIPELINES": off | {"mine.Late": 300}}))
    assert (early, late) == (ITEM_PIPELINES | off, {"mine.Late": 300})


def test_ctrl_c_leaves_a_whole_file_with_all_that_was_stored(start, region, tmp_path, home):
    sites, stations = region(2)
    _, release = held_page(sites[1])
    process = start(*crawl_words(stations, "-O", "out.json", "--processes", 2))
    until(lambda: (tmp_path / "out.json").exists() and (tmp_path / "out.json").read_text().count('"url"') == 5)
    process.send_signal(signal.SIGINT)

    assert process.wait(20) == 130
    release.set()
    assert "Stopped early" in process.said()
    assert "Traceback" not in process.said()
    assert {line["id"] for line in json.loads((tmp_path / "out.json").read_text())} == stored(home).keys()


@pytest.mark.parametrize(
    ("stations", "asked", "count"),
    [(44, None, 1), (999, None, 1), (1000, None, 2), (9000, None, 4), (44, "auto", 4), (3, "8", 3), (9000, "1", 1)],
)
def test_how_many_processes(monkeypatch, stations, asked, count):
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(4), raising=False)
    plan = SimpleNamespace(targets=[None] * stations, options=CrawlOptions(processes=asked))
    assert process_count(plan, Settings()) == count


@pytest.mark.parametrize("value", ["0", "-1", "two", "1.5", "5000"])
def test_a_bad_count_is_refused(value):
    with pytest.raises(ValueError, match="is not auto or a number from 1 to"):
        CrawlOptions.parse({"processes": value})
