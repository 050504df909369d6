"""How likely a link is to lead to one story, from its address and its text alone.

Each sign has a fitted weight in log-odds, and the rank is the logistic of their sum.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from math import exp
from typing import NamedTuple
from urllib.parse import unquote

from newsfinder import limits
from newsfinder.extract.dates import date_in_url
from newsfinder.extract.platforms import pattern_for
from newsfinder.extract.weights import WEIGHTS
from newsfinder.heuristics import url_words as words

_RULED_OUT = -14.0
_MOST_WORDS = 7  # more than this say no more
_TEXT_CHARS = 300

_ADDRESS = re.compile(r"(?:https?:)?(?://[^/?#]*)?(?![a-z]+:)([^?#]*+)\??([^#]*)|", re.IGNORECASE)
_BETWEEN_WORDS = re.compile(r"[-_+,.~\s]+")
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff]")  # Thai, Japanese and Chinese
_DATE_PART = re.compile(
    r"(?:19|20)\d\d(?:[-_]?[01]\d(?:[-_]?[0-3]\d)?)?|\d\d?|jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec"
)
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_ID = re.compile(
    rf"{_UUID.pattern}"
    r"|(?<![a-z\d])(?:(?=[a-z]*\d)[a-z\d]{20,40}|(?=[a-f]*\d)[a-f\d]{8,19}|[a-z]{0,7}\d{5,})(?![a-z\d])"
    r"|(?<=,)\d+$"
)
_BASE32_ID = re.compile(r"/[A-Z2-7]{26}(?:/|\.html)?$")
# An id in letters of both cases and digits, as in "/some-slug/ar-AB1cd2e".
_CODE = re.compile(r"(?:[a-z]{1,3}-)?(?=\w*[A-Z])(?=\w*[a-z])(?=\w*\d[a-zA-Z])[a-zA-Z\d]{7,14}")
_OTHER_ASSET = pattern_for("no story")
_PAGE_NUMBER = re.compile(r"/(?:page|pg|pagina|seite)[-_/]?\d{1,4}(?:\.html?)?/?$")
_STORY_QUERY = re.compile(
    r"(?:^|&)(?:(?:article|story|news|post|item|content|art)[-_]?(?:id|no|num)?=[^&]*\d|(?:[ans]?id=\d+|p=\d{3,})(?:&|$))"
)
_POST_QUERY = re.compile(r"p=\d")  # below the front page, a small one is a page number
_LISTING_QUERY = re.compile(
    r"(?:^|&)(?:q|query|search|page_id|attachment_id|paged|offset|feed|ical|replytocom)="
    r"|(?:^|&)(?:share=[a-z]|(?:format|f)=(?:rss|json|feed|ical)|view=(?:category|section))"
)
_FILTER_QUERY = re.compile(r"(?:^|&)(?:s|tag|cat|category|author)=")
_LISTING_SCRIPT = re.compile(r"categor|section|author|staff|profile|event|calendar|contest|topic|^(?:tags?|cat|page)$")
_STANDING = re.compile(rf"(?:^(?:{words.STANDING_OPENINGS})|\b(?:{words.STANDING_PHRASES}))\b")
_READ_ON = re.compile(
    r"\W*(?:(?:read|continue|full|click|updated?|posted)\b.{0,22}"
    r"|more|here|details|\d* ?comments?|.{1,12} ago|[\d:]*)\W*"
)
_ASIDE = re.compile(r"\(?opens in (?:a )?new (?:window|tab)\)?")


class _Address(NamedTuple):
    path: str  # in lower case, as are the rest
    query: str
    file_type: str
    segments: list[str]  # without the file type, or a closing "index" or "amp"
    slug: list[str]  # the words of the segment that names the page
    folders: list[str]  # the segments before that one, without "-" or "_"
    has_id: bool


@lru_cache(maxsize=4096)  # a listing's links are ranked several times, and its menus again on each page
def rank_url(url: str, text: str = "") -> float:
    """From 0 to 1; at 0.5 and up, the link probably leads to a story. `text` is the link's own, if it has any."""
    return round(1 / (1 + exp(-sum(rank_parts(url, text).values()))), 4)


def rank_parts(url: str, text: str = "") -> dict[str, float]:
    """The signals that speak for (above zero) or against a story, by name."""
    address = _read(url)
    if reason := _ruled_out(address):
        return {reason: _RULED_OUT}
    weights = WEIGHTS["link"]
    return {sign: weights[sign] for sign in _signs(address, text or "") if weights.get(sign)}


def link_signs(url: str, text: str) -> list[str]:
    """Empty for a link that is ruled out."""
    address = _read(url)
    return [] if _ruled_out(address) else list(_signs(address, text))


def _signs(address: _Address, text: str) -> Iterator[str]:
    identified, period, said = _is_identified(address), date_in_url(address.path), _text_words(text)
    yield "prior"
    yield f"slug of {min(max(len(address.slug), 1), _MOST_WORDS)}"
    if identified:
        yield "id"
    # A date counts only with something that names one page of that day. Alone, it is an archive's.
    if period and address.segments and _DATE_PART.fullmatch(address.segments[-1]) and not identified:
        period = None
        yield "archive"
    elif period:
        yield "day" if period[0] == period[1] else "month"
    yield from _folder_signs(address, bool(period))
    yield from _slug_signs(address.slug, bool(period), identified)
    if said:
        yield f"link text of {min(len(said), _MOST_WORDS)}"
    if 0 < len(said) < 4 and not period and not _UUID.search(address.path):
        yield from _label_signs(address.slug, said)


