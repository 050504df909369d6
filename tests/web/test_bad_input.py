from urllib.parse import quote

import feedparser
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from newsfinder import Station, clock
from newsfinder.newsroom.rules.slugs import is_reserved
from newsfinder.store import watchlist
from newsfinder.store.database import Store, StoreError
from tests.web import town

MARKUP = "\"'><script>alert(1)</script><img src=x onerror=alert(1)> &amp; ]]> {{ 7*7 }}"


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/?page=0", "page '0' is not a whole number from 1"),
        ("/feeds?page=x", "page 'x'"),
        ("/?page=" + "9" * 5000, "is not a whole number"),
        ("/?radius=far", "radius 'far' is not a distance"),
        ("/?radius=10", "radius needs a centre"),
        ("/geotagged?latitude=46", "lon is missing"),
        ("/geotagged?latitude=95&longitude=170", "latitude 95 is not between -90 and 90"),
        ("/geotagged?latitude=nan&longitude=1", "latitude 'nan' is not a number"),
        ("/geotagged?osm=Missoula", "osm 'Missoula' is not an OpenStreetMap id"),
        ("/accepted?date=2024-02-30", "date '2024-02-30' is not a day"),
        ("/accepted?date=9999-12-31", "is not a day"),
        ("/archive/2024-foo", "'2024-foo' is not a month"),
        ("/search?q=" + "x" * 1001, "q: longer than 1,000 characters"),
        ("/?kinds=obits", "kinds: 'obits' is no kind of story"),
        ("/?local_only=maybe", "local_only: 'maybe' is neither true nor false"),
        ("/crime+crime+crime+crime+crime", "at most 4"),
    ],
    ids=lambda value: value[:40],
)
def test_a_bad_parameter_gets_a_400_that_names_it(visit, path, cause):
    reader = visit()
    assert cause in reader.text(path, 400)
    route, mark, query = path.partition("?")
    assert cause in reader.get(f"{route.rstrip('/')}/json{mark}{query}").json["error"]
    assert reader.get(f"{route.rstrip('/')}/rss{mark}{query}").status_code == 400


def test_an_ambiguous_place_offers_its_candidates(visit):
    page = visit().page("/?place=Springfield&radius=10", 400)
    forms = [{i.attributes["name"]: i.attributes["value"] for i in form.css("input")} for form in page.css("main form")]
    assert {"place": "Springfield, OR", "radius": "10"} in forms


def test_crawled_text_stays_text(reader, editor, store, room):
    station = Station("https://odd.example/", MARKUP, None, MARKUP, "MT", 46.9, -114.0)
    fields = {"summary": MARKUP + "\x0b", "authors": [MARKUP], "language": MARKUP, "image": "javascript:alert(1)"}
    story = town.publish(store, station, MARKUP, 0, url="https://odd.example/a", **fields)
    room.tags.add("<script>Odd", slug="odd", description="<script>")
    room.tags.apply("odd", user=MARKUP, story=story.id, reason=MARKUP)
    watchlist.add(store, "https://odd.example/page", clock.now(), title=MARKUP)
    publisher = room.publishers.get("odd.example").slug
    for path in (
        *("/", "/odd", f"/{publisher}", f"/newsitem/{story.id}", "/-/map", "/publishers", "/feeds", "/tags"),
        *(
            "/watchlist",
            "/accepted",
            f'/search?q={quote(MARKUP)}"',
            "/-/edit/tags/odd",
            f"/-/edit/publishers/{publisher}",
        ),
    ):
        page = editor.page(path)
        assert not page.css("script, [onerror], [src^='javascript'], [href^='javascript']"), path
        assert "<script>" in page.body.text()
    assert not editor.page(f"/search?q={MARKUP}", 400).css("script, [onerror]")
    assert reader.headlines("/odd") == [MARKUP]
    (line,) = reader.get("/odd/json").json
    assert (line["title"], line["image"]) == (MARKUP, None)
    feed = reader.get("/odd/rss")
    assert "<script" not in feed.text
    assert not feedparser.parse(feed.data).bozo


def test_only_web_addresses_become_links(reader, store):
    store.execute("UPDATE stories SET url = 'javascript:alert(' || seq || ')'")
    assert reader.headlines("/")
    for path in ("/", "/-/map", "/json", "/rss"):
        assert "javascript:" not in reader.get(path).text


@pytest.mark.parametrize("path", ["/", "/nothing-here", "/rss", "/-/static/site.css"])
def test_every_answer_has_the_security_headers_and_no_cookie(reader, path):
    headers = reader.get(path).headers
    assert headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert headers["X-Content-Type-Options"] == "nosniff"
    assert "Set-Cookie" not in headers


def test_no_route_can_be_taken_by_a_slug(reader):
    firsts = {rule.rule.split("/")[1] for rule in reader.app.url_map.iter_rules()}
    assert all(is_reserved(name) for name in firsts if name and not name.startswith("<"))


def test_a_failing_store_is_explained_only_at_this_computer(visit, reader, monkeypatch):
    def fail(*_):
        raise StoreError("the store /srv/news.db is damaged")

    monkeypatch.setattr(Store, "execute", fail)
    own, other = reader.get("/"), visit(reader.app, REMOTE_ADDR="192.0.2.7").get("/")
    assert (own.status_code, other.status_code) == (503, 503)
    assert "is damaged" in own.text
    assert "/srv" not in other.text


_VALUES = st.text(max_size=12) | st.sampled_from(["0", "1", "-1", "1e9", "89.9", "-179.9", "99999999", "0.001", "true"])
_NAMES = "q page lat lon latitude longitude radius exclude kinds local_only by_place date of status"
_NAMES += " about scope ids marker order"


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    path=st.sampled_from(["/", "/rss", "/geotagged", "/accepted", "/archive", "/-/map", "/publishers", "/search/json"])
    | st.text(max_size=8).map(lambda text: "/x" + quote(text, safe="")),
    parameters=st.dictionaries(st.sampled_from(_NAMES.split()), _VALUES, max_size=4),
)
def test_no_parameter_breaks_the_site(reader, path, parameters):
    assert reader.get(path, query_string=parameters).status_code in (200, 400, 403, 404)
