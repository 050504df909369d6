import gzip
import json
import re
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.request import urlopen

import pytest

from scripts.keep_store import FOLDER


def test_serve_runs_a_towns_site_until_it_is_told_to_stop(news):
    options = ["--port", "0", "--title", "Valley Log", "--place", "Missoula, MT", "--radius", "5", "--tiles", "none"]
    command = [sys.executable, "-m", "newsfinder", "serve", *options, "--behind-proxy"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            line = server.stderr.readline()
            assert "within 5 miles of Missoula, MT" in line
            page = urlopen(re.search(r"http://127\.0\.0\.1:\d+/", line)[0]).read().decode()
        finally:
            server.terminate()
        assert server.wait(20) == 0
        assert "only editors can start a crawl" in server.stderr.read()
    assert "<title>Valley Log</title>" in page
    assert "footbridge" in page
    assert "Snowfall" not in page


def test_serve_gives_an_earlier_releases_stories_their_places(home):
    home.mkdir()
    (home / "newsfinder.db").write_bytes(gzip.decompress((FOLDER / "m007.db.gz").read_bytes()))
    command = [sys.executable, "-m", "newsfinder", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            origin = re.search(r"http://127\.0\.0\.1:\d+/", server.stderr.readline())[0]
            deadline = time.monotonic() + 60
            while not any(line["places"] for line in json.load(urlopen(f"{origin}json"))):
                assert time.monotonic() < deadline
                time.sleep(0.2)
        finally:
            server.terminate()


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--tiles", "https://tiles.example/"], "--tiles"), (["--radius", "5"], "give a place"), ([], "already in use")],
)
def test_serve_says_in_one_line_why_it_cannot_start(cli, options, cause):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("serve", "--port", taken.getsockname()[1], *options)
    assert result.returncode in (1, 2)
    assert cause in result.stderr
    assert result.stderr.count("\n") == 1


def test_the_manual_lists_exactly_the_routes(visit):
    manual = (Path(__file__).parents[2] / "docs" / "web.md").read_text(encoding="utf-8")
    documented = set()
    for methods, paths, formats in re.findall(r"(?m)^\| (GET|POST|GET, POST) \| (.+?) \|( yes \|)?", manual):
        for path in re.findall(r"`(/[^`]*)`", paths):
            forms = [path, f"{path.rstrip('/')}/{{}}"] if formats else [path]
            documented |= {(method, re.sub(r"\{.*?\}", "*", form)) for method in methods.split(", ") for form in forms}
    rules = visit().app.url_map.iter_rules()
    routed = {(method, re.sub("<.*?>", "*", rule.rule)) for rule in rules for method in rule.methods & {"GET", "POST"}}
    assert documented == routed
