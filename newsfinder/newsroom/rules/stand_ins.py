"""Whether a page is the story that a link promised, or something that a site in trouble serves in its place."""

from datetime import timedelta
from urllib.parse import unquote, urlsplit

from newsfinder.items import Article, Link
from newsfinder.newsroom.rules.words import subjects, words
from newsfinder.urls import url_key

_THIN_TEXT, _THIN_PAGE = 400, 300  # characters of the story's text, and of all that the page shows
_COMPARED_CHARS = 5_000
_OPENING_WORDS = 8
_FEWEST_WORDS, _HEADLINE_WORDS = 3, 5  # that say what a link leads to; that make a slug a headline, not a section


def has_headline(page: Article, link: Link, link_text: str) -> bool:
    """Does the page's heading say what the link's words or its slug say?"""
    if page.title and page.title in (link.title, link_text):
        return True
    return any(_share(each, _heading(page)) > 2 / 3 for each in _promised(link, link_text))


def is_stand_in(page: Article, link: Link, link_text: str, page_chars: int, *, is_anothers: bool = False) -> bool:
    """`is_anothers`: the page has the headline, the address or the text of another story of the site.

    A feed and a page often word one headline differently, so another headline alone proves nothing.
    """
    heading, slug, promised = _heading(page), _slug(link.url), _promised(link, link_text)
    if not promised:
        return page_chars < _THIN_PAGE and not page.published and not (slug and slug <= heading)
    if has_headline(page, link, link_text):
        return False
    text = f"{page.summary or ''} {(page.text or '')[:_COMPARED_CHARS]}"
    shown, opening = heading | subjects(text), words(link.summary or "")[:_OPENING_WORDS]
    if len(opening) == _OPENING_WORDS and " ".join(opening) in " ".join(words(text)):
        return False
    is_elsewhere, is_thin = url_key(page.url) != url_key(link.url), len(page.text or "") < _THIN_TEXT
    if is_anothers:
        return True
    if all(_share(each, shown) < (1 / 3 if page.published else 1 / 2) for each in promised):
        is_headline = len(slug) >= _HEADLINE_WORDS and page.language == "en"  # else the slug may be a transliteration
        return bool(link.title) or is_thin or is_elsewhere or is_headline
    apart = page.published and link.published and abs(page.published - link.published) > timedelta(days=1)
    return bool(link.title) and is_elsewhere and bool(apart or is_thin)


def _share(promised: set[str], shown: set[str]) -> float:
    return len(promised & shown) / len(promised)


def _heading(page: Article) -> set[str]:
    return subjects(f"{page.title or ''} {page.page_title or ''}")


def _promised(link: Link, link_text: str) -> list[set[str]]:
    said = subjects(link.title or link_text)
    promised = [each for each in (said, _slug(link.url)) if len(each) >= _FEWEST_WORDS]
    return promised or ([said] if link.title and said else [])


def _slug(url: str) -> set[str]:
    longest = unquote(max(urlsplit(url).path.split("/"), key=lambda part: part.count("-")))
    return {word for word in subjects(longest) if word.isalpha()}
