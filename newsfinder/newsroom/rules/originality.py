"""Which of an event's stories are a newsroom's own, which are copies, and who had it first."""

from collections.abc import Iterator, Mapping, Sequence
from math import inf
from typing import Literal, NamedTuple

from newsfinder.newsroom.rules.ranking import LONG_TITLE
from newsfinder.newsroom.rules.words import words

DAY = 86_400


class StoryRow(NamedTuple):
    """The little that a report needs to know of a story. Times are Unix seconds."""

    seq: int
    id: str
    publisher: int
    group: str  # of copies
    event: str
    title: str | None
    scope: str | None
    syndicated: int
    partial: int
    published: float | None
    published_end: float | None  # the last moment that its date can mean
    offset: int  # of its own clock from UTC


def _latest(story: StoryRow) -> float:
    """Many sites write midnight where they know only the day, which must not make them first."""
    if story.published is None or story.published_end is None:
        return inf
    return story.published + DAY - 1 if (story.published + story.offset) % DAY == 0 else story.published_end


def _order(story: StoryRow) -> tuple[float, int, str]:
    return _latest(story), story.syndicated, story.id


def copies(event: Sequence[StoryRow]) -> Iterator[list[StoryRow]]:
    """The stories of one event that share a text or a long headline, each list with its earliest first."""
    groups: dict[str, list[StoryRow]] = {}
    for story in event:
        groups.setdefault(story.group, []).append(story)
    joined_to: dict[str, str] = {}

    def root(group: str) -> str:
        while group in joined_to:
            group = joined_to[group]
        return group

    headlines: dict[str, str] = {}
    for story in event if len(groups) > 1 else ():
        if len(title := words(story.title or "")) >= LONG_TITLE:
            own, other = root(story.group), root(headlines.setdefault(" ".join(title), story.group))
            if own != other:
                joined_to[own] = other
                groups[other] += groups.pop(own)
    return (sorted(stories, key=_order) if len(stories) > 1 else stories for stories in groups.values())


def origin(copies: Sequence[StoryRow], newsrooms: Mapping[int, int]) -> Literal["agency", "tied", "earliest"]:
    """Where one list of `copies` came from. `newsrooms` has one number for all the publishers that are one station.

    Unmarked copy is an agency's too, if several stations ran it and it is national or foreign news, or is of no place
    and came out at several at once. "tied" is local or state news that did: it is the own work of one of them.
    """
    first = copies[0]
    if first.syndicated:
        return "agency"
    others = [story for story in copies[1:] if newsrooms.get(story.publisher) != newsrooms.get(first.publisher)]
    if not others:
        return "earliest"
    is_tied = _latest(others[0]) == _latest(first)
    if first.scope in ("national", "international") or (is_tied and not first.scope):
        return "agency"
    return "tied" if is_tied else "earliest"


def race(originals: Sequence[StoryRow], newsrooms: Mapping[int, int]) -> tuple[list[StoryRow], StoryRow | None]:
    """Where several newsrooms reported an event: each one's earliest story, and the first if the dates can tell."""
    earliest: dict[int | None, StoryRow] = {}
    for story in sorted(originals, key=_order):
        earliest.setdefault(newsrooms.get(story.publisher), story)
    if len(earliest) < 2:
        return [], None
    first, *_ = entrants = list(earliest.values())
    end, own = _latest(first), newsrooms.get(first.publisher)
    rivals = (story.published for story in originals if newsrooms.get(story.publisher) != own)
    return entrants, first if all(published is not None and published > end for published in rivals) else None
