"""Saved queries that are posted somewhere, and what each has posted."""

import json
import sqlite3
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Any

from newsfinder.errors import InputError, did_you_mean
from newsfinder.items import Article
from newsfinder.newsroom.rules import announcing
from newsfinder.store import stories
from newsfinder.store.database import Store, from_epoch, to_epoch


@dataclass(frozen=True, slots=True)
class Announcement:
    id: int
    name: str
    target: str = field(repr=False)  # holds tokens
    shown_target: str
    query: dict[str, Any]  # fields of a Query
    description: str
    per_hour: int
    paused: bool
    since: datetime  # stories published earlier are old
    accepted_after: int  # and so are those up to this Entry.accepted_seq
    failures: int  # in a row
    retry_at: datetime | None
    error: str | None
    posted: int
    last_post_at: datetime | None
    digest: dict[str, Any] | None  # its "hour" and "audience", if it posts a daily digest and not each story
    digest_day: str | None  # the last local day that has had its digest

    @property
    def pace(self) -> str:
        if self.digest:
            return f"each day at {self.digest['hour']}, {self.digest['audience']['zone']} time"
        return f"at most {self.per_hour} an hour"


def every(store: Store) -> list[Announcement]:
    rows = store.rows(
        """SELECT a.*, count(posted_at) AS posted, max(posted_at) AS last_post_at
           FROM announcements a LEFT JOIN posts ON announcement = id GROUP BY id ORDER BY name"""
    )
    return [_announcement(row) for row in rows]


def _announcement(row: sqlite3.Row) -> Announcement:
    values: dict[str, Any] = dict(row) | {"paused": bool(row["paused"]), "query": json.loads(row["query"])}
    values |= {name: from_epoch(row[name]) for name in ("since", "retry_at", "last_post_at")}
    return Announcement(**values | {"digest": json.loads(row["digest"] or "null")})


def find(store: Store, name: str) -> Announcement | None:
    return next((one for one in every(store) if one.name.casefold() == name.strip().casefold()), None)


def get(store: Store, name: str) -> Announcement:
    if found := find(store, name):
        return found
    raise InputError(f"no announcement has that name; {did_you_mean(name, [one.name for one in every(store)])}")


def save(
    store: Store,
    name: str,
    now: datetime,
    *,
    target: str,
    shown_target: str,
    query: dict[str, Any],
    description: str,
    per_hour: int,
    backlog: timedelta | None,
    digest: dict[str, Any] | None = None,
    digest_day: date | None = None,
) -> Announcement:
    """One that exists is changed, and remembers what it has posted."""
    values = {"target": target, "shown_target": shown_target, "query": json.dumps(query), "description": description}
    row = {"name": name, "per_hour": per_hour} | values | _start(store, now, backlog)
    row |= {"digest": digest and json.dumps(digest), "digest_day": digest_day and digest_day.isoformat()}
    if digest and (old := find(store, name)) and old.digest and not old.paused:
        row |= {"since": to_epoch(old.since), "accepted_after": old.accepted_after}
    store.execute(
        f"""INSERT INTO announcements ({", ".join(row)}) VALUES ({", ".join(f":{key}" for key in row)})
            ON CONFLICT DO UPDATE SET {", ".join(f"{key} = :{key}" for key in row)}""",
        row,
    )
    return get(store, name)


def _start(store: Store, now: datetime, backlog: timedelta | None = None) -> dict[str, Any]:
    return {
        "since": to_epoch(now - (backlog or announcing.GRACE)),
        "accepted_after": 0 if backlog else stories.last_accepted_seq(store),
        **{"paused": False, "failures": 0, "retry_at": None, "error": None},
    }


def _update(store: Store, announcement_id: int, **values: object) -> None:
    changes = ", ".join(f"{name} = ?" for name in values)
    store.execute(f"UPDATE announcements SET {changes} WHERE id = ?", [*values.values(), announcement_id])


