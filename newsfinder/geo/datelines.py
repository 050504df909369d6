"""The dateline that opens a story, such as "KENT, Wash. (AP) —"."""

import re
from typing import NamedTuple

from newsfinder.geo.name_words import LABELS

_SEARCHED_CHARS = 1500  # bylines, captions and sharing buttons may come first
_PLAIN_LINES = 3  # after these, only a name in capitals or with its state is a dateline

_DATELINE = re.compile(
    r"^[ \t]*(?:\([^()\n]{1,30}\)[ —–-]*|\()?(?P<name>[^\W\d_a-z](?:(?! [a-z]{4})[\w.'’ʻ/ -]){2,40}?)"
    r"(?:, ?(?P<region>[A-Z][A-Za-z. ]{1,24}?))?(?:,? [A-Z][a-z]{2,4}\.? \d\d?(?:, \d{4})?)?"
    r"(?: ?[(\[/](?P<source>[^()\n]{1,40})[)\]/])?"
    r"(?:\)?[ \xa0]*(?:[—–―•]|--|>>)| [-|] |(?<=[).A-Z]) ?-(?=[ A-Z](?![A-Z]{2}))|(?<=[A-Z)]): |(?<=\))\s)",
    re.MULTILINE,
)
_AGENCIES = re.compile(r"\b(?:AP|Reuters|AFP|CNN|UPI|Bloomberg|JNS|JTA|dpa|TNS)\b")


class Dateline(NamedTuple):
    start: int  # of the name
    end: int
    text: str
    by_agency: bool


def datelines(text: str, start: int) -> list[Dateline]:
    """What has the shape of a dateline, from `start` on. The first whose name is a place's is the story's."""
    found = []
    for line in _DATELINE.finditer(text, start, start + _SEARCHED_CHARS):
        name = line["name"].rstrip(" .")
        marked = name[-3:].isupper() or line["region"] or line["source"]
        early = len([earlier for earlier in text[start : line.start()].split("\n") if earlier]) < _PLAIN_LINES
        if name.lower() not in LABELS and (marked or early):
            by_agency = bool(_AGENCIES.search(line["source"] or ""))
            found.append(
                Dateline(
                    line.start("name"), line.start("name") + len(name), line[0].strip(" \n\xa0—–―•>|-:"), by_agency
                )
            )
    return found
