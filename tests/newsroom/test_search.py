import json
import sqlite3
from contextlib import suppress
from datetime import timedelta
from random import Random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from newsfinder import limits
from newsfinder.errors import InputError
from newsfinder.newsroom.rules.search_language import all_words
from newsfinder.store.migrations import m014_search
from newsfinder.store.query import Query


@pytest.fixture
def headlines(town):
    for title in ("School board meets", "Board of a school", "COVID-19 at O'Brien café", "Ferry costs $1,000"):
        town.publish(title)
    return town


@pytest.mark.parametrize(
    ("filters", "found"),
    [
        ({"q": "schools board"}, "BS"),
        ({"q": '"school board"'}, "S"),
        ({"q": "“school board”, ferry"}, "FS"),
        ({"q": "school meets OR covid-19"}, "CS"),
        ({"q": "o'brien cafe"}, "C"),
        ({"q": "$1,000"}, "F"),
        ({"q": "title:ferry"}, "F"),
        ({"q": "*"}, ""),
        ({"q": " "}, "FCBS"),
        ({"exclude": "ferry school"}, "C"),
        ({"exclude": "school meets, ferry"}, "CB"),
        ({"search": "the ferry walrus"}, "F"),
    ],
)
def test_keywords(headlines, room, filters, found):
    ids = [article.id for article in room.stories.select()]
    for more in ({}, {"ids": ids}):
        assert "".join(title[0] for title in headlines.titles(**filters, **more)) == found


_SIGNS = [*'"(){}*^:+-,\0\ud800', "NEAR", "NOT", "OR", "AND", "title:", "ferry", " "]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.text() | st.sampled_from(_SIGNS)).map("".join))
def test_typed_text_is_read_or_refused_and_never_reaches_sqlite_as_syntax(headlines, text):
    for name in ("q", "exclude", "search"):
        with suppress(InputError):
            assert len(headlines.titles(**{name: text[:500]})) <= 4


