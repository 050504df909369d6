"""Events, and the morning digest. A group of copies with no row in event_groups is an event of its own."""

from sqlite_utils import Database

_STATEMENTS = """
CREATE TABLE event_groups (story TEXT PRIMARY KEY, event TEXT NOT NULL, editor TEXT) WITHOUT ROWID;
CREATE INDEX event_groups_by_event ON event_groups (event);
CREATE TABLE event_aliases (old TEXT PRIMARY KEY, event TEXT NOT NULL) WITHOUT ROWID;
CREATE INDEX event_aliases_by_event ON event_aliases (event);
CREATE TABLE event_profiles (seq INTEGER PRIMARY KEY, profile TEXT NOT NULL);
CREATE TABLE event_terms (
    period INTEGER NOT NULL, term INTEGER NOT NULL, seq INTEGER NOT NULL, PRIMARY KEY (period, term, seq)
) WITHOUT ROWID;
ALTER TABLE announcements ADD COLUMN digest TEXT;
ALTER TABLE announcements ADD COLUMN digest_day TEXT
"""


def apply(db: Database) -> None:
    for statement in _STATEMENTS.split(";"):
        db.execute(statement.strip())
