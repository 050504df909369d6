"""Stories that are read again: completed, corrected, moved, removed, or served in each other's place."""

from dataclasses import replace
from datetime import timedelta
from itertools import permutations

import pytest

from newsfinder.items import Article
from newsfinder.store import stories

HOUR = timedelta(hours=1)
SITE = "https://sound.test/"
TOLD = {
    "ferry": (
        "Ferry returns to the island run",
        "The boat is back after six weeks in dock, and so are the queues.",
    ),
    "levy": ("Voters pass the school levy", "It needed a simple majority and had well over that by the first count."),
    "owls": ("Owls nest in the courthouse", "Two chicks have hatched above the main door, where a camera now watches."),
}


@pytest.fixture
def read(town):
    """Receives one of TOLD, as if from the address `at`."""

    def run(name, at=None, **changes):
        title, text = TOLD[name]
        published = town.now - HOUR * (1 + list(TOLD).index(name))
        fields = {"title": title, "text": text, "published": published, "url": SITE + (at or name)}
        return town.publish(**fields | changes)

    return run


def stored(town):
    return {each.url.removeprefix(SITE): (each.title, each.text) for each in town.room.stories.select()}


def test_a_headline_is_completed_by_the_story_and_never_replaces_it(town, read):
    read("ferry", text=None, partial=True)
    read("ferry")
    assert town.receipt.outcome == "updated"
    for poorer in (None, "The boat is back…"):
        read("ferry", title="Ferry back", text=poorer, partial=True)
        assert town.receipt.outcome == "unchanged"
    [story] = town.room.stories.select()
    assert (story.title, story.text, story.partial, story.modified) == (*TOLD["ferry"], False, None)


def test_a_correction_gets_its_new_text_and_a_time(town, read):
    read("ferry")
    town.now += HOUR
    corrected = read("ferry", text=TOLD["ferry"][1].replace("six", "seven"), published=town.now - 2 * HOUR)
    assert (town.receipt.outcome, corrected.modified) == ("updated", town.now)
    assert (len(town.titles(q="seven")), town.titles(q="six")) == (1, [])


FEED, PAGE, API = {"feed_title": "Ferry"}, {"page_title": "Ferry | Sound"}, {"feed_title": "Ferry", "found_by": "api"}
AS_THE_PAGE_HAS_IT = f"The boat at the dock. (Photo: Ana Diaz)\n\nVASHON — {TOLD['ferry'][1].replace(',', ';')}"


@pytest.mark.parametrize("first", [FEED, API])
def test_a_page_that_replaces_its_entrys_text_is_no_correction(town, read, first):
    read("ferry", **first)
    read("ferry", title="The ferry is back", text=AS_THE_PAGE_HAS_IT, **PAGE)
    read("ferry", **FEED)
    assert town.receipt.outcome == "unchanged"
    [story] = town.room.stories.select()
    assert (story.title, story.text, story.modified) == ("The ferry is back", AS_THE_PAGE_HAS_IT, None)


def test_a_page_that_replaces_a_headline_is_no_correction(town, read):
    read("ferry", text=None, partial=True, **FEED)
    assert read("ferry", title="The ferry is back", text=None, partial=True, paywalled=True, **PAGE).modified is None


@pytest.mark.parametrize(("first", "then"), [(FEED, PAGE), (PAGE, FEED), (API, PAGE), (FEED, FEED), (PAGE, PAGE)])
@pytest.mark.parametrize(("old", "new"), [("six", "seven"), ("is back", "is not back")])
def test_a_correction_shows_wherever_it_is_read(town, read, first, then, old, new):
    read("ferry", **first)
    corrected = TOLD["ferry"][1].replace(old, new)
    assert read("ferry", text=corrected, **then).modified == town.now
    assert stored(town)["ferry"][1] == corrected


def test_a_page_that_is_rewritten_at_its_own_address_is_the_same_story(town, read):
    read("ferry")
    read("levy", at="ferry")
    assert stored(town) == {"ferry": TOLD["levy"]}


def test_an_old_address_that_leads_to_a_new_slug_is_the_same_story(town, read):
    first = read("ferry")
    assert read("ferry", at="ferry-back", id=first.id, title="The ferry is back").id == first.id
    assert list(stored(town)) == ["ferry-back"]
    assert read("ferry", at="ferry-back", title="The ferry is back").id == first.id
    assert town.room.stories.explain(SITE + "ferry").entry.article.url == SITE + "ferry-back"


