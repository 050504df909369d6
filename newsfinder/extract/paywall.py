"""Whether a story is behind a paywall, and whether its text was cut short. Withheld text is never recovered."""

import re

from newsfinder.extract.boilerplate import is_paywall_notice
from newsfinder.extract.layout import Layout, Line
from newsfinder.extract.metadata import Metadata
from newsfinder.extract.platforms import pattern_for

_CUT = re.compile(r"(?:\.\.\.|…|\. \. \.)[\])]?$")
_SCRAMBLED = pattern_for("scrambled")
_SCRAMBLED_WORD = re.compile(r"[\w][@=?:;<>^\\][\w@=?:]")
_TEASER_CHARS = 700  # what a paywall shows: two or three paragraphs
_NOTICE_WITHIN = 12  # lines after the text


def is_scrambled(text: str) -> bool:
    """Some paywalls send the withheld paragraphs with their letters shifted into signs."""
    if text.count("@") + text.count("?") + text.count("=") < 3 and not _SCRAMBLED.match(text):
        return False
    words = [word for word in text.split() if "//" not in word and "." not in word[:-1]]
    odd = sum(bool(_SCRAMBLED_WORD.search(word)) for word in words)
    return bool(_SCRAMBLED.match(text)) or odd > max(len(words) / 4, 2)


def ends_cut(text: str) -> bool:
    return bool(_CUT.search(text[-8:]))


def declares_paywall(metadata: Metadata) -> bool:
    parts = [part.get("isAccessibleForFree") for part in metadata.values("hasPart") if isinstance(part, dict)]
    if any(str(free).lower().endswith("false") for free in (*metadata.values("isAccessibleForFree"), *parts)):
        return True
    return metadata.tag("article:content_tier", "content_tier").lower() in ("locked", "metered", "premium")


def read_paywall(layout: Layout, metadata: Metadata, body: list[Line], headline: Line | None) -> tuple[bool, bool]:
    """Is it paywalled, and is its text partial? A metered page may carry the whole text."""
    last = body[-1] if body else headline
    start = last.index if last else 0
    after = layout.lines[start : start + _NOTICE_WITHIN]
    length = sum(len(line.text) for line in body)
    cut = not body or ends_cut(body[-1].text)
    withheld = layout.withheld or any(is_scrambled(line.text) for line in after)
    notice = any(is_paywall_notice(line.text) for line in after)
    paywalled = withheld or notice or declares_paywall(metadata)
    teaser = length < (3 * _TEASER_CHARS if notice else _TEASER_CHARS)
    return paywalled, not body or withheld or (paywalled and (teaser or cut)) or (cut and teaser)
