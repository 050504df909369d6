import json
from datetime import UTC, datetime, timedelta

from newsfinder import clock, paths
from newsfinder.crawl.decisions.state import SiteState, Source
from newsfinder.stations.station_file import read_stations
from newsfinder.store import sites


def test_every_shipped_row_can_be_used():
    errors = []
    assert len(read_stations(paths.shipped("data/stations.csv"), errors.append, need_place=True)) >= 1200
    assert errors == []


def test_add_list_export_and_remove_with_no_network(cli, tmp_path):
    added = cli("stations", "add", "mine.example", "--place", "missoula mt", "--name", "Café")
    assert "Missoula, MT" in added.stderr
    listed = cli("stations", "near", "Missoula,", "MT", "--radius", "50km", "--json")
    assert "Missoula, MT" in listed.stderr
    assert listed.stderr.count("Could not download") == 1
    names = [json.loads(line)["name"] for line in listed.stdout.splitlines()]
    assert names[0] == "Café"
    assert len(names) > 3
    exported = cli("stations", "export", "--mine", env={"PYTHONIOENCODING": "ascii"})
    assert exported.stdout.splitlines()[1].startswith("https://mine.example/,,Café,Missoula,MT,46.8")
    assert cli("stations", "remove", "mine.example").returncode == 0
    again = cli("stations", "near", "59801")
    assert "MILES" in again.stdout
    assert "mine.example" not in again.stdout
    assert "download" not in again.stderr.lower()


def test_a_new_station_needs_a_place(cli):
    refused = cli("stations", "add", "mine.example")
    assert (refused.returncode, "--place" in refused.stderr) == (2, True)
    assert "No station has been visited" in cli("stations", "health").stderr


def test_discover_then_health(cli, server, tmp_path):
    day = clock.now() - timedelta(days=20)
    item = f"<item><title>Council votes</title><link>/{day:%Y/%m/%d}/council-votes-on-budget/</link>"
    server.pages = {
        "/": b'<html><head><link rel="alternate" type="application/rss+xml" href="/rss"></head><body></body></html>',
        "/rss": f"<rss><channel>{item}<pubDate>{day:%d %b %Y} 10:00 GMT</pubDate></item></channel></rss>".encode(),
    }
    (tmp_path / "s.csv").write_text(f"url,name,city,state\n{server.url},Mine,Missoula,MT\n")
    assert cli("stations", "discover", "--stations", "s.csv", "-s", "DOWNLOAD_DELAY=0").returncode == 0
    report = json.loads(cli("stations", "health", "--stations", "s.csv", "--json").stdout)
    assert {"url": f"{server.url}/rss", "kind": "feed"} in report["sources"]
    assert (report["name"], report["health"]) == ("Mine", "quiet")
    assert f"nothing published since {day:%Y-%m-%d}" in report["reason"]


def test_health_says_back_to_when_a_station_is_complete_and_why_a_source_failed(cli, store):
    start, known, end = (datetime(2030, 1, day, 12, tzinfo=UTC) for day in (1, 2, 3))
    feed = Source("https://broken.test/rss", "feed", failures=1, problem="HTTP 500")
    for key, known_from, sources in (("whole", start, []), ("short", known, []), ("broken", None, [feed])):
        site = SiteState(f"{key}.test", status="ok", visited_at=end, last_story_at=end, sources=sources)
        site.asked_from, site.known_from, site.known_to = start, known_from, known_from and end
        sites.save(store, site)
    broken, short, whole = map(json.loads, cli("stations", "health", "--json", env={"TZ": "UTC"}).stdout.splitlines())
    assert (whole["health"], whole["gap"]) == ("ok", None)
    assert (short["health"], short["known_from"], short["known_to"]) == (
        "incomplete",
        known.isoformat(),
        end.isoformat(),
    )
    assert short["gap"] == short["reason"] == "stories may be missing: complete only back to 2030-01-02 12:00"
    assert (broken["health"], broken["sources"][0]["problem"]) == ("failing", "HTTP 500")
    table = cli("stations", "health", "--problems").stdout
    assert "cannot be read (HTTP 500); stories may be missing" in table
    assert "complete only back to" in table and "whole.test" not in table
