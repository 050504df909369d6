"""The places that stories and tags point to. Many stories share one, so a radius is tested once for them all."""

from newsfinder.geo.places import Place
from newsfinder.store.database import Store


def number(store: Store, place: Place | None) -> int | None:
    if place is None:
        return None
    values = [place.latitude, place.longitude, place.name]
    if row := store.row("SELECT id FROM spots WHERE latitude = ? AND longitude = ? AND name = ?", values):
        return int(row[0])
    return store.execute("INSERT INTO spots (latitude, longitude, name) VALUES (?, ?, ?)", values).lastrowid


def place(store: Store, spot: int | None) -> Place | None:
    row = None if spot is None else store.row("SELECT name, latitude, longitude FROM spots WHERE id = ?", [spot])
    return Place(*row) if row else None
