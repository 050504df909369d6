"""Whether two readings from one site are of one story, whatever their addresses say.

A site in trouble may serve one page at every address, and an address may be used again. A corrected story keeps two
of its three marks: its headline, its date and most of its text.
"""

from datetime import timedelta

from newsfinder.items import Article
from newsfinder.newsroom.rules.words import subjects, words

_RUN = 4  # words
_COMPARED_CHARS = 3_000


def is_another_story(one: Article, other: Article) -> bool:
    """False where too little is known to tell."""
    if not (one.text and other.text):
        return _dates_differ(one, other) and _headlines_differ(one, other)
    retitled = words(one.title or "") != words(other.title or "")
    return retitled + _dates_differ(one, other) + _texts_differ(one.text, other.text) >= 2


def is_stored_twice(one: Article, other: Article) -> bool:
    """Sure enough to drop one of them. Many stories are scheduled for the same minute, so the time is not enough."""
    if one.text and other.text and not (one.partial or other.partial):
        return not _texts_differ(one.text, other.text) and not is_another_story(one, other)
    same_time = one.published is not None and one.published == other.published and one.date_precision != "day"
    return same_time and not _headlines_differ(one, other) and not is_another_story(one, other)


def _dates_differ(one: Article, other: Article) -> bool:
    if not (one.published and other.published):
        return False
    by_day = "day" in (one.date_precision, other.date_precision)
    return abs(one.published - other.published) >= (timedelta(days=1) if by_day else timedelta(minutes=1))


def _headlines_differ(one: Article, other: Article) -> bool:
    """In subject: a feed and a page often word one headline differently."""
    return _mostly_apart(subjects(one.title), subjects(other.title))


def _texts_differ(one: str, other: str) -> bool:
    return _mostly_apart(_runs(one), _runs(other))


def _runs(text: str) -> set[str]:
    found = words(text[:_COMPARED_CHARS])
    return {" ".join(found[at : at + _RUN]) for at in range(max(len(found) - _RUN + 1, 1))}


def _mostly_apart(one: set[str], other: set[str]) -> bool:
    return 2 * len(one & other) < min(len(one), len(other))
