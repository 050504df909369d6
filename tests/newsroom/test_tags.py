import json
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from newsfinder import Article, InputError, Newsroom, Station
from newsfinder.geo.places import Place
from newsfinder.newsroom.rules.records import Tag
from newsfinder.newsroom.rules.slugs import RESERVED, slugify
from newsfinder.newsroom.rules.tagging import Taxonomy, checked_tag
from newsfinder.newsroom.tagfile import read_tags, write_tags

FEED = "https://sound.test/feed"


@pytest.mark.parametrize(
    ("hint", "text", "matches"),
    [
        ("bus", "Bus lanes open", True),
        ("bus", "Business opens", False),
        ("bus", "Buses stop", False),
        ("light rail", "A light-rail line", True),
        ("light rail", "Light on the rail", False),
        ("café", "The CAFE closes", True),
        ("café", "The caf closes", False),
        ("Hawaiʻi", "Hawaii votes", True),
        ("школа", "Новая ШКОЛА открыта", True),
        ("школа", "Anything at all", False),
        ("地震", "東京で地震が発生", True),
        ("बस", "नई बस सेवा", True),
        ("बस", "बसें बंद", False),
    ],
)
def test_hints_match_whole_words_in_any_script(hint, text, matches):
    taxonomy = Taxonomy([Tag("t", "Name", hints=(hint,))])
    for article in (Article("", title=text), Article("", summary=text), Article("", categories=[text])):
        assert bool(taxonomy.autotag(article)) is matches


def test_a_hint_does_not_run_from_the_headline_into_the_summary():
    assert not Taxonomy([Tag("t", "T", hints=("light rail",))]).autotag(Article("", title="Light", summary="Rail"))


def test_only_place_tags_match_by_their_name(town, room):
    room.tags.add("Kent", parent="places")
    room.tags.add("Gardens")
    assert town.publish("Kent gardens open").tags == ["kent", "places"]
    assert town.publish("Kentucky gardens open").tags == []


def test_each_vote_explains_itself(town, room):
    story = town.publish("Ferry is late", feed=FEED, categories=["Weather"])
    room.tags.apply("arts", user="ana", story=story.id, reason="a mural on board")
    room.tags.apply("sports", user="ben", publisher="sound.test")
    room.tags.apply("food", user="cy", feed=FEED)
    found = room.stories.explain(story.id)
    assert {vote.tag: vote.explanation for vote in found.tag_votes} == {
        "arts": "tagged by ana: a mural on board",
        "transit": 'tagged by autotagger: "ferry" is in the headline',
        "weather": 'tagged by autotagger: RSS category "Weather"',
        "sports": "its publisher was tagged by ben",
        "food": "its feed was tagged by cy",
        "transport": "an ancestor of transit",
    }
    assert found.entry.article.tags == sorted(vote.tag for vote in found.tag_votes)
    assert [tag.slug for tag in found.entry.shown_tags] == ["arts", "transit", "weather"]


def test_index_tags_follow_at_once(town, room):
    story = town.publish("Ferry is late")

    def tags():
        return town.entry(story).article.tags

    room.tags.edit("transport", parent="government")
    assert (tags(), town.titles(tags=["government"])) == (["government", "transit", "transport"], ["Ferry is late"])
    room.tags.remove("transport")
    assert tags() == ["government", "transit"]
    room.tags.apply("sports", user="ana", publisher="sound-post")
    assert (tags(), town.publish().tags) == (["government", "sports", "transit"], ["sports"])
    room.tags.withdraw("sports", publisher="sound-post")
    room.tags.withdraw("transit", story=story.id)
    assert tags() == []


def test_an_edit_retags_but_respects_the_editor(town, room):
    story = town.publish("Ferry is late in snow")
    room.tags.withdraw("weather", story=story.id)
    assert town.publish("Museum shuts in snow", url=story.url).tags == ["arts"]


@pytest.mark.parametrize("parent", ["public-safety", "fires", "wildfires"])
def test_cycles_are_refused(room, parent):
    with pytest.raises(InputError, match="its own ancestor"):
        room.tags.edit("public-safety", parent=parent)
    assert room.tags.get("public-safety").parent is None


@pytest.mark.parametrize("slug", [*sorted(RESERVED), "2024-jan", "Sound Post", "crime", "!!"])
def test_routes_publishers_and_tags_share_their_slugs(town, room, slug):
    town.publish()
    with pytest.raises(InputError):
        room.tags.add(slug)


