"""Which story an address belongs to. A story's id comes from its first address, so most stories need no row here."""

from newsfinder.store.database import Store
from newsfinder.urls import story_id, url_key


def story_at(store: Store, url: str) -> str | None:
    """The id of the stored story that has or had this cleaned address."""
    row = store.row(
        """SELECT id FROM addresses JOIN stories USING (id) WHERE key = ?
           UNION ALL SELECT id FROM stories WHERE id = ?""",
        [url_key(url), story_id(url)],
    )
    return str(row[0]) if row else None


def of_story(store: Store, id: str) -> list[str]:
    return [row[0] for row in store.rows("SELECT url FROM addresses WHERE id = ?", [id])]


def add(store: Store, url: str, id: str) -> None:
    store.execute("REPLACE INTO addresses VALUES (?, ?, ?)", [url_key(url), id, url])


def remove(store: Store, url: str) -> None:
    store.execute("DELETE FROM addresses WHERE key = ?", [url_key(url)])


def is_new(store: Store, url: str) -> bool:
    """No story has had this address, and no crawl has followed it as a link."""
    return not story_at(store, url) and not store.row("SELECT 1 FROM links WHERE key = ?", [url_key(url)])
