"""The examples of docs/extending.md, run as they are written."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from pytest_twisted import ensureDeferred

from newsfinder.crawl.decisions import platforms

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs" / "extending.md").read_text("utf-8")
TITLES = ["Council closes the north bridge", "Lottery numbers drawn on Friday night", "Library opens its new wing"]


@pytest.fixture
def site(website):
    site = website().with_feed()
    for title in TITLES:
        site.publish(title)
    return site


@pytest.fixture
def example(site, tmp_path):
    """Saves the page's files, runs its command that has these words, and gives the lines that it wrote."""
    page = PAGE.replace("https://www.example.com/", site.url)
    for text, name in re.findall(r"```\w+\n(# (\S+)\n.*?)```", page, re.DOTALL):
        (tmp_path / name).write_text(text)

    def run(words):
        [command] = [line for line in re.findall(r"^    ((?:PYTHONPATH|newsf|python).*)", page, re.M) if words in line]
        folders = [str(ROOT), "."] if command.startswith("PYTHONPATH=. ") else [str(ROOT)]
        program, *rest = shlex.split(command.removeprefix("PYTHONPATH=. "))
        start = [sys.executable] if program == "python" else [sys.executable, "-P", "-m", program]
        env = os.environ | {"PYTHONPATH": os.pathsep.join(folders)}
        subprocess.run([*start, *rest], cwd=tmp_path, env=env, check=True, timeout=120)
        [output] = tmp_path.glob("*.jsonl")
        return {line["title"]: line for line in map(json.loads, output.read_text().splitlines())}

    return run


def test_a_spider(site, example):
    summaries = {title: line["summary"] for title, line in example("crawl beat").items()}
    assert summaries == {TITLES[0]: site.stories[0].paragraphs[0]}


def test_a_script(example):
    assert set(example("my_script.py")) == set(TITLES)


def test_a_heuristic(site, example):
    signed = site.stories[2]
    site.routes[signed.path] = signed.html(site.origin).replace("</h1>", '</h1><p class="byline">By Ann Lee</p>')
    assert list(example("my_sites.hjson")) == [signed.title]


def test_a_pipeline(example):
    assert set(example("NoLottery")) == {TITLES[0], TITLES[2]}


@ensureDeferred
async def test_a_platform(website, crawl, monkeypatch):
    row = eval(re.search(r"^Platform\(.*", PAGE, re.M)[0], vars(platforms))
    monkeypatch.setattr(platforms, "PLATFORMS", (*platforms.PLATFORMS, row))
    monkeypatch.setitem(platforms.BY_NAME, row.name, row)
    site = website().with_feed("/export/latest.xml", advertised=False)
    site.head, fresh = '<script src="https://cdn.pressbox.example/site.js"></script>', site.fill()
    assert (await crawl(site, spider="rss")).urls == site.urls(fresh)
