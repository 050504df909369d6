"""The coverage report in the web app."""

import pytest
from playwright.sync_api import expect

from tests.web import browsing, town
from tests.web.browsing import WIDTHS, in_thread


def test_the_site_shows_the_page_that_the_command_writes(reader, cli, tmp_path):
    assert cli("report", "Missoula County, MT", "--stations", "town.csv", "-o", "r.html").returncode == 0
    served = reader.get("/-/report?place=Missoula+County,+MT").text
    assert served.partition("<main>")[2] == (tmp_path / "r.html").read_text("utf-8").partition("<main>")[2]
    assert "Five Valleys Lantern" in served


def test_the_footer_leads_to_the_report_on_the_sites_region(reader):
    page = reader.page(reader.page("/").css_first("footer a[href^='/-/report']").attributes["href"])
    assert page.css_first("h1").text() == "30 miles around Missoula, MT"
    downloads = {link.text(): link.attributes["href"] for link in page.css("nav p a")}
    assert reader.get(downloads["JSON"]).json["stories"] == int(page.css_first(".figures b").text()) > 0
    assert reader.get(downloads["owners.csv"]).text.startswith("\ufeffname,network,")


def test_a_site_with_no_region_asks_for_a_place(visit):
    visitor = visit()
    assert "Name a town" in visitor.text("/-/report")
    assert "no stories yet" in visitor.text("/-/report?place=Montana")
    assert visitor.get("/-/report/json").status_code == 400


@pytest.mark.parametrize("asked", ["place=Springfield", "radius=900", "since=<b>", "days=-1", "kinds=x"])
def test_bad_input_gets_the_form_again_with_the_cause(reader, asked):
    page = reader.page(f"/-/report?{asked}", 400)
    assert page.css_first(".problem").text()
    assert not page.css("b")


def test_a_visitor_from_outside_gets_only_so_many(visit, news, monkeypatch):
    monkeypatch.setattr("newsfinder.web.reports._REPORTS_OF_VISITOR", 2)
    visitor = visit(region=town.MISSOULA, public=True)
    assert [visitor.get("/-/report/json").status_code for _ in range(3)] == [200, 200, 429]


@browsing.NEEDS_CHROMIUM
@WIDTHS
@in_thread
def test_the_report_can_be_read_in_a_browser(browser, origin, width):
    page, complaints = browser.new_page(viewport={"width": width, "height": 800}), []
    page.on("console", lambda message: complaints.append(message.text))
    page.goto(f"{origin}/-/report")
    page.get_by_label("Place", exact=True).fill("Montana")
    page.get_by_role("button", name="Report").click()
    expect(page.locator("h1")).to_have_text("Montana")
    page.locator("#places summary", has_text="Missoula County").click()
    expect(page.get_by_text("--about us/mt/missoula-county")).to_be_visible()
    assert page.locator(".map").bounding_box()["width"] > width / 2
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert complaints == []
