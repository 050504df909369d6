"""Whether a story is agency or chain copy, by its byline, dateline and path."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import urlsplit

from newsfinder.extract.headline import is_site_name
from newsfinder.extract.platforms import pattern_for

_AGENCY = re.compile(
    r"\b(?:associated press|reuters|agence france.presse|united press international|canadian press|newsnation|tegna"
    r"|cnn(?: newsource| wire)?|nexstar(?: media wire)?|gray (?:news|dc|media)|investigatetv|scripps news|healthday"
    r"|the national (?:news )?desk|hearst television|cox media group|usa today(?! network)|states newsroom|statepoint"
    r"|tribune (?:news service|content agency)|the center square|(?:kff|kaiser) health news|brandpoint|nerdwallet"
    r"|family features|public news service|new york times|field level media|(?-i:AP|AFP|UPI|EFE|TNS|TNND|TND|NPR|BPT)"
    # These are also part of the names of people and of other outlets.
    r"|(?P<common>bloomberg|stacker|stateline|the hill|the conversation|washington post|(?:cbs|abc|nbc|fox) news)"
    r"(?! (?!news\b|staff|opinion|(?:\w+ )?(?:writer|reporter|correspondent|columnist)|via|and)\w))\b",
    re.IGNORECASE,
)
_ONE_WORD = re.compile(r"(?:^|[,|/(]|\bby:?|\band) ?(?!(?:the|by|for|via|and)\b)\w+ $", re.IGNORECASE)
_INITIALS = frozenset("abc cbs cnn dc efe kff nbc npr usa".split())
_USUAL_NAMES = {
    "ap": "Associated Press", "afp": "Agence France-Presse", "agence france presse": "Agence France-Presse",
    "upi": "United Press International", "tns": "Tribune News Service", "bpt": "Brandpoint",
    "tnd": "The National News Desk", "tnnd": "The National News Desk", "the national desk": "The National News Desk",
    "kaiser health news": "KFF Health News", "newsnation": "NewsNation", "investigatetv": "InvestigateTV",
}  # fmt: skip
_DATELINE = re.compile(r"[^()]{0,60}\(([^()]{2,50})\) ?(?:[-–—―:]|(?=[A-Z]))")
_CALL_SIGN = re.compile(r"\b[KW][A-Z]{2,3}\b")
_WIRE_SECTION = re.compile(
    r"ap|ap-\w+(?:-\w+)?|apnews|associated-press|reuters|afp|wires?|cnn(?:-\w+){0,3}|stacker(?:-\w+)?|syndicated"
    r"|nation|national|national-news|nation-?world|nation-and-world|national-international|us-world|us-and-world|world"
    r"|world-news|npr-\w+(?:-\w+)?|npr"
)
_CHAIN_COPY = pattern_for("chain copy")


def _agencies(byline: str) -> Iterator[str]:
    for found in _AGENCY.finditer(byline):
        if not (found["common"] and _ONE_WORD.search(byline[: found.start()])):
            yield found[0]


def agency_in(byline: str) -> str | None:
    """The agency or chain that a byline names, in one spelling whatever the byline's."""
    if not (found := next(_agencies(byline), None)):
        return None
    name = re.sub(r"(?: newsource| (?:media )?wire)$", "", found.lower().replace("-", " "))
    spelled = " ".join(word.upper() if word in _INITIALS else word.capitalize() for word in name.split())
    return _USUAL_NAMES.get(name, spelled)


def dateline_agency(text: str) -> str | None:
    """The agency, chain or call sign in the brackets of a story's dateline."""
    dateline = _DATELINE.match(text)
    return agency_in(dateline[1]) or next(iter(_CALL_SIGN.findall(dateline[1])), None) if dateline else None


def is_syndicated(url: str, bylines: Iterable[str], text: str, site_names: list[str], canonical: str = "") -> bool:
    """`canonical` is the address that the page gives for the story, where that is on another site."""
    parts = urlsplit(url.lower())
    own = " ".join([*site_names, parts.hostname or ""]).lower()
    dateline = _DATELINE.match(text)
    credit = dateline[1] if dateline else ""
    signs = _CALL_SIGN.findall(credit)
    if any(sign.lower() in own for sign in signs):
        return False
    credits = (name for source in dict.fromkeys((credit, *bylines)) for name in _agencies(source))
    if any(not is_site_name(name, site_names) for name in credits):
        return True
    if signs:  # many stations go by a channel number, so a strange call sign is a sister's only beside a known one
        return any(_CALL_SIGN.search(name) for name in site_names) or bool(
            re.match(r"(?:www\.)?[kw][a-z]{3}\.", parts.netloc)
        )
    segments = parts.path.strip("/").split("/")
    in_section = any(_WIRE_SECTION.fullmatch(name.replace("_", "-")) for name in segments[:-1])
    return bool(canonical) or in_section or any(map(_CHAIN_COPY.fullmatch, segments))
