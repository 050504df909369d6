"""One outlet at several domains: what an editor decides for it holds for each."""

import pytest

from newsfinder import Station
from newsfinder.geo.places import Place
from newsfinder.newsroom.ownership import same_outlet
from newsfinder.newsroom.rules.acceptance import Policy
from newsfinder.stations import editing
from newsfinder.stations.choice import choose_stations

EDMONDS = Place("Edmonds, WA", 47.81, -122.38, "Edmonds", "WA")


def beacon(host, name="Town Beacon", city="Edmonds"):
    return Station(f"https://{host}/", name, None, city, "WA", 47.81, -122.38)


@pytest.fixture(autouse=True)
def beacons(town):
    for station in (beacon("new.test"), beacon("old.test", "The Town Beacon"), beacon("other.test", city="Mukilteo")):
        town.publish(at=station)


def test_a_policy_holds_for_each_domain_and_for_one_that_comes_later(town, room):
    room.publishers.set_policy("new.test", "suggest")
    town.publish(at=beacon("later.test"))
    held = {each.key for each in room.publishers.all() if each.policy == Policy.SUGGEST}
    assert held == {"new.test", "old.test", "later.test"}


def test_a_renamed_outlet_stays_one(room, store):
    renamed = room.publishers.add("new.test", "Edmonds Light")
    assert [(each.key, each.name) for each in same_outlet(store, renamed)] == [
        ("new.test", "Edmonds Light"),
        ("old.test", "Edmonds Light"),
    ]


def test_a_removed_outlet_does_not_come_back_by_another_domain(room, store):
    editing.add_station(store, "silent.test", place=EDMONDS, name="Town Beacon")
    room.publishers.remove("new.test")
    assert [each.key for each in room.publishers.all()] == ["other.test"]
    chosen = choose_stations(store, EDMONDS, 5, report=print, download=False)
    assert "Town Beacon" not in {each.station.name for each in chosen}
