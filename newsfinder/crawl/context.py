"""What the visits and the pipelines of one run share."""

import asyncio
from dataclasses import dataclass, field
from datetime import datetime
from weakref import WeakValueDictionary

from newsfinder import clock
from newsfinder.crawl.fetcher import Fetcher
from newsfinder.crawl.output import Output
from newsfinder.crawl.plan import Plan
from newsfinder.crawl.replies import Reply
from newsfinder.newsroom.intake import Intake
from newsfinder.publish.raw_html import RawPages
from newsfinder.store import Store


@dataclass(slots=True)
class SharedFeed:
    at: datetime
    readers: set[str]  # the keys of the stations that have had it
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    reply: Reply | None = None


@dataclass
class Crawl:
    plan: Plan
    store: Store
    fetcher: Fetcher
    patience: float  # seconds, for each station
    emits: bool = True  # False: stories are only stored
    reads_pages: bool = False  # a story's page is fetched even where its source gives the whole text
    claims: dict[str, str] = field(default_factory=dict)  # a site's key -> the station that is crawled for it
    # So that two stations with one feed do not both fetch it, or its stories.
    recent_feeds: dict[tuple[str, ...], SharedFeed] = field(default_factory=dict)
    link_locks: WeakValueDictionary[str, asyncio.Lock] = field(default_factory=WeakValueDictionary)
    outputs: WeakValueDictionary[int, Output] = field(default_factory=WeakValueDictionary)  # of the running visits

    def __post_init__(self) -> None:
        self.intake = Intake(self.store)
        self.raw_pages = RawPages(self.plan.config.storage, started=clock.now(), folder=self.plan.options.save_html)
