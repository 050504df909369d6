"""Grouping stories into events as they arrive, and what editors do with events."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b
from operator import itemgetter

from newsfinder import clock
from newsfinder.errors import InputError
from newsfinder.items import Article
from newsfinder.newsroom import lookup
from newsfinder.newsroom.rules import event_matching
from newsfinder.newsroom.rules.event_pairs import cosine, is_plausible
from newsfinder.newsroom.rules.event_profiles import Profile, profile
from newsfinder.newsroom.rules.ranking import Headline
from newsfinder.newsroom.rules.records import Publisher
from newsfinder.store import Store, counters, event_index, events, stories
from newsfinder.store.query import Query

IMPORTED = "import"  # in the place of an editor

# These bound the work for one story, however large the store.
NEIGHBOURS = 36  # stories that are sorted together
NEAR_BEST = 0.28  # of the best story's cosine, for another event to be among them
SETTLED = 30  # an event with more stories is not taken apart again
SAMPLE, LEAST_SAMPLE = 10, 4  # and so many stand for it, or for one that there is no room for


@dataclass(frozen=True, slots=True)
class _Event:
    id: str
    profiles: dict[str, Profile]  # by group of copies, oldest first
    first_seq: int
    edited: bool
    settled: bool


def assign(store: Store, seq: int, article: Article, publisher: Publisher | None, *, event: str | None = None) -> None:
    """Finds the event of a new or edited story, in the caller's transaction. An import may name the `event`."""
    group, (former_group, former) = events.group_of(store, seq), event_index.of_story(store, seq)
    if former_group and former_group != group:
        events.forget(store, seq)
        _follow_copy(store, former_group, group)
    if event:
        events.place(store, group, events.resolve(store, event) or event, IMPORTED)
    if former_group != group and event_index.has(store, group):
        return  # one story stands for its copies
    habits = event_index.habits(store, publisher)
    own = profile(article, publisher, clock.now(), habits)
    if not former or own.has_text > former.has_text:
        event_index.save_habits(store, publisher, habits)
    state = publisher.state if publisher else None
    own = event_index.save(store, seq, group, own, state)
    if event:
        return
    found = ((cosine(own, other), id, other) for id, other in event_index.sharing(store, seq, own, state))
    related = sorted((each for each in found if each[0] >= event_matching.RELATED), key=itemgetter(0), reverse=True)
    own_event = events.of_group(store, group)
    if former or own_event != group or any(is_plausible(other, own, alike) for alike, _, other in related):
        ids = dict.fromkeys([own_event, *(id for alike, id, _ in related if alike >= NEAR_BEST * related[0][0])])
        _regroup(store, group, _load(store, list(ids), group))


def _follow_copy(store: Store, former: str, group: str) -> None:
    """A story has turned out to be a copy of another, so their events are one, unless editors have said otherwise."""
    old, event = events.of_group(store, former), events.of_group(store, group)
    if old == event or not events.is_empty(store, former):
        return
    if not events.story_numbers(store, [old]) or not events.is_edited(store, old):
        events.merge(store, old, event)
    elif not events.is_edited(store, event):
        events.merge(store, event, old)


def _load(store: Store, ids: Sequence[str], group: str) -> list[_Event]:
    """As many of the events as there is room for."""
    found, room = [], NEIGHBOURS
    for id in ids:
        members = event_index.members(store, id)
        if settled := len(members) > min(SETTLED, max(room, LEAST_SAMPLE)):
            latest = members[1 - max(min(SAMPLE, room), LEAST_SAMPLE) :]
            members = sorted({members[0], *latest, *(member for member in members if member.group == group)})
        if 0 < len(members) <= room:
            room -= len(members)
            edited = any(member.edited for member in members) or (settled and events.is_edited(store, id))
            found.append(_Event(id, event_index.profiles(store, members), members[0].seq, edited, settled))
    return found


def _regroup(store: Store, group: str, near: Sequence[_Event]) -> None:
    """Gives the story's event the stories that belong with it. The others stay where they are."""
    profiles = {each: found for event in near for each, found in event.profiles.items()}
    numbers = {each: number for number, each in enumerate(profiles)}
    sorted_out = event_matching.sort(
        list(profiles.values()),
        [[numbers[each] for each in event.profiles] for event in near if event.edited or event.settled],
        [numbers[next(iter(event.profiles))] for event in near if event.edited],
    )
    own = next(found for found in sorted_out if numbers[group] in found)
    taken = {event.id: [each for each in event.profiles if numbers[each] in own] for event in near}
    # An id stays with the greater part of its event, and of several the editors' or the oldest is kept.
    claims = [event for event in near if 2 * len(taken[event.id]) > len(event.profiles)]
    keeper = min(claims, key=lambda event: (not event.edited, event.first_seq), default=None)
    id = keeper.id if keeper else _new_id(store, [each for found in taken.values() for each in found])
    for event in near:
        left = [each for each in event.profiles if each not in taken[event.id]]
        if event is keeper:
            if left:
                events.move(store, left, _new_id(store, left))
        elif not left:
            events.merge(store, event.id, id)
        elif taken[event.id]:
            events.move(store, taken[event.id], id)


def _new_id(store: Store, groups: Sequence[str]) -> str:
    """That of one of the groups if it is free, so that an id which was merged away leads to its own story again."""
    for group in groups:
        if not events.groups(store, [group]):
            return group
    id = groups[0]
    while events.groups(store, [id]) != [id] or events.resolve(store, id):
        id = blake2b(id.encode(), digest_size=8).hexdigest()
    return id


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
            others = set(events.groups(store, [event])) - {group}
            if all(events.is_empty(store, other) for other in others):
                raise InputError("the story is an event of its own already; copies of one text stay together")
            events.move(store, others, event, editor)
            events.move(store, [group], new := _new_id(store, [group]), editor)
            counters.changed(store)
        return new

    def join(self, one: str, other: str, *, user: str) -> str:
        """Makes one event of two, and gives its id, which is that of the first. The other id leads there."""
        store, editor = self._store, lookup.editor(user)
        with store.write():
            event, old = self._id(one), self._id(other)
            if old != event:
                events.merge(store, old, event)
            events.move(store, events.groups(store, [event]), event, editor)
            counters.changed(store)
        return event
