"""The editorial side of the store: what is accepted, how it is tagged, and where it happened."""

from pathlib import Path
from typing import Self

from newsfinder.geo.places import Place
from newsfinder.newsroom.feeds import FeedDesk
from newsfinder.newsroom.filing import seed_tags
from newsfinder.newsroom.lookup import NotFound
from newsfinder.newsroom.publishers import PublisherDesk
from newsfinder.newsroom.stories import StoryDesk
from newsfinder.newsroom.tags import TagDesk
from newsfinder.store import Store

__all__ = ["Newsroom", "NotFound", "Place"]


class Newsroom:
    """Reads and curates the stored stories, through `stories`, `tags`, `publishers` and `feeds`.

    `store` is the path of a store's file; without it, the one in NEWSFINDER_HOME is used. Serves one thread.
    """

    def __init__(self, store: Store | Path | str | None = None) -> None:
        self.store = store if isinstance(store, Store) else Store(Path(store).expanduser() if store else None)
        seed_tags(self.store)
        self.stories = StoryDesk(self.store)
        self.tags = TagDesk(self.store)
        self.publishers = PublisherDesk(self.store)
        self.feeds = FeedDesk(self.store)

    def close(self) -> None:
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
