"""Commands that only read: they open a store that cannot be written, and make none where there is none."""

import gzip
import json
import os
import shutil
import subprocess
import sys

import pytest

from newsfinder.store import Store, sites
from scripts.keep_store import FOLDER


@pytest.fixture
def read_only(home):
    """Runs a command as a user who can change nothing in the home, and checks that nothing changed."""
    prefix = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if prefix and not shutil.which("setpriv"):
        pytest.skip("root can write anywhere, and there is no setpriv")

    def run(*words, folder_mode=0o555):
        before = {file: file.read_bytes() for file in home.iterdir()}
        for file in before:
            file.chmod(0o444)
        home.chmod(folder_mode)
        result = subprocess.run([*prefix, sys.executable, "-m", "newsfinder", *words], capture_output=True, text=True)
        home.chmod(0o755)
        assert {file: file.read_bytes() for file in home.iterdir()} == before
        return result

    return run


@pytest.fixture
def released(home):
    home.mkdir()
    (home / "newsfinder.db").write_bytes(gzip.decompress((FOLDER / "m007.db.gz").read_bytes()))
    return [line["url"] for line in json.loads((FOLDER / "m007.json").read_text())["export"]]


def urls(result):
    assert result.returncode == 0, result.stderr
    return [json.loads(line)["url"] for line in result.stdout.splitlines()]


def test_a_backup_of_an_older_release_is_exported(released, read_only):
    assert urls(read_only("export")) == released


@pytest.mark.parametrize("folder_mode", [0o555, 0o755])
def test_a_read_only_store_is_exported(released, read_only, folder_mode):
    Store().close()
    assert urls(read_only("export", folder_mode=folder_mode)) == released
    assert urls(read_only("export", "--place", "Seattle, WA", "-q", "otters", folder_mode=folder_mode))


@pytest.mark.parametrize("parts", [("", "-wal"), ("", "-wal", "-shm")])
def test_a_copy_that_was_made_while_the_store_was_open_has_its_latest_changes(tmp_path, home, read_only, parts):
    home.mkdir()
    with Store(tmp_path / "live.db") as live:
        sites.save(live, sites.load(live, "late.example"))
        for part in parts:
            shutil.copy(f"{live.path}{part}", home / f"newsfinder.db{part}")
    assert "late.example" in read_only("stations", "health").stdout


def test_what_must_be_remembered_is_refused(released, read_only):
    result = read_only("export", "--since-last", "nightly")
    assert (result.returncode, result.stdout, "cannot be written" in result.stderr) == (1, "", True)


@pytest.mark.parametrize("more", [(), ("--since-last", "nightly")])
def test_a_mistyped_home_fails_an_export_and_keeps_its_file(home, cli, tmp_path, more):
    (tmp_path / "news.jsonl").write_text("yesterday's")
    result = cli("export", "-o", "news.jsonl", *more)
    assert (result.returncode, f"there is no store in {home}" in result.stderr) == (1, True)
    assert (home.exists(), (tmp_path / "news.jsonl").read_text()) == (False, "yesterday's")


@pytest.mark.parametrize("command", ["daemon --status", "stations health", "tags", "feeds inbox", "editor list"])
def test_a_listing_names_a_home_that_has_no_store(home, cli, command):
    result = cli(*command.split())
    assert result.returncode == (3 if "daemon" in command else 0)
    assert f"There is no store in {home}" in result.stderr
    assert not home.exists()


def test_what_needs_no_store_makes_none(home, cli, tmp_path):
    (tmp_path / "s.csv").write_text("url,city,state\npost.test,Missoula,MT\n")
    (tmp_path / "page.html").write_text("<title>News</title><p>Some words.</p>")
    assert "post.test" in cli("stations", "near", "Missoula", "--stations", "s.csv").stdout
    assert cli("explain", "page.html", "--url", "https://post.test/a").returncode == 0
    assert cli("upgrade").returncode == 1
    assert not home.exists()


def test_a_listing_that_needs_the_directory_says_that_it_starts_a_store(home, cli):
    first, second = (cli("stations", "near", "Missoula").stderr for _ in range(2))
    assert f"Started a new store in {home}" in first and "new store" not in second
