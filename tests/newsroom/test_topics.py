"""The shipped tags follow a story's subject, also where no hint matches."""

import re
from pathlib import Path

import pytest

from newsfinder.newsroom.rules import topics


def reasons(town, article):
    return {tagging.tag: tagging.reason for tagging in town.room.tags.taggings(story=article.id)}


@pytest.mark.parametrize(
    ("title", "text", "tag"),
    [
        ("Parkland board weighs later start times", None, "schools"),
        ("Hokies roll to 38-6 win over Wofford", None, "sports"),
        ("Surgeons try new treatment for damaged knees", None, "health"),
        ("Incumbent faces two challengers in May", None, "elections"),
        ("A soggy, chilly weekend, then sunshine", None, "weather"),
        ("Guitarist brings her band home", None, "arts"),
        ("Eagles rout Falcons to stay unbeaten", None, "sports"),
        ("Townhomes and condos planned for old mill", None, "housing"),
    ],
)
def test_a_story_gets_the_tag_of_its_subject_and_says_why(town, title, text, tag):
    article = town.publish(title, text=text)
    assert tag in article.tags
    assert all(reason.startswith('its subject, by "') for reason in reasons(town, article).values())


@pytest.mark.parametrize("title", ["A quiet day", "Maria Delgado, 84", "What we learned this week"])
def test_a_story_with_no_clear_subject_gets_no_tag(town, title):
    assert town.publish(title).tags == []


def test_an_obituary_and_another_language_get_no_subject_by_their_words(town):
    life = "She was a nurse and a surgeon's daughter, and died in hospice."
    assert town.publish("Maria Delgado, 84", text=life).tags == ["health"]
    assert town.publish("Ana Reyes, 91", text=life, kind="obituary").tags == []
    assert town.publish("Die Band spielt Rock", language="de").tags == []


def test_a_word_with_other_uses_is_no_subject_however_often_it_stands(town):
    text = "Steve Hawk turned forty. Mina Hawk baked. Hawk said that the Hawks were glad."
    assert town.publish("Hawk thanks the Hawks", text=text).tags == []


def test_a_passing_word_is_no_subject(town):
    text = "The quarterback threw three touchdowns as his team won the playoff game. His father is a dentist."
    assert town.publish("Tigers win in overtime", text=text).tags == ["sports"]


@pytest.mark.parametrize(
    ("title", "tags"),
    [
        ("Christian County names a road after Ann Lee", []),
        ("Late touchdown lifts high school team to victory", ["sports"]),
        ("Bus routes for the 2026-27 year", ["transit", "transport"]),
    ],
)
def test_a_place_name_a_school_team_and_a_span_of_years_do_not_mislead(town, title, tags):
    assert town.publish(title).tags == tags


@pytest.mark.parametrize(
    ("fields", "tag", "reason"),
    [
        ({"url": "https://sound.test/local_sports/a-big-day"}, "sports", 'its address is under "local_sports"'),
        ({"categories": ["News/Health"]}, "health", 'the publisher filed it under "News/Health"'),
        ({"url": "https://sound.test/opinion/letters/a-big-day"}, "opinion", 'its address is under "opinion"'),
        ({"categories": ["Letters to the Editor"]}, "opinion", 'the publisher filed it under "Letters to the Editor"'),
        ({"title": "OUR VIEW: A big day"}, "opinion", 'the headline is labelled "OUR VIEW"'),
        ({"title": "A big day | Opinion"}, "opinion", 'the headline is labelled "Opinion"'),
    ],
)
def test_the_publishers_own_filing_is_used(town, fields, tag, reason):
    assert reasons(town, town.publish(**{"title": "A big day"} | fields)) == {tag: reason}


@pytest.mark.parametrize(
    "title", ["Court's opinion due Monday", "Letter carriers collect cans", "Column falls: what now"]
)
def test_news_is_not_taken_for_opinion(town, title):
    assert "opinion" not in town.publish(title, url="https://sound.test/news/opinion").tags


def test_editors_win(town, room):
    room.tags.remove("sports")
    assert town.publish("Eagles rout Falcons to stay unbeaten").tags == []
    room.tags.edit("health", hints=["surgeons"])
    article = town.publish("Surgeons try new treatment")
    assert reasons(town, article) == {"health": '"surgeons" is in the headline'}
    article = town.publish("Guitarist brings her band home")
    room.tags.withdraw("arts", story=article.id)
    assert town.publish("Guitarist brings her band home again", url=article.url).tags == []


def test_the_table_and_the_needs_name_only_shipped_tags(room):
    seeds = (Path(__file__).parents[2] / "scripts" / "topic_seeds.txt").read_text("utf-8")
    named = {*re.findall(r"(?m)^([\w-]+):", seeds), *(slug for slugs in topics.NEEDS.values() for slug in slugs)}
    assert named - {tag.slug for tag in room.tags.all()} == {"none"}
