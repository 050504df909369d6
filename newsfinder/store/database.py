"""Opening the store, transactions, and what to tell the user when the file cannot be used."""

import logging
import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic, sleep
from typing import Any, Self

from newsfinder import paths
from newsfinder.errors import NewsfinderError
from newsfinder.store.migrations import NAMES, migrate

FILE_NAME = "newsfinder.db"
BUSY_SECONDS = 60
_WAIT_SECONDS = 0.5
_STOPPING_SECONDS = 2

Parameters = Sequence[Any] | Mapping[str, Any]

_UNWRITABLE = "cannot be written. Give yourself write access to its folder, or set NEWSFINDER_HOME to another"
_DAMAGED = (
    "is damaged, and was left as it is. Stop the daemon and the web app first. Then move it aside, with its -wal and "
    "-shm files, and put a backup in its place or let the next crawl start a new one"
)
_NO_HOME = "that folder does not exist. Run a crawl to start one there, or set NEWSFINDER_HOME to another folder"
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

logger = logging.getLogger(__name__)


class StoreError(NewsfinderError):
    pass


_listeners: list[Callable[[StoreError], None]] = []
_longest_wait = inf  # seconds


def to_epoch(moment: datetime | None) -> float | None:
    return moment.timestamp() if moment else None


def from_epoch(seconds: float | None) -> datetime | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC)


def shorten_waits() -> None:
    """For a process that was told to stop, and whose signal handler cannot interrupt a wait for a lock."""
    global _longest_wait
    _longest_wait = min(_longest_wait, _STOPPING_SECONDS)


def check_home() -> None:
    """For a command that has nothing to give without a store: a mistyped home must not pass for an empty one."""
    if paths.home_is_named() and not paths.home().is_dir():
        raise StoreError(f"there is no store in {paths.home()}: {_NO_HOME}")


@contextmanager
def reporting_errors(listener: Callable[[StoreError], None]) -> Iterator[None]:
    """Tells the listener whenever any connection of this process finds the store full, locked or damaged."""
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)


