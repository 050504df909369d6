"""A store of each released format opens whole. scripts/keep_store.py wrote them, and what they answered then."""

import gzip
import json
import sqlite3
from contextlib import closing

import pytest

from newsfinder.store import Store
from newsfinder.web.app import create_app
from newsfinder.web.site import Site
from scripts.keep_store import EDITOR, FOLDER, PASSWORD
from tests.web.conftest import Visitor

NEW_TAGS = {"opinion"}


@pytest.fixture(params=sorted(path.stem for path in FOLDER.glob("*.json")))
def answers(request, home):
    home.mkdir()
    (home / "newsfinder.db").write_bytes(gzip.decompress((FOLDER / f"{request.param}.db.gz").read_bytes()))
    return json.loads((FOLDER / f"{request.param}.json").read_text())


def row_counts(path):
    with closing(sqlite3.connect(path)) as connection:
        tables = [name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return {name: connection.execute(f"SELECT count(*) FROM {name}").fetchone()[0] for name in tables}


def test_no_row_is_lost(answers, home):
    before = row_counts(home / "newsfinder.db")
    with Store() as store:
        assert store.row("PRAGMA integrity_check")[0] == "ok"
        assert store.row("PRAGMA journal_mode")[0] == "wal"
    after = row_counts(home / "newsfinder.db")
    assert [table for table, rows in before.items() if after.get(table, 0) < rows] == []


def test_it_gives_the_answers_that_it_gave(answers, cli):
    for question, expected in answers.items():
        lines = [json.loads(line) for line in cli(*question.split()).stdout.splitlines()]
        lines = [line for line in lines if line in expected or line.get("slug") not in NEW_TAGS]
        assert len(lines) == len(expected) > 0, question
        assert [{key: line[key] for key in old} for line, old in zip(lines, expected, strict=True)] == expected


def test_the_users_stations_and_announcements_are_kept(answers, cli):
    assert cli("stations", "export", "--mine").stdout.count("Station ") == 3
    exported = cli("stations", "export").stdout
    assert "kuow.org" in exported
    assert "seattletimes.com" not in exported
    assert "ferries" in cli("announce", "list").stdout


def test_its_site_opens_and_its_editor_logs_in(answers):
    visitor = Visitor(create_app(Site()))
    assert visitor.headlines("/otters") == ["Café owners count the harbor's otters"]
    visitor.log_in(EDITOR, PASSWORD)
    assert all(line["title"] in visitor.text("/feeds/inbox") for line in answers["feeds inbox --json"])
