"""The web app's accounts, who is logged in, and the key that signs its cookies."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.execute("""
        CREATE TABLE editors (
            name TEXT PRIMARY KEY COLLATE NOCASE, password_hash TEXT NOT NULL, created_at REAL NOT NULL
        )""")
    db.execute("""
        CREATE TABLE editor_sessions (
            token_hash TEXT PRIMARY KEY, editor TEXT NOT NULL REFERENCES editors ON DELETE CASCADE,
            expires_at REAL NOT NULL
        )""")
    db.execute("CREATE TABLE cookie_key (id INTEGER PRIMARY KEY CHECK (id = 1), secret TEXT NOT NULL)")
