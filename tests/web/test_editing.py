import json
import re
from datetime import timedelta

import pytest

from newsfinder import clock
from newsfinder.store import announcements, sites, watchlist
from tests.web import town

FEED = f"{town.POST.url}feed"


@pytest.fixture
def suggested(editor, store):
    editor.post("/-/edit/feed-policy", feed=FEED, policy="SUGGEST")
    return [
        town.publish(store, town.POST, title, hours) for hours, title in enumerate(("Kite day", "Pie day", "Hat day"))
    ]


def test_the_inbox(editor, reader, suggested):
    kite, pie, _ = suggested
    assert editor.headlines("/feeds/inbox") == ["Kite day", "Pie day", "Hat day"]
    assert editor.post("/-/edit/accept", story=kite.id, back="/feeds/inbox").location == "/feeds/inbox"
    editor.post("/-/edit/suppress", story=pie.id)
    assert editor.headlines("/feeds/inbox") == ["Hat day"]
    assert reader.headlines("/accepted")[0] == "Kite day"
    assert "Accepted by maria" in editor.text("/accepted")
    assert pie.url in editor.text("/-/edit/suppressed")
    editor.post("/-/edit/unsuppress", story=pie.id)
    editor.post("/-/edit/accept-all")
    assert "Accepted 2 stories." in editor.text("/feeds/inbox")
    assert {"Kite day", "Pie day", "Hat day"} <= set(reader.headlines("/"))


def test_refused_stories_say_why(editor, store):
    town.receive(store, town.POST, town.story(town.POST, "Undated", published=None))
    assert "Refused: it has no date" in editor.text("/feeds/inbox?status=refused")


def test_a_deleted_story_does_not_return(editor, reader, store):
    story = town.publish(store, town.POST, "Kite day")
    editor.post("/-/edit/delete", story=story.id)
    town.publish(store, town.POST, "Kite day")
    assert "Kite day" not in reader.headlines("/")


def test_hand_tagging(editor, reader, room, store):
    story, feed = town.publish(store, town.POST, "Kite day"), room.feeds.get(FEED).slug
    for subject in ({"story": story.id}, {"publisher": "millpond-post"}, {"feed": feed}):
        editor.post("/-/edit/tag", tag="religion", reason="A feast day", **subject)
        assert "Kite day" in reader.headlines("/religion")
        editor.page(f"/-/edit/feeds/{feed}")
        editor.post("/-/edit/untag", tag="religion", **subject)
        assert reader.headlines("/religion") == []


def test_geotagging_looks_the_place_up(editor, room, store, website, monkeypatch):
    geocoder = website()
    found = [{"lat": "46.9", "lon": "-114.1", "display_name": "12 Mill Lane, Missoula"}]
    geocoder.reply = lambda path: (200, {"Content-Type": "application/json"}, json.dumps(found).encode())
    monkeypatch.setenv("NEWSFINDER_NOMINATIM_URL", geocoder.origin)
    story = town.publish(store, town.POST, "Kite day")

    def place():
        return next(room.stories.select(ids=[story.id])).place

    editor.post("/-/edit/geotag", story=story.id, place="12 Mill Lane")
    assert place() == "12 Mill Lane, Missoula"
    asking = editor.post("/-/edit/geotag", 400, story=story.id, place="Springfield").text
    form = next(form for form in asking.split("<form") if 'value="Springfield, OR"' in form)
    editor.post("/-/edit/geotag", **dict(re.findall(r'name="(\w+)" value="(.*?)"', form)))
    assert place() == "Springfield, OR"
    editor.post("/-/edit/geotag", story=story.id, place="")
    assert place() == "Frenchtown, MT"


def test_a_new_tag_is_backfilled_edited_and_removed(editor, reader, room):
    added = editor.post("/-/edit/tags", name="Big game", parent="animals", hints="elk, moose\r\nbighorn", place="59825")
    assert room.tags.get("big-game").hints == ("elk", "moose", "bighorn")
    (box,) = editor.page(added.location).css("[name=story]")
    editor.post("/big-game/autotag", story=[box.attributes["value"]])
    assert reader.headlines("/big-game") == ["Elk herd winters on a hill near Clinton again"]
    before = room.tags.get("big-game").place
    editor.post("/-/edit/tags/big-game", name="Game", parent="religion", hints="elk", place=before.name)
    assert room.tags.get("big-game").place == before
    assert reader.headlines("/religion") == reader.headlines("/big-game")
    assert "Game" in editor.text("/-/edit/tags")
    editor.post("/-/edit/tags/religion", 400, name="Religion", parent="big-game")
    editor.post("/-/edit/tags/big-game/remove")
    reader.page("/big-game", 404)


