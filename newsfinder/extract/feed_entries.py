"""A feed's item as the feed words it, whatever the format, and its cleaning into a Link."""

import re
from dataclasses import dataclass
from datetime import tzinfo
from typing import cast

from newsfinder import limits
from newsfinder.extract.dates import When, parse_date
from newsfinder.extract.loose_xml import absolute
from newsfinder.extract.text import language_code, plain
from newsfinder.items import Link

INHERITED_AUTHORS = 10  # a feed's own are repeated for each entry that names none

_PICTURE_FILE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif)(?:$|[?#/])", re.IGNORECASE)
_IMG = re.compile(r"<img\s[^<>]*+>", re.IGNORECASE)
_SRC = re.compile(r"""\s(?:data-)?src\s*=\s*["']?(?!data:)([^"'\s>]+)""", re.IGNORECASE)
_NO_PICTURE = re.compile(
    r"""\b(?:width|height)=["']?\d\d?\b(?!%)|emoji|smilies|gravatar|feedburner|/~[rf]f?/|pixel|beacon|\.gif\b""",
    re.IGNORECASE,
)
_BYLINE_CHARS = 500
_ADDRESS_AND_NAME = re.compile(r"\S+@\S+ ?\((.+)\)")
_NOT_NAME = re.compile(r"\([^()]*\)|<[^<>]*>|(?<!\S)\S*@\S+|https?://\S+|^(?:(?:written|story|posted) )?by\b:?", re.I)
_BETWEEN_NAMES = re.compile(r"[;|]|,(?! ?(?:[JS]r|I{2,3}|Inc|LLC|Ph\.?D|M\.?D)\b)")
_AND = re.compile(r" (?:and|&) ", re.IGNORECASE)
_ROLE = re.compile(r"(?:\w+ ){0,3}(?:writer|reporter|editor|correspondent|columnist|contributor|producer)s?", re.I)
_ACCOUNTS = frozenset({"admin", "administrator", "webmaster", "unknown", "anonymous", "none", "null", "author", "user"})


@dataclass(slots=True, kw_only=True)
class Entry:
    base: str  # what relative addresses start from
    url: str | None
    title: str  # plain text
    published: list[str]  # best first, as are `modified` and `images`
    modified: list[str]
    guid: str
    summary: str  # HTML
    content: str  # HTML
    authors: list[str]
    categories: list[str]
    images: list[str]
    language: str
    point: str = ""  # latitude and longitude

    def link(self, zone: tzinfo) -> Link:
        """Where an entry gives only the time of its last change, that is both `published` and `modified`."""
        modified = _first_date(self.modified, zone)
        stated = _first_date(self.published, zone)
        published = stated or modified
        latitude, longitude = _coordinates(self.point)
        return Link(
            url=cast("str", self.url),  # parse_feed documents the None
            title=self.title or None,
            published=published.moment if published else None,
            modified=modified.moment if modified else None,
            day_only=bool(published and published.day_only),
            guid=self.guid or None,
            summary=plain(self.summary) or None,
            content=self.content or None,
            authors=list(dict.fromkeys(name for byline in self.authors for name in _names(byline))),
            categories=list(dict.fromkeys(filter(None, map(plain, self.categories)))),
            image=self._image(),
            language=language_code(self.language),
            latitude=latitude,
            longitude=longitude,
            only_modified=bool(modified and not stated),
        )

    def _image(self) -> str | None:
        tags = (tag[0] for html in (self.content, self.summary) for tag in _IMG.finditer(html))
        shown = (found[1] for tag in tags if not _NO_PICTURE.search(tag) and (found := _SRC.search(tag)))
        for addresses in (self.images, shown):
            for address in addresses:
                image = None if "<" in address else absolute(address, self.base)
                if image and image.startswith(("http://", "https://")):
                    return image
        return None


def check_count(items: int) -> None:
    if items > limits.FEED_ITEMS:
        raise ValueError(f"more than the limit of {limits.FEED_ITEMS:,} items")


def is_picture(address: str, media_type: str) -> bool:
    return media_type.lower().startswith("image") if media_type else bool(_PICTURE_FILE.search(address))


def _first_date(texts: list[str], zone: tzinfo) -> When | None:
    return next(filter(None, (parse_date(text, zone) for text in texts)), None)


def _coordinates(point: str) -> tuple[float, float] | tuple[None, None]:
    try:
        latitude, longitude = map(float, point.replace(",", " ").split(maxsplit=2)[:2])
    except ValueError:
        return None, None
    is_set = abs(latitude) <= 90 and abs(longitude) <= 180 and (latitude or longitude)
    return (latitude, longitude) if is_set else (None, None)


def _names(byline: str) -> list[str]:
    """The names in a byline, without addresses, job titles or log-in accounts."""
    text = plain(byline[:_BYLINE_CHARS])
    if found := _ADDRESS_AND_NAME.fullmatch(text):
        text = found[1]
    parts = [part.strip() for part in _BETWEEN_NAMES.split(_NOT_NAME.sub("", text))]
    if len(parts) == 2 and "," in text and " " not in "".join(parts) and all(map(str.istitle, parts)):
        parts = [f"{parts[1]} {parts[0]}"]  # "Doe, Jane"
    names = []
    for part in parts:
        people = [person for person in _AND.split(f" {part} ") if person.strip()]
        # "Jane Doe and Ed Roe" are two, and "Town & Country Staff" is one.
        for person in people if all(" " in person.strip() for person in people) else [part]:
            name = " ".join(person.split()).strip("-–—/: ")
            if any(map(str.isalpha, name)) and name.lower() not in _ACCOUNTS and not _ROLE.fullmatch(name):
                names.append(name)
    return names
