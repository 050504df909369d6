"""A small index of headlines and authors, and saved alerts that the query language can read."""

import json
import re

from sqlite_utils import Database

from newsfinder.errors import InputError
from newsfinder.newsroom.rules.search_language import all_words

_ROW = "{0}.seq, {0}.title, (SELECT group_concat(value, ', ') FROM json_each({0}.authors))"
_ADD = f"INSERT INTO story_headlines (rowid, title, authors) SELECT {_ROW.format('new')}"
_DROP = f"INSERT INTO story_headlines (story_headlines, rowid, title, authors) SELECT 'delete', {_ROW.format('old')}"


def apply(db: Database) -> None:
    db.execute("""
        CREATE VIRTUAL TABLE story_headlines USING fts5 (
            title, authors, content = '', tokenize = 'porter unicode61 remove_diacritics 2'
        )""")
    db.execute(f"{_ADD} FROM stories new ORDER BY seq")
    db.execute(f"CREATE TRIGGER story_headline_added AFTER INSERT ON stories BEGIN {_ADD}; END")
    db.execute(f"CREATE TRIGGER story_headline_deleted AFTER DELETE ON stories BEGIN {_DROP}; END")
    db.execute(f"""
        CREATE TRIGGER story_headline_changed AFTER UPDATE OF title, authors ON stories
        WHEN old.title IS NOT new.title OR old.authors IS NOT new.authors BEGIN {_DROP}; {_ADD}; END""")
    for number, saved in db.execute("SELECT id, query FROM announcements").fetchall():
        query = {name: _readable(it) if name in ("q", "exclude") else it for name, it in json.loads(saved).items()}
        db.execute("UPDATE announcements SET query = ? WHERE id = ?", [json.dumps(query), number])


def _readable(keywords: str) -> str:
    """Keywords with a stray bracket, quote or operator were accepted once. They go on finding what they found."""
    try:
        all_words(keywords)
    except InputError:
        tokens = re.findall(r'"[^"]*"?|(?:\d,(?=\d{3})|[^\s",])+|,', re.sub("[“”„«»]", '"', keywords))
        words = ("," if token in (",", "OR") else token.strip('"') for token in tokens if token != "AND")
        return " ".join(word.lower() if word == "," or word.isalnum() else f'"{word}"' for word in words)
    return keywords