def pause(store: Store, name: str, paused: bool, now: datetime) -> None:
    """What came during a pause is not posted after it."""
    with store.write():
        if (found := get(store, name)).paused != paused:
            _update(store, found.id, **({"paused": True} if paused else _start(store, now)))


def remove(store: Store, name: str) -> None:
    store.execute("DELETE FROM announcements WHERE id = ?", [get(store, name).id])


def retry_now(store: Store, announcement: Announcement) -> None:
    _update(store, announcement.id, retry_at=None)


def may_post(store: Store, announcement: Announcement, now: datetime) -> bool:
    """By the store as it is now: another process may have posted, failed, paused it or removed it."""
    return bool(
        store.row(
            """SELECT 1 FROM announcements WHERE id = :id AND NOT paused AND coalesce(retry_at, 0) <= :now
               AND per_hour > (SELECT count(*) FROM posts WHERE announcement = :id AND posted_at > :now - 3600)""",
            {"id": announcement.id, "now": to_epoch(now)},
        )
    )


def refusals(store: Store, announcement: Announcement, article: Article) -> int | None:
    """How often the service has refused this story; None if it or a copy of it has been posted."""
    posted, refused = store.execute(
        """SELECT count(posted_at), total(refusals) FROM posts WHERE announcement = ?1
           AND story_id IN (SELECT ?2 UNION ALL SELECT id FROM stories WHERE story = ?3)""",
        [announcement.id, article.id, article.story],
    ).fetchone()
    return None if posted else int(refused)


def claim(store: Store, announcement: Announcement, article: Article, now: datetime) -> bool:
    """Marks the story as posted before it is, so that neither a crash nor a second process can post it twice."""
    with store.write():
        if not may_post(store, announcement, now) or refusals(store, announcement, article) is None:
            return False
        store.execute(
            """INSERT INTO posts (announcement, story_id, posted_at) VALUES (?1, ?2, ?3)
               ON CONFLICT DO UPDATE SET posted_at = ?3""",
            [announcement.id, article.id, to_epoch(now)],
        )
        return True


def claim_digest(store: Store, announcement: Announcement, day: date, now: datetime) -> bool:
    """Marks the day's digest as posted before it is, as `claim` does for a story."""
    with store.write():
        sql = "UPDATE announcements SET digest_day = ?1 WHERE id = ?2 AND digest_day < ?1"
        return may_post(store, announcement, now) and store.execute(sql, [str(day), announcement.id]).rowcount > 0


def record_digest(store: Store, announcement: Announcement, day: date, accepted_through: int, now: datetime) -> None:
    with store.write():
        _update(store, announcement.id, accepted_after=accepted_through, failures=0, retry_at=None, error=None)
        sql = "REPLACE INTO posts (announcement, story_id, posted_at) SELECT id, ?, ? FROM announcements WHERE id = ?"
        store.execute(sql, [f"digest {day}", to_epoch(now), announcement.id])


def record_digest_failure(store: Store, announcement: Announcement, error: str, now: datetime) -> None:
    """Takes the claim back."""
    with store.write():
        _update(store, announcement.id, digest_day=announcement.digest_day)
        record_failure(store, announcement, None, error, now)


def record_success(store: Store, announcement: Announcement) -> None:
    _update(store, announcement.id, failures=0, retry_at=None, error=None)


def record_failure(
    store: Store, announcement: Announcement, claimed: Article | None, error: str, now: datetime
) -> None:
    """Takes the claim back. Only the first failure in a row counts against the story: more are an outage."""
    with store.write():
        if row := store.row("SELECT failures FROM announcements WHERE id = ?", [announcement.id]):
            failures = row["failures"] + 1
            retry_at = to_epoch(announcing.retry_at(failures, now))
            _update(store, announcement.id, failures=failures, retry_at=retry_at, error=error)
            store.execute(
                "UPDATE posts SET posted_at = NULL, refusals = refusals + ? WHERE announcement = ? AND story_id = ?",
                [failures == 1, announcement.id, claimed and claimed.id],
            )
