"""What editors have decided, kept apart from what crawls write. Times are Unix seconds."""

from sqlite_utils import Database

_STATEMENTS = """
CREATE TABLE station_edits (
    key TEXT PRIMARY KEY, name TEXT, url TEXT, city TEXT, state TEXT, latitude REAL, longitude REAL, crawler TEXT
) WITHOUT ROWID;
CREATE TABLE story_edits (id TEXT PRIMARY KEY, title TEXT NOT NULL, summary TEXT) WITHOUT ROWID;
CREATE TABLE retries (key TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE removed_publishers (key TEXT PRIMARY KEY, publisher TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE former_owners (
    publisher TEXT NOT NULL, noun TEXT NOT NULL, ref INTEGER NOT NULL, PRIMARY KEY (publisher, noun, ref)
) WITHOUT ROWID;
CREATE TABLE screened_publishers (publisher INTEGER PRIMARY KEY, policy TEXT NOT NULL);
CREATE TABLE suppressed_groups (story TEXT PRIMARY KEY, user TEXT NOT NULL) WITHOUT ROWID;

INSERT INTO station_edits (key, name)
    SELECT key, name FROM publishers p WHERE name != key AND name IN (
        SELECT name FROM listings WHERE key = p.key AND layer = 0
        EXCEPT SELECT name FROM listings WHERE key = p.key AND layer != 0
    );
INSERT INTO station_edits (key, crawler)
    SELECT key, iif(key IN (SELECT key FROM listings), 'local', 'rss') FROM publishers
    WHERE latitude IS NULL
        AND key IN (SELECT key FROM listings WHERE layer = 0 UNION SELECT site FROM sources WHERE by_user)
    ON CONFLICT DO UPDATE SET crawler = excluded.crawler;
INSERT INTO screened_publishers
    SELECT p.id, max(f.policy) FROM publishers p JOIN feeds f ON f.publisher = p.id
    GROUP BY p.id HAVING count(*) = sum(f.policy IN ('SUGGEST', 'IGNORE'))
"""


def apply(db: Database) -> None:
    for statement in _STATEMENTS.split(";"):
        db.execute(statement.strip())
