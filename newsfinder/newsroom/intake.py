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
    addresses,
    counters,
    feeds,
    fingerprints,
    locations,
    publishers,
    removals,
    stories,
    story_rows,
    suppressions,
    tags,
)
from newsfinder.store.query import Query
from newsfinder.urls import story_id

ACCEPTED_BY = "feed reader"

_FROM_THE_STATION = ("name", "url", "city", "state", "latitude", "longitude")
_FILLED_IN = (
    *("story", "tags", "place", "latitude", "longitude", "places", "scope", "event"),
    *("station", "station_url", "city", "state", "image", "modified", "removed"),
)


@dataclass(frozen=True, slots=True)
class Receipt:
    outcome: str  # new, updated, unchanged or suppressed
    status: str  # accepted, suggested, refused or suppressed
    reasons: Sequence[str] = ()
    seq: int = 0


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


def _policy(source: Feed | Publisher | None) -> Policy:
    return source.policy if source else Policy.ACCEPT


def _stored_twice(one: Entry, later: Entry) -> bool:
    """Of two stories, where the address of one has led to that of the other."""
    a, b = one.article, later.article
    same_time = a.published == b.published and a.published is not None and a.date_precision != "day"
    alike = same_time or (a.text == b.text and not (a.partial or b.partial or a.text is None))
    return alike and one.publisher_slug == later.publisher_slug and one.seq < later.seq


class Intake:
    def __init__(self, store: Store) -> None:
        self.store = store
        seed_tags(store)
        self._revision = 0
        self._taxonomy = Taxonomy(())

    def receive(
        self,
        article: Article,
        station: Station | None,
        *,
        feed_url: str | None = None,
        since: datetime | None = None,
        now: datetime,
        seen: datetime | None = None,
        as_given: bool = False,
    ) -> Receipt:
        """Stores or updates the story, all or nothing, and fills in its id, group, tags, place and station.

        For imports: `seen` is when it was first seen, and with `as_given` a new story keeps the groups that it names.
        """
        with self.store.write():
            article.id = self.stored_id(article) or article.id or story_id(article.url)
            if suppressions.holds(self.store, article.id, article.url):
                return Receipt("suppressed", "suppressed")
            publisher = station and publisher_of(self.store, station, now)
            feed = feeds.ensure(self.store, feed_url, publisher, now) if feed_url and publisher else None
            if stored := stories.entry(self.store, article.id):
                seq, outcome = stored.seq, self._update(stored, article, publisher, feed, since, now)
            else:
                decision = decide(article, _policy(feed or publisher), now, since)
                decision = replace(decision, listed=min(decision.listed, seen or now))
                seq = self.add(article, publisher, feed, decision, ACCEPTED_BY, now, as_given=as_given)
                outcome = "new"
            filed = next(stories.numbered(self.store, [seq], Query(with_text=False)))
        for name in _FILLED_IN:
            setattr(article, name, getattr(filed.article, name))
        return Receipt(outcome, filed.status, filed.reasons, seq)

    def stored_id(self, article: Article) -> str | None:
        """Of the stored story that this is a reading of, by its id or by its address."""
        at_address = addresses.story_at(self.store, article.url)
        if at_address == article.id or not (named := stories.entry(self.store, article.id or "")):
            return at_address
        other = stories.entry(self.store, at_address or "")
        return at_address if other and not _stored_twice(named, other) else article.id

    def remove(self, id: str, at: datetime) -> bool:
        """Notes that the story is gone from its site, until it is received again. False if that is no news."""
        return removals.mark(self.store, id, at.replace(microsecond=0))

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
        *,
        as_given: bool = False,
    ) -> int:
        """Stores a story that is not there yet, in the caller's transaction, and gives its number."""
        fingerprint, taxonomy = Fingerprint(article), self.taxonomy()
        group = (article.story if as_given else self._group_of(fingerprint, publisher)) or article.id or ""
        seq = story_rows.insert(
            self.store,
            article,
            now,
            publisher=publisher.id if publisher else publishers.NO_PUBLISHER,
            feed=feed and feed.id,
            story=group,
            picture=self._picture(article, publisher, group),
            **self._own_place(replace(article, latitude=None) if as_given else article, publisher),
            **story_rows.standing(self.store, decision, user, now),
        )
        addresses.add(self.store, article.url, article.id or "")
        if article.removed:
            removals.mark(self.store, article.id or "", article.removed)
        fingerprints.file_sentences(self.store, seq, fingerprint.landmarks)
        tags.apply(self.store, ("story", seq), auto_taggings(taxonomy.autotag(article)))
        Indexer(self.store, taxonomy).file([seq])
        return seq

    def _update(
        self,
        stored: Entry,
        new: Article,
        publisher: Publisher | None,
        feed: Feed | None,
        since: datetime | None,
        now: datetime,
    ) -> str:
        store, row = self.store, story_rows.row(self.store, stored.seq)
        # It stays with the publisher and the feed that it first came from.
        publisher = publishers.find(store, "id", row["publisher"]) or publisher
        feed = feeds.find(store, "id", row["feed"]) or feed
        old = replace(stored.article, image=row["image"], place=None, latitude=None, longitude=None)
        merged = revisions.merge(old, new, now, new_address=addresses.is_new(store, new.url))
        if merged.url != old.url:
            self._move(stored, merged.url)
        outdated = old.removed and new.fetched and new.fetched < old.removed
        came_or_went = not outdated and removals.mark(store, row["id"], new.removed)
        edited = revisions.differs(old, merged)
        if merged != old:
            story_rows.rewrite(store, stored.seq, merged, words=edited)

        values: dict[str, Any] = {
            "publisher": publisher.id if publisher else publishers.NO_PUBLISHER,
            "feed": feed and feed.id,
        }
        if edited:
            values |= self._after_edit(row, old, merged, publisher)
        if new.latitude is not None and not new.place:  # with a name, it is the place that the story was given here
            values |= self._own_place(replace(merged, latitude=new.latitude, longitude=new.longitude), publisher)
        elif edited and row["own_spot_reason"] != geotagging.BY_COORDINATES:
            values |= self._own_place(merged, publisher)

        policy = _policy(feed or publisher)
        decision = decide(merged, policy, now, since)
        if stored.status != "accepted" and (decision.status, tuple(decision.reasons)) != (
            stored.status,
            stored.reasons,
        ):
            values |= story_rows.standing(store, decision, ACCEPTED_BY, now)
        elif merged.published and merged.published != old.published and policy is not Policy.ACCEPT_IGNORING_DATE:
            values["listed"] = (merged.published if merged.published <= now else stored.stored_at).timestamp()

        if changes := {name: value for name, value in values.items() if value != row[name]}:
            story_rows.update(store, stored.seq, **changes)
        if changes or edited:
            Indexer(store, self.taxonomy()).file([stored.seq])
        return "updated" if edited or came_or_went else "unchanged"

    def _move(self, stored: Entry, url: str) -> None:
        """A feed may have given the new address before the old one was seen to lead there."""
        other = stories.entry(self.store, addresses.story_at(self.store, url) or "")
        if other and other.seq != stored.seq:
            story_rows.delete(self.store, other.seq)
        for address in (stored.article.url, url):
            addresses.add(self.store, address, stored.article.id or "")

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
