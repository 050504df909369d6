"""The editor's forms, sent as their pages fill them in."""

from datetime import timedelta

import pytest

from newsfinder import clock
from newsfinder.crawl.decisions.state import SiteState, Source
from newsfinder.daemon.status import sole_daemon
from newsfinder.store import edits, sites, watchlist
from tests.web import town

FEED = f"{town.POST.url}feed"
STATION = "/-/edit/health/station?station=millpond.example"


def press(editor, path, button, **typed):
    """Gives the text of the page that follows."""
    form = next(form for form in editor.page(path).css("form") if button in (b.text() for b in form.css("button")))
    fields = {node.attributes["name"]: node.attributes["value"] or "" for node in form.css("input")}
    return editor.text(editor.post(form.attributes["action"], **fields | typed).location)


def test_a_removed_publisher_leaves_the_map_and_health(editor, reader):
    press(editor, "/-/edit/publishers/millpond-post", "Remove the publisher")
    editor.get("/")
    assert "Millpond Post" not in editor.text("/-/edit/health") + reader.get("/-/map").text
    editor.page(STATION, 404)
    editor.post("/-/edit/publishers", url="millpond.example", name="Millpond Post")
    assert "Old mill site" in reader.text("/millpond-post")
    assert "Millpond Post" in editor.text("/-/edit/health")


def test_screening_a_feed_says_how_far_it_reaches(editor):
    assert "is held back too" in press(editor, "/-/edit/feeds/millpond-post", "Set", policy="SUGGEST")
    assert "has this policy from its feeds" in editor.text("/-/edit/publishers/millpond-post")
    said = press(editor, "/-/edit/add", "Add the feed", url="bugle.example/letters", policy="SUGGEST")
    assert "in other ways is still accepted" in said


def test_suppressing_a_story_offers_to_suppress_its_copies(editor, reader, room):
    page = f"/newsitem/{next(room.stories.select(q='rebates')).id}"
    assert "but not its 2 copies" in press(editor, page, "Suppress")
    assert town.AGENCY_TITLE in reader.headlines("/")
    press(editor, page, "Suppress its 2 copies too")
    assert town.AGENCY_TITLE not in reader.headlines("/")
    press(editor, page, "Unsuppress with 2 copies")
    assert room.stories.suppressed() == []


def test_the_add_forms_say_who_reads_what_was_added(editor, store):
    assert "none is running" in press(editor, "/-/edit/add", "Add the feed", url="hall.example/feed")
    said = press(editor, "/-/edit/add", "Add the publisher", url="far.example", place="Billings, MT")
    assert "It is not within 30 miles of Missoula" in said
    with sole_daemon(store):
        assert "The daemon reads it" in press(editor, "/-/edit/add", "Add the publisher", url="a.example", place="")
    assert {"a.example", "hall.example"} <= set(editor.text("/-/edit/health").split())


def test_a_dead_station_is_mended_from_health(editor, store):
    later, key = clock.now() + timedelta(minutes=54), town.POST.key
    sites.save(store, SiteState(key, status="dead", failures=2, retry_at=later, visited_at=clock.now()))
    assert editor.page("/-/edit/health?state=dead").css_first("tbody a.link").attributes["href"] == STATION
    assert "Next try" not in press(editor, STATION, "Try again now")
    assert edits.retries(store) == {key}
    press(editor, STATION, "Change the address", url="post.example")
    assert sites.load(store, key).home == "https://post.example/"
    assert "post.example/map.xml" in press(
        editor, STATION, "Add the source", url="post.example/map.xml", kind="sitemap"
    )
    assert "post.example/map.xml" not in press(editor, STATION, "Remove")
    press(editor, STATION, "Remove the station")
    assert "Millpond" not in editor.text("/-/edit/health")


