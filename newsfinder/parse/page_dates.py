"""When a page says that its story was published and changed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, time, timedelta, tzinfo
from typing import TYPE_CHECKING

from newsfinder.parse.dates import date_in_url, parse_date
from newsfinder.parse.layout import Line, tidy

if TYPE_CHECKING:
    from newsfinder.parse.page import Page

_PUBLISHED_TAGS = (
    "article:published_time og:article:published_time og:published_time article:published article.published"
    " article:publish_date article:published_date parsely-pub-date datepublished pubdate og:pubdate publishdate publish-date"
    " publish_date published_time published_at published-date publication_date publicationdate originalpublicationdate"
    " dc.date.issued dcterms.issued dcterms.created dc.date.created cxenseparse:recs:publishtime cxenseparse:publishtime"
    " citation_publication_date article_date_original article.created sailthru.date dc.date dcterms.date date"
).split()
_MODIFIED_TAGS = ("article:modified_time", "og:updated_time", "article.updated", "dcterms.modified", "datemodified")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|ene|abr|ago|dic)[a-z]{0,7}\.?"
_DATE = re.compile(
    r"(?:\b(?P<early>\d\d?:\d\d ?(?:[ap]\.?m\.?)?(?: (?-i:[A-Z]{1,3}T))?),? (?:on )?(?:[a-z]{3,9}\.?,? )??)?"
    rf"(?P<day>\b{_MONTH} \d\d?(?:st|nd|rd|th)?,? \d{{4}}|\b\d\d?(?:st|nd|rd|th|\.)? (?:de |of )?{_MONTH},? (?:de )?\d{{4}}"
    r"|\b\d{4}[-/.]\d\d?[-/.]\d\d?|\b\d\d?[-/.]\d\d?[-/.]\d{4}|\b\d\d?/\d\d?/\d\d\b)"
    r"(?:[ ,|@·•T–—-]{1,3}(?:at )?(?P<late>\d\d?(?::\d\d(?::\d\d)?(?: ?[ap]\.?m\b\.?)?| ?[ap]\.?m\b\.?)(?: (?-i:[A-Z]{1,3}T|UTC)\b)?))?",
    re.IGNORECASE,
)
_CHANGED = re.compile(r"updat|modif|revised|edited|actualiz", re.IGNORECASE)
_POSTED = re.compile(r"publi|posted|created|pubdate|entry-date", re.IGNORECASE)
_TODAY = re.compile(r"today|current|clock|masthead|weather", re.IGNORECASE)
_IN_SCRIPT = re.compile(r'"datePublished"\s*:\s*"([^"]{8,40})"')
_CLOCK_SLACK = timedelta(days=1)  # sites put the wrong zone on a right time


@dataclass(frozen=True, slots=True)
class Published:
    moment: datetime
    day_only: bool
    source: str


def find_published(page: "Page", zone: tzinfo, now: datetime | None) -> Published | None:
    """The first date that can be true; where it names only a day, a later source may add the time on that day."""
    day: Published | None = None
    for source, text in _published_texts(page):
        when = parse_date(text, zone)
        if not when or (now and when.moment > now + _CLOCK_SLACK):
            continue
        found = Published(when.moment, when.day_only, source)
        if not found.day_only and (not day or day.moment.date() == found.moment.date()):
            return found
        day = day or found
    if not day and (span := date_in_url(page.url)) and span[0] == span[1]:
        moment = datetime.combine(span[0], time(), zone)
        return None if now and moment > now + _CLOCK_SLACK else Published(moment, True, "url")
    return day


def find_modified(page: "Page", zone: tzinfo) -> datetime | None:
    texts = [page.metadata.text("dateModified"), page.metadata.tag(*_MODIFIED_TAGS), *_microdata(page, "dateModified")]
    return next((when.moment for text in texts if text and (when := parse_date(text, zone))), None)


def _published_texts(page: "Page") -> Iterator[tuple[str, str]]:
    metadata = page.metadata
    yield from (("jsonld", text) for text in metadata.texts("datePublished"))
    yield from (("meta", metadata.tags[name][0]) for name in _PUBLISHED_TAGS if name in metadata.tags)
    yield from (("microdata", text) for text in _microdata(page, "datePublished"))
    yield from (("jsonld", text) for text in metadata.texts("dateCreated") + metadata.texts("uploadDate"))
    if not metadata.stories:  # a block that is not valid JSON may still hold a plain date
        for script in page.tree.css('script[type*="ld+json" i]'):
            if len(found := _IN_SCRIPT.findall(script.text())) == 1:
                yield "jsonld", found[0]
    for line in page.around_headline:
        if line is not page.headline.line and len(line.text) < 200:
            yield from _shown_dates(page, line)


def _microdata(page: "Page", name: str) -> list[str]:
    """The story's own value; teasers for other stories carry theirs too."""
    selector = f"[itemprop~={name} i]"
    nodes = page.story_element.css(selector)[:1] or page.tree.css(selector)
    values = (
        node.attributes.get("content") or node.attributes.get("datetime") or tidy(node.text()) for node in nodes[:3]
    )
    return list(dict.fromkeys(values)) if len(nodes) <= 2 else []


def _shown_dates(page: "Page", line: Line) -> Iterator[tuple[str, str]]:
    names = line.box.names
    if _TODAY.search(names) or (_CHANGED.search(names) and not _POSTED.search(names + line.text)):
        return
    if line.box.end - line.box.start <= 4:
        for node in line.box.node.css("time[datetime], abbr.published[title]"):
            shown, marks = tidy(node.text()), f"{node.attributes.get('class')} {node.attributes.get('itemprop')}"
            if shown in line.text and not _says_changed(line.text[: line.text.find(shown)] + shown + marks, page, line):
                yield "time", node.attributes.get("datetime") or node.attributes.get("title") or ""
    for match in _DATE.finditer(line.text):
        before = line.text[: match.start()]
        in_sentence = len(line.text) - len(match[0]) > 25 and line.text.endswith(".") and not _POSTED.search(before)
        if not in_sentence and not _says_changed(before, page, line):
            if clock := match["late"] or match["early"]:
                yield "text", f"{match['day']} {clock}"
            yield "text", match["day"]


def _says_changed(label: str, page: "Page", line: Line) -> bool:
    """Is the last word on the matter "updated"? It may stand alone on the line above."""
    above = page.layout.lines[line.index - 1].text if line.index else ""
    label = f"{above} {label}" if len(above) < 16 else label
    changed = max((match.end() for match in _CHANGED.finditer(label)), default=0)
    return bool(changed) and not _POSTED.search(label, changed) and "published updated" not in label
