"""The stations that the newsroom has met."""

import sqlite3
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from newsfinder.items import Station
from newsfinder.newsroom.rules.acceptance import Policy
from newsfinder.newsroom.rules.records import Publisher
from newsfinder.newsroom.rules.slugs import free_slug
from newsfinder.store.database import Store, to_epoch

_OWNED = (("story", "stories", "seq"), ("feed", "feeds", "id"))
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


def in_town(store: Store, city: str | None, state: str | None) -> list[Publisher]:
    rows = store.rows("SELECT * FROM publishers WHERE city = ? AND state IS ? ORDER BY id", [city, state])
    return [_publisher(row) for row in rows]


def within(store: Store, box: tuple[float, float, float, float]) -> list[Publisher]:
    """`box` is south, north, west and east."""
    sql = "SELECT * FROM publishers WHERE latitude BETWEEN ? AND ? AND longitude BETWEEN ? AND ?"
    return [_publisher(row) for row in store.rows(sql, box)]


def add(store: Store, station: Station, now: datetime) -> Publisher:
    def taken(slug: str) -> bool:
        sql = "SELECT 1 FROM publishers WHERE slug = :slug UNION ALL SELECT 1 FROM tags WHERE slug = :slug"
        return store.row(sql, {"slug": slug}) is not None

    name = station.name.replace(".", " ") if station.name == station.key else station.name
    [row] = store.rows(
        """INSERT INTO publishers (key, slug, name, url, city, state, latitude, longitude, added_at)
           VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING *""",
        [
            *(station.key, free_slug(name, station.city or "news", taken), station.name, station.url),
            *(station.city, station.state, station.latitude, station.longitude, to_epoch(now)),
        ],
    )
    return _publisher(row)


def update(store: Store, publisher: Publisher, **values: object) -> None:
    changes = ", ".join(f"{name} = ?" for name in values)
    store.execute(f"UPDATE publishers SET {changes} WHERE id = ?", [*values.values(), publisher.id])


def screening(store: Store, publisher: Publisher) -> Policy | None:
    """See rules.acceptance.screening."""
    row = store.row("SELECT policy FROM screened_publishers WHERE publisher = ?", [publisher.id])
    return Policy(row[0]) if row else None


def screen(store: Store, publisher: Publisher, policy: Policy | None) -> None:
    store.execute("DELETE FROM screened_publishers WHERE publisher = ?", [publisher.id])
    if policy:
        store.execute("INSERT INTO screened_publishers VALUES (?, ?)", [publisher.id, policy])


def remove(store: Store, publisher: Publisher, keys: Iterable[str]) -> None:
    """`keys` are those of the stations that are its site. What it owns is noted, for the day that it is added again."""
    for noun, table, number in _OWNED:
        sql = f"INSERT OR IGNORE INTO former_owners SELECT ?, ?, {number} FROM {table} WHERE publisher = ?"
        store.execute(sql, [publisher.key, noun, publisher.id])
        store.execute(f"UPDATE {table} SET publisher = ? WHERE publisher = ?", [NO_PUBLISHER, publisher.id])
    for key in keys:
        store.execute("REPLACE INTO removed_publishers VALUES (?, ?)", [key, publisher.key])
    screen(store, publisher, None)
    store.execute("DELETE FROM taggings WHERE noun = 'publisher' AND ref = ?", [publisher.id])
    store.execute("DELETE FROM publishers WHERE id = ?", [publisher.id])


def is_removed(store: Store, key: str, outlet: str) -> bool:
    """Whatever brings a station back into the directory ends its publisher's removal too."""
    sql = """SELECT 1 FROM removed_publishers JOIN removed_stations USING (key)
             WHERE key IN (?1, ?2) AND NOT EXISTS (SELECT 1 FROM publishers WHERE key = ?1)"""
    return store.row(sql, [key, outlet]) is not None


def former_keys(store: Store) -> dict[str, str]:
    """A station's key -> the key that its removed publisher had."""
    return {row[0]: row[1] for row in store.rows("SELECT key, publisher FROM removed_publishers")}


def give_back(store: Store, publisher: Publisher) -> list[int]:
    """To a publisher that was removed, what it owned and nobody has taken since. Gives the numbers of its stories."""
    if not (row := store.row("SELECT publisher FROM removed_publishers WHERE key = ?", [publisher.key])):
        return []
    former = {"key": row[0], "id": publisher.id, "nobody": NO_PUBLISHER}
    for noun, table, number in _OWNED:
        owned = f"SELECT ref FROM former_owners WHERE publisher = :key AND noun = '{noun}'"
        store.execute(f"UPDATE {table} SET publisher = :id WHERE publisher = :nobody AND {number} IN ({owned})", former)
    its_keys = "SELECT key FROM removed_publishers WHERE publisher = :key"
    # A visit that was under way at the removal has marked stories as dealt with which were not stored.
    store.execute(
        f"""DELETE FROM links WHERE site IN ({its_keys}) AND story_id IS NOT NULL
            AND NOT EXISTS (SELECT 1 FROM stories WHERE id = story_id)""",
        former,
    )
    store.execute(f"UPDATE sites SET covered_from = NULL, covered_to = NULL WHERE key IN ({its_keys})", former)
    store.execute(f"DELETE FROM removed_stations WHERE key IN ({its_keys})", former)
    for table in ("former_owners", "removed_publishers"):
        store.execute(f"DELETE FROM {table} WHERE publisher = :key", former)
    return story_numbers(store, publisher.id)


def story_numbers(store: Store, publisher: int) -> list[int]:
    return [row[0] for row in store.rows("SELECT seq FROM stories WHERE publisher = ?", [publisher])]


def strays(store: Store, publisher: Publisher, host: str) -> list[int]:
    """The stories on that host that are not the publisher's, newest first."""
    sql = """SELECT seq FROM stories NOT INDEXED
             WHERE host = ? AND publisher IS NOT ? AND status != 'suppressed' ORDER BY listed DESC"""
    return [row[0] for row in store.rows(sql, [host, publisher.id])]
