from dataclasses import replace

import pytest

from newsfinder import Article, Station
from newsfinder.geo.places import Place, look_up
from newsfinder.newsroom.rules.geotagging import locate

SEATTLE = Place("Seattle, WA", 47.61, -122.33)


def named(home=SEATTLE, **fields):
    vote = locate(Article("", **fields), home).vote
    return vote and vote.place.name


@pytest.mark.parametrize(
    ("opening", "place"),
    [
        ("TACOMA — The port", "Tacoma, WA"),
        ("KENT, Wash. (KXYZ) - The port", "Kent, WA"),
        ("KENT, Ohio -- The port", "Kent, OH"),
        ("Kent, WA – The port", "Kent, WA"),
        ("By A. Writer\n\nFEDERAL WAY—The port", "Federal Way, WA"),
        ("YAKIMA — The port", "Yakima, WA"),
        ("WASHINGTON (AP) — The port", "Washington, DC"),
        ("ST. LOUIS (AP) — The port", "St. Louis, MO"),
        ("LONDON (AP) — The port", "London, United Kingdom"),
        ("VANCOUVER, British Columbia — The port", "Vancouver, Canada"),
        ("UPDATE: The port", None),
    ],
)
def test_datelines(opening, place):
    assert named(text=opening) == place


def test_an_agencys_moscow_is_not_in_idaho():
    pullman = look_up("Pullman, WA")
    assert (named(pullman, text="MOSCOW — A vote"), named(pullman, text="MOSCOW (AP) — A vote")) == (
        "Moscow, ID",
        "Moscow, Russia",
    )


@pytest.mark.parametrize(
    ("title", "place"),
    [
        ("Renton approves budget", "Renton, WA"),
        ("Enumclaw’s fair returns", "Enumclaw, WA"),
        ("Federal Way Approves Budget", "Federal Way, WA"),
        ("Tacoma man is hurt in Puyallup", "Puyallup, WA"),
        ("Fire in Kent leaves two hurt", "Kent, WA"),
        ("Kent police seek driver", "Kent, WA"),
        ("Two hurt in Pacific, Wash., fire", "Pacific, WA"),
        ("Kent wins award", None),
        ("Fans of Clark Kent park their cars", None),
        ("Thief hid in Kent Johnson's shed", None),
        ("Mayor Renton resigns", None),
        ("Index of prices rises", None),
        ("Storm Builds In Pacific", None),
        ("Snohomish County raises fees", "Snohomish County, WA"),
        ("Crash on Renton Avenue", None),
        ("Fire in Kent, Ohio", "Kent, OH"),
        ("Spokane approves budget", "Spokane, WA"),
    ],
)
def test_towns_in_headlines(title, place):
    assert named(title=title) == place


def test_the_text_may_give_a_headlines_name_its_context():
    assert named(title="Kent wins award", text="A prize came.\nThe city of Kent will show it.") == "Kent, WA"


def test_the_whole_text_is_read_for_towns():
    assert named(text="A shop in Renton closed.\nMore.") == "Renton, WA"
    assert named(text="A shop closed.\nIt is in Renton.") == "Renton, WA"


@pytest.mark.parametrize("point", [(0, 0), (95, 10), (47.61, -122.33)])
def test_placeholder_coordinates_do_not_vote(point):
    assert named(latitude=point[0], longitude=point[1], text="TACOMA — A vote") == "Tacoma, WA"


def test_the_order_of_the_votes(town, room):
    room.tags.add("Sound", hints=["harbor"], place=Place("Sound", 47.7, -122.4))
    room.tags.add("Pier", parent="sound", hints=["pier"], place=Place("Pier", 47.6, -122.34))
    assert town.publish().place == "Seattle, WA"
    assert town.publish("Harbor pier").place == "Pier"
    assert town.publish("Harbor pier", text="TACOMA — A vote").place == "Tacoma, WA"
    story = town.publish("Harbor pier", text="TACOMA — A vote", latitude=47.98, longitude=-122.2)
    room.stories.geotag(story.id, Place("Here", 1, 2), user="ana")
    town.publish("Harbor pier, edited", url=story.url, text="TACOMA — A vote")
    votes = room.stories.explain(story.id).place_votes
    assert [vote.place.name for vote in votes] == ["Here", "Everett, WA", "Pier", "Sound", "Seattle, WA"]
    assert (votes[0].explanation, town.entry(story).article.place) == ("geotagged by ana", "Here")
    room.stories.geotag(story.id, None, user="ana")
    assert town.entry(story).article.latitude == 47.98


def test_inherited_tags_do_not_vote(town, room):
    story = town.publish("Ferry is late")
    room.tags.edit("transport", place=Place("Depot", 1, 2))
    room.tags.apply("transport", user="ana", publisher="sound-post")
    assert town.entry(story).article.place == "Seattle, WA"
    room.tags.edit("transit", place=Place("Dock", 1, 2))
    assert town.entry(story).article.place == "Dock"


def test_stories_move_with_their_publisher(town):
    story = town.publish()
    town.publish(at=replace(town.stations["seattle"], city="Kent", latitude=47.38))
    assert town.entry(story).article.place == "Kent, WA"


def test_a_radius_goes_by_station_or_by_place(town):
    town.publish("From Spokane", at="spokane", text="SEATTLE — A vote")
    town.publish("About Spokane", text="SPOKANE, Wash. — A vote")
    centre = {"latitude": 47.61, "longitude": -122.33, "radius": 30}
    assert (town.titles(**centre), town.titles(**centre, by_place=True)) == (["About Spokane"], ["From Spokane"])


def test_a_radius_may_take_in_the_stories_that_no_station_places(town, room):
    town.publish("Far", at="spokane")
    town.publish("Bare", at=Station("https://bare.test/"))
    room.stories.add("elsewhere.test/tip", "By hand", user="ana")
    centre = {"latitude": 47.61, "longitude": -122.33, "radius": 30}
    assert (town.titles(**centre), town.titles(**centre, include_unplaced=True)) == ([], ["By hand", "Bare"])


def test_only_the_start_of_an_endless_headline_is_read():
    assert named(title="Kent " * 50_000 + "fire in Renton") is None
