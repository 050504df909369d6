"""What finds a story's copies and a publisher's stock pictures. Each look-up is by key, however large the store."""

import json
import sqlite3
from collections.abc import Collection, Iterable

from newsfinder.store.database import Store

CANDIDATES = 3


def sharing(store: Store, hashes: Collection[int], other_than: int | None) -> list[int]:
    """The stories that last filed any of these sentences, the one with most of them first."""
    rows = store.rows(
        f"""SELECT seq FROM sentences WHERE hash IN (SELECT value FROM json_each(?)) AND seq IS NOT ?
            GROUP BY seq ORDER BY count(*) DESC, seq DESC LIMIT {CANDIDATES}""",
        [json.dumps(list(hashes)), other_than],
    )
    return [row[0] for row in rows]


def file_sentences(store: Store, seq: int, hashes: Iterable[int]) -> None:
    store.execute("REPLACE INTO sentences SELECT value, ? FROM json_each(?)", [seq, json.dumps(list(hashes))])


def has_copies(store: Store, group: str, seq: int) -> bool:
    return store.row("SELECT 1 FROM stories WHERE story = ? AND seq != ?", [group, seq]) is not None


def picture(store: Store, publisher: int, key: str) -> sqlite3.Row | None:
    return store.row("SELECT * FROM pictures WHERE publisher = ? AND key = ?", [publisher, key])


def add_picture(store: Store, publisher: int, key: str, group: str, title: str | None) -> int | None:
    sql = "INSERT INTO pictures (publisher, key, story, title) VALUES (?, ?, ?, ?)"
    return store.execute(sql, [publisher, key, group, title]).lastrowid


def use_picture(store: Store, number: int, stock: bool) -> None:
    store.execute("UPDATE pictures SET uses = uses + 1, stock = ? WHERE id = ?", [stock, number])
