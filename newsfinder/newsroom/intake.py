"""The way of a story into the store: which story it is (`identity`), whether it is accepted, and then `filing`."""

from dataclasses import dataclass, replace
from datetime import datetime

from newsfinder.items import Article, Station
from newsfinder.newsroom import identity
from newsfinder.newsroom.filing import Filer
from newsfinder.newsroom.indexing import seed_tags
from newsfinder.newsroom.ownership import policy_of, publisher_of
from newsfinder.newsroom.rules import revisions
from newsfinder.newsroom.rules.acceptance import Decision, Policy, decide
from newsfinder.newsroom.rules.records import Entry, Feed, Publisher
from newsfinder.newsroom.rules.tagging import Taxonomy
from newsfinder.stations.edited import is_removed
from newsfinder.store import (
    Store,
    addresses,
    edits,
    feeds,
    publishers,
    removals,
    stories,
    story_rows,
    suppressions,
    tags,
)
from newsfinder.store.query import Query

ACCEPTED_BY = "feed reader"

_FILLED_IN = (
    *("story", "tags", "place", "latitude", "longitude", "places", "scope", "event"),
    *("station", "station_url", "city", "state", "image", "modified", "removed"),
)


@dataclass(frozen=True, slots=True)
class Receipt:
    outcome: str  # new, updated, unchanged or suppressed
    seq: int = 0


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
        read_back: bool = True,
    ) -> Receipt:
        """Stores or updates the story, all or nothing, and fills in its id.

        With `read_back`, it also fills in its group, tags, place and station.
        For imports: `seen` is when it was first seen, and with `as_given` a new story keeps the groups that it names.
        """
        article.text_from_api = article.found_by == "api" and not article.page_title
        with self.store.write():
            stored = identity.identify(self.store, article, station)
            if suppressions.holds(self.store, article.id or "", article.url) or (
                station and is_removed(self.store, station)
            ):
                return Receipt("suppressed")
            edits.reword(self.store, article)
            publisher = publisher_of(self.store, station, now) if station else None
            feed = feeds.ensure(self.store, feed_url, publisher, now) if feed_url and publisher else None
            if stored:
                seq, outcome = stored.seq, self._update(stored, article, publisher, feed, since, now)
            else:
                decision = decide(article, policy_of(self.store, publisher, feed), now, since)
                decision = replace(decision, listed=revisions.listed(decision.listed, seen or now))
                seq = self.add(article, publisher, feed, decision, ACCEPTED_BY, now, as_given=as_given)
                outcome = "new"
            if suppressions.extend_to_copy(self.store, seq, now):
                return Receipt("suppressed")
            if read_back:
                filed = next(stories.numbered(self.store, [seq], Query(with_text=False)))
                for name in _FILLED_IN:
                    setattr(article, name, getattr(filed.article, name))
        return Receipt(outcome, seq)

    def remove(self, id: str, at: datetime) -> bool:
        """Notes that the story is gone from its site, until it is received again. False if that is no news."""
        return removals.mark(self.store, id, at.replace(microsecond=0))

    def restore(self, id: str) -> bool:
        """Notes that the story's page is there, without a new reading of it. False if that is no news."""
        return removals.mark(self.store, id, None)

    def replace_text(self, stored: Entry, text: str | None, summary: str | None) -> None:
        """A better reading of the same words, which is no correction. The caller holds the transaction."""
        store, row = self.store, story_rows.row(self.store, stored.seq)
        publisher, feed = publishers.find(store, "id", row["publisher"]), feeds.find(store, "id", row["feed"])
        old = replace(stored.article, image=row["image"], place=None, latitude=None, longitude=None)
        new = replace(old, text=text, summary=summary)
        Filer(store, self.taxonomy(), publisher, feed).revise(stored.seq, old, new, {})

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
        standing = story_rows.standing(self.store, decision, user, now)
        return Filer(self.store, self.taxonomy(), publisher, feed).add(article, standing, now, as_given=as_given)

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

        policy, standing = policy_of(store, publisher, feed), {}
        decision = decide(merged, policy, now, since)
        decided_anew = (decision.status, tuple(decision.reasons)) != (stored.status, stored.reasons)
        if stored.status != "accepted" and decided_anew:
            standing = story_rows.standing(store, decision, ACCEPTED_BY, now)
        elif merged.published and merged.published != old.published and policy is not Policy.ACCEPT_IGNORING_DATE:
            standing = {"listed": revisions.listed(merged.published, now).timestamp()}

        if merged.url != old.url:
            identity.move(store, stored, merged.url)
        outdated = old.removed and new.fetched and new.fetched < old.removed
        came_or_went = not outdated and removals.mark(store, row["id"], new.removed)
        Filer(store, self.taxonomy(), publisher, feed).revise(stored.seq, old, merged, standing)
        return "updated" if revisions.differs(old, merged) or came_or_went else "unchanged"
