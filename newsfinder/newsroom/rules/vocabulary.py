"""What is known of English words, from the table that scripts/build_words.py makes."""

import gzip
import math
from functools import cache
from typing import NamedTuple

from newsfinder import paths

TABLE = "data/words.tsv.gz"
_COMMONEST, _RAREST = 100, 25_000  # ranks


class Word(NamedTuple):
    rarity: float  # from 0, for "the", to 1, for a word that the table lacks
    is_name: bool  # mostly written with a capital
    subjects: dict[str, float]  # how much it speaks for each of the shipped tags


UNKNOWN = Word(1.0, True, {})


@cache
def _lines() -> dict[str, str]:
    lines = gzip.decompress(paths.shipped(TABLE).read_bytes()).decode().splitlines()
    return dict(line.split("\t", 1) for line in lines)


@cache
def phrases() -> frozenset[tuple[str, ...]]:
    return frozenset(tuple(f"{entry}{ending}".split()) for entry in _lines() if " " in entry for ending in ("", "s"))


@cache
def subject_words() -> frozenset[str]:
    """The entries that speak for some tag, and their plurals."""
    return frozenset(entry + ending for entry, line in _lines().items() if line[-1] != "\t" for ending in ("", "s"))


@cache
def _parsed(entry: str) -> Word:
    rank, name, subjects = _lines()[entry].split("\t")
    rarity = math.log(1 + int(rank or _RAREST) / _COMMONEST) / math.log(1 + _RAREST / _COMMONEST)
    pairs = (subject.split(":") for subject in subjects.split())
    return Word(min(rarity, 1.0), bool(name), {slug: float(weight) for slug, weight in pairs})


def look_up(word: str) -> Word:
    """`word` is as `words.words` gives it, or a phrase."""
    lines = _lines()
    if word in lines:
        return _parsed(word)
    return _parsed(word[:-1]) if word[-1] == "s" and word[:-1] in lines else UNKNOWN
