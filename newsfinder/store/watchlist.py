"""Watched pages: when each is due, what it last said, and how it has changed."""

import json
import sqlite3
from dataclasses import asdict, dataclass
from datetime import UTC, datetime, timedelta

from newsfinder.errors import InputError, did_you_mean
from newsfinder.extract import replies, visible
from newsfinder.newsroom.rules import page_changes
from newsfinder.store.database import Store, from_epoch, to_epoch
from newsfinder.urls import site_key, typed_url

_NAME = "coalesce(title, page_title, url)"
_PAGES = f"""
    SELECT id, url, {_NAME} AS title, every, selector, added_at, due_at, checked_at, changed_at, problem, failures,
        title AS own_title
    FROM watchlist"""


@dataclass(frozen=True, slots=True)
class Watched:
    id: int
    url: str
    title: str
    every: timedelta
    only: str | None  # a CSS selector for the part of the page that counts
    added_at: datetime
    due_at: datetime
    checked_at: datetime | None
    changed_at: datetime | None
    problem: str | None  # why the last poll told nothing
    failures: int
    own_title: str | None = None  # the user's; `title` falls back on the page's
    own_every: timedelta | None = None


@dataclass(frozen=True, slots=True)
class Change:
    page_id: int
    url: str
    title: str
    at: datetime
    lines: list[str]
    links: list[tuple[str, str]]  # address, text
    removed: list[str]


def _select(store: Store, clauses: str, *parameters: object) -> list[Watched]:
    return [
        Watched(
            id=row["id"],
            url=row["url"],
            title=row["title"],
            every=timedelta(seconds=row["every"]) if row["every"] else page_changes.DAILY,
            only=row["selector"],
            added_at=datetime.fromtimestamp(row["added_at"], UTC),
            due_at=datetime.fromtimestamp(row["due_at"], UTC),
            checked_at=from_epoch(row["checked_at"]),
            changed_at=from_epoch(row["changed_at"]),
            problem=row["problem"],
            failures=row["failures"],
            own_title=row["own_title"],
            own_every=timedelta(seconds=row["every"]) if row["every"] else None,
        )
        for row in store.rows(f"{_PAGES} {clauses}", parameters)
    ]


def pages(store: Store) -> list[Watched]:
    """The latest change first."""
    return _select(store, "ORDER BY changed_at DESC NULLS LAST, id")


def due(store: Store, now: datetime) -> list[Watched]:
    return _select(store, "WHERE due_at <= ? ORDER BY due_at", to_epoch(now))


def make_due(store: Store, page_id: int, now: datetime) -> None:
    store.execute("UPDATE watchlist SET due_at = min(due_at, ?) WHERE id = ?", [to_epoch(now), page_id])


def _with_address(listed: list[Watched], url: str) -> Watched | None:
    """With or without https, www and a closing slash."""

    def key(address: str) -> tuple[str, str]:
        return site_key(address).partition("/")[0], address.split("/", 3)[3].rstrip("/")

    return next((page for page in listed if key(page.url) == key(url)), None)


def find(store: Store, id_or_url: str) -> Watched:
    listed, typed = pages(store), id_or_url.strip()
    if typed.isdecimal():
        if page := next((page for page in listed if str(page.id) == typed), None):
            return page
        raise InputError(f"no watched page has the number {typed}; `newsfinder watch list` shows them")
    url = typed_url(typed)
    if page := _with_address(listed, url):
        return page
    raise InputError(f"{url} is not watched; {did_you_mean(url, [page.url for page in listed])}")


def add(
    store: Store,
    url: str,
    now: datetime,
    *,
    title: str | None = None,
    every: timedelta | None = None,
    only: str | None = None,
) -> Watched:
    """Adding a page again changes what is given, and keeps its history.

    An empty `title` means the page's own, an `every` of zero means daily, and an empty `only` the whole page.
    """
    address = typed_url(url)
    if only:
        visible.check_selector(only)
    with store.write():
        if not (page := _with_address(pages(store), address)):
            store.execute("INSERT INTO watchlist (url, added_at, due_at) VALUES (?1, ?2, ?2)", [address, to_epoch(now)])
            page = find(store, address)
        title = page.own_title if title is None else " ".join(title.split()) or None
        own_every = page.own_every if every is None else every or None
        store.execute(
            "UPDATE watchlist SET url = ?, title = ?, every = ? WHERE id = ?",
            [address, title, own_every and own_every.total_seconds(), page.id],
        )
        if every is not None and page.checked_at:
            make_due(store, page.id, page.checked_at + (every or page_changes.DAILY))
        if only is not None and (only or None) != page.only:
            store.execute("UPDATE watchlist SET selector = ?, snapshot = NULL WHERE id = ?", [only or None, page.id])
            make_due(store, page.id, now)
        return find(store, address)


