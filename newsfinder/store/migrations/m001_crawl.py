"""What crawls remember: sites, their sources, robots.txt files and the verdict on each link. Times are Unix seconds."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.execute("""
        CREATE TABLE sites (
            key TEXT PRIMARY KEY, home TEXT, same_as TEXT, status TEXT NOT NULL DEFAULT 'new', reason TEXT,
            failures INTEGER NOT NULL DEFAULT 0, retry_at REAL, platform TEXT,
            needs_browser INTEGER NOT NULL DEFAULT 0, home_needs_browser INTEGER NOT NULL DEFAULT 0,
            pages_refused_at REAL, discovered_at REAL, visited_at REAL,
            last_story_at REAL, covered_from REAL, covered_to REAL, covered_for TEXT
        )""")
    db.execute("""
        CREATE TABLE sources (
            site TEXT NOT NULL, url TEXT NOT NULL, kind TEXT NOT NULL, by_user INTEGER NOT NULL DEFAULT 0, parent TEXT,
            needed INTEGER NOT NULL DEFAULT 0, covers INTEGER NOT NULL DEFAULT 0, etag TEXT, last_modified TEXT,
            read_at REAL, fully_read_at REAL, newest REAL, pace REAL, failures INTEGER NOT NULL DEFAULT 0,
            PRIMARY KEY (site, url)
        )""")
    db.execute("CREATE TABLE robots (origin TEXT PRIMARY KEY, body TEXT NOT NULL, fetched_at REAL NOT NULL)")
    db.execute("CREATE TABLE holds (budget TEXT PRIMARY KEY, until REAL NOT NULL)")
    db.execute("""
        CREATE TABLE links (
            key TEXT PRIMARY KEY, site TEXT NOT NULL, verdict TEXT NOT NULL, story_id TEXT, dated REAL, stamp TEXT,
            tries INTEGER NOT NULL DEFAULT 0, seen_at REAL NOT NULL
        ) WITHOUT ROWID""")
    db.execute("CREATE INDEX links_by_site ON links (site)")
