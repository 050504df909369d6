"""Stories, and what the newsroom knows of them. Times are Unix seconds."""

from sqlite_utils import Database

_STATEMENTS = """
CREATE TABLE counters (name TEXT PRIMARY KEY, value INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE spots (
    id INTEGER PRIMARY KEY, latitude REAL NOT NULL, longitude REAL NOT NULL, name TEXT NOT NULL,
    UNIQUE (latitude, longitude, name)
);

CREATE TABLE publishers (
    id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, slug TEXT NOT NULL UNIQUE, name TEXT NOT NULL,
    url TEXT NOT NULL, city TEXT, state TEXT, latitude REAL, longitude REAL, policy TEXT NOT NULL DEFAULT 'ACCEPT',
    added_at REAL NOT NULL
);

CREATE TABLE feeds (
    id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, url TEXT NOT NULL, slug TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL, publisher INTEGER, policy TEXT, added_at REAL NOT NULL
);

CREATE TABLE stories (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, publisher INTEGER, feed INTEGER,
    status TEXT NOT NULL, listed REAL NOT NULL, story TEXT NOT NULL, spot INTEGER, kind TEXT NOT NULL,
    syndicated INTEGER NOT NULL, published REAL, published_end REAL, published_offset INTEGER,
    stored_at REAL NOT NULL, accepted_seq INTEGER, accepted_at REAL, accepted_by TEXT, reasons TEXT,
    host TEXT NOT NULL, digest INTEGER, picture INTEGER,
    own_spot INTEGER, own_spot_reason TEXT, hand_spot INTEGER, hand_spot_by TEXT,
    url TEXT NOT NULL, title TEXT, summary TEXT, authors TEXT, categories TEXT, image TEXT, language TEXT,
    modified TEXT, fetched TEXT, date_source TEXT, date_precision TEXT, paywalled INTEGER NOT NULL,
    partial INTEGER NOT NULL, found_by TEXT, rank REAL, page_title TEXT, feed_title TEXT, html_path TEXT
);
CREATE INDEX stories_by_seq ON stories (seq, status, publisher, spot, listed, story);
CREATE INDEX stories_by_listed ON stories (listed, seq, status, publisher, spot, story);
CREATE INDEX stories_by_publisher ON stories (publisher, listed, seq, status, spot, story);
CREATE INDEX stories_by_spot ON stories (spot, listed, seq, status, publisher, story) WHERE spot IS NOT NULL;
CREATE INDEX stories_by_feed ON stories (feed, listed) WHERE feed IS NOT NULL;
CREATE INDEX stories_by_status ON stories (status, listed) WHERE status != 'accepted';
CREATE INDEX stories_by_published ON stories (published, publisher, digest);
CREATE INDEX stories_by_group ON stories (story, status, publisher);
CREATE INDEX stories_by_acceptance ON stories (accepted_seq) WHERE accepted_seq IS NOT NULL;
CREATE INDEX stories_by_accepted_at ON stories (accepted_at) WHERE accepted_at IS NOT NULL;

CREATE TABLE story_texts (seq INTEGER PRIMARY KEY, text TEXT NOT NULL);
CREATE VIEW story_contents AS SELECT seq, title, summary, text FROM stories LEFT JOIN story_texts USING (seq);
CREATE VIRTUAL TABLE story_words USING fts5 (
    title, summary, text, content = story_contents, content_rowid = seq, columnsize = 0,
    tokenize = 'porter unicode61 remove_diacritics 2'
);

CREATE TABLE sentences (hash INTEGER PRIMARY KEY, seq INTEGER NOT NULL);

CREATE TABLE pictures (
    id INTEGER PRIMARY KEY, publisher INTEGER NOT NULL, key TEXT NOT NULL, story TEXT NOT NULL, title TEXT,
    uses INTEGER NOT NULL DEFAULT 1, stock INTEGER NOT NULL DEFAULT 0, UNIQUE (publisher, key)
);

CREATE TABLE suppressions (
    id TEXT NOT NULL, url_key TEXT PRIMARY KEY, url TEXT NOT NULL, user TEXT NOT NULL, at REAL NOT NULL
) WITHOUT ROWID;
CREATE INDEX suppressions_by_id ON suppressions (id);

CREATE TABLE tags (
    slug TEXT PRIMARY KEY, name TEXT NOT NULL, parent TEXT, hints TEXT NOT NULL, spot INTEGER, description TEXT
) WITHOUT ROWID;

CREATE TABLE taggings (
    noun TEXT NOT NULL, ref INTEGER NOT NULL, tag TEXT NOT NULL, user TEXT NOT NULL, reason TEXT,
    PRIMARY KEY (noun, ref, tag, user)
) WITHOUT ROWID;

CREATE TABLE index_tags (
    tag TEXT NOT NULL, listed REAL NOT NULL, seq INTEGER NOT NULL, PRIMARY KEY (tag, listed, seq)
) WITHOUT ROWID;
CREATE INDEX index_tags_by_story ON index_tags (seq)
"""


def apply(db: Database) -> None:
    for statement in _STATEMENTS.split(";"):
        db.execute(statement.strip())
