from datetime import timedelta

import pytest

from newsfinder.newsroom import lists
from newsfinder.newsroom.rules.pictures import picture_key
from newsfinder.store.query import Query

TITLE = "Regulators propose limits on lead in school water"
OWN = "Two of our own district's buildings failed such a test last spring, its records show."
NOTICE = """Thank you for reading. Please log in or purchase a subscription to continue with this article.
Your support keeps independent journalism alive and well in every corner of our region.
Subscribers enjoy unlimited access on all of their devices, and may cancel whenever they like."""


def text(paragraphs):
    return "\n\n".join(paragraphs)


@pytest.mark.parametrize(
    "copy",
    [
        pytest.param(lambda wire: text(wire), id="whole"),
        pytest.param(lambda wire: text(wire[:3]), id="trimmed"),
        pytest.param(lambda wire: text([OWN, *wire[1:7]]), id="topped"),
        pytest.param(lambda wire: " ".join(wire).replace(" (AP) —", " --").replace("’", "'"), id="restyled"),
        pytest.param(lambda wire: " ".join(wire)[:190] + "…", id="teaser"),
        pytest.param(lambda wire: text(wire).replace("on Tuesday", "today").replace("sixty", "ninety"), id="edited"),
    ],
)
@pytest.mark.parametrize("copy_first", [False, True])
def test_copies_share_a_group(town, wire, copy, copy_first):
    versions = [(TITLE, text(wire), "seattle"), ("Schools must test their water", copy(wire), "tacoma")]
    first, second = (town.publish(title, text=body, at=at) for title, body, at in versions[:: -1 if copy_first else 1])
    assert first.story == second.story == first.id


@pytest.mark.parametrize("body", [None, OWN])
def test_a_title_alone_makes_no_group(town, wire, body):
    assert town.publish(TITLE, text=text(wire)).story != town.publish(TITLE, text=body, at="tacoma").story


def test_stories_from_one_template_stay_apart(town, wire):
    def report(team, score):
        filled = [
            f"The {team} won their home game on Friday night by a margin of {score} points.",
            f"It was the largest win for the {team} in their last {score + 2} games of the season.",
        ]
        return town.publish("School game report", text=text(filled + wire), at="tacoma" if score > 9 else "seattle")

    assert report("Eagles", 7).story != report("Bears", 21).story


def test_a_paywalls_notice_makes_no_group(town):
    titles = ("Bridge closes for repairs", "Mayor vetoes budget", "Fire guts bakery")
    assert (
        len({town.publish(title, text=NOTICE, at=at).story for title, at in zip(titles, town.stations, strict=True)})
        == 3
    )


@pytest.mark.parametrize(
    ("at", "later", "same"),
    [("tacoma", 30 * 24, True), ("tacoma", 30 * 24 + 1, False), ("seattle", 20, True), ("seattle", 21, False)],
)
def test_the_same_text_much_later_is_another_story(town, wire, at, later, same):
    first = town.publish(TITLE, text=text(wire))
    town.now += timedelta(hours=later)
    assert (town.publish(TITLE, text=text(wire), at=at).story == first.story) is same


def test_a_headline_joins_its_group_when_its_text_arrives(town, wire):
    first, headline = town.publish(TITLE, text=text(wire)), town.publish(TITLE, at="tacoma", partial=True)
    assert town.publish(TITLE, at="tacoma", url=headline.url, text=text(wire)).story == first.story != headline.story


def test_lists_show_a_group_once_from_its_nearest_station(town, store, wire):
    for at in ("spokane", "seattle", "tacoma"):
        town.publish(TITLE, text=text(wire), at=at, syndicated=True)
    town.publish("Local")

    def shown(**filters):
        entry = lists.page(store, Query(status="accepted", grouped=True, **filters)).entries[-1]
        return [entry.article.station, *(copy.station for copy in entry.also_on)]

    assert shown(latitude=47.2, longitude=-122.4) == ["Ledger", "Sound Post", "Falls News"]
    assert shown() == ["Falls News", "Sound Post", "Ledger"]
    assert shown(search="lead", latitude=47.2, longitude=-122.4)[0] == "Ledger"
    assert shown(station_keys=["sound.test"])[0] == "Sound Post"
    assert (town.titles(grouped=True), town.titles(local_only=True)) == (["Local", TITLE], ["Local"])


def test_grouped_pages_neither_repeat_nor_skip(town, store, wire):
    for number in range(7):
        town.publish(f"Local {number}")
        for at in town.stations:
            town.publish(TITLE, text=text(wire), at=at)
    pages = [lists.page(store, Query(grouped=True), number, size=2) for number in range(1, 5)]
    assert [entry.article.title for page in pages for entry in page.entries] == town.titles(grouped=True)
    assert [page.has_next for page in pages] == [True, True, True, False]


@pytest.mark.parametrize(
    "resized",
    [
        "http://www.a.test/img/logo.png?w=1200&h=630&quality=80",
        "https://a.test/img/logo.png?resize=600%2C315&ssl=1",
        "https://a.test/img/logo-1024x576.png",
        "https://a.test/img/c_fill,w_1200/logo.png",
        "https://cdn.test/resize/1200x630/?url=https%3A%2F%2Fa.test%2Fimg%2Flogo.png",
    ],
)
def test_sizes_of_one_picture(resized):
    assert picture_key(resized) == picture_key("https://a.test/img/logo.png")


def test_pictures_that_differ_in_their_query_are_different():
    assert picture_key("https://a.test/image?id=1&w=5") != picture_key("https://a.test/image?id=2&w=5")


def test_a_stock_picture_is_dropped_from_the_second_unrelated_story_on(town, room):
    logo = "https://cdn.test/logo.png"
    assert town.publish("Bridge closes", image=logo).image == logo
    assert town.publish("Mayor resigns", image=logo, at="tacoma").image == logo
    assert town.publish("Bakery opens", image=f"{logo}?w=600").image is None
    assert [article.image for article in room.stories.select()] == [None, logo, None]


def test_follow_ups_may_share_a_photograph_but_a_series_may_not(town):
    photo = "https://cdn.test/fire.jpg"
    first = town.publish("Fire guts bakery", image=photo)
    assert town.publish("Blaze, edited", url=first.url, image=f"{photo}?w=9").image
    images = [town.publish(f"Bakery fire, day {day}", image=photo).image for day in (2, 3, 4)]
    assert images == [photo, photo, None]
