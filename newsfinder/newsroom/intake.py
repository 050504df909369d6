"""The way of a crawled story into the store."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from sqlite3 import Row
from typing import Any

from newsfinder.items import Article, Station
from newsfinder.newsroom.indexing import Indexer, seed_tags
from newsfinder.newsroom.rules import geotagging, pictures, revisions
from newsfinder.newsroom.rules.acceptance import Decision, Policy, decide
from newsfinder.newsroom.rules.copies import Fingerprint, same_story
from newsfinder.newsroom.rules.records import AUTOTAGGER, Entry, Feed, Publisher
from newsfinder.newsroom.rules.tagging import Taxonomy, auto_taggings
from newsfinder.store import (
    Store,
    counters,
    feeds,
    fingerprints,
    locations,
    publishers,
    stories,
    story_rows,
    suppressions,
    tags,
)
from newsfinder.store.query import Query
from newsfinder.urls import story_id

ACCEPTED_BY = "feed reader"

_FROM_THE_STATION = ("name", "url", "city", "state", "latitude", "longitude")
_FILLED_IN = ("story", "tags", "place", "latitude", "longitude", "station", "station_url", "city", "state", "image")


@dataclass(frozen=True, slots=True)
class Receipt:
    outcome: str  # new, updated, unchanged or suppressed
    status: str  # accepted, suggested, refused or suppressed
    reasons: Sequence[str] = ()


def publisher_of(store: Store, station: Station, now: datetime) -> Publisher:
    """The station's record, made or brought up to date. What the station leaves unsaid stays as it was."""
    while not (publisher := publishers.find(store, "key", station.key)):
        publishers.add(store, station, now)
        counters.changed(store)
    said = {name: getattr(station, name) for name in _FROM_THE_STATION}
    changes = {k: v for k, v in said.items() if v not in (None, station.key, getattr(publisher, k))}
    if changes:
        publishers.update(store, publisher, **changes)
        moved = replace(publisher, **changes).place != publisher.place
        Indexer(store).file(publishers.story_numbers(store, publisher.id) if moved else ())
    return replace(publisher, **changes) if changes else publisher


