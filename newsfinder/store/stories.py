"""Reading the stored stories."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta, timezone

from newsfinder.geo.distance import miles_between
from newsfinder.items import Article
from newsfinder.newsroom.rules.records import Copy, Entry
from newsfinder.store import counters, events, removals, selection, story_places
from newsfinder.store.database import Store, from_epoch, to_epoch
from newsfinder.store.query import Query
from newsfinder.store.story_rows import FLAGS, PLAIN_FIELDS, prune_text, text_digest

__all__ = [
    "entries",
    "entry",
    "get",
    "last_accepted_seq",
    "last_seq",
    "prune_text",
    "select",
    "stored_since",
    "text",
    "twin",
]

_BATCH = 200
_AS_SELECTED = (*PLAIN_FIELDS, "id", "text", "story", "event", "scope", "station", "station_url", "city", "state")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_ENTRIES = f"""
    SELECT s.*, {{text}} AS text, {removals.REMOVED_AT} AS removed, {events.EVENT} AS event,
        {story_places.PLACES} AS places, {story_places.SCOPE} AS scope,
        p.name AS station, p.url AS station_url, p.city, p.state, p.slug AS publisher_slug,
        p.latitude AS station_latitude, p.longitude AS station_longitude, f.slug AS feed_slug, pictures.stock,
        spots.name AS place, spots.latitude, spots.longitude,
        (SELECT group_concat(tag, ' ') FROM index_tags WHERE seq = s.seq) AS tags
    FROM json_each(?) wanted CROSS JOIN stories s ON s.seq = wanted.value
    LEFT JOIN publishers p ON p.id = s.publisher LEFT JOIN feeds f ON f.id = s.feed
    LEFT JOIN pictures ON pictures.id = s.picture LEFT JOIN spots ON spots.id = s.spot"""


def select(store: Store, query: Query, *, without: Collection[str] = ()) -> Iterator[Article]:
    """`without`: the ids of stories that need not be read."""
    numbers = selection.numbers(store, query)
    if without:
        sql = "SELECT seq FROM json_each(?) unwanted CROSS JOIN stories s ON s.id = unwanted.value"
        unwanted = {row[0] for row in store.rows(sql, [json.dumps(list(without))])}
        numbers = [seq for seq in numbers if seq not in unwanted]
    yield from (found.article for found in numbered(store, numbers, query))


def entries(store: Store, query: Query) -> Iterator[Entry]:
    """Streams, and leaves the caller free to write between one story and the next."""
    yield from numbered(store, selection.numbers(store, query), query)


def numbered(store: Store, numbers: Sequence[int], query: Query) -> Iterator[Entry]:
    sql = _ENTRIES.format(text="(SELECT text FROM story_texts WHERE seq = s.seq)" if query.with_text else "NULL")
    for start in range(0, len(numbers), _BATCH):
        batch = list(numbers[start : start + _BATCH])
        rows = {row["seq"]: row for row in store.rows(sql, [json.dumps(batch)])}
        yield from (_entry(rows[seq], query) for seq in batch if seq in rows)


def entry(store: Store, id: str) -> Entry | None:
    """Also of a suppressed story."""
    row = store.row("SELECT seq FROM stories WHERE id = ?", [id])
    return next(numbered(store, [row[0]], Query()), None) if row else None


def get(store: Store, id: str) -> Article | None:
    found = entry(store, id)
    return found.article if found and found.status != "suppressed" else None


def text(store: Store, id: str) -> str | None:
    row = store.row("SELECT text FROM stories JOIN story_texts USING (seq) WHERE id = ?", [id])
    return str(row[0]) if row else None


def events_of(store: Store, ids: Iterable[str]) -> dict[str, str]:
    """The event of each of these stories that is not removed."""
    sql = f"""SELECT s.id, {events.EVENT} FROM json_each(?) wanted CROSS JOIN stories s ON s.id = wanted.value
              WHERE {removals.NOT_REMOVED}"""
    return {row[0]: row[1] for row in store.rows(sql, [json.dumps(list(ids))])}


def stored_since(store: Store, station_key: str, since: datetime) -> list[Article]:
    """A station's stories from that date on, newest first, without their text. The removed ones are among them."""
    query = Query(station_keys=[station_key], listed_since=since, include_removed=True, with_text=False)
    return list(select(store, query))


