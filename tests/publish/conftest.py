import argparse
import io
from datetime import UTC, datetime
from importlib import import_module
from itertools import count

import pytest

from newsfinder.items import Article, Station
from newsfinder.newsroom.intake import Intake
from newsfinder.urls import story_id

SEATTLE = Station("https://www.soundherald.example/", "The Sound Herald", None, "Seattle", "WA", 47.61, -122.33)
SPOKANE = Station("https://inlandpost.example/", "Inland Post", None, "Spokane", "WA", 47.66, -117.43)


@pytest.fixture
def command(capfd, tmp_path, monkeypatch):
    """Runs a command in this process, which is much quicker than `cli`. The result has status, out and err."""
    monkeypatch.chdir(tmp_path)

    def run(name, *args, input=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(input))
        instance, parser = import_module(f"newsfinder.commands.{name}").Command(), argparse.ArgumentParser()
        instance.add_options(parser)
        instance.run([], parser.parse_args(args))
        out, err = capfd.readouterr()
        return argparse.Namespace(status=instance.exitcode, out=out, err=err)

    return run


@pytest.fixture
def receive(store):
    """Stores a story as a crawl does."""
    intake, numbers = Intake(store), count(1)

    def run(title, *, far=False, now=None, **fields):
        station, now = SPOKANE if far else SEATTLE, now or datetime.now(UTC)
        url = fields.pop("url", None) or f"{station.url}news/story-{next(numbers)}"
        article = Article(url, story_id(url), title, **{"published": now, "fetched": now} | fields)
        intake.receive(article, station, feed_url=None, since=datetime.min.replace(tzinfo=UTC), now=now)
        return article

    return run
