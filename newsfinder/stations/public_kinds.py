"""What kind of outlet a row of the public lists is."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

# Where rows for one outlet disagree, the first of these claims is believed. Each stands for a kind.
CLAIMS = {
    "town paper": "newspaper",
    "tv": "tv",
    "college paper": "college",
    "paper": "newspaper",
    "news radio": "radio",
    "broadcast": "broadcast",
    "college radio": "college",
    "music radio": "music",
}

_NEWS_FORMAT = re.compile(r"news|public|npr|info|^(?!.*(?:sport|religio|christian)).*talk", re.IGNORECASE)
_NEWS_ADDRESS = re.compile(r"news(?!letter|ong)|(?<!sports)talk|public(?:radio|media|broadcast)|npr\b", re.IGNORECASE)
_COLLEGE = re.compile(r"\buniv|college|student", re.IGNORECASE)
_CALL_SIGN_ORG = re.compile(r"[kw][a-z]{2,3}(?:fm|radio)?\.(?:org|edu|fm)")
_TV_NAME = re.compile(r"TV\b|\b(?:Television|Channel|Telemundo|Univision|PBS)\b|\b(?i:abc|cbs|nbc|fox|cw) ?\d")
_RADIO_NAME = re.compile(r"(?i:radio)|(?<![A-Z])[AF]M\b|\b\d{2,3}\.\d\b")
_DIAL = re.compile(r" [\d.]+ ?[AF]M$")


def claim(row: Mapping[str, Any], key: str) -> str:
    """A key of CLAIMS. A radio row's format must have been through `forget_copied_formats`."""
    medium, detail = row["media-class"], row.get("media-subclass") or ""
    on_campus = key.partition("/")[0].endswith(".edu") or detail == "college"
    if medium == "newspaper":
        return "college paper" if on_campus else "town paper" if detail else "paper"
    if medium == "radio":
        if _NEWS_FORMAT.search(detail) or _has_newsroom(row, key):
            return "news radio"
        return "college radio" if on_campus or _COLLEGE.search(detail) else "music radio"
    if medium == "tv":
        return "tv"
    if on_campus and not re.search(r"Public|NPR|PBS|\b[KW][A-Z]{3}\b", row["name"]):
        return "college radio"
    if _RADIO_NAME.search(row["name"]):
        return "news radio"
    return "tv" if _TV_NAME.search(row["name"]) else "broadcast"


def _has_newsroom(row: Mapping[str, Any], key: str) -> bool:
    if _NEWS_ADDRESS.search(f"{key.partition('/')[0]} {row.get('twitter')} {row.get('facebook')}"):
        return True
    # NPR's members shared a publishing system, whose feed was /rss.xml.
    return bool(_CALL_SIGN_ORG.fullmatch(key)) and any(str(feed).endswith("/rss.xml") for feed in row.get("rss") or [])


def forget_copied_formats(rows: Iterable[dict[str, Any]]) -> None:
    """`rows` are of one town. The lists gave its radio stations the frequency and format of the first by name."""
    groups = defaultdict(list)
    for row in rows:
        if row["media-class"] == "radio":
            groups["".join(_DIAL.findall(row["name"])), row.get("media-subclass")].append(row)
    for (dial, _), group in groups.items():
        digits = re.sub(r"\D", "", dial)
        for row in sorted(group, key=lambda row: row["name"])[1:]:
            if not (digits and digits in row["website"]):
                row["name"], row["media-subclass"] = _DIAL.sub("", row["name"]), ""
