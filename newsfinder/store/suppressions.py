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


def add_group(store: Store, group: str, user: str, now: datetime) -> int:
    """Suppresses the copies of one story, and those that are stored later. Says how many it hid now."""
    store.execute("INSERT OR IGNORE INTO suppressed_groups VALUES (?, ?)", [group, user])
    sql = "UPDATE stories SET status = 'suppressed' WHERE story = ? AND status != 'suppressed' RETURNING id, url"
    hidden = list(store.rows(sql, [group]))
    for id, url in hidden:
        add(store, id, url, user, now)
    return len(hidden)


def extend_to_copy(store: Store, seq: int, now: datetime) -> bool:
    """Suppresses a story that has come into a suppressed group, and says whether it has."""
    row = store.row("SELECT story, user FROM stories JOIN suppressed_groups USING (story) WHERE seq = ?", [seq])
    return row is not None and add_group(store, row["story"], row["user"], now) > 0


def remove_group(store: Store, group: str) -> None:
    store.execute("DELETE FROM suppressed_groups WHERE story = ?", [group])


def in_group(store: Store, group: str) -> dict[str, bool]:
    """The id of each of its stories -> whether that is suppressed."""
    rows = store.rows("SELECT id, status FROM stories WHERE story = ?", [group])
    return {id: status == "suppressed" for id, status in rows}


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
