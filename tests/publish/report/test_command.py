"""The report's formats, and what it says when it has nothing to count or cannot understand."""

import csv
import io
import json
import re
from pathlib import Path

import pytest
from selectolax.lexbor import LexborHTMLParser

from newsfinder.geo import areas, outlines
from newsfinder.publish.report import files
from newsfinder.publish.report.counting import CLASSES
from tests.publish.report import week

DOCS = Path(__file__).parents[3] / "docs"


def test_the_tables_are_printed(stored, command):
    result = command("report", "Missouri", "--stations", "stations.csv")
    lines = [" ".join(line.split()) for line in result.out.splitlines()]
    assert (result.status, lines[0]) == (0, "Missouri: Sep 15 to Sep 20, 2025")
    assert "All stories 14 71% 71% 57% 43%" in lines
    assert "Callaway County 44,743 1 0.2 1 0 of 4 Kingdom Post (1)" in lines
    assert "Channel 60 2 50% 50% 50% 50% 0 of 1 no record Associated Press (1)" in lines
    assert "Worth County" in " ".join(lines)


@pytest.mark.parametrize("table", files.TABLES)
def test_each_table_is_a_csv_file_whose_keys_are_documented(stored, command, report, tmp_path, table):
    result = command("report", "Missouri", "--stations", "stations.csv", "--table", table, "--excel", "-o", "t.CSV")
    assert (result.status, "minimums" in result.err) == (0, True)
    assert (tmp_path / "t.CSV").read_bytes().startswith(b"\xef\xbb\xbf")
    rows, whole = (
        list(csv.DictReader(io.StringIO((tmp_path / "t.CSV").read_text("utf-8-sig")))),
        report("Missouri")[table],
    )
    assert [row.get("stories", "") for row in rows] == [str(row.get("stories", "")) for row in whole]
    [documented] = re.findall(rf"^\| `{table}` \|.*\| (.*) \|$", (DOCS / "report.md").read_text("utf-8"), re.MULTILINE)
    assert set(re.findall(r"`(\w+)`", documented)) == {
        key for key in whole[0] if not re.match("stories|original|local|export", key)
    }


def test_a_stations_name_stays_text_everywhere(load, command, tmp_path):
    name = "=1+1<img src=x>`\x1b[2J"
    load([week.STORIES[0] | {"station": name, "station_url": "https://odd.example/"}])
    assert "\x1b" not in command("report", "Columbia, MO").out
    assert command("report", "Columbia, MO", "--table", "stations").out.splitlines()[1].startswith("'=1+1")
    command("report", "Columbia, MO", "-o", "r.html")
    page = LexborHTMLParser((tmp_path / "r.html").read_text("utf-8"))
    assert (page.css("img"), page.css_first("#stations summary").text()[:15]) == ([], name[:15])


@pytest.mark.parametrize(
    "place", [["Missouri"], ["Boone County, MO"], ["Ashland, MO"], ["Ashland, MO", "--radius", "40"]]
)
def test_the_page_has_a_mark_for_each_place_and_needs_nothing_else(stored, command, report, tmp_path, place):
    assert command("report", *place, "-o", "r.html").status == 0
    html, found = (tmp_path / "r.html").read_text("utf-8"), report(*place)
    page = LexborHTMLParser(html)
    assert len(page.css(".map > :not(.hatched) > title")) == len(page.css("#places tbody tr")) == len(found["places"])
    assert page.css_first("#method pre").text() == found["export"]
    assert not page.css("script, img, link, iframe, [style], [href]:not([href^='#'])")
    assert not re.search(r"url\((?!#)|@import", html)


@pytest.mark.parametrize("town", ["Hartford, CT", "Valdez, AK", "Washington, DC", "San Juan, PR", "Hagatna, GU"])
def test_states_whose_counties_lack_outlines_or_populations_have_a_page(load, command, tmp_path, town):
    load([week.line("post", "A story", "2025-09-15T08:00", town)])
    for place in (f"us/{town[-2:].lower()}", town):
        assert command("report", place, "-o", "r.html").status == 0
        page = LexborHTMLParser((tmp_path / "r.html").read_text("utf-8"))
        assert page.css_first("#places tbody td:nth-child(3)").text() == "1"
        assert page.css(".map path")


def test_an_outline_lies_where_its_county_does():
    [ring], (south, north, west, east) = outlines.of_county("29019"), areas.county("29019").bounds
    latitudes, longitudes = zip(*ring, strict=True)
    corners = min(latitudes), max(latitudes), min(longitudes), max(longitudes)
    assert corners == pytest.approx((south, north, west, east), abs=0.02)


def test_an_empty_store_gets_a_sentence_that_says_what_to_run(command, home, tmp_path):
    result = command("report", "Boone", "County,", "MO")
    assert (result.status, home.exists()) == (0, False)
    assert result.out == (
        "The store has no stories yet. Run `newsfinder crawl local -a place='Boone County, MO' -a days=7`, "
        "or `newsfinder import FILE`, and then the report again.\n"
    )
    assert json.loads(command("report", "Missouri", "--json").out)["stories"] == 0
    assert "no stories yet" in command("report", "Missouri", "-o", "r.html").err
    assert "no stories yet" in (tmp_path / "r.html").read_text("utf-8")


def test_a_place_or_a_time_with_no_stories_gets_one_too(stored, command):
    assert "no story from or about Montana. Run `newsfinder crawl local" in command("report", "Montana").out
    sentence = command("report", "Missouri", "--until", "2024").out
    assert "up to 2024; those in the store are from 2025-09-15 to 2025-09-20" in sentence


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("report Springfield", "could be"),
        ("report 48.85,2.35", "a report is on a US place"),
        ("report France", "which France is not"),
        ("report United States", "which United States is not"),
        ("report Missouri --radius 900", "at most 250 miles"),
        ("report Missouri --radius 0", "not a distance"),
        ("report Missouri --days 3 --since 2025", "not both"),
        ("report Missouri -o report.pdf", "name the file .html"),
        ("report Missouri --json -o report.html", "html and json"),
        ("report Missouri --table owner", "did you mean owners?"),
        ("report Missouri --stations nowhere.csv", "nowhere.csv"),
        ("export --counted-as original", "give --report PLACE too"),
        ("export --report Missouri --counted-as orignal", "did you mean original?"),
        ("export --report Missouri --need civic-lif", "did you mean civic life?"),
        ("export --report Missouri --copy-of lantern", "did you mean lantern.example?"),
        ("export --report Missouri --place Fulton,MO", "cannot go with --place"),
    ],
)
def test_bad_input_is_refused_with_its_cause(stored, command, words, message):
    result = command(*words.split())
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def test_the_manual_names_every_class():
    table = (DOCS / "report.md").read_text("utf-8").split("| Class |")[1].split("\n\n")[0]
    assert {name for row in table.splitlines()[2:] for name in re.findall(r"`(\w+)`", row.split("|")[1])} == set(
        CLASSES
    )
