"""Writes a small, well-used store and what it answers to tests/store/released/, for a release with a new store format.

    python -m scripts.keep_store

The stories are made up, and come from sites on loopback. Never write a kept store again once it is released.
"""

import gzip
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from tests.website import Website, document, stations_file

FOLDER = Path(__file__).resolve().parents[1] / "tests" / "store" / "released"
EDITOR, PASSWORD = "editor", "a password for tests"
QUESTIONS = (
    "export",
    "export -q ferry",
    "export --tag transport",
    "export --tag otters",
    "export --one-copy",
    "export --lat 47.38 --lon -122.23 --radius 1 --by-place",
    "export --since-last indexer",
    "tags list --json",
    "feeds list --json",
    "feeds inbox --json",
    "feeds publishers --json",
    "feeds suppressed --json",
    "watch list --json",
    "watch changes --json",
)


def run(*words, typed=""):
    command = [sys.executable, "-m", "newsfinder", *map(str, words)]
    return subprocess.run(command, input=typed, stdout=subprocess.PIPE, text=True, check=True).stdout


def use(first, second, third):
    """Does what users do, so that the store holds some of everything."""
    ferry = first.publish("Ferry repairs close the Kent terminal", hours_ago=3)
    otters = first.publish("Café owners count the harbor's otters", hours_ago=2, path="/news/owners-count-the-otters/")
    unwanted = first.publish(hours_ago=4)
    second.publish("Terminal shuts for ferry repairs", seed=ferry.seed)
    second.publish("Harbor pioneer is remembered", path="/obituaries/harbor-pioneer-is-remembered/")
    third.fill(fresh=2, old=1)
    stations = stations_file(Path("stations.csv"), first, second, third)
    region = ["--stations", stations, "-s", "DOWNLOAD_DELAY=0"]

    run("stations", "import", stations)
    run("stations", "remove", "seattletimes.com")
    run("feeds", "add-publisher", third.url)
    run("feeds", "add", f"{third.origin}/feed/", "--policy", "SUGGEST")
    hook = Website()
    hook.reply = lambda _: (200, {}, b"")
    run("announce", "add", "ferries", "-q", "ferry", "--to", hook.url)
    run("crawl", "local", *region, "--kinds", "all")
    run("export", "--since-last", "indexer")

    run("tags", "add", "Otters", "--parent", "animals", "--hints", "otter, otters")
    run("tags", "apply", "otters", "--story", first.origin + otters.path, "--user", EDITOR)
    run("tags", "geotag", first.origin + otters.path, "47.38, -122.23", "--user", EDITOR)
    run("feeds", "delete", first.origin + unwanted.path, "--user", EDITOR)
    run("feeds", "add-story", "https://example.org/fair", "The county fair opens", "--user", EDITOR)
    run("editor", "add", EDITOR, typed=PASSWORD)

    run("watch", "add", f"{first.origin}/agendas")
    for line in ("No meeting is scheduled", "March 9: budget hearing"):
        first.routes["/agendas"] = document("Agendas", f"<h1>Agendas</h1><p>{line}</p>")
        run("watch", "check")

    with subprocess.Popen([sys.executable, "-m", "newsfinder", "daemon", *map(str, region)]) as daemon:
        time.sleep(20)
        daemon.terminate()


def main():
    sites = [Website().with_feed(), Website().with_sitemap(news=True), Website().with_feed(full_text=True)]
    with tempfile.TemporaryDirectory() as home:
        os.environ["NEWSFINDER_HOME"] = home
        os.chdir(home)
        use(*sites)
        with closing(sqlite3.connect("newsfinder.db")) as connection:
            [name] = connection.execute("SELECT max(name) FROM _sqlite_migrations").fetchone()
            connection.execute("VACUUM INTO 'kept.db'")
        answers = {question: list(map(json.loads, run(*question.split()).splitlines())) for question in QUESTIONS}
        FOLDER.mkdir(exist_ok=True)
        with (FOLDER / f"{name[:4]}.db.gz").open("xb") as file:
            file.write(gzip.compress(Path("kept.db").read_bytes()))
        (FOLDER / f"{name[:4]}.json").write_text(json.dumps(answers, indent=1) + "\n")


if __name__ == "__main__":
    main()
