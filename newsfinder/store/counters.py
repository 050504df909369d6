"""Numbers that only grow. Writers take turns, so their order is the order of the commits."""

from newsfinder.store.database import Store


def value(store: Store, name: str) -> int:
    row = store.row("SELECT value FROM counters WHERE name = ?", [name])
    return int(row[0]) if row else 0


def advance(store: Store, name: str) -> int:
    sql = "INSERT INTO counters VALUES (?, 1) ON CONFLICT DO UPDATE SET value = value + 1 RETURNING value"
    [[advanced]] = store.rows(sql, [name])
    return int(advanced)


def version(store: Store) -> int:
    """Grows with every change to the stories, tags, feeds and publishers."""
    return value(store, "version")


def changed(store: Store) -> None:
    advance(store, "version")
