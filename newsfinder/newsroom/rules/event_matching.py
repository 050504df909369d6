"""Sorting a few related stories into events. A wrong merge hides news, so in doubt they stay apart.

Two crashes on one road share most of their words. So a word counts for less the more of these stories have it, and
what is left to decide are the words that some have and others lack. That gets clearer as stories arrive, which is why
each arrival sorts its neighbours again.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations

from newsfinder.newsroom.rules.event_pairs import compare
from newsfinder.newsroom.rules.event_profiles import Profile

RELATED = 0.15  # the cosine from which a story's event is looked at
ALIKE = 0.125  # the least mean likeness of two sets of stories that are one event
ALIKE_IN_FEW = 0.5  # and this more, divided by the number of stories
LONE_TERM = 0.2  # the weight of a term that no other story has, once there are many
CEILING = 0.9  # of two stories' likeness by themselves, which their neighbours can lower but not raise
# Two sets of this many stories, where this part of each has a name that the other lacks, must be that much more alike.
ESTABLISHED, OWN_NAME, DESPITE_NAMES = 4, 0.6, 1.5
_NEVER = -1e6


def _cosines(profiles: Sequence[Profile]) -> list[list[float]]:
    """Above the diagonal."""
    size = len(profiles)
    holders = defaultdict(list)
    for number, profile in enumerate(profiles):
        for term, weight in profile.terms.items():
            holders[term].append((number, weight))
    worth = [math.log(1 + size / max(count, 3)) ** 2 for count in range(size + 1)]
    worth[1] *= max(LONE_TERM, 2 / size) ** 2
    table = [[0.0] * size for _ in profiles]
    for found in holders.values():
        scale = worth[len(found)]
        for at, (one, weight) in enumerate(found):
            row, scaled = table[one], weight * scale
            for other, other_weight in found[at:]:
                row[other] += scaled * other_weight
    lengths = [math.sqrt(table[at][at]) or 1 for at in range(size)]
    return [
        [dot / (own * other) for dot, other in zip(row, lengths, strict=True)]
        for row, own in zip(table, lengths, strict=True)
    ]


def _has_own_name(stories: Sequence[Profile], others: Sequence[Profile]) -> bool:
    """Most of the stories have a name or a number that none of the others has."""
    if len(stories) < ESTABLISHED:
        return False
    counts = Counter(term for story in stories for term in story.terms if term in story.names or term[0].isdigit())
    common = (term for term, count in counts.items() if count >= OWN_NAME * len(stories))
    return any(all(term not in other.terms for other in others) for term in common)


def sort(
    profiles: Sequence[Profile], fixed: Sequence[Sequence[int]] = (), apart: Sequence[int] = ()
) -> list[list[int]]:
    """The numbers of each event's stories, by average linkage.

    Each of `fixed` stays together, and no two of `apart` come together.
    """
    table = _cosines(profiles)
    events = {number: [number] for number in range(len(profiles))}
    links: dict[int, set[int]] = {number: set() for number in events}
    for one, other in combinations(events, 2):
        factor, likeness, linked, excluded = compare(profiles[one], profiles[other])
        table[one][other] = table[other][one] = (
            _NEVER if excluded else min(table[one][other] * factor, likeness * CEILING)
        )
        if linked:
            links[one].add(other)
            links[other].add(one)
    for one, other in combinations(apart, 2):
        table[one][other] = table[other][one] = _NEVER

    def join(one: int, other: int) -> None:
        part = len(events[one]) / (len(events[one]) + len(events[other]))
        events[one] += events.pop(other)
        for third in events:
            table[one][third] = table[third][one] = part * table[one][third] + (1 - part) * table[other][third]
        for third in links.pop(other):
            links[third].remove(other)
            if third != one:
                links[third].add(one)
                links[one].add(third)

    for first, *rest in fixed:
        for number in rest:
            join(first, number)
    least = ALIKE + ALIKE_IN_FEW / max(len(profiles), 4)
    while pairs := [(one, max(linked, key=table[one].__getitem__)) for one, linked in links.items() if linked]:
        one, other = max(pairs, key=lambda pair: table[pair[0]][pair[1]])
        if table[one][other] < least:
            break
        sides = [profiles[number] for number in events[one]], [profiles[number] for number in events[other]]
        if table[one][other] < least * DESPITE_NAMES and _has_own_name(*sides) and _has_own_name(*reversed(sides)):
            links[one].remove(other)
            links[other].remove(one)
        else:
            join(one, other)
    return list(events.values())
