"""What editors have said of stations and stories. It comes before what a stations file or a crawl says."""

from dataclasses import dataclass, replace

from newsfinder.items import Article, Station
from newsfinder.store.database import Store


@dataclass(frozen=True, slots=True)
class StationEdit:
    """None is what no editor has set."""

    key: str
    name: str | None = None
    url: str | None = None
    city: str | None = None
    state: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    crawler: str | None = None  # the daemon polls it with this, though nothing else names it

    def applied_to(self, station: Station) -> Station:
        station = replace(station, name=self.name or station.name, url=self.url or station.url)
        if self.latitude is None or (self.latitude, self.longitude) == (station.latitude, station.longitude):
            return station
        return replace(
            station, city=self.city, state=self.state, latitude=self.latitude, longitude=self.longitude, timezone=None
        )


def of_station(store: Store, key: str) -> StationEdit:
    row = store.row("SELECT * FROM station_edits WHERE key = ?", [key])
    return StationEdit(*row) if row else StationEdit(key)


def of_stations(store: Store) -> dict[str, StationEdit]:
    return {row["key"]: StationEdit(*row) for row in store.rows("SELECT * FROM station_edits")}


def edit_station(store: Store, key: str, **values: object) -> None:
    store.execute("INSERT OR IGNORE INTO station_edits (key) VALUES (?)", [key])
    changes = ", ".join(f"{name} = ?" for name in values)
    store.execute(f"UPDATE station_edits SET {changes} WHERE key = ?", [*values.values(), key])


def place_station(store: Store, key: str, at: Station) -> None:
    edit_station(store, key, city=at.city, state=at.state, latitude=at.latitude, longitude=at.longitude)


def forget_station(store: Store, key: str) -> None:
    store.execute("DELETE FROM station_edits WHERE key = ?", [key])


def ask_retry(store: Store, key: str) -> None:
    store.execute("INSERT OR IGNORE INTO retries VALUES (?)", [key])


def retries(store: Store) -> set[str]:
    return {row["key"] for row in store.rows("SELECT key FROM retries")}


def end_retry(store: Store, key: str) -> None:
    store.execute("DELETE FROM retries WHERE key = ?", [key])


def edit_story(store: Store, id: str, title: str, summary: str | None) -> None:
    store.execute("REPLACE INTO story_edits VALUES (?, ?, ?)", [id, title, summary])


def forget_story(store: Store, id: str) -> None:
    store.execute("DELETE FROM story_edits WHERE id = ?", [id])


def reword(store: Store, article: Article) -> None:
    """Gives a new reading of a story the headline and summary that an editor gave that story."""
    if row := store.row("SELECT title, summary FROM story_edits WHERE id = ?", [article.id]):
        article.title, article.summary = row
