"""Readers and editors in a real Chromium, against waitress."""

from dataclasses import replace
from datetime import UTC, datetime
from threading import Event
from zoneinfo import ZoneInfo

import feedparser
import pytest
from playwright.sync_api import expect

from newsfinder import Newsroom
from newsfinder.store import Store
from newsfinder.web.site import Site
from tests.web import browsing, town
from tests.web.browsing import WIDTHS, in_thread
from tests.website import stations_file

pytestmark = browsing.NEEDS_CHROMIUM


@in_thread
def test_a_reader_searches_by_keyboard_alone(browser, origin):
    page, complaints = browser.new_page(), []
    page.on("console", lambda message: "Failed to load resource" in message.text or complaints.append(message.text))
    page.goto(origin)
    assert "t.example" in page.locator(".tiles").evaluate("tiles => getComputedStyle(tiles).backgroundImage")
    for _ in range(3):
        page.keyboard.press("Tab")
    page.keyboard.type("footbridge")
    page.keyboard.press("Enter")
    expect(page.locator(".card h2")).to_have_text([town.STORIES[0][2]])
    page.get_by_role("link", name="Details").press("Enter")
    expect(page.get_by_role("heading", name="Why it has these tags")).to_be_visible()
    assert complaints == []


@in_thread
def test_an_editor_takes_a_story_from_the_inbox_to_a_tags_feed(browser, origin, maria):
    page = browser.new_page(java_script_enabled=False)
    page.goto(f"{origin}/feeds/inbox")
    page.get_by_label("Name").fill(maria[0])
    page.get_by_label("Password").fill(maria[1])
    page.get_by_role("button", name="Log in").click()
    page.get_by_role("link", name="Feed policies").click()
    row = page.get_by_role("row", name="Millpond Post")
    row.get_by_role("combobox").select_option(label="Suggest in the inbox")
    row.get_by_role("button").click()
    expect(page.get_by_role("status")).to_contain_text("Suggest in the inbox")
    with Store() as store:
        for title in ("Kite day returns", "Buy our mattresses"):
            town.publish(store, town.POST, title)

    page.get_by_role("link", name="Inbox", exact=True).click()
    page.locator(".card", has_text="mattresses").get_by_role("button", name="Suppress").click()
    expect(page.locator(".card h2")).to_have_text(["Kite day returns"])
    page.get_by_role("button", name="Accept", exact=True).click()
    expect(page.get_by_text("Nothing is waiting")).to_be_visible()
    page.get_by_role("link", name="Accepted", exact=True).click()
    page.locator(".card", has_text="Kite day").get_by_role("link", name="Edit").click()
    page.locator("select[name=tag]").select_option("religion")
    page.get_by_role("button", name="Add the tag").click()
    page.locator(".story .tags a[href='/religion']").click()
    feed = feedparser.parse(origin + page.get_by_role("link", name="RSS").get_attribute("href"))
    assert not feed.bozo
    assert [entry.title for entry in feed.entries] == ["Kite day returns"]


@in_thread
def test_no_page_is_wider_than_a_phone(browser, origin):
    with Store() as store:
        story = town.publish(store, town.POST, "A" * 120, summary="https://example.org/" + "b" * 150)
    page = browser.new_page(viewport={"width": 320, "height": 640})
    for path in ("/", "/transport", "/-/map", "/publishers", "/feeds", "/tags", f"/newsitem/{story.id}", "/accepted"):
        page.goto(origin + path)
        assert page.evaluate("document.documentElement.scrollWidth") == 320, path


@pytest.mark.parametrize("scripts", [True, False])
@in_thread
def test_stories_appear_while_a_crawl_runs(browser, website, tmp_path, scripts):
    quick, slow, released = website().with_feed(full_text=True), website().with_feed(full_text=True), Event()
    quick.publish("Ferry fares fall for island commuters")
    slow.publish("Orchard opens its gates to students")
    slow.routes["/robots.txt"] = lambda: released.wait(60) and "User-agent: *"
    with browsing.served(Site(stations=stations_file(tmp_path / "stations.csv", quick, slow), tiles=None)) as origin:
        page = browser.new_page(java_script_enabled=scripts)
        page.goto(origin)
        page.get_by_label("Place").fill("Seattle, WA")
        page.get_by_role("button", name="Show").click()
        expect(page.locator(".card h2")).to_have_text(["Ferry fares fall for island commuters"])
        expect(page.locator("progress")).to_be_visible()
        released.set()
        expect(page.get_by_role("status")).to_contain_text("finished: 2 stories from 2 stations")
        expect(page.locator(".card")).to_have_count(2)


