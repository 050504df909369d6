"""The stored stories that still need their places and event, and the view that other programs read.

docs/analysis.md promises the view's columns, so a migration that changes a table under it must create it again.
"""

from sqlite_utils import Database

_ARTICLES = """
CREATE VIEW articles AS SELECT
    s.id, s.url, s.title, s.summary, (SELECT text FROM story_texts WHERE seq = s.seq) AS text,
    coalesce(s.authors, '[]') AS authors,
    iif((SELECT stock FROM pictures WHERE id = s.picture), NULL, s.image) AS image, s.language,
    strftime('%Y-%m-%dT%H:%M:%S', CAST(s.published AS INTEGER) + s.published_offset, 'unixepoch')
        || iif(s.published_offset < 0, '-', '+') || strftime('%H:%M', abs(s.published_offset), 'unixepoch')
        AS published,
    substr(s.modified, 1, 19) || substr(s.modified, -6) AS modified,
    substr(s.fetched, 1, 19) || substr(s.fetched, -6) AS fetched,
    s.date_source, s.date_precision, s.kind, s.paywalled, s.partial, s.syndicated,
    p.name AS station, p.url AS station_url, p.city, p.state, s.found_by, s.rank, s.story,
    (SELECT json_group_array(tag) FROM (SELECT tag FROM index_tags WHERE seq = s.seq ORDER BY tag)) AS tags,
    nullif(spots.name, '') AS place, spots.latitude, spots.longitude,
    coalesce(s.categories, '[]') AS categories,
    (SELECT strftime('%Y-%m-%dT%H:%M:%S+00:00', at, 'unixepoch') FROM removals WHERE seq = s.seq) AS removed,
    (SELECT json_group_array(json_set(n.fields, '$.focus', json(iif(j.value > 0, 'true', 'false'))))
        FROM story_places l CROSS JOIN json_each(l.places) j CROSS JOIN named_places n
        WHERE l.seq = s.seq AND n.id = abs(j.value)) AS places,
    (SELECT scope FROM story_places WHERE seq = s.seq) AS scope,
    coalesce((SELECT event FROM event_groups WHERE story = s.story), s.story) AS event
FROM stories s LEFT JOIN publishers p ON p.id = s.publisher LEFT JOIN spots ON spots.id = s.spot
WHERE s.status != 'suppressed'
"""


def apply(db: Database) -> None:
    db.execute("CREATE TABLE upgrade_queue (listed REAL, seq INTEGER, PRIMARY KEY (listed, seq)) WITHOUT ROWID")
    db.execute("INSERT INTO upgrade_queue SELECT listed, seq FROM stories ORDER BY listed, seq")
    db.execute(_ARTICLES.strip())
