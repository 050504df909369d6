"""`newsfinder near` and `find`."""

import json
import subprocess
import sys
import threading
from datetime import UTC, datetime, timedelta
from itertools import product

import pytest

import newsfinder
from newsfinder import clock
from newsfinder.commands.shared.headlines import stored_stories
from newsfinder.config import load_config
from newsfinder.crawl.plan import Plan, Target
from newsfinder.items import Article, Station
from newsfinder.newsroom.intake import Intake
from newsfinder.options import CrawlOptions
from tests.website import stations_file

NEAR = ("near", "seattle", "wa", "--stations", "stations.csv", "-s", "DOWNLOAD_DELAY=0")
NOW = datetime(2030, 1, 1, tzinfo=UTC)


def test_near_lists_headlines_and_then_answers_from_the_store(website, cli, tmp_path):
    site = website().with_feed()
    oldest, _, newest = site.fill()
    stations_file(tmp_path / "stations.csv", site)
    first = cli(*NEAR)
    assert "Seattle, WA: 1 station within 30 miles" in first.stderr
    listed = first.stdout.splitlines()
    assert listed[0] == f"  1. {newest.title}"
    assert listed[1].strip().startswith("1 h ago · Station 1 · ")
    assert (len(listed), listed[-1].strip()) == (9, site.origin + oldest.path)
    site.hits.clear()
    assert cli(*NEAR).stdout == first.stdout
    assert not site.hits
    cli(*NEAR, "--refresh")
    assert site.asked == ["/feed/"]


def test_the_first_lines_show_while_a_slow_station_is_being_read(website, tmp_path):
    quick, slow, released = website().with_feed(), website().with_feed(), threading.Event()
    story, late = quick.publish(), slow.publish()
    slow.routes["/feed/"] = lambda: released.wait(100) and slow.rss([late])
    stations_file(tmp_path / "stations.csv", quick, slow)
    command = [sys.executable, "-m", "newsfinder", *NEAR, "-s", "DOWNLOAD_TIMEOUT=200"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as near:
        assert story.title in near.stdout.readline()
        released.set()
        assert late.title in near.stdout.read()


def test_near_gives_one_entry_for_an_event_by_tag_and_as_json(website, cli, tmp_path):
    one, other = website().with_feed(), website().with_feed()
    first = one.publish(title="School board picks a superintendent")
    second = other.publish(title="School district has a new superintendent")
    one.publish(title="Ferry returns to the island")
    stations_file(tmp_path / "stations.csv", one, other)
    assert "Ferry returns" in cli(*NEAR).stdout
    with newsfinder.Newsroom() as room:
        room.events.join(one.origin + first.path, other.origin + second.path, user="ana")
    listed = cli(*NEAR, "--tag", "Schools").stdout.splitlines()
    assert (len(listed), " · also on Station " in listed[1]) == (3, True)
    [line] = map(json.loads, cli(*NEAR, "--tag", "schools", "--json", "--refresh").stdout.splitlines())
    assert {line["title"], line["also_on"][0]["title"]} == {first.title, second.title}
    assert "did you mean schools?" in cli(*NEAR, "--tag", "shcools").stderr


def test_near_leads_with_the_town_and_takes_about_and_scope(website, cli, tmp_path):
    site = website().with_feed()
    site.publish(title="Congress passes a farm bill after the White House relents", hours_ago=1)
    site.publish(title="Yakima police chief retires", hours_ago=2)
    site.publish(title="Renton City Council opens a pool", hours_ago=3)
    site.publish(title="Kent police find a lost goat", hours_ago=9)
    stations_file(tmp_path / "stations.csv", site)

    def first_words(*args):
        done = cli("near", *args, *NEAR[3:], "--json")
        return [json.loads(line)["title"].split()[0] for line in done.stdout.splitlines()]

    found = first_words("Kent, WA")
    assert (found[:2], set(found[2:])) == (["Kent", "Renton"], {"Yakima", "Congress"})
    assert first_words("--about", "Kent, WA") == first_words("--about", "Kent, WA", "--refresh") == ["Kent"]
    assert first_words("Kent, WA", "--scope", "national") == ["Congress"]


def test_the_store_gives_a_far_or_unlisted_station_only_for_its_stories_about_the_place(store):
    now, config = clock.now(), load_config(None)
    far, unlisted = (
        Station(f"https://{name}.example/", name, None, "Spokane", "WA", 47.66, -117.43) for name in ("far", "unlisted")
    )
    for station, town in product((far, unlisted), ("Kent", "Cheney")):
        text = f"{town.upper()}, Wash. — It opened."
        Intake(store).receive(Article(station.url + town, title=town, text=text, published=now), station, now=now)
    targets = [Target(far, None, ("local",), far=True)]
    plan = Plan(CrawlOptions(place="Kent, WA"), config, None, targets, [], area="us/wa/king-county/kent")
    found = stored_stories(store, plan, now - timedelta(days=1), {far.key})
    assert {article.url for article in found} == {far.url + "Kent", unlisted.url + "Kent"}


def test_find_can_be_called_twice_and_left_early(website, tmp_path):
    site = website().with_feed()
    fresh = site.fill()
    where = {"stations": stations_file(tmp_path / "stations.csv", site), "settings": {"DOWNLOAD_DELAY": 0}}
    found = list(newsfinder.find("Seattle, WA", **where))
    assert {(article.title, article.published) for article in found} == {(s.title, s.published) for s in fresh}
    again = newsfinder.find(lat=47.6, lon=-122.3, radius="10km", kinds=["article", "obituary"], text=False, **where)
    assert next(again).text is None
    again.close()


def test_find_raises_for_a_bad_argument_and_for_a_place_it_cannot_choose():
    with pytest.raises(newsfinder.InputError, match="did you mean days"):
        newsfinder.find("Seattle, WA", dayz=3)
    with pytest.raises(ValueError, match="Springfield, MO"):
        list(newsfinder.find("Springfield"))
