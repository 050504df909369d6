"""Who covers a place: by distance, by reach, and by what their stored stories are about."""

import csv
import json
from datetime import timedelta
from itertools import count

import pytest

from newsfinder import clock, finder, paths
from newsfinder.crawl.decisions.window import BEGINNING
from newsfinder.errors import InputError
from newsfinder.geo.places import resolve
from newsfinder.items import Article, Link, Station
from newsfinder.newsroom.intake import Intake
from newsfinder.publish import filters
from newsfinder.stations import off_region
from newsfinder.stations.centre import find_centre
from newsfinder.stations.choice import choose_stations, summary, worth_a_request
from newsfinder.stations.editing import add_station, remove_station
from newsfinder.stations.health import health
from newsfinder.stations.identity import by_outlet, outlet_key
from newsfinder.stations.reach import is_statewide
from newsfinder.stations.select import station_for
from newsfinder.store import stories
from newsfinder.store.query import Query
from newsfinder.urls import story_id
from newsfinder.web.app import create_app
from newsfinder.web.region import Region
from newsfinder.web.site import Site

DIRECTORY = """url,name,city,state,kind
star.example,Springs Star,Hot Springs,SD,newspaper
edgemont.example,Edgemont Herald,Edgemont,SD,newspaper
custer.example,Custer Chronicle,Custer,SD,newspaper
hillstv.example,Hills TV,Rapid City,SD,tv
plainstv.example,Plains TV,Rapid City,SD,tv
courier.example,Rapid City Courier,Rapid City,SD,newspaper
weekly.example,Rapid City Weekly,Rapid City,SD,newspaper
public.example,Hills Public Radio,Rapid City,SD,radio
talk.example,Talk 1340,Rapid City,SD,radio
sturgis.example,Sturgis Times,Sturgis,SD,newspaper
relay.example,Bluffs TV,Scottsbluff,NE,tv
lantern.example,South Dakota Lantern,Pierre,SD,digital
fallstv.example,Falls TV,Sioux Falls,SD,tv
fallstwo.example,Falls Two,Sioux Falls,SD,tv
siouxtv.example,Siouxland TV,Sioux City,IA,tv
omahatv.example,Omaha TV,Omaha,NE,tv
wire.example,Nebraska Wire,Lincoln,NE,digital
"""
RAPID_CITY = {"hillstv", "plainstv", "courier", "public"}


@pytest.fixture
def choose(store, shipped, said):
    shipped.write_text(DIRECTORY)

    def run(place, radius=None, by_reach=True, **options):
        centre = find_centre(store, place)
        found = choose_stations(store, centre, radius, by_reach=by_reach, report=said.append, download=False, **options)
        said.append(summary(centre, radius, found))
        return {choice.station.key.removesuffix(".example"): choice for choice in found}

    return run


@pytest.fixture
def publish(store, choose):
    numbers = count()

    def run(site, title, times, text=None, **fields):
        station, intake = station_for(store, f"https://{site}.example/"), Intake(store)
        with store.write():
            for number in (next(numbers) for _ in range(times)):
                url, now = f"{station.url}story-{number}", clock.now()
                story = Article(
                    url,
                    story_id(url),
                    f"{title}, part {number}",
                    published=now - timedelta(days=1, seconds=-number),
                    **fields,
                )
                story.text = text and f"{text} It is number {number}."
                intake.receive(story, station, feed_url=None, since=BEGINNING, now=now)

    return run


def test_tv_public_radio_and_a_daily_reach_further_than_a_weekly(choose, said):
    found = choose("Hot Springs, SD", 10)
    assert set(found) == {"star", "edgemont", "lantern", *RAPID_CITY}
    assert {name: (found[name].reason, found[name].far) for name in ("star", "edgemont", "hillstv", "lantern")} == {
        "star": ("within 10 miles", False),
        "edgemont": ("in the same county, Fall River County", True),
        "hillstv": ("TV of its market, Rapid City", True),
        "lantern": ("a statewide newsroom", True),
    }
    miles = [choice.station.distance_miles for choice in found.values()]
    assert miles == sorted(miles)
    assert said == ["Hot Springs, SD: 1 station within 10 miles, and 6 that reach it"]


def test_without_reach_a_town_has_its_radius(choose):
    assert set(choose("Hot Springs, SD", by_reach=False)) == {"star", "edgemont", "custer"}


def test_a_remote_town_has_its_market_and_no_other(choose):
    assert set(choose("Buffalo, SD")) == {"lantern", *RAPID_CITY}
    assert set(choose("Buffalo, SD", kinds=frozenset({"newspaper"}))) == {"courier"}


