"""Where the shipped files and the user's state are."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent


def shipped(name: str) -> Path:
    """A file of the project's top level, such as "data/stations.csv", in a checkout or an installed wheel."""
    bundled = _PACKAGE / "_bundled"
    return (bundled if bundled.is_dir() else _PACKAGE.parent) / name


def home() -> Path:
    if folder := os.environ.get("NEWSFINDER_HOME"):
        return Path(folder).expanduser()
    from platformdirs import user_data_path

    return user_data_path("newsfinder", appauthor=False)


def home_is_named() -> bool:
    return bool(os.environ.get("NEWSFINDER_HOME"))
