"""The watchlist, announcements, and what each `export --since-last` has given. Times are Unix seconds, lists JSON."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.execute("""
        CREATE TABLE watchlist (
            id INTEGER PRIMARY KEY AUTOINCREMENT, url TEXT NOT NULL UNIQUE, title TEXT, page_title TEXT,
            every REAL, selector TEXT, added_at REAL NOT NULL, due_at REAL NOT NULL, checked_at REAL, changed_at REAL,
            problem TEXT, failures INTEGER NOT NULL DEFAULT 0, snapshot TEXT
        )""")
    db.execute("""
        CREATE TABLE watch_changes (
            page INTEGER NOT NULL REFERENCES watchlist ON DELETE CASCADE, at REAL NOT NULL,
            lines TEXT NOT NULL, links TEXT NOT NULL, removed TEXT NOT NULL
        )""")
    db.execute("CREATE INDEX watch_changes_by_page ON watch_changes (page, at)")
    db.execute("CREATE TABLE deliveries (name TEXT PRIMARY KEY, given BLOB NOT NULL, pending BLOB, draft TEXT)")
    db.execute("""
        CREATE TABLE announcements (
            id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE COLLATE NOCASE, target TEXT NOT NULL,
            shown_target TEXT NOT NULL, query TEXT NOT NULL, description TEXT NOT NULL, per_hour INTEGER NOT NULL,
            paused INTEGER NOT NULL DEFAULT 0, since REAL NOT NULL, accepted_after INTEGER NOT NULL,
            failures INTEGER NOT NULL DEFAULT 0, retry_at REAL, error TEXT
        )""")
    db.execute("""
        CREATE TABLE posts (
            announcement INTEGER NOT NULL REFERENCES announcements ON DELETE CASCADE, story_id TEXT NOT NULL,
            posted_at REAL, refusals INTEGER NOT NULL DEFAULT 0,
            PRIMARY KEY (announcement, story_id)
        ) WITHOUT ROWID""")
    db.execute("CREATE INDEX posts_by_time ON posts (announcement, posted_at)")
