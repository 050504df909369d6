"""The names in a byline, told from the job titles, outlets, dates and links that stand beside them."""

import re
from collections.abc import Iterable
from functools import lru_cache

from newsfinder.extract.headline import is_site_name
from newsfinder.extract.text import one_line
from newsfinder.geo.lexicon import is_first_name, is_ordinary, is_surname

LONGEST = 250
BY = re.compile(
    r"\W*(?:(?:written|authored|posted|story|article|words|report(?:ed|ing)|published|analysis|opinion|commentary"
    r"|perspective|column|review|text|submitted|compiled|escrito|publicado)(?: and photos)? )?"
    r"(?:by|por|von|par|(?:authors?|autora?|reporter|writer|text)(?=:))\b:? ?",
    re.IGNORECASE,
)
_NOISE = re.compile(r"\(.*?\)|\[.*?\]|<.*?>|\S*@\S+|https?://\S+|www\.\S+")
_END = re.compile(
    r"\b(?:(?:last |first )?(?:published|updated|posted)|on(?::| \w+\.? \d| \d| \w+day| twitter)|\d+(?:[/.:-]\d| \w)"
    r"|(?:photo(?:graph)?s?|edited|(?:\w+ly )?reviewed) by"
    r"|(?:e-?mail|contact|twitter|facebook|follow|share|special to)\b"
    r"|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d|(?:mon|tues|wednes|thurs|fri|satur|sun)day,)",
    re.IGNORECASE,
)
_PREPOSITION = re.compile(r" (?:for|of|in|at|is|para) ", re.IGNORECASE)
_BETWEEN = re.compile(
    r"((?<!\S)(?:and|[&+]|(?-i:y)|und|et|with)(?!\S)|;|,(?! ?(?:jr|sr|ii|iii)\b)|[|/／•·]| [-–—] )", re.IGNORECASE
)
_JOB = re.compile(
    r"(?:(?:writer|reporter|editor|correspondent|columnist|contributor|producer|journalist|photographer|anchor|intern"
    r"|publisher|meteorologist|critic|analyst|director|redactor|periodista|columnista|colaborador|corresponsal)"
    r"(?:[ao]|e)?s?|jef[ea]|ph\.?d\.?|m\.d\.?)",
    re.IGNORECASE,
)
_OUTLET = re.compile(
    r"\b(?:news(?:room|paper|wire|day|week)?|press|times|post|tribune|herald|journal|gazette|daily|media|network|staff"
    r"|team|desk|reuters|afp|ap|cnn|bureau|services?|radio|tv|magazine|today|inc|llc|board|editorial|reports?|wire"
    r"|online|the|group|university|institute|agency|sports|digital|courier|chronicle|dispatch|observer|examiner"
    r"|enterprise|sentinel|register|review|independent|democrat|bulletin|record|weekly|globe|monitor|mercury|county"
    r"|public|project|foundation|center|department|association|company|partners?|business|health|politics"
    r"|redacci[oó]n|noticias|diario|agenc(?:e|ias?)|recorder|statesman|leader|star|sun|league)\b"
    r"|\.(?:com|org|net)\b|\d|^(?:los|las|san|santa|new|fort) ",
    re.IGNORECASE,
)
_OUTLET_START = re.compile(r"(?:The|Associated|Reuters|Bloomberg|(?![IV]+\b|JR|SR)[A-Z]{2,4})(?: |$)")
_NOBODY = re.compile(
    r"admin\w*|webmaster|authors?|unknown|anonymous|none|null|undefined|n/?a|guest|user|by|share|close|bio|comments?"
    r"|(?:view|more|about|read|watch|see|show) .*|.* (?:articles|stories|posts)|home|sun|mon|tues?|wed|thu(?:rs)?|fri"
    r"|sat|(?:mon|tues|wednes|thurs|fri|satur|sun)day",
    re.IGNORECASE,
)
_PARTICLES = frozenset("de del la las los van von der den da di du le bin al el dos das ter ten of the and for".split())
_DESKS = frozenset("staff wire wires service services report reports editorial board news sports desk".split())


def split_names(bylines: Iterable[str], site_names: list[str]) -> list[str]:
    """The people that the bylines name; failing that the agency or desk, unless it is only the site's own name."""
    people: dict[str, str] = {}
    others: list[str] = []
    for byline in dict.fromkeys(bylines):
        is_first = True
        for between, name in _names(byline[:LONGEST], tuple(site_names)):
            if is_site_name(name, site_names):
                continue
            if is_person(name) and (is_first or _is_coauthor(name, between)):
                people.setdefault(name.casefold(), name.title() if name.isupper() or name.islower() else name)
                is_first = False
            else:
                others.append(name)
    return list(people.values()) or others[:1]


