"""Counting a story's votes, and filing it under the tags and the place that they give."""

from collections.abc import Iterable
from sqlite3 import Row

from newsfinder import paths
from newsfinder.newsroom.rules import geotagging
from newsfinder.newsroom.rules.records import PlaceVote, Publisher, Tagging, TagVote
from newsfinder.newsroom.rules.tagging import Taxonomy
from newsfinder.store import Store, counters, locations, publishers, story_rows, tags

SHIPPED_TAGS = "data/tags.hjson"


def seed_tags(store: Store) -> None:
    """Gives a new store the shipped tags, once: those that the user then removes stay away."""
    if tags.revision(store):
        return
    from newsfinder.newsroom.tagfile import read_tags

    with store.write():
        if not tags.revision(store):
            for tag in read_tags(paths.shipped(SHIPPED_TAGS)):
                tags.save(store, tag)


class Indexer:
    """Remembers what it reads of publishers and feeds, so it serves for one transaction."""

    def __init__(self, store: Store, taxonomy: Taxonomy | None = None) -> None:
        self.store = store
        self.taxonomy = taxonomy or Taxonomy(tags.every(store))
        self._inherited: dict[tags.Subject, list[Tagging]] = {}
        self._publishers: dict[int, Publisher | None] = {}

    def _taggings_of(self, noun: str, number: int | None) -> list[Tagging]:
        if number is None:
            return []
        if (noun, number) not in self._inherited:
            self._inherited[noun, number] = tags.taggings(self.store, (noun, number))
        return self._inherited[noun, number]

    def _place_vote(self, spot: int | None, explanation: str) -> PlaceVote | None:
        place = locations.place(self.store, spot)
        return PlaceVote(place, explanation) if place else None

    def count(
        self,
        taggings: list[Tagging],
        publisher: Publisher | None,
        feed: int | None,
        own: PlaceVote | None,
        editors: PlaceVote | None = None,
    ) -> tuple[list[TagVote], list[PlaceVote]]:
        """The votes on a story, which need not be stored yet."""
        inherited = self._taggings_of("publisher", publisher.id if publisher else None), self._taggings_of("feed", feed)
        return self.taxonomy.votes(taggings, *inherited), geotagging.votes(
            editors, own, taggings, self.taxonomy, publisher
        )

    def votes(self, row: Row) -> tuple[list[TagVote], list[PlaceVote]]:
        if (publisher := row["publisher"]) not in self._publishers:
            self._publishers[publisher] = publishers.find(self.store, "id", publisher)
        return self.count(
            tags.taggings(self.store, ("story", row["seq"])),
            self._publishers[publisher],
            row["feed"],
            self._place_vote(row["own_spot"], row["own_spot_reason"]),
            self._place_vote(row["hand_spot"], f"geotagged by {row['hand_spot_by']}"),
        )

    def file(self, numbers: Iterable[int]) -> None:
        for seq in numbers:
            self._index(seq)
        counters.changed(self.store)

    def file_one(self, seq: int) -> list[str]:
        """Gives the story's tags."""
        counters.changed(self.store)
        return self._index(seq)

    def _index(self, seq: int) -> list[str]:
        row = story_rows.row(self.store, seq)
        tag_votes, place_votes = self.votes(row)
        slugs = sorted({vote.tag for vote in tag_votes})
        tags.set_index(self.store, seq, row["listed"], slugs)
        spot = locations.number(self.store, place_votes[0].place if place_votes else None)
        if spot != row["spot"]:
            story_rows.update(self.store, seq, spot=spot)
        return slugs
