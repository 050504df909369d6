"""Tells news from obituaries, sponsored posts, classifieds, notices, e-editions, and video or picture pages."""

import re
from collections.abc import Iterable
from itertools import islice
from urllib.parse import urlsplit

from newsfinder.extract.document import Document
from newsfinder.extract.headline import resembles
from newsfinder.extract.layout import Line
from newsfinder.extract.metadata import types_of
from newsfinder.extract.paywall import declares_paywall
from newsfinder.extract.platforms import pattern_for
from newsfinder.items import STORY_KINDS

# Whole path segments, host labels or category names, never a part of one: real news has these words in its slug.
_SECTIONS = {
    "obituary": r"obits?|(?:local-|paid-)?obituar(?:y|ies|ios)|(?:death|funeral)-?notices?|in-memoriam",
    "sponsored": r"sponsored(?:-\w+)?|(?:sponsor|paid|partner|branded|promoted)-?(?:content|posts?|stor(?:y|ies))"
    r"|advertorials?|brand-?(?:studio|point|voice)|native-ads?|ein-presswire|pr-?newswire|globe-?newswire|business-?wire",
    "classified": r"classifieds?(?:-ads)?|(?:posterboard|display|print|local|want)-ads|ads?",
    "notice": r"legals|(?:legal|public)-?(?:notices?|ads)|notices",
    "eedition": r"e-?editions?|e-?paper|replica",
    "video": r"videos?|video-(?:gallery|clips?|library|on-demand)|full-episodes?|watch|clips?|av|player|live-?stream",
    "gallery": r"(?:photo-?|picture-|image-)?galler(?:y|ies)|photos?|pictures?|slide-?shows?|photo-essays?|in-pictures"
    r"|fotos|(?:foto)?galerias?",
}
_SECTION = re.compile("|".join(f"(?P<{kind}>{_SECTIONS[kind]})" for kind in sorted(_SECTIONS, reverse=True)))
_FILE_NAMES = {kind: pattern_for(kind) for kind in STORY_KINDS}
_SPONSOR_LABEL = re.compile(
    r"(?:sponsored|paid|partner|branded|promoted) (?:content|post|story|article|advertisement)|sponsored|advertorial"
    r"|(?:this (?:\w+ ){1,2}(?:is|was) )?(?:sponsored|paid for)(?: and \w+)? by\b.{1,60}",
    re.IGNORECASE,
)
_OBITUARY_TITLE = re.compile(r"obituary(?::| for )|.{5,50} obituary(?: \(?\d{4}.*)?$", re.IGNORECASE)
_TO_SELLER = re.compile(r"(?:contact|e-?mail|message) (?:the )?seller|reply to this (?:ad|listing)", re.I)
_MEDIA = ("video", "gallery")
_MEDIA_TYPES = {"video": ("videoobject",), "gallery": ("imagegallery", "mediagallery")}
_MEDIA_TITLE = re.compile(
    r"(?P<video>^(?:v[ií]deo|watch(?: live)?|replay|livestream) ?[:|]|[(\[|] ?video[)\]]?$)"
    r"|(?P<gallery>^(?:(?:in )?(?:photos|pictures)|(?:photo )?gallery|slideshow|fotos) ?[:|]"
    r"|(?:[(\[|] ?|\bin )(?:photos|pictures|gallery)[)\]]?$)"
)
_ELEMENTS = {  # and how many of them it takes
    "video": ("video, iframe[src*=youtu], iframe[src*=vimeo], iframe[src*=player], iframe[src*=video]", 1),
    "gallery": ("img:is(figure *, [class*=gallery] *, [class*=slideshow] *)", 6),
}
_FIRST_SLIDE = re.compile(r"(?:(?:image|photo|slide) )?1 ?(?:of|/) ?(?:[6-9]|\d{2,3})", re.IGNORECASE)
_SLIDE = re.compile(r"caption|gallery|slide(?!r)", re.IGNORECASE)
# More text than this makes a story of a page with no sign of a video or gallery, with one, with two, and so on.
_MOST_TEXT = (0, 250, 600, 600, 1500)


def kind_of_url(url: str) -> str:
    parts = urlsplit(url.lower())
    segments = [segment for segment in parts.path.split("/") if segment]
    last = segments[-1] if segments else ""
    kind = _kind_of_names([*segments, *(parts.hostname or "").split(".")[:-2]])
    named = (other for other, pattern in _FILE_NAMES.items() if pattern.fullmatch(last))
    return next(named, kind) if kind in ("article", *_MEDIA) else kind


