"""What is known of each station's site, and its sources."""

import sqlite3
from collections.abc import Iterator
from dataclasses import fields
from datetime import datetime
from typing import Any

from newsfinder.crawl.decisions.state import SiteState, Source
from newsfinder.store import coverage
from newsfinder.store.database import Store, from_epoch, to_epoch


def _values(kind: type[SiteState | Source], row: sqlite3.Row) -> dict[str, Any]:
    readers = {bool: bool, datetime | None: from_epoch}
    stored = (field for field in fields(kind) if field.name != "sources")
    return {f.name: readers[f.type](row[f.name]) if f.type in readers else row[f.name] for f in stored}  # type: ignore[index]


def _replace(store: Store, table: str, record: SiteState | Source, **more: str) -> None:
    row = more | {field.name: getattr(record, field.name) for field in fields(record) if field.name != "sources"}
    store.execute(
        f"REPLACE INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})",
        [to_epoch(value) if isinstance(value, datetime) else value for value in row.values()],
    )


def sources(store: Store, key: str) -> list[Source]:
    rows = store.rows("SELECT * FROM sources WHERE site = ? ORDER BY rowid", [key])
    return [Source(**_values(Source, row)) for row in rows]


def load(store: Store, key: str) -> SiteState:
    row = store.row("SELECT * FROM sites WHERE key = ?", [key])
    state = SiteState(**_values(SiteState, row)) if row else SiteState(key)
    state.sources = sources(store, key)
    return state


def every(store: Store) -> Iterator[SiteState]:
    """Each site that has been visited or given a source."""
    for row in list(store.rows("SELECT key FROM sites UNION SELECT site FROM sources")):
        yield load(store, row["key"])


def save(store: Store, state: SiteState) -> None:
    """The user's sources are theirs to add and remove: one that changed during the visit stays as they left it."""
    with store.write():
        _replace(store, "sites", state)
        if state.known_from and state.known_to and state.known_from < state.known_to:
            coverage.add(store, state.key, state.known_from, state.known_to)
        store.execute("DELETE FROM sources WHERE site = ? AND NOT by_user", [state.key])
        users = {source.url for source in sources(store, state.key)}
        for source in state.sources:
            if source.by_user == (source.url in users):
                _replace(store, "sources", source, site=state.key)


def add_source(store: Store, key: str, url: str, kind: str) -> None:
    """A feed or sitemap that the user names for a station."""
    store.execute(
        "INSERT INTO sources (site, url, kind, by_user) VALUES (?, ?, ?, 1) ON CONFLICT DO UPDATE SET by_user = 1",
        [key, url, kind],
    )


def users_sources(store: Store) -> list[str]:
    return [row["url"] for row in store.rows("SELECT url FROM sources WHERE by_user")]


def remove_source(store: Store, key: str, url: str) -> None:
    store.execute("DELETE FROM sources WHERE site = ? AND url = ?", [key, url])
