"""The public way into the stored stories."""

from pathlib import Path
from typing import Self

from newsfinder.newsroom import upgrade
from newsfinder.newsroom.events import EventManager
from newsfinder.newsroom.feeds import FeedManager
from newsfinder.newsroom.indexing import seed_tags
from newsfinder.newsroom.publishers import PublisherManager
from newsfinder.newsroom.stories import StoryManager
from newsfinder.newsroom.tags import TagManager
from newsfinder.store import Store


class Newsroom:
    """Reads and curates the stored stories, through `stories`, `events`, `tags`, `publishers` and `feeds`.

    `store` is the path of a store's file; without it, the one in NEWSFINDER_HOME is used. Serves one thread.
    """

    def __init__(self, store: Store | Path | str | None = None) -> None:
        self.store = store if isinstance(store, Store) else Store(Path(store).expanduser() if store else None)
        seed_tags(self.store)
        if not isinstance(store, Store):
            upgrade.catch_up(self.store, seconds=upgrade.BRIEF_SECONDS)
        self.stories = StoryManager(self.store)
        self.events = EventManager(self.store)
        self.tags = TagManager(self.store)
        self.publishers = PublisherManager(self.store)
        self.feeds = FeedManager(self.store)

    def close(self) -> None:
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
