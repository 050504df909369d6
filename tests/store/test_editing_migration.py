"""What editors decided under the released format holds after the upgrade."""

import gzip
import sqlite3
from contextlib import closing

from newsfinder import Article, Newsroom, Station, clock
from newsfinder.newsroom.added_stations import added_stations
from newsfinder.newsroom.intake import Intake
from scripts.keep_store import FOLDER

DECISIONS = """
INSERT INTO publishers (id, key, slug, name, url, added_at) VALUES
    (901, 'hall.test', 'hall', 'The Hall', 'https://hall.test/', 0),
    (902, 'feeds.test', 'feeds-test', 'feeds.test', 'https://feeds.test/', 0);
INSERT INTO listings (layer, key, url, name) VALUES (0, 'hall.test', 'https://hall.test/', 'The Hall');
INSERT INTO sources (site, url, kind, by_user) VALUES ('feeds.test', 'https://feeds.test/town', 'feed', 1);
INSERT INTO feeds (key, url, slug, name, publisher, policy, added_at)
    VALUES ('hall.test/feed', 'https://hall.test/feed', 'hall', 'The Hall', 901, 'SUGGEST', 0);
"""


def test_renames_screening_and_additions_hold(home):
    home.mkdir()
    (home / "newsfinder.db").write_bytes(gzip.decompress((FOLDER / "m007.db.gz").read_bytes()))
    with closing(sqlite3.connect(home / "newsfinder.db")) as connection:
        connection.executescript(DECISIONS)
    with Newsroom() as room:
        story = Article("https://hall.test/a", title="By sitemap", published=clock.now())
        Intake(room.store).receive(story, Station("https://hall.test/", "Old name"), now=clock.now())
        status = room.stories.explain(story.id).entry.status
        polled = {station.key: crawler for station, crawler in added_stations(room.store, None, 0)}
    assert (story.station, status) == ("The Hall", "suggested")
    assert (polled["hall.test"], polled["feeds.test"]) == ("local", "rss")