def is_person(name: str) -> bool:
    words = name.split()
    if len(words) < 2:
        return False
    if outlet := _OUTLET.search(name):
        return len(words) == 2 and outlet.start() > 0 and is_first_name(words[0]) and is_surname(words[1])
    return not (_is_mere_word(words[-1]) and not is_first_name(words[0]) and all(map(is_ordinary, words)))


def _is_coauthor(name: str, between: str) -> bool:
    """After "and" comes a writer. After a comma there may as well come a job or an outlet, and after a bar it will."""
    words = name.split()
    if between.strip("|/／•·-–—,; "):
        return True
    if _OUTLET.search(name) or (any(map(_is_mere_word, words[1:])) and (words[2:] or not is_first_name(words[0]))):
        return False
    is_listed = "," in between or ";" in between
    return is_first_name(words[0]) or (is_listed and (is_surname(words[-1]) or not any(map(is_ordinary, words))))


def _is_mere_word(word: str) -> bool:
    return len(word) > 3 and is_ordinary(word) and not (is_surname(word) or is_first_name(word))


def _leading_name(words: list[str], site_names: tuple[str, ...], *, is_listed: bool) -> list[str]:
    """A name may run on into a job or an outlet with no comma, and a job into a name. A job alone gives nothing."""
    job = next((n for n, word in enumerate(words) if _JOB.fullmatch(word)), None)
    is_name = len(words) > 2 and (is_first_name(words[0]) or not (is_listed or is_ordinary(words[0])))
    for count in range(2, len(words) if job is None else job + 1):
        person, rest = " ".join(words[:count]), " ".join(words[count:])
        shouted = person.isupper() and not words[count].isupper() and not rest.endswith(".")
        is_outlet = (_OUTLET_START.match(rest) and not person.isupper()) or is_site_name(rest, site_names)
        runs_on = job is not None or (
            not is_listed and " " in rest and is_first_name(words[0]) and _OUTLET.search(rest)
        )
        ends = is_name and runs_on and (count == job or not _continues_name(*words[count - 1 : count + 1]))
        if (shouted or is_outlet or ends) and is_person(person):
            return words[:count]
    if job is None:
        return words
    return words[job + 1 :] if len(words) > job + 2 and is_first_name(words[job + 1]) else []


def _continues_name(before: str, word: str) -> bool:
    is_middle = before.endswith(".") or before in _PARTICLES or (is_first_name(before) and is_surname(word))
    return is_middle or not (is_ordinary(word) or _OUTLET.search(word) or is_first_name(word) or is_surname(before))


@lru_cache(maxsize=512)  # a page repeats its byline, and a site its writers
def _names(byline: str, site_names: tuple[str, ...]) -> list[tuple[str, str]]:
    """Each with the words and signs that stand between it and the part before."""
    text = one_line(_NOISE.sub(" | ", one_line(byline)))
    parts, between, is_first, found = ["", *_BETWEEN.split(text)], "", True, []
    for sign, part in zip(parts[::2], map(str.strip, parts[1::2]), strict=True):
        between += sign
        if by := BY.match(part):
            part, between = part[by.end() :], "by"
        if not part:
            continue
        before, *after = _PREPOSITION.split(part := _END.split(part)[0], 1)  # an organisation's name goes on after it
        words = (before if after and (is_person(before) or _JOB.search(before)) else part).strip(' :-–—*"').split()
        if len(words) > 3 and words[: len(words) // 2] * 2 == words:  # once for a picture, and once for the link
            words = words[: len(words) // 2]
        name = " ".join(words := _leading_name(words, site_names, is_listed=not is_first and "," in between))
        name = name if name.endswith(("Jr.", "Sr.")) else name.rstrip(".")
        is_name = all(
            not word.islower() or word in _PARTICLES or (n and word in _DESKS) for n, word in enumerate(words)
        )
        is_name = is_name or (text[2:].islower() and len(words) in (2, 3))  # left to the style sheet to capitalise
        if 0 < len(words) <= 5 and len(name) > 1 and name[0].isalpha() and is_name and not _NOBODY.fullmatch(name):
            found.append((between, name))
        between, is_first = "", False
    return found
