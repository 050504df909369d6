"""Events, and the morning digest. A group of copies with no row in event_groups is an event of its own.

A store that has the shipped tags gets the new one.
"""

from sqlite_utils import Database

_STATEMENTS = """
CREATE TABLE event_groups (story TEXT PRIMARY KEY, event TEXT NOT NULL, editor TEXT) WITHOUT ROWID;
CREATE INDEX event_groups_by_event ON event_groups (event);
CREATE TABLE event_aliases (old TEXT PRIMARY KEY, event TEXT NOT NULL) WITHOUT ROWID;
CREATE INDEX event_aliases_by_event ON event_aliases (event);
CREATE TABLE event_profiles (seq INTEGER PRIMARY KEY, story TEXT NOT NULL UNIQUE, profile TEXT NOT NULL);
CREATE TABLE station_terms (publisher INTEGER PRIMARY KEY, stories INTEGER NOT NULL, counts TEXT NOT NULL);
CREATE TABLE event_terms (
    period INTEGER NOT NULL, term INTEGER NOT NULL, seq INTEGER NOT NULL, PRIMARY KEY (period, term, seq)
) WITHOUT ROWID;
ALTER TABLE announcements ADD COLUMN digest TEXT;
ALTER TABLE announcements ADD COLUMN digest_day TEXT;
INSERT INTO tags (slug, name, hints, description)
    SELECT 'opinion', 'Opinion', '[]', 'Editorials, columns and letters, where the publisher marks them as such.'
    WHERE EXISTS (SELECT 1 FROM tags WHERE slug = 'government')
    AND 'opinion' NOT IN (SELECT slug FROM tags UNION ALL SELECT slug FROM publishers)
"""


def apply(db: Database) -> None:
    for statement in _STATEMENTS.split(";"):
        db.execute(statement.strip())
