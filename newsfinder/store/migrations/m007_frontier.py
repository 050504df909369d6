"""Where each recursive crawl stands: the links that it has met, and what each part of the site has cost it."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.execute("""
        CREATE TABLE walks (
            id INTEGER PRIMARY KEY, site TEXT NOT NULL, asked_for TEXT NOT NULL, started_at REAL NOT NULL,
            ended_before INTEGER NOT NULL DEFAULT 0, UNIQUE (site, asked_for)
        )""")
    db.execute("""
        CREATE TABLE frontier (
            id INTEGER PRIMARY KEY, walk INTEGER NOT NULL, key TEXT NOT NULL, state TEXT NOT NULL,
            url TEXT, turn INTEGER, text TEXT, via TEXT, lane TEXT, tolerance INTEGER, vouched INTEGER,
            depth INTEGER, UNIQUE (walk, key)
        )""")
    db.execute("CREATE INDEX frontier_in_turn ON frontier (walk, turn) WHERE state = 'waiting'")
    db.execute("CREATE INDEX frontier_parked ON frontier (walk, lane) WHERE state = 'parked'")
    db.execute("""
        CREATE TABLE trails (
            walk INTEGER NOT NULL, name TEXT NOT NULL, in_vain REAL NOT NULL, PRIMARY KEY (walk, name)
        ) WITHOUT ROWID""")
