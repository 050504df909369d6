"""Past a limit, the refusal fits in capped memory and CPU time, and the rest of a crawl goes on."""

import gzip
import json
import resource
import subprocess
import sys

import pytest

from newsfinder import limits
from tests.website import stations_file

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")

MEGABYTE = 2**20
URLSET = b'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">'


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (900 * MEGABYTE, 900 * MEGABYTE))
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


def run_capped(*words, **options):
    return subprocess.run([sys.executable, *map(str, words)], capture_output=True, preexec_fn=capped, **options)


def two_gigabytes(start):
    return gzip.compress(start) + gzip.compress(b" " * MEGABYTE) * 2048


TOO_MUCH = {
    "a packed sitemap": ("parse_sitemap", lambda: two_gigabytes(URLSET)),
    "sitemap entries": ("parse_sitemap", lambda: URLSET + b"<url><loc>/a</loc></url>" * 10 * limits.SITEMAP_ENTRIES),
    "feed items": ("parse_feed", lambda: b"<rss><channel>" + b"<item><link>/a</link></item>" * 50 * limits.FEED_ITEMS),
    "feed tags": ("parse_feed", lambda: b"<rss><channel><item>" + b"<a/>" * 20 * limits.FEED_TAGS),
    "JSON values": ("parse_feed", lambda: b'{"items": [' + b"[]," * 20 * limits.FEED_TAGS + b"[]]}"),
    "a large page": ("extract", lambda: b"<p>" + b"word " * limits.PAGE_BYTES),
    "nesting": ("extract", lambda: b"<div>" * 1000 * limits.HTML_NESTING),
}


@pytest.mark.parametrize("case", TOO_MUCH)
def test_the_library_refuses(case):
    function, make = TOO_MUCH[case]
    program = f"import sys, newsfinder; newsfinder.{function}(sys.stdin.buffer.read(), 'https://times.example/')"
    last_line = run_capped("-c", program, input=make()).stderr.decode().splitlines()[-1]
    assert last_line.startswith("ValueError")
    assert "limit" in last_line


def test_a_crawl_goes_on(website, tmp_path):
    site = website().with_feed().with_sitemap()
    packed, deep, looping, *good = site.fill(fresh=5)
    site.routes[packed.path] = (200, {"Content-Encoding": "gzip"}, two_gigabytes(b"<!doctype html>"))
    site.routes[deep.path] = "<!doctype html>" + "<div>" * 100 * limits.HTML_NESTING
    site.routes[looping.path] = (302, {"Location": looping.path}, "")
    site.routes["/sitemap.xml"] = two_gigabytes(URLSET)
    stations = stations_file(tmp_path / "stations.csv", site)
    words = ["crawl", "local", "--stations", stations, "-s", "DOWNLOAD_DELAY=0", "-o", "-:jsonl"]
    result = run_capped("-m", "newsfinder", *words, cwd=tmp_path, text=True)
    assert (result.returncode, "Traceback" in result.stderr) == (0, False)
    assert {line["url"] for line in map(json.loads, result.stdout.splitlines()) if line["text"]} == site.urls(good)
    assert {packed.path, deep.path, "/sitemap.xml"} <= set(site.asked)
