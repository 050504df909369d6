"""The stories that are gone from their site.

Each removal and each return takes a number from the sequence of the stories, so that `export --since-last` records it
as given in the same way as a new story.
"""

from datetime import datetime

from newsfinder.store import counters
from newsfinder.store.database import Store, to_epoch

# Expressions over `stories s`.
REMOVED_AT = "(SELECT at FROM removals WHERE seq = s.seq)"
NOT_REMOVED = f"{REMOVED_AT} IS NULL"


def mark(store: Store, id: str, at: datetime | None) -> bool:
    """Removed at that time or, with None, back. False if it is so already, or is not stored."""
    with store.write():
        row = store.row(f"SELECT seq, {NOT_REMOVED} FROM stories s WHERE id = ?", [id])
        if row is None or bool(row[1]) == (at is None):
            return False
        store.execute("UPDATE sqlite_sequence SET seq = seq + 1 WHERE name = 'stories'")
        sql = "REPLACE INTO removals SELECT ?, ?, seq FROM sqlite_sequence WHERE name = 'stories'"
        store.execute(sql, [row[0], to_epoch(at)])
        counters.changed(store)
    return True


def exist(store: Store) -> bool:
    return store.row("SELECT 1 FROM removals LIMIT 1") is not None


def changes(store: Store) -> dict[int, int]:
    """For each story that was ever removed, the number of its latest removal or return."""
    return {row[0]: row[1] for row in store.rows("SELECT seq, change FROM removals")}