class Intake:
    def __init__(self, store: Store) -> None:
        self.store = store
        seed_tags(store)
        self._revision = 0
        self._taxonomy = Taxonomy(())

    def receive(
        self,
        article: Article,
        station: Station,
        *,
        feed_url: str | None = None,
        since: datetime | None = None,
        now: datetime,
    ) -> Receipt:
        """Stores or updates the story, all or nothing, and fills in its group, tags, place and station."""
        article.id = article.id or story_id(article.url)
        with self.store.write():
            if suppressions.holds(self.store, article.id, article.url):
                return Receipt("suppressed", "suppressed")
            publisher = publisher_of(self.store, station, now)
            feed = feeds.ensure(self.store, feed_url, publisher, now) if feed_url else None
            if stored := stories.entry(self.store, article.id):
                seq, outcome = stored.seq, self._update(stored, article, publisher, feed, since, now)
            else:
                decision = decide(article, (feed or publisher).policy, now, since)
                seq, outcome = self.add(article, publisher, feed, decision, ACCEPTED_BY, now), "new"
            filed = next(stories.numbered(self.store, [seq], Query(with_text=False)))
        for name in _FILLED_IN:
            setattr(article, name, getattr(filed.article, name))
        return Receipt(outcome, filed.status, filed.reasons)

    def taxonomy(self) -> Taxonomy:
        if (revision := tags.revision(self.store)) != self._revision:
            self._revision, self._taxonomy = revision, Taxonomy(tags.every(self.store))
        return self._taxonomy

    def add(
        self,
        article: Article,
        publisher: Publisher | None,
        feed: Feed | None,
        decision: Decision,
        user: str,
        now: datetime,
    ) -> int:
        """Stores a story that is not there yet, in the caller's transaction, and gives its number."""
        fingerprint, taxonomy = Fingerprint(article), self.taxonomy()
        group = self._group_of(fingerprint, publisher) or article.id or ""
        seq = story_rows.insert(
            self.store,
            article,
            now,
            publisher=publisher.id if publisher else publishers.NO_PUBLISHER,
            feed=feed and feed.id,
            story=group,
            picture=self._picture(article, publisher, group),
            **self._own_place(article, publisher),
            **story_rows.standing(self.store, decision, user, now),
        )
        fingerprints.file_sentences(self.store, seq, fingerprint.landmarks)
        tags.apply(self.store, ("story", seq), auto_taggings(taxonomy.autotag(article)))
        Indexer(self.store, taxonomy).file([seq])
        return seq

    def _update(
        self,
        stored: Entry,
        new: Article,
        publisher: Publisher,
        feed: Feed | None,
        since: datetime | None,
        now: datetime,
    ) -> str:
        store, row = self.store, story_rows.row(self.store, stored.seq)
        # It stays with the publisher and the feed that it first came from.
        publisher = publishers.find(store, "id", row["publisher"]) or publisher
        feed = feeds.find(store, "id", row["feed"]) or feed
        old = replace(stored.article, image=row["image"], place=None, latitude=None, longitude=None)
        merged = revisions.merge(old, new)
        edited = revisions.differs(old, merged)
        if merged != old:
            story_rows.rewrite(store, stored.seq, merged, words=edited)

        values: dict[str, Any] = {"publisher": publisher.id, "feed": feed and feed.id}
        if edited:
            values |= self._after_edit(row, old, merged, publisher)
        if new.latitude is not None and not new.place:  # with a name, it is the place that the story was given here
            values |= self._own_place(replace(merged, latitude=new.latitude, longitude=new.longitude), publisher)
        elif edited and row["own_spot_reason"] != geotagging.BY_COORDINATES:
            values |= self._own_place(merged, publisher)

        policy = (feed or publisher).policy
        decision = decide(merged, policy, now, since)
        if stored.status != "accepted" and (decision.status, tuple(decision.reasons)) != (
            stored.status,
            stored.reasons,
        ):
            values |= story_rows.standing(store, decision, ACCEPTED_BY, now)
        elif merged.published and merged.published != old.published and policy is not Policy.ACCEPT_IGNORING_DATE:
            values["listed"] = merged.published.timestamp()

        if changes := {name: value for name, value in values.items() if value != row[name]}:
            story_rows.update(store, stored.seq, **changes)
        if changes or edited:
            Indexer(store, self.taxonomy()).file([stored.seq])
        return "updated" if edited else "unchanged"

    def _after_edit(self, row: Row, old: Article, merged: Article, publisher: Publisher | None) -> dict[str, Any]:
        seq, group = row["seq"], row["story"]
        if merged.text != old.text:
            fingerprint = Fingerprint(merged)
            if not fingerprints.has_copies(self.store, group, seq):
                group = self._group_of(fingerprint, publisher, seq) or group
            fingerprints.file_sentences(self.store, seq, fingerprint.landmarks)
        # Only what the edit changes, so that a tag which an editor took off does not come back.
        before, after = map(self.taxonomy().autotag, (old, merged))
        for slug in before.keys() - after.keys():
            tags.withdraw(self.store, ("story", seq), slug, AUTOTAGGER)
        tags.apply(self.store, ("story", seq), auto_taggings({k: v for k, v in after.items() if k not in before}))
        same_picture = pictures.picture_key(merged.image or "") == pictures.picture_key(old.image or "")
        return {"story": group, "picture": row["picture"] if same_picture else self._picture(merged, publisher, group)}

    def _group_of(self, fingerprint: Fingerprint, publisher: Publisher | None, seq: int | None = None) -> str | None:
        for other in stories.numbered(self.store, fingerprints.sharing(self.store, fingerprint.hashes, seq), Query()):
            same_station = publisher is not None and other.publisher_slug == publisher.slug
            if same_story(fingerprint, Fingerprint(other.article), same_station=same_station):
                return other.article.story
        return None

    def _picture(self, article: Article, publisher: Publisher | None, group: str) -> int | None:
        if not article.image or not publisher:
            return None
        key = pictures.picture_key(article.image)
        if not (known := fingerprints.picture(self.store, publisher.id, key)):
            return fingerprints.add_picture(self.store, publisher.id, key, group, article.title)
        if not known["stock"] and known["story"] not in (group, article.id):
            fingerprints.use_picture(
                self.store, known["id"], pictures.is_stock(known["title"], article.title, known["uses"] + 1)
            )
        return int(known["id"])

    def _own_place(self, article: Article, publisher: Publisher | None) -> dict[str, Any]:
        vote = geotagging.own_vote(article, publisher.place if publisher else None)
        spot = locations.number(self.store, vote.place if vote else None)
        return {"own_spot": spot, "own_spot_reason": vote and vote.explanation}
