"""An output that fails shows, and a crawl that fails spoils no output."""

import subprocess
import sys
from pathlib import Path

import pytest


def words(site):
    return ("crawl", "rss", "-a", f"url={site.url}", "-s", "DOWNLOAD_DELAY=0", "-s", "RETRY_TIMES=0")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("format", ["jsonl", "json", "csv"])
def test_a_full_disk_ends_the_crawl_with_one_line(website, cli, format):
    site = website().with_feed(items=50)
    site.fill(fresh=40)
    result = cli(*words(site), "-O", f"/dev/full:{format}")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1), result.stderr
    assert "cannot write /dev/full: No space left on device" in result.stderr
    assert len(site.hits) < 20


def test_a_crawl_that_reads_no_station_leaves_the_last_file(website, cli, tmp_path):
    site, path = website(), tmp_path / "news.jsonl"
    site.close()
    path.write_text("yesterday\n")
    assert cli(*words(site), "-O", path).returncode == 1
    assert path.read_text() == "yesterday\n"


def test_a_crawl_that_finds_nothing_empties_the_file(website, cli, tmp_path):
    site, path = website().with_feed(), tmp_path / "news.jsonl"
    site.fill(fresh=0)
    path.write_text("yesterday\n")
    assert cli(*words(site), "-a", "days=1", "-O", path).returncode == 0
    assert path.read_text() == ""


def test_the_crawl_stops_quietly_when_its_reader_does(website):
    site = website().with_feed(items=200)
    site.fill(fresh=150)
    command = [sys.executable, "-m", "newsfinder", *words(site), "-s", "DOWNLOAD_DELAY=0.05", "-o", "-:jsonl"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as crawl:
        assert crawl.stdout.readline()
        crawl.stdout.close()
        assert (crawl.stderr.read(), crawl.wait()) == (b"", 0)
    assert len(site.hits) < 100
