"""The place that a reader chose holds from page to page, and lists are what their links promise."""

from datetime import UTC, datetime
from urllib.parse import parse_qs, urlsplit
from zoneinfo import ZoneInfo

import pytest

from tests.web import town

BRIDGE, SNOW, HOMES, BUSES, SCHOOL, ELK, LIBRARY, DEPOT = (story[2] for story in town.STORIES)


def fields(form):
    return {each.attributes["name"]: each.attributes["value"] or "" for each in form.css("input")}


def test_every_link_and_form_keeps_the_chosen_place(visit, news):
    reader, waiting, kinds = visit(), ["/?place=Missoula,+MT&radius=28", "/nothing?place=Missoula,+MT&radius=28"], set()
    while waiting:
        path = waiting.pop()
        page = reader.page(path, 404 if path.startswith("/nothing") else 200)
        for form in page.css("form"):
            assert (fields(form)["place"], fields(form)["radius"]) == ("Missoula, MT", "28"), path
        for link in page.css("a[href^='/']:not(.forget):not([href^='/-/login']):not([href='/-/opml'])"):
            address = urlsplit(link.attributes["href"])
            given = parse_qs(address.query)
            assert (given.get("place"), given.get("radius")) == (["Missoula, MT"], ["28"]), (path, link.html)
            kind = address.path.rpartition("/")[0] or address.path.replace("+", "/").rpartition("/")[0] or address.path
            if not address.path.endswith(("/rss", "/json")) and "+" not in kind and (kind, *given) not in kinds:
                kinds.add((kind, *given))
                waiting.append(address.geturl())
    assert {"/newsitem", "/sapphire-bugle", "/-", "/geotagged", "/archive", "/watchlist"} <= {kind[0] for kind in kinds}


def test_an_error_keeps_the_place_unless_the_place_is_the_error(reader):
    assert reader.page("/search?q=(elk&place=Billings, MT", 400).css_first(".sections a[href$='Billings,+MT']")
    assert not reader.page("/?place=Springfield", 400).css("a[href*=Springfield]")
    assert reader.page("/?place=Billings, MT").css_first("a.forget").attributes["href"] == "/"


@pytest.mark.parametrize("path", ["/search?q=plows+buses", "/transport?q=plows+buses"])
def test_search_and_tag_pages_have_fields_for_place_and_miles(visit, reader, path):
    form = reader.page(f"{path}&local_only=true").css_first(".toolbar form")
    assert fields(form) == {"q": "plows buses", "local_only": "true", "place": "", "radius": ""}

    def shown(visitor, **typed):
        page = visitor.page(form.attributes["action"], query_string=fields(form) | typed)
        return {node.text() for node in page.css(".card h2")}

    assert shown(reader) == shown(visit(), radius="5") == {SNOW, BUSES}
    assert shown(reader, radius="5") == shown(visit(), place="Missoula, MT", radius="5") == {BUSES}


def test_a_publishers_page_is_not_emptied_by_the_readers_place(reader):
    assert reader.headlines("/rimrock-reader?place=Missoula, MT&radius=10") == [DEPOT]


def test_a_county_or_a_state_with_no_radius_is_taken_whole(reader):
    assert {DEPOT, BRIDGE} <= set(reader.headlines("/?place=Montana"))


def test_months_are_cut_where_the_sites_dates_are(visit, store):
    town.publish(store, town.POST, "Late on the 31st", published=datetime(2024, 2, 1, 3, tzinfo=UTC))
    reader = visit(region=town.MISSOULA, zone=ZoneInfo("America/Denver"))
    assert [link.text() for link in reader.page("/archive").css(".months a")] == ["January 2024"]
    assert "Jan 31, 2024" in reader.text("/archive/2024-jan")
    assert reader.headlines("/millpond-post/2024-feb") == []


def test_late_stories_have_a_heading_and_do_not_come_again(visit, store):
    for hours in range(70):
        town.publish(store, town.POST, f"Report {hours}", hours)
    reader = visit()
    first, second = ([line["title"] for line in reader.get(f"/json?page={number}").json] for number in (1, 2))
    assert first == [f"Report {hours}" for hours in (*range(30), *range(69, 39, -1))]
    assert second == [f"Report {hours}" for hours in range(30, 40)]
    headings = [node.text() for node in reader.page("/?order=newest").css("#stories h2")]
    assert headings == [*first[:30], "Added late", *first[30:]]


def test_a_search_has_more_pages_than_other_lists(visit, store, monkeypatch):
    monkeypatch.setattr("newsfinder.limits.WEB_PAGES", 1)
    for hours in range(31):
        town.publish(store, town.POST, f"Report {hours}", hours)
    reader = visit()
    assert reader.headlines(reader.page("/search?q=report").css_first("[rel=next]").attributes["href"]) == ["Report 30"]
    reader.page("/millpond-post?page=2", 400)
