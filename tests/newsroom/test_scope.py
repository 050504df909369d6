import pytest

from newsfinder import Article
from newsfinder.geo.about import Nearness, is_about, nearness
from newsfinder.geo.places import look_up, resolve
from newsfinder.newsroom.rules.geotagging import locate
from newsfinder.newsroom.rules.scope_words import telling_phrases


def located(title, text=None, home="Columbia, MO", url="https://post.test/story", **fields):
    return locate(Article(url, title=title, text=text, **fields), home and look_up(home))


def in_focus(found):
    return [place["name"] for place in found.places if place["focus"]]


@pytest.mark.parametrize(
    ("title", "text", "scope", "focus"),
    [
        ("Ashland opens a pool", "It is larger than the one in Fulton.", "local", ["Ashland"]),
        ("Boone County raises fees", "The commission met on Monday.", "local", ["Boone County"]),
        ("Fulton man hurt in Ashland crash", None, "local", ["Ashland", "Fulton"]),
        ("Missouri man dies in Joplin crash", "JOPLIN, Mo. — Police closed a street.", "local", ["Joplin"]),
        ("City council hires a planner", "The city's new planner comes from Chicago.", "local", ["Columbia"]),
        ("County commission sets a levy", "The county needs roads.", "local", ["Boone County"]),
        ("Mill burns", "JEFFERSON CITY — Firefighters saved a mill.", "local", ["Jefferson City"]),
        (
            "Missouri lawmakers pass a budget",
            "JEFFERSON CITY — The legislature sent the state budget to the governor.",
            "state",
            ["Missouri"],
        ),
        ("Governor vetoes a bill", "The state Senate may try again.", "state", ["Missouri"]),
        ("Missouri Senate Republicans pick a leader", None, "state", ["Missouri"]),
        (
            "Storms close schools",
            "Ohio, Texas and Maine had snow, as did half the nation.",
            "national",
            ["United States"],
        ),
        ("Congress passes a budget", "WASHINGTON (AP) — The White House agreed.", "national", ["United States"]),
        ("Quake strikes Japan", "TOKYO (AP) — Trains stopped.", "international", ["Japan", "Tokyo"]),
        ("Pakistani dating show draws anger", None, "international", ["Pakistan"]),
        ("Mexican restaurant opens", None, None, []),
        ("Buffalo chicken dip recipe", "Preheat the oven. Add a teaspoon of salt.", None, []),
        ("Review: “Fargo” returns", "I liked the movie more, and so will you.", None, []),
        (None, None, None, []),
    ],
)
def test_scope_and_focus(title, text, scope, focus):
    found = located(title, text)
    assert (found.scope, in_focus(found)) == (scope, focus)
    assert [place["focus"] for place in found.places] == sorted((p["focus"] for p in found.places), reverse=True)


def test_an_item_of_places():
    ashland, fulton = located("Ashland opens a pool", "It is larger than the one in Fulton.").places
    assert ashland == {
        **{"name": "Ashland", "kind": "town", "state": "MO", "county": "29019", "country": "US", "focus": True},
        **{"latitude": pytest.approx(38.77, abs=0.02), "longitude": pytest.approx(-92.26, abs=0.02)},
    }
    assert (fulton["county"], fulton["focus"]) == ("29027", False)


def test_the_reasons():
    assert located("Ashland opens a pool", "The mayor of Ashland swam.").reasons == [
        "It is about Ashland, MO: its headline names Ashland, and its text does once.",
        'Its scope is local: it names Ashland and says "mayor".',
    ]


def test_agency_copy_is_not_given_to_the_stations_town():
    assert in_focus(located("City council hires a planner", syndicated=True)) == []


def test_a_town_that_is_only_inferred_leaves_the_point_to_tags_and_the_publisher():
    assert located("City council hires a planner").vote is None


def test_a_sites_section_places_a_story_that_says_nothing():
    assert located("Comedians take the stage", url="https://post.test/world/comedians").scope == "national"
    assert located("Comedians take the stage", categories=["Local News"]).scope == "local"
    assert located("Ashland opens a pool", url="https://post.test/world/pool").scope == "local"


def test_a_summary_is_read_where_there_is_no_text():
    assert in_focus(located("Pool opens", summary="ASHLAND — It is heated.")) == ["Ashland"]


def test_a_feeds_coordinates_give_the_focus():
    found = located("Ashland opens a pool", latitude=38.8467, longitude=-91.948)
    assert [(place["name"], place["focus"]) for place in found.places] == [("Fulton", True), ("Ashland", False)]


def test_a_county_holds_its_towns_and_a_state_its_counties():
    places = located("Ashland opens a pool", "It is larger than the one in Fulton.").places
    asked = "Ashland, MO", "Boone County, MO", "Missouri", "Fulton, MO", "Columbia, MO", "Boone County, IA"
    assert [is_about(places, resolve(name)) for name in asked] == [True, True, True, False, False, False]


def test_the_order_of_a_front_page():
    titles = "Columbia opens a pool", "Centralia opens a pool", "Missouri lawmakers meet", "How to swim"
    stories = map(located, (*titles, "Seattle police make an arrest", "Congress meets"))
    assert [nearness(story.places, story.scope, resolve("Columbia, MO")) for story in stories] == list(Nearness)


def test_a_possessive_phrase_is_read_as_itself():
    phrases = [phrase for phrase, _, _ in telling_phrases("Lee County's jail and the Sheriff’s Office")]
    assert phrases == ["county's", "sheriff's"]
