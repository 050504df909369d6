"""The names in a text that may be those of places, each with what the words around it say."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from newsfinder.geo import areas, gazetteer, lexicon
from newsfinder.geo import name_words as w
from newsfinder.geo.areas import Area
from newsfinder.geo.names import COUNTRY_NAMES, STATES, state_code, town_key

_LONGEST_NAME = 5  # words
_LONGEST_RUN = 300  # characters

_WORD = r"(?:(?:[A-Z]\.){2,3}|(?:Ste?|Mt|Ft|STE?|MT|FT|[A-Z])\.|(?:d['’]|ʻ)?[A-ZÀ-Þ]\w*(?:[ʻ‘'’](?![sS]\b)\w+)*)"
_JOINT = r"(?:['’][sS])?[ \xa0](?:(?:of|de|del|la|du|on|upon|and) )?|-(?:(?:on|upon|by|the)-){0,2}"
_RUN = re.compile(rf"(?=[A-ZÀ-Þʻ])(?<![\w@#]){_WORD}(?:(?:{_JOINT}){_WORD})*(?:['’][sS]\b)?")
_TOKEN = re.compile(r"[^ \xa0-]+")
_POSSESSIVE = ("'s", "’s", "'S", "’S")
_NEXT_WORD = re.compile(r"[ \xa0-]([^\W\d_]+)")
_WORD_BEFORE = re.compile(r"(\w+)(\.?)[ \xa0-]\Z")
_REGION = re.compile(r"\.?(,[ \xa0]?| \(| )((?:[A-Z][A-Za-z]*\.?[ ]?){1,3})")
_AGE = re.compile(r", \d\d?,")
_SEAT = re.compile(r"\b[DRI] ?[-–] ?\Z")  # "Sen. Lee, D-Kent"
_GOVERNED = re.compile(
    r"(?i)\b(?:city|town|village|borough|township|mayor|residents?|native|north|south|east|west|outside|out)"
    r"(?:east|west)? of \Z|\d, (?:both |all )?of \Z"
)
_COUNTY_WORD = re.compile(r" (?:county\b|parish\b|Co\b(?!-))")
_COUNTY_NAME = r"(?:St\. )?[A-Z][\w'’-]+(?: [A-Z][\w'’-]+)?"
_COUNTY_LIST = re.compile(rf"(?:{_COUNTY_NAME}(?:,? (?:and|or|&) |, |/))+{_COUNTY_NAME} \Z")
_COUNTIES = re.compile(r"(?:[Cc]ounties|[Pp]arishes|[Tt]ownships)\b")
_LISTED = re.compile(r",? (?:and|or|&) |, |/|-")

_COUNTRY_KEYS = {town_key(name) for names in COUNTRY_NAMES.values() for name in names.split("|")}
_OWN_KEYS = _COUNTRY_KEYS | w.SHORT_NAMES.keys() | {"washingtondc", "washingtonstate", "newyorkstate"}
_OWN_KEYS |= {town_key(name) for name in w.ONLY_WITH_A_STATE if " " in name}
_OWN_BEGINNINGS = {key[:end] for key in _OWN_KEYS for end in range(1, len(key) + 1)}
_STATE_NAMES = {names.partition("|")[0].lower() for names in STATES.values()}


class Cue(Enum):
    """What stands around a name."""

    PERSON = "person"  # "Kent Johnson", "Mayor Kent", "Kent said"
    THING = "thing"  # "Kent Street", "Kent Tribune"
    LONGER_NAME = "longer name"  # "Kent Cycles"
    NONE = "none"
    WEAK = "weak"  # "from Kent"
    LISTED = "listed"  # "Renton and Kent"
    PREPOSITION = "preposition"  # "in Kent"
    CIVIC = "civic"  # "Kent police", "the city of Kent"
    SEAT = "seat"  # "D-Kent": a town or a county
    DATELINE = "dateline"


@dataclass(slots=True)
class Mention:
    name: str
    key: str
    start: int
    end: int
    cue: Cue
    within: Area | None = None  # the state or the country that follows it
    shorter: str = ""  # the key to fall back on: "South Bethlehem" may be a part of Bethlehem
    qualifies: bool = False  # it is the state or the country that follows another name


class _Name(NamedTuple):
    start: int
    end: int
    key: str
    shorter: str
    before: str  # the words next to it in its run of capitalised words
    after: str


def _is_name(key: str) -> bool:
    return key in _OWN_KEYS or gazetteer.has_key(key) or gazetteer.has_key(f"{key}twp")


@lru_cache(maxsize=8192)
def _names_in(run: str) -> tuple[_Name, ...]:
    """The longest names of places in a run of capitalised words."""
    tokens = list(_TOKEN.finditer(run))
    found, at = [], 0
    while at < len(tokens):
        start, longest = tokens[at].start(), None
        for last in range(at, min(at + _LONGEST_NAME, len(tokens)) if not tokens[at][0].islower() else at):
            end = tokens[last].end()
            key = town_key(run[start:end])
            if run.endswith(_POSSESSIVE, 0, end) and _is_name(key[:-1]):
                longest = last, end - 2, key[:-1]
            elif _is_name(key) and not tokens[last][0].islower():
                longest = last, end, key
            if last > at and not (key in _OWN_BEGINNINGS or gazetteer.begins_a_name(key)):
                break
        if longest:
            last, end, key = longest
            shorter = ""
            if last > at and tokens[at][0].lower() in w.PARTS:
                shorter = town_key(run[tokens[at + 1].start() : end])
            elif last > at and tokens[last][0].lower() in w.CIVIC:
                shorter = town_key(run[start : tokens[last - 1].end()])
            before = tokens[at - 1][0] if at else ""
            after = tokens[last + 1][0] if last + 1 < len(tokens) and end == tokens[last].end() else ""
            before, after = (word if not word.islower() else "" for word in (before, after))
            found.append(_Name(start, end, key, shorter, "" if before.endswith(_POSSESSIVE) else before, after))
            at = last
        at += 1
    return tuple(found)


@lru_cache(maxsize=1024)
def _region(words: str, after_comma: bool) -> tuple[Area, int] | None:
    """The state or the country that these words begin with, and the length of its name."""
    parts = words.split()
    for count in range(len(parts), 0, -1):
        name = " ".join(parts[:count])
        code = state_code(name)
        spelt_out = name.rstrip(".").lower() in _STATE_NAMES
        # "In", "Miss" and "Mass" are words, but ", Mo" and " MO" are states.
        if code and (spelt_out or name.isupper() or (after_comma and (name.endswith(".") or count == len(parts)))):
            if after_comma or spelt_out or code not in ("IN", "OR", "OK", "ME", "HI", "AS", "CO", "ID", "MS", "PA"):
                return (state, len(name)) if (state := areas.state(code)) else None
        elif after_comma and (country := areas.country(name)) and country.country != "US":
            return country, len(name)
    return None


def _is_personal(word: str) -> bool:
    return lexicon.is_first_name(word) or not lexicon.is_ordinary(word)


def _cue(text: str, start: int, end: int, found: _Name, in_title_case: bool) -> Cue:
    name = text[start:end]
    following = _NEXT_WORD.match(text, end)
    after = following[1].lower() if following else ""
    preceding = _WORD_BEFORE.search(text, max(0, start - 16), start)
    before = preceding[1].lower() if preceding else ""
    if preceding and preceding[2] and not (len(before) <= 4 and before in w.TITLES) and not found.before:
        before = ""  # it ends the sentence before
    if found.key.endswith(("county", "parish", "twp")):
        return Cue.CIVIC
    if found.after and after in w.STREETS_AND_FEATURES and not (in_title_case and before in w.PREPOSITIONS):
        return Cue.THING
    if after in ("street", "avenue", "streets", "avenues", "river") or (found.before and before in w.FEATURES_BEFORE):
        return Cue.THING
    if found.after and after in w.BRANDS:
        return Cue.THING
    one_word = " " not in name
    titled = before in w.TITLES and preceding is not None and not preceding[1].islower()
    if found.before and before not in w.PARTS and before not in w.PREPOSITIONS and one_word:
        unknown = not lexicon.is_ordinary(before) and not found.before.isupper() and not found.after
        initial = len(found.before) == 2 and found.before[1] == "." and before not in "nsew"
        if initial or (lexicon.is_first_name(before) and not (after in w.CIVIC and found.after)):
            return Cue.PERSON
        if unknown and text[start - 1] != "-" and not in_title_case and after not in w.CIVIC:
            return Cue.PERSON
    if titled and after not in w.CIVIC:
        return Cue.PERSON
    if after in w.CIVIC or _GOVERNED.search(text, max(0, start - 20), start):
        return Cue.CIVIC
    if found.after and after not in w.TITLES and after not in w.PREPOSITIONS and text[end] != "-":
        surname = lexicon.is_surname(after) or not lexicon.is_ordinary(after.removesuffix("s"))
        if one_word and surname and lexicon.is_first_name(name):
            return Cue.PERSON
        if not in_title_case:
            return Cue.LONGER_NAME
    if before in w.PREPOSITIONS or (before in w.PARTS and not found.before):
        figurative = in_title_case and (
            lexicon.is_ordinary(name) or name.lower() in w.ALSO_ORDINARY
        )  # Work In Progress
        return Cue.WEAK if figurative or text.startswith(_POSSESSIVE, end) else Cue.PREPOSITION
    if before in ("d", "r", "i") and _SEAT.search(text, max(0, start - 5), start):
        return Cue.SEAT
    if before in w.WEAK_PREPOSITIONS or before in w.PARTS:
        return Cue.WEAK
    if one_word and (after in w.SPEECH or (before == "said" and not after) or _AGE.match(text, end)):
        return Cue.PERSON
    return Cue.LONGER_NAME if found.before and before not in ("the", "a") and not in_title_case else Cue.NONE


def _in_title_case(line: str) -> bool:
    long = [word for word in line.split() if len(word) > 3]
    return len(long) > 1 and sum(word.islower() for word in long) * 5 <= len(long)


def _listed_counties(text: str) -> Iterator[Mention]:
    """As in "Lehigh and Northampton counties"."""
    for plural in _COUNTIES.finditer(text):
        if listed := _COUNTY_LIST.search(text, max(0, plural.start() - 300), plural.start()):
            form = {"c": "county", "p": "parish", "t": "twp"}[plural[0][0].lower()]
            for name in re.finditer(_COUNTY_NAME, listed[0]):
                keys = (town_key(part) + form for part in (name[0], name[0].rpartition(" ")[2]))
                if key := next(filter(gazetteer.has_key, keys), None):
                    start = listed.start() + name.start()
                    yield Mention(f"{name[0]} {form}", key, start, start + len(name[0]), Cue.CIVIC)


def find_mentions(text: str) -> list[Mention]:
    """In the order of the text, whose first line is a headline."""
    headline = text.partition("\n")[0]
    title_case_until = len(headline) if _in_title_case(headline) else 0
    counties = list(_listed_counties(text))
    taken = {at for county in counties for at in range(county.start, county.end)}
    found: list[Mention] = []
    qualifier_end = 0
    for run in _RUN.finditer(text):
        for name in _names_in(run[0][:_LONGEST_RUN]):
            start, end = run.start() + name.start, run.start() + name.end
            if start < qualifier_end or start in taken:
                continue
            if (word := _COUNTY_WORD.match(text, end)) and gazetteer.has_key(
                key := name.key + ("parish" if "parish" in word[0] else "county")
            ):
                name, end = name._replace(key=key, after=""), word.end()
            cue = _cue(text, start, end, name, start < title_case_until)
            mention = Mention(text[start:end], name.key, start, end, cue, shorter=name.shorter)
            found.append(mention)
            if qualifier := _qualifier(text, mention):
                mention.within, qualifier_end = qualifier.within, qualifier.end
                found.append(qualifier)
    _mark_lists(text, found)
    return sorted(found + counties, key=lambda mention: mention.start) if counties else found


def _qualifier(text: str, mention: Mention) -> Mention | None:
    """The state or the country after a name, if it has such a place or the name can be no neighbour in a list."""
    following = _REGION.match(text, mention.end)
    if not following or not (region := _region(following[2], "," in following[1])):
        return None
    area, length = region
    end = following.start(2) + length
    if gazetteer.begins_a_name(town_key(following[2])) and length < len(following[2].rstrip(". ")):
        return None  # "Joplin, Kansas City"
    namesakes = [
        found for key in (mention.key, f"{mention.key}twp", mention.shorter) for found in gazetteer.with_key(key)
    ]
    if mention.key in _COUNTRY_KEYS or any(found.kind in ("state", "country") for found in namesakes):
        if _LISTED.match(text, end) and text[end + 1 : end + 3].strip().istitle() and following[2][length - 1] != ".":
            return None  # "Nevada, Missouri, Ohio"
        if not any(found.kind == "town" and _lies_in(found, area) for found in namesakes):
            return None
    has_it = any(_lies_in(found, area) for found in namesakes)
    if not has_it and ("," not in following[1] or mention.cue in (Cue.PERSON, Cue.THING) or text[end : end + 1] == " "):
        return None
    if not has_it and _LISTED.match(text, end) and area.state and text[end - 1] != ".":
        return None
    if mention.cue is Cue.THING or (mention.cue is Cue.PERSON and text[end - 1] != "."):
        return None
    return Mention(text[following.start(2) : end], area.key, following.start(2), end, Cue.CIVIC, area, qualifies=True)


def _lies_in(area: Area, region: Area) -> bool:
    return area != region and (area.state == region.state if region.state else area.country == region.country)


def _mark_lists(text: str, mentions: list[Mention]) -> None:
    """Names in a row, as in "Monroe, Trenton and Seven Mile", vouch for each other."""
    for one, other in pairwise(mentions):
        bare = {one.cue, other.cue}.isdisjoint((Cue.PERSON, Cue.THING)) and one.cue is not Cue.LONGER_NAME
        if bare and other.start - one.end <= 6 and _LISTED.fullmatch(text, one.end, other.start):
            for mention in (one, other):
                if mention.cue in (Cue.NONE, Cue.WEAK):
                    mention.cue = Cue.LISTED