def kind_of_story(url: str, title: str, labels: Iterable[str]) -> str:
    """By address, headline and categories. A story filed under "Video" or "Photos" as well is still a story."""
    if (kind := kind_of_url(url)) != "article":
        return kind
    return "obituary" if _OBITUARY_TITLE.match(title) else kind_of_labels(labels)


def kind_of_labels(labels: Iterable[str]) -> str:
    """News about advertising is tagged "ads", so that word counts only in an address."""
    names = (label.lower().replace(" ", "-") for label in labels)
    kind = _kind_of_names(name for name in names if name not in ("ad", "ads"))
    return "article" if kind in _MEDIA else kind


def kind_of_page(page: Document, sections: list[str], *, signed: bool) -> str:
    metadata, start = page.metadata, page.headline.start
    if (kind := kind_of_story(page.url, page.headline.text, sections + metadata.texts("author"))) != "article":
        return kind
    beside = page.layout.lines[max(start - 2, 0) : start + 4] if page.headline.line else []
    if metadata.has_type("advertisercontentarticle") or any(_is_sponsors(x) for x in beside if x.index != start):
        return "sponsored"
    is_written = signed or bool(metadata.stories)  # as a review is, which declares the product too
    og_type = metadata.tag("og:type").lower()
    is_product = metadata.has_type("product", "vehicle", "car") or og_type.startswith("product")
    is_offer = metadata.has_type("jobposting", "realestatelisting") or (is_product and not is_written)
    has_seller = any(_TO_SELLER.fullmatch(line.text) for line in page.layout.lines[start : start + 30])
    if (is_offer or has_seller) and not (signed and metadata.stories):
        return "classified"
    return next((kind for kind in _MEDIA if _is_media(page, kind, is_written)), "article")


def _is_media(page: Document, kind: str, is_written: bool) -> bool:
    """Many stories have a player or a slideshow too, so the more signs a page has, the more text it may have."""
    metadata, title = page.metadata, page.headline.text
    things = [thing for thing in metadata.things if not set(types_of(thing)).isdisjoint(_MEDIA_TYPES[kind])]
    is_typed = kind in f"{metadata.tag('og:type')} {metadata.tag('twitter:card')}".lower()
    is_declared = is_typed or page.has_template(kind) or bool(things and not metadata.stories)
    is_named = bool((named := _MEDIA_TITLE.search(title.lower())) and named[kind])
    if is_declared and not is_written and all(resembles(str(thing.get("name")), title) for thing in things[:1]):
        return True
    if kind == "gallery" and (is_declared or is_named or not is_written):  # its text may be all captions
        slides = sum(any(_SLIDE.search(box.names) for box in islice(x.box.lineage(), 3)) for x in page.body[:20])
        if slides > max(0.7 * len(page.body[:20]), 5) or (is_declared and not metadata.stories):
            return True
    if len(page.text) >= _MOST_TEXT[-1] or (declares_paywall(metadata) and not is_declared):
        return False
    shown = bool(things or _shows(page, kind)) * (2 if kind == "gallery" and not is_written else 1)
    signs = 2 * is_declared + 2 * (is_typed and not metadata.stories) + is_named + shown
    return len(page.text) < _MOST_TEXT[min(signs, 4)]


def _shows(page: Document, kind: str) -> bool:
    """Does it have a player or a row of pictures of its own? A script may be left to draw them."""
    (selector, count), lines = _ELEMENTS[kind], page.layout.lines[page.headline.start : page.headline.start + 15]
    player = page.metadata.tag("og:video", "og:video:url", "twitter:player")
    if player if kind == "video" else any(_FIRST_SLIDE.fullmatch(line.text) for line in lines):
        return True
    return len(list(islice(filter(page.is_own, page.story_element.css(selector)[:30]), count))) == count


def _kind_of_names(names: Iterable[str]) -> str:
    kinds = [match.lastgroup for name in names if (match := _SECTION.fullmatch(name.replace("_", "-")))]
    return min(kinds, key=_MEDIA.__contains__, default=None) or "article"


def _is_sponsors(line: Line) -> bool:
    """Is it a sponsor's label, and not the one on an advertisement's slot or in a menu?"""
    if line.box.tag == "li" or not _SPONSOR_LABEL.fullmatch(line.text):
        return False
    return not any(re.search(r"\bad(?:s|vert\w*)?\b|dfp", box.names) for box in islice(line.box.lineage(), 2))
