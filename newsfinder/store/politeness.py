"""What sites have asked of us: their robots.txt files, and times before which they are not to be asked again."""

from datetime import datetime

from newsfinder.store.database import Store, from_epoch, to_epoch


def robots(store: Store, origin: str) -> tuple[str, datetime] | None:
    row = store.row("SELECT body, fetched_at FROM robots WHERE origin = ?", [origin])
    fetched = row and from_epoch(row["fetched_at"])
    return (row["body"], fetched) if row and fetched else None


def save_robots(store: Store, origin: str, body: str, now: datetime) -> None:
    store.execute("REPLACE INTO robots VALUES (?, ?, ?)", [origin, body, to_epoch(now)])


def held_until(store: Store, budget: str) -> datetime | None:
    row = store.row("SELECT until FROM holds WHERE budget = ?", [budget])
    return from_epoch(row["until"]) if row else None


def hold(store: Store, budget: str, until: datetime) -> None:
    store.execute(
        "INSERT INTO holds VALUES (?, ?) ON CONFLICT DO UPDATE SET until = max(until, excluded.until)",
        [budget, to_epoch(until)],
    )
