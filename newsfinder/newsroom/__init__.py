"""The editorial side of the store: what is accepted, how it is tagged, and where it happened."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from newsfinder.geo.places import Place
    from newsfinder.newsroom.facade import Newsroom
    from newsfinder.newsroom.lookup import NotFound

__all__ = ["Newsroom", "NotFound", "Place"]

# Loaded on first use, as the store imports `newsroom.rules` and these import the store.
_MODULES = {"Newsroom": "newsroom.facade", "NotFound": "newsroom.lookup", "Place": "geo.places"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"newsfinder.{_MODULES[name]}"), name)
