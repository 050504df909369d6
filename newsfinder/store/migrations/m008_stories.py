"""Stories that their site took down or moved, imported lines, and boilerplate. Times are Unix seconds."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    # `at` is NULL once the story is back. `change` is a number from the sequence of `stories`: see store/removals.py.
    db.execute("CREATE TABLE removals (seq INTEGER PRIMARY KEY, at REAL, change INTEGER NOT NULL)")
    db.execute("CREATE TABLE addresses (key TEXT PRIMARY KEY, id TEXT NOT NULL, url TEXT NOT NULL) WITHOUT ROWID")
    db.execute("CREATE INDEX addresses_by_story ON addresses (id)")
    db.execute("ALTER TABLE stories ADD COLUMN text_from_api INTEGER NOT NULL DEFAULT 0")
    db.execute(
        "CREATE TABLE boilerplate (station TEXT, paragraph TEXT, PRIMARY KEY (station, paragraph)) WITHOUT ROWID"
    )
    db.execute("CREATE TABLE imported_lines (digest INTEGER PRIMARY KEY)")