@WIDTHS
@in_thread
def test_a_reader_searches_and_keeps_their_place(browser, origin, width):
    page = browser.new_page(viewport={"width": width, "height": 640})
    page.goto(f"{origin}/?place=Frenchtown,+MT&radius=10")
    page.get_by_role("link", name="Details").first.click()
    page.get_by_role("link", name="Millpond Post").first.click()
    for control in (page.get_by_role("link", name="By month"), page.get_by_label("Search within")):
        expect(control).to_be_in_viewport()
    page.get_by_role("link", name="Latest").click()
    expect(page.locator(".card .station")).to_have_text(["Millpond Post"] * 2)

    page.get_by_label("Search the stories").fill("(homes OR plows OR elk) -wildlife")
    page.keyboard.press("Enter")
    expect(page.locator(".card h2")).to_have_text([town.STORIES[2][2]])
    page.get_by_label("Miles").fill("50")
    page.keyboard.press("Enter")
    expect(page.locator(".card h2")).to_have_text([town.STORIES[1][2], town.STORIES[2][2]])
    page.get_by_label("Words").fill("homes AND")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("AND needs a word after it")


@WIDTHS
@in_thread
def test_every_marker_can_be_tapped(browser, origin, width):
    page = browser.new_page(viewport={"width": width, "height": 900})
    page.goto(f"{origin}/-/map")
    page.locator(".map").scroll_into_view_if_needed()
    on_top = """circles => circles.map(circle => {
        const box = circle.getBoundingClientRect();
        return document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2) === circle;
    })"""
    assert set(page.locator(".map a circle").evaluate_all(on_top)) == {True}
    marker = page.locator(".map .stories a", has_text="Missoula")
    count = int(marker.locator(".count").text_content())
    marker.locator("circle").click()
    expect(page.locator(".card")).to_have_count(count)


@WIDTHS
@in_thread
def test_a_reader_goes_from_the_front_page_to_an_event_and_its_town(browser, origin, width):
    with Store() as store:
        other = town.publish(store, town.RADIO, "Drivers wait out the storm at Lolo", 1)
        room = Newsroom(store)
        room.events.join(next(room.stories.select(q="title:snowfall")).id, other.id, user="maria")
    page = browser.new_page(viewport={"width": width, "height": 640})
    page.goto(origin)
    page.get_by_role("link", name="All stories on this").click()
    expect(page.locator(".card h2")).to_have_text([town.STORIES[1][2], other.title])
    expect(page.get_by_text("reported it first")).to_contain_text("Sapphire Bugle")
    assert page.evaluate("document.documentElement.scrollWidth") == width
    page.get_by_role("link", name="Lolo, MT").first.click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Lolo, MT")
    page.get_by_role("link", name="In Missoula County").click()
    expect(page.locator(".card", has_text="Snowfall")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == width


@WIDTHS
@in_thread
def test_a_reader_browses_a_site_with_no_place_after_a_first_crawl(browser, news, tmp_path, width):
    with Store() as store:
        for hours in range(31, 55):
            town.publish(store, town.POST, f"Report {hours}", hours)
        town.publish(store, replace(town.POST, url="https://newmill.example/", key=""), "From the new site")
        town.publish(store, town.POST, "Late on the 31st", published=datetime(2024, 2, 1, 3, tzinfo=UTC))
        far = town.publish(store, town.LANTERN, "Far away", syndicated=True)
        Newsroom(store).stories.geotag(far.id, town.look_up("Miami, FL"), user="maria")
    site = Site(stations=town.stations_file(tmp_path / "town.csv"), zone=ZoneInfo("America/Denver"), tiles=None)
    with browsing.served(site) as origin:
        page = browser.new_page(base_url=origin, viewport={"width": width, "height": 640})
        page.goto("/")
        page.get_by_role("link", name="Newest first").click()
        expect(page.get_by_role("heading", name="Added late")).to_be_visible()

        page.get_by_role("link", name="Map", exact=True).click()
        expect(page.locator(".map .stories a", has_text="Frenchtown")).to_be_visible()
        expect(page.locator(".map")).not_to_contain_text("Miami")
        page.goto("/search?q=plows")
        page.locator(".map .stories a circle").click()
        expect(page.locator(".card h2")).to_have_text([town.STORIES[1][2]])

        page.goto("/publishers")
        page.get_by_role("link", name="Millpond Post").click()  # fails if there are two
        expect(page.locator(".card", has_text="From the new site")).to_be_visible()
        page.get_by_role("link", name="By month").click()
        page.get_by_role("link", name="January 2024").click()
        expect(page.locator(".card time")).to_have_text(["Jan 31, 2024"])
