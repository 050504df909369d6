"""The verdict on each link that a crawl has met, by its key (urls.url_key)."""

import sqlite3
from datetime import UTC, datetime

from newsfinder.crawl.decisions.seen_links import Seen, Verdict
from newsfinder.store.database import Store, from_epoch, to_epoch

_PLAIN = ("stamp", "tries", "url", "guid", "listed_by", "etag", "last_modified")


def _seen(row: sqlite3.Row) -> Seen:
    seen_at, dated = datetime.fromtimestamp(row["seen_at"], UTC), from_epoch(row["dated"])
    return Seen(Verdict(row["verdict"]), seen_at, row["story_id"], dated, *(row[name] for name in _PLAIN))


def get(store: Store, key: str) -> Seen | None:
    row = store.row("SELECT * FROM links WHERE key = ?", [key])
    return _seen(row) if row else None


def put(store: Store, site: str, key: str, seen: Seen) -> None:
    store.execute(
        f"REPLACE INTO links (key, site, verdict, story_id, dated, seen_at, {', '.join(_PLAIN)})"
        f" VALUES (?, ?, ?, ?, ?, ?{', ?' * len(_PLAIN)})",
        [key, site, seen.verdict, seen.story_id, to_epoch(seen.dated), to_epoch(seen.seen_at)]
        + [getattr(seen, name) for name in _PLAIN],
    )


def to_revisit(store: Store, site: str, since: datetime, *verdicts: Verdict) -> list[Seen]:
    """Links with these verdicts that have an address, and are dated or were tried since then. Newest first."""
    rows = store.rows(
        "SELECT * FROM links WHERE site = ? AND url IS NOT NULL AND coalesce(dated, seen_at) >= ?"
        f" AND verdict IN ({', '.join('?' * len(verdicts))}) ORDER BY coalesce(dated, seen_at) DESC",
        [site, to_epoch(since), *verdicts],
    )
    return list(map(_seen, rows))


def forget_addresses(store: Store, site: str, story_id: str) -> None:
    store.execute("UPDATE links SET url = NULL WHERE site = ? AND url IS NOT NULL AND story_id = ?", [site, story_id])


def note_emitted(store: Store, story_id: str) -> bool:
    """False if this connection's run has emitted the story before. A table, so that memory does not grow with it."""
    store.execute("CREATE TEMP TABLE IF NOT EXISTS emitted (id TEXT PRIMARY KEY) WITHOUT ROWID")
    return store.execute("INSERT OR IGNORE INTO temp.emitted VALUES (?)", [story_id]).rowcount > 0
