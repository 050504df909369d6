"""The directory of stations, and the geocoder's answers. Times are Unix seconds."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    # A row for each point of a station in each layer: 0 is the user's, 1 the shipped file, 2 the public lists.
    db.execute("""
        CREATE TABLE listings (
            layer INTEGER NOT NULL, key TEXT NOT NULL, url TEXT NOT NULL, name TEXT NOT NULL, parent TEXT, kind TEXT,
            city TEXT, state TEXT, latitude REAL, longitude REAL, timezone TEXT
        )""")
    db.execute("CREATE INDEX listings_by_key ON listings (key, layer)")
    db.execute("CREATE INDEX listings_by_point ON listings (latitude, longitude)")
    db.execute("CREATE TABLE removed_stations (key TEXT PRIMARY KEY)")
    db.execute("""
        CREATE TABLE layers (
            layer INTEGER PRIMARY KEY, version TEXT NOT NULL, failures INTEGER NOT NULL DEFAULT 0, retry_at REAL
        )""")
    db.execute("CREATE TABLE geocodes (query TEXT PRIMARY KEY, places TEXT NOT NULL, asked_at REAL NOT NULL)")
