"""How alike each two of a few related stories are, in the light of the others.

Two crashes on one road share most of their words. So a word counts for less the more of these stories have it, and
what is left to decide are the words that some have and others lack. That gets clearer as stories arrive.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from operator import mul

from newsfinder.newsroom.rules.event_pairs import Pair
from newsfinder.newsroom.rules.event_profiles import Profile

Table = list[list[float]]

RARITY = 1.6  # the power of a term's inverse frequency among these stories
LONE_TERM = 0.5  # the weight of a term that no other story has, once there are many
CEILING = 0.9  # of two stories' likeness by themselves, which the weighting can lower but not raise
USUAL, LEAST_USUAL = 0.35, 0.15  # a story's likeness to its three nearest
EVENING = 0.25  # the power by which a story that is like few others, such as a long one, is raised
BORROWED = 0.9  # the part of a story's likeness that is that of the stories near it


def _cosines(profiles: Sequence[Profile]) -> Table:
    """Above the diagonal."""
    size = len(profiles)
    holders = defaultdict(list)
    for number, profile in enumerate(profiles):
        for term, weight in profile.terms_and_days.items():
            holders[term].append((number, weight))
    worth = [math.log(1 + size / max(count, 3)) ** (2 * RARITY) for count in range(size + 1)]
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


def _evened(table: Table) -> Table:
    nearest = min(3, len(table) - 1) or 1
    scales = [(USUAL / max(sum(sorted(row)[-nearest:]) / nearest, LEAST_USUAL)) ** EVENING for row in table]
    return [[cell * own for cell in map(mul, row, scales)] for row, own in zip(table, scales, strict=True)]


def _smoothed(table: Table) -> Table:
    """Two short reports may share few words, and yet each shares many with the same third one."""
    votes = []
    for at, row in enumerate(table):
        scale = BORROWED / (sum(map(mul, row, row)) or 1)
        votes.append([cell * cell * scale for cell in row])
        votes[at][at], row[at] = 1 - BORROWED, max(row)
    return [[sum(map(mul, vote, row)) for row in table] for vote in votes]


def likeness(profiles: Sequence[Profile], pairs: dict[tuple[int, int], Pair]) -> Table:
    """`pairs` has the lower number first. Stories that it calls unrelated stay at 0."""
    table = _cosines(profiles)
    for (one, other), pair in pairs.items():
        table[one][other] = table[other][one] = min(table[one][other] * pair.factor, pair.likeness * CEILING)
    for at, row in enumerate(table):
        row[at] = 0
    table = _smoothed(_evened(table))
    for (one, other), pair in pairs.items():
        table[one][other] = table[other][one] = (table[one][other] + table[other][one]) / 2 if pair.factor else 0
    return table