def test_the_longest_keywords_work_and_longer_are_refused(headlines):
    for text in ("a " * (limits.QUERY_CHARS // 2), "a," * (limits.QUERY_CHARS // 2)):
        assert headlines.titles(q=text) == headlines.titles(search=text) == ["Board of a school"]
        with pytest.raises(InputError, match="longer than"):
            Query(q=text + "a")


def test_search_ranks_headlines_first_and_more_words_higher(town):
    town.publish("Otter and walrus")
    town.publish("Otter")
    town.publish("Summary", summary="An otter.")
    town.publish("Text", text="An otter.")
    assert town.titles(search="otter walrus") == ["Otter and walrus", "Otter", "Summary", "Text"]


@pytest.fixture
def valley(town):
    town.publish("A: Bethlehem police hire", authors=["Ana Núñez"])
    town.publish("B: Bethlehem budget", text="The sheriff spoke.", authors=["Bo Police", "Cy Dale"])
    town.publish("C: Easton sheriff retires", summary="He lives near Bethlehem.")
    town.publish("D: Police raise their 401(k) match", authors=["Cy Dale"])
    town.publish("E: Bethlehem fair, or not")
    return town


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("Bethlehem -police", "BCE"),
        ("Bethlehem NOT police NOT sheriff", "E"),
        ("Bethlehem AND NOT (police OR sheriff)", "E"),
        ('bethlehem -"easton sheriff"', "ABE"),
        ("(police OR sheriff) AND Bethlehem", "ABC"),
        ("(police, sheriff) Bethlehem", "ABC"),
        ("police AND hire OR fair", "AE"),
        ("-Bethlehem", "D"),
        ("fair OR NOT Bethlehem", "DE"),
        ("title:Bethlehem", "ABE"),
        ("Title: (sheriff OR fair)", "CE"),
        ("sheriff -title:sheriff", "B"),
        ("author:nunez", "A"),
        ('author:"Cy Dale" sheriff', "B"),
        ("author:police OR fair", "BE"),
        ("bethlehem -author:dale", "ACE"),
        ("401(k)", "D"),
        ('"or not"', "E"),
    ],
)
def test_one_language_serves_q_search_and_exclude(valley, room, words, found):
    def letters(**filters):
        return "".join(sorted(title[0] for title in valley.titles(**filters)))

    ids = [article.id for article in room.stories.select()]
    for more in ({}, {"ids": ids}, {"station_keys": "sound.test"}, {"stored_after": 0}):
        assert letters(q=words, **more) == letters(search=words, **more) == found
        assert letters(exclude=words, **more) == "".join(sorted(set("ABCDE") - set(found)))


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ('"light rail', "quotation mark is not closed"),
        ("(police OR sheriff", "bracket is not closed"),
        ("police)", "was not opened"),
        ("police AND", "AND needs a word after it"),
        ("OR police", "OR needs a word before it"),
        ("police NOT", "NOT needs a word after it"),
        ("police ()", "has no word in it"),
        ("title:", "title: needs a word after it"),
        ("auther:smith", "auther: is not a field"),
        ("(" * 400 + "a" + ")" * 400, "brackets inside one another"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(words, cause):
    for name in ("q", "exclude", "search"):
        with pytest.raises(InputError, match=cause):
            Query(**{name: words})


def test_search_combines_with_q_and_exclude(valley):
    assert [title[0] for title in valley.titles(search="sheriff police", q="bethlehem", exclude="hire")] == ["C", "B"]


def test_of_equal_headlines_a_story_with_every_word_leads_and_then_the_newest(town):
    for title, hours, text in (("Otter 3", 2, ""), ("Otter 1", 3, "A walrus."), ("Otter 2", 1, ""), ("Otter 4", 4, "")):
        town.publish(title, published=town.now - timedelta(hours=hours), text=text)
    town.publish("Walrus", published=town.now - timedelta(hours=9))
    assert town.titles(search="otter walrus") == ["Walrus", "Otter 1", "Otter 2", "Otter 3", "Otter 4"]


def test_words_past_those_that_rank_still_find(town):
    town.publish("Otter")
    assert town.titles(search=" ".join(f"word{n}" for n in range(30)) + " otter") == ["Otter"]


@pytest.mark.parametrize(("walk", "sample", "look_up"), [(1000, 200, 800), (2, 2, 800), (2, 1, 0)])
def test_pages_reach_every_match_once_with_headlines_first(town, monkeypatch, walk, sample, look_up):
    monkeypatch.setattr("newsfinder.store.search._FIRST_WALK", walk)
    monkeypatch.setattr("newsfinder.store.matches._SAMPLE", sample)
    monkeypatch.setattr("newsfinder.store.matches._LOOK_UP", look_up)
    rng, stories = Random(1), []
    for number in range(60):
        level, hours, at = rng.randrange(4), rng.random() * 100, rng.choice(["seattle", "tacoma", "tacoma"])
        title, summary, text = (f"{'Budget' if level == n else 'Item'} {number}" for n in range(3))
        town.publish(title, summary=summary, text=text, at=at, published=town.now - timedelta(hours=hours))
        stories.append((level, hours, at, title))
    for where, more in ((None, {}), ("seattle", {"station_keys": "sound.test"}), (None, {"grouped": True})):
        best_first = [title for level, _, at, title in sorted(stories) if level < 3 and where in (None, at)]
        pages = [town.titles(search="budget", offset=start, limit=7, **more) for start in range(0, 70, 7)]
        assert [title for page in pages for title in page] == best_first


def test_a_changed_headline_or_author_is_found_by_its_new_words_only(town, room):
    first = town.publish("Otter seen", authors=["Ana Ruiz"])
    town.publish("Walrus seen", url=first.url, authors=["Bo Dale"], modified=town.now)
    assert town.titles(q="title:otter") == town.titles(q="author:ruiz") == []
    assert town.titles(q="title:walrus author:dale") == ["Walrus seen"]
    room.stories.delete(first.id, user="maria")
    assert not room.store.row("SELECT rowid FROM story_headlines WHERE story_headlines MATCH 'walrus'")


def test_the_upgrade_keeps_an_alert_that_has_a_stray_quote_or_bracket():
    db = sqlite3.connect(":memory:")
    db.executescript("CREATE TABLE stories (seq, title, authors); CREATE TABLE announcements (id, query)")
    db.execute("INSERT INTO announcements VALUES (1, ?)", [json.dumps({"q": 'ferry) OR "light rail', "radius": 5})])
    m014_search.apply(db)
    saved = json.loads(db.execute("SELECT query FROM announcements").fetchone()[0])
    assert (all_words(saved["q"]), saved["radius"]) == (all_words('"ferry)", "light rail"'), 5)