def test_health_names_the_feed_that_fails_and_why(editor, store):
    feed = Source(FEED, "feed", failures=1, problem="HTTP 404")
    sites.save(store, SiteState(town.POST.key, status="ok", sources=[feed]))
    assert f"failing its feed {FEED} cannot be read (HTTP 404)" in editor.text("/-/edit/health")
    assert f"{FEED} failing HTTP 404" in editor.text(f"/-/edit/health/station?station={town.POST.key}")


@pytest.mark.parametrize(("known_days", "warned"), [(None, True), (1, True), (2, False)])
def test_health_says_when_a_stations_window_is_not_known_to_be_covered(editor, store, known_days, warned):
    now = clock.now()
    known = known_days and now - timedelta(days=known_days)
    site = SiteState(
        town.POST.key,
        status="ok",
        last_story_at=now,
        asked_from=now - timedelta(days=2),
        known_from=known,
        known_to=now,
    )
    sites.save(store, site)
    for path in ("/-/edit/health", f"/-/edit/health/station?station={town.POST.key}"):
        assert ("stories may be missing" in editor.text(path)) == warned
        assert ("complete only back to" in editor.text(path)) == (known_days == 1)


def test_a_story_added_by_hand_is_edited_deleted_and_added_again(editor, reader, room):
    typed = {"url": "hall.example/notice", "title": "Hall reopnes", "publisher": "the millpond post"}
    page = editor.post("/-/edit/stories", **typed).location
    press(editor, page, "Save the words", title="Hall reopens")
    assert reader.headlines("/millpond-post")[0] == "Hall reopens"
    press(editor, page, "Delete the story")
    editor.post("/-/edit/stories", **typed | {"title": "Hall is open"})
    assert (reader.headlines("/millpond-post")[0], room.stories.suppressed()) == ("Hall is open", [])


def test_a_misspelt_publisher_is_a_mistake_in_the_form(editor):
    refused = editor.post("/-/edit/feeds", 400, url="a.example/feed", publisher="Milpond Post")
    assert "did you mean Millpond Post?" in refused.text


@pytest.mark.parametrize("every", ["90m", "6h", "2w", "1.5m"])
def test_a_watched_pages_title_and_interval_are_kept_or_cleared(editor, store, every):
    editor.post("/-/edit/watchlist", url="council.example/agendas", title="Council", every=every)
    (page,) = watchlist.pages(store)
    watchlist.record(store, page.id, clock.now(), body="<title>Agendas</title><p>The council meets on Monday</p>")
    press(editor, f"/-/edit/watchlist/{page.id}", "Save")
    assert [(each.title, each.every) for each in watchlist.pages(store)] == [("Council", page.every)]
    press(editor, f"/-/edit/watchlist/{page.id}", "Save", title="", every="")
    press(editor, f"/-/edit/watchlist/{page.id}", "Save")
    assert [(each.title, each.own_title, each.own_every) for each in watchlist.pages(store)] == [
        ("Agendas", None, None)
    ]


def test_events_are_joined_and_split_and_stay_so(editor, room, store):
    def same_event():
        return len({story.event for story in room.stories.select(ids=[bridge.id, pie.id])}) == 1

    def crawl_again():
        town.publish(store, town.POST, "Pie day", text=f"Pies, as of {clock.now()}.")

    bridge, pie = next(room.stories.select(q="footbridge")), town.publish(store, town.POST, "Pie day")
    page = f"/-/edit/events/{bridge.id}"
    press(editor, f"{page}?q=pie", "Join")
    crawl_again()
    assert same_event()
    assert "already" in editor.post("/-/edit/events/join", 400, event=bridge.id, other=pie.url).text
    assert "Pie day" not in press(editor, page, "Split off", story=pie.id)
    crawl_again()
    assert not same_event()
    press(editor, page, "Join that one", other=f"http://localhost/newsitem/{pie.id}?radius=10")
    assert same_event()


def test_an_event_cannot_be_joined_to_what_is_not_stored(editor, room):
    story = next(room.stories.select(q="footbridge"))
    refused = editor.post("/-/edit/events/join", 400, event=story.id, other="nowhere.example/story")
    assert "nowhere.example/story" in refused.text
