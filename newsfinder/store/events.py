"""Which groups of copies make up each event. An event is named by the id of the story that began it."""

import json
from collections.abc import Collection

from newsfinder.store.database import Store

EVENT = "coalesce((SELECT event FROM event_groups WHERE story = s.story), s.story)"  # of `stories s`


def group_of(store: Store, seq: int) -> str:
    return str(store.execute("SELECT story FROM stories WHERE seq = ?", [seq]).fetchone()[0])


def of_group(store: Store, story: str) -> str:
    row = store.row("SELECT event FROM event_groups WHERE story = ?", [story])
    return str(row[0]) if row else story


def resolve(store: Store, id: str) -> str | None:
    """Today's id of the event that has or once had this one."""
    if row := store.row("SELECT event FROM event_aliases WHERE old = ?", [id]):
        return str(row[0])
    return id if story_numbers(store, [id]) else None


def groups(store: Store, events: Collection[str]) -> list[str]:
    rows = store.rows(
        """SELECT story FROM event_groups WHERE event IN (SELECT value FROM json_each(?1))
           UNION ALL SELECT value FROM json_each(?1)
           WHERE NOT EXISTS (SELECT 1 FROM event_groups WHERE story = value)""",
        [json.dumps(list(events))],
    )
    return [row[0] for row in rows]


def story_numbers(store: Store, events: Collection[str]) -> list[int]:
    """Oldest first, whatever their status."""
    rows = store.rows(
        """SELECT seq FROM stories INDEXED BY stories_by_group
           WHERE story IN (SELECT value FROM json_each(?)) ORDER BY listed, seq""",
        [json.dumps(groups(store, events))],
    )
    return [row[0] for row in rows]


def is_edited(store: Store, event: str) -> bool:
    """An editor or an import has said what belongs to it."""
    return store.row("SELECT 1 FROM event_groups WHERE event = ? AND editor IS NOT NULL", [event]) is not None


def is_empty(store: Store, story: str) -> bool:
    return store.row("SELECT 1 FROM stories WHERE story = ?", [story]) is None


def place(store: Store, story: str, event: str, editor: str) -> None:
    """Puts a group of copies into an event, unless it has one."""
    store.execute("INSERT OR IGNORE INTO event_groups VALUES (?, ?, ?)", [story, event, editor])


def merge(store: Store, old: str, event: str) -> None:
    """The id `old` then leads to `event`."""
    store.execute("INSERT OR IGNORE INTO event_groups (story, event) VALUES (?, ?)", [old, old])
    store.execute("UPDATE event_groups SET event = ? WHERE event = ?", [event, old])
    store.execute("UPDATE event_aliases SET event = ? WHERE event = ?", [event, old])
    store.execute("REPLACE INTO event_aliases VALUES (?, ?)", [old, event])


def move(store: Store, stories: Collection[str], event: str, editor: str | None = None) -> None:
    """Puts groups of copies into an event."""
    store.execute(
        "REPLACE INTO event_groups SELECT value, ?, ? FROM json_each(?)", [event, editor, json.dumps(list(stories))]
    )
    store.execute("DELETE FROM event_aliases WHERE old = ?", [event])


def forget(store: Store, seq: int) -> None:
    """No later story is compared with this one."""
    store.execute("DELETE FROM event_profiles WHERE seq = ?", [seq])
