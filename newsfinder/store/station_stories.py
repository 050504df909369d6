"""What the stored stories say about their stations."""

from datetime import datetime

from newsfinder.store.database import Store, from_epoch


def last_stored_at(store: Store) -> datetime | None:
    row = store.row("SELECT stored_at FROM stories ORDER BY seq DESC LIMIT 1")
    return from_epoch(row["stored_at"]) if row else None
