"""Writing a story with all that follows from its words: its copies, its picture, its tags, its places and its event.

Each function works those out first and then writes them, in the caller's transaction.
"""

from dataclasses import replace
from datetime import datetime
from sqlite3 import Row
from typing import Any

from newsfinder.items import Article
from newsfinder.newsroom import events
from newsfinder.newsroom.indexing import Indexer
from newsfinder.newsroom.rules import geotagging, pictures, revisions
from newsfinder.newsroom.rules.copies import Fingerprint, same_story
from newsfinder.newsroom.rules.geotagging import BY_COORDINATES, Geography
from newsfinder.newsroom.rules.records import AUTOTAGGER, Entry, Feed, Publisher
from newsfinder.newsroom.rules.tagging import Taxonomy, auto_taggings
from newsfinder.store import (
    Store,
    addresses,
    counters,
    fingerprints,
    locations,
    publishers,
    removals,
    stories,
    story_places,
    story_rows,
    tags,
)
from newsfinder.store.query import Query
from newsfinder.urls import story_id

Columns = dict[str, Any]  # of the story's row

AS_IMPORTED = "the imported line says so"


class Filer:
    """Files the stories of one publisher and feed."""

    def __init__(self, store: Store, taxonomy: Taxonomy, publisher: Publisher | None, feed: Feed | None) -> None:
        self.store, self.taxonomy, self.publisher = store, taxonomy, publisher
        self._origin: Columns = {
            "publisher": publisher.id if publisher else publishers.NO_PUBLISHER,
            "feed": feed and feed.id,
        }

    def add(self, article: Article, standing: Columns, now: datetime, *, as_given: bool = False) -> int:
        """Gives the new story's number. With `as_given` it keeps the groups and places that it names."""
        store, id, fingerprint = self.store, article.id or "", Fingerprint(article)
        group = (article.story if as_given else self._group(fingerprint)) or id
        taggings = auto_taggings(self.taxonomy.autotag(article))
        geography = self._locate_as_given(article) if as_given else self._locate(article)
        votes = Indexer(store, self.taxonomy).count(taggings, self.publisher, self._origin["feed"], geography.vote)
        slugs, place = sorted({vote.tag for vote in votes[0]}), next((vote.place for vote in votes[1]), None)
        columns = self._origin | standing | self._own_place(geography)
        columns |= {"story": group, "picture": self._picture(article, group), "spot": locations.number(store, place)}

        seq = story_rows.insert(store, article, now, **columns)
        if story_id(article.url) != id:
            addresses.add(store, article.url, id)
        if article.removed:
            removals.mark(store, id, article.removed)
        fingerprints.file_sentences(store, seq, fingerprint.landmarks)
        tags.apply(store, ("story", seq), taggings)
        story_places.save(store, seq, geography.places, geography.scope, geography.reasons)
        tags.set_index(store, seq, standing["listed"], slugs)
        counters.changed(store)
        filed = replace(article, story=group, tags=slugs, places=geography.places, scope=geography.scope)
        events.assign(store, seq, filed, self.publisher, event=article.event if as_given else None)
        return seq

    def revise(self, seq: int, old: Article, merged: Article, standing: Columns) -> None:
        """`merged` has coordinates only where its source has just given them."""
        store, row, edited = self.store, story_rows.row(self.store, seq), revisions.differs(old, merged)
        columns: Columns = self._origin | standing
        if merged.text != old.text:
            fingerprint = Fingerprint(merged)
            if not fingerprints.has_copies(store, row["story"], seq):
                columns["story"] = self._group(fingerprint, seq) or row["story"]
            fingerprints.file_sentences(store, seq, fingerprint.landmarks)
        if pictures.picture_key(merged.image or "") != pictures.picture_key(old.image or ""):
            columns["picture"] = self._picture(merged, columns.get("story", row["story"]))
        if edited or merged.latitude is not None or columns["publisher"] != row["publisher"]:
            geography = self._locate(merged if merged.latitude is not None else self._with_coordinates(merged, row))
            columns |= self._own_place(geography)
            merged = replace(merged, places=geography.places, scope=geography.scope)
            self._save_places(row, geography)
        columns = {name: value for name, value in columns.items() if value != row[name]}

        if merged != old:
            story_rows.rewrite(store, seq, merged, words=edited)
        if columns:
            story_rows.update(store, seq, **columns)
        if edited:
            self._retag(seq, old, merged)
        if columns or edited:
            slugs = Indexer(store, self.taxonomy).file_one(seq)
            if (merged.title, merged.summary, merged.text) != (old.title, old.summary, old.text):
                filed = replace(merged, story=columns.get("story", row["story"]), tags=slugs)
                events.assign(store, seq, filed, self.publisher)

    def complete(self, entry: Entry) -> None:
        """Finds the places and the event of a stored story. One from an earlier release keeps its `place`."""
        store, row = self.store, story_rows.row(self.store, entry.seq)
        geography = self._locate(self._with_coordinates(entry.article, row))
        if story_places.is_located(store, entry.seq) and row["own_spot_reason"] != AS_IMPORTED:
            story_rows.update(store, entry.seq, **self._own_place(geography))
            Indexer(store, self.taxonomy).file_one(entry.seq)
        self._save_places(row, geography)
        filed = replace(entry.article, places=geography.places, scope=geography.scope)
        events.assign(store, entry.seq, filed, self.publisher)

    def _retag(self, seq: int, old: Article, merged: Article) -> None:
        """Only what the edit changes, so that a tag which an editor took off does not come back."""
        before, after = map(self.taxonomy.autotag, (old, merged))
        for slug in before.keys() - after.keys():
            tags.withdraw(self.store, ("story", seq), slug, AUTOTAGGER)
        tags.apply(self.store, ("story", seq), auto_taggings({k: v for k, v in after.items() if k not in before}))

    def _group(self, fingerprint: Fingerprint, seq: int | None = None) -> str | None:
        for other in stories.numbered(self.store, fingerprints.sharing(self.store, fingerprint.hashes, seq), Query()):
            same_station = self.publisher is not None and other.publisher_slug == self.publisher.slug
            if same_story(fingerprint, Fingerprint(other.article), same_station=same_station):
                return other.article.story
        return None

    def _picture(self, article: Article, group: str) -> int | None:
        if not article.image or not self.publisher:
            return None
        key = pictures.picture_key(article.image)
        if not (known := fingerprints.picture(self.store, self.publisher.id, key)):
            return fingerprints.add_picture(self.store, self.publisher.id, key, group, article.title)
        if not known["stock"] and known["story"] not in (group, article.id):
            stock = pictures.is_stock(known["title"], article.title, known["uses"] + 1)
            fingerprints.use_picture(self.store, known["id"], stock)
        return int(known["id"])

    def _locate(self, article: Article) -> Geography:
        return geotagging.locate(article, self.publisher.place if self.publisher else None)

    def _locate_as_given(self, article: Article) -> Geography:
        found = self._locate(replace(article, place=None, latitude=None, longitude=None))
        if (article.places or article.scope) and (article.places, article.scope) != (found.places, found.scope):
            return Geography(article.places, article.scope, ["The imported line gives its places."], found.vote)
        return found

    def _with_coordinates(self, article: Article, row: Row) -> Article:
        """With the point that its feed once gave, and no other."""
        given = locations.place(self.store, row["own_spot"]) if row["own_spot_reason"] == BY_COORDINATES else None
        latitude, longitude = (given.latitude, given.longitude) if given else (None, None)
        return replace(article, place=None, latitude=latitude, longitude=longitude)

    def _save_places(self, row: Row, geography: Geography) -> None:
        story_places.save(self.store, row["seq"], geography.places, geography.scope, geography.reasons)
        if row["hand_spot"]:
            story_places.apply_geotag(self.store, row["seq"])

    def _own_place(self, geography: Geography) -> Columns:
        vote = geography.vote
        spot = locations.number(self.store, vote.place if vote else None)
        return {"own_spot": spot, "own_spot_reason": vote and vote.explanation}
