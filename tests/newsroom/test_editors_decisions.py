"""What an editor decides outlasts the crawls that follow."""

from dataclasses import replace

import pytest

from newsfinder import InputError, Station
from newsfinder.crawl.decisions.state import SiteState, Source
from newsfinder.geo.places import Place
from newsfinder.newsroom import station_repairs
from newsfinder.newsroom.added_stations import added_stations
from newsfinder.newsroom.ownership import removed_among
from newsfinder.newsroom.rules.acceptance import Policy, screening
from newsfinder.stations import editing
from newsfinder.stations.choice import choose_stations
from newsfinder.stations.health import assess, visited_stations
from newsfinder.store import sites

FEED = "https://sound.test/feed"
SEATTLE, ELY = Place("Seattle, WA", 47.61, -122.33, "Seattle", "WA"), Place("Ely, NV", 39.25, -114.89, "Ely", "NV")
ACCEPT, SUGGEST, IGNORE = Policy.ACCEPT, Policy.SUGGEST, Policy.IGNORE


@pytest.fixture
def from_file(store, tmp_path):
    """The stations that a crawl of Seattle takes from a stations file. `from_file.said` has what it is told."""
    path = tmp_path / "stations.csv"
    path.write_text(
        "url,name,city,state,latitude,longitude\n"
        "https://sound.test/,Sound Post,Seattle,WA,47.61,-122.33\n"
        "https://ledger.test/news,Ledger,Tacoma,WA,47.25,-122.44\n"
    )

    def select():
        return [each.station for each in choose_stations(store, SEATTLE, 50, file=path, report=select.said.append)]

    select.said = []
    return select


def polled(store, centre=SEATTLE):
    return [(station.key, crawler) for station, crawler in added_stations(store, centre, 30)]


def test_a_removed_publisher_is_gone_until_it_is_added_again(town, room, store, from_file):
    room.publishers.add("sound.test", "Sound Post", place=SEATTLE)
    first = town.publish("First", feed=FEED)
    room.publishers.set_policy("sound-post", "SUGGEST")
    room.publishers.remove("sound-post")
    town.publish("From a visit that was under way", feed=FEED)
    assert (room.publishers.all(), town.titles(), visited_stations(store), polled(store)) == ([], ["First"], [], [])
    assert [station.name for station in from_file()] == ["Ledger"]
    assert "an editor removed Sound Post" in from_file.said[0]

    room.publishers.add("https://www.sound.test")
    assert (len(from_file()), town.entry(first).article.station) == (2, "Sound Post")
    room.publishers.set_policy("sound-post", "IGNORE")
    town.publish(feed=FEED)
    assert town.status == "refused"


def test_a_publisher_under_a_path_comes_back_as_itself(town, room, from_file):
    story = town.publish(at=from_file()[1])
    room.publishers.remove("ledger")
    assert len(from_file()) == 1
    assert room.publishers.add("ledger.test/news").key == from_file()[1].key
    assert town.entry(story).publisher_slug


def test_adding_the_station_again_brings_its_publisher_back_before_a_crawl(town, room, store, from_file):
    story = town.publish()
    room.publishers.remove("sound-post")
    assert removed_among(store, town.stations.values(), print) == {"sound.test"}
    editing.add_station(store, "sound.test")
    assert removed_among(store, from_file(), print) == set()
    assert town.entry(story).publisher_slug == "sound-post"


def test_removing_a_duplicate_leaves_the_publisher_whose_address_it_shares(town, room):
    town.publish()
    town.publish(at=Station("https://sound.test/", "Old name", key="old.test"))
    room.publishers.remove("old-name")
    assert town.publish().station == "Sound Post"


@pytest.mark.parametrize(
    ("of_feeds", "before", "after"),
    [
        ([], SUGGEST, None),
        ([SUGGEST], None, SUGGEST),
        ([IGNORE], None, IGNORE),
        ([IGNORE, SUGGEST], None, SUGGEST),
        ([SUGGEST, None], None, None),
        ([SUGGEST, None], SUGGEST, SUGGEST),
        ([SUGGEST, ACCEPT], SUGGEST, None),
        ([IGNORE, None], IGNORE, None),
    ],
)
def test_what_the_feeds_policies_mean_for_their_publisher(of_feeds, before, after):
    assert screening(of_feeds, before) == after


def test_screening_the_only_feed_screens_all_that_its_publisher_gives(town, room):
    town.publish("Before", feed=FEED)
    room.feeds.set_policy(FEED, "SUGGEST")
    town.publish("By sitemap")
    town.publish("By the same feed in another format", feed=f"{FEED}/atom")
    assert (town.titles(status="accepted"), len(room.stories.inbox())) == (["Before"], 2)
    room.feeds.set_policy(FEED, None)
    assert len(town.titles(status="accepted")) == 3


def test_the_publishers_own_policy_ends_the_screening(town, room):
    town.publish(feed=FEED)
    room.feeds.set_policy(FEED, "IGNORE")
    by_sitemap = town.publish()
    assert town.status == "refused"
    room.publishers.set_policy("sound-post", "ACCEPT")
    town.publish(feed=FEED)
    assert (town.entry(by_sitemap).status, town.status) == ("accepted", "refused")


def test_removing_a_screened_feed_publishes_nothing(town, room):
    room.feeds.add(FEED, policy="SUGGEST")
    for feed in (FEED, None):
        town.publish(feed=feed)
    room.feeds.remove(FEED)
    assert len(room.stories.inbox()) == 2