def names_no_story(url: str) -> bool:
    """Is it plainly the address of a listing, a calendar or a contest, however long its slug?"""
    address = _read(url)
    return _ruled_out(address) == "listing" or not words.NEVER_STORIES.isdisjoint(address.folders)


def _read(url: str) -> _Address:
    found = _ADDRESS.match(url.strip()) if len(url) <= limits.URL_CHARS else None
    raw_path, query = found.groups("") if found else ("", "")
    path = unquote(raw_path).lower()
    segments = [segment for segment in path.partition(";")[0].split("/") if segment]
    stem, dot, file_type = segments[-1].rpartition(".") if segments else ("", "", "")
    if dot and file_type in words.PAGE_TYPES:
        segments[-1] = stem
    while segments and segments[-1] in ("index", "default", "amp"):
        segments.pop()

    # The slug is the last segment that holds words: ids and dates may follow it.
    slug: list[str] = []
    has_id, place = bool(_BASE32_ID.search(raw_path)), len(segments)
    while place and not slug:
        place -= 1
        if _DATE_PART.fullmatch(segments[place]) and place:
            continue
        rest, ids = _ID.subn("", segments[place])
        has_id = has_id or bool(ids)
        if not ids or rest.strip("-_") not in ("article", "story", "video", "collection"):
            slug = _slug_words(rest)
    if place and len(slug) < 3 and _CODE.fullmatch(raw_path.rstrip("/").rpartition("/")[2]):
        place, slug, has_id = place - 1, _slug_words(segments[place - 1]), True
    # Or a short id comes before the slug.
    has_id = has_id or (place > 0 and len(segments[place - 1]) > 4 and _is_id(segments[place - 1]))
    folders = [segment.replace("-", "").replace("_", "") for segment in segments[:place]]
    return _Address(path, query.lower(), file_type if dot else "", segments, slug, folders, has_id)


def _is_id(segment: str) -> bool:
    return bool(_ID.search(segment)) and not _DATE_PART.fullmatch(segment)


def _slug_words(segment: str) -> list[str]:
    found = [word for word in _BETWEEN_WORDS.split(segment) if word]
    if not any(word[0].isalpha() for word in found):
        return []
    return found if segment.isascii() else found + _UNSPACED.findall(segment)[2::2]


def _ruled_out(address: _Address) -> str | None:
    if address.file_type in words.FILE_TYPES:
        return "file"
    if _PAGE_NUMBER.search(address.path) or _LISTING_QUERY.search(address.query):
        return "listing"
    # A story's own address may name its section, or carry the "s=" that an app adds to a shared link.
    if _FILTER_QUERY.search(address.query) and len(address.slug) < 5 and not _is_identified(address):
        return "listing"
    if not address.segments:
        return None if _is_identified(address) else "front_page"
    last = address.segments[-1]
    if _OTHER_ASSET.match(last) or (last in words.VIEWS and not address.query) or last.startswith("comment-page-"):
        return "not_a_page"
    return None


def _is_identified(address: _Address) -> bool:
    if address.has_id or (not address.segments and _POST_QUERY.match(address.query)):
        return True
    if _STORY_QUERY.search(address.query):
        return not _LISTING_SCRIPT.search("".join(address.segments[-1:]))
    # A young site's numbers are short, so the folder has to say what they are.
    return any(
        segment.isdecimal() and not _DATE_PART.fullmatch(segment) and folder.replace("-", "") in words.NUMBERED_FOLDERS
        for folder, segment in pairwise(address.segments)
    )


def _folder_signs(address: _Address, dated: bool) -> Iterator[str]:
    folders = set(address.folders)
    if len(address.slug) < 3:
        folders.add("".join(address.slug))  # as in /author/123456
    if folders & words.NEVER_STORIES:
        yield "folder that never has stories"
    elif words.STORY_FOLDERS.intersection(address.folders):
        yield "story folder"
    elif folders & words.SELDOM_STORIES:
        is_filed = dated or (len(address.slug) > 6 and folders & words.SUBJECT_FOLDERS)
        yield "story in a listing's folder" if is_filed else "folder that seldom has stories"


def _slug_signs(slug: list[str], dated: bool, identified: bool) -> Iterator[str]:
    telling = [word for word in slug if word not in words.GLUE]
    if len(slug) < 9 and _STANDING.search("-".join(slug)):
        yield "dated standing page" if dated else "standing page"
    # Few sections have a longer name, and many headlines have only common words.
    elif 0 < len(telling) < 4 and not (dated or identified):
        unusual = sum(word not in words.SECTION_WORDS for word in telling)
        if not unusual or (unusual == 1 and len(slug) == 3):
            yield "slug of mostly section words" if unusual else "slug of section words"


def _text_words(text: str) -> list[str]:
    """The words of a link's text; none where it says nothing of the page, or is a style sheet's debris."""
    text = _ASIDE.sub("", text[:_TEXT_CHARS].lower()).strip()
    if _READ_ON.fullmatch(text) or "{" in text:
        return []
    said = [word for word in text.split() if len(word) > 1 or word.isalnum()]
    return said if text.isascii() else said + _UNSPACED.findall(text)[2::3]


def _label_signs(slug: list[str], said: list[str]) -> Iterator[str]:
    """A menu names a page in fewer words than its slug does, or in stock words. A headline seldom does."""
    is_stock = said[0] in words.SECTION_WORDS and said[-1] in words.SECTION_WORDS
    if is_stock and len(said) == 1 and said[0] not in words.MEDIA_LABELS:
        yield "menu word"
    elif is_stock or len(slug) > len(said) + 1:
        yield "menu label"
    elif slug == said:
        yield "a name as slug and text"
