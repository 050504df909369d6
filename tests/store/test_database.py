"""When the store cannot be used: a message that says what to do, and no damage."""

import os
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from newsfinder.store import Store, sites
from newsfinder.store.database import StoreError

NEWSFINDER = [sys.executable, "-m", "newsfinder"]


def test_a_damaged_file_is_left_as_it_is(home, cli):
    home.mkdir()
    (home / "newsfinder.db").write_bytes(b"not a database, " * 100)
    result = cli("export")
    assert result.returncode == 1
    assert "is damaged" in result.stderr
    assert "Stop the daemon" in result.stderr
    assert len(result.stderr.splitlines()) == 1
    assert (home / "newsfinder.db").read_bytes() == b"not a database, " * 100


def test_damage_deep_in_the_file_is_explained_too(home):
    with Store() as store:
        with store.write():
            for n in range(3000):
                sites.add_source(store, "example.com", f"https://example.com/feeds/{n}", "feed")
        size = store.row("PRAGMA page_size")[0]
    with (home / "newsfinder.db").open("r+b") as file:
        file.seek(-20 * size, os.SEEK_END)
        file.write(b"\xff" * 20 * size)
    with pytest.raises(StoreError, match="is damaged"), Store() as store:
        sites.load(store, "example.com")


def test_a_store_from_a_newer_release_is_not_touched(home, cli):
    Store().close()
    with closing(sqlite3.connect(home / "newsfinder.db")) as connection, connection:
        connection.execute("INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('newsfinder', 'm999_future')")
    before = (home / "newsfinder.db").read_bytes()
    result = cli("tags", "add", "Harbor")
    assert (result.returncode, "Upgrade newsfinder" in result.stderr) == (1, True)
    assert (home / "newsfinder.db").read_bytes() == before


def test_a_folder_that_cannot_be_made(tmp_path, cli):
    (tmp_path / "file").touch()
    result = cli("export", env={"NEWSFINDER_HOME": str(tmp_path / "file" / "home")})
    assert (result.returncode, "set NEWSFINDER_HOME to another" in result.stderr) == (1, True)


def test_a_read_only_folder(home):
    Store().close()
    command = [*NEWSFINDER, "tags", "add", "Harbor"]
    if os.geteuid() == 0:  # root ignores the folder's mode unless it gives up that power
        if not shutil.which("setpriv"):
            pytest.skip("root can write anywhere, and there is no setpriv")
        command = ["setpriv", "--bounding-set=-dac_override", *command]
    (home / "newsfinder.db").chmod(0o444)
    home.chmod(0o555)
    result = subprocess.run(command, capture_output=True, text=True)
    home.chmod(0o755)
    assert (result.returncode, "cannot be written" in result.stderr) == (1, True)
    assert len(result.stderr.splitlines()) == 1


def test_a_disk_that_fills_during_a_crawl_loses_nothing(home, website, cli):
    site = website().with_feed(items=60, full_text=True)
    site.fill(fresh=40)
    words = ["crawl", "rss", "-a", f"url={site.url}", "-s", "DOWNLOAD_DELAY=0", "-o", "-:jsonl"]
    cli(*words, "-a", "limit=1")

    def small_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

    result = subprocess.run([*NEWSFINDER, *words], capture_output=True, text=True, preexec_fn=small_disk)
    assert result.returncode == 1
    assert "Free some space" in result.stderr
    assert "Traceback" not in result.stderr
    with Store() as store:
        assert store.row("PRAGMA integrity_check")[0] == "ok"
    assert len(cli(*words).stdout.splitlines()) == len(site.stories)


def test_processes_that_start_together_on_a_new_home_all_succeed():
    opening = [sys.executable, "-c", "from newsfinder.store import Store; Store().close()"]
    processes = [subprocess.Popen(opening) for _ in range(4)]
    assert [process.wait() for process in processes] == [0] * 4


def test_a_failed_write_changes_nothing(store):
    with pytest.raises(ZeroDivisionError), store.write():
        sites.add_source(store, "example.com", "https://example.com/feed/", "feed")
        raise ZeroDivisionError
    assert sites.load(store, "example.com").sources == []


def test_a_current_store_opens_without_the_migration_library(tmp_path):
    path = tmp_path / "news.db"
    Store(path).close()
    code = "import sys, pathlib, newsfinder.store as s; s.Store(pathlib.Path(sys.argv[1])); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code, path], capture_output=True, text=True, check=True).stdout
    assert "newsfinder.store.database" in loaded
    assert "sqlite_utils" not in loaded