def test_a_county_has_those_in_it_and_those_that_reach_into_it(choose, said):
    found = choose("Fall River County, SD", by_reach=False)
    assert {name for name, choice in found.items() if choice.reason == "in Fall River County"} == {"star", "edgemont"}
    assert set(found) - {"custer"} == {"star", "edgemont", "lantern", *RAPID_CITY}
    assert not any(choice.far for choice in found.values())
    assert "Fall River County, SD: 2 stations in it, and " in said[0]
    assert set(choose("Fall River County, SD", 40, by_reach=False)) <= {"star", "edgemont", "custer"}


def test_a_state_has_all_its_stations_and_those_at_its_border(choose):
    in_it = {line.partition(".")[0] for line in DIRECTORY.splitlines() if ",SD," in line}
    assert set(choose("South Dakota", by_reach=False)) == {*in_it, "siouxtv"}


def test_a_stations_file_is_chosen_from_in_the_same_way(choose, tmp_path, shipped):
    (file := tmp_path / "mine.csv").write_text(DIRECTORY)
    shipped.write_text("url,city,state\nother.example,Hot Springs,SD\n")
    assert set(choose("Hot Springs, SD", 10, file=file)) == {"star", "edgemont", "lantern", *RAPID_CITY}
    with pytest.raises(InputError, match=r"is in or reaches Maine\. The nearest is"):
        choose("Maine", file=file)


def test_a_station_whose_stories_are_about_the_place_covers_it(choose, publish, store):
    text = "HOT SPRINGS, S.D. — The Hot Springs City Council voted on Monday to repair the pool."
    publish("sturgis", "Hot Springs council repairs the pool", 2, text)
    publish("wire", "Hot Springs council repairs the pool", 5, text, syndicated=True)
    assert {"sturgis", "wire"} & set(choose("Hot Springs, SD")) == set()
    publish("sturgis", "Hot Springs council opens the pool", 1, text)
    choice = choose("Hot Springs, SD")["sturgis"]
    assert (choice.reason, choice.far) == ("3 of its stored stories are about Hot Springs", True)
    assert "sturgis" in choose("Fall River County, SD")
    remove_station(store, "sturgis.example")
    assert "sturgis" not in choose("Hot Springs, SD")


def test_a_domain_that_now_belongs_to_a_casino_is_left_out_until_it_writes_of_its_region(choose, publish, store, said):
    def state():
        return health(store, [station_for(store, "https://star.example/")], clock.now())[0].state

    spam = (
        "The best online slots and bonus codes",
        "Spin the reels and claim your welcome bonus from Malta or Las Vegas.",
    )
    publish("star", spam[0], off_region.FEWEST - 1, spam[1])
    assert ("star" in choose("Hot Springs, SD"), off_region.keys(store), state()) == (True, set(), "new")
    publish("star", spam[0], 1, spam[1])
    assert ("star" in choose("Hot Springs, SD"), off_region.keys(store), state()) == (
        False,
        {"star.example"},
        "off-region",
    )
    assert any(line.startswith("Left out Springs Star: none of its last 25 stories") for line in said)
    assert "star" in choose("Hot Springs, SD", by_reach=False)
    publish("star", "Hot Springs council meets", 1, "The Hot Springs City Council met on Monday.")
    assert ("star" in choose("Hot Springs, SD"), off_region.keys(store)) == (True, set())


@pytest.mark.parametrize(
    ("title", "text"),
    [("City council delays the pool", "The mayor and the school board disagreed."), ("Bake sale is a success", None)],
)
def test_a_small_paper_that_never_names_its_town_is_no_casino(publish, store, title, text):
    publish("star", title, 40, text)
    assert off_region.keys(store) == set()


@pytest.mark.parametrize(
    ("link", "wanted"),
    [
        (Link("https://a.example/1", title="Hot Springs pool reopens"), True),
        (Link("https://a.example/news/hot-springs-pool"), True),
        (Link("https://a.example/1", title="Pool reopens", categories=["Fall River County"]), True),
        (Link("https://a.example/1", title="Pool reopens", content="<p>HOT SPRINGS, S.D. - It is open.</p>"), True),
        (Link("https://a.example/sturgis-rally", title="Rally draws a crowd", summary="Sturgis was full."), False),
    ],
)
def test_a_far_stations_page_is_requested_only_if_its_source_names_the_place(link, wanted):
    assert worth_a_request(link, resolve("Hot Springs, SD")) == wanted


@pytest.mark.parametrize(
    ("name", "city", "state", "wanted"),
    [
        ("Daily Montanan", "Helena", "MT", True),
        ("Western Montana News", "Missoula", "MT", False),
        ("Oklahoma City Free Press", "Oklahoma City", "OK", False),
        ("New York Daily Blog", "Albany", "NY", False),
        ("Indianapolis Now", "Carmel", "IN", False),
        ("West Virginia Lantern", "Charleston", "WV", True),
    ],
)
def test_which_names_say_statewide(name, city, state, wanted):
    assert is_statewide(Station("https://a.example/", name, None, city, state, kind="digital"), state) == wanted


