"""What is known of stations, as rows that go from one store into another."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from newsfinder.store.database import Store, to_epoch

Row = list[Any]


@dataclass(slots=True)
class RecursiveCrawl:
    """Its rows in three tables, without their ids, which differ from store to store."""

    head: Row
    frontier: list[Row]
    trails: list[Row]


def _rows(store: Store, sql: str, *parameters: object) -> list[Row]:
    return [list(row) for row in store.rows(sql, parameters)]


def _put(store: Store, table: str, rows: Iterable[Sequence[Any]]) -> None:
    for row in rows:
        store.execute(f"REPLACE INTO {table} VALUES ({', '.join('?' * len(row))})", row)


def links(store: Store, site: str, since: datetime | None = None, older: int = 0) -> list[Row]:
    """Those that were met or published since then, and so many of the others, the latest first."""
    start = to_epoch(since) if since else float("-inf")
    is_recent = "max(seen_at, coalesce(dated, 0)) >= ?"
    recent = _rows(store, f"SELECT * FROM links WHERE site = ? AND {is_recent}", site, start)
    # A homepage keeps its standing pages for years, so the verdicts on those come first.
    sql = f"SELECT * FROM links WHERE site = ? AND NOT {is_recent} ORDER BY dated IS NOT NULL, seen_at DESC LIMIT ?"
    return recent + _rows(store, sql, site, start, older)


def put_links(store: Store, rows: Iterable[Row]) -> None:
    _put(store, "links", rows)


def rename_story(store: Store, site: str, old_id: str, new_id: str) -> None:
    store.execute("UPDATE links SET story_id = ? WHERE site = ? AND story_id = ?", [new_id, site, old_id])


def story_ids(store: Store) -> set[str]:
    return {row[0] for row in store.rows("SELECT story_id FROM links WHERE story_id IS NOT NULL")}


def recursive_crawls(store: Store, site: str) -> list[RecursiveCrawl]:
    return [
        RecursiveCrawl(
            head,
            [row[2:] for row in _rows(store, "SELECT * FROM frontier WHERE walk = ? ORDER BY id", number)],
            [row[1:] for row in _rows(store, "SELECT * FROM trails WHERE walk = ?", number)],
        )
        for number, *head in _rows(store, "SELECT * FROM walks WHERE site = ? ORDER BY id", site)
    ]


def replace_recursive_crawls(store: Store, site: str, new: Iterable[RecursiveCrawl]) -> None:
    for table in ("frontier", "trails"):
        store.execute(f"DELETE FROM {table} WHERE walk IN (SELECT id FROM walks WHERE site = ?)", [site])
    store.execute("DELETE FROM walks WHERE site = ?", [site])
    for crawl in new:
        _put(store, "walks", [[None, *crawl.head]])
        [[number]] = _rows(store, "SELECT last_insert_rowid()")
        _put(store, "frontier", ([None, number, *row] for row in crawl.frontier))
        _put(store, "trails", ([number, *row] for row in crawl.trails))


def robots(store: Store, wanted: Callable[[str], bool]) -> list[Row]:
    """`wanted` is asked about each origin."""
    origins = [origin for [origin] in _rows(store, "SELECT origin FROM robots") if wanted(origin)]
    return [row for origin in origins for row in _rows(store, "SELECT * FROM robots WHERE origin = ?", origin)]


def put_robots(store: Store, rows: Iterable[Row]) -> None:
    _put(store, "robots", rows)


def holds(store: Store, now: datetime) -> dict[str, float]:
    """The seconds that each has yet to run, as two machines' clocks may differ."""
    rows = store.rows("SELECT budget, until - :now FROM holds WHERE until > :now", {"now": to_epoch(now)})
    return {row[0]: row[1] for row in rows}
