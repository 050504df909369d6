"""The directory's three layers, and the stations that they make together."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum

from newsfinder.items import Station
from newsfinder.store.database import Parameters, Store, from_epoch, to_epoch


class Layer(IntEnum):
    """The first that lists a station describes it."""

    USER = 0
    SHIPPED = 1
    PUBLIC = 2


@dataclass(frozen=True, slots=True)
class Loaded:
    """What a layer was last filled from, and when to try again for what could not be had."""

    version: str = ""
    failures: int = 0
    retry_at: datetime | None = None


# A station has the points of its first layer. A shipped one also keeps the public lists' points in the other towns
# of its region: those close by are its own town again, and those far away belong to a chain or are mistakes.
# A user's entry without a place takes any that the others have, or come to have.
_POINTS = f"""
    SELECT first.url, CASE first.name WHEN first.key THEN point.name ELSE first.name END, first.parent, point.city,
        point.state, point.latitude, point.longitude, first.kind, point.timezone, NULL, point.key
    FROM listings AS point
    CROSS JOIN listings AS first
        ON first.rowid = (SELECT rowid FROM listings WHERE key = point.key ORDER BY layer, rowid LIMIT 1)
    WHERE (
        point.layer = first.layer OR first.latitude IS NULL
        OR first.layer = {Layer.SHIPPED} AND point.city IS NOT first.city
        AND max(abs(point.latitude - first.latitude), abs(point.longitude - first.longitude) * 0.75) BETWEEN 0.1 AND 3
    )
"""
_NOT_REMOVED = "point.key NOT IN (SELECT key FROM removed_stations)"


def _points(store: Store, condition: str, parameters: Parameters = ()) -> list[Station]:
    rows = store.rows(
        f"{_POINTS} AND {condition} ORDER BY point.latitude IS NULL, point.layer, point.rowid", parameters
    )
    return [Station(*row) for row in rows]


def every_point(store: Store, *, users_only: bool = False) -> list[Station]:
    """A Station for each point of each station, its main point before its others."""
    return _points(store, _NOT_REMOVED + (f" AND point.layer = {Layer.USER}" if users_only else ""))


def points_in(
    store: Store, box: tuple[float, float, float, float], *, or_state: str | None = None, or_keys: Sequence[str] = ()
) -> list[Station]:
    """Those in the box, and also those in that state or of those stations."""
    inside = "point.latitude BETWEEN ? AND ? AND point.longitude BETWEEN ? AND ?"
    if not (or_state or or_keys):
        return _points(store, f"{_NOT_REMOVED} AND {inside}", box)
    others = "point.state = ? OR point.key IN (SELECT value FROM json_each(?))"
    return _points(store, f"{_NOT_REMOVED} AND ({inside} OR {others})", [*box, or_state, json.dumps(list(or_keys))])


def points_of(store: Store, key: str) -> list[Station]:
    """Also of a station that the user has removed."""
    return _points(store, "point.key = ?", [key])


def of_layer(store: Store, layer: Layer) -> list[Station]:
    """The layer's own rows, whatever the others say."""
    columns = "url, name, parent, city, state, latitude, longitude, kind, timezone, NULL, key"
    return [Station(*row) for row in store.rows(f"SELECT {columns} FROM listings WHERE layer = ?", [layer.value])]


def keys_under(store: Store, host: str) -> list[str]:
    """The stations that have a path of their own on this host."""
    sql = f"SELECT DISTINCT key FROM listings AS point WHERE key > ? AND key < ? AND {_NOT_REMOVED}"
    return [row["key"] for row in store.rows(sql, [f"{host}/", f"{host}0"])]  # "0" follows "/"


def count(store: Store) -> int:
    return int(store.execute(f"SELECT count(DISTINCT key) FROM listings AS point WHERE {_NOT_REMOVED}").fetchone()[0])


def _insert(store: Store, layer: Layer, points: Iterable[Station]) -> None:
    for p in points:
        row = (
            layer.value,
            p.key,
            p.url,
            p.name,
            p.parent,
            p.kind,
            p.city,
            p.state,
            p.latitude,
            p.longitude,
            p.timezone,
        )
        store.connection.execute("INSERT INTO listings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)


def replace_layer(store: Store, layer: Layer, points: Iterable[Station], origin: Loaded) -> None:
    with store.write():
        store.execute("DELETE FROM listings WHERE layer = ?", [layer.value])
        _insert(store, layer, points)
        note(store, layer, origin)


def note(store: Store, layer: Layer, origin: Loaded) -> None:
    row = [layer.value, origin.version, origin.failures, to_epoch(origin.retry_at)]
    store.execute("REPLACE INTO layers VALUES (?, ?, ?, ?)", row)


def loaded(store: Store, layer: Layer) -> Loaded:
    row = store.row("SELECT * FROM layers WHERE layer = ?", [layer.value])
    return Loaded(row["version"], row["failures"], from_epoch(row["retry_at"])) if row else Loaded()


def put(store: Store, key: str, points: Iterable[Station]) -> None:
    """The user's entry for a station, in place of any before it."""
    with store.write():
        store.execute("DELETE FROM listings WHERE key = ? AND layer = ?", [key, Layer.USER.value])
        _insert(store, Layer.USER, points)
        restore(store, key)


def remove(store: Store, key: str) -> None:
    """Hides the station, whichever layer lists it now or later."""
    store.execute("INSERT OR IGNORE INTO removed_stations VALUES (?)", [key])


def restore(store: Store, key: str) -> None:
    store.execute("DELETE FROM removed_stations WHERE key = ?", [key])


def removed(store: Store) -> set[str]:
    return {row["key"] for row in store.rows("SELECT key FROM removed_stations")}


def moves(store: Store) -> dict[str, str]:
    """Station key -> the address that crawls found it at."""
    return {row["key"]: row["home"] for row in store.rows("SELECT key, home FROM sites WHERE home IS NOT NULL")}


def twins(store: Store) -> dict[str, str]:
    """Station key -> the key of the entry that crawls found to be the same site, for as long as that one works."""
    failing = "SELECT key FROM sites WHERE status IN ('dead', 'parked')"
    rows = store.rows(f"SELECT key, same_as FROM sites WHERE same_as != key AND same_as NOT IN ({failing})")
    return {row["key"]: row["same_as"] for row in rows}


def visited(store: Store) -> list[str]:
    return [row["key"] for row in store.rows("SELECT key FROM sites")]
