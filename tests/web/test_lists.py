from dataclasses import replace
from datetime import UTC, datetime, timedelta

import feedparser
import pytest
from lxml import etree

from newsfinder import clock
from newsfinder.items import OUTPUT_FIELDS
from newsfinder.store import sites, watchlist
from tests.web import town

BRIDGE, SNOW, HOMES, BUSES, SCHOOL, ELK, LIBRARY, DEPOT = (story[2] for story in town.STORIES)


def id_of(room, title):
    return next(story.id for story in room.stories.select() if story.title == title)


def test_the_front_page_has_cards_of_the_region_and_none_of_the_text(reader):
    page = reader.page("/?order=newest")
    assert reader.headlines("/?order=newest") == [BRIDGE, town.AGENCY_TITLE, SNOW, HOMES, BUSES, SCHOOL, ELK, LIBRARY]
    agency, snow = page.css(".card")[1:3]
    assert snow.css_first("h2 a").attributes["href"].startswith("https://bugle.example/news/snowfall")
    assert snow.css_first("img").attributes["src"] == "https://bugle.example/snow.svg"
    assert [part.text() for part in snow.css(".byline > *")] == ["Sapphire Bugle", "26 mi", "2 hours ago"]
    assert "fourteen inches" in snow.css_first(".summary").text()
    assert snow.css_first(".tags a[href='/weather']")
    assert agency.css_first(".station").text() == "Five Valleys Lantern"
    assert [link.text() for link in agency.css(".also a")] == ["Millpond Post", "Sapphire Bugle"]
    assert "Whole text" not in page.html


def test_a_site_without_a_centre_lists_everything(visit, news):
    assert DEPOT in visit().headlines("/")


def test_a_chosen_region_narrows_the_lists_and_follows_the_reader(reader):
    assert reader.headlines("/?place=Billings, MT") == [DEPOT]
    assert reader.headlines("/?radius=5&order=newest") == [BRIDGE, town.AGENCY_TITLE, BUSES, ELK]
    assert reader.headlines("/?lat=45.78&lon=-108.5&radius=20km") == [DEPOT]
    assert reader.page("/?place=Billings, MT").css_first(".sections a[href='/tags?place=Billings,+MT']")


def test_tags_publishers_and_their_combinations(reader, room):
    assert reader.headlines("/transport") == [BRIDGE, SNOW, BUSES]
    assert reader.headlines("/transport+weather") == [SNOW]
    assert reader.headlines("/five-valleys-lantern") == [BRIDGE, town.AGENCY_TITLE, ELK]
    assert reader.headlines("/five-valleys-lantern+transport") == [BRIDGE]
    assert reader.headlines("/transport+religion") == []
    assert reader.headlines("/rimrock-reader") == [DEPOT], "a publisher's page is not bound by the site's radius"
    assert "did you mean transport?" in reader.text("/transprot", 404)
    reader.page("/transport+five-valleys-lantern", 404)


def test_search_takes_any_word_and_prefers_headlines(reader, store):
    town.publish(store, town.POST, "Trustees meet", 0, summary="The greenhouse was discussed.")
    assert reader.headlines("/search?q=greenhouse") == [SCHOOL, "Trustees meet"]
    assert set(reader.headlines("/search?q=elk+footbridge")) == {ELK, BRIDGE}
    assert reader.headlines("/transport?q=elk+footbridge") == [BRIDGE]
    assert reader.headlines("/sapphire-bugle?q=atlas") == [LIBRARY]
    assert reader.headlines("/search") == reader.headlines("/search?q=*^") == []
    assert "a bracket is not closed" in reader.text("/search?q=(elk", 400)


def test_geotagged_goes_by_where_it_happened_in_miles(reader):
    lolo = town.look_up("Lolo, MT")
    at = f"latitude={lolo.latitude + 0.012}&longitude={lolo.longitude}"  # 0.83 miles, or 1.3 km
    assert reader.headlines(f"/geotagged?{at}") == [SNOW]
    assert reader.headlines(f"/geotagged?{at}&radius=0.8") == []
    assert reader.headlines(f"/weather/geotagged?{at}") == [SNOW]
    assert reader.headlines(f"/schools/geotagged?{at}") == []


