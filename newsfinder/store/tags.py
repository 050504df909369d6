"""Tags, who put them on what, and the index tags that follow."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable

from newsfinder.geo.places import Place
from newsfinder.newsroom.rules.records import Tag, Tagging
from newsfinder.store import counters, locations
from newsfinder.store.database import Store

Subject = tuple[str, int]  # "story", "publisher" or "feed", and its number


def revision(store: Store) -> int:
    """Grows with each change to a tag. 0 in a store that has never had one."""
    return counters.value(store, "tags")


def every(store: Store) -> list[Tag]:
    rows = store.rows(
        """SELECT slug, tags.name, parent, hints, description, spots.name, latitude, longitude
           FROM tags LEFT JOIN spots ON spots.id = spot"""
    )
    return [
        Tag(slug, name, parent, tuple(json.loads(hints)), None if place[0] is None else Place(*place), description)
        for slug, name, parent, hints, description, *place in rows
    ]


def save(store: Store, tag: Tag) -> None:
    store.execute(
        "REPLACE INTO tags VALUES (?, ?, ?, ?, ?, ?)",
        [tag.slug, tag.name, tag.parent, json.dumps(tag.hints), locations.number(store, tag.place), tag.description],
    )
    counters.advance(store, "tags")


def remove(store: Store, slug: str) -> None:
    store.execute("DELETE FROM taggings WHERE tag = ?", [slug])
    store.execute("DELETE FROM tags WHERE slug = ?", [slug])
    counters.advance(store, "tags")


def taggings(store: Store, subject: Subject) -> list[Tagging]:
    return [
        Tagging(*row)
        for row in store.rows("SELECT tag, user, reason FROM taggings WHERE (noun, ref) = (?, ?)", subject)
    ]


def story_taggings(store: Store, numbers: Collection[int]) -> dict[int, list[Tagging]]:
    sql = "SELECT ref, tag, user, reason FROM taggings WHERE noun = 'story' AND ref IN (SELECT value FROM json_each(?))"
    found = defaultdict(list)
    for seq, *tagging in store.rows(sql, [json.dumps(list(numbers))]):
        found[seq].append(Tagging(*tagging))
    return found


def apply(store: Store, subject: Subject, new: Iterable[Tagging]) -> None:
    for tagging in new:
        store.execute(
            "REPLACE INTO taggings VALUES (?, ?, ?, ?, ?)", [*subject, tagging.tag, tagging.user, tagging.reason]
        )


def withdraw(store: Store, subject: Subject, slug: str, user: str | None = None) -> int:
    """Everybody's tagging, or one user's."""
    sql = "DELETE FROM taggings WHERE (noun, ref, tag) = (?, ?, ?) AND user = coalesce(?, user)"
    return store.execute(sql, [*subject, slug, user]).rowcount


def set_index(store: Store, seq: int, listed: float, slugs: Collection[str]) -> None:
    before = {row[0] for row in store.rows("SELECT tag FROM index_tags WHERE seq = ?", [seq])}
    for slug in before.difference(slugs):
        store.execute("DELETE FROM index_tags WHERE (tag, listed, seq) = (?, ?, ?)", [slug, listed, seq])
    for slug in set(slugs) - before:
        store.execute("INSERT INTO index_tags VALUES (?, ?, ?)", [slug, listed, seq])


def story_numbers(store: Store, slug: str) -> list[int]:
    return [row[0] for row in store.rows("SELECT seq FROM index_tags WHERE tag = ?", [slug])]
