import json
import subprocess
import sys
from itertools import pairwise

import pytest

from newsfinder.errors import InputError
from newsfinder.stations import nominatim
from newsfinder.stations.centre import find_centre


def answer(*places):
    keys = ("display_name", "lat", "lon", "importance")
    address = {"city": "Leeds", "state": "England", "country_code": "gb"}
    return json.dumps([dict(zip(keys, place, strict=True), address=address) for place in places]).encode()


@pytest.fixture
def geocoder(server, monkeypatch):
    monkeypatch.setenv("NEWSFINDER_NOMINATIM_URL", server.url)
    monkeypatch.setattr(nominatim, "GAP_SECONDS", 0)
    server.pages["/search"] = answer(("Leeds, England", "53.8", "-1.55", 0.7), ("Leeds, Kent", "51.2", "0.6", 0.3))
    return server


def test_us_towns_and_coordinates_need_no_geocoder(store, geocoder):
    assert find_centre(store, " missoula  mt ").name == "Missoula, MT"
    assert find_centre(store, "47.61, -122.33") == find_centre(store, "", "47.61", -122.33)
    assert find_centre(store, None, 0, 0).latitude == 0
    assert geocoder.requests == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((None,), "give a place"),
        ((None, 47), "lon is missing"),
        (("Seattle", 1, 2), "not both"),
        (("x" * 2000,), "longer"),
    ],
)
def test_bad_arguments(store, arguments, message):
    with pytest.raises(InputError, match=message):
        find_centre(store, *arguments)


def test_commands_credit_openstreetmap_for_its_answers(geocoder, cli):
    for _ in ("asked", "remembered"):
        said = cli("stations", "add", "leeds.example", "--place", "1 Park Row, Leeds").stderr
        assert said.count("© OpenStreetMap contributors") == 1
        assert "https://operations.osmfoundation.org/policies/nominatim/" in said
    assert len(geocoder.requests) == 1
    assert "OpenStreetMap" not in cli("stations", "add", "gulch.example", "--place", "Missoula, MT").stderr


def test_anything_else_is_asked_once(store, geocoder):
    place = find_centre(store, "Leeds, UK")
    assert (place.name, place.latitude, place.city) == ("Leeds, England", 53.8, "Leeds")
    assert find_centre(store, "leeds,  uk", may_ask=lambda: False) == place
    (request,) = geocoder.requests
    assert request.headers["User-Agent"].startswith("newsfinder/")


def test_asking_can_be_forbidden(store, geocoder):
    with pytest.raises(InputError, match="not found"):
        find_centre(store, "Leeds, UK", may_ask=lambda: False)
    assert geocoder.requests == []


def test_equally_likely_answers_are_listed(store, geocoder):
    geocoder.pages["/search"] = answer(("Newport, Wales", "51.6", "-3", 0.6), ("Newport, Wight", "50.7", "-1.3", 0.58))
    with pytest.raises(InputError, match="Newport, Wales; Newport, Wight"):
        find_centre(store, "Newport, UK")


def test_a_miss_is_remembered_and_gets_a_suggestion(store, geocoder):
    geocoder.pages["/search"] = b"[]"
    for _ in range(2):
        with pytest.raises(InputError, match="Did you mean Missoula, MT"):
            find_centre(store, "Misoula, MT")
    assert len(geocoder.requests) == 1


@pytest.mark.parametrize("page", [500, b"<html>", b'[{"lat": "x"}]', b'{"error": "no"}'])
def test_a_failure_is_explained_and_not_remembered(store, geocoder, page):
    good, geocoder.pages["/search"] = geocoder.pages["/search"], page
    with pytest.raises(InputError, match=r"not found offline, and 127\.0\.0\.1"):
        find_centre(store, "Leeds, UK")
    geocoder.pages["/search"] = good
    assert find_centre(store, "Leeds, UK").latitude == 53.8


def test_a_server_that_refuses_is_left_alone(store, geocoder):
    geocoder.pages["/search"] = 429
    for message in ("refuses", "left alone"):
        with pytest.raises(InputError, match=message):
            find_centre(store, "Leeds, UK")
    assert len(geocoder.requests) == 1


def test_an_openstreetmap_id(store, geocoder):
    geocoder.pages["/lookup"] = geocoder.pages["/search"]
    assert find_centre(store, "osm:r118362").latitude == 53.8
    assert geocoder.requests[0].path.startswith("/lookup?osm_ids=R118362")


def test_processes_keep_a_second_between_their_requests(store, geocoder):
    code = "from newsfinder.stations.nominatim import search; search('Leeds, UK')"
    processes = [subprocess.Popen([sys.executable, "-c", code]) for _ in range(2)]
    assert [process.wait() for process in processes] == [0, 0]
    ((first, second),) = pairwise(request.at for request in geocoder.requests)
    assert second - first >= 0.99
