"""What the stored stories say about their stations."""

import json
from collections.abc import Collection, Iterator
from datetime import datetime
from typing import Any, NamedTuple

from newsfinder.store.database import Store, from_epoch
from newsfinder.store.story_places import PLACES

_LATEST_ABOUT_AN_AREA = 2_000


class Home(NamedTuple):
    """Where a publisher is."""

    publisher: int
    key: str
    state: str | None
    latitude: float | None
    longitude: float | None


class Located(NamedTuple):
    places: list[dict[str, Any]]
    scope: str | None
    has_words: bool  # more than its headline


def last_stored_at(store: Store) -> datetime | None:
    row = store.row("SELECT stored_at FROM stories ORDER BY seq DESC LIMIT 1")
    return from_epoch(row["stored_at"]) if row else None


def last_number(store: Store) -> int:
    return int(store.execute("SELECT coalesce(max(seq), 0) FROM stories").fetchone()[0])


def keys_since(store: Store, number: int) -> list[str]:
    """Of the stations that have a story after that one."""
    sql = "SELECT key FROM publishers WHERE id IN (SELECT publisher FROM stories WHERE seq > ?)"
    return [row["key"] for row in store.rows(sql, [number])]


def homes(store: Store, keys: Collection[str] | None) -> list[Home]:
    sql = "SELECT id, key, state, latitude, longitude FROM publishers"
    if keys is None:
        return [Home(*row) for row in store.rows(sql)]
    rows = store.rows(f"{sql} WHERE key IN (SELECT value FROM json_each(?))", [json.dumps(list(keys))])
    return [Home(*row) for row in rows]


def latest(store: Store, home: Home, limit: int) -> Iterator[Located]:
    """Those of its latest stories whose places are known, newest first."""
    sql = f"""
        SELECT {PLACES}, p.scope, s.summary IS NOT NULL OR EXISTS (SELECT 1 FROM story_texts WHERE seq = s.seq)
        FROM (SELECT seq, summary FROM stories WHERE publisher = ? ORDER BY listed DESC LIMIT ?) s
        CROSS JOIN story_places p ON p.seq = s.seq"""
    for places, scope, has_words in store.rows(sql, [home.publisher, limit]):
        yield Located(json.loads(places), scope, bool(has_words))


def about(store: Store, area_key: str, *, fewest: int) -> list[tuple[str, int, int]]:
    """For each station: its key, its own local stories among the latest about the area, and all its stories since."""
    sql = """
        WITH latest AS MATERIALIZED (SELECT listed, seq FROM index_areas WHERE area = ?1 ORDER BY listed DESC LIMIT ?2),
        start AS MATERIALIZED (SELECT iif(count(*) < ?2, -9e99, min(listed)) AS listed FROM latest)
        SELECT p.key, count(*),
            (SELECT count(*) FROM stories WHERE publisher = p.id AND listed >= (SELECT listed FROM start))
        FROM latest CROSS JOIN stories s USING (seq) CROSS JOIN story_places l USING (seq)
        CROSS JOIN publishers p ON p.id = s.publisher
        WHERE NOT s.syndicated AND s.status != 'suppressed' AND l.scope IS NOT 'national'
        GROUP BY p.id HAVING count(*) >= ?3"""
    return [(key, count, total) for key, count, total in store.rows(sql, [area_key, _LATEST_ABOUT_AN_AREA, fewest])]
