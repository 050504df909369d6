import json

import pytest

from newsfinder import Article, Station
from newsfinder.clock import now
from newsfinder.geo.places import Place, resolve
from newsfinder.newsroom.intake import Intake
from newsfinder.store import locations, story_places, story_rows

KENT, OHIO = resolve("Kent, WA").described(focus=True), resolve("Ohio").described(focus=False)


@pytest.fixture
def seq(store):
    Intake(store).receive(Article("https://post.test/a", title="A vote"), Station("https://post.test/"), now=now())
    seq = store.row("SELECT seq FROM stories")[0]
    story_places.save(store, seq, [KENT, OHIO], "local", ["One.", "Two."])
    return seq


def stored(store):
    places, scope = store.row(f"SELECT {story_places.PLACES}, {story_places.SCOPE} FROM stories s")
    return json.loads(places), scope


def indexed(store):
    return [row[0] for row in store.rows("SELECT area FROM index_areas JOIN stories USING (seq, listed) ORDER BY 1")]


def test_places_come_back_as_they_were_saved(store, seq):
    assert stored(store) == ([KENT, OHIO], "local")
    assert story_places.reasons(store, seq) == ["One.", "Two."]
    assert indexed(store) == ["us", "us/wa", "us/wa/king-county", "us/wa/king-county/kent"]


def test_the_index_follows_the_story(store, seq):
    story_rows.update(store, seq, listed=5.0)
    assert len(indexed(store)) == 4
    story_rows.delete(store, seq)
    assert [store.row(f"SELECT count(*) FROM {table}")[0] for table in ("index_areas", "story_places")] == [0, 0]


def test_a_geotag_takes_the_focus_until_it_is_withdrawn(store, seq):
    for geotag in (Place("The mill", 47.66, -117.42), Place("Pierce County, WA", 47.04, -122.14)):
        story_rows.update(store, seq, hand_spot=locations.number(store, geotag))
        story_places.apply_geotag(store, seq)
    places, _ = stored(store)
    assert [(p["name"], p["focus"]) for p in places] == [("Pierce County", True), ("Kent", False), ("Ohio", False)]
    assert indexed(store) == ["us", "us/wa", "us/wa/pierce-county"]
    story_rows.update(store, seq, hand_spot=None)
    story_places.apply_geotag(store, seq)
    assert stored(store) == ([KENT, OHIO], "local")