def last_seq(store: Store) -> int:
    row = store.row("SELECT seq FROM sqlite_sequence WHERE name = 'stories'")
    return int(row[0]) if row else 0


def last_accepted_seq(store: Store) -> int:
    return counters.value(store, "accepted")


def twin(store: Store, station_key: str, article: Article, other_than: str | None = None) -> str | None:
    """The id of that station's story with the same text and date under another address."""
    row = store.row(
        """SELECT id FROM stories INDEXED BY stories_by_published
           WHERE published IS ? AND publisher = (SELECT id FROM publishers WHERE key = ?) AND digest = ? AND id IS NOT ?
           AND (title IS ? OR NOT (partial OR ?))""",  # all of a paywall's teasers may read alike
        [
            to_epoch(article.published),
            station_key,
            text_digest(article.text),
            other_than or article.id,
            article.title,
            article.partial,
        ],
    )
    return str(row[0]) if row else None


def copies(store: Store, groups: Collection[str], query: Query) -> dict[str, list[Copy]]:
    """The accepted stories of each group, nearest first."""
    rows = store.rows(
        f"""SELECT s.story, s.id, s.url, p.name, p.slug, p.latitude, p.longitude
           FROM stories s INDEXED BY stories_by_group JOIN publishers p ON p.id = s.publisher
           WHERE s.story IN (SELECT value FROM json_each(?)) AND s.status = 'accepted' AND {removals.NOT_REMOVED}
           ORDER BY s.seq""",
        [json.dumps(list(groups))],
    )
    found = defaultdict(list)
    for group, id, url, name, slug, latitude, longitude in rows:
        found[group].append(Copy(id, url, name, slug, _miles(query, latitude, longitude)))
    for group in found.values():
        group.sort(key=lambda copy: (copy.distance_miles is None, copy.distance_miles))
    return found


def _miles(query: Query, latitude: float | None, longitude: float | None) -> float | None:
    if query.centre is None or latitude is None or longitude is None:
        return None
    return round(miles_between(*query.centre, latitude, longitude), 1)


def _moment(seconds: float, offset: int = 0) -> datetime:
    return (_EPOCH + timedelta(seconds=seconds + offset)).replace(tzinfo=timezone(timedelta(seconds=offset)))


def _entry(found: sqlite3.Row, query: Query) -> Entry:
    row = dict(zip(found.keys(), found, strict=True))  # a Row compares each name with all its columns
    article = Article(
        **{name: row[name] for name in _AS_SELECTED},
        **{name: bool(row[name]) for name in FLAGS},  # type: ignore[arg-type]
        authors=json.loads(row["authors"] or "[]"),
        categories=json.loads(row["categories"] or "[]"),
        places=json.loads(row["places"]),
        published=None if row["published"] is None else _moment(row["published"], row["published_offset"]),
        modified=row["modified"] and datetime.fromisoformat(row["modified"]),
        fetched=row["fetched"] and datetime.fromisoformat(row["fetched"]),
        removed=from_epoch(row["removed"]),
        distance_miles=_miles(query, row["station_latitude"], row["station_longitude"]),
        tags=sorted((row["tags"] or "").split()),
        place=row["place"] or None,
        latitude=row["latitude"],
        longitude=row["longitude"],
    )
    if row["stock"]:
        article.image = None
    return Entry(
        article,
        row["seq"],
        row["status"],
        tuple((row["reasons"] or "").splitlines()),
        _moment(row["listed"]),
        _moment(row["stored_at"]),
        from_epoch(row["accepted_at"]),
        row["accepted_by"],
        row["accepted_seq"],
        row["publisher_slug"],
        row["feed_slug"],
    )
