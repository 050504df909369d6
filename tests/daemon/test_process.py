"""The daemon as a process, on the real clock."""

import json
import signal
import subprocess
import sys
import threading
from datetime import timedelta

import pytest

from newsfinder import clock
from newsfinder.crawl.decisions.window import BEGINNING
from newsfinder.daemon.status import sole_daemon, status
from newsfinder.items import Article, Station
from newsfinder.newsroom.intake import Intake
from newsfinder.store import schedule, watchlist
from newsfinder.store.database import StoreError
from tests.website import document, stations_file


@pytest.fixture
def daemon(tmp_path):
    started = []

    def start(*sites, options=()):
        stations = stations_file(tmp_path / "stations.csv", *sites)
        command = [sys.executable, "-m", "newsfinder", "daemon", "--stations", stations, "-s", "DOWNLOAD_DELAY=0"]
        started.append(subprocess.Popen([*command, *options], cwd=tmp_path, stderr=subprocess.PIPE, text=True))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def first_cycle(process):
    return next(line for line in process.stderr if "Cycle" in line)


def test_one_daemon_runs_beside_other_commands_until_sigterm(daemon, website, cli):
    site = website().with_feed()
    fresh = site.urls(site.fill())
    process = daemon(site)
    assert "polled=1 new=3 failed=0" in first_cycle(process)

    second = cli("daemon", "--stations", "stations.csv")
    assert second.returncode == 1
    assert f"another daemon (process {process.pid}) is already running" in second.stderr
    assert {json.loads(line)["url"] for line in cli("export").stdout.splitlines()} == fresh
    check = cli("daemon", "--status", "--json")
    assert check.returncode == 0
    assert json.loads(check.stdout).items() >= {"state": "ok", "pid": process.pid, "stations": 1}.items()

    process.terminate()
    assert process.wait(10) == 0
    assert process.stderr.read().endswith("Stopped\n")
    check = cli("daemon", "--status")
    assert (check.returncode, check.stdout.partition(":")[0]) == (3, "stopped")


@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 0), (signal.SIGKILL, -9)])
def test_a_poll_that_is_cut_off_is_made_again(daemon, website, number, code):
    site, asked, release = website().with_feed(), threading.Event(), threading.Event()
    slow = site.fill()[0]
    site.routes[slow.path] = lambda: asked.set() or (release.wait(60) and slow.html(site.origin))
    process = daemon(site)
    assert asked.wait(60)
    process.send_signal(number)
    assert process.wait(10) == code
    assert "Traceback" not in process.stderr.read()
    release.set()
    assert "failed=0" in first_cycle(daemon(site))
    assert site.asked.count(slow.path) == 2


def test_under_another_programs_write_lock_it_is_behind_and_still_stops(daemon, website, cli, store):
    site = website().with_feed()
    site.fill()
    process = daemon(site, options=["--floor", "1s", "--ceiling", "1s"])
    first_cycle(process)
    with store.write():
        check = cli("daemon", "--status")
        assert (check.returncode, "nothing can be stored: another program" in check.stdout) == (1, True)
        process.terminate()
        assert process.wait(20) == 0  # it would wait a minute for the lock


def test_a_full_disk_shows_until_a_story_is_stored(store):
    def state(failing):
        schedule.beat(store, schedule.Heartbeat(clock.now(), 1, 3, failing, 0))
        return status(store, clock.now())

    def receive():
        story = Article("https://a.test/vote", "1", "Council votes", text="Words of the story. " * 20_000)
        Intake(store).receive(story, Station("https://a.test/"), feed_url=None, since=BEGINNING, now=clock.now())

    with sole_daemon(store):
        store.execute("PRAGMA max_page_count = 1").close()  # no more pages than it has: a heartbeat still fits
        with pytest.raises(StoreError):
            receive()
        assert (state(failing=1).state, "the disk is full" in state(failing=1).detail) == ("behind", True)
        store.execute("PRAGMA max_page_count = 1000000").close()
        receive()
        assert state(failing=1).state == "ok"


@pytest.mark.parametrize(
    ("minutes", "failing", "late", "state"),
    [(1, 2, 0, "ok"), (6, 0, 0, "behind"), (1, 0, 1, "behind"), (1, 3, 0, "behind")],
)
def test_status_tells_when_it_is_behind(store, minutes, failing, late, state):
    now = clock.now()
    with sole_daemon(store):
        schedule.beat(store, schedule.Heartbeat(now - timedelta(minutes=minutes), 1, 3, failing, late))
        assert status(store, now).state == state
    assert status(store, now).state == "stopped"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "say what to keep fresh"),
        ("--floor 300", "--floor: '300' is not a number with its unit"),
        ("--floor 3h --ceiling 90m", "--floor 3h is longer than --ceiling 90m"),
        ("--retention 6m", "--retention is at least a day"),
    ],
)
def test_a_mistake_is_one_line(cli, words, message):
    result = cli("daemon", *words.split())
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert message in result.stderr


def test_watch_check_fetches_the_due_pages(cli, website, store):
    site = website()
    site.robots.append("Disallow: /private")
    site.routes["/notices"] = document("Notices", "<p>The pool opens in June.</p>")
    for path in ("/notices", "/private", "/gone"):
        watchlist.add(store, site.origin + path, clock.now())
    assert cli("watch", "check", "-s", "DOWNLOAD_DELAY=0").returncode == 0
    assert [page.problem for page in watchlist.pages(store)] == [None, "disallowed by its robots.txt", "HTTP 404"]
    assert "/private" not in site.asked
