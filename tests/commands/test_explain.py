import json
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

URL = "https://www.bugle.test/news/2026/03/04/council-approves-new-bridge"
STORY = f"""<html lang="en"><title>Council approves new bridge | Bugle</title><link rel="canonical" href="{URL}">
<meta property="article:published_time" content="2026-03-04T09:30:00-07:00">
<article><h1>Council approves new bridge</h1>
<p>The council voted on Tuesday to build the bridge, after a long debate about who should pay for it.</p>
<p>Work will begin in the spring and take two years, according to the engineer who drew up the plans.</p>
<p>Neighbors who spoke at the meeting said that they had waited long enough for a safe way to cross.</p></article>"""


@pytest.fixture(autouse=True)
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("saved.html").write_text(STORY)


@pytest.fixture
def server(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as serving:
        Thread(target=serving.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{serving.server_port}"
        serving.shutdown()


def test_a_saved_file_is_taken_at_its_own_address(cli):
    done = cli("explain", "saved.html", "--json")
    report = json.loads(done.stdout)
    assert (report["url"], report["is_article"], done.stderr) == (URL, True, "")
    assert report["rank"] > 0.5 and report["rank_parts"]
    assert report["heuristics"]["og_type"]["value"] is False
    assert report["fields"]["title"] == "Council approves new bridge"
    assert report["fields"]["published"] == "2026-03-04T09:30:00-07:00"


def test_it_says_what_the_story_is_about_and_why(cli):
    Path("saved.html").write_text(STORY.replace("<p>The council", "<p>KENT, Wash. — Unlike Tacoma, the council"))
    shown = cli("explain", "saved.html").stdout
    assert 'It is about Kent, WA: its dateline is "KENT, Wash.".' in shown
    assert "It also names Washington; Tacoma, WA." in shown
    about = json.loads(cli("explain", "saved.html", "--json").stdout)["about"]
    assert (about["scope"], about["places"][0]["county"]) == ("local", "53033")


def test_a_sites_own_rules_are_used_on_its_subdomains_too(cli):
    rules = {"url": "bugle.test/news", "pass_heuristics_condition": "og_type", "ignore_regex": ".*/a$"}
    Path("input_data.hjson").write_text(json.dumps([rules | {"end_date": "2020-01-01"}]))
    shown = cli("explain", "saved.html", "--url", "sport.bugle.test/a").stdout
    for part in (
        "entry for https://bugle.test/news",
        "not an article (failed: og_type)",
        "not followed",
        "date filter",
    ):
        assert part in shown


def test_an_address_is_fetched_if_robots_txt_allows(cli, server):
    Path("robots.txt").write_text("User-agent: *\nDisallow: /private")
    Path("private.html").write_text(STORY)
    assert "Council approves new bridge" in cli("explain", f"{server}/saved.html").stdout
    refused = cli("explain", f"{server}/private.html")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "robots.txt" in refused.stderr


def test_a_missing_file_is_not_taken_for_a_host(cli):
    done = cli("explain", "gone.html")
    assert (done.returncode, done.stderr) == (2, "newsfinder: cannot read gone.html: No such file or directory\n")
