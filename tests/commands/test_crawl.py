"""`newsfinder crawl` and `run`, as a person meets them."""

import csv
import json
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from newsfinder.items import OUTPUT_FIELDS
from tests.website import stations_file

CENTRE = ("-a", "lat=47.6", "-a", "lon=-122.3", "-a", "stations=stations.csv", "-s", "DOWNLOAD_DELAY=0")
ROOT = Path(__file__).parents[2]


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_a_place_becomes_lines_and_a_closing_table(website, cli, tmp_path):
    site, dead, far = website().with_feed(), website(), website()
    fresh = site.fill()
    dead.close()
    listed = stations_file(tmp_path / "stations.csv", site, dead)
    listed.write_text(listed.read_text() + f"{far.url},,Far,Spokane,WA,47.66,-117.43\n")
    result = cli("crawl", "local", *CENTRE, "-O", "news.jsonl")
    assert (result.returncode, result.stdout) == (0, "")
    written = lines(tmp_path / "news.jsonl")
    assert {line["url"] for line in written} == site.urls(fresh)
    assert all(tuple(line) == OUTPUT_FIELDS and line["story"] and line["place"] for line in written)
    assert [" ".join(line.split()) for line in result.stderr.splitlines()] == [
        "47.6, -122.3: 2 stations within 30 miles",
        "Station Stories Note",
        "Station 1 3",
        "Station 2 - dead (connection refused)",
        "3 stories from 1 of 2 stations; 1 could not be read",
    ]
    assert not far.hits


def test_scrapy_runs_it_in_the_checkout_and_a_formula_stays_text(website, tmp_path):
    site = website().with_feed()
    site.publish("=SUM(A1:A9) is the answer", path="/news/the-sum-is-the-answer/")
    stations = f"stations={stations_file(tmp_path / 'stations.csv', site)}"
    command = [sys.executable, "-m", "scrapy", "crawl", "local", *CENTRE, "-a", stations, "-o", "-:csv"]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=120)
    assert [row["title"] for row in csv.DictReader(result.stdout.splitlines())] == ["'=SUM(A1:A9) is the answer"]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["local", *CENTRE, "-a", "raduis=5"], "unknown argument raduis; did you mean radius?"),
        (["local", *CENTRE, "-a", "days=soon"], "'soon' is not a number of days"),
        (["local", *CENTRE, "--days", "soon"], "'soon' is not a number of days"),
        (["local", *CENTRE, "--raduis", "5"], "did you mean --radius?"),
        (["local", *CENTRE, "-a", "text"], "write it as -a NAME=VALUE"),
        (["local", *CENTRE, "-a", "lat=20", "-a", "lon=-100"], "Station 1"),
        (["local", *CENTRE, "-s", "DOWNLOAD_DELAY=fast"], "'fast' is not a number"),
        (["local", *CENTRE, "-O", "stations.csv/news.jsonl"], "cannot write"),
        (["local", *CENTRE, "-O", "news.txt"], "must end in .jsonl"),
        (["locla", *CENTRE], "did you mean local?"),
        (["local"], "say where"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_the_output_alone(cli, tmp_path, words, said):
    stations_file(tmp_path / "stations.csv", "http://127.0.0.1:9/")
    (tmp_path / "news.jsonl").write_text("yesterday's")
    result = cli("crawl", *words, "-O", "news.jsonl")
    assert result.returncode == 2
    assert len(result.stderr.splitlines()) == 1
    assert said in result.stderr
    assert (tmp_path / "news.jsonl").read_text() == "yesterday's"


def test_the_status_is_not_0_if_every_station_fails(website, cli, tmp_path):
    dead = website()
    dead.close()
    stations_file(tmp_path / "stations.csv", dead)
    result = cli("crawl", "local", *CENTRE)
    assert result.returncode == 1
    assert "is the network up?" in result.stderr


@pytest.mark.parametrize(("ending", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_after_an_interruption_the_same_command_gives_the_whole_result(website, cli, tmp_path, ending, status):
    site, released = website().with_feed(), threading.Event()
    fresh = site.fill(fresh=6)
    for story in fresh[:2]:  # the oldest, which come last
        site.routes[story.path] = lambda story=story: released.wait(100) and story.html(site.origin)
    stations_file(tmp_path / "stations.csv", site)
    words, out = ("crawl", "local", *CENTRE, "-s", "DOWNLOAD_TIMEOUT=200", "-O", "news.jsonl"), tmp_path / "news.jsonl"
    with subprocess.Popen([sys.executable, "-m", "newsfinder", *words], cwd=tmp_path, stderr=subprocess.PIPE) as crawl:
        while not {story.path for story in fresh} <= set(site.asked):
            assert crawl.poll() is None
            time.sleep(0.05)
        assert len(lines(out)) == 4  # written as they were found
        os.kill(crawl.pid, ending)
        assert b"Traceback" not in crawl.communicate(timeout=60)[1]
    assert crawl.returncode == status
    released.set()
    site.hits.clear()
    assert cli(*words).returncode == 0
    assert sorted(line["url"] for line in lines(out)) == sorted(site.urls(fresh))
    assert {path for path in site.asked if path.startswith("/news/")} == {story.path for story in fresh[:2]}


def test_run_takes_each_site_by_its_own_crawler_and_the_configured_settings(website, cli, tmp_path):
    by_feed, fallen_back = website().with_feed().with_sitemap(), website()
    by_feed.fill()
    fallen_back.fill(fresh=2, old=1)
    listed = [{"url": by_feed.url, "crawler": "RssCrawler"}, {"url": fallen_back.url, "crawler": "SitemapCrawler"}]
    (tmp_path / "input_data.hjson").write_text(json.dumps({"base_urls": listed}))
    (tmp_path / "newscrawler.cfg").write_text("[Scrapy]\nDOWNLOAD_DELAY = 0\nUSER_AGENT = 'Harbor desk'\n")
    assert cli("run", "-O", "news.jsonl").returncode == 0
    found = {(line["url"], line["found_by"]) for line in lines(tmp_path / "news.jsonl")}
    assert {url for url, _ in found} == by_feed.urls(by_feed.stories) | fallen_back.urls(fallen_back.stories)
    assert {how for _, how in found} == {"rss", "link"}
    assert "/sitemap.xml" not in by_feed.asked
    assert by_feed.hits[0].headers["User-Agent"].startswith("Harbor desk")