class Store:
    """One connection, for one thread. Any number of processes may have the file open.

    With `reading`, a store that cannot be written opens too, and none is made: an empty one in memory stands in for
    it. A NEWSFINDER_HOME that does not exist is then an error, or with `missing_ok` a warning, unless
    `warn` is false.
    """

    def __init__(
        self, path: Path | None = None, *, reading: bool = False, missing_ok: bool = False, warn: bool = True
    ) -> None:
        self.path = path or paths.home() / FILE_NAME
        self.writable = True
        self._copy: TemporaryDirectory[str] | None = None
        with self._explained():
            if reading and not self.path.exists():
                self._stand_in(missing_ok=missing_ok, warn=warn)
            elif reading and not all(os.access(each, os.W_OK) for each in (self.path, self.path.parent)):
                self._open_read_only()
            else:
                self._open()
            self.connection.executescript(
                "PRAGMA synchronous = normal; PRAGMA foreign_keys = on; PRAGMA recursive_triggers = on"
            )

    def _connect(self, address: str | Path, *, uri: bool = False) -> None:
        self.connection = sqlite3.connect(address, timeout=_WAIT_SECONDS, isolation_level=None, uri=uri)

    def _open(self) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise StoreError(f"the store {self.path} {_UNWRITABLE} ({error.strerror})") from error
        self._connect(self.path)
        [mode] = self.execute("PRAGMA journal_mode").fetchall()[0]
        if self._is_outdated() or mode != "wal":  # a restored backup may have lost the mode
            from filelock import FileLock

            # The switch to WAL does not wait for a busy file, so processes that start together take turns.
            with FileLock(f"{self.path}.lock"):
                self.execute("PRAGMA journal_mode = wal").close()
                self._migrate()

    def _stand_in(self, *, missing_ok: bool, warn: bool) -> None:
        if not missing_ok:
            check_home()
        if warn and paths.home_is_named():
            logger.warning("There is no store in %s yet; NEWSFINDER_HOME names that folder.", self.path.parent)
        self._connect(":memory:")
        self._migrate()

    def _open_read_only(self) -> None:
        """In place where SQLite can; a store that needs migrating or recovering is read as a temporary copy."""
        if not os.access(self.path, os.R_OK):
            raise StoreError(f"the store {self.path} cannot be read. Give yourself read access to it")
        log, index = (Path(f"{self.path}-{part}") for part in ("wal", "shm"))
        if index.exists() or not log.exists():
            # Without a log nobody has it open, and SQLite would otherwise insist on making one.
            self._connect(f"{self.path.absolute().as_uri()}?mode=ro&immutable={int(not log.exists())}", uri=True)
            if not self._is_outdated():
                self.writable = False
                return
            self.connection.close()
        try:
            self._copy = TemporaryDirectory(prefix="newsfinder-")
            for file in filter(Path.exists, (self.path, log)):
                shutil.copyfile(file, Path(self._copy.name, file.name))
        except OSError as error:
            raise StoreError(
                f"the store {self.path} is read-only and must be copied to be read, which failed ({error.strerror}). "
                "Set TMPDIR to a folder with room for it"
            ) from error
        self._connect(Path(self._copy.name, self.path.name))
        if self._is_outdated():
            self._migrate()

    def _is_outdated(self) -> bool:
        known = set(NAMES)
        started = self.row("SELECT 1 FROM sqlite_master WHERE name = '_sqlite_migrations'")
        applied = {row["name"] for row in self.rows("SELECT name FROM _sqlite_migrations")} if started else set()
        if applied - known:
            raise StoreError(
                f"the store {self.path} was written by a newer newsfinder, and was left as it is. "
                "Upgrade newsfinder, or set NEWSFINDER_HOME to another folder"
            )
        return bool(known - applied)

    def _migrate(self) -> None:
        with self.write():
            migrate(self.connection)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except PermissionError as error:
            raise StoreError(f"the store {self.path} {_UNWRITABLE}") from error
        except sqlite3.Error as error:
            if not (advice := _ADVICE.get(_code(error))):
                raise
            explained = StoreError(f"the store {self.path} {advice} ({error})")
            for listener in _listeners:
                listener(explained)
            raise explained from error

    def is_locked(self, seconds: float) -> bool:
        """Whether another connection keeps the write lock for that long."""
        with self._explained():
            try:
                _patiently(self.connection.cursor(), "BEGIN IMMEDIATE", (), seconds)
            except sqlite3.OperationalError as error:
                if _code(error) == sqlite3.SQLITE_BUSY:
                    return True
                raise
        self.connection.rollback()
        return False

    @contextmanager
    def write(self) -> Iterator[None]:
        """All or nothing. Takes the write lock at once, as a deferred transaction fails beside another writer."""
        if self.connection.in_transaction:
            yield
            return
        with self._explained():
            self.execute("BEGIN IMMEDIATE")
            try:
                yield
                self.connection.commit()
            finally:
                self.connection.rollback()

    def execute(self, sql: str, parameters: Parameters = ()) -> sqlite3.Cursor:
        cursor = self.connection.cursor()
        cursor.row_factory = sqlite3.Row
        try:
            return _patiently(cursor, sql, parameters, BUSY_SECONDS)
        except sqlite3.Error:
            with self._explained():  # only now, as it takes longer than a simple query
                raise

    def rows(self, sql: str, parameters: Parameters = ()) -> Iterator[sqlite3.Row]:
        """Streams the result."""
        cursor = self.execute(sql, parameters)
        try:
            yield from cursor
        except sqlite3.Error:
            with self._explained():
                raise

    def row(self, sql: str, parameters: Parameters = ()) -> sqlite3.Row | None:
        return next(self.rows(sql, parameters), None)

    def close(self) -> None:
        self.connection.close()
        if self._copy:
            self._copy.cleanup()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _code(error: sqlite3.Error) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def _patiently(cursor: sqlite3.Cursor, sql: str, parameters: Parameters, seconds: float) -> sqlite3.Cursor:
    """Waits for a lock in short turns, since Python handles no signal while SQLite waits."""
    global _longest_wait
    began = monotonic()
    while True:
        try:
            return cursor.execute(sql, parameters)
        except sqlite3.OperationalError as error:
            # A write beside an unfinished read of an older state fails at once, and would do so every time.
            is_stale = error.sqlite_errorcode == sqlite3.SQLITE_BUSY_SNAPSHOT
            if _code(error) != sqlite3.SQLITE_BUSY or is_stale or (waited := monotonic() - began) >= seconds:
                raise
            if waited >= _longest_wait:  # the writes that follow must not each wait as long
                _longest_wait = 0
                cursor.execute("PRAGMA busy_timeout = 0")
                raise
            sleep(0.01)
