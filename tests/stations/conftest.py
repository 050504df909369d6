import gzip
import json
import threading
import time
from dataclasses import replace
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from newsfinder import paths
from newsfinder.stations import download
from newsfinder.stations.centre import find_centre
from newsfinder.stations.choice import choose_stations
from newsfinder.stations.identity import parse_station_kinds

SHIPPED = """url,parent,name,city,state,latitude,longitude,kind
https://www.sound.example/,NBC,Sound TV,Seattle,WA,47.6062,-122.3321,tv
https://gulch.example/,,The Gulch,Missoula,MT,46.8721,-113.994,digital
"""
COUNTY_MIDDLE, TACOMA, OCEAN, ALPS = (47.43, -121.8), (47.25, -122.44), (24.86, -168.02), (47.7, 12.9)


@pytest.fixture
def server():
    """Answers `pages[path]`: bytes, or a status. Notes each request."""
    state = SimpleNamespace(pages={}, requests=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state.requests.append(SimpleNamespace(path=self.path, headers=self.headers, at=time.time()))
            page = state.pages.get(urlsplit(self.path).path, 404)
            self.send_response(page if isinstance(page, int) else 200)
            body = b"" if isinstance(page, int) else page
            if self.headers["Accept-Encoding"] == "gzip":
                self.send_header("Content-Encoding", "gzip")
                body = gzip.compress(body, compresslevel=1)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as httpd:
        state.url = f"http://127.0.0.1:{httpd.server_port}"
        threading.Thread(target=httpd.serve_forever, args=(0.01,), daemon=True).start()
        yield state
        httpd.shutdown()


@pytest.fixture
def shipped(tmp_path, monkeypatch):
    file = tmp_path / "shipped.csv"
    file.write_text(SHIPPED)
    real = paths.shipped
    monkeypatch.setattr(paths, "shipped", lambda name: file if name == "data/stations.csv" else real(name))
    return file


def _row(name, website, point, detail=None, town="Some County"):
    where = {"city-county-name": town, "city-county-lat": point[0], "city-county-long": point[1]}
    return {"name": name, "website": website, "media-subclass": detail, **where}


def _files():
    main = {
        "WA": {
            "newspaper": [
                _row("Harbor Herald", "http://www.herald.example/ ", COUNTY_MIDDLE, "city-county"),
                _row("Herald Online", "herald.example/index.html", COUNTY_MIDDLE),
                _row("Herald Tacoma", "http://herald.example/news/", TACOMA),
                _row("Herald Business", "http://herald.example/business", COUNTY_MIDDLE),
                _row("Chain Seattle", "http://chain.example/seattle/", COUNTY_MIDDLE),
                _row("Chain Tacoma", "http://chain.example/tacoma/", TACOMA),
                _row("Campus Crier", "http://crier.example/", COUNTY_MIDDLE, "college"),
                _row("Sold", "https://www.hugedomains.com/domain_profile.cfm?d=sold", COUNTY_MIDDLE),
                _row("Social", "https://web.facebook.com/social", COUNTY_MIDDLE),
                _row("Numbers", "http://203.0.113.7/", COUNTY_MIDDLE),
                _row("Spokane Beacon", "http://beacon.example/", ALPS),
                _row("Lost Lantern", "http://lantern.example/", ALPS),
            ],
            "tv": [_row("KSND", "http://sound.example/", COUNTY_MIDDLE), _row("KSND", "sound.example", TACOMA)],
            "radio": [
                _row("KAAA 90.1 FM", "http://kaaa.example/", COUNTY_MIDDLE, "News"),
                _row("KJAK 90.1 FM", "http://jack.example/", COUNTY_MIDDLE, "News"),
                _row("KBBB 95.5 FM", "http://kbbb.example/", TACOMA, "Country"),
                _row("KTLK 95.5 FM", "http://newstalk.example/", TACOMA, "Country"),
            ],
        },
        "HI": {"broadcast": [_row("Islandâ\x80\x99s Channel 2", "https://island.example/", OCEAN)]},
    }
    older = {
        "WA": {
            "state-name": "Washington",
            "newspaper": [
                _row("Harbor Herald", "http://www.herald.example/", COUNTY_MIDDLE, town="Seattle"),
                _row("Chain Tacoma", "http://chain.example/tacoma/", TACOMA, town="Tacoma"),
            ],
        },
        "HI": {"tv": [_row("KISL", "http://island.example/", OCEAN, town="Honolulu")]},
    }
    owners = """name,state,city,medium,website,owner
KONE, WA,Seattle - Tacoma    ,TV station,https://www.one.examplehttps://www.two.exampleNewsletter,Big Owner
Harbor Herald,WA,"Seattle, WA",Newspaper,www.herald.example,
KNON,WA,Seattle,TV station,,
KFAR,MX,Tijuana,TV station,far.example,
"""
    return {
        "main": gzip.compress(json.dumps(main).encode()),
        "towns": json.dumps(older).encode(),
        "owners": owners.encode(),
    }


@pytest.fixture
def lists(server, shipped, monkeypatch):
    """Small public lists with the real ones' defects, served at /main, /towns and /owners."""
    files = _files()
    server.pages |= {f"/{name}": data for name, data in files.items()}
    pinned = [
        replace(one, url=f"{server.url}/{one.name}", sha256=sha256(files[one.name]).hexdigest())
        for one in download.LISTS
    ]
    monkeypatch.setattr(download, "LISTS", pinned)
    return server


@pytest.fixture
def said():
    return []


@pytest.fixture
def near(store, said):
    """The stations around a place, by key."""

    def select(place, radius=10, kinds="news", file=None):
        centre = find_centre(store, place) if place else None
        chosen = choose_stations(store, centre, radius, kinds=parse_station_kinds(kinds), file=file, report=said.append)
        found = [each.station for each in chosen]
        return {station.key: station for station in found}

    return select
