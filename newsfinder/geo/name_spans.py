"""Where the gazetteer's names stand in a text, whatever they mean there."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from newsfinder.geo import gazetteer
from newsfinder.geo import name_words as w
from newsfinder.geo.names import COMPASS, COUNTRY_NAMES, town_key

POSSESSIVE = ("'s", "’s", "'S", "’S")

_LONGEST_NAME = 5  # words
_LONGEST_RUN = 300  # characters

# What follows a word's capital: "U.S.", "St.", an initial, or "O'Fallon".
_REST = r"(?:\.(?:[A-Z]\.){0,2}|(?<=[SMF])[tT][eE]?\.|\w*(?:[ʻ‘'’](?![sS]\b)\w+)*)"
_JOINT = r"(?:['’][sS])?[ \xa0](?:(?:of|de|del|la|du|on|upon|and|or) |d['’]|ʻ)?|-(?:(?:on|upon|by|the)-){0,2}"
_RUN = re.compile(rf"[A-ZÀ-Þʻ](?<![\w@#].){_REST}(?:(?:{_JOINT})[A-ZÀ-Þ]{_REST})*(?:['’][sS]\b)?")


class Span(NamedTuple):
    start: int
    end: int
    key: str
    shorter: str  # the key to fall back on: "South Bethlehem" may be a part of Bethlehem
    before: str  # the capitalised words next to it
    after: str


@cache
def _keys() -> set[str]:
    keys = set(gazetteer.keys())
    keys.update([key.removesuffix("twp").removesuffix("county") for key in keys if key.endswith(("twp", "county"))])
    keys |= {town_key(name) for names in COUNTRY_NAMES.values() for name in names.split("|")}
    keys |= {*w.SHORT_NAMES, *w.SHORT_NAMES.values(), *(town_key(name) for name in w.ONLY_WITH_A_STATE if " " in name)}
    return keys


@lru_cache(maxsize=8192)
def _word_key(word: str) -> str:
    return town_key(word)


@lru_cache(maxsize=4096)
def _spans_of(run: str) -> tuple[Span, ...]:
    """The longest names in a run of capitalised words."""
    keys = _keys()
    if run.isalpha():
        return (Span(0, len(run), key, "", "", ""),) if (key := town_key(run)) in keys else ()
    words = run.replace("-", " ").replace("\xa0", " ").split(" ")
    parts = list(map(_word_key, words))
    found, at, start = [], 0, 0
    while at < len(words):
        key, end, longest = "", start - 1, None
        for last, word in enumerate(() if words[at].islower() else words[at : at + _LONGEST_NAME], at):
            key = (COMPASS.get(key, key) if last == at + 1 else key) + parts[last]
            end += 1 + len(word)
            if word[-2:] in POSSESSIVE and key[:-1] in keys:
                longest = last, end, end - 2, key[:-1]
            elif key in keys and not word.islower():
                longest = last, end, end, key
        if not longest:
            at, start = at + 1, start + len(words[at]) + 1
            continue
        last, end, name_end, key = longest
        shorter = ""
        if last > at and words[at].lower() in w.PARTS:
            shorter = town_key(run[start + len(words[at]) : name_end])
        elif last > at and words[last].lower() in w.CIVIC:
            shorter = town_key(run[start : end - len(words[last])])
        before = words[at - 1] if at and not words[at - 1].endswith(POSSESSIVE) else ""
        after = words[last + 1] if last + 1 < len(words) and end == name_end else ""
        before, after = "" if before.islower() else before, "" if after.islower() else after
        found.append(Span(start, name_end, key, shorter, before, after))
        at, start = last + 1, end + 1
    return tuple(found)


def name_spans(text: str) -> Iterator[tuple[int, int, Span]]:
    """Each name's start and end in the text."""
    for run in _RUN.finditer(text):
        if spans := _spans_of(run[0][:_LONGEST_RUN]):
            start = run.start()
            for span in spans:
                yield start + span.start, start + span.end, span
