"""What a coverage report counts: sets of story numbers, read from indexes alone, and a short row for each story."""

import json
from collections.abc import Collection, Iterator
from datetime import datetime

from newsfinder.newsroom.rules.originality import StoryRow
from newsfinder.store import events, story_places
from newsfinder.store.database import Store, to_epoch

_LISTED = "(SELECT value FROM json_each(?))"
_ROWS = f"""
    SELECT s.seq, s.id, s.publisher, s.story, s.title, {story_places.SCOPE}, s.syndicated, s.partial,
        s.published, s.published_end, coalesce(s.published_offset, 0)
    FROM stories s NOT INDEXED WHERE s.status != 'suppressed'"""
_EVENTS = "SELECT json_group_object(story, event) FROM event_groups"
_SCAN_FROM = 0.2  # of the store: for more stories than that, reading all is quicker than looking each event up
_OPENING_CHARS = 120


def _numbers(store: Store, source: str, *parameters: object) -> set[int]:
    """One JSON array is read several times faster than a row for each."""
    return set(json.loads(store.execute(f"SELECT json_group_array(seq) FROM {source}", parameters).fetchone()[0]))


def _json(values: Collection[int] | Collection[str]) -> str:
    return json.dumps(sorted(values))


def of_publishers(store: Store, ids: Collection[int]) -> set[int]:
    return _numbers(store, f"stories INDEXED BY stories_by_publisher WHERE publisher IN {_LISTED}", _json(ids))


def about(store: Store, area_keys: Collection[str]) -> set[int]:
    return _numbers(store, f"index_areas WHERE area IN {_LISTED}", _json(area_keys))


def about_parts(store: Store, area_key: str) -> set[int]:
    """About any place inside the area."""
    return _numbers(store, "index_areas WHERE area > ? AND area < ?", f"{area_key}/", f"{area_key}0")  # 0 follows /


def tagged(store: Store, slugs: Collection[str]) -> set[int]:
    return _numbers(store, f"index_tags WHERE tag IN {_LISTED}", _json(slugs))


def published_around(store: Store, since: datetime | None, until: datetime | None) -> set[int]:
    """With a margin of two days, for time zones and for dates without a time."""
    between = "published > coalesce(? - 172800, -1e18) AND published < coalesce(? + 172800, 1e18)"
    return _numbers(store, f"stories INDEXED BY stories_by_published WHERE {between}", to_epoch(since), to_epoch(until))


def undated(store: Store) -> set[int]:
    return _numbers(store, "stories INDEXED BY stories_by_published WHERE published IS NULL")


def unwanted(store: Store, numbers: Collection[int], kinds: Collection[str] | None) -> set[int]:
    """The suppressed stories, and those of `numbers` that are of none of the kinds."""
    found = _numbers(store, "stories INDEXED BY stories_by_status WHERE status != 'accepted' AND status = 'suppressed'")
    if kinds is not None:
        found |= _numbers(
            store, f"stories WHERE seq IN {_LISTED} AND kind NOT IN {_LISTED}", _json(numbers), _json(kinds)
        )
    return found


def with_their_events(store: Store, numbers: Collection[int]) -> Iterator[StoryRow]:
    """Those stories and all others of their events, and perhaps more. None is suppressed."""
    stored = store.execute("SELECT coalesce(max(seq), 0) FROM stories").fetchone()[0]
    if len(numbers) > _SCAN_FROM * stored:
        grouped, rows = store.execute(_EVENTS), store.rows(_ROWS)
    else:
        sql = f"SELECT DISTINCT {events.EVENT} FROM stories s WHERE seq IN {_LISTED}"
        groups = _json(events.groups(store, [row[0] for row in store.rows(sql, [_json(numbers)])]))
        wanted = _numbers(store, f"stories INDEXED BY stories_by_group WHERE story IN {_LISTED}", groups)
        grouped = store.execute(f"{_EVENTS} WHERE story IN {_LISTED}", [groups])
        rows = store.rows(f"{_ROWS} AND seq IN {_LISTED}", [_json(wanted)])
    event_of = json.loads(grouped.fetchone()[0])  # a join would take as long as all the rest
    for seq, id, publisher, group, title, scope, syndicated, partial, start, end, offset in rows:
        event = event_of.get(group, group)
        yield StoryRow(seq, id, publisher, group, event, title, scope, syndicated, partial, start, end, offset)


def credits(store: Store, numbers: Collection[int]) -> Iterator[tuple[int, list[str], str]]:
    """Each story's number, its authors, and as much of its text as holds a dateline."""
    opening = f"substr(coalesce((SELECT text FROM story_texts WHERE seq = s.seq), summary, ''), 1, {_OPENING_CHARS})"
    sql = f"SELECT seq, authors, {opening} FROM stories s WHERE seq IN {_LISTED}"
    for seq, authors, text in store.rows(sql, [_json(numbers)]):
        yield seq, json.loads(authors) if authors else [], text
