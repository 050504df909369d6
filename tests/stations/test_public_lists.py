from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

import newsfinder
from newsfinder import clock
from newsfinder.stations import layers
from newsfinder.stations.identity import outlet_key
from newsfinder.stations.public_addresses import front_page
from newsfinder.urls import clean_url

SEATTLE = {"sound.example", "herald.example", "chain.example/seattle", "kaaa.example", "one.example"}


def test_the_first_need_downloads_once_under_our_own_name(lists, near, said):
    assert set(near("Seattle")) == SEATTLE
    near("Tacoma")
    assert len(lists.requests) == 3
    assert all(request.headers["User-Agent"].startswith("newsfinder/") for request in lists.requests)
    assert [line.split()[0] for line in said] == ["Downloading", "The"]


def test_outlets_are_moved_to_their_towns(lists, near):
    island = near("Honolulu")["island.example"]
    assert (island.name, island.kind, island.timezone) == ("Island’s Channel 2", "tv", "Pacific/Honolulu")
    assert set(near("Spokane")) == {"beacon.example"}
    assert "lantern.example" not in near(None)


def test_one_outlet_is_in_range_of_each_of_its_towns_and_cities_on_one_host_stay_apart(lists, near):
    tacoma = near("Tacoma")
    assert set(tacoma) == {"herald.example", "chain.example/tacoma", "sound.example", "newstalk.example"}
    herald = tacoma["herald.example"]
    assert (herald.name, herald.url, herald.city) == ("Harbor Herald", "https://www.herald.example/", "Tacoma")


def test_music_and_college_only_on_request_and_copied_formats_are_not_believed(lists, near):
    assert {station.name for station in near("Seattle", 40, "music").values()} == {"KJAK", "KBBB 95.5 FM"}
    assert set(near("Seattle", kinds="college")) == {"crier.example"}
    assert set(near("Seattle", kinds="all")) == SEATTLE | {"crier.example", "jack.example"}


def test_the_shipped_file_wins_and_is_read_again_when_it_changes(lists, near, shipped):
    assert near("Tacoma")["sound.example"].name == "Sound TV"
    shipped.write_text(shipped.read_text().replace("Sound TV", "Sound News").replace("gulch.", "ravine."))
    assert near("Seattle")["sound.example"].name == "Sound News"
    assert set(near("Missoula")) == {"ravine.example"}


@pytest.mark.parametrize("missing", ["/main", "/towns", "/owners"])
def test_any_one_list_may_be_missing(lists, near, said, missing):
    del lists.pages[missing]
    assert near("Seattle")["herald.example"].distance_miles == 0
    assert sum("Could not download" in line for line in said) == 1


def test_an_altered_file_is_refused(lists, near, said):
    lists.pages["/owners"] += b"KBAD,WA,Seattle,TV station,bad.example,\n"
    assert set(near("Seattle")) == SEATTLE - {"one.example"}
    assert "Local News Dataset (wrong SHA-256" in said[-1]


def test_a_failure_is_told_once_and_tried_again_only_later(lists, near, said, monkeypatch):
    pages, lists.pages = lists.pages, {"/towns": 503}
    assert set(near("Seattle")) == set(near("Seattle")) == {"sound.example"}
    assert (len(lists.requests), sum("Could not" in line for line in said)) == (3, 1)
    lists.pages, later = pages, clock.now() + timedelta(hours=7)
    monkeypatch.setattr(clock, "now", lambda: later)
    assert set(near("Seattle")) == SEATTLE


def test_a_failed_update_loses_nothing(lists, near, store, home):
    near("Seattle")
    del lists.pages["/main"]
    (home / "lists" / "main").unlink()
    assert not layers.update(store, print)
    assert set(near("Seattle")) == SEATTLE


def test_the_library_lists_the_nearest_first(lists):
    found = newsfinder.stations_near(47.25, -122.44, 40)
    assert {station.key for station in found} > SEATTLE
    assert [s.distance_miles for s in found] == sorted(s.distance_miles for s in found)
    assert newsfinder.stations_near(0, -30, 40) == []


@pytest.mark.parametrize(
    ("website", "url"),
    [
        ("www.a.example", "https://www.a.example/"),
        ("a.example b.example", "https://a.example/"),
        ("https://a.example/Newsletter", "https://a.example/"),
        ("http://a.example/v2/content.aspx?ID=7", "https://a.example/"),
        ("http://a.example/category/sports/", "https://a.example/"),
        ("http://a.example/Eastside/index.html", "https://a.example/Eastside/"),
        ("http://www.state.edu/news/", "https://www.state.edu/news/"),
        ("https://patch.com/montana/missoula", "https://patch.com/montana/missoula"),
        ("https://patch.com/", None),
        ("http://www.klove.com/", None),
        ("http://ww25.a.example/?subid1=2", None),
        ("Some Broadcast Company", None),
    ],
)
def test_addresses(website, url):
    assert front_page(website) == (url and (outlet_key(url), url))


@given(st.from_regex(r"(https?://)?(www2?\.)?[a-z]{1,3}\.(com|edu)(/[a-zA-Z.~ ]{0,6}){0,3}(\?a=1)?", fullmatch=True))
def test_a_front_page_is_a_clean_address_with_its_own_key(website):
    if found := front_page(website):
        assert found == (outlet_key(found[1]), clean_url(found[1]))
