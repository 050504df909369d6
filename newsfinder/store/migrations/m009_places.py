"""The places that stories name and are about. Stories that are already stored get theirs later, in small steps."""

from sqlite_utils import Database

_STATEMENTS = (
    # `fields` is an item of a story's `places` as JSON, without `focus`.
    "CREATE TABLE named_places (id INTEGER PRIMARY KEY, fields TEXT NOT NULL UNIQUE)",
    # `places` is a JSON list of those ids, negative where the place is not in focus. `own` holds the story's
    # [places, scope] while an editor's geotag overrides them.
    """CREATE TABLE story_places (
        seq INTEGER PRIMARY KEY, scope TEXT, places TEXT NOT NULL, reasons TEXT NOT NULL, own TEXT
    )""",
    # A row for each area in focus, and for each that holds one. `area` is a key such as us/mo/boone-county.
    "CREATE TABLE index_areas (area TEXT, listed REAL, seq INTEGER, PRIMARY KEY (area, listed, seq)) WITHOUT ROWID",
    "CREATE INDEX index_areas_by_story ON index_areas (seq)",
    """CREATE TRIGGER places_follow_listed AFTER UPDATE OF listed ON stories BEGIN
        UPDATE index_areas SET listed = new.listed WHERE seq = new.seq;
    END""",
    """CREATE TRIGGER places_follow_deletion AFTER DELETE ON stories BEGIN
        DELETE FROM index_areas WHERE seq = old.seq;
        DELETE FROM story_places WHERE seq = old.seq;
    END""",
)


def apply(db: Database) -> None:
    for statement in _STATEMENTS:
        db.execute(statement)
