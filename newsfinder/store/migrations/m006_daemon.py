"""The daemon's schedule, and its last sign of life. Times are Unix seconds."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.execute("""
        CREATE TABLE schedule (
            job TEXT PRIMARY KEY, due_at REAL, covered_from REAL NOT NULL, covered_to REAL NOT NULL, polled_at REAL,
            failures INTEGER NOT NULL
        ) WITHOUT ROWID""")
    db.execute("""
        CREATE TABLE heartbeat (
            id INTEGER PRIMARY KEY CHECK (id = 1), at REAL NOT NULL, pid INTEGER NOT NULL, stations INTEGER NOT NULL,
            failing INTEGER NOT NULL, late INTEGER NOT NULL
        )""")
