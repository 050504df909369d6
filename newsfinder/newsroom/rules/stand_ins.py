"""Whether a page is the story that a link promised, or something that a site in trouble serves in its place."""

from collections.abc import Collection
from datetime import timedelta
from urllib.parse import unquote, urlsplit

from newsfinder.items import Article, Link
from newsfinder.newsroom.rules.words import subjects, words
from newsfinder.urls import url_key

_THIN_TEXT, _THIN_PAGE = 400, 300  # characters of the story's text, and of all that the page shows
_COMPARED_CHARS = 5_000
_OPENING_WORDS = 8
_FEWEST_WORDS = 3  # that say what a link leads to


def is_stand_in(page: Article, link: Link, link_text: str, headlines: Collection[str], page_chars: int) -> bool:
    """`headlines` are all those that the link's source lists.

    A feed and a page often word one headline differently, so another headline alone proves nothing.
    """
    heading = subjects(f"{page.title or ''} {page.page_title or ''}")
    is_elsewhere = url_key(page.url) != url_key(link.url)
    is_thin = len(page.text or "") < _THIN_TEXT
    if link.title and page.title and page.title != link.title and page.title in headlines:
        return True
    said = subjects(link.title or link_text)
    if len(said) >= (1 if link.title else _FEWEST_WORDS) and _share(said, heading) >= 0.5:
        return False
    slug = {word for word in subjects(_slug(link.url)) if word.isalpha()}
    promised = [each for each in (said, slug) if len(each) >= _FEWEST_WORDS]
    if not promised:
        return page_chars < _THIN_PAGE and not page.published and not (slug and slug <= heading)
    if any(_share(each, heading) > 2 / 3 for each in promised):
        return False
    text = f"{page.summary or ''} {(page.text or '')[:_COMPARED_CHARS]}"
    shown, opening = heading | subjects(text), words(link.summary or "")[:_OPENING_WORDS]
    if len(opening) == _OPENING_WORDS and " ".join(opening) in " ".join(words(text)):
        return False
    if all(_share(each, shown) < 1 / 3 for each in promised):
        return bool(link.title) or is_thin or is_elsewhere
    if not link.title:
        return False
    apart = page.published and link.published and abs(page.published - link.published) > timedelta(days=1)
    return is_elsewhere and bool(apart or is_thin)


def _share(promised: set[str], shown: set[str]) -> float:
    return len(promised & shown) / len(promised)


def _slug(url: str) -> str:
    return unquote(max(urlsplit(url).path.split("/"), key=lambda part: part.count("-")))
