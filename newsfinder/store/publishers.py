"""The stations that the newsroom has met."""

import sqlite3
from datetime import UTC, datetime
from typing import Any

from newsfinder.items import Station
from newsfinder.newsroom.rules.acceptance import Policy
from newsfinder.newsroom.rules.records import Publisher
from newsfinder.newsroom.rules.slugs import free_slug
from newsfinder.store.database import Store, to_epoch

NO_PUBLISHER = 0  # rather than NULL, so that such stories can be found through the same index as the others


def _publisher(row: sqlite3.Row) -> Publisher:
    read: dict[str, Any] = {"policy": Policy(row["policy"]), "added_at": datetime.fromtimestamp(row["added_at"], UTC)}
    return Publisher(**dict(row) | read)


def find(store: Store, column: str, value: object) -> Publisher | None:
    """By its id, key or slug."""
    row = store.row(f"SELECT * FROM publishers WHERE {column} = ?", [value])
    return _publisher(row) if row else None


def every(store: Store, *, newest_first: bool = False) -> list[Publisher]:
    order = "id DESC" if newest_first else "name COLLATE NOCASE, id"
    return [_publisher(row) for row in store.rows(f"SELECT * FROM publishers ORDER BY {order}")]


def within(store: Store, box: tuple[float, float, float, float]) -> list[Publisher]:
    """`box` is south, north, west and east."""
    sql = "SELECT * FROM publishers WHERE latitude BETWEEN ? AND ? AND longitude BETWEEN ? AND ?"
    return [_publisher(row) for row in store.rows(sql, box)]


def add(store: Store, station: Station, now: datetime) -> None:
    def taken(slug: str) -> bool:
        sql = "SELECT 1 FROM publishers WHERE slug = :slug UNION ALL SELECT 1 FROM tags WHERE slug = :slug"
        return store.row(sql, {"slug": slug}) is not None

    name = station.name.replace(".", " ") if station.name == station.key else station.name
    store.execute(
        """INSERT INTO publishers (key, slug, name, url, city, state, latitude, longitude, added_at)
           VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        [
            *(station.key, free_slug(name, station.city or "news", taken), station.name, station.url),
            *(station.city, station.state, station.latitude, station.longitude, to_epoch(now)),
        ],
    )


def update(store: Store, publisher: Publisher, **values: object) -> None:
    changes = ", ".join(f"{name} = ?" for name in values)
    store.execute(f"UPDATE publishers SET {changes} WHERE id = ?", [*values.values(), publisher.id])


def remove(store: Store, publisher: Publisher) -> None:
    for table in ("stories", "feeds"):
        store.execute(f"UPDATE {table} SET publisher = ? WHERE publisher = ?", [NO_PUBLISHER, publisher.id])
    store.execute("DELETE FROM taggings WHERE noun = 'publisher' AND ref = ?", [publisher.id])
    store.execute("DELETE FROM publishers WHERE id = ?", [publisher.id])


def story_numbers(store: Store, publisher: int) -> list[int]:
    return [row[0] for row in store.rows("SELECT seq FROM stories WHERE publisher = ?", [publisher])]


def strays(store: Store, publisher: Publisher, host: str) -> list[int]:
    """The stories on that host that are not the publisher's, newest first."""
    sql = """SELECT seq FROM stories NOT INDEXED
             WHERE host = ? AND publisher IS NOT ? AND status != 'suppressed' ORDER BY listed DESC"""
    return [row[0] for row in store.rows(sql, [host, publisher.id])]
