"""One record from two readings of a story."""

from dataclasses import replace

from newsfinder.items import Article

_LATEST = ("url", "title", "summary", "authors", "image", "language", "modified", "categories")
_INCIDENTAL = ("fetched", "page_title", "feed_title", "html_path")
_WITH_THE_TEXT = ("text", "partial", "paywalled", "syndicated", "kind")
_DATE = ("published", "date_source", "date_precision")


def _wholeness(article: Article) -> int:
    return 0 if not article.text else 1 if article.partial else 2


def merge(stored: Article, new: Article) -> Article:
    """The later reading wins, unless it shows less of the story: then it only fills gaps and edits the headline."""
    poorer = _wholeness(new) < _wholeness(stored)
    taken = [name for name in _LATEST if getattr(new, name) and not (poorer and getattr(stored, name))]
    taken += [name for name in _INCIDENTAL if getattr(new, name)]
    if poorer and new.title and new.modified and new.modified > (stored.modified or stored.fetched or new.modified):
        taken += ["title", "modified"]
    if not poorer:
        taken += _WITH_THE_TEXT
    if new.published and (stored.published is None or _dates_better(stored, new, poorer)):
        taken += _DATE
    return replace(stored, **{name: getattr(new, name) for name in taken})


def _dates_better(stored: Article, new: Article, poorer: bool) -> bool:
    if stored.date_precision == new.date_precision:
        return not poorer
    return new.date_precision != "day"


def differs(stored: Article, merged: Article) -> bool:
    """In more than when and how it was fetched."""
    return any(getattr(stored, name) != getattr(merged, name) for name in (*_LATEST, *_WITH_THE_TEXT, *_DATE))
