"""Makes an Article of a page, or of a feed's or a sitemap's entry."""

import re
from dataclasses import replace
from datetime import UTC, datetime, tzinfo
from functools import lru_cache
from urllib.parse import urlsplit

from newsfinder import clock
from newsfinder.extract.authors import find_authors
from newsfinder.extract.blocks import stays_on_site
from newsfinder.extract.body import as_text, fragment_body
from newsfinder.extract.boilerplate import is_paywall_notice
from newsfinder.extract.categories import distinct, find_keywords
from newsfinder.extract.dates import is_placeholder
from newsfinder.extract.headline import without_site_name
from newsfinder.extract.image import find_image
from newsfinder.extract.kinds import kind_of_labels, kind_of_story
from newsfinder.extract.language import language_of
from newsfinder.extract.names import split_names
from newsfinder.extract.page import Page
from newsfinder.extract.page_dates import find_modified, find_published
from newsfinder.extract.paywall import ends_cut
from newsfinder.extract.platforms import pattern_for
from newsfinder.extract.syndication import is_syndicated
from newsfinder.extract.text import lead_of, plain
from newsfinder.heuristics.page import Context, looks_like_article
from newsfinder.heuristics.url_rank import rank_url
from newsfinder.items import Article, Link
from newsfinder.urls import clean_url, host_key, same_domain

_WRITTEN_KINDS = ("article", "obituary", "sponsored")
_WHOLE_STORY_CHARS = 500  # a feed's text that is shorter may be an excerpt with no mark on it
_FEED_FOOTER = re.compile(
    r" ?The post .{1,300} appeared first on .{1,100}$|(?<=[.…\]]) (?:Read [Mm]ore|Continue [Rr]eading)\b[^.]{0,150}$"
)
_PROTECTED = pattern_for("protected")
_PASSWORD_FIELD = re.compile(r"<input\b[^<>]*\btype=.?password", re.IGNORECASE)
_READ_ON = re.compile(
    r"\b(?:read (?:more|on|the (?:full|rest|whole|entire))|continue reading|keep reading|full (?:story|article)"
    r"|leer más|seguir leyendo)\b.{0,150}$",
    re.IGNORECASE,
)


def extract(html: bytes | str, url: str) -> Article:
    """The story on a page. `is_article` says whether there is one; the other fields are filled either way.

    A date that names no zone is read as UTC. Raises ValueError for a page past the limits on size and nesting.
    """
    page = Page(html, url)
    article = read_article(page, now=clock.now())
    article.is_article = article.kind in _WRITTEN_KINDS and looks_like_article(page, Context(url))
    return article


def read_article(
    page: Page,
    *,
    zone: tzinfo = UTC,
    site_name: str | None = None,
    now: datetime | None = None,
    link: Link | None = None,
) -> Article:
    """`zone` is for dates that name none. With `now`, a date in the future counts as a placeholder.

    `link` is the entry that listed the page, whose summary points to the text and whose categories are the story's too.
    """
    page.listed_summary = (link and link.summary) or ""
    metadata, text = page.metadata, page.text
    site_names = [*page.site_names, *filter(None, [site_name])]
    title = without_site_name(page.headline.text, site_names)
    published = find_published(page, zone, now)
    paywalled, partial = page.paywall
    is_open = not (paywalled or page.is_protected)
    if is_open and len(text) < _WHOLE_STORY_CHARS and len(declared := _declared_text(page)) > 2 * len(text):
        text, partial = declared, ends_cut(declared)
    url, elsewhere = _addresses(page)
    listed_under = link.categories if link else []
    return Article(
        url=url,
        title=title or None,
        summary=None if page.is_protected else metadata.description or lead_of(text),
        text=text or None,
        authors=find_authors(page.bylines, site_names),
        image=find_image(page),
        language=language_of(text or title, page.declared_language),
        published=published.moment if published else None,
        modified=find_modified(page, zone),
        date_source=published.source if published else None,
        date_precision=_precision(published.day_only) if published else None,
        kind=kind_of_labels(listed_under) if page.kind == "article" else page.kind,
        paywalled=paywalled,
        partial=partial or page.is_cut_off or bool(page.next_page),
        syndicated=is_syndicated(url, (line for lines in page.bylines for line in lines), text, site_names, elsewhere),
        categories=distinct([*listed_under, *page.sections, *find_keywords(page)]),
        page_title=metadata.title or None,
    )


def join_pages(pages: list[Article]) -> Article:
    """The story that runs over these pages. What a later page repeats, such as a lead, is left out."""
    paragraphs: list[str] = []
    for page in pages:
        earlier = set(paragraphs)
        paragraphs += [paragraph for paragraph in (page.text or "").split("\n\n") if paragraph not in earlier]
    return replace(
        pages[0],
        text="\n\n".join(filter(None, paragraphs)) or None,
        paywalled=any(page.paywalled for page in pages),
        partial=pages[-1].partial or not all(page.text for page in pages[1:]),
    )


