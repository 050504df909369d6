"""The spans of time for which crawls are known to have found all of a station's stories."""

from datetime import UTC, datetime

from newsfinder.store.database import Store, to_epoch

Span = tuple[datetime, datetime]


def add(store: Store, site: str, start: datetime, end: datetime) -> None:
    """Spans that touch become one."""
    span = {"site": site, "start": to_epoch(start), "end": to_epoch(end)}
    touching = "FROM coverage WHERE site = :site AND start <= :end AND end >= :start"
    with store.write():
        [(first, last)] = store.rows(f"SELECT min(start), max(end) {touching}", span)
        store.execute(f"DELETE {touching}", span)
        merged = min(start.timestamp(), first or start.timestamp()), max(end.timestamp(), last or end.timestamp())
        store.execute("INSERT INTO coverage VALUES (?, ?, ?)", [site, *merged])


def spans(store: Store, site: str) -> list[Span]:
    """Oldest first."""
    rows = store.rows("SELECT start, end FROM coverage WHERE site = ? ORDER BY start", [site])
    return [(datetime.fromtimestamp(start, UTC), datetime.fromtimestamp(end, UTC)) for start, end in rows]


def extended(store: Store, site: str, start: datetime) -> datetime:
    """Where a span that starts then begins, once it is joined with the one before."""
    sql = "SELECT min(start) FROM coverage WHERE site = :site AND start <= :at AND end >= :at"
    [(first,)] = store.rows(sql, {"site": site, "at": to_epoch(start)})
    return start if first is None else datetime.fromtimestamp(first, UTC)


def gaps(store: Store, site: str, start: datetime, end: datetime) -> list[Span]:
    """The parts of that time for which stories may be missing."""
    found = []
    for first, last in [*spans(store, site), (end, end)]:
        if start < min(first, end):
            found.append((start, min(first, end)))
        start = max(start, last)
    return found