def test_the_archive_has_months(visit, store):
    reader = visit(zone=UTC)
    for title, day, hour in (("Tram vote in January", 31, 23), ("Tram vote in February", 31, 24)):
        when = datetime(2024, 1, day, tzinfo=UTC) + timedelta(hours=hour)
        town.publish(store, town.POST, title, published=when, summary="About transit.")
    assert reader.page("/archive").css_first("a[href='/archive/2024-jan']").text() == "January 2024"
    assert reader.page("/archive?of=transport").css_first("a[href='/transport/2024-feb']")
    for whose in ("archive", "transport", "millpond-post"):
        assert reader.headlines(f"/{whose}/2024-jan") == ["Tram vote in January"]
    assert reader.headlines("/weather/2024-jan") == []


def test_accepted_on_a_day(reader, store, monkeypatch):
    monkeypatch.setattr(clock, "now", lambda: datetime(2024, 3, 5, 23, 59, 59, tzinfo=UTC))
    town.publish(store, town.POST, "Accepted long ago", 100)
    assert reader.headlines("/accepted?date=2024-03-05") == ["Accepted long ago"]
    assert reader.headlines("/accepted?date=2024-03-06") == []
    assert reader.headlines("/accepted")[-1] == "Accepted long ago"


def test_a_story_explains_its_votes(reader, room):
    room.tags.apply("outdoors", user="maria", publisher="sapphire-bugle")
    page = reader.page(f"/newsitem/{id_of(room, SNOW)}")
    tag_votes, place_votes = ([" ".join(li.text().split()) for li in votes.css("li")] for votes in page.css(".votes"))
    assert any("publisher" in vote and "by maria" in vote for vote in tag_votes)
    assert place_votes[0].startswith("Lolo, MT")
    assert place_votes[-1].startswith("Stevensville, MT")
    assert place_votes[-1].endswith("(outvoted)")
    assert "Whole text" not in page.html


def test_readers_see_only_what_is_accepted(reader, room, store):
    room.feeds.set_policy(f"{town.POST.url}feed", "SUGGEST")
    waiting = town.publish(store, town.POST, "Zeppelin sighted")
    room.stories.suppress(hidden := id_of(room, ELK), user="maria")
    for path in ("/", "/search?q=zeppelin+elk", "/millpond-post", "/accepted", "/-/map", "/json", "/rss"):
        assert "Zeppelin" not in reader.get(path).text
        assert "Elk herd" not in reader.get(path).text
    for id in (waiting.id, hidden, "nothing"):
        reader.page(f"/newsitem/{id}", 404)
    assert reader.get("/json?status=suggested").status_code == 403
    assert reader.get("/feeds/inbox/json").status_code == 302


def every_list(room):
    month = f"{clock.now():%Y-%b}".lower()
    return [
        *(
            "/?order=newest",
            "/-/place/us/mt",
            "/transport",
            "/sapphire-bugle",
            "/transport+weather",
            "/sapphire-bugle+weather",
            "/geotagged",
        ),
        *("/weather/geotagged", "/search?q=elk", "/weather?q=plows", f"/archive/{month}", f"/transport/{month}"),
        *(f"/accepted?date={clock.now().date()}", f"/feed/{room.feeds.all()[0].slug}", "/watchlist", "/justin"),
        *("/feeds", "/feeds/discovered", "/publishers", "/tags"),
    ]


def test_every_list_advertises_a_feed_that_feedparser_reads_and_json(reader, room, store):
    watchlist.add(store, "https://council.example/agendas", clock.now())
    state = sites.load(store, town.POST.key)
    state.sources.append(sites.Source(f"{town.POST.url}found.xml", "feed"))
    sites.save(store, state)
    for path in every_list(room):
        page = reader.page(path)
        feed = reader.get(page.css_first("link[type='application/rss+xml']").attributes["href"])
        parsed = feedparser.parse(feed.data, response_headers={"content-type": feed.content_type})
        assert (parsed.bozo, parsed.version) == (False, "rss20"), path
        assert parsed.feed.title.startswith(page.css_first("h1").text())
        answer = reader.get(page.css_first("link[type='application/json']").attributes["href"])
        assert answer.headers["Access-Control-Allow-Origin"] == "*"
        assert len(answer.json) == len(parsed.entries) > 0, path
        if path not in ("/tags", "/publishers"):
            assert all(list(line) == [name for name in OUTPUT_FIELDS if name != "text"] for line in answer.json)
        if headlines := [node.text() for node in page.css(".card h2")]:
            assert headlines == [line["title"] for line in answer.json] == [entry.title for entry in parsed.entries]


