"""Which stories each downstream job has been given.

It is a bit for every story and not a high-water mark, as a story can begin to match a job's filters long after it was
stored: when its text arrives, or an editor tags it.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

from filelock import FileLock, Timeout

from newsfinder.store.database import Store, StoreError


class Delivery:
    """Stories are known by their sequence numbers. What is added counts as given only after `commit`."""

    def __init__(self, store: Store, name: str) -> None:
        self._store, self._name = store, name
        store.execute("INSERT OR IGNORE INTO deliveries (name, given) VALUES (?, x'01')", [name])
        given, pending, draft = store.execute(
            "SELECT given, pending, draft FROM deliveries WHERE name = ?", [name]
        ).fetchone()
        # A run that was killed after `prepare` has delivered if its draft was renamed.
        self._bits = bytearray(pending if draft and not Path(draft).exists() else given)
        if draft:
            self.commit()
            Path(draft).unlink(missing_ok=True)

    def has(self, number: int) -> bool:
        return number // 8 < len(self._bits) and bool(self._bits[number // 8] >> number % 8 & 1)

    def add(self, number: int) -> None:
        self._bits.extend(bytes(max(0, number // 8 + 1 - len(self._bits))))
        self._bits[number // 8] |= 1 << number % 8

    def complete_through(self) -> int:
        """No story up to this number is still to be given."""
        return max(0, 8 * (len(self._bits) - len(self._bits.lstrip(b"\xff"))) - 1)

    def prepare(self, draft: Path) -> None:
        """The stories are in `draft`, which is about to be renamed to the output file."""
        self._set("pending = ?, draft = ?", self._bits, str(draft))

    def abandon(self) -> None:
        self._set("pending = NULL, draft = NULL")

    def commit(self) -> None:
        self._set("given = ?, pending = NULL, draft = NULL", self._bits)

    def _set(self, changes: str, *values: object) -> None:
        self._store.execute(f"UPDATE deliveries SET {changes} WHERE name = ?", [*values, self._name])


@contextmanager
def delivery(store: Store, name: str, report: Callable[[str], None]) -> Iterator[Delivery]:
    """Runs under one name take turns. The lock is a file's, so that a crawl can write to the store meanwhile."""
    lock = FileLock(f"{store.path}.export-{sha256(name.encode()).hexdigest()[:12]}.lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        report(f"Waiting for the other export that is running as {name}.")
        lock.acquire()
    except OSError as error:
        raise StoreError(f"cannot write {lock.lock_file}: {error.strerror}") from None
    try:
        yield Delivery(store, name)
    finally:
        lock.release()
