"""Makes an Article of a page, or of a feed's or a sitemap's entry."""

import re
from datetime import UTC, datetime, tzinfo
from urllib.parse import urlsplit

from newsfinder import clock
from newsfinder.extract.authors import find_authors, split_names
from newsfinder.extract.body import as_text, fragment_body
from newsfinder.extract.boilerplate import is_paywall_notice
from newsfinder.extract.headline import without_site_name
from newsfinder.extract.kinds import kind_of_story
from newsfinder.extract.language import language_of
from newsfinder.extract.page import Page
from newsfinder.extract.page_dates import find_modified, find_published
from newsfinder.extract.paywall import ends_cut
from newsfinder.extract.syndication import is_syndicated
from newsfinder.extract.text import plain
from newsfinder.heuristics.page import Context, looks_like_article
from newsfinder.heuristics.url_rank import rank_url
from newsfinder.items import Article, Link
from newsfinder.urls import clean_url, host_key, same_domain

_WRITTEN_KINDS = ("article", "obituary", "sponsored")
_SUMMARY_CHARS = 400
_WHOLE_STORY_CHARS = 500  # a feed's text that is shorter may be an excerpt with no mark on it
_FEED_FOOTER = re.compile(
    r" ?The post .{1,300} appeared first on .{1,100}$|(?<=[.…\]]) (?:Read [Mm]ore|Continue [Rr]eading)\b[^.]{0,150}$"
)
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
    page: Page, *, zone: tzinfo = UTC, site_name: str | None = None, now: datetime | None = None
) -> Article:
    """`zone` is for dates that name none. With `now`, a date in the future counts as a placeholder."""
    metadata, text = page.metadata, page.text
    site_names = [*page.site_names, *filter(None, [site_name])]
    title = without_site_name(page.headline.text, site_names)
    published = find_published(page, zone, now)
    paywalled, partial = page.paywall
    if not paywalled and len(text) < _WHOLE_STORY_CHARS and len(declared := _declared_text(page)) > 2 * len(text):
        text, partial = declared, ends_cut(declared)
    url, elsewhere = _addresses(page)
    image = metadata.tag("og:image", "og:image:url", "twitter:image", "twitter:image:src") or metadata.text(
        "image", "url"
    )
    description = metadata.tag("og:description", "description", "twitter:description") or metadata.text("description")
    return Article(
        url=url,
        title=title or None,
        summary=description or _lead(text),
        text=text or None,
        authors=find_authors(page, site_names),
        image=clean_url(image, page.url) if image else None,
        language=language_of(text or title, page.declared_language),
        published=published.moment if published else None,
        modified=find_modified(page, zone),
        date_source=published.source if published else None,
        date_precision=_precision(published.day_only) if published else None,
        kind=page.kind,
        paywalled=paywalled,
        partial=partial,
        syndicated=is_syndicated(url, (line for lines in page.bylines for line in lines), text, site_names, elsewhere),
        categories=_categories(page),
        page_title=metadata.title or None,
    )


def from_feed(link: Link, *, site_name: str | None = None, source: str = "feed") -> Article:
    """The story as its entry gives it. `source` is what `date_source` will say."""
    url = clean_url(link.url) or link.url
    site_names = [host_key(url), *filter(None, [site_name])]
    title = without_site_name(plain(link.title or ""), site_names)
    text, ending, paragraphs = _entry_text(link.content or "", url)
    paywalled = any(map(is_paywall_notice, ending))
    cut = paywalled or ends_cut(text) or any(map(_READ_ON.search, ending))
    summary = _FEED_FOOTER.sub("", link.summary or "")
    # A description is meant to be an excerpt, so it must be far longer than a body to pass for the story.
    enough = _WHOLE_STORY_CHARS * (3 if len(summary) > 0.9 * len(text) else 1)
    lead = text or summary
    published = None if link.only_modified else link.published
    return Article(
        url=url,
        title=title or None,
        summary=_lead(summary or text),
        text=text or None,
        authors=split_names(link.authors, site_names),
        image=link.image,
        language=language_of(f"{title} {lead}", link.language),
        published=published,
        modified=link.modified,
        date_source=source if published else None,
        date_precision=_precision(link.day_only) if published else None,
        kind=kind_of_story(url, title, link.categories + link.authors),
        paywalled=paywalled,
        partial=cut or paragraphs < 2 or len(text) < enough,
        syndicated=is_syndicated(url, link.authors, lead, site_names),
        latitude=link.latitude,
        longitude=link.longitude,
        categories=list(link.categories),
        feed_title=link.title,
    )


def _entry_text(content: str, url: str) -> tuple[str, list[str], int]:
    """The cleaned text of an entry, its last lines before cleaning, and how many paragraphs it has."""
    if "<" not in content:
        content = re.sub(r"\n[ \t\r]*\n", "<p>", content)
    try:
        layout = Page(content, url).layout
    except ValueError:  # past a limit; the entry is still good as a headline
        return "", [], 0
    body = fragment_body(layout)
    last = layout.lines[body[-1].index :] if body else layout.lines
    return _FEED_FOOTER.sub("", as_text(body)), [line.text[-200:] for line in last[:3]], len(body)


def _declared_text(page: Page) -> str:
    """JSON-LD's copy of the story. It is less clean than the page's, but all there is where a script draws that."""
    bodies = (body for body in page.metadata.values("articleBody") if isinstance(body, str))
    return _entry_text(next(bodies, ""), page.url)[0]


def _addresses(page: Page) -> tuple[str, str]:
    """The story's address, and its canonical one where that is on another site."""
    own = clean_url(page.url) or page.url
    declared = page.metadata.canonical or page.metadata.tag("og:url")
    canonical = clean_url(declared, page.url) if declared and declared != own else None
    if not canonical or canonical == own or rank_url(canonical) < 0.5:
        return own, ""
    if host_key(canonical) != host_key(own):
        same_site = same_domain(canonical, own)
        moved = urlsplit(canonical).path == urlsplit(own).path
        return own, "" if same_site or moved else canonical
    # Some sites give every "story.php?id=" page the same canonical address, without its query.
    if urlsplit(canonical).path == urlsplit(own).path and re.search(r"id=\d", own) and "?" not in canonical:
        return own, ""
    return canonical, ""


def _categories(page: Page) -> list[str]:
    metadata = page.metadata
    lists = [*metadata.texts("articleSection"), *metadata.texts("keywords"), metadata.tag("news_keywords")]
    lists += [*metadata.tags.get("article:section", []), *metadata.tags.get("article:tag", [])]
    names = (name.strip() for names in lists for name in names.split(","))
    return list({name.casefold(): name for name in names if name}.values())


def _lead(text: str) -> str | None:
    paragraphs = text[: 5 * _SUMMARY_CHARS].split("\n\n")
    lead = next((paragraph for paragraph in paragraphs if len(paragraph) > 60), paragraphs[0])
    return (lead if len(lead) <= _SUMMARY_CHARS else lead[:_SUMMARY_CHARS].rsplit(" ", 1)[0] + "…") or None


def _precision(day_only: bool) -> str:
    return "day" if day_only else "time"
