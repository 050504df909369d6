"""One daemon for a store, and what a health check hears of it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from filelock import FileLock, Timeout

from newsfinder import clock
from newsfinder.errors import NewsfinderError
from newsfinder.store import Store, schedule, station_stories
from newsfinder.store.database import StoreError, reporting_errors

LATE_AFTER = timedelta(minutes=15)
SILENT_AFTER = timedelta(minutes=5)
LOCKED_AFTER_SECONDS = 5
EXIT_STATUS = {"ok": 0, "behind": 1, "stopped": 3}

_NOTE_BYTES = 1024


@dataclass(frozen=True, slots=True)
class Status:
    state: str  # one of EXIT_STATUS
    detail: str
    beat: schedule.Heartbeat | None


def _lock(store: Store) -> FileLock:
    """The system frees it when its process ends, however that ends."""
    return FileLock(store.path.with_name("daemon.lock"))


@contextmanager
def sole_daemon(store: Store) -> Iterator[None]:
    try:
        held = _lock(store).acquire(timeout=1)  # a health check holds it for a moment
    except Timeout:
        beat = schedule.last_beat(store)
        raise NewsfinderError(
            f"another daemon{f' (process {beat.pid})' if beat else ''} is already running on {store.path}. "
            "Stop it first, or set NEWSFINDER_HOME to another folder"
        ) from None
    with held, reporting_errors(lambda error: _note_error(store, error)):
        with suppress(OSError):
            _error_file(store).write_bytes(b" " * _NOTE_BYTES)
        schedule.beat(store, schedule.Heartbeat(clock.now(), os.getpid(), 0, 0, 0))
        yield


def _error_file(store: Store) -> Path:
    """The daemon's last failure to use the store. It is written in place, which works on a full disk too."""
    return store.path.with_name("daemon.error")


def _note_error(store: Store, error: StoreError) -> None:
    with suppress(OSError), _error_file(store).open("r+b") as file:
        file.write(f"{clock.now().isoformat()} {error}".encode(errors="replace")[:_NOTE_BYTES].ljust(_NOTE_BYTES))


def _standing_error(store: Store, beat: schedule.Heartbeat) -> str | None:
    """A full disk may still take a heartbeat. So while polls fail, the error stands until a story is stored."""
    try:
        time, _, error = _error_file(store).read_text("utf-8", "replace").strip().partition(" ")
        at = datetime.fromisoformat(time)
    except (OSError, ValueError):
        return None
    stored = station_stories.last_stored_at(store)
    is_over = (stored and stored > at) or (beat.at > at and not beat.failing)
    return None if is_over else error


def _is_running(store: Store) -> bool:
    if not store.path.exists():
        return False
    try:
        with _lock(store).acquire(timeout=0.2):  # so does another health check
            return False
    except Timeout:
        return True


def status(store: Store, now: datetime) -> Status:
    beat = schedule.last_beat(store)
    seen = f"last seen {beat.at.astimezone():%Y-%m-%d %H:%M:%S}" if beat else "never seen"
    if not _is_running(store):
        return Status("stopped", f"no daemon is running on {store.path}; {seen}", beat)
    if store.is_locked(LOCKED_AFTER_SECONDS):
        return Status("behind", f"nothing can be stored: another program keeps {store.path} locked; {seen}", beat)
    if beat and (error := _standing_error(store, beat)):
        return Status("behind", f"nothing can be stored: {error}", beat)
    if not beat or now - beat.at > SILENT_AFTER:
        return Status("behind", f"the daemon is running but gives no sign of life; {seen}", beat)
    counts = f"process {beat.pid}, stations: {beat.stations}, failing: {beat.failing}, late: {beat.late}"
    if beat.stations and beat.failing == beat.stations:
        return Status("behind", f"{counts}. No station can be read: is the network up?", beat)
    return Status("behind" if beat.late else "ok", counts, beat)
