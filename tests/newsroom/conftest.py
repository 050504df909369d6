from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count
from typing import ClassVar

import pytest

from newsfinder import Article, Newsroom, Station, clock
from newsfinder.newsroom.intake import Intake
from newsfinder.store import story_rows


@dataclass
class Town:
    """A newsroom, three stations that publish into it, and a clock that stands still."""

    room: Newsroom
    now: datetime
    stations: ClassVar = {
        "seattle": Station("https://sound.test/", "Sound Post", None, "Seattle", "WA", 47.61, -122.33),
        "tacoma": Station("https://ledger.test/", "Ledger", None, "Tacoma", "WA", 47.25, -122.44),
        "spokane": Station("https://falls.test/", "Falls News", None, "Spokane", "WA", 47.66, -117.42),
    }

    def __post_init__(self):
        self.intake, self.numbers = Intake(self.room.store), count(1)

    def publish(self, title="A quiet day", *, at="seattle", feed=None, since=None, url=None, **fields):
        station = self.stations.get(at) if isinstance(at, str) else at
        article = Article(
            url or f"{station.url}news/{next(self.numbers)}", title=title, **{"published": self.now} | fields
        )
        self.receipt = self.intake.receive(article, station, feed_url=feed, since=since, now=self.now)
        return article

    @property
    def status(self):
        """Of the story that was published last."""
        return story_rows.row(self.room.store, self.receipt.seq)["status"]

    def titles(self, **filters):
        return [article.title for article in self.room.stories.select(**filters)]

    def entry(self, article):
        return self.room.stories.explain(article.id).entry


@pytest.fixture
def town(store, monkeypatch):
    made = Town(Newsroom(store), datetime(2026, 3, 15, 12, tzinfo=UTC))
    monkeypatch.setattr(clock, "now", lambda: made.now)
    return made


@pytest.fixture
def room(town):
    return town.room


@pytest.fixture
def wire():
    """The paragraphs of an agency story."""
    return [
        "WASHINGTON (AP) — Federal regulators on Tuesday proposed new limits on lead in the drinking water of schools.",
        "The rule would give districts five years to test every fountain and to replace the pipes that fail.",
        "“No child should have to wonder what is in the water,” the agency’s administrator told reporters.",
        "Utilities said that the timetable was unrealistic without far more money from Congress than is promised.",
        "About 400,000 buildings would be covered, a third of which were put up before lead solder was banned.",
        "Doctors have long warned that no amount of the metal is safe for the growing brain of a young child.",
        "The public has sixty days to comment, and a final version is expected before the end of next year.",
        "Several states already require such tests, though few of them pay for the repairs that follow.",
    ]
