import math
import re
from dataclasses import replace

import pytest

from newsfinder.web import maps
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
    drawn = maps.lay_out(52, 179.9, 30, [maps.Pin("station", "East", 52, east)], None, 600)
    assert (drawn.markers[0].x, drawn.markers[0].y) == pytest.approx(drawn.rings[-1].points[15], abs=0.5)


@pytest.mark.parametrize("latitude", [-90, 0, 71.3, 90])
@pytest.mark.parametrize("radius", [1e-9, 1, 700, 1e9])
def test_any_region_takes_few_tiles(latitude, radius):
    assert 1 <= maps.lay_out(latitude, -156.8, radius, [], "{z}/{x}/{y}", 600).tiles.count("url(") <= 25


def test_every_radius_has_rings():
    for radius in (n / 10 for n in (*range(1, 500), *range(500, 5000, 37))):
        assert maps.lay_out(47.6, -122.3, radius, [], None, 600).rings[-1].miles == radius