def test_a_station_whose_name_is_taken_gets_another_slug(town, room):
    for number, name in enumerate(["Weather", "Search", "The Star (Daily)", "The Star", "The Star"]):
        town.publish(at=Station(f"https://s{number}.test/", name, city="Kent"))
    slugs = [publisher.slug for publisher in room.publishers.all(newest_first=True)]
    assert slugs[::-1] == ["weather-kent", "search-kent", "the-star", "the-star-kent", "the-star-2"]


def test_backfill_offers_what_matches_and_lacks_the_tag(town, room):
    otter, _, named = (
        town.publish("Otters return"),
        town.publish("Nothing", text="One.\nAn otter."),
        town.publish("Mustelids"),
    )
    room.tags.add("Mustelids", hints=["otter"])
    town.publish("An otter after the tag was made")
    assert [article.id for article in room.tags.backfill("mustelids")] == [named.id, otter.id]
    assert room.tags.apply_backfill("mustelids", [otter.id], user="ana") == 1
    assert room.tags.apply_backfill("mustelids", [otter.id], user="ana") == 0
    assert [article.id for article in room.tags.backfill("mustelids")] == [named.id]


def test_the_shipped_tags_are_given_once(room, store):
    assert {"transport", "housing", "schools", "crime", "weather", "elections"} <= {tag.slug for tag in room.tags.all()}
    for tag in room.tags.all():
        room.tags.remove(tag.slug)
    assert Newsroom(store).tags.all() == []


def test_export_and_import_lose_nothing(room, tmp_path):
    room.tags.add("Capitol Hill", parent="places", place=Place("The Hill", 47.62, -122.32), description='A "hill"')
    before = room.tags.all()
    (tmp_path / "tags.hjson").write_text(room.tags.export(), encoding="utf-8")
    room.tags.remove("places")
    room.tags.add("Extra")
    room.tags.import_file(tmp_path / "tags.hjson", replace=True)
    assert room.tags.all() == before


def test_a_file_as_people_type_it(room, tmp_path):
    lines = ["Boats: {", "Parent: Transport,", "hints: sail, water taxi", 'latitude: "47,5"', "longitude: −122.5", "}"]
    text = "\r\n".join(lines)
    (tmp_path / "tags.hjson").write_text(text, encoding="utf-16")
    room.tags.import_file(tmp_path / "tags.hjson")
    assert room.tags.get("boats") == Tag(
        "boats", "Boats", "transport", ("sail", "water taxi"), Place("Boats", 47.5, -122.5)
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no tags"),
        ('ok: {}\nb: { hint: ["x"] }', "tag 'b': unknown key 'hint'; did you mean hints"),
        ('ok: {}\nb: { parent: "transprot" }', "did you mean transport"),
        ('ok: { parent: "b" }\nb: { parent: "ok" }', "its own ancestor"),
        ('ok: { hints: ["?!"] }', "no letter or digit"),
        ("ok: { latitude: 47 }", "latitude and longitude"),
        ("ok: { latitude: -122, longitude: 47 }", "not on Earth"),
        ("ok: {}\nOK: {}", "given twice"),
        ("ok: {\nname: Fine # a comment\n}", "quotes"),
        ("{ok: {\nhints: [\n}}", "line 3"),
    ],
)
def test_a_bad_file_names_its_fault_and_changes_nothing(room, tmp_path, text, message):
    (tmp_path / "tags.hjson").write_text(text)
    with pytest.raises(InputError, match=f"tags.hjson.*{message}"):
        room.tags.import_file(tmp_path / "tags.hjson")
    assert room.tags.find("ok") is None


@given(st.text())
def test_a_slug_is_its_own_slug(name):
    assert slugify(slugify(name)) == slugify(name)
    assert not set(slugify(name)) & set(" /+?#%.")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)
@given(st.text(st.sampled_from("ab é\"\\#/{}[],:“”'1"), min_size=1))
def test_any_tag_survives_the_file(tmp_path, text):
    tag = checked_tag(Tag("x", "X", description=text))
    with suppress(InputError):
        tag = checked_tag(Tag(text, text, hints=(text,), description=text))
    (tmp_path / "tags.hjson").write_text(write_tags(Taxonomy([tag])), encoding="utf-8")
    assert read_tags(tmp_path / "tags.hjson") == [tag], json.dumps(text)
