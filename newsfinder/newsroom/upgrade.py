"""Giving `places`, `scope` and `event` to the stories that an earlier release stored.

The work goes newest first, in short transactions, so it can stop at any moment and other writers get their turns.
"""

import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from newsfinder.newsroom.rules.tagging import Taxonomy
from newsfinder.store import Store, counters, feeds, publishers, stories, tags, upgrade_queue
from newsfinder.store.query import Query

BRIEF_SECONDS = 3  # what a command spends on it unasked

_AT_ONCE = 50
_PROGRESS_SECONDS = 10
_TURN_SECONDS, _PAUSE_SECONDS = 2, 0.12  # SQLite's waiting writers look ten times a second, and keep no queue
_MARGIN = timedelta(days=2)  # a story is listed up to a day before its date, and a date may mean a whole day


def catch_up(
    store: Store,
    say: Callable[[str], None] | None = None,
    *,
    since: datetime | None = None,
    seconds: float | None = None,
) -> int:
    """Works on the stories from `since` on, for at most `seconds`, and says how many of those still wait."""
    since = since and max(since, datetime.min.replace(tzinfo=UTC) + 2 * _MARGIN) - _MARGIN
    total = left = upgrade_queue.size(store, since)
    if not total:
        return 0
    taxonomy = Taxonomy(tags.every(store))
    started = last_said = last_pause = time.monotonic()
    while left > 0 and store.writable:
        done = _step(store, taxonomy, since)
        left, now = left - done if done else 0, time.monotonic()
        if seconds is not None and now - started >= seconds:
            break
        if say and left > 0 and now - last_said > _PROGRESS_SECONDS:
            say(f"Finding places and events for older stories: {total - left:,} of {total:,}. Ctrl-C loses nothing.")
            last_said = now
        if now - last_pause > _TURN_SECONDS:
            time.sleep(_PAUSE_SECONDS)
            last_pause = now
    if say and left > 0:
        say(f"{left:,} older stories have no places, scope or event yet. `newsfinder upgrade` finishes them.")
    return max(left, 0)


def _step(store: Store, taxonomy: Taxonomy, since: datetime | None) -> int:
    from newsfinder.newsroom.filing import Filer  # slow to import, and mostly no story waits

    with store.write():
        numbers = upgrade_queue.take(store, _AT_ONCE, since)
        for entry in stories.numbered(store, numbers, Query()):
            publisher = publishers.find(store, "slug", entry.publisher_slug)
            Filer(store, taxonomy, publisher, feeds.find(store, "slug", entry.feed_slug)).complete(entry)
        counters.changed(store)
    return len(numbers)
