from datetime import timedelta

import pytest

from newsfinder import clock
from newsfinder.crawl.decisions.state import SiteState, Source
from newsfinder.errors import InputError
from newsfinder.items import NEWS_STATION_KINDS, Station
from newsfinder.stations.editing import add_station, remove_station
from newsfinder.stations.health import assess, visited_stations
from newsfinder.stations.identity import parse_station_kinds
from newsfinder.stations.select import station_for
from newsfinder.store import sites

HEADER = "url,parent,name,city,state,latitude,longitude\n"
NOW = clock.now()


@pytest.fixture
def file(tmp_path):
    return tmp_path / "stations.csv"


def test_a_stations_file_replaces_the_directory(lists, near, file):
    file.write_text(
        HEADER + "far.example,,Far,Spokane,WA,47.66,-117.43\n"
        "b.example/news/,,By name,Tacoma,Washington,,\n"
        "http://127.0.0.1:8001/,,One,,,47.7,-122.33\n"
        "http://127.0.0.1:8002/,,Two,,,47.61,-122.33\n"
        "http://127.0.0.1:8002/index.html,,Two again,,,47.62,-122.33\n"
    )
    found = near("Seattle", 30, file=file)
    assert list(found) == ["127.0.0.1:8002", "127.0.0.1:8001", "b.example/news"]
    assert {station.timezone for station in found.values()} == {"America/Los_Angeles"}
    assert found["127.0.0.1:8001"].distance_miles == pytest.approx(6.5, abs=0.1)
    assert lists.requests == []


def test_a_spreadsheets_file_gives_the_same(near, file):
    file.write_text(HEADER + "https://a.example/,,Café,Seattle,WA,47.6,-122.3\n", encoding="utf-8")
    clean = near("Seattle", file=file)
    text = "My list\r\n\r\nName;Website;City;State;LAT;Lng\r\n Café ;a.example;Seattle;wa;47,6;-122,3\r\n;;;;;\r\n"
    file.write_bytes(text.encode("utf-16"))
    assert near("Seattle", file=file) == clean


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("not an address,,X,,,47.6,-122.3", "not a web address"),
        ("x.example,,X,,,47.6,", "longitude is empty"),
        ("x.example,,X,,,north,-122.3", "not a number"),
        ("x.example,,X,Seattle,WA,47.6,122.3", "minus sign"),
        ("x.example,,X,Chicago,IL,-87.6,41.9", "swapped"),
        ("x.example,,X,Springfield,,,", "Springfield, IL"),
        ("x.example,,X,Leeds,England,,", "give its latitude"),
        ("x.example,,X,,,0,0", "no latitude and longitude"),
    ],
)
def test_a_bad_row_is_reported_and_the_rest_is_used(near, said, file, row, cause):
    file.write_text(f"{HEADER}good.example,,Good,,,47.6,-122.3\n{row}\n")
    assert list(near("Seattle", file=file)) == ["good.example"]
    (line,) = said
    assert f"{file}, line 3" in line
    assert cause in line


def test_none_in_range_names_the_nearest_or_the_slip(lists, near):
    with pytest.raises(InputError, match=r"within 10 miles of Helena, MT.*The Gulch \(Missoula, MT\), 9\d\.\d miles"):
        near("Helena, MT")
    with pytest.raises(InputError, match="minus sign"):
        near("47.6, 122.3")


def test_station_kinds():
    assert parse_station_kinds("News, college") == NEWS_STATION_KINDS | {"college"}
    with pytest.raises(InputError, match="did you mean radio"):
        parse_station_kinds("tv,raido")


def test_a_moved_station_keeps_its_key_and_is_known_by_either_address(lists, near, store):
    sites.save(store, SiteState("gulch.example", home="https://new.example/"))
    assert near("Missoula")["gulch.example"].url == "https://new.example/"
    assert station_for(store, "https://new.example/2026/story").name == "The Gulch"
    assert add_station(store, "new.example", name="The New Gulch").key == "gulch.example"


def test_entries_that_are_one_site_are_selected_once(lists, near, store):
    sites.save(store, SiteState("newstalk.example", same_as="kaaa.example"))
    assert "newstalk.example" in near("Tacoma")
    assert "newstalk.example" not in near("Tacoma", 40)
    sites.save(store, SiteState("kaaa.example", same_as="newstalk.example"))
    assert {"kaaa.example", "newstalk.example"} & set(near("Tacoma", 40)) == {"newstalk.example"}


def test_a_removed_site_does_not_return_through_a_redirect(lists, near, store):
    near("Seattle")
    remove_station(store, "herald.example")
    sites.save(store, SiteState("one.example", home="https://www.herald.example/"))
    assert not {"herald.example", "one.example"} & set(near("Seattle"))


def test_station_for_takes_the_longest_path_and_downloads_nothing(lists, near, store):
    assert station_for(store, "https://chain.example/tacoma/story") == Station("https://chain.example/tacoma/story")
    assert lists.requests == []
    near("Seattle")
    assert station_for(store, "https://chain.example/tacoma/story").name == "Chain Tacoma"


@pytest.mark.parametrize(
    ("site", "state", "reason"),
    [
        ({}, "new", "not visited yet"),
        ({"status": "dead", "reason": "no such host"}, "dead", "no such host"),
        ({"status": "ok", "same_as": "b.example"}, "duplicate", "the same site as b.example"),
        ({"status": "ok", "last_story_at": NOW}, "ok", None),
        ({"status": "ok", "last_story_at": NOW, "home_needs_browser": True}, "ok", "needs a browser (render=true)"),
        ({"status": "ok"}, "quiet", "no feed, sitemap or list of stories was found"),
        ({"status": "ok", "sources": [Source("f", "feed", failures=2)]}, "failing", "its feed f cannot be read"),
        (
            {"status": "ok", "sources": [Source("f", "feed", newest=NOW - timedelta(days=15))]},
            "quiet",
            f"nothing published since {NOW - timedelta(days=15):%Y-%m-%d}",
        ),
    ],
)
def test_health(site, state, reason):
    report = assess(Station("https://a.example/"), SiteState("a.example", visited_at=NOW, **site), NOW)
    assert (report.state, report.reason) == (state, reason)


def test_visited_stations_include_those_of_files(shipped, store):
    for key in ("gulch.example", "other.example"):
        sites.save(store, SiteState(key, status="ok"))
    assert [station.name for station in visited_stations(store)] == ["other.example", "The Gulch"]
