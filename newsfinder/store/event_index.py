"""What finds the stories that may tell of the same happening. Each look-up is by key, however large the store."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import fields
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from newsfinder.newsroom.rules.event_profiles import Habits, Profile
from newsfinder.newsroom.rules.records import Publisher
from newsfinder.store.database import Store

PERIOD_SECONDS = 7 * 86_400  # a story is sought in its own period and in the two beside it
TERMS = 10  # under which a story is filed
TERMS_IN_STATE = 5  # and again with its station's state, since "fire" is in the nation's news every minute
LATEST = 8  # stories that are read for each term and period
CANDIDATES = 16

_FIELDS = [field.name for field in fields(Profile)]


class Member(NamedTuple):
    seq: int
    group: str
    edited: bool


@lru_cache(maxsize=1_000)
def _parsed(text: str) -> Profile:
    return Profile(*json.loads(text))


def _keys(profile: Profile, state: str | None) -> str:
    terms = list(profile.terms)
    keys = [*terms[:TERMS], *(f"{state} {term}" for term in terms[:TERMS_IN_STATE])]
    return json.dumps([crc32(key.encode(errors="replace")) - 2**31 for key in keys])


def has(store: Store, group: str) -> bool:
    return store.row("SELECT 1 FROM event_profiles WHERE story = ?", [group]) is not None


def of_story(store: Store, seq: int) -> tuple[str, Profile] | tuple[None, None]:
    """The group of copies that it stands for, and its profile."""
    row = store.row("SELECT story, profile FROM event_profiles WHERE seq = ?", [seq])
    return (row[0], _parsed(row[1])) if row else (None, None)


def save(store: Store, seq: int, group: str, profile: Profile, state: str | None) -> Profile:
    """Gives the profile as later look-ups will."""
    text = json.dumps([getattr(profile, name) for name in _FIELDS], separators=(",", ":"))
    store.execute("REPLACE INTO event_profiles VALUES (?, ?, ?)", [seq, group, text])
    store.execute(
        "INSERT OR IGNORE INTO event_terms SELECT ?, value, ? FROM json_each(?)",
        [profile.time // PERIOD_SECONDS, seq, _keys(profile, state)],
    )
    return _parsed(text)


def sharing(store: Store, seq: int, profile: Profile, state: str | None) -> Iterator[tuple[str, Profile]]:
    """The event and the profile of the other stories of those days that share most of the terms."""
    period = int(profile.time // PERIOD_SECONDS)
    rows = store.rows(
        f"""SELECT coalesce(g.event, p.story), p.profile FROM (
                SELECT t.seq FROM json_each(:periods) period CROSS JOIN json_each(:keys) key CROSS JOIN event_terms t
                WHERE t.period = period.value AND t.term = key.value AND t.seq != :seq AND t.seq >= coalesce((
                    SELECT seq FROM event_terms WHERE event_terms.period = period.value AND term = key.value
                    ORDER BY seq DESC LIMIT 1 OFFSET {LATEST}
                ), 0)
                GROUP BY t.seq HAVING count(*) > 1 ORDER BY count(*) DESC, t.seq DESC LIMIT {CANDIDATES}
            ) CROSS JOIN event_profiles p USING (seq) LEFT JOIN event_groups g ON g.story = p.story""",
        {"periods": json.dumps([period - 1, period, period + 1]), "keys": _keys(profile, state), "seq": seq},
    )
    return ((event, _parsed(text)) for event, text in rows)


def members(store: Store, event: str) -> list[Member]:
    """The stories that stand for the event's groups of copies, in the order in which they were stored."""
    rows = store.rows(
        """SELECT seq, story, editor IS NOT NULL FROM event_groups CROSS JOIN event_profiles USING (story)
           WHERE event = ?1
           UNION ALL SELECT seq, story, 0 FROM event_profiles
           WHERE story = ?1 AND NOT EXISTS (SELECT 1 FROM event_groups WHERE story = ?1)""",
        [event],
    )
    return sorted(Member(*row) for row in rows)


def profiles(store: Store, wanted: Sequence[Member]) -> dict[str, Profile]:
    """By group."""
    sql = "SELECT story, profile FROM json_each(?) CROSS JOIN event_profiles ON seq = value"
    return {group: _parsed(text) for group, text in store.rows(sql, [json.dumps([member.seq for member in wanted])])}


def habits(store: Store, publisher: Publisher | None) -> Habits:
    row = publisher and store.row("SELECT stories, counts FROM station_terms WHERE publisher = ?", [publisher.id])
    return Habits(row[0], json.loads(row[1])) if row else Habits()


def save_habits(store: Store, publisher: Publisher | None, found: Habits) -> None:
    if publisher:
        counts = json.dumps(found.counts, separators=(",", ":"))
        store.execute("REPLACE INTO station_terms VALUES (?, ?, ?)", [publisher.id, found.stories, counts])
