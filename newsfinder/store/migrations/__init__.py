"""The store's format, as steps that run once each, in the order of their file names.

A released step is never edited or renamed: a change of format is a new file, m<number>_<subject>.py, with a function
`apply(db)`. Give `db.execute` one statement at a time, as `executescript` would end the transaction.
"""

from importlib import import_module
from pkgutil import iter_modules

from sqlite_utils import Migrations

migrations = Migrations("newsfinder")
for _name in sorted(module.name for module in iter_modules(__path__)):
    migrations(name=_name)(import_module(f"{__name__}.{_name}").apply)
