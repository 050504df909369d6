"""The score notices each kind of error. These tests need no site."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from tests.rig.score import score
from tests.rig.story import Story

END = datetime(2026, 3, 10, tzinfo=UTC)
START = END - timedelta(days=2)
FIRST, SECOND = "The council didn't vote.", "It meets again in May."
STORY = Story(
    key=1,
    url="https://courier.example/vote/",
    title="Council's vote waits",
    published=END - timedelta(hours=3),
    author="Dana Reyes",
    paragraphs=[FIRST, SECOND],
    image="https://courier.example/photo.jpg",
    categories=["Government", "budget"],
)
LINE = {
    "url": STORY.url,
    "title": "Council’s vote waits",
    "published": "2026-03-09T15:00:00-06:00",
    "authors": ["Dana Reyes"],
    "text": "The council didn’t vote.\n\nIt meets again in May.",
    "summary": None,
    "image": "https://courier.example/photo-1024x576.jpg",
    "categories": ["budget", "Government"],
    "kind": "article",
    "partial": False,
    "paywalled": False,
}


def shortfalls(*lines, story=STORY):
    return score(lines, [story], START, END).shortfalls()


def test_curled_quotes_another_zone_and_a_smaller_image_are_right():
    assert shortfalls(LINE) == []


@pytest.mark.parametrize(
    ("error", "fact"),
    [
        ({"published": "2026-03-09T15:00:00-07:00"}, "time"),
        ({"published": None}, "time"),
        ({"title": "Council’s vote waits – The Courier"}, "title"),
        ({"authors": ["Dana Reyes", "Hank Sorley"]}, "author"),
        ({"text": FIRST}, "text"),
        ({"text": f"{FIRST} {SECOND} Leave a comment"}, "text"),
        ({"partial": True}, "text"),
        ({"image": None}, "image"),
        ({"categories": ["Government"]}, "categories"),
        ({"kind": "obituary"}, "faults:"),
    ],
)
def test_a_wrong_field_falls_short(error, fact):
    assert [each.split()[0] for each in shortfalls(LINE | error)] == [fact]


def test_a_missed_story_a_repeated_one_and_another_page_fall_short():
    assert shortfalls() == ["recall 0.000"]
    assert shortfalls(LINE, LINE) == ["lines that are no story: 1"]
    assert shortfalls(LINE, LINE | {"url": "https://courier.example/about/"}) == ["lines that are no story: 1"]


def test_a_story_outside_the_window_falls_short():
    assert shortfalls(LINE, story=replace(STORY, published=END)) == ["lines that are no story: 1"]


def test_withheld_text_must_be_absent_and_marked():
    story = replace(STORY, paragraphs=[FIRST], withheld=[SECOND])
    cut = LINE | {"text": FIRST, "partial": True, "paywalled": True}
    assert shortfalls(cut, story=story) == []
    assert shortfalls(cut | {"summary": SECOND}, story=story) == ["faults: 1"]
    assert shortfalls(cut | {"paywalled": False}, story=story) == ["faults: 1"]


def test_a_first_page_must_be_marked_partial():
    story = replace(STORY, first_page=[FIRST])
    assert shortfalls(LINE | {"text": FIRST, "partial": True}, story=story) == []
    assert "faults: 1" in shortfalls(LINE | {"text": FIRST}, story=story)


def test_a_protected_post_is_left_out_or_is_a_bare_headline():
    story = replace(STORY, case="protected", paragraphs=[], withheld=[FIRST, SECOND])
    assert shortfalls(story=story) == []
    assert shortfalls(LINE | {"text": None, "partial": True}, story=story) == []
    assert shortfalls(LINE | {"text": "Please enter your password.", "partial": True}, story=story) == ["faults: 1"]
