"""The editor's main paths in a real Chromium, at desktop and phone width."""

from datetime import timedelta

import pytest
from playwright.sync_api import expect

from newsfinder import Newsroom, clock
from newsfinder.crawl.decisions.state import SiteState, Source
from newsfinder.store import Store, sites
from tests.web import browsing, town
from tests.web.browsing import in_thread

pytestmark = [
    browsing.NEEDS_CHROMIUM,
    pytest.mark.parametrize("width", [1280, 360]),
]


class Editor:
    def __init__(self, browser, origin, account, width):
        self.page = browser.new_page(base_url=origin, viewport={"width": width, "height": 800})
        self.page.goto("/-/login")
        self.send("Log in", {"Name": account[0], "Password": account[1]})

    def follow(self, link):
        self.page.get_by_role("link", name=link).first.click()
        self.check_width()

    def unfold(self, summary):
        self.page.locator("summary", has_text=summary).click()

    def send(self, button, typed=None):
        form = self.page.locator("form", has=self.page.get_by_role("button", name=button, exact=True)).first
        for label, value in (typed or {}).items():
            form.get_by_label(label).first.fill(value)
        with self.page.expect_navigation():
            form.get_by_role("button", name=button, exact=True).click()
        self.check_width()

    def check_width(self):
        self.page.wait_for_load_state()
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth"), self.page.url

    def sees(self, text):
        expect(self.page.locator("main")).to_contain_text(text)

    def misses(self, text, at):
        self.page.goto(at)
        expect(self.page.locator("body")).not_to_contain_text(text)


@in_thread
def test_screening_mending_and_removing_a_station(browser, origin, maria, width):
    editor = Editor(browser, origin, maria, width)
    editor.page.goto("/-/edit/feeds/millpond-post")
    editor.page.get_by_label("Policy of").select_option("SUGGEST")
    editor.send("Set")
    editor.sees("is held back too")
    with Store() as store:
        later = clock.now() + timedelta(minutes=54)
        sites.save(store, SiteState(town.POST.key, status="dead", reason="no such host", retry_at=later))
    editor.follow("Health")
    editor.follow("Mend Millpond Post")
    editor.sees("Next try")
    editor.send("Change the address", {"Address": "the-millpond-post-of-frenchtown-and-the-lower-valley.example"})
    editor.send("Add the source", {"Address": "feeds.example/" + "millpond" * 12})
    editor.sees("not read yet")
    editor.follow("All stations")
    editor.sees("the-millpond-post-of-frenchtown")
    editor.follow("Mend Millpond Post")
    editor.follow("Its name, place and policy")
    editor.send("Save", {"Name": "Frenchtown Post"})
    editor.sees("Publisher: Frenchtown Post")
    editor.unfold("Remove the publisher")
    editor.send("Remove the publisher")
    for path in ("/-/edit/health", "/-/map", "/publishers"):
        editor.misses("Frenchtown Post", path)


@in_thread
def test_adding_correcting_joining_and_suppressing_stories(browser, origin, maria, width):
    editor = Editor(browser, origin, maria, width)
    editor.page.goto("/-/edit/add")
    editor.send("Add the story", {"Address": "hall.example/a", "Headline": "Tipo", "Publisher": "Jocko Courier"})
    editor.unfold("Edit the headline")
    editor.send("Save the words", {"Headline": "Walkers cheer a footbridge"})
    editor.follow("join events")
    editor.send("Join")
    expect(editor.page.locator("#reports tr")).to_have_count(2)
    editor.send("Split off")
    expect(editor.page.locator("#reports tr")).to_have_count(1)

    with Newsroom() as room:
        editor.page.goto(f"/newsitem/{next(room.stories.select(q='rebates')).id}")
    editor.send("Suppress with 2 copies")
    editor.misses(town.AGENCY_TITLE, "/")


@in_thread
def test_adding_sources_and_reading_their_health(browser, origin, maria, width):
    editor = Editor(browser, origin, maria, width)
    editor.page.goto("/-/edit/add")
    editor.send("Add the feed", {"Address": "grange.example/feed", "Name": "Grange notes"})
    editor.page.goto("/-/edit/add")
    editor.send("Add the publisher", {"Address": "hall.example", "Name": "Town Hall", "Place": ""})
    editor.sees("daemon")
    with Store() as store:
        feed = Source(f"{town.POST.url}feed", "feed", failures=2, problem="HTTP 404")
        sites.save(store, SiteState(town.POST.key, status="ok", asked_from=clock.now(), sources=[feed]))
    editor.follow("Health")
    editor.sees("grange.example")
    editor.sees("Town Hall")
    editor.follow("1 failing")
    editor.sees("cannot be read (HTTP 404); stories may be missing")
    editor.follow("Mend Millpond Post")
    editor.send("Try again now")
    editor.sees("will be tried again")


@in_thread
def test_a_deleted_story_is_added_again_and_a_watched_page_loses_its_title(browser, origin, maria, width):
    editor = Editor(browser, origin, maria, width)
    editor.page.goto("/-/edit/add")
    editor.send("Add the story", {"Address": "hall.example/a", "Headline": "Hall shuts"})
    editor.unfold("Delete the story")
    editor.send("Delete the story")
    editor.misses("Hall shuts", "/")
    editor.page.goto("/-/edit/add")
    editor.send("Add the story", {"Address": "hall.example/a", "Headline": "Hall reopens"})
    editor.follow("Latest")
    editor.sees("Hall reopens")

    editor.page.goto("/watchlist")
    editor.send("Watch the page", {"Address": "council.example/agendas", "Title": "Council papers", "How often": "6h"})
    editor.page.goto("/-/edit/watchlist/1")
    editor.send("Save", {"Title": "", "How often": ""})
    editor.misses("Council papers", "/-/edit/watchlist/1")
    expect(editor.page.get_by_label("How often")).to_have_value("")
