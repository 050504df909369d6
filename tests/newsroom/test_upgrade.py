"""The stories of the last release gain their places and events."""

import gzip
import json

import pytest

from newsfinder import Station
from newsfinder.newsroom import upgrade
from newsfinder.newsroom.filing import Filer
from newsfinder.store import Store, stories, story_places, upgrade_queue
from newsfinder.store.query import Query
from scripts.keep_store import FOLDER


@pytest.fixture
def released(home, monkeypatch):
    home.mkdir()
    (home / "newsfinder.db").write_bytes(gzip.decompress((FOLDER / "m007.db.gz").read_bytes()))
    monkeypatch.setattr(upgrade, "_AT_ONCE", 2)
    with Store() as store:
        yield store


def located(store):
    return [story_places.is_located(store, entry.seq) for entry in stories.entries(store, Query())]


def test_it_goes_newest_first_and_says_what_is_left(released):
    total, said = upgrade_queue.size(released), []
    assert not any(located(released))
    assert upgrade.catch_up(released, said.append, seconds=0) == total - 2
    assert located(released)[0]
    assert not located(released)[-1]
    assert said == [
        f"{total - 2} older stories have no places, scope or event yet. `newsfinder upgrade` finishes them."
    ]


def test_an_interruption_loses_only_its_own_step(released, monkeypatch):
    total, complete, calls = upgrade_queue.size(released), Filer.complete, []

    def interrupted(filer, entry):
        calls.append(entry.seq)
        if len(calls) == 4:
            raise KeyboardInterrupt
        complete(filer, entry)

    monkeypatch.setattr(Filer, "complete", interrupted)
    with pytest.raises(KeyboardInterrupt):
        upgrade.catch_up(released)
    assert upgrade_queue.size(released) == total - 2
    assert upgrade.catch_up(released) == 0
    assert all(located(released))


def test_the_fields_of_that_release_stay_as_they_were(released):
    def old_fields():
        lines = (article.line() for article in stories.select(released, Query()))
        return [{k: v for k, v in line.items() if k not in ("places", "scope", "event")} for line in lines]

    before = old_fields()
    upgrade.catch_up(released)
    assert old_fields() == before


def test_an_export_by_place_upgrades_first_and_the_command_then_has_nothing_to_do(released, cli):
    lines = [json.loads(line) for line in cli("export", "--about", "Washington State").stdout.splitlines()]
    assert lines
    assert all(line["scope"] and line["places"][0]["state"] == "WA" for line in lines)
    assert cli("upgrade").stderr == "No story needs it.\n"


def test_stories_are_placed_again_once_their_station_has_a_town(town):
    told = {"title": "Springfield council picks a mayor", "text": "SPRINGFIELD — The council voted on Monday."}
    story = town.publish(at=Station("https://leader.test/"), **told)
    town.publish(at=Station("https://leader.test/", "", None, "Eugene", "OR", 44.05, -123.09))
    assert town.titles(about="Springfield, OR") == [story.title]
    assert town.entry(story).article.place == "Springfield, OR"
