"""The addresses that must never come back."""

from datetime import UTC, datetime

from newsfinder.newsroom.rules.records import Suppression
from newsfinder.store.database import Store, to_epoch
from newsfinder.urls import url_key


def holds(store: Store, id: str, url: str) -> bool:
    return store.row("SELECT 1 FROM suppressions WHERE id = ? OR url_key = ?", [id, url_key(url)]) is not None


def every(store: Store) -> list[Suppression]:
    rows = store.rows("SELECT id, url, user, at FROM suppressions ORDER BY at DESC")
    return [Suppression(id, url, user, datetime.fromtimestamp(at, UTC)) for id, url, user, at in rows]


def add(store: Store, id: str, url: str, user: str, now: datetime) -> None:
    store.execute(
        "INSERT OR IGNORE INTO suppressions VALUES (?, ?, ?, ?, ?)", [id, url_key(url), url, user, to_epoch(now)]
    )


def remove(store: Store, id: str) -> bool:
    """Crawls forget their verdict on a deleted story too, or they would never fetch it again."""
    store.execute(
        "DELETE FROM links WHERE story_id = :id AND NOT EXISTS (SELECT 1 FROM stories WHERE id = :id)", {"id": id}
    )
    return store.execute("DELETE FROM suppressions WHERE id = ?", [id]).rowcount > 0


def id_at(store: Store, url: str) -> str | None:
    """Of the story, stored or suppressed, that crawls or editors know under this cleaned address."""
    row = store.row(
        """SELECT id FROM suppressions WHERE url_key = :key
           UNION ALL SELECT story_id FROM links WHERE key = :key AND story_id IS NOT NULL""",
        {"key": url_key(url)},
    )
    return str(row[0]) if row else None
