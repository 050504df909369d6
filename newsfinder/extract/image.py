"""The picture that goes with a story."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile

from selectolax.lexbor import LexborNode

from newsfinder.extract.document import Document
from newsfinder.extract.markup import ancestors
from newsfinder.extract.platforms import pattern_for
from newsfinder.extract.roles import Role, role_of
from newsfinder.urls import clean_url, url_key

_FEATURED = pattern_for("featured image")
_DECORATION = re.compile(r"avatar|author(?!i)|byline|logo|icon|emoji|spinner", re.IGNORECASE)  # in a class
# A file may be named for its story, so only whole words count there.
_DECORATIVE_FILE = re.compile(r"avatar|(?<![a-z])(?:logo|icon|emoji|spinner|pixel)s?(?![a-z])|\.svg|\.gif", re.I)
_PICTURE_FILE = re.compile(r"\.(?:jpe?g|png|webp|avif)\b", re.IGNORECASE)
_SIZED = re.compile(r"([^\s,]\S*) +(\d{1,5})w")
_NARROWEST = 200  # pixels


def find_image(page: Document) -> str | None:
    """The declared picture, or else the one that the template shows with the headline."""
    metadata = page.metadata
    declared = metadata.tag("og:image", "og:image:url", "twitter:image", "twitter:image:src")
    address = declared or metadata.text("image", "url") or next(filter(None, map(_source, _featured(page))), "")
    return clean_url(address, page.url) if address else None


def _featured(page: Document) -> Iterator[LexborNode]:
    for image in page.tree.css("img[class]"):
        if _FEATURED.search(image.attrs.get("class") or "") and page.is_own(image) and _stays(image, page):
            yield image
    first = page.body[0].box.node.mem_id if page.body else None
    for image in takewhile(lambda node: node.mem_id != first and first, page.story_element.traverse()):
        if image.tag == "img" and page.is_own(image) and _stays(image, page):
            names = [node.attrs.get("class") or "" for node in islice(ancestors(image), 4)]
            width = image.attrs.get("width") or ""
            is_small = width.isdecimal() and len(width) < 4 and int(width) < _NARROWEST
            in_text = any(role_of(name) is Role.BODY for name in names[1:]) and "featured" not in " ".join(names)
            is_decoration = _DECORATION.search(" ".join(names[:3])) or _DECORATIVE_FILE.search(_source(image))
            if not (is_small or in_text or is_decoration):
                yield image


def _stays(image: LexborNode, page: Document) -> bool:
    """A picture that links to another page is that page's."""
    href = next((node.attrs.get("href") for node in islice(ancestors(image), 4) if node.tag == "a"), None)
    target = clean_url(href, page.url) if href and not _PICTURE_FILE.search(href) else None
    return not target or url_key(target) == url_key(page.url)


def _source(image: LexborNode) -> str:
    """The largest size. Where a script loads the picture late, `src` holds a stand-in."""
    get = image.attributes.get
    sizes = _SIZED.findall((get("data-srcset") or get("srcset") or "")[:5000])
    largest = max(sizes, key=lambda size: int(size[1]), default=[""])[0]
    address = largest or get("data-src") or get("data-lazy-src") or get("src") or ""
    return "" if address.startswith("data:") else address
