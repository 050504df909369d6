"""One running site: its settings, and what its requests share."""

from dataclasses import dataclass, field
from datetime import timedelta, tzinfo
from pathlib import Path
from threading import local

from flask import current_app, g

from newsfinder.newsroom import Newsroom
from newsfinder.store import Store
from newsfinder.web.conditional import Versions
from newsfinder.web.crawls import Crawls
from newsfinder.web.region import Region
from newsfinder.web.throttle import Throttle

OPENSTREETMAP_TILES = "https://tile.openstreetmap.org/{z}/{x}/{y}.png"


@dataclass(frozen=True, kw_only=True)
class Site:
    title: str = "Local news"
    region: Region | None = None  # what the lists show unless a reader chooses another
    zone: tzinfo | None = None  # of the times on its pages; None is this computer's
    stations: Path | None = None  # a CSV to use instead of the directory
    tiles: str | None = OPENSTREETMAP_TILES
    tile_credit: str | None = None  # None: OpenStreetMap's
    public: bool = False  # other computers can reach it

    crawls: Crawls = field(default_factory=Crawls)
    log_ins: Throttle = field(default_factory=lambda: Throttle(timedelta(minutes=15)))
    look_ups: Throttle = field(default_factory=lambda: Throttle(timedelta(hours=1)))
    reports: Throttle = field(default_factory=lambda: Throttle(timedelta(hours=1)))
    versions: Versions = field(default_factory=Versions)
    thread: local = field(default_factory=local)


def site() -> Site:
    current: Site = current_app.extensions["newsfinder"]
    return current


def store() -> Store:
    """Each of the server's threads keeps a connection, and with it SQLite's cache of pages."""
    thread = site().thread
    if not hasattr(thread, "store"):
        thread.store = Store()
    opened: Store = thread.store
    return opened


def room() -> Newsroom:
    if "room" not in g:
        g.room = Newsroom(store())
    newsroom: Newsroom = g.room
    return newsroom
