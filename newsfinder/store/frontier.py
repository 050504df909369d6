"""One recursive crawl's links and trails. They live here, so that it outlasts its process and needs no memory."""

from collections.abc import Iterable
from datetime import UTC, datetime
from operator import attrgetter

from newsfinder.crawl.decisions.link_following import Step
from newsfinder.store.database import Store
from newsfinder.urls import url_key

_FIELDS = attrgetter("url", "turn", "text", "via", "lane", "tolerance", "vouched")


class Frontier:
    def __init__(self, store: Store, site: str, asked_for: str, now: datetime, *, resumes: bool) -> None:
        """`resumes`: go on with the last walk that asked for the same, if it did not end."""
        self.store = store
        with store.write():
            walk = [site, asked_for]
            store.execute("INSERT OR IGNORE INTO walks (site, asked_for, started_at) VALUES (?, ?, 0)", walk)
            [row] = store.rows("SELECT * FROM walks WHERE site = ? AND asked_for = ?", walk)
            self.id, self.ended_before = row["id"], bool(row["ended_before"])
            if resumes and row["started_at"]:
                self.started_at = datetime.fromtimestamp(row["started_at"], UTC)
            else:
                self.started_at = now
                self._clear()
                store.execute("UPDATE walks SET started_at = ? WHERE id = ?", [now.timestamp(), self.id])

    def end(self) -> None:
        with self.store.write():
            self._clear()
            self.store.execute("UPDATE walks SET started_at = 0, ended_before = 1 WHERE id = ?", [self.id])

    def _clear(self) -> None:
        for table in ("frontier", "trails"):
            self.store.execute(f"DELETE FROM {table} WHERE walk = ?", [self.id])

    def add(self, steps: Iterable[Step], depth: int = 0) -> None:
        """A link that is waiting already moves up if it is now met in a better place."""
        with self.store.write():
            for step in steps:
                self.store.execute(
                    """INSERT INTO frontier VALUES (NULL, ?, ?, 'waiting', ?, ?, ?, ?, ?, ?, ?, ?)
                    ON CONFLICT DO UPDATE SET (turn, text, via, lane, tolerance, vouched) = (
                        excluded.turn, excluded.text, excluded.via, excluded.lane, excluded.tolerance, excluded.vouched
                    ), depth = min(depth, excluded.depth) WHERE state = 'waiting' AND excluded.turn < turn""",
                    [self.id, url_key(step.url), *_FIELDS(step), depth],
                )

    def waiting(self, count: int) -> list[Step]:
        rows = self.store.rows(
            """SELECT url, turn, text, via, lane, tolerance, vouched, depth FROM frontier
            WHERE walk = ? AND state = 'waiting' ORDER BY turn, id LIMIT ?""",
            [self.id, count],
        )
        return [Step(*row) for row in rows]

    def _value(self, column: str, key: str) -> str:
        row = self.store.row(f"SELECT {column} FROM frontier WHERE walk = ? AND key = ?", [self.id, key])
        return (row[0] if row else None) or ""

    def has(self, key: str) -> bool:
        return bool(self._value("state", key))

    def is_waiting(self, key: str) -> bool:
        return self._value("state", key) == "waiting"

    def via(self, key: str) -> str:
        return self._value("via", key)

    def close(self, key: str) -> bool:
        """Marks an address's key, or the name of a story or a list, as dealt with. False if it was before."""
        return bool(
            self.store.execute(
                """INSERT INTO frontier (walk, key, state) VALUES (?, ?, 'done') ON CONFLICT DO UPDATE
                SET state = 'done', url = NULL, text = NULL, lane = NULL WHERE state != 'done'""",
                [self.id, key],
            ).rowcount
        )

    def postpone(self, key: str) -> None:
        """Until `retry`."""
        self.store.execute(
            "UPDATE frontier SET state = 'failed' WHERE walk = ? AND key = ? AND state = 'waiting'", [self.id, key]
        )

    def retry(self) -> None:
        self.store.execute("UPDATE frontier SET state = 'waiting' WHERE walk = ? AND state = 'failed'", [self.id])

    def park(self, key: str, trail: str) -> None:
        """It waits again if that trail leads to a story after all."""
        self.store.execute(
            "UPDATE frontier SET state = 'parked', lane = ? WHERE walk = ? AND key = ?", [trail, self.id, key]
        )

    def drop(self, key: str) -> None:
        """It may be added again, from a page that speaks better for it."""
        self.store.execute("DELETE FROM frontier WHERE walk = ? AND key = ? AND state = 'waiting'", [self.id, key])

    def in_vain(self, trail: str) -> float:
        """What the trail has cost since its last story."""
        row = self.store.row("SELECT in_vain FROM trails WHERE walk = ? AND name = ?", [self.id, trail])
        return row["in_vain"] if row else 0

    def charge(self, names: Iterable[str], cost: float) -> None:
        for name in names:
            self.store.execute(
                """INSERT INTO trails (walk, name, in_vain) VALUES (?, ?, ?)
                ON CONFLICT DO UPDATE SET in_vain = in_vain + excluded.in_vain""",
                [self.id, name, cost],
            )

    def clear_trails(self, names: Iterable[str]) -> None:
        for name in names:
            trail = [self.id, name]
            cleared = self.store.execute("UPDATE trails SET in_vain = 0 WHERE walk = ? AND name = ? AND in_vain", trail)
            if cleared.rowcount:
                self.store.execute(
                    """UPDATE frontier SET state = 'waiting', lane = NULL
                    WHERE walk = ? AND lane = ? AND state = 'parked'""",
                    trail,
                )