def test_the_shipped_reach_names_only_shipped_stations():
    def rows(name):
        return csv.DictReader(paths.shipped(name).read_text("utf-8").splitlines())

    listed = {(outlet_key(row["url"]), row["state"]) for row in rows("data/stations.csv")}
    assert {(row["site"], row["state"]) for row in rows("data/reach.csv")} <= listed


def test_hot_springs_gets_rapid_citys_newsrooms_from_the_shipped_directory(cli):
    def near(*words):
        lines = cli("stations", "near", "Hot Springs, SD", "--json", *words).stdout.splitlines()
        return {line["name"]: line["reason"] for line in map(json.loads, lines)}

    found = near()
    assert found["Rapid City Journal"] == "a metro daily of its market, Rapid City"
    assert found["KOTA Territory"] == "TV of its market, Rapid City"
    assert "Native Sun News Today" not in found
    assert set(near("--radius", "50").values()) == {"within 50 miles"}


def test_one_name_in_one_town_is_one_outlet(cli, tmp_path):
    (tmp_path / "mine.csv").write_text(
        "url,name,city,state\nbeacon.example,The Beacon,Edmonds,WA\nold.example/beacon,Beacon Newspaper,Edmonds,WA\n"
        "other.example,The Beacon,Mukilteo,WA\n"
    )
    lines = cli("stations", "near", "Edmonds, WA", "--stations", "mine.csv", "--json").stdout.splitlines()
    assert [(line["url"], line["other_urls"]) for line in map(json.loads, lines)] == [
        ("https://beacon.example/", ["https://old.example/beacon"]),
        ("https://other.example/", []),
    ]
    assert len(by_outlet([Station("https://a.example/", "News"), Station("https://b.example/", "News")])) == 2


@pytest.fixture
def three_stories(choose, publish):
    choose("Hot Springs, SD")
    publish("star", "Hot Springs paves a road", 1)
    publish("hillstv", "Rapid City opens a pool", 1)
    publish("fallstv", "Edgemont opens a school", 1, text="EDGEMONT, S.D. — It has two rooms.")
    publish("omahatv", "Omaha hires a planner", 1)


@pytest.mark.parametrize(
    ("typed", "towns"),
    [
        ({"place": "Fall River County, SD"}, {"Hot", "Rapid"}),
        ({"place": "Fall River County, SD", "radius": "30"}, {"Hot"}),
        ({"place": "Fall River County, SD", "by_place": "true"}, {"Hot", "Edgemont"}),
        ({"place": "South Dakota"}, {"Hot", "Rapid", "Edgemont"}),
        ({"place": "Nebraska", "station": "omahatv.example, star.example"}, {"Omaha"}),
    ],
)
def test_stored_stories_of_a_county_or_a_state_are_those_of_its_stations(store, three_stories, typed, towns):
    fields = json.loads(json.dumps(filters.query_fields(filters.resolve(store, typed))))  # as an announcement's
    assert {story.title.split()[0] for story in stories.select(store, Query(**fields))} == towns


def test_a_saved_filter_for_a_state_takes_in_a_station_that_is_added_later(store, three_stories, publish):
    fields = filters.query_fields(filters.resolve(store, {"place": "South Dakota"}))
    add_station(store, "late.example", place=find_centre(store, "Yankton, SD"))
    publish("late", "Yankton buys a bus", 1)
    assert "Yankton buys a bus, part 4" in {story.title for story in stories.select(store, Query(**fields))}


def test_a_site_for_a_county_lists_the_stories_of_its_stations(store, three_stories):
    region = Region.around(find_centre(store, "Fall River County, SD"), None, 30)
    client = create_app(Site(region=region, tiles=None)).test_client()

    def towns(path):
        return {town for town in ("Hot", "Rapid", "Edgemont", "Omaha") if f"<title>{town} " in client.get(path).text}

    assert towns("/rss") == {"Hot", "Rapid"}
    assert towns("/rss?radius=30") == {"Hot"}
    assert towns("/rss?place=South+Dakota") == {"Hot", "Rapid", "Edgemont"}
    assert "in Fall River County, SD" in client.get("/").text


def test_find_leaves_a_county_without_a_radius(monkeypatch):
    monkeypatch.setattr(finder, "BackgroundCrawl", lambda arguments, *_, **__: [arguments])
    assert list(finder.find("Fall River County, SD")) == [{"place": "Fall River County, SD"}]
