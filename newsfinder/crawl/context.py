"""What the visits and the pipelines of one run share."""

from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from newsfinder import clock
from newsfinder.crawl.fetcher import Fetcher
from newsfinder.crawl.output import Output
from newsfinder.crawl.plan import Plan
from newsfinder.newsroom.intake import Intake
from newsfinder.publish.raw_html import RawPages
from newsfinder.store import Store


@dataclass
class Crawl:
    plan: Plan
    store: Store
    fetcher: Fetcher
    patience: float  # seconds, for each station
    emits: bool = True  # False: stories are only stored
    reads_pages: bool = False  # a story's page is fetched even where its source gives the whole text
    claims: dict[str, str] = field(default_factory=dict)  # a site's key -> the station that is crawled for it
    outputs: WeakValueDictionary[int, Output] = field(default_factory=WeakValueDictionary)  # of the running visits

    def __post_init__(self) -> None:
        self.intake = Intake(self.store)
        self.raw_pages = RawPages(self.plan.config.storage, started=clock.now(), folder=self.plan.options.save_html)
