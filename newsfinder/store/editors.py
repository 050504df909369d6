"""Editors' accounts and sessions. Only hashes of passwords and of session tokens are kept."""

import secrets
from dataclasses import dataclass
from datetime import UTC, datetime
from hashlib import sha256

from newsfinder.store.database import Store, to_epoch


@dataclass(frozen=True, slots=True)
class Editor:
    name: str
    password_hash: str
    created_at: datetime


def every(store: Store) -> list[Editor]:
    rows = store.rows("SELECT name, password_hash, created_at FROM editors ORDER BY name")
    return [Editor(name, password_hash, datetime.fromtimestamp(at, UTC)) for name, password_hash, at in rows]


def get(store: Store, name: str) -> Editor | None:
    return next((editor for editor in every(store) if editor.name.casefold() == name.casefold()), None)


def add(store: Store, name: str, password_hash: str, now: datetime) -> None:
    store.execute("INSERT INTO editors VALUES (?, ?, ?)", [name, password_hash, to_epoch(now)])


def remove(store: Store, name: str) -> None:
    store.execute("DELETE FROM editors WHERE name = ?", [name])


def set_password(store: Store, name: str, password_hash: str) -> None:
    """Also logs the editor out everywhere."""
    with store.write():
        store.execute("UPDATE editors SET password_hash = ? WHERE name = ?", [password_hash, name])
        store.execute("DELETE FROM editor_sessions WHERE editor = ?", [name])


def _hashed(token: str) -> str:
    return sha256(token.encode()).hexdigest()


def open_session(store: Store, editor: Editor, now: datetime, expires_at: datetime) -> str:
    """A new session's token. It is void if the password has changed since `editor` was read."""
    token = secrets.token_urlsafe(32)
    with store.write():
        store.execute("DELETE FROM editor_sessions WHERE expires_at <= ?", [to_epoch(now)])
        store.execute(
            "INSERT INTO editor_sessions SELECT ?, name, ? FROM editors WHERE name = ? AND password_hash = ?",
            [_hashed(token), to_epoch(expires_at), editor.name, editor.password_hash],
        )
    return token


def in_session(store: Store, token: str, now: datetime) -> str | None:
    """The name of the editor who holds this token."""
    row = store.row(
        "SELECT editor FROM editor_sessions WHERE token_hash = ? AND expires_at > ?", [_hashed(token), to_epoch(now)]
    )
    return row["editor"] if row else None


def close_session(store: Store, token: str) -> None:
    store.execute("DELETE FROM editor_sessions WHERE token_hash = ?", [_hashed(token)])


def cookie_key(store: Store) -> str:
    """Made on first use, so that sessions outlast a restart."""
    while not (row := store.row("SELECT secret FROM cookie_key")):
        store.execute("INSERT OR IGNORE INTO cookie_key VALUES (1, ?)", [secrets.token_hex(32)])
    return str(row["secret"])
