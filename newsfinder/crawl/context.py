"""What the visits of one run share."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from newsfinder import clock
from newsfinder.crawl.decisions import health
from newsfinder.crawl.decisions.state import SiteState
from newsfinder.crawl.fetcher import Fetcher
from newsfinder.crawl.plan import Plan
from newsfinder.newsroom.intake import Intake
from newsfinder.publish.raw_html import RawPages
from newsfinder.store import Store, sites


@dataclass
class Crawl:
    plan: Plan
    store: Store
    fetcher: Fetcher
    submit: Callable[[object], Awaitable[None]]  # through the item pipelines; returns when they are done with it
    patience: float  # seconds, for each station
    emits: bool = True  # False: stories are only stored
    claims: dict[str, str] = field(default_factory=dict)  # a site's key -> the station that is crawled for it

    def __post_init__(self) -> None:
        self.intake = Intake(self.store)
        self.raw_pages = RawPages(self.plan.config.storage, started=clock.now(), folder=self.plan.options.save_html)

    def mark_failed(self, state: SiteState, status: str, reason: str) -> None:
        state.status, state.reason, state.visited_at = status, reason, clock.now()
        state.failures += 1
        state.retry_at = health.retry_at(state.failures, state.last_story_at, clock.now())
        sites.save(self.store, state)
