"""The names of tags, publishers and feeds in the site's addresses."""

import re
from collections.abc import Callable
from itertools import chain, count

from newsfinder.newsroom.rules.words import unaccented

SLUG_CHARS = 80
# The site's own routes.
_ROUTES = (
    "- accepted archive autotag feed feeds geotagged json justin newsitem opml publishers rss search tags watchlist"
)
RESERVED = frozenset(_ROUTES.split())


def is_reserved(slug: str) -> bool:
    return slug in RESERVED or bool(re.fullmatch(r"\d{4}-(?:jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)", slug))


def slugify(name: str) -> str:
    """Lower case, with hyphens for spaces, and without bracketed text or punctuation. May be empty."""
    text = unaccented(re.sub(r"\(.*?\)|\[.*?\]", " ", name)).lower()
    return "-".join(re.sub(r"[^\w\s/-]", "", text).translate(str.maketrans("-_/", "   ")).split())[:SLUG_CHARS].strip(
        "-"
    )


def free_slug(name: str, qualifier: str | None, taken: Callable[[str], bool]) -> str:
    """The slug of `name`; if that is taken, with `qualifier` after it, and failing that with a number."""
    base = slugify(name) or slugify(qualifier or "") or "untitled"
    qualified = slugify(f"{base} {qualifier or ''}")
    options = chain((base, qualified), (f"{base}-{number}" for number in count(2)))
    return next(slug for slug in options if not is_reserved(slug) and not taken(slug))
