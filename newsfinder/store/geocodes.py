"""The geocoder's answers, kept so that no question is put to it twice."""

import json
from dataclasses import asdict, replace
from datetime import datetime, timedelta

from newsfinder.geo.places import Place
from newsfinder.store.database import Store, to_epoch

MISS_LIFETIME = timedelta(days=7)  # the map grows, so "no such place" is not for ever


def load(store: Store, query: str, now: datetime) -> list[Place] | None:
    """None if the question must be asked."""
    row = store.row(
        "SELECT places FROM geocodes WHERE query = ? AND (places != '[]' OR asked_at > ?)",
        [query, to_epoch(now - MISS_LIFETIME)],
    )
    return [Place(**place) for place in json.loads(row["places"])] if row else None


def save(store: Store, query: str, places: list[Place], now: datetime) -> None:
    answer = json.dumps([asdict(replace(place, area=None)) for place in places])
    store.execute("REPLACE INTO geocodes VALUES (?, ?, ?)", [query, answer, to_epoch(now)])
