"""What editors do with stories."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time
from typing import Any

from newsfinder import clock
from newsfinder.errors import InputError
from newsfinder.geo.places import Place
from newsfinder.items import Article
from newsfinder.newsroom import lists, lookup
from newsfinder.newsroom.filing import Filer
from newsfinder.newsroom.indexing import Indexer
from newsfinder.newsroom.intake import ACCEPTED_BY, Intake
from newsfinder.newsroom.ownership import policy_of
from newsfinder.newsroom.rules.acceptance import Decision, Policy, decide
from newsfinder.newsroom.rules.records import Entry, Feed, PlaceVote, Publisher, Suppression, Tagging, TagVote
from newsfinder.newsroom.rules.tagging import checked_place
from newsfinder.store import (
    Store,
    counters,
    edits,
    feeds,
    locations,
    publishers,
    selection,
    stories,
    story_places,
    story_rows,
    suppressions,
    tags,
)
from newsfinder.store.query import Query
from newsfinder.urls import typed_url


@dataclass(frozen=True, slots=True)
class Explanation:
    entry: Entry
    tag_votes: list[TagVote]
    place_votes: list[PlaceVote]  # the first one wins
    taggings: list[Tagging]  # its own, by editors and by the autotagger


def _decide(store: Store, entry: Entry, decision: Decision, user: str, now: datetime) -> None:
    story_rows.update(store, entry.seq, **story_rows.standing(store, decision, user, now))
    counters.changed(store)


def _origin(store: Store, entry: Entry) -> tuple[Publisher | None, Feed | None]:
    return publishers.find(store, "slug", entry.publisher_slug), feeds.find(store, "slug", entry.feed_slug)


def reconsider(store: Store, numbers: Iterable[int]) -> None:
    """Holds stories that are not accepted against the policy that their source has now."""
    now = clock.now()
    for entry in stories.numbered(store, list(numbers), Query(with_text=False)):
        _decide(store, entry, decide(entry.article, policy_of(store, *_origin(store, entry)), now), ACCEPTED_BY, now)


def waiting(store: Store, **filters: Any) -> list[int]:
    """The stories that are neither accepted nor suppressed."""
    queries = (Query(status=status, order="stored", **filters) for status in ("suggested", "refused"))
    return [seq for query in queries for seq in selection.numbers(store, query)]


def _written(url: str, title: str, summary: str | None, published: date | None) -> Article:
    """A story as an editor typed it."""
    article = Article(
        url, title=" ".join(title.split()), summary=" ".join((summary or "").split()) or None, partial=True
    )
    if not article.title:
        raise InputError("a story needs a title")
    if published:
        moment = published if isinstance(published, datetime) else datetime.combine(published, time())
        article.published = moment if moment.tzinfo else moment.replace(tzinfo=UTC)
        article.date_source, article.date_precision = "editor", "time" if moment is published else "day"
    return article


class StoryManager:
    """A story is named by its id or its address."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def select(self, **filters: Any) -> Iterator[Article]:
        """The stored stories, newest first. docs/newsroom.md lists the filters."""
        return stories.select(self._store, lists.typed_query(self._store, **filters))

    def main_feed(self) -> list[Article]:
        return [entry.article for entry in lists.main_feed(self._store, Query(), clock.now()).entries]

    def inbox(self, feed: str | None = None, limit: int | None = None) -> list[Entry]:
        url = lookup.feed(self._store, feed).url if feed else None
        return list(stories.entries(self._store, Query(status="suggested", feed_url=url, limit=limit, with_text=False)))

    def explain(self, story: str) -> Explanation:
        store, entry = self._store, lookup.entry(self._store, story)
        tag_votes, place_votes = Indexer(store).votes(story_rows.row(store, entry.seq))
        own = tags.taggings(store, ("story", entry.seq))
        return Explanation(lists.dressed(store, [entry], Query())[0], tag_votes, place_votes, own)

    def accept(self, story: str, *, user: str) -> None:
        """Whatever its source's policy says."""
        with self._store.write():
            entry, now = lookup.entry(self._store, story), clock.now()
            if entry.status == "suppressed":
                raise InputError(f"{entry.article.url} is suppressed; unsuppress it first")
            if entry.status != "accepted":
                _decide(
                    self._store, entry, Decision("accepted", entry.article.published or now), lookup.editor(user), now
                )

    def accept_all(self, feed: str | None = None, *, publisher: str | None = None, user: str) -> int:
        """Of a feed, of a publisher, or else of the inbox, as ACCEPT_EVEN_WITHOUT_DATES would. Says how many."""
        store, now, accepted = self._store, clock.now(), 0
        with store.write():
            if feed or publisher:
                url, keys = feed and lookup.feed(store, feed).url, publisher and lookup.publisher(store, publisher).key
                numbers = waiting(store, feed_url=url, station_keys=keys or None)
            else:
                numbers = list(selection.numbers(store, Query(status="suggested", order="stored")))
            for entry in stories.numbered(store, numbers, Query(with_text=False)):
                decision = decide(entry.article, Policy.ACCEPT_EVEN_WITHOUT_DATES, now)
                if decision.status == "accepted":
                    _decide(store, entry, decision, lookup.editor(user), now)
                    accepted += 1
        return accepted

    def suppress(self, story: str, *, user: str, copies: bool = False) -> None:
        """Keeps it out of every list, crawl and export until it is unsuppressed. It need not be stored yet.

        With `copies`, so are the same story at other stations, and the copies that are found later.
        """
        store, now = self._store, clock.now()
        with store.write():
            id, url = lookup.id_of(store, story), lookup.address(story)
            if url is None or copies or stories.entry(store, id):
                entry = lookup.entry(store, story)
                url = entry.article.url
                story_rows.update(store, entry.seq, status="suppressed")
                if copies:
                    suppressions.add_group(store, entry.article.story or id, lookup.editor(user), now)
            suppressions.add(store, id, url, lookup.editor(user), now)
            counters.changed(store)

    def unsuppress(self, story: str, *, copies: bool = False) -> None:
        """Copies that are found from now on are let in too. With `copies`, so are those that are suppressed."""
        store = self._store
        with store.write():
            id = lookup.id_of(store, story)
            if not suppressions.remove(store, id):
                raise lookup.NotFound(f"{story!r:.200} is not suppressed")
            if entry := stories.entry(store, id):
                group = entry.article.story or id
                suppressions.remove_group(store, group)
                for each, is_suppressed in suppressions.in_group(store, group).items():
                    if each == id or (copies and is_suppressed):
                        suppressions.remove(store, each)
                        self._restore(lookup.entry(store, each))
            counters.changed(store)

    def _restore(self, entry: Entry) -> None:
        if entry.accepted_at:
            story_rows.update(self._store, entry.seq, status="accepted")
        else:
            reconsider(self._store, [entry.seq])

    def suppressed(self) -> list[Suppression]:
        return suppressions.every(self._store)

    def delete(self, story: str, *, user: str) -> None:
        """Removes it from the store, and suppresses its address so that no crawl brings it back."""
        with self._store.write():
            entry = lookup.entry(self._store, story)
            self.suppress(story, user=user)
            story_rows.delete(self._store, entry.seq)
            edits.forget_story(self._store, entry.article.id or "")

    def add(
        self,
        url: str,
        title: str,
        *,
        user: str,
        summary: str | None = None,
        published: date | None = None,
        publisher: str | None = None,
        again: bool = False,
    ) -> Article:
        """A story that no crawl found, accepted at once. A time without a zone is taken as UTC.

        With `again`, it may have the address of a story that was deleted.
        """
        store, now, url = self._store, clock.now(), typed_url(url)
        article = _written(url, title, summary, published)
        with store.write():
            id = article.id = lookup.id_of(store, url)
            if again and not stories.entry(store, id):
                suppressions.remove(store, suppressions.id_at(store, url) or id)
            if suppressions.holds(store, id, url):
                raise InputError(f"{url} is suppressed; unsuppress it first")
            if known := stories.entry(store, id):
                raise InputError(f"{url} is already stored as {id}, and is {known.status}")
            owner = lookup.publisher(store, publisher) if publisher else lookup.guess_publisher(store, url)
            Intake(store).add(
                article, owner, None, Decision("accepted", article.published or now), lookup.editor(user), now
            )
            return lookup.entry(store, id).article

    def edit(self, story: str, title: str, summary: str | None = None) -> Article:
        """Gives it this headline and summary, whatever later crawls find. With None, the summary stays."""
        store = self._store
        with store.write():
            entry = lookup.entry(store, story)
            summary = entry.article.summary if summary is None else summary
            typed, id = _written(entry.article.url, title, summary, None), entry.article.id or ""
            edits.edit_story(store, id, typed.title or "", typed.summary)
            old = replace(entry.article, image=story_rows.row(store, entry.seq)["image"], latitude=None, longitude=None)
            filer = Filer(store, Intake(store).taxonomy(), *_origin(store, entry))
            filer.revise(entry.seq, old, replace(old, title=typed.title, summary=typed.summary), {})
            return lookup.entry(store, id).article

    def geotag(self, story: str, place: Place | None, *, user: str) -> None:
        """An editor's place comes before all others. None takes it off."""
        store = self._store
        with store.write():
            seq, spot = lookup.entry(store, story).seq, locations.number(store, place and checked_place(place))
            story_rows.update(store, seq, hand_spot=spot, hand_spot_by=lookup.editor(user))
            story_places.apply_geotag(store, seq)
            Indexer(store).file([seq])
