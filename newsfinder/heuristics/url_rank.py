"""How likely a link is to lead to one story, from its address and its text alone.

Each sign has a fitted weight in log-odds, and the rank is the logistic of their sum.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from math import exp
from typing import NamedTuple
from urllib.parse import unquote

from newsfinder import limits
from newsfinder.extract.dates import date_in_url
from newsfinder.extract.platforms import pattern_for
from newsfinder.extract.weights import WEIGHTS, WORDS

_RULED_OUT = -14.0
_MOST_WORDS = 7  # more than this say no more
_TEXT_CHARS = 300

_ADDRESS = re.compile(r"(?:https?:)?(?://[^/?#]*)?(?![a-z]+:)([^?#;]*+)[^?#]*+\??([^#]*)|", re.IGNORECASE)
_FILE = re.compile(
    r"\.(?:jpe?g|png|gif|webp|avif|svg|ico|bmp|tiff?|pdf|docx?|xlsx?|pptx?|csv|txt|rtf|zip|gz|exe|dmg|apk|mp[34]|m4[av]"
    r"|wav|ogg|aac|mov|avi|wmv|webm|m3u8?|pls|css|js|json|xml|rss|atom|ics|woff2?|ttf|epub)/?$"
)
_PAGE_ENDING = re.compile(
    r"(?=[/.])(?:/index|/default|[/.]amp){0,2}(?:\.(?:s?html?|php|aspx?|cfm|jsp|ece|cms|stm|do))?/?$"
)
_VIEW = re.compile(r"feed|rss|atom|comments|trackback|embed|print|email|share|comment-page-\d+")  # of the page above
_WORD = re.compile(r"[^-_+,.~\s]+")
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff]")  # Thai, Japanese and Chinese
_GLUE = frozenset("a an and are at by for from in is of on or our the to with".split())
_DATE_PART = re.compile(
    r"(?:19|20)\d\d(?:[-_]?[01]\d(?:[-_]?[0-3]\d)?)?|\d\d?|jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec"
)
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
# A long number, letters and digits mixed, base 32, or a number after a comma.
_ID = re.compile(
    rf"{_UUID.pattern}|(?<![a-z\d])(?:[a-z]*\d{{5}}|(?=[a-z\d]{{7}})[a-z]*\d+[a-z]+\d|[a-z2-7]{{26}}$)[a-z\d]*|,\d+$"
)
# A young site's numbers are short, so the folder has to say what they are.
_SHORT_ID = re.compile(r"/(?:article|stor[yi]|post|node|news|archive)[\w-]{0,8}/(?!(?:19|20)\d\d)\d{3,4}(?:/|$)")
_STORY_QUERY = re.compile(
    r"(?:^|&)(?:(?:article|story|news|post|item|content|art)[-_]?(?:id|no|num)?=[^&]*\d|(?:[ans]?id=\d+|p=\d{3,})(?:&|$))"
)
_PAGE_NUMBER = re.compile(r"/(?:page|pg|pagina|seite)[-_/]?\d{1,4}$")
_LISTING_QUERY = re.compile(
    r"(?:^|&)(?:q|query|search|page_id|attachment_id|paged|offset|feed|ical|replytocom)="
    r"|(?:^|&)(?:share=[a-z]|(?:format|f)=(?:rss|json|feed|ical)|view=(?:category|section))"
)
_FILTER_QUERY = re.compile(r"(?:^|&)(?:s|tag|cat|category|author)=")
# A link's text that says nothing of the page, and a style sheet's debris.
_SAYS_NOTHING = re.compile(
    r"\W*(?:(?:read|continue|full|click|updated?|posted)\b.{0,22}|more|here|details|\d* ?(?:comment|share)s?"
    r"|.{1,12} ago|[\d:]*|audio|gallery|listen|live|play|photos?|video|watch|.*\{.*)\W*"
)
_ASIDE = re.compile(r"\(?opens in (?:a )?new (?:window|tab)\)?")


class Address(NamedTuple):
    path: str  # in lower case, without a page's file type or a closing "index" or "amp"
    query: str
    slug: list[str]  # the words of the segment that names the page
    folders: set[str]  # the segments before that one, and a short slug as in /author/123456, without "-" or "_"
    has_id: bool


@lru_cache(maxsize=4096)  # a listing's links are ranked several times, and its menus again on each page
def rank_url(url: str, text: str = "") -> float:
    """From 0 to 1; at 0.5 and up, the link probably leads to a story. `text` is the link's own, if it has any."""
    return round(1 / (1 + exp(-sum(rank_parts(url, text).values()))), 4)


def rank_parts(url: str, text: str = "") -> dict[str, float]:
    """The signals that speak for (above zero) or against a story, by name."""
    if reason := ruled_out(address := read_address(url)):
        return {reason: _RULED_OUT}
    weights = WEIGHTS["link"]
    return {sign: weights[sign] for sign in link_signs(address, text or "") if weights.get(sign)}


