import math
import re
from dataclasses import replace

import pytest

from newsfinder.web import maps
from newsfinder.web.map_markers import Pin
from tests.web import town


def test_the_map_has_the_stations_and_stories_in_range(reader):
    page = reader.page("/-/map")
    stations = {node.text().strip() for node in page.css(".map svg.station title")}
    assert stations == {"Five Valleys Lantern; Riverbend Radio", "Millpond Post", "Sapphire Bugle", "Jocko Courier"}
    assert "Sapphire Bugle" in [node.text() for node in page.css(".map .wide text")]
    assert [node.text() for node in page.css(".map text.distance")] == ["10 mi", "20 mi", "30 mi"]
    (lolo,) = (link for link in page.css(".map svg.stories a") if "1 story: Lolo" in link.text())
    assert reader.headlines(lolo.attributes["href"]) == [town.STORIES[1][2]]


def test_many_stations_in_one_town_are_one_marker_that_leads_to_them(reader, store):
    town.publish(store, replace(town.LANTERN, url="https://third.example/", name="Third", key=""), "Hello")
    page = reader.page("/-/map")
    assert "Missoula (3)" in [node.text() for node in page.css(".map .narrow text")]
    (link,) = page.css(".map svg.station a[href^='/publishers']")
    assert len(reader.page(link.attributes["href"]).css("tbody tr")) == 3


def test_a_marker_also_lists_the_stations_that_have_given_no_story(visit, store):
    town.publish(store, town.LANTERN, "Hello")
    reader = visit(region=town.MISSOULA)
    (link,) = reader.page("/-/map").css(".map svg.station a[href^='/publishers']")
    rows = reader.page(link.attributes["href"]).css("tbody td:first-child")
    assert [row.text() for row in rows] == ["Five Valleys Lantern", "Riverbend Radio"]
    assert "is not one of a map's markers" in reader.text("/publishers?marker=1,2", 400)


@pytest.mark.parametrize(
    ("path", "total"),
    [("/-/map", 43), ("/transport", 3), ("/-/map?of=transport", 3), ("/search?q=plows", 1), ("/-/map?q=item", 35)],
)
def test_a_marker_opens_just_the_stories_that_it_counts(reader, store, path, total):
    for number in range(35):
        town.publish(store, town.LANTERN, f"Item {number}", 40 + number, text="")
    links = reader.page(path).css(".map svg.stories a")
    counts = [int(link.css_first(".count").text()) for link in links]
    assert [len(reader.headlines(link.attributes["href"])) for link in links] == counts
    assert sum(counts) == total


def test_the_larger_map_of_a_search_is_still_of_that_search(reader):
    link = reader.page("/search?q=plows").css_first("aside a[href^='/-/map']")
    assert [node.text() for node in reader.page(link.attributes["href"]).css(".map .count")] == ["1"]


def test_a_towns_map_has_what_happened_there_whoever_published_it(reader):
    assert town.STORIES[1][2] in reader.text("/-/map?place=Lolo, MT&radius=3")


@pytest.mark.parametrize("syndicated", [True, False])
def test_one_far_story_does_not_move_a_map_with_no_place(visit, store, room, syndicated):
    for number in range(3):
        town.publish(store, town.LANTERN, f"Report {number}")
    far = town.publish(store, town.LANTERN, "Far away", syndicated=syndicated)
    room.stories.geotag(far.id, town.look_up("Miami, FL"), user="maria")
    page = visit().page("/-/map")
    assert page.css(".map text.distance")[-1].text() == "10 mi"
    assert [node.text() for node in page.css(".map svg.stories title")] == ["3 stories: Missoula"]


def test_tiles_are_credited_and_can_be_changed_or_turned_off(visit, news):
    default = visit().get("/-/map").text
    assert "https://tile.openstreetmap.org/" in default
    assert "openstreetmap.org/copyright" in default
    own = visit(tiles='https://tiles.example/{z}/{x}/{y}.png?k="</style>', tile_credit="© The county").page("/-/map")
    assert own.css_first("style").text().endswith("no-repeat }")
    assert "© The county" in own.css_first(".key").text()
    assert "openstreetmap" not in visit(tiles=None).get("/-/map").text.lower()


def test_the_tiles_lie_where_the_points_are():
    drawn = maps.lay_out(47.6062, -122.3321, 30, [], "{z}/{x}/{y}", 600)
    layer = re.search(r'url\("9/82/178"\) (\S+)cqw (\S+)cqw / (\S+)cqw', drawn.tiles)
    left, top, size = map(float, layer.groups())
    # Seattle is at 82.017, 178.807 among the tiles of zoom 9.
    assert drawn.centre == pytest.approx((left + 0.017 * size, top + 0.807 * size), abs=0.2)


def test_a_pin_at_the_radius_is_on_the_outer_ring_even_across_the_date_line():
    east = 179.9 + 30 / (69.09 * math.cos(math.radians(52))) - 360
    drawn = maps.lay_out(52, 179.9, 30, [Pin("station", "East", 52, east)], None, 600)
    assert (drawn.markers[0].x, drawn.markers[0].y) == pytest.approx(drawn.rings[-1].points[15], abs=0.5)


@pytest.mark.parametrize("latitude", [-90, 0, 71.3, 90])
@pytest.mark.parametrize("radius", [1e-9, 1, 700, 1e9])
def test_any_region_takes_few_tiles(latitude, radius):
    assert 1 <= maps.lay_out(latitude, -156.8, radius, [], "{z}/{x}/{y}", 600).tiles.count("url(") <= 25


def test_every_radius_has_rings():
    for radius in (n / 10 for n in (*range(1, 500), *range(500, 5000, 37))):
        assert maps.lay_out(47.6, -122.3, radius, [], None, 600).rings[-1].miles == radius
