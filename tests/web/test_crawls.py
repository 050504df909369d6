"""Who may make the site send requests: crawls, and look-ups of addresses."""

import json
import time
from datetime import timedelta
from threading import Event
from urllib.request import Request, urlopen

import pytest

from newsfinder import clock, limits
from newsfinder.errors import NewsfinderError
from newsfinder.store import sites
from newsfinder.web import crawls
from newsfinder.web.site import Site
from tests.web import town
from tests.web.browsing import served

HERE = {"place": "Missoula, MT", "radius": "30"}
PAGE = "/?place=Missoula,+MT&radius=30"


@pytest.fixture
def started(monkeypatch):
    """The crawls that the site starts, each of which runs until the test ends it. test_browser.py runs real ones."""
    made = []

    class Held:
        done, total, error = 2, 5, None

        def __init__(self, arguments):
            self.arguments, self.ended = arguments, Event()
            self.stop = self.ended.set
            made.append(self)

        def __iter__(self):
            self.ended.wait()
            if self.error:
                raise self.error
            yield from ()

    monkeypatch.setattr(crawls, "BackgroundCrawl", Held)
    yield made
    for crawl in made:
        crawl.stop()


def ask(visitor, headers=None, **fields):
    return visitor.client.post("/-/near", data=HERE | fields, headers=headers)


def end(visitor, crawl):
    crawl.stop()
    while visitor.app.extensions["newsfinder"].crawls.running():
        time.sleep(0.01)


def test_a_stale_region_is_crawled_once_and_one_at_a_time(visit, started):
    visitor = visit()
    assert "have not been visited" in visitor.text(PAGE)
    assert not started, "reading a page starts nothing"
    assert ask(visitor).location == PAGE
    assert "2 of 5 stations visited" in visitor.text(PAGE)
    ask(visitor)
    assert "Another region is being crawled" in visitor.text(ask(visitor, place="Billings, MT").location)
    assert len(started) == 1
    assert float(started[0].arguments["radius"]) == 30
    end(visitor, started[0])
    ask(visitor)
    assert len(started) == 1
    assert not visitor.page(PAGE).css("progress, script, noscript")
    ask(visitor, place="Billings, MT")
    assert len(started) == 2


def test_a_failed_crawl_says_why(visit, started):
    visitor = visit()
    ask(visitor)
    started[0].error = NewsfinderError("no station is within 30 miles")
    end(visitor, started[0])
    assert "The crawl failed. No station is within 30 miles." in visitor.text(PAGE)


@pytest.mark.parametrize(("minutes", "crawled"), [(59, 0), (61, 1)])
def test_a_region_is_fresh_for_an_hour(visit, store, started, minutes, crawled):
    for station in town.STATIONS[1:]:
        sites.save(store, sites.SiteState(station.key, visited_at=clock.now() - timedelta(minutes=minutes)))
    sites.save(store, sites.SiteState(town.LANTERN.key, status="dead", retry_at=clock.now() + timedelta(days=1)))
    ask(visit())
    assert len(started) == crawled


def test_the_radius_of_a_crawl_is_bounded(visit, started):
    visitor = visit()
    assert "no crawl wider than" in visitor.text(ask(visitor, radius=limits.WEB_CRAWL_MILES + 1).location)
    assert not started


@pytest.mark.parametrize(
    ("public", "headers"),
    [
        (True, {}),
        (False, {"Host": "news.example"}),
        (False, {"Host": "localhost.news.example:8000"}),
        (False, {"X-Forwarded-For": "127.0.0.1"}),
        (False, {"Forwarded": "for=192.0.2.7"}),
    ],
)
def test_on_a_public_address_readers_start_no_crawl(visit, started, public, headers):
    reader = visit(public=public)
    assert "Only editors can start a crawl" in reader.text(ask(reader, headers).location, headers=headers)
    assert not started


def test_on_a_public_address_editors_do(visit, maria, started):
    editor = visit(public=True)
    editor.log_in()
    assert ask(editor, {"Origin": "https://other.example"}).status_code == 403
    assert not started
    ask(editor, {"Origin": "http://localhost"})
    assert len(started) == 1


def test_a_proxys_headers_are_believed_only_when_it_is_named(started, tmp_path):
    headers = {"X-Forwarded-For": "192.0.2.7", "X-Forwarded-Proto": "https", "X-Forwarded-Host": "news.example"}
    with served(Site(public=True), proxy="127.0.0.1") as origin:
        assert b"<link>https://news.example/</link>" in urlopen(Request(f"{origin}/rss", headers=headers)).read()
    with served(Site()) as origin:
        assert f"<link>{origin}/</link>".encode() in urlopen(Request(f"{origin}/rss", headers=headers)).read()
        urlopen(Request(f"{origin}/-/near", b"place=Missoula,+MT", headers)).read()
    assert not started


def test_visitors_cannot_flood_the_geocoder(visit, monkeypatch):
    from newsfinder.stations import nominatim

    asked = []
    monkeypatch.setattr(nominatim, "search", lambda text: asked.append(text) or [town.MISSOULA.centre])
    app = visit(public=True).app
    one = visit(app, REMOTE_ADDR="192.0.2.1")
    assert [one.get(f"/json?place={n} Mill Lane").status_code for n in range(11)] == [200] * 10 + [429]
    for place in ("1 Mill Lane", "Missoula, MT", "59801"):
        assert one.get(f"/json?place={place}").status_code == 200
    for n in range(100):
        visit(app, REMOTE_ADDR=f"198.51.100.{n}").get(f"/json?place={n} Ferry Lane")
    assert len(asked) == 60


def test_geotagged_takes_an_openstreetmap_id(reader, website, monkeypatch):
    geocoder, lolo = website(), town.look_up("Lolo, MT")
    found = [{"lat": str(lolo.latitude), "lon": str(lolo.longitude), "display_name": "Lolo Hall"}]
    geocoder.reply = lambda path: (200, {"Content-Type": "application/json"}, json.dumps(found).encode())
    monkeypatch.setenv("NEWSFINDER_NOMINATIM_URL", geocoder.origin)
    assert [line["place"] for line in reader.get("/geotagged/json?osm=123/WAY").json] == ["Lolo, MT"]
    assert "W123" in geocoder.asked[0]
