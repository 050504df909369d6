"""The lines that `import` has stored, so that giving one again cannot undo what came after it."""

from newsfinder.store.database import Store


def note(store: Store, digest: int) -> bool:
    """False if the line was imported before."""
    return store.execute("INSERT OR IGNORE INTO imported_lines VALUES (?)", [digest]).rowcount > 0
