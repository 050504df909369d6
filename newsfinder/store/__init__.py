"""The SQLite file that holds all state. All SQL is in this package, split by noun."""

from newsfinder.store.database import Store, from_epoch, to_epoch

__all__ = ["Store", "from_epoch", "to_epoch"]
