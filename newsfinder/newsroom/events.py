"""Grouping stories into events as they arrive, and what editors do with events."""

from secrets import token_hex

from newsfinder.errors import InputError
from newsfinder.items import Article
from newsfinder.newsroom import lookup
from newsfinder.newsroom.rules.ranking import Headline
from newsfinder.newsroom.rules.records import Publisher
from newsfinder.store import Store, counters, events, stories
from newsfinder.store.query import Query


def assign(store: Store, seq: int, article: Article, publisher: Publisher | None, *, event: str | None = None) -> None:
    """Finds the event of a new or edited story, in the caller's transaction. An import may name the `event`."""
    if event:
        events.place(store, events.group_of(store, seq), events.resolve(store, event) or event)


class EventManager:
    """An event is named by its id, of today or from before a merge, or by the id or address of one of its stories."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def _id(self, name: str) -> str:
        if found := events.resolve(self._store, name.strip()):
            return found
        if entry := stories.entry(self._store, lookup.id_of(self._store, name)):
            return events.of_group(self._store, entry.article.story or "")
        raise lookup.NotFound(
            f"there is no event {name!r:.200}; give its id, or the id or address of one of its stories"
        )

    def get(self, event: str) -> Headline:
        """With its accepted stories."""
        entries = stories.numbered(self._store, events.story_numbers(self._store, [self._id(event)]), Query())
        if articles := [entry.article for entry in entries if entry.status == "accepted"]:
            return Headline(articles)
        raise lookup.NotFound(f"the event {event!r:.200} has no accepted story")

    def split(self, story: str, *, user: str) -> str:
        """Makes the story and its copies an event of their own, and gives its id. The rest keep theirs."""
        store, editor = self._store, lookup.editor(user)
        with store.write():
            group = lookup.entry(store, story).article.story or ""
            event = events.of_group(store, group)
            if not (others := set(events.groups(store, [event])) - {group}):
                raise InputError("the story is an event of its own already; copies of one text stay together")
            new = group if events.resolve(store, group) in (None, event) and group != event else token_hex(8)
            for other in others:
                events.move(store, other, event, editor)
            events.move(store, group, new, editor)
            counters.changed(store)
        return new

    def join(self, one: str, other: str, *, user: str) -> str:
        """Makes one event of two, and gives its id, which is that of the first. The other id leads there."""
        store, editor = self._store, lookup.editor(user)
        with store.write():
            event, old = self._id(one), self._id(other)
            if old != event:
                events.merge(store, old, event)
            for group in events.groups(store, [event]):
                events.move(store, group, event, editor)
            counters.changed(store)
        return event
