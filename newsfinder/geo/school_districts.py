"""School districts that bear no town's name, such as the Parkland School District in Lehigh County, Pennsylvania."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from newsfinder import paths
from newsfinder.geo import areas, gazetteer, lexicon
from newsfinder.geo.areas import Area
from newsfinder.geo.name_words import PARTS
from newsfinder.geo.names import town_key
from newsfinder.geo.places import Place

_NEAR_MILES = 60  # from the station to the district's county
_LONGEST_NAME = 4  # words

# The first pattern is quick to search for, and the second is tried only around its finds.
_LAST_WORDS = re.compile(r"chool [DdBbC]|chools\b|ISD\b|Unified\b")
_NAMED = re.compile(
    r"(?<![\w.'’-])((?:[A-Z][\w.'’-]* (?:of the |La )?){1,6}?)(?:(?:Area|Central|City|Community|Consolidated|Elementary"
    r"|High|Independent|Joint|Local|Metropolitan|Public|public|Regional|Unified|Union|Free|[RC]-[IVX\d]+) )*"
    r"(?:[Ss]chool (?:[Dd]istrict|[Bb]oard|Corporation)|[Ss]chools|C?ISD|Unified)\b"
)


class District(NamedTuple):
    start: int  # of its name, without "School District"
    end: int
    county: Area


@cache
def _counties() -> dict[str, list[str]]:
    """The key of a name -> the FIPS code of each county that has a district of that name."""
    found = defaultdict(list)
    with paths.shipped("data/school_districts.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            found[town_key(row["name"])].append(row["county"])
    return dict(found)


def districts_in(text: str, home: Place) -> Iterator[District]:
    """The listed districts that the text names, of those near the station."""
    read_to = 0
    for words in _LAST_WORDS.finditer(text):
        if named := _NAMED.search(text, max(read_to, words.start() - 70), words.end() + 11):
            read_to = named.end()
            if district := _listed(named, home):
                yield district


def _listed(named: re.Match[str], home: Place) -> District | None:
    """The name may follow other capitalised words, and may end in one like "Central" or "Union"."""
    words = named[0].split(" ")
    most = 2 if named[1] == "The " else len(named[1].split())  # "The Union School District"
    for first in range(most):
        if first and not _opens_a_phrase(words[first - 1]):
            break
        for last in range(min(first + _LONGEST_NAME, len(words) - 1), max(first, most - 1), -1):
            name = " ".join(words[first:last])
            if county := _nearest(town_key(name), home):
                start = named.start() + sum(len(word) + 1 for word in words[:first])
                return District(start, start + len(name), county)
    return None


def _opens_a_phrase(word: str) -> bool:
    """True of "The" and "Former", but not of the "West" in "West Jordan schools"."""
    return (lexicon.is_ordinary(word) and word.lower() not in PARTS) or word.endswith((".", "'s", "’s"))


def _nearest(key: str, home: Place) -> Area | None:
    counties = map(gazetteer.by_code, _counties().get(key, ()))
    miles = {county: areas.miles_to(county, home.latitude, home.longitude) for county in counties}
    return min((county for county in miles if miles[county] <= _NEAR_MILES), key=miles.__getitem__, default=None)
