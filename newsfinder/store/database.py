"""Opening the store, transactions, and what to tell the user when the file cannot be used."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

from sqlite_utils import Database

from newsfinder import paths
from newsfinder.errors import NewsfinderError
from newsfinder.store.migrations import migrations

FILE_NAME = "newsfinder.db"
BUSY_SECONDS = 60

Parameters = Sequence[Any] | Mapping[str, Any]

_UNWRITABLE = "cannot be written. Give yourself write access to its folder, or set NEWSFINDER_HOME to another"
_DAMAGED = "is damaged, and was left as it is. Restore it from a backup, or move it aside to start a new one"
_FULL = "could not be written: the disk is full or failing. Free some space and run the command again"
_ADVICE = {
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_IOERR: _FULL,
    sqlite3.SQLITE_READONLY: _UNWRITABLE,
    sqlite3.SQLITE_CANTOPEN: _UNWRITABLE,
    sqlite3.SQLITE_PERM: _UNWRITABLE,
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
    sqlite3.SQLITE_BUSY: "is locked by another program. Close that program and run the command again",
}


class StoreError(NewsfinderError):
    pass


def to_epoch(moment: datetime | None) -> float | None:
    return moment.timestamp() if moment else None


def from_epoch(seconds: float | None) -> datetime | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC)


class Store:
    """One connection, for one thread. Any number of processes may have the file open."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or paths.home() / FILE_NAME
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise StoreError(f"the store {self.path} {_UNWRITABLE} ({error.strerror})") from error
        with self._explained():
            self.connection = sqlite3.connect(self.path, timeout=BUSY_SECONDS, isolation_level=None)
            self.db = Database(self.connection, execute_plugins=False)
            self._migrate()
            self.connection.executescript("PRAGMA synchronous = normal; PRAGMA foreign_keys = on")

    def _migrate(self) -> None:
        known = {step.name for step in migrations.pending(Database(memory=True, execute_plugins=False))}
        started = self.db.table("_sqlite_migrations").exists()
        applied = {row["name"] for row in self.rows("SELECT name FROM _sqlite_migrations")} if started else set()
        if applied - known:
            raise StoreError(
                f"the store {self.path} was written by a newer newsfinder, and was left as it is. "
                "Upgrade newsfinder, or set NEWSFINDER_HOME to another folder"
            )
        if known - applied or self.db.journal_mode != "wal":  # a restored backup may have lost the mode
            from filelock import FileLock

            # The switch to WAL does not wait for a busy file, so processes that start together take turns.
            with FileLock(f"{self.path}.lock"):
                self.db.enable_wal()
                with self.write():
                    migrations.apply(self.db)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except PermissionError as error:
            raise StoreError(f"the store {self.path} {_UNWRITABLE}") from error
        except sqlite3.Error as error:
            if advice := _ADVICE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
                raise StoreError(f"the store {self.path} {advice} ({error})") from error
            raise

    @contextmanager
    def write(self) -> Iterator[None]:
        """All or nothing. Takes the write lock at once, as a deferred transaction fails beside another writer."""
        if self.connection.in_transaction:
            yield
            return
        with self._explained():
            self.connection.execute("BEGIN IMMEDIATE")
            try:
                yield
                self.connection.commit()
            finally:
                self.connection.rollback()

    def execute(self, sql: str, parameters: Parameters = ()) -> sqlite3.Cursor:
        cursor = self.connection.cursor()
        cursor.row_factory = sqlite3.Row
        with self._explained():
            return cursor.execute(sql, parameters)

    def rows(self, sql: str, parameters: Parameters = ()) -> Iterator[sqlite3.Row]:
        """Streams the result."""
        with self._explained():
            yield from self.execute(sql, parameters)

    def row(self, sql: str, parameters: Parameters = ()) -> sqlite3.Row | None:
        return next(self.rows(sql, parameters), None)

    def close(self) -> None:
        self.connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
