"""Sorting a few related stories into events. A wrong merge hides news, so in doubt they stay apart."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations

from newsfinder.newsroom.rules.event_likeness import Table, likeness
from newsfinder.newsroom.rules.event_pairs import LONG_HEADLINE, Pair, compare
from newsfinder.newsroom.rules.event_profiles import Profile

RELATED = 0.15  # the cosine from which a story's event is looked at
ALIKE = 0.104  # the least mean likeness of two sets of stories that are one event
ALIKE_IN_FEW = 0.5  # and this more, divided by the number of stories
AGREEING, AT_ODDS = 0.75, 1.5  # what that is multiplied by, as the two sets have names of their own or not
CHANCE, PROOF = 1.0, 4.0  # the log odds against chance, of such names, between which the one becomes the other
A_STORY = 1.0  # the most that each further story adds to them: two rewrites of one report share a name by descent
ONE_SIDED = 0.3  # the part of the odds that is those of the set with the clearer name
ESTABLISHED = 3  # an event of this many stories may take one that is linked to none of them
JOINING = 0.7  # at this part of the least likeness
CLEARLY = 1.5  # if it is this many times as like it as like any other
_NEVER = -1e6

Pairs = dict[tuple[int, int], Pair]


def _own_name(stories: Sequence[Profile], others: Sequence[Profile]) -> float:
    """The log odds against chance of the commonest name, number or day of the stories that none of the others has."""
    counts = Counter(mark for story in stories for mark in story.particulars)
    lacking = (n for mark, n in counts.most_common() if all(mark not in other.terms_and_days for other in others))
    most = next(lacking, 0)
    odds = math.log(math.comb(len(stories) + len(others), most) / math.comb(len(stories), most))
    return min(odds, A_STORY * (most - 1))


def _needed(one: Sequence[Profile], other: Sequence[Profile]) -> float:
    """What the least likeness is multiplied by."""
    if len(one) == 1 or len(other) == 1:
        return 1
    weaker, stronger = sorted((_own_name(one, other), _own_name(other, one)))
    odds = weaker + ONE_SIDED * (stronger - weaker)
    return AGREEING + (AT_ODDS - AGREEING) * min(1, max(0, (odds - CHANCE) / (PROOF - CHANCE)))


def _link(
    profiles: Sequence[Profile], pairs: Pairs, table: Table, fixed: Sequence[Sequence[int]], least: float
) -> list[list[int]]:
    """Average linkage, along linked pairs only."""
    table = [row[:] for row in table]
    events = {number: [number] for number in range(len(profiles))}
    links: dict[int, set[int]] = {number: set() for number in events}
    for (one, other), pair in pairs.items():
        if pair.linked:
            links[one].add(other)
            links[other].add(one)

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
    while best := [(one, max(linked, key=table[one].__getitem__)) for one, linked in links.items() if linked]:
        one, other = max(best, key=lambda pair: table[pair[0]][pair[1]])
        mean = table[one][other] / least
        if mean < AGREEING:
            break
        if mean >= AT_ODDS or mean >= _needed(*([profiles[n] for n in events[side]] for side in (one, other))):
            join(one, other)
        else:
            links[one].remove(other)
            links[other].remove(one)
    return list(events.values())


def _settle(number: int, events: list[list[int]], pairs: Pairs, row: list[float], least: float) -> None:
    """Moves a story to the event that it is most like, now that the events have their shape."""
    own = next(event for event in events if number in event)
    own.remove(number)

    def may_take(event: list[int]) -> bool:
        found = [pairs[min(number, other), max(number, other)] for other in event]
        return any(pair.plausible for pair in found) and 2 * sum(pair.contrary for pair in found) < len(found)

    def mean(event: list[int]) -> float:
        return sum(map(row.__getitem__, event)) / (len(event) or 1)

    staying = mean(own)
    others = [(mean(event), event) for event in events if len(event) >= ESTABLISHED and event is not own]
    choices = sorted(((alike, event) for alike, event in others if alike > staying and may_take(event)), reverse=True)
    (best, event), (second, _), *_ = [*choices, (0, own), (0, own)]
    (event if own or best > max(least * JOINING, second * CLEARLY) else own).append(number)


def sort(
    profiles: Sequence[Profile], fixed: Sequence[Sequence[int]] = (), apart: Sequence[int] = ()
) -> list[list[int]]:
    """The numbers of each event's stories. Each of `fixed` stays together, and no two of `apart` come together.

    A headline that many stations run counts once, or its words would seem to be an event's own.
    """
    bound = {number: at for at, numbers in enumerate(fixed) for number in numbers}
    repeats: list[list[int]] = []
    by_words: dict[object, list[list[int]]] = defaultdict(list)
    for number, own in enumerate(profiles):
        alike = by_words[own.has_text and own.opening, *own.headline[:LONG_HEADLINE], bound.get(number)]
        if first := next((found for found in alike if compare(profiles[found[0]], own).linked), None):
            first.append(number)
        else:
            alike.append([number])
            repeats.append(alike[-1])
    kept = {number: at for at, numbers in enumerate(repeats) for number in numbers}
    events = _sort(
        [profiles[numbers[0]] for numbers in repeats],
        [sorted({kept[number] for number in numbers}) for numbers in fixed],
        [kept[number] for number in apart],
    )
    return [[number for at in event for number in repeats[at]] for event in events]


def _sort(profiles: Sequence[Profile], fixed: Sequence[Sequence[int]], apart: Sequence[int]) -> list[list[int]]:
    numbers = range(len(profiles))
    pairs = {(one, other): compare(profiles[one], profiles[other]) for one, other in combinations(numbers, 2)}
    table = likeness(profiles, pairs)
    for one, other in [*combinations(apart, 2), *(both for both, pair in pairs.items() if pair.excluded)]:
        table[one][other] = table[other][one] = _NEVER
    least = ALIKE + ALIKE_IN_FEW / max(len(profiles), 4)
    events = _link(profiles, pairs, table, fixed, least)
    for number in sorted(set(numbers).difference(*fixed)):
        _settle(number, events, pairs, table[number], least)
    return [event for event in events if event]
