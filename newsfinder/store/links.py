"""The verdict on each link that a crawl has met, by its key (urls.url_key)."""

from datetime import UTC, datetime

from newsfinder.crawl.decisions.novelty import Seen, Verdict
from newsfinder.store.database import Store, from_epoch, to_epoch


def get(store: Store, key: str) -> Seen | None:
    if not (row := store.row("SELECT * FROM links WHERE key = ?", [key])):
        return None
    seen_at = datetime.fromtimestamp(row["seen_at"], UTC)
    return Seen(Verdict(row["verdict"]), seen_at, row["story_id"], from_epoch(row["dated"]), row["stamp"], row["tries"])


def put(store: Store, site: str, key: str, seen: Seen) -> None:
    store.execute(
        "REPLACE INTO links VALUES (?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL, NULL, NULL, NULL)",
        [key, site, seen.verdict, seen.story_id, to_epoch(seen.dated), seen.stamp, seen.tries, to_epoch(seen.seen_at)],
    )


def note_emitted(store: Store, story_id: str) -> bool:
    """False if this connection's run has emitted the story before. A table, so that memory does not grow with it."""
    store.execute("CREATE TEMP TABLE IF NOT EXISTS emitted (id TEXT PRIMARY KEY) WITHOUT ROWID")
    return store.execute("INSERT OR IGNORE INTO temp.emitted VALUES (?)", [story_id]).rowcount > 0