def remove(store: Store, page_id: int) -> None:
    store.execute("DELETE FROM watchlist WHERE id = ?", [page_id])


def changes(
    store: Store, page_id: int | None = None, *, since: datetime | None = None, limit: int | None = 30
) -> list[Change]:
    """The newest first."""
    rows = store.rows(
        f"""SELECT c.*, url, {_NAME} AS title FROM watch_changes c JOIN watchlist ON id = page
            WHERE (?1 IS NULL OR page = ?1) AND (?2 IS NULL OR at >= ?2) ORDER BY at DESC, c.rowid DESC LIMIT ?3""",
        [page_id, to_epoch(since), -1 if limit is None else limit],
    )
    return [_change(row) for row in rows]


def _change(row: sqlite3.Row) -> Change:
    at, links = datetime.fromtimestamp(row["at"], UTC), [(url, text) for url, text in json.loads(row["links"])]
    return Change(
        row["page"], row["url"], row["title"], at, json.loads(row["lines"]), links, json.loads(row["removed"])
    )


def record_failure(store: Store, page_id: int, now: datetime, reason: str) -> None:
    """A poll that told nothing. What the page last said stays, to be compared with the next good one."""
    with store.write():
        for page in _select(store, "WHERE id = ?", page_id):
            _polled(store, page, now, reason)


def _polled(store: Store, page: Watched, now: datetime, problem: str | None) -> None:
    failures = page.failures + 1 if problem else 0
    store.execute(
        "UPDATE watchlist SET checked_at = ?, due_at = ?, problem = ?, failures = ? WHERE id = ?",
        [to_epoch(now), to_epoch(page_changes.next_poll(page.every, failures, now)), problem, failures, page.id],
    )


def record(
    store: Store,
    page_id: int,
    now: datetime,
    *,
    body: bytes | str,
    url: str | None = None,
    status: int = 200,
    content_type: str = "text/html",
) -> Change | None:
    """Takes any response to a poll. The first good one is only a baseline."""
    page = next(iter(_select(store, "WHERE id = ?", page_id)), None)
    if page is None:  # removed while it was being fetched
        return None
    try:
        after = page_changes.Snapshot(_read(page, body, url or page.url, status, content_type), url or page.url, now)
    except ValueError as error:
        record_failure(store, page_id, now, str(error))
        return None
    with store.write():
        row = store.row("SELECT snapshot FROM watchlist WHERE id = ? AND selector IS ?", [page_id, page.only])
        if row is None:
            return None
        before = _snapshot(row["snapshot"]) if row["snapshot"] else None
        problem = page_changes.problem(before, after)
        _polled(store, page, now, problem)
        if problem:
            return None
        store.execute(
            "UPDATE watchlist SET snapshot = ?, page_title = ? WHERE id = ?",
            [json.dumps(asdict(after), default=datetime.isoformat), after.page.title[:200] or None, page_id],
        )
        if not (difference := before and page_changes.compare(before, after)):
            return None
        store.execute("UPDATE watchlist SET changed_at = ? WHERE id = ?", [to_epoch(now), page_id])
        store.execute(
            "INSERT INTO watch_changes (page, at, lines, links, removed) VALUES (?, ?, ?, ?, ?)",
            [page_id, to_epoch(now), *map(json.dumps, (difference.lines, difference.links, difference.removed))],
        )
        return changes(store, page_id, limit=1)[0]


def _snapshot(text: str) -> page_changes.Snapshot:
    saved = json.loads(text)
    return page_changes.Snapshot(visible.Visible(**saved["page"]), saved["url"], datetime.fromisoformat(saved["at"]))


def _read(page: Watched, body: bytes | str, url: str, status: int, content_type: str) -> visible.Visible:
    """ValueError says why the response is not the page."""
    if replies.is_challenge(status, None, body if isinstance(body, bytes) else body.encode(errors="replace")):
        raise ValueError("a challenge page, which newsfinder does not work around")
    if status not in (200, 203):
        raise ValueError(f"HTTP status {status}")
    kind = content_type.partition(";")[0].strip().lower() or "text/html"
    if "html" in kind:
        seen = visible.read_html(body, url, page.only)
        if page.only and not seen.lines:
            raise ValueError(f"no text on the page matches {page.only}")
        return seen
    if kind.startswith("text/") and isinstance(body, str):
        return visible.read_plain(body)
    raise ValueError(f"not a web page, but {kind[:60]}")
