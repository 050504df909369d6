"""The feeds that have given a story or that an editor has taken up."""

import sqlite3
from datetime import UTC, datetime
from urllib.parse import urlsplit

from newsfinder.newsroom.rules.acceptance import Policy, stricter
from newsfinder.newsroom.rules.records import DiscoveredFeed, Feed, Publisher
from newsfinder.newsroom.rules.slugs import free_slug
from newsfinder.store.database import Store, from_epoch, to_epoch
from newsfinder.urls import host_key

_FEEDS = """
    SELECT f.id, f.url, f.slug, f.name, p.slug, p.name, p.policy, s.policy, f.policy, f.added_at
    FROM feeds f LEFT JOIN publishers p ON p.id = f.publisher LEFT JOIN screened_publishers s ON s.publisher = p.id"""


def key(url: str) -> str:
    """The same under http and https, with "www." or without."""
    parts = urlsplit(url)
    return host_key(url) + parts.path.rstrip("/") + (parts.query and f"?{parts.query}")


def _feed(row: sqlite3.Row) -> Feed:
    id, url, slug, name, publisher_slug, publisher_name, publishers_policy, screening, own_policy, added_at = row
    own, added = own_policy and Policy(own_policy), datetime.fromtimestamp(added_at, UTC)
    policy = own or stricter(Policy(publishers_policy or Policy.ACCEPT), screening and Policy(screening))
    return Feed(id, url, slug, name, publisher_slug, publisher_name, policy, own, added)


def find(store: Store, column: str, value: object) -> Feed | None:
    """By its id, key or slug."""
    row = store.row(f"{_FEEDS} WHERE f.{column} = ?", [value])
    return _feed(row) if row else None


def at(store: Store, url: str) -> Feed | None:
    return find(store, "key", key(url))


def every(store: Store, publisher: Publisher | None = None) -> list[Feed]:
    sql = f"{_FEEDS} WHERE :id IS NULL OR f.publisher = :id ORDER BY f.name COLLATE NOCASE, f.id"
    return [_feed(row) for row in store.rows(sql, {"id": publisher and publisher.id})]


def ensure(store: Store, url: str, publisher: Publisher, now: datetime, name: str | None = None) -> Feed:
    while not (feed := at(store, url)):
        name = name or publisher.name
        slug = free_slug(
            publisher.slug if name == publisher.name else name,
            urlsplit(url).path.replace(".", " "),
            lambda slug: bool(find(store, "slug", slug)),
        )
        store.execute(
            "INSERT INTO feeds (key, url, slug, name, publisher, added_at) VALUES (?, ?, ?, ?, ?, ?)",
            [key(url), url, slug, name, publisher.id, to_epoch(now)],
        )
    if feed.publisher_slug:
        return feed
    update(store, feed, publisher=publisher.id)  # its own was removed
    return ensure(store, url, publisher, now)


def held_back(store: Store) -> set[str]:
    """The keys of the feeds whose own policy keeps stories off the site."""
    return {row[0] for row in store.rows("SELECT key FROM feeds WHERE policy IN ('SUGGEST', 'IGNORE')")}


def update(store: Store, feed: Feed, **values: object) -> None:
    changes = ", ".join(f"{name} = ?" for name in values)
    store.execute(f"UPDATE feeds SET {changes} WHERE id = ?", [*values.values(), feed.id])


def remove(store: Store, feed: Feed) -> None:
    store.execute("UPDATE stories SET feed = NULL WHERE feed = ?", [feed.id])
    store.execute("DELETE FROM taggings WHERE noun = 'feed' AND ref = ?", [feed.id])
    store.execute("DELETE FROM feeds WHERE id = ?", [feed.id])


def story_numbers(store: Store, feed: int) -> list[int]:
    return [row[0] for row in store.rows("SELECT seq FROM stories WHERE feed = ?", [feed])]


def sources(store: Store, *, discovered_only: bool = False) -> list[DiscoveredFeed]:
    """The feeds that crawls read."""
    slugs = {row["key"]: row["slug"] for row in store.rows("SELECT key, slug FROM feeds")}
    rows = store.rows(
        """SELECT url, site, read_at, newest, failures FROM sources
           WHERE kind = 'feed' AND NOT (by_user AND ?) ORDER BY site, url""",
        [discovered_only],
    )
    return [
        DiscoveredFeed(url, site, slugs.get(key(url)), from_epoch(read_at), from_epoch(newest), failures)
        for url, site, read_at, newest, failures in rows
    ]