def test_renaming_its_feed_does_not_bring_a_removed_publisher_back_but_adding_one_does(town, room, store):
    town.publish(feed=FEED)
    room.publishers.remove("sound-post")
    with pytest.raises(InputError, match="an editor removed"):
        room.feeds.add(FEED, name="Another name")
    added = room.feeds.add("sound.test/sports/feed")
    assert (room.feeds.get(FEED).publisher_slug, polled(store)) == (added.publisher_slug, [("sound.test", "rss")])


def test_screening_one_feed_of_two_leaves_the_rest(town, room):
    town.publish(feed=FEED)
    room.feeds.add("sound.test/letters/feed", policy="SUGGEST")
    town.publish()
    assert town.status == "accepted"


def test_copies_are_suppressed_together_and_so_are_later_ones(town, room, wire):
    text = "\n\n".join(wire)
    first, second = (town.publish("Lead rule", at=at, text=text) for at in ("seattle", "tacoma"))
    room.stories.suppress(second.id, user="ana", copies=True)
    town.publish(url=town.publish("Lead rule", at="spokane").url, at="spokane", text=text)
    assert (town.receipt.outcome, town.titles(), len(room.stories.suppressed())) == ("suppressed", [], 3)
    room.stories.unsuppress(first.id, copies=True)
    town.publish("Lead rule", at=Station("https://fourth.test/"), text=text)
    assert (len(town.titles(status="accepted")), room.stories.suppressed()) == (4, [])


@pytest.mark.parametrize("number", [0, 1])
def test_a_new_name_and_place_outlast_a_stations_file(town, room, store, from_file, number):
    listed = from_file()[number]
    town.publish(at=listed)
    room.publishers.add(listed.url, "The Bugle")
    assert town.publish(at=listed).station == "The Bugle"
    assert (from_file()[number].name, len(room.publishers.all()), polled(store)) == ("The Bugle", 1, [])
    room.publishers.add(listed.url, place=ELY)
    assert (town.publish(at=listed).city, town.publish(at=listed).station, len(from_file())) == ("Ely", "The Bugle", 1)
    editing.add_station(store, listed.url, name="The Clarion", key=listed.key)
    assert town.publish(at=listed).station == "The Clarion"


def test_the_daemon_is_given_what_no_region_holds(room, store):
    room.feeds.add("feeds.test/town.xml")
    room.publishers.add("hall.test")
    room.publishers.add("ely.test", place=ELY)
    assert polled(store) == [("feeds.test", "rss"), ("hall.test", "local")]
    assert ("ely.test", "local") in polled(store, ELY)
    room.feeds.remove("feeds.test/town.xml")
    assert polled(store) == [("hall.test", "local")]


def test_a_new_address_outlasts_the_poll_that_was_under_way(town, room, store, from_file):
    station = from_file()[0]
    story = town.publish(at=station)
    dead = SiteState(station.key, station.url, status="dead", retry_at=town.now, sources=[Source(FEED, "feed")])
    sites.save(store, dead)
    station_repairs.change_address(store, station, "sound.example")
    sites.save(store, dead)
    assert (editing.take_retries(store, ["ledger.test"]), editing.take_retries(store, [station.key])) == (
        set(),
        {station.key},
    )
    state = sites.load(store, station.key)
    assert (state.status, state.retry_at, state.sources) == ("new", None, [])
    assert from_file()[0].url == town.entry(story).article.station_url == "https://sound.example/"
    assert editing.take_retries(store, [station.key]) == set()
    with pytest.raises(InputError, match="address of Sound Post"):
        station_repairs.change_address(store, from_file()[1], "sound.example")


@pytest.mark.parametrize(
    ("sources", "state"),
    [
        ([Source(FEED, "feed", by_user=True, failures=1), Source("https://sound.test/", "homepage")], "failing"),
        ([Source("https://sound.test/map.xml", "sitemap", failures=2)], "failing"),
        ([Source(FEED, "feed"), Source("https://sound.test/map.xml", "sitemap", failures=2)], "ok"),
    ],
)
def test_a_station_whose_source_cannot_be_read_is_not_quiet(town, sources, state):
    site = SiteState("sound.test", status="ok", visited_at=town.now, last_story_at=town.now, sources=sources)
    assert assess(town.stations["seattle"], site, town.now).state == state


def test_an_edited_headline_outlasts_the_crawl_that_finds_the_story(town, room):
    added = room.stories.add("sound.test/tip", "Scool bord meets", user="ana", summary="Tonight.")
    edited = room.stories.edit(added.id, "School board meets")
    assert (edited.summary, "schools" in edited.tags, town.titles(q="scool")) == ("Tonight.", True, [])
    room.stories.edit(added.id, "School board meets", "")
    crawled = town.publish("BOARD", url=added.url, summary="Its own.", text="The whole text.")
    assert town.entry(crawled).article == replace(town.entry(crawled).article, title=edited.title, summary=None)
    assert town.titles(q="whole") == [edited.title]


def test_a_publisher_is_found_by_its_name(town, room):
    for host in ("kent", "renton"):
        town.publish(at=Station(f"https://{host}.test/", "The Valley Reporter"))
    town.publish()
    assert room.publishers.get(" the sound  POST").key == "sound.test"
    with pytest.raises(InputError, match=r"kent\.test or renton\.test"):
        room.publishers.get("Valley Reporter")
