"""One record from two readings of a story."""

from dataclasses import replace
from datetime import datetime, timedelta
from difflib import SequenceMatcher

from newsfinder.items import Article
from newsfinder.newsroom.rules.words import words

_LATEST = ("title", "summary", "authors", "image", "language", "categories")
_INCIDENTAL = ("fetched", "page_title", "feed_title", "html_path")
_WITH_THE_TEXT = ("text", "partial", "paywalled", "syndicated", "kind", "text_from_api")
_CLOCK_ERROR = timedelta(minutes=10)
_FURTHEST_BACK = timedelta(days=1)
_DATE = ("published", "date_source", "date_precision")
_SAME_PARAGRAPH = 0.75  # the share of its words that a corrected paragraph keeps
_COMPARED_PARAGRAPHS = 40


def merge(stored: Article, new: Article, now: datetime, *, new_address: bool = False) -> Article:
    """The reading that shows more of the story wins, or else the later one. The other only fills gaps.

    A link in a feed is often not the story's own address, so a poorer reading moves it only to a `new_address`.
    """
    older = bool(new.fetched and stored.fetched and new.fetched < stored.fetched)
    last_change = stored.modified or stored.fetched
    retitled = not older and new.title and new.modified and last_change and new.modified > last_change
    repeats_page = (_source(stored), _source(new)) == ("page", "feed") and not (retitled or _rewords(stored, new))
    loses = _shows_less(new, stored) or ((older or repeats_page) and not _shows_less(stored, new))
    taken = [name for name in _LATEST if getattr(new, name) and not (loses and getattr(stored, name))]
    taken += [name for name in _INCIDENTAL if getattr(new, name) and not (older and getattr(stored, name))]
    if retitled:
        taken.append("title")
    if not older and (not loses or new_address or retitled):
        taken.append("url")
    is_teaser = new.paywalled or bool(new.partial and new.text and _source(new) == "page")
    withdrawn = is_teaser and stored.text_from_api  # the interface gave more than the public may read
    withheld = stored.paywalled and not stored.text_from_api and new.text_from_api
    if withdrawn or not (loses or withheld):
        taken += _WITH_THE_TEXT
    if new.published and (stored.published is None or _dates_better(stored, new, loses)):
        taken += _DATE
    merged = replace(stored, **{name: getattr(new, name) for name in taken})
    if withdrawn:
        merged.summary = new.summary
    elif withheld:
        merged.summary = stored.summary
    if new.latitude is not None and not new.place:  # with a name, it is the place that the story was given here
        merged.latitude, merged.longitude = new.latitude, new.longitude
    if new.kind != merged.kind and "categories" in taken and merged.kind == "article":
        merged.kind = new.kind
    elif stored.categories and not new.categories and new.kind == "article":
        merged.kind = stored.kind  # it may have come from the categories, which this reading does not show

    if new.modified and (not stored.modified or (new.modified > stored.modified and (retitled or not loses))):
        merged.modified = new.modified
    elif _corrects(merged, stored, _source(new)):
        merged.modified = new.fetched or now
    return merged


def differs(stored: Article, merged: Article) -> bool:
    """In more than when and how it was fetched."""
    names = ("url", "modified", *_LATEST, *_WITH_THE_TEXT, *_DATE)
    return any(getattr(stored, name) != getattr(merged, name) for name in names if name != "text_from_api")


def listed(date: datetime, seen: datetime) -> datetime:
    """The time that orders a story in lists.

    A date in the future is wrong by at least that much, so the story goes as far back, up to a day, and heads no list.
    """
    return min(date, seen) if date <= seen + _CLOCK_ERROR else seen - min(date - seen, _FURTHEST_BACK)


def _wholeness(article: Article) -> int:
    return 0 if not article.text else 1 if article.partial else 2


def _shows_less(one: Article, other: Article) -> bool:
    if _wholeness(one) == _wholeness(other) == 1:  # two cuts of one text
        return one.text != other.text and (other.text or "").startswith((one.text or "").rstrip(".… []"))
    return _wholeness(one) < _wholeness(other)


def _dates_better(stored: Article, new: Article, loses: bool) -> bool:
    if stored.date_precision == new.date_precision:
        return not loses
    return new.date_precision != "day"


def _source(article: Article) -> str | None:
    """What its words were read from. An imported line may not say."""
    return "api" if article.text_from_api else "page" if article.page_title else "feed" if article.feed_title else None


def _rewords(one: Article, other: Article) -> bool:
    """Whether a paragraph of one whole text stands in the other with some words changed.

    A story's page and its feed often differ in headline, captions, footers and punctuation, but not in that.
    """
    if min(_wholeness(one), _wholeness(other)) < 2:
        return False
    old, new = ([words(paragraph) for paragraph in (each.text or "").split("\n\n")] for each in (one, other))
    gone = [paragraph for paragraph in old if paragraph not in new][:_COMPARED_PARAGRAPHS]
    come = [paragraph for paragraph in new if paragraph not in old][:_COMPARED_PARAGRAPHS]
    return any(_is_reworded(before, after) for before in gone for after in come)


def _is_reworded(before: list[str], after: list[str]) -> bool:
    matcher = SequenceMatcher(None, before, after)
    if matcher.quick_ratio() < _SAME_PARAGRAPH or matcher.ratio() < _SAME_PARAGRAPH:
        return False
    return any(  # words added at either end are a dateline or a link, and a drop cap splits a word
        "".join(before[start:end]) != "".join(after[new_start:new_end])
        for change, start, end, new_start, new_end in matcher.get_opcodes()
        if change == "replace" or ((start, new_start) != (0, 0) and (end, new_end) != (len(before), len(after)))
    )


def _corrects(merged: Article, stored: Article, source: str | None) -> bool:
    """The publisher has changed its words. A text that is only completed, or read from elsewhere, is no correction."""
    if _wholeness(merged) != _wholeness(stored):
        return False
    if source and source != (_source(stored) or source):
        return _rewords(stored, merged)
    names = ("title",) if stored.partial else ("title", "text")
    pairs = ((getattr(stored, name), getattr(merged, name)) for name in names)
    return any(old and old.split() != new.split() for old, new in pairs)
