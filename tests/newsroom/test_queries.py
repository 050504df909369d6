from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from itertools import combinations
from random import Random
from zoneinfo import ZoneInfo

import pytest

from newsfinder.newsroom import lists
from newsfinder.store import counters, stories
from newsfinder.store.query import Query

PACIFIC = ZoneInfo("America/Los_Angeles")
SECOND = timedelta(seconds=1)


def test_every_field_comes_back(town, store):
    sent = town.publish(
        "Título",
        **{"summary": "S", "text": "T", "authors": ["A B"], "image": "https://i.test/1.jpg", "language": "es"},
        **{"published": datetime(2026, 3, 14, 9, tzinfo=PACIFIC), "modified": town.now, "fetched": town.now},
        **{"date_source": "feed", "date_precision": "time", "kind": "obituary", "paywalled": True, "partial": True},
        **{"syndicated": True, "found_by": "rss", "rank": 0.75, "categories": ["x"], "feed_title": "F"},
    )
    assert stories.get(store, sent.id) == sent
    assert stories.get(store, sent.id).line()["published"] == "2026-03-14T09:00:00-07:00"
    assert next(stories.select(store, Query(latitude=47.61, longitude=-122.0))).distance_miles == 15.4


def test_an_edit_updates_the_one_record(town, store):
    first = town.publish("Old headline", text="Old words.")
    version = counters.version(store)
    town.publish("Old headline", url=first.url, text="Old words.", fetched=town.now)
    assert (town.receipt.outcome, counters.version(store)) == ("unchanged", version)
    town.publish("New headline", url=first.url, text="Fresh words.")
    assert (town.receipt.outcome, town.titles(q="fresh"), town.titles(q="old")) == ("updated", ["New headline"], [])
    assert (stories.last_seq(store), counters.version(store) > version) == (1, True)


@pytest.mark.parametrize("text", [None, "A teaser"])
def test_less_never_replaces_more(town, store, text):
    whole = town.publish(text="The whole story.", authors=["A B"], date_precision="time")
    town.publish(url=whole.url, text=text, partial=True, published=town.now.replace(hour=0), date_precision="day")
    assert (town.receipt.outcome, stories.get(store, whole.id)) == ("unchanged", whole)


def test_a_twin_is_the_same_text_and_date_on_the_same_station(town, store):
    first = town.publish(text="The same words.")
    other = replace(first, id="other", title="Retitled")
    assert stories.twin(store, "sound.test", other) == first.id
    for key, article in (
        ("ledger.test", other),
        ("sound.test", first),
        ("sound.test", replace(other, text=None)),
        ("sound.test", replace(other, partial=True)),
        ("sound.test", replace(other, published=town.now + SECOND)),
    ):
        assert stories.twin(store, key, article) is None


def test_pruning_drops_old_text_and_keeps_the_story(town, store):
    old = town.publish("Old", text="Walrus.")
    town.now += SECOND
    town.publish("New", text="Walrus.")
    assert [stories.prune_text(store, town.now) for _ in range(2)] == [1, 0]
    assert (town.titles(q="walrus"), town.titles(q="old"), stories.get(store, old.id).partial) == (
        ["New"],
        ["Old"],
        True,
    )
    store.execute("INSERT INTO story_words (story_words, rank) VALUES ('integrity-check', 1)")


def test_sequence_numbers_are_never_reused(town, room, store):
    town.publish("Kept")
    room.stories.delete(town.publish().id, user="ana")
    seen = stories.last_seq(store), stories.last_accepted_seq(store)
    town.publish("Next")
    assert town.titles(stored_after=seen[0], order="stored") == ["Next"]
    assert town.titles(accepted_after=seen[1], order="acceptance") == ["Next"]
    assert town.titles(stored_through=seen[0]) == ["Kept"]


def test_a_day_without_a_time_is_inside_a_window_that_touches_it(town):
    start = datetime(2026, 3, 14, tzinfo=PACIFIC)
    end = start + timedelta(days=1)
    town.publish("Day", published=start, date_precision="day")
    town.publish("Undated", published=None)
    assert town.titles(since=end - SECOND) == town.titles(until=start + SECOND) == ["Day"]
    assert town.titles(since=end) == town.titles(until=start) == []
    assert town.titles(since=end, include_undated=True) == ["Undated"]


def test_months_have_utc_bounds(town, store):
    for moment in (datetime(2025, 12, 31, 23, 59, tzinfo=UTC), datetime(2026, 2, 28, 16, tzinfo=PACIFIC)):
        town.publish(f"{moment:%b}", published=moment)
    assert lists.months(store, Query()) == [date(2026, 3, 1), date(2025, 12, 1)]
    found = [
        list(stories.select(store, lists.in_month(Query(), *month))) for month in ((2025, 12), (2026, 2), (2026, 3))
    ]
    assert list(map(len, found)) == [1, 0, 1]


def test_any_two_filters_give_what_both_give(town, room):
    """Each pair walks another index."""
    rng = Random(1)
    for _ in range(60):
        at = rng.choice(list(town.stations))
        town.publish(
            " ".join(rng.sample(["ferry", "snow", "police", "walrus", "in Renton"], 3)),
            at=at,
            feed=rng.choice([None, f"https://{at}.test/feed"]),
            published=town.now - timedelta(days=rng.uniform(0, 9)),
            kind=rng.choice(["article", "obituary"]),
        )
    everything = [article.id for article in room.stories.select()]
    filters = [
        {"ids": everything[::2]},
        {"station_keys": ["sound.test", "falls.test"]},
        {"feed_url": "https://seattle.test/feed"},
        {"latitude": 47.5, "longitude": -122.3, "radius": 30},
        {"latitude": 47.48, "longitude": -122.2, "radius": 5, "by_place": True},
        {"tags": ["transport", "weather"]},
        {"since": town.now - timedelta(days=4)},
        {"listed_until": town.now - timedelta(days=2)},
        {"status": "accepted"},
        {"status": "refused"},
        {"kinds": ["obituary"]},
        {"q": "walrus"},
        {"search": "police"},
        {"stored_after": 20},
        {"accepted_after": 10},
        {"accepted_since": town.now},
    ]

    def found(given):
        return {article.id for article in room.stories.select(**given)}

    assert all(0 < len(found(one)) < 60 for one in filters)
    for one, other in combinations(filters, 2):
        if not one.keys() & other.keys():
            assert (
                found(one | other) == found(one | other | {"grouped": True, "limit": 60}) == found(one) & found(other)
            )
