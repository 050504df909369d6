"""The names in a text that may be those of places, each with what the words around it say."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from itertools import pairwise

from newsfinder.geo import areas, gazetteer, lexicon
from newsfinder.geo import name_words as w
from newsfinder.geo.areas import Area
from newsfinder.geo.name_spans import POSSESSIVE, Span, name_spans
from newsfinder.geo.names import STATES, state_code, town_key

_NEXT_WORD = re.compile(r"[ \xa0-]([^\W\d_]+)")
_REGION = re.compile(r"\.?(,[ \xa0]?| \(| )((?:[A-Z][A-Za-z]*\.?[ ]?){1,3})")
_INSTITUTION = re.compile(r"(?i) (?:elementary|middle|high\b|school(?! (?:district|board))\b|library|hospital|church)")
_SAINTS = re.compile(r"['’]s [A-Z]")  # St. Joseph's Hospital
_AGE = re.compile(r", \d\d?,")
_SEAT = re.compile(r"\b[DRI] ?[-–] ?\Z")  # "Sen. Lee, D-Kent"
_GOVERNED = re.compile(
    r"(?i)\b(?:city|town|village|borough|township|mayor|residents?|native|north|south|east|west|outside|out)"
    r"(?:east|west)? of \Z|\d, (?:both |all )?of \Z"
)
_COUNTY_WORD = re.compile(r" (?:[Cc]ounty\b|[Pp]arish\b|Co\b(?!-))")
_COUNTY_NAME = re.compile(r"(?:St\. )?[A-Z][\w'’-]{1,20}(?: [A-Z][\w'’-]{1,20})?")
_NAMES = rf"((?:{_COUNTY_NAME.pattern}(?:,? (?:and|or|to|&) |, |/))+{_COUNTY_NAME.pattern})"
_COUNTY_LIST = re.compile(rf"\b{_NAMES} \Z")
_COUNTY_LIST_AFTER = re.compile(rf"(?:\W{{2,4}}|,? (?:of|including|such as|like|are|were) ){_NAMES}")
_COUNTIES = re.compile(r"(?:[Cc]ounties|[Pp]arishes|[Tt]ownships)\b")
_LISTED = re.compile(r",? (?:and|or|&) |, |/|-")

_STATE_NAMES = {names.partition("|")[0].lower() for names in STATES.values()}


class Cue(StrEnum):
    """What stands around a name."""

    PERSON = "person"  # "Kent Johnson", "Mayor Kent", "Kent said"
    THING = "thing"  # "Kent Street", "Kent Tribune"
    LONGER_NAME = "longer name"  # "Kent Cycles"
    NONE = "none"
    INSTITUTION = "institution"  # "Kent Elementary", which may be named for anything
    WEAK = "weak"  # "from Kent"
    LISTED = "listed"  # "Renton and Kent"
    PREPOSITION = "preposition"  # "in Kent"
    CIVIC = "civic"  # "Kent police", "the city of Kent"
    SEAT = "seat"  # "D-Kent": a town or a county
    SCHOOL_DISTRICT = "school district"  # a listed one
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


@lru_cache(maxsize=1024)
def _region(words: str, after_comma: bool) -> tuple[Area, int] | None:
    """The state or the country that these words begin with, and the length of its name."""
    parts = words.split()
    for count in range(len(parts), 0, -1):
        name = " ".join(parts[:count])
        spelt_out = name.rstrip(".").lower() in _STATE_NAMES
        code = state_code(name) if after_comma or spelt_out or name.isupper() else None
        # "In", "Miss" and "Mass" are words, but ", Mo" and " MO" are states.
        if code and (spelt_out or name.isupper() or (after_comma and (name.endswith(".") or count == len(parts)))):
            if (
                after_comma
                or spelt_out
                or code not in ("IN", "OR", "OK", "ME", "HI", "AS", "CO", "ID", "MS", "PA", "VA", "LA")
            ):
                return (state, len(name)) if (state := areas.state(code)) else None
        elif after_comma and (country := areas.country(name)) and country.country != "US":
            return country, len(name)
    return None


def _word_before(text: str, start: int) -> str:
    """In the same sentence, and as it is written."""
    if not start or text[start - 1] not in " \xa0-":
        return ""
    word = text[start - 17 if start > 17 else 0 : start - 1].rpartition(" ")[2]
    if word.isalpha():
        return word
    word = word.rpartition("\n")[2].lstrip("(“‘\"'")
    return word[:-1] if word[-1:] == "." and len(word) <= 5 and word[:-1].lower() in w.TITLES else word


def _cue(text: str, start: int, end: int, span: Span, in_title_case: bool) -> Cue:
    if span.key.endswith(("county", "parish", "twp")):
        return Cue.THING if span.after.lower() in w.BRANDS else Cue.CIVIC
    name, written_before = text[start:end], _word_before(text, start)
    following = _NEXT_WORD.match(text, end)
    before, after = written_before.lower(), following[1].lower() if following else ""
    is_a_title = start > 0 and text[start - 1] in "“‘\"'" and text[end : end + 2].lstrip(",")[:1] in tuple("”’\"'")
    if (is_a_title and not text.startswith(POSSESSIVE, end)) or _is_a_thing(span, before, after, in_title_case):
        return Cue.THING
    if name.startswith("St. ") and _SAINTS.match(text, end):
        return Cue.THING
    one_word, civic = " " not in name, after in w.CIVIC
    if before in w.TITLES and not written_before.islower() and not civic:
        return Cue.PERSON
    if one_word and span.before and _ends_a_persons_name(span, civic, in_title_case or text[start - 1] == "-"):
        return Cue.PERSON
    if span.after and _INSTITUTION.match(text, end):
        return Cue.INSTITUTION
    if civic or (before == "of" and _GOVERNED.search(text, max(0, start - 20), start)):
        return Cue.PREPOSITION if before in w.PREPOSITIONS else Cue.CIVIC
    if span.after and after not in w.TITLES and after not in w.PREPOSITIONS and text[end] != "-":
        surname = lexicon.is_surname(after) or not (
            lexicon.is_ordinary(after.removesuffix("s")) or span.after.isupper()
        )
        if one_word and surname and lexicon.is_first_name(name):
            return Cue.PERSON
        if not in_title_case and (one_word or not span.after.isupper()):
            return Cue.LONGER_NAME
    if before in w.PREPOSITIONS or (before in w.PARTS and not span.before):
        figurative = in_title_case and (
            lexicon.is_ordinary(name) or name.lower() in w.ALSO_ORDINARY
        )  # Work In Progress
        return Cue.WEAK if figurative or text.startswith(POSSESSIVE, end) else Cue.PREPOSITION
    if len(before) == 1 and _SEAT.search(text, max(0, start - 5), start):
        return Cue.SEAT
    if before in w.WEAK_PREPOSITIONS or before in w.PARTS:
        return Cue.WEAK
    if one_word and (after in w.SPEECH or (before == "said" and not after) or _AGE.match(text, end)):
        return Cue.PERSON
    if one_word and before[-1:] in ("”", '"') and before[:-1].isalpha() and written_before[0].isupper():
        return Cue.PERSON  # after a nickname
    return Cue.LONGER_NAME if span.before and before not in ("the", "a") and not in_title_case else Cue.NONE


def _is_a_thing(span: Span, before: str, after: str, in_title_case: bool) -> bool:
    if after == "style" or (span.before and before in w.FEATURES_BEFORE):
        return True
    if not span.after:
        return after in ("avenue", "avenues", "river") or (after == "streets" and before == "and")
    return after in w.BRANDS or (after in w.STREETS_AND_FEATURES and not (in_title_case and before in w.PREPOSITIONS))


def _ends_a_persons_name(span: Span, civic: bool, capitals_say_nothing: bool) -> bool:
    before = span.before.lower()
    if before in w.PARTS or before in w.PREPOSITIONS or len(before) == 1:
        return False
    if len(before) == 2 and before[1] == ".":
        return before[0] not in "nsew"
    if lexicon.is_first_name(before):  # "John Adams Middle School", but "Will Kent Police Act?"
        return not (civic and span.after and (capitals_say_nothing or lexicon.is_ordinary(before)))
    return not (lexicon.is_ordinary(before) or span.before.isupper() or span.after or civic or capitals_say_nothing)


def _in_title_case(line: str) -> bool:
    long = [word for word in line.split() if len(word) > 3]
    return len(long) > 1 and sum(word.islower() for word in long) * 5 <= len(long)


def _listed_counties(text: str) -> Iterator[Mention]:
    """As in "Lehigh and Northampton counties", and in "three counties: Douglas, Lancaster and Sarpy"."""
    for plural in _COUNTIES.finditer(text) if any(word in text for word in ("ounties", "arishes", "ownships")) else ():
        form = {"c": "county", "p": "parish", "t": "twp"}[plural[0][0].lower()]
        listed = _COUNTY_LIST.search(text, max(0, plural.start() - 300), plural.start())
        if listed := listed or _COUNTY_LIST_AFTER.match(text, plural.end(), plural.end() + 300):
            for name in _COUNTY_NAME.finditer(text, *listed.span(1)):
                keys = (town_key(part) + form for part in (name[0], name[0].rpartition(" ")[2]))
                if key := next(filter(gazetteer.with_key, keys), None):
                    yield Mention(f"{name[0]} {form}", key, *name.span(), Cue.CIVIC)


def find_mentions(text: str) -> list[Mention]:
    """In the order of the text, whose first line is a headline."""
    headline = text.partition("\n")[0]
    title_case_until = len(headline) if _in_title_case(headline) else 0
    counties = list(_listed_counties(text))
    taken = {at for county in counties for at in range(county.start, county.end)}
    found: list[Mention] = []
    qualifier_end = 0
    for start, end, span in name_spans(text):
        if start < qualifier_end or start in taken:
            continue
        if text[end + 1 : end + 3] in ("co", "Co", "pa", "Pa") and (word := _COUNTY_WORD.match(text, end)):
            key = w.SHORT_NAMES.get(span.key, span.key) + ("parish" if "arish" in word[0] else "county")
            if gazetteer.with_key(key):
                span, end = span._replace(key=key, after=""), word.end()
        name = text[start:end]
        needs_a_state = name.lower() in w.ONLY_WITH_A_STATE
        if needs_a_state and text[end : end + 1] != ",":
            continue
        mention = Mention(name, span.key, start, end, _cue(text, start, end, span, start < title_case_until))
        mention.shorter = span.shorter
        if qualifier := _qualifier(text, mention):
            mention.within, qualifier_end = qualifier.within, qualifier.end
            found += mention, qualifier
        elif not needs_a_state:
            found.append(mention)
    _mark_lists(text, found)
    return sorted(found + counties, key=lambda mention: mention.start) if counties else found


def _qualifier(text: str, mention: Mention) -> Mention | None:
    """The state or the country after a name, if it has such a place or the name can be no neighbour in a list."""
    following = _REGION.match(text, mention.end)
    if not following or not (region := _region(following[2], "," in following[1])):
        return None
    area, length = region
    end = following.start(2) + length
    if length < len(rest := following[2].rstrip(". ")) and gazetteer.with_key(town_key(rest)):
        return None  # "Joplin, Kansas City"
    if "," not in following[1] and lexicon.is_ordinary(mention.name) and following[2][1].islower():
        return None  # "Rural Missouri"
    namesakes = [
        found for key in (mention.key, f"{mention.key}twp", mention.shorter) for found in gazetteer.with_key(key)
    ]
    if mention.key in areas.COUNTRY_CODES or any(found.kind in ("state", "country") for found in namesakes):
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
        if other.start - one.end > 6 or not _LISTED.fullmatch(text, one.end, other.start):
            continue
        if {one.cue, other.cue}.isdisjoint((Cue.PERSON, Cue.THING)) and one.cue is not Cue.LONGER_NAME:
            for mention in (one, other):
                if mention.cue in (Cue.NONE, Cue.WEAK):
                    mention.cue = Cue.LISTED
