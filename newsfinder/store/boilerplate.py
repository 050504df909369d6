"""The paragraphs that are known to recur across a station's stories, and the stories that show it."""

from collections.abc import Iterable

from newsfinder.newsroom.rules.recurrence import OtherStory
from newsfinder.store.database import Store


def known(store: Store, station_key: str) -> set[str]:
    return {row[0] for row in store.rows("SELECT paragraph FROM boilerplate WHERE station = ?", [station_key])}


def add(store: Store, station_key: str, paragraphs: Iterable[str]) -> None:
    for paragraph in paragraphs:
        store.execute("INSERT OR IGNORE INTO boilerplate VALUES (?, ?)", [station_key, paragraph])


def latest_stories(store: Store, station_key: str, limit: int) -> list[OtherStory]:
    """Those of its latest that have a text."""
    sql = """
        SELECT s.id, s.title, t.text
        FROM (SELECT seq FROM stories INDEXED BY stories_by_publisher
              WHERE publisher = (SELECT id FROM publishers WHERE key = ?) ORDER BY listed DESC LIMIT ?)
        CROSS JOIN stories s USING (seq) CROSS JOIN story_texts t USING (seq)"""
    return [OtherStory(*row) for row in store.rows(sql, [station_key, limit])]
