"""Pages by what stories are about, by event, and without those that were taken down."""

from dataclasses import replace

import feedparser
import pytest

from newsfinder import clock
from newsfinder.store import removals
from tests.web import town

BRIDGE, SNOW, HOMES, BUSES, SCHOOL, ELK, LIBRARY, DEPOT = (story[2] for story in town.STORIES)
LOLO = "/-/place/us/mt/missoula-county/lolo"
FIRST, SECOND, THIRD = "Barn burns in Lolo", "Crews save horses from a blaze", "Lolo barn was not insured"
FROM_AFAR = "Lolo school wins a state prize"


def in_lolo(store, station, title, hours, **fields):
    text = f"LOLO, Mont. — {title}, Lolo officials said. " + town.story(station, fields.pop("seed", title)).text
    return town.publish(store, station, title, hours, text=text, **fields)


@pytest.fixture
def fire(news, store, room):
    """Three newsrooms' own stories on one happening, and a copy of the first."""
    found = [
        in_lolo(store, town.BUGLE, FIRST, 6),
        in_lolo(store, town.LANTERN, SECOND, 5),
        in_lolo(store, town.POST, THIRD, 4),
        in_lolo(store, town.COURIER, FIRST, 3),
    ]
    return [room.events.join(found[0].id, story.id, user="maria") for story in found[1:]][-1], found


def test_only_a_vote_for_another_place_is_outvoted(reader, store):
    here, elsewhere = (town.publish(store, each, "Missoula police hire a chief") for each in (town.LANTERN, town.POST))
    assert ["(outvoted)" in reader.text(f"/newsitem/{story.id}") for story in (here, elsewhere)] == [False, True]


def test_a_place_has_a_page_and_a_feed_that_its_stories_link_to(reader, store):
    story = in_lolo(store, town.FAR, FROM_AFAR, 1)
    page = reader.page(f"/newsitem/{story.id}")
    assert page.css_first(".story .place").attributes["href"] == LOLO
    assert "It is local news" in page.css_first("#about").text()
    assert "Lolo" in page.css_first("#about .quiet").text()
    for path in (LOLO, f"{LOLO}?place=Boston, MA", "/-/place/us/mt/missoula-county", "/-/place/us/mt"):
        assert reader.headlines(path).count(FROM_AFAR) == 1
    assert BUSES not in reader.headlines(LOLO)
    assert reader.headlines(f"{LOLO}?q=prize") == [FROM_AFAR]
    assert [item.title for item in feedparser.parse(reader.get(f"{LOLO}/rss").data).entries] == reader.headlines(LOLO)
    assert FROM_AFAR in [line["title"] for line in reader.get("/-/place/us/mt/json").json]
    views = {link.text(): link.attributes["href"] for link in reader.page(LOLO).css(".views a")}
    assert views["In Missoula County"] == "/-/place/us/mt/missoula-county"
    assert FROM_AFAR in reader.headlines(reader.page(views["By month"]).css_first(".months a").attributes["href"])
    assert "there is no place" in reader.text("/-/place/us/mt/nowhere", 404).lower()


@pytest.mark.parametrize("path", ["/", "/schools", "/rimrock-reader", "/geotagged", "/accepted", "/search"])
def test_every_list_and_feed_takes_about_and_scope(reader, store, path):
    in_lolo(store, town.FAR, FROM_AFAR, 1, summary="The school board was told on Monday.")
    words = "&q=prize" * (path == "/search")

    def titles(asked):
        found = reader.headlines(f"{path}?{asked}{words}")
        assert set(found) == {line["title"] for line in reader.get(f"{path.rstrip('/')}/json?{asked}{words}").json}
        return found

    assert FROM_AFAR in titles("about=Missoula County, MT&scope=local,state")
    assert FROM_AFAR not in titles("about=Ravalli County, MT") + titles("about=Lolo, MT&scope=national")


def test_an_unknown_or_ambiguous_about_says_so(reader):
    assert "Did you mean Missoula, MT" in reader.text("/?about=Misoula, MT", 400)
    assert "did you mean national" in reader.get("/json?scope=natonal").json["error"]
    assert "is not in Lolo" in reader.text(f"{LOLO}?about=Oregon", 400)
    offered = [each.attributes for each in reader.page("/?about=Springfield", 400).css("main form input")]
    assert {"type": "hidden", "name": "about", "value": "us/or/lane-county/springfield"} in offered


def test_an_events_page_has_each_newsrooms_story_in_time_order(reader, fire):
    path = f"/-/event/{fire[0]}"
    assert reader.headlines(path) == [FIRST, SECOND, THIRD]
    assert "3 stories, reported by 3 newsrooms, and 1 copy" in reader.text(path)
    assert "Sapphire Bugle reported it first" in reader.text(path)
    assert [link.text() for link in reader.page(path).css("details a")] == ["Jocko Courier"]
    feed = feedparser.parse(reader.get(f"{path}/rss").data)
    assert (feed.bozo, [item.title for item in feed.entries]) == (False, [THIRD, SECOND, FIRST])
    link = reader.page(f"/newsitem/{fire[1][1].id}").css_first("a.event")
    assert (link.text(), link.attributes["href"]) == ("2 other stories on this", path)
    assert reader.headlines(f"{path}?scope=national") == []
    reader.page("/-/event/nothing", 404)


