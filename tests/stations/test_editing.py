import io
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from newsfinder.crawl.decisions.state import SiteState
from newsfinder.errors import InputError
from newsfinder.geo.places import Place, look_up
from newsfinder.items import Station
from newsfinder.stations import layers
from newsfinder.stations.editing import add_station, remove_station
from newsfinder.stations.exporting import WRITERS
from newsfinder.stations.importing import import_file
from newsfinder.stations.opml import read_outlines, write_opml
from newsfinder.store import Store, sites, stations


@pytest.fixture
def load(store, tmp_path, lists):
    def run(text, place=None, into=store):
        (tmp_path / "list").write_text(text, encoding="utf-8")
        return import_file(into, tmp_path / "list", place, report=print)

    return run


def sources(store, key):
    return [(source.url, source.kind) for source in sites.sources(store, key)]


def test_no_update_undoes_the_users_changes(lists, near, store, shipped):
    near("Seattle")
    add_station(store, "mine.example", place=look_up("Seattle"), name="Mine")
    add_station(store, "sound.example/news", place=look_up("Missoula"))
    add_station(store, "jack.example", kind="radio")
    remove_station(store, "http://www.herald.example/index.html")
    shipped.write_text(shipped.read_text() + "https://herald.example/,,Herald,Seattle,WA,47.6,-122.3,newspaper\n")
    assert layers.update(store, print)
    found = set(near("Seattle", 40))
    assert {"mine.example", "jack.example"} <= found
    assert not {"sound.example", "herald.example"} & found
    moved = near("Missoula")["sound.example"]
    assert (moved.name, moved.kind, moved.timezone) == ("Sound TV", "tv", "America/Denver")
    add_station(store, "herald.example")
    assert "herald.example" in near("Seattle")


def test_a_station_abroad(lists, near, store):
    add_station(store, "leeds.example", place=Place("Leeds", 53.8, -1.55))
    add_station(store, "pune.example", place=Place("Pune", 18.52, 73.86), timezone="asia/kolkata")
    assert near("53.8, -1.5")["leeds.example"].timezone.startswith("Europe/")
    assert near("18.5, 73.9")["pune.example"].timezone == "Asia/Kolkata"


def test_adding_a_dead_station_again_has_it_tried(shipped, store):
    sites.save(store, SiteState("gulch.example", status="dead", failures=5))
    add_station(store, "gulch.example")
    assert sites.load(store, "gulch.example") == SiteState("gulch.example")


def test_removing_a_shared_host_names_its_stations(lists, near, store):
    near("Seattle")
    with pytest.raises(InputError, match=r"chain\.example/seattle, chain\.example/tacoma"):
        remove_station(store, "chain.example")


def test_sitemaps_go_to_the_stations_that_the_directory_has(load, near, store):
    done = load(
        "site,sitemap\nherald.example,/map.xml\nherald.example,herald.example/b.xml\nnew.example,new.example/s\n"
    )
    assert (done.stations, done.new, done.sources, done.unplaced) == (2, 1, 3, 1)
    assert sources(store, "herald.example")[0] == ("https://herald.example/map.xml", "sitemap")
    assert near("Seattle")["herald.example"].name == "Harbor Herald"


def test_a_station_imported_offline_takes_its_place_from_a_later_download(load, lists, near, store):
    pages, lists.pages = lists.pages, {}
    assert load("site,sitemap\nherald.example,/map.xml\n").unplaced == 1
    lists.pages = pages
    layers.update(store, print)
    assert near("Seattle")["herald.example"].name == "Harbor Herald"


def test_a_feed_readers_opml(load, near, store):
    load(
        """<?xml version="1.0" encoding="ISO-8859-1"?><opml><body><outline text="Folder">
        <outline text="Q&A Caf&eacute;" xmlurl="feed://qa.example/rss?a=1&b=2"/>
        <outline title="Sports" xmlUrl="https://gulch.example/sports/feed" htmlUrl="https://gulch.example/sports/"/>
        <outline text="One" xmlUrl="https://feeds.service.example/one"/>
        <outline text="Two" xmlUrl="https://feeds.service.example/two"/>
        </outline></body></opml>""",
        look_up("Helena, MT"),
    )
    assert {station.name for station in near("Helena, MT").values()} == {"Q&A Café", "One", "Two"}
    assert sources(store, "qa.example") == [("https://qa.example/rss?a=1&b=2", "feed")]
    assert near("Missoula")["gulch.example"].name == "The Gulch"
    assert sources(store, "gulch.example") == [("https://gulch.example/sports/feed", "feed")]


def test_opml_entities_are_not_expanded(load, store, tmp_path):
    (tmp_path / "secret").write_text("secret")
    load(
        f'<!DOCTYPE opml [<!ENTITY a "inner"><!ENTITY e SYSTEM "file://{tmp_path}/secret">]>'
        '<opml><body>&e;<outline text="&a;&e;" xmlUrl="https://a.example/f"/></body></opml>'
    )
    assert stations.points_of(store, "a.example")[0].name == "&a;&e;"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("url,city,state\ngood.example,Helena,MT\nbad,Helena,MT\nx.example,Nowhere At All,MT\n", "(?s)line 3.*line 4"),
        ('<opml><body>\n<outline xmlUrl="good.example/f"/>\n<outline xmlUrl="file:///x"/></body></opml>', "line 3"),
        ('<opml><body>\n<outline xmlUrl="good.example/f"/>\n<outline type="rss"/></body></opml>', "line 3.*no xmlUrl"),
        ('<opml><body>\n<outline xmlUrl="good.example/f"/>', "not well-formed"),
        ("<rss/>", "not OPML"),
    ],
)
def test_a_failed_import_changes_nothing(load, store, text, message):
    with pytest.raises(InputError, match=message):
        load(text)
    assert (stations.count(store), list(sites.every(store))) == (0, [])


@pytest.mark.parametrize("form", ["csv", "opml", "sitemaps"])
def test_exports_round_trip(load, near, store, tmp_path, form):
    extras = {"feeds": ["mine.example/f?a=1&b=2"], "sitemaps": ["mine.example/s.xml"]}
    mine = add_station(store, "mine.example", place=look_up("Seattle"), name='=SUM("<a>", 1)', kind="tv", **extras)
    output = io.StringIO()
    WRITERS[form](store, list(near(None, kinds="all").values()), output)
    with Store(tmp_path / "other.db") as other:
        load(output.getvalue(), into=other)
        if form == "csv":
            assert "\"'=SUM(" in output.getvalue()
            assert sorted(map(repr, stations.every_point(other))) == sorted(map(repr, stations.every_point(store)))
        else:
            assert sources(other, mine.key) == [sources(store, mine.key)[form == "sitemaps"]]
        if form == "opml":
            assert stations.points_of(other, mine.key) == [mine]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(name=st.text(min_size=1))
def test_any_name_makes_well_formed_opml(tmp_path, name):
    output = io.StringIO()
    write_opml(output, [(replace(Station("https://a.example/"), name=name), ["https://a.example/f"])])
    (row,) = read_outlines(tmp_path, output.getvalue(), pytest.fail)
    assert (row["url"], row["feed"]) == ("https://a.example/", "https://a.example/f")