def test_feed_items_carry_categories_a_picture_and_a_place(reader):
    (item,) = feedparser.parse(reader.get("/weather/rss").data).entries
    assert {"weather", "transport"} <= {tag.term for tag in item.tags}
    assert item.media_content[0]["url"] == item.media_thumbnail[0]["url"] == "https://bugle.example/snow.svg"
    assert item.where["coordinates"] == pytest.approx((-114.1, 46.76), abs=0.2)
    assert (item.georss_featurename, item.author) == ("Lolo, MT", "Sapphire Bugle")


def test_each_change_of_a_watched_page_is_a_new_item(reader, store):
    page, guids = watchlist.add(store, "https://council.example/agendas", clock.now()), []
    for day, topic in enumerate(("the budget", "the footbridge", "the library")):
        body = f"<h1>Agendas</h1><p>The council meets in the town hall</p><p>Next hearing is on {topic}</p>"
        watchlist.record(store, page.id, clock.now() + timedelta(days=day), body=body)
        guids.append(feedparser.parse(reader.get("/watchlist/rss").data).entries[0].id)
    assert len(set(guids)) == 3
    assert "Next hearing is on the library" in reader.text("/watchlist")


def test_lists_come_in_pages_of_thirty(visit, store):
    for number in range(31):
        town.publish(store, town.POST, f"Report {number}", number)
    reader = visit()
    assert len(reader.headlines("/millpond-post?q=report")) == 30
    assert reader.headlines(reader.page("/millpond-post").css_first("[rel=next]").attributes["href"]) == ["Report 30"]
    assert reader.get("/millpond-post/json").headers["Link"] == '</millpond-post/json?page=2>; rel="next"'
    assert [line["title"] for line in reader.get("/millpond-post/json?page=2").json] == ["Report 30"]
    assert "has no page 3" in reader.text("/millpond-post?page=3")


@pytest.mark.parametrize("path", ["/weather", "/weather/rss", "/weather/json"])
@pytest.mark.parametrize(("given", "asked"), [("ETag", "If-None-Match"), ("Last-Modified", "If-Modified-Since")])
def test_conditional_requests_notice_more_than_new_stories(reader, room, path, given, asked):
    condition = {asked: reader.get(path).headers[given]}
    unchanged = reader.get(path, headers=condition)
    assert (unchanged.status_code, unchanged.data) == (304, b"")
    room.tags.apply("weather", user="maria", story=id_of(room, ELK))
    assert reader.get(path, headers=condition).status_code == 200


def test_opml_lists_the_feeds(reader):
    outlines = etree.fromstring(reader.get("/-/opml").data).iter("outline")
    assert {each.get("xmlUrl"): each.get("text") for each in outlines} == {
        f"{station.url}feed": station.name for station in town.STATIONS
    }


def test_an_empty_store_says_how_to_fill_it(visit):
    reader = visit()
    assert "newsfinder daemon" in reader.text("/")
    for path in ("/tags", "/publishers", "/feeds", "/watchlist", "/archive", "/-/map", "/geotagged", "/accepted"):
        reader.page(path)
    assert reader.get("/json").json == []
    assert not feedparser.parse(reader.get("/rss").data).bozo


def test_the_site_sees_what_another_connection_writes_and_does_not_wait_for_it(reader, store):
    with store.write():
        town.publish(store, town.POST, "Just in", 0)
        assert "Just in" not in reader.headlines("/")
    assert "Just in" in reader.headlines("/")


def test_an_outlet_with_two_domains_is_listed_once_and_its_page_has_the_stories_of_both(reader, store):
    town.publish(store, replace(town.POST, url="https://newmill.example/", key=""), "From the new site", 0)
    for path in ("/publishers", "/justin"):
        (row,) = (row.text() for row in reader.page(path).css("tbody tr") if "Millpond Post" in row.text())
        assert "millpond.example" in row
        assert "newmill.example" in row
    assert reader.page("/-/map").css_first("aside .ledger").text().count("Millpond Post") == 1
    assert reader.headlines("/millpond-post") == ["From the new site", town.AGENCY_TITLE, HOMES]