def test_a_new_slug_that_was_stored_as_a_second_story_joins_the_first(town, read):
    first = read("ferry")
    read("ferry", at="ferry-back", text=None, partial=True)
    read("ferry", at="ferry-back", id=first.id)
    assert [(each.id, each.url) for each in town.room.stories.select()] == [(first.id, SITE + "ferry-back")]


def test_a_removed_story_leaves_the_lists_and_comes_back_with_its_page(town, read):
    story = read("ferry")
    assert town.intake.remove(story.id, town.now)
    assert not town.intake.remove(story.id, town.now + HOUR)
    assert town.titles() == town.room.stories.main_feed() == town.titles(q="ferry") == []
    [kept] = stories.stored_since(town.room.store, "sound.test", town.now - 2 * HOUR)
    assert kept.removed == town.now
    assert read("ferry", fetched=town.now - HOUR).removed == town.now
    assert read("ferry", fetched=town.now + HOUR).removed is None
    assert (town.receipt.outcome, town.titles()) == ("updated", [story.title])
    town.intake.remove(story.id, town.now)
    assert town.intake.restore(story.id)
    assert town.titles() == [story.title]


@pytest.mark.parametrize("teaser", ["The boat is back", None])
def test_a_paywalled_page_replaces_what_the_api_gave_for_good(town, read, teaser):
    whole = {"found_by": "api", "summary": TOLD["ferry"][1]}
    read("ferry", text=None, partial=True, found_by="rss")
    read("ferry", **whole)
    read("ferry", found_by="api", page_title="Ferry", text=teaser, paywalled=True, partial=True)
    read("ferry", **whole)
    [story] = town.room.stories.select()
    assert (story.text, story.paywalled, story.partial) == (teaser, True, True)
    assert town.titles(q="queues") == []


def test_a_story_that_was_read_while_it_was_free_keeps_its_text(town, read):
    read("ferry", found_by="api", page_title="Ferry")
    read("ferry", page_title="Ferry", text="The boat is back", paywalled=True, partial=True)
    assert stored(town) == {"ferry": TOLD["ferry"]}


def test_a_story_dated_ahead_does_not_head_the_front_page(town, read):
    read("levy")
    read("ferry", published=town.now + 20 * HOUR)
    read("owls", published=town.now + timedelta(minutes=2))
    assert [each.url.removeprefix(SITE) for each in town.room.stories.main_feed()] == ["owls", "levy", "ferry"]


@pytest.mark.parametrize("healing", list(permutations(TOLD))[::2])
@pytest.mark.parametrize("canonical", [True, False])
@pytest.mark.parametrize("before", ["nothing", "headlines", "stories"])
def test_one_page_at_every_address_merges_nothing_for_good(town, read, before, canonical, healing):
    ids = {}
    if before != "nothing":
        ids = {name: read(name, **{"text": None, "partial": True} if before == "headlines" else {}).id for name in TOLD}
    page = Article(SITE, title=TOLD["levy"][0], text=TOLD["levy"][1], published=town.now - 2 * HOUR)
    for name in TOLD:
        at = "levy" if canonical else name
        known = ids.get(name) or stories.twin(town.room.store, "sound.test", replace(page, url=SITE + at))
        ids[name] = read("levy", at=at, id=known).id
    if before == "stories":
        assert stored(town) == TOLD
    for name in healing:
        read(name, id=ids[name])
    assert stored(town) == TOLD
    for name in healing:
        read(name)
        assert town.receipt.outcome == "unchanged"


def test_an_address_that_is_used_again_leaves_the_story_that_moved_away(town, read):
    first = read("ferry")
    read("ferry", at="ferry-back", id=first.id)
    assert read("levy", at="ferry", id=first.id).id != first.id
    assert stored(town) == {"ferry-back": TOLD["ferry"], "ferry": TOLD["levy"]}


def test_two_stories_of_the_same_minute_are_not_taken_for_one(town, read):
    ferry = read("ferry", published=town.now, text=None, partial=True)
    read("levy", published=town.now)
    read("levy", published=town.now, id=ferry.id)
    assert stored(town) == {"ferry": (TOLD["ferry"][0], None), "levy": TOLD["levy"]}
