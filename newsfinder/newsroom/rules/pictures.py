"""Stock pictures: the logo or the police lights that a publisher puts on any story without a photograph."""

import re
from urllib.parse import unquote, urlsplit

from newsfinder.newsroom.rules.words import subjects

RELATED_WORDS = 2  # in both headlines: a follow-up may well use the same photograph
MOST_USES = 3  # on more stories than this it is a series' emblem, however alike their headlines

_RESIZING = re.compile(
    r"(?:w|h|q|s|v|t|(?:max|min)?[-_]?(?:width|height|w|h)|size|resize|fit|crop|quality|format|fm|auto|auth|dpr|ssl"
    r"|strip|smart|focal|order|zoom|mode|ve|tl|ver|version|ts|cb|_dc|itok|disable|lossy|webp|imwidth|im)(?:=|$)",
    re.IGNORECASE,
)
_SIZE_IN_PATH = re.compile(
    r"(?:[-_]\d{2,4}x\d{2,4}|-scaled|@\dx)(?=\.\w+$)"
    r"|/(?:\d{2,4}x\d{2,4}|[a-z]{1,2}_[\w.:]+(?:,[a-z]{1,3}_[\w.:]+)+|[wh]_?\d{2,4}|(?:width|height)=[^/]+)(?=/)"
)
_ORIGINAL = re.compile(r"(?:[/=])(https?://[^&]+)")


def picture_key(url: str) -> str:
    """The same for every size of one picture."""
    if inner := _ORIGINAL.search(unquote(url)):  # a resizing service, given the picture's own address
        url = inner[1]
    try:
        parts = urlsplit(url)
    except ValueError:
        return url
    query = sorted(pair for pair in parts.query.split("&") if pair and not _RESIZING.match(pair))
    host = re.sub(r"^www\.|(?<=^[a-z])\d(?=\.)", "", parts.netloc.lower())
    return host + _SIZE_IN_PATH.sub("", parts.path) + "".join(f"&{pair}" for pair in query)


def is_stock(first_title: str | None, title: str | None, uses: int) -> bool:
    """Of a picture that is now on its publisher's story number `uses`, counting the copies of a story as one."""
    return uses > MOST_USES or len(subjects(first_title) & subjects(title)) < RELATED_WORDS
