"""The store's format, as steps that run once each, in the order of their file names.

A released step is never edited or renamed: a change of format is a new file, m<number>_<subject>.py, with a function
`apply(db)`. Give `db.execute` one statement at a time, as `executescript` would end the transaction.
"""

from importlib import import_module
from pkgutil import iter_modules
from sqlite3 import Connection

NAMES = sorted(module.name for module in iter_modules(__path__))


def migrate(connection: Connection) -> None:
    """Runs the steps that the store lacks, in the caller's transaction."""
    from sqlite_utils import Database, Migrations  # it loads pandas and NumPy wherever they are installed

    steps = Migrations("newsfinder")
    for name in NAMES:
        steps(name=name)(import_module(f"{__name__}.{name}").apply)
    steps.apply(Database(connection, execute_plugins=False))
