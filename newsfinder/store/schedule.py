"""What the daemon keeps: when each job is due, and its last sign of life."""

from dataclasses import astuple, dataclass
from datetime import UTC, datetime

from newsfinder.crawl.decisions.schedule import Appointment
from newsfinder.store.database import Store, from_epoch, to_epoch


@dataclass(frozen=True, slots=True)
class Heartbeat:
    at: datetime
    pid: int
    stations: int
    failing: int  # stations whose last poll failed
    late: int  # stations that have long been due, and are not being polled


def load(store: Store, job: str) -> Appointment | None:
    if not (row := store.row("SELECT * FROM schedule WHERE job = ?", [job])):
        return None
    start, end = (datetime.fromtimestamp(row[name], UTC) for name in ("covered_from", "covered_to"))
    return Appointment(from_epoch(row["due_at"]), start, end, from_epoch(row["polled_at"]), row["failures"])


def save(store: Store, job: str, appointment: Appointment) -> None:
    *times, failures = astuple(appointment)
    store.execute("REPLACE INTO schedule VALUES (?, ?, ?, ?, ?, ?)", [job, *map(to_epoch, times), failures])


def beat(store: Store, pulse: Heartbeat) -> None:
    store.execute(
        "REPLACE INTO heartbeat VALUES (1, ?, ?, ?, ?, ?)",
        [to_epoch(pulse.at), pulse.pid, pulse.stations, pulse.failing, pulse.late],
    )


def last_beat(store: Store) -> Heartbeat | None:
    row = store.row("SELECT at, pid, stations, failing, late FROM heartbeat")
    return Heartbeat(datetime.fromtimestamp(row["at"], UTC), *row[1:]) if row else None


def others_writes(store: Store) -> int:
    """A number that changes whenever another connection has written to the store."""
    return int(store.execute("PRAGMA data_version").fetchone()[0])


def forget_links(store: Store, before: datetime) -> None:
    store.execute("DELETE FROM links WHERE seen_at < ?", [to_epoch(before)])