def is_protected_entry(link: Link) -> bool:
    """Does the entry hold a password prompt in place of its story?"""
    return bool(_PROTECTED.match(link.summary or "") or _PASSWORD_FIELD.search(link.content or ""))


def from_feed(link: Link, *, site_name: str | None = None, source: str = "feed", whole: bool = False) -> Article:
    """The story as its entry gives it. `source` is what `date_source` will say.

    `whole` says that the source gives whole stories, as a publisher's API does, so that a short one is no excerpt.
    """
    if is_protected_entry(link):
        link = replace(link, content=None, summary=None)
    url = clean_url(link.url) or link.url
    site_names = [host_key(url), *filter(None, [site_name])]
    title = without_site_name(plain(link.title or ""), site_names)
    text, paywalled, partial = _entry_body(link, whole=whole)
    summary = _FEED_FOOTER.sub("", link.summary or "")
    lead = text or summary
    published = None if link.only_modified or is_placeholder(link.published) else link.published
    return Article(
        url=url,
        title=title or None,
        summary=lead_of(summary or text),
        text=text or None,
        authors=split_names(link.authors, site_names),
        image=link.image,
        language=language_of(f"{title} {lead}", link.language),
        published=published,
        modified=None if is_placeholder(link.modified) else link.modified,
        date_source=source if published else None,
        date_precision=_precision(link.day_only) if published else None,
        kind=kind_of_story(url, title, link.categories + link.authors),
        paywalled=paywalled,
        partial=partial,
        syndicated=is_syndicated(url, link.authors, lead, site_names),
        latitude=link.latitude,
        longitude=link.longitude,
        categories=distinct(link.categories),
        feed_title=link.title,
    )


def holds_whole_story(link: Link, *, whole: bool = False) -> bool:
    """Would `from_feed` give a text that is not partial?"""
    return not is_protected_entry(link) and not _entry_body(link, whole=whole)[2]


def _entry_body(link: Link, *, whole: bool) -> tuple[str, bool, bool]:
    """The entry's text, whether it ends at a paywall, and whether it is partial."""
    if not link.content:
        return "", False, True
    text, ending, paragraphs = _entry_text(link.content, clean_url(link.url) or link.url)
    paywalled = any(map(is_paywall_notice, ending))
    cut = ends_cut(text) or any(map(_READ_ON.search, ending))
    # A description is meant to be an excerpt, so it must be far longer than a body to pass for the story.
    enough = _WHOLE_STORY_CHARS * (3 if len(_FEED_FOOTER.sub("", link.summary or "")) > 0.9 * len(text) else 1)
    return text, paywalled, paywalled or not text or (not whole and (cut or paragraphs < 2 or len(text) < enough))


@lru_cache(maxsize=64)  # a crawl reads an entry to see whether it is whole, and then again for its story
def _entry_text(content: str, url: str) -> tuple[str, tuple[str, ...], int]:
    """The cleaned text of an entry, its last lines before cleaning, and how many paragraphs it has."""
    if "<" not in content:
        content = re.sub(r"\n[ \t\r]*\n", "<p>", content)
    try:
        layout = Page(content, url).layout
    except ValueError:  # past a limit; the entry is still good as a headline
        return "", (), 0
    body = fragment_body(layout, url)
    last = layout.lines[body[-1].index :] if body else layout.lines
    return _FEED_FOOTER.sub("", as_text(body)), tuple(line.text[-200:] for line in last[:3]), len(body)


def _declared_text(page: Page) -> str:
    """JSON-LD's copy of the story. It is less clean than the page's, but all there is where a script draws that."""
    return _entry_text(page.metadata.article_body, page.url)[0] if page.metadata.article_body else ""


def _addresses(page: Page) -> tuple[str, str]:
    """The story's address, and its canonical one where that is on another site."""
    own = clean_url(page.url) or page.url
    declared = page.metadata.canonical or page.metadata.tag("og:url")
    canonical = clean_url(declared, page.url) if declared and declared != own else None
    if not canonical or canonical == own or rank_url(canonical) < 0.5:
        return own, ""
    if host_key(canonical) != host_key(own):
        moved = urlsplit(canonical).path == urlsplit(own).path
        return own, "" if moved or stays_on_site(canonical, own) or same_domain(canonical, own) else canonical
    # Some sites give every "story.php?id=" page the same canonical address, without its query.
    if urlsplit(canonical).path == urlsplit(own).path and re.search(r"id=\d", own) and "?" not in canonical:
        return own, ""
    return canonical, ""


def _precision(day_only: bool) -> str:
    return "day" if day_only else "time"
