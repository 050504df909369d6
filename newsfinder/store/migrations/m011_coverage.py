"""Which times each station's stories are known to be complete for, and what is needed to look at a link again."""

from sqlite_utils import Database

from newsfinder.urls import site_key

_COLUMNS = {
    "sites": (
        *("asked_from REAL", "asked_to REAL", "known_from REAL", "known_to REAL"),
        *("failing_since REAL", "moved_from TEXT", "redirected_to TEXT"),
    ),
    "sources": ("problem TEXT", "oldest REAL", "needs_pages INTEGER NOT NULL DEFAULT 0"),
    "links": ("url TEXT", "guid TEXT", "listed_by TEXT", "etag TEXT", "last_modified TEXT"),
}


def apply(db: Database) -> None:
    for table, columns in _COLUMNS.items():
        for column in columns:
            db.execute(f"ALTER TABLE {table} ADD COLUMN {column}")
    db.execute("CREATE INDEX links_to_revisit ON links (site, coalesce(dated, seen_at)) WHERE url IS NOT NULL")
    db.execute("CREATE TABLE coverage (site TEXT NOT NULL, start REAL NOT NULL, end REAL NOT NULL)")
    db.execute("CREATE INDEX coverage_by_site ON coverage (site, start)")
    for key, home in db.execute("SELECT key, home FROM sites WHERE home IS NOT NULL").fetchall():
        if site_key(home) != key:
            db.execute("UPDATE sites SET moved_from = ? WHERE key = ?", [f"https://{key}", key])