@lru_cache(maxsize=16)  # a page's address is read for its rank and again for the verdict
def read_address(url: str) -> Address:
    found = _ADDRESS.match(url.strip().lower()) if len(url) <= limits.URL_CHARS else None
    path, query = found.groups("") if found else ("", "")
    path = _PAGE_ENDING.sub("", unquote(path).lower(), 1)
    segments, slug, has_id = path.split("/"), list[str](), bool(_SHORT_ID.search(path))
    while segments and not slug:  # the slug is the last segment that holds words: ids and dates may follow it
        if not _DATE_PART.fullmatch(segment := segments.pop()):
            rest, ids = _ID.subn("", segment)
            words, has_id = _WORD.findall(rest) + _UNSPACED.findall(rest)[2::2], has_id or bool(ids)
            slug = words if any(word[0].isalpha() for word in words) and len(words) > bool(ids) else []
    has_id = has_id or any(_ID.search(segment) and not _DATE_PART.fullmatch(segment) for segment in segments[-1:])
    folders = {name.replace("-", "").replace("_", "") for name in (*segments, "".join(slug) if len(slug) < 3 else "")}
    if query and folders.isdisjoint(WORDS["never stories"]) and folders.isdisjoint(WORDS["seldom stories"]):
        has_id = has_id or bool(_STORY_QUERY.search(query) or (not path and re.match(r"p=\d", query)))
    return Address(path, query, slug, folders, has_id)


def ruled_out(address: Address) -> str | None:
    path, query, last = address.path, address.query, address.path.rpartition("/")[2]
    if _FILE.search(last):
        return "file"
    # A story's own address may name its section, or carry the "s=" that an app adds to a shared link.
    is_filter = _FILTER_QUERY.search(query) and len(address.slug) < 5 and not address.has_id
    if is_filter or _PAGE_NUMBER.search(path) or _LISTING_QUERY.search(query):
        return "listing"
    if not path and not address.has_id:
        return "front_page"
    return "not_a_page" if pattern_for("no story").match(last) or (_VIEW.fullmatch(last) and not query) else None


def link_signs(address: Address, text: str) -> Iterator[str]:
    slug, folders, said, sections = address.slug, address.folders, _text_words(text), WORDS["section words"]
    yield from ("prior", f"slug of {min(max(len(slug), 1), _MOST_WORDS)}")
    # A date counts only with something that names one page of that day. Alone, it is an archive's.
    is_archive = not address.has_id and _DATE_PART.fullmatch(address.path.rpartition("/")[2])
    if period := None if is_archive else date_in_url(address.path):
        yield "day" if period[0] == period[1] else "month"
    if address.has_id or (len(slug) < 2 and not period):
        yield "id" if address.has_id else "one word, with no id or date"
    if folders & WORDS["never stories"]:
        yield "folder that never has stories"
    elif folders - {"".join(slug)} & WORDS["story folders"]:
        yield "story folder"
    elif folders & WORDS["seldom stories"]:
        yield "long slug in such a folder" if period or len(slug) >= _MOST_WORDS else "folder that seldom has stories"
    elif "news" in folders and len(slug) > 1:
        yield "news folder"
    telling = [word for word in slug if word not in _GLUE]
    if not period and len(slug) < 9 and phrases_in(slug) & WORDS["standing phrases"]:
        yield "standing page"
    # Few sections have a longer name, and many headlines have only common words.
    elif 0 < len(telling) < 4 and not (period or address.has_id) and telling[-1] in sections:
        are_all = "slug of section words" if len(telling) < 3 else "slug of three section words"
        yield are_all if sections.issuperset(telling) else "slug that ends in a section word"
    if said:
        yield f"link text of {min(len(said), _MOST_WORDS)}"
        # A menu names a page in stock words, or in fewer than its slug has. A headline seldom does.
        is_stock = sections.issuperset((said[0], said[-1]))
        if len(said) < 4 and not (period or _UUID.search(address.path)) and (is_stock or len(slug) > len(said) + 1):
            yield "menu word" if is_stock and len(said) == 1 else "menu label"


def phrases_in(words: list[str]) -> set[str]:
    """The first and the last two to four words, joined by hyphens. In the middle of a headline they say nothing."""
    return {"-".join(part) for count in (2, 3, 4) for part in (words[:count], words[-count:]) if len(part) > 1}


def _text_words(text: str) -> list[str]:
    text = _ASIDE.sub("", text[:_TEXT_CHARS].lower()).strip()
    said = [word for word in text.split() if len(word) > 1 or word.isalnum()] + _UNSPACED.findall(text)[2::3]
    return [] if _SAYS_NOTHING.fullmatch(text) else said
