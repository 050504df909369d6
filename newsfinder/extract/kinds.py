"""Tells news from obituaries, sponsored posts, classifieds, notices, e-editions, and video or picture pages."""

import re
from collections.abc import Iterable
from itertools import islice
from urllib.parse import urlsplit

from newsfinder.extract.document import Document
from newsfinder.extract.headline import resembles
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
_VIDEO_TITLE = re.compile(r"^(?:v[ií]deo|watch(?: live)?|replay|livestream) ?[:|]|[(\[|] ?video[)\]]?$", re.IGNORECASE)
_GALLERY_TITLE = re.compile(
    r"^(?:(?:in )?(?:photos|pictures)|(?:photo )?gallery|slideshow|fotos) ?[:|]|[(\[|] ?(?:photos|gallery)[)\]]?$"
    r"|\bin (?:photos|pictures)$",
    re.IGNORECASE,
)
_FIRST_SLIDE = re.compile(r"(?:(?:image|photo|slide) )?1 ?(?:of|/) ?(\d{1,3})", re.IGNORECASE)
_PLAYERS = "video, iframe[src*=youtu], iframe[src*=vimeo], iframe[src*=player], iframe[src*=video]"
_PICTURES = "img:is(figure *, [class*=gallery] *, [class*=slideshow] *)"
_SLIDE = re.compile(r"caption|gallery|slide(?!r)", re.IGNORECASE)
_DESCRIPTION_CHARS = 1500  # the most text of a page that calls itself a video and nothing else
_CAPTION_CHARS = 600  # more text than this beside a player or a slideshow is a story
_BLURB_CHARS = 250  # the same, where the page does not call itself a video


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
    if _OBITUARY_TITLE.match(title):
        return "obituary"
    return kind_of_labels(labels)


def kind_of_labels(labels: Iterable[str]) -> str:
    """News about advertising is tagged "ads", so that word counts only in an address."""
    names = (label.lower().replace(" ", "-") for label in labels)
    kind = _kind_of_names(name for name in names if name not in ("ad", "ads"))
    return "article" if kind in _MEDIA else kind


def kind_of_page(page: Document, sections: list[str], *, signed: bool) -> str:
    metadata = page.metadata
    kind = kind_of_story(page.url, page.headline.text, sections + metadata.texts("author"))
    if kind != "article":
        return kind
    if metadata.has_type("advertisercontentarticle") or _labelled_sponsored(page):
        return "sponsored"
    if _is_offer(page, signed):
        return "classified"
    is_written = signed or bool(metadata.stories)
    return "video" if _is_video(page, is_written) else "gallery" if _is_gallery(page, is_written) else kind


def _is_video(page: Document, is_written: bool) -> bool:
    """Many stories have a player too, so the more a page says that it is a video, the more text it may have."""
    metadata, length, title = page.metadata, len(page.text), page.headline.text
    names = [str(thing.get("name")) for thing in metadata.things if "videoobject" in types_of(thing)]
    is_typed = metadata.tag("og:type").lower().startswith("video")
    is_declared = is_typed or page.has_template("video") or (bool(names) and not metadata.stories)
    if is_declared and length < (_DESCRIPTION_CHARS if is_typed and not metadata.stories else _CAPTION_CHARS):
        return True
    if is_declared and not is_written and all(resembles(name, title) for name in names[:1]):
        return True
    is_named = bool(_VIDEO_TITLE.search(title))
    if length >= _CAPTION_CHARS or declares_paywall(metadata):
        return False
    plays = bool(names or metadata.tag("og:video", "og:video:url", "twitter:player") or _has_own(page, _PLAYERS))
    return is_named or plays if length < _BLURB_CHARS else is_named and plays


def _is_gallery(page: Document, is_written: bool) -> bool:
    metadata, length = page.metadata, len(page.text)
    is_typed = "gallery" in f"{metadata.tag('og:type')} {metadata.tag('twitter:card')}".lower()
    if is_typed or metadata.has_type("imagegallery", "mediagallery") or page.has_template("gallery"):
        return length < _CAPTION_CHARS or not (metadata.stories or page.has_template("story"))
    is_named = bool(_GALLERY_TITLE.search(page.headline.text))
    if length < _CAPTION_CHARS:
        lines = page.layout.lines[page.headline.start : page.headline.start + 15]
        counted = [int(found[1]) for line in lines if (found := _FIRST_SLIDE.fullmatch(line.text))]  # of a script's
        is_bare = length < _BLURB_CHARS
        needed = 8 if not is_named else 0 if is_bare else 3
        may_be = is_named or is_bare or not is_written
        return may_be and (max(counted, default=0) >= needed or _has_own(page, _PICTURES, needed))
    if is_written and not is_named:
        return False
    slides = [line for line in page.body if any(_SLIDE.search(box.names) for box in islice(line.box.lineage(), 3))]
    return len(slides) > max(0.7 * len(page.body), 5)


def _has_own(page: Document, selector: str, count: int = 1) -> bool:
    nodes = page.story_element.css(selector)[:30]
    return len(nodes) >= count and len(list(islice(filter(page.is_own, nodes), count))) == count


def _kind_of_names(names: Iterable[str]) -> str:
    kinds = [match.lastgroup for name in names if (match := _SECTION.fullmatch(name.replace("_", "-")))]
    return min(kinds, key=_MEDIA.__contains__, default=None) or "article"


def _is_offer(page: Document, signed: bool) -> bool:
    """Something for sale, or a job. A review declares the product too, but it has a writer."""
    metadata = page.metadata
    if metadata.stories and signed:
        return False
    if metadata.has_type("jobposting", "realestatelisting"):
        return True
    for_sale = metadata.has_type("product", "vehicle", "car") or metadata.tag("og:type").lower().startswith("product")
    if for_sale and not metadata.stories:
        return not signed
    start = page.headline.start
    return any(
        len(line.text) < 30 and _TO_SELLER.fullmatch(line.text) for line in page.layout.lines[start : start + 30]
    )


def _labelled_sponsored(page: Document) -> bool:
    """A label right beside the headline, and not the one on an advertisement's slot."""
    if not (headline := page.headline.line):
        return False
    lines = page.layout.lines[max(headline.index - 2, 0) : headline.index + 4]
    return any(
        _SPONSOR_LABEL.fullmatch(line.text)
        and line is not headline
        and line.box.tag != "li"
        and not any(re.search(r"\bad(?:s|vert\w*)?\b|dfp", box.names) for box in (line.box, line.box.parent) if box)
        for line in lines
    )