def test_an_events_address_outlasts_a_merge(reader, room, fire):
    old = fire[0]
    new = room.events.join(next(room.stories.select(q="atlas")).id, old, user="maria")
    moved = reader.get(f"/-/event/{old}/rss?place=Lolo,+MT")
    assert (old != new, moved.location) == (True, f"/-/event/{new}/rss?place=Lolo,+MT")


def test_an_event_shows_readers_only_what_is_accepted(reader, room, fire):
    room.stories.suppress(fire[1][2].id, user="maria")
    for path in (f"/-/event/{fire[0]}", f"/-/event/{fire[0]}/rss", "/"):
        assert "not-insured" not in reader.get(path).text


def test_the_front_page_has_one_entry_for_an_event_and_its_feed_has_them_all(reader, store, fire):
    text = "WASHINGTON (AP) — The U.S. Senate and the White House agreed on a federal budget, Congress said."
    national = town.publish(store, town.LANTERN, "Congress averts a shutdown", 0, text=text, syndicated=True)
    page = reader.page("/?place=Lolo, MT")
    shown = [node.text() for node in page.css(".card h2")]
    assert [title for title in shown if title in (FIRST, SECOND, THIRD)] == shown[:1] == [SECOND]
    lead = page.css_first(".card .also")
    assert " ".join(lead.text().split()).startswith("Also reported by Sapphire Bugle, Millpond Post")
    assert lead.css_first("a.event").attributes["href"] == f"/-/event/{fire[0]}?place=Lolo,+MT"
    assert shown[-1] == national.title
    assert {FIRST, SECOND, THIRD} <= {item.title for item in feedparser.parse(reader.get("/rss").data).entries}


def test_the_front_page_leads_with_the_towns_own_story_whoever_published_it(reader, store):
    in_lolo(store, town.FAR, FROM_AFAR, 1)
    assert FROM_AFAR in reader.headlines("/?place=Lolo, MT&radius=1")
    in_lolo(store, town.LANTERN, FIRST, 2)
    for number in range(60):
        town.publish(store, town.COURIER, f"Item {number}", number / 100, text="")
    assert FIRST in reader.headlines("/?place=Lolo, MT&radius=50")[:2]


def test_a_quiet_places_week_comes_before_todays_national_news(visit, store):
    in_lolo(store, town.BUGLE, FIRST, 5 * 24)
    text = "WASHINGTON (AP) — Congress passed the federal budget, and the White House said the president would sign."
    national = town.publish(store, town.BUGLE, "Congress passes a budget", text=text, syndicated=True)
    assert visit().headlines("/?place=Lolo, MT") == [FIRST, national.title]


@pytest.mark.parametrize("asked", ["place=Missoula County, MT", "place=Missoula County, MT&radius=60", "about=Montana"])
def test_the_middle_of_a_county_or_a_state_is_not_taken_for_the_readers_town(visit, store, asked):
    for number, name in enumerate(titles := ["Seeley Lake", "Lolo", "Missoula", "Frenchtown"]):
        text = f"{name.upper()}, Mont. — " + town.story(town.LANTERN, name).text
        town.publish(store, town.LANTERN, name, 1 + number, text=text)
    assert visit().headlines(f"/?{asked}") == titles


def test_the_front_pages_pages_reach_every_event_once(visit, store):
    for number in range(95):
        town.publish(store, town.STATIONS[number % 3], f"Item {number}", 1.5 * number, text="")
    reader, path, shown, headings = visit(region=town.MISSOULA), "/", [], []
    while path:
        page = reader.page(path)
        shown += [node.text() for node in page.css(".card h2")]
        headings += [node.text() for node in page.css("#stories > h2")]
        path = (link := page.css_first("[rel=next]")) and link.attributes["href"]
    assert sorted(shown) == sorted(f"Item {number}" for number in range(95))
    assert shown[-40:] == [f"Item {number}" for number in range(55, 95)]
    assert set(headings) == {"More news, newest first"}


def test_the_front_page_leaves_out_a_station_that_never_writes_of_its_region(reader, store):
    casino = replace(town.COURIER, url="https://lucky.example/", name="Lucky", key="")
    for number in range(30):
        town.publish(store, casino, f"Best slots, number {number}", text=f"Spin {number} times and win a bonus.")
    assert not [title for title in reader.headlines("/") if "slots" in title]
    assert BRIDGE in reader.headlines("/")


def test_a_story_that_was_taken_down_leaves_every_page(reader, editor, store, fire):
    gone = fire[1][2]
    paths = ["/", "/?order=newest", "/rss", "/json", "/millpond-post", "/search?q=insured", "/-/map", "/accepted", LOLO]
    paths += ["/geotagged", f"/-/event/{fire[0]}", f"/-/event/{fire[0]}/rss"]
    assert all(gone.url in reader.get(path).text for path in paths)
    removals.mark(store, gone.id, clock.now())
    assert not [path for path in paths if gone.url in reader.get(path).text]
    assert "has taken this story down" in reader.text(f"/newsitem/{gone.id}", 404)
    assert "Readers do not see it" in editor.text(f"/newsitem/{gone.id}")
    for story in fire[1]:
        removals.mark(store, story.id, clock.now())
    reader.page(f"/-/event/{fire[0]}", 404)
