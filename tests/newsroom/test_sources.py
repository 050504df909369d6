import json

import pytest

from newsfinder import Station, stations_near
from newsfinder.crawl.decisions.state import SiteState, Source
from newsfinder.geo.places import Place
from newsfinder.newsroom import NotFound
from newsfinder.store import sites


def test_a_feed_added_by_hand_reaches_the_crawl(town, room, store):
    town.publish()
    feed = room.feeds.add("sound.test/sports/rss", name="Sound sports", policy="suggest")
    assert (feed.slug, feed.publisher_slug, feed.policy) == ("sound-sports", "sound-post", "SUGGEST")
    assert [(source.url, source.by_user) for source in sites.sources(store, "sound.test")] == [(feed.url, True)]
    story = town.publish(feed=feed.url)
    room.feeds.remove(feed.slug)
    assert (sites.sources(store, "sound.test"), room.feeds.all(), town.entry(story).feed_slug) == ([], [], None)


def test_a_feed_on_a_shared_host_goes_to_the_publisher_whose_path_it_is_under(town, room):
    for city in ("kent", "renton"):
        town.publish(at=Station(f"https://chain.test/{city}/", city))
    assert room.feeds.add("chain.test/renton/feed").publisher_slug == "renton"
    assert room.feeds.add("new.test/feed").publisher_slug == "new-test"


def test_a_discovered_feed_can_be_given_a_policy_before_it_gives_a_story(town, room, store):
    url = "https://feeds.test/sound"
    sites.save(store, SiteState("sound.test", sources=[Source(url, "feed"), Source("https://sound.test/", "homepage")]))
    assert [(feed.url, feed.slug) for feed in room.feeds.discovered()] == [(url, None)]
    room.feeds.set_policy(url, "IGNORE")
    assert (town.publish(feed=url).station, town.status) == ("Sound Post", "refused")


def test_a_publisher_added_by_hand_enters_the_directory(room):
    publisher = room.publishers.add("gazette.test", "The Gazette", place=Place("Ely, NV", 39.25, -114.89, "Ely", "NV"))
    assert (publisher.slug, publisher.city) == ("the-gazette", "Ely")
    assert "The Gazette" in [station.name for station in stations_near(39.25, -114.89, 5)]


def test_removing_a_publisher_only_detaches(town, room):
    story = town.publish(feed="https://sound.test/feed")
    room.tags.apply("sports", user="ana", publisher="sound-post")
    room.publishers.remove("sound-post")
    left = town.entry(story).article
    assert (left.station, left.tags, left.place, room.feeds.all()[0].publisher_slug) == (None, [], None, None)
    with pytest.raises(NotFound):
        room.publishers.get("sound-post")


def test_auto_gather(town, room):
    town.publish("Its own")
    stray = town.publish("Stray", at="tacoma", url="https://www.sound.test/x", feed="https://sound.test/feed")
    town.publish("On a subdomain", at="tacoma", url="https://blog.sound.test/x")
    room.tags.apply("sports", user="ana", publisher="sound-post")
    offer = room.publishers.gatherable("sound-post")
    assert ([article.title for article in offer.stories], [feed.slug for feed in offer.feeds]) == (
        ["Stray"],
        ["ledger"],
    )
    assert room.publishers.gather("sound-post", stories=[stray.id], feeds=["ledger"]) == 2
    assert town.titles(station_keys="sound.test", tags="sports", search="stray") == ["Stray"]
    assert room.publishers.gatherable("sound-post").stories == []


def test_from_the_inbox_to_a_tag_in_the_shell(town, room, cli):
    town.publish(feed="https://sound.test/feed")
    assert "is SUGGEST" in cli("feeds", "policy", "sound-post", "suggest").stderr
    story = town.publish("Otter \x1b[2Jreturns", feed="https://sound.test/feed")
    assert json.loads(cli("feeds", "inbox", "--json").stdout)["id"] == story.id
    for command in (
        ("feeds", "accept", story.id, "--user", "ana"),
        ("tags", "add", "Otters", "--parent", "animals", "--hints", "otter, otters", "--place", "Kent, WA"),
        ("tags", "backfill", "otters", "--all", "--user", "ben"),
    ):
        assert cli(*command).returncode == 0
    explained = cli("tags", "explain", story.url).stdout
    for line in ("accepted by ana", "tag otters: tagged by ben", "place Kent, WA: the location of its tag otters"):
        assert line in explained
    assert "\x1b" not in explained


def test_a_mistake_in_the_shell_is_one_line(cli):
    result = cli("tags", "remove", "wether")
    assert (result.returncode, result.stderr) == (2, "newsfinder: there is no tag 'wether'; did you mean weather?\n")


def test_output_is_utf_8_whatever_the_locale(cli):
    cli("tags", "add", "Cafés")
    assert "Cafés" in cli("tags", "export", env={"PYTHONIOENCODING": "ascii"}).stdout
