"""The stories whose places and event are still to be worked out."""

from datetime import datetime

from newsfinder.store.database import Store, to_epoch

_SINCE = "listed >= coalesce(?, -1e18)"


def size(store: Store, since: datetime | None = None) -> int:
    return int(store.execute(f"SELECT count(*) FROM upgrade_queue WHERE {_SINCE}", [to_epoch(since)]).fetchone()[0])


def take(store: Store, most: int, since: datetime | None = None) -> list[int]:
    """The newest, which leave the queue when the caller's transaction commits."""
    sql = f"SELECT listed, seq FROM upgrade_queue WHERE {_SINCE} ORDER BY listed DESC, seq DESC LIMIT ?"
    rows = list(store.rows(sql, [to_epoch(since), most]))
    if rows:
        store.execute("DELETE FROM upgrade_queue WHERE (listed, seq) >= (?, ?)", tuple(rows[-1]))
    return [row["seq"] for row in rows]


def add_publisher(store: Store, publisher: int) -> None:
    store.execute(
        "INSERT OR IGNORE INTO upgrade_queue SELECT listed, seq FROM stories WHERE publisher = ?", [publisher]
    )