@pytest.mark.parametrize("slug", ["search", "rss", "2024-jan", "millpond-post", "transport"])
def test_a_tag_cannot_take_an_address_that_is_in_use(editor, slug):
    assert slug in editor.post("/-/edit/tags", 400, name="Taken", slug=slug).text


def test_a_story_added_by_hand_is_on_the_towns_site_and_can_be_gathered(editor, reader, room):
    editor.post("/-/edit/stories", url="hall.example/notice", title="Hall reopens", summary="At last.")
    assert reader.headlines("/?order=newest")[0] == "Hall reopens"
    town.publish(room.store, town.RADIO, "Yesterday", 24, text="")
    for front in (reader.headlines("/"), reader.headlines("/?place=Missoula, MT&radius=10")):
        assert front.index("Hall reopens") < front.index("Yesterday")
    assert "Hall reopens" not in reader.headlines("/?place=Billings, MT")
    page = editor.post("/-/edit/publishers", url="hall.example", name="Town Hall", place="Lolo, MT").location
    (box,) = editor.page(page).css("#gather [name=story]")
    editor.post(f"{page}/gather", story=[box.attributes["value"]])
    assert reader.headlines("/town-hall") == ["Hall reopens"]
    editor.post("/-/edit/publishers", url="https://hall.example/", name="The Hall", place="Lolo, MT")
    editor.post(f"{page}/policy", policy="IGNORE")
    publisher = room.publishers.get("town-hall")
    assert (publisher.name, publisher.city, publisher.policy) == ("The Hall", "Lolo", "IGNORE")
    editor.post(f"{page}/remove")
    reader.page("/town-hall", 404)


def test_feeds_are_added_and_removed(editor, reader, store):
    page = editor.post("/-/edit/feeds", url="millpond.example/sport.xml", name="Sport", policy="SUGGEST").location
    assert "Sport https://millpond.example/sport.xml Millpond Post Suggest in the inbox" in reader.text(
        "/feeds?q=sport"
    )
    assert [source.url for source in sites.sources(store, town.POST.key)] == ["https://millpond.example/sport.xml"]
    editor.post(f"{page}/remove")
    assert sites.sources(store, town.POST.key) == []


def test_the_watchlist_shows_what_changed(editor, store):
    editor.post("/-/edit/watchlist", url="council.example/agendas", every="6h")
    (page,) = watchlist.pages(store)
    assert page.every == timedelta(hours=6)
    body = "<h1>Agendas</h1><p>The council meets in the town hall</p>"
    watchlist.record(store, page.id, clock.now(), body=body)
    watchlist.record(
        store, page.id, clock.now(), body=f'{body}<p>A hearing on parking: <a href="/p.pdf">papers</a></p>'
    )
    history = editor.page(f"/-/edit/watchlist/{page.id}")
    assert "A hearing on parking" in history.css_first(".change").text()
    assert history.css_first(".change a").attributes["href"] == "https://council.example/p.pdf"
    editor.post("/-/edit/watchlist", url=page.url, every=history.css_first("[name=every]").attributes["value"])
    assert watchlist.pages(store)[0].every == timedelta(hours=6)
    editor.post(f"/-/edit/watchlist/{page.id}/remove")
    editor.page(f"/-/edit/watchlist/{page.id}", 404)


def test_announcements_keep_their_tokens_off_the_page(editor, store):
    path = "/-/edit/announcements"
    editor.post(path, name="Buses", target="json://user:s3cret@127.0.0.1:9/hook", tag="transit", per_hour="3")
    assert "s3cret" not in editor.get(path).text
    assert "s3cret" not in editor.post(path, 400, name="Bad", target="nonsense://s3cret").text
    assert "at most 3 an hour" in editor.text(path)
    editor.post(f"{path}/pause", name="Buses", paused="true")
    assert announcements.get(store, "Buses").paused
    editor.post(f"{path}/remove", name="Buses")
    assert announcements.every(store) == []


def test_station_health(editor, store):
    sites.save(store, sites.SiteState(town.POST.key, status="refused", reason="HTTP 403", visited_at=clock.now()))
    assert "Millpond Post millpond.example refused HTTP 403" in editor.text("/-/edit/health")
    assert len(editor.page("/-/edit/health?state=new").css("tbody tr")) == 4


def test_every_form_survives_being_sent_empty_or_with_nonsense(editor, store):
    names = "story feed publisher tag url title name policy published per_hour every only parent slug target hints"
    for rule in editor.app.url_map.iter_rules():
        if "POST" in rule.methods and rule.endpoint.startswith("editing."):
            for value in ("", "\x00 ²é/[", "9" * 5000):
                fields = dict.fromkeys(names.split(), value) | {"csrf": editor.token()}
                assert editor.client.post(re.sub("<.*?>", "x", rule.rule), data=fields).status_code in (303, 400, 404)
