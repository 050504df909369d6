"""Ordinary English words and people's names, which many towns share."""

import gzip
from functools import cache

from newsfinder.geo.gazetteer import DATA


@cache
def _lists() -> list[frozenset[str]]:
    return [
        frozenset(line.split()) for line in gzip.decompress((DATA / "words.txt.gz").read_bytes()).decode().splitlines()
    ]


def is_ordinary(word: str) -> bool:
    return word.lower() in _lists()[0]


def is_first_name(word: str) -> bool:
    return word.lower() in _lists()[1]


def is_surname(word: str) -> bool:
    return word.lower() in _lists()[2]
