"""One daemon for a store, and what a health check hears of it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta

from filelock import FileLock, Timeout

from newsfinder import clock
from newsfinder.errors import NewsfinderError
from newsfinder.store import Store, schedule

LATE_AFTER = timedelta(minutes=15)
SILENT_AFTER = timedelta(minutes=5)
EXIT_STATUS = {"ok": 0, "behind": 1, "stopped": 3}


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
    with held:
        schedule.beat(store, schedule.Heartbeat(clock.now(), os.getpid(), 0, 0, 0))
        yield


def _is_running(store: Store) -> bool:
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
    if not beat or now - beat.at > SILENT_AFTER:
        return Status("behind", f"the daemon is running but gives no sign of life; {seen}", beat)
    counts = f"process {beat.pid}, stations: {beat.stations}, failing: {beat.failing}, late: {beat.late}"
    if beat.stations and beat.failing == beat.stations:
        return Status("behind", f"{counts}. No station can be read: is the network up?", beat)
    return Status("behind" if beat.late else "ok", counts, beat)
