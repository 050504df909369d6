"""When a page says that its story was published and changed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, time, timedelta, timezone, tzinfo
from itertools import islice

from newsfinder.extract.dates import date_in_url, parse_date
from newsfinder.extract.document import Document
from newsfinder.extract.layout import Line
from newsfinder.extract.text import one_line

_PUBLISHED_TAGS = (
    "article:published_time og:article:published_time og:published_time article:published article.published"
    " article:publish_date article:published_date parsely-pub-date datepublished pubdate og:pubdate publishdate"
    " publish-date publish_date published_time published_at published-date publication_date publicationdate"
    " originalpublicationdate dc.date.issued dcterms.issued dcterms.created dc.date.created"
    " cxenseparse:recs:publishtime cxenseparse:publishtime citation_publication_date article_date_original"
    " article.created sailthru.date dc.date dcterms.date date"
).split()
_MODIFIED_TAGS = ("article:modified_time", "og:updated_time", "article.updated", "dcterms.modified", "datemodified")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|ene|abr|ago|dic)[a-z]{0,7}\.?"
_DAY = (
    rf"\b{_MONTH} \d\d?(?:st|nd|rd|th)?,? \d{{4}}"
    rf"|\b\d\d?(?:st|nd|rd|th|\.)? (?:de |of )?{_MONTH},? (?:de )?\d{{4}}"
    r"|\b\d{4}[-/.]\d\d?[-/.]\d\d?|\b\d\d?[-/.]\d\d?[-/.]\d{4}|\b\d\d?/\d\d?/\d\d\b"
)
_HALF = r" ?[ap]\.?m\b\.?"
_CLOCK = rf"\d\d?(?::\d\d(?::\d\d)?(?:{_HALF})?|{_HALF})(?: (?-i:[A-Z]{{1,3}}T|UTC)\b)?"
_DATE = re.compile(
    rf"(?:\b(?P<early>{_CLOCK}),? (?:on )?(?:[a-z]{{3,9}}\.?,? )??)?"
    rf"(?P<day>{_DAY})(?:[ ,|/@·•T–—-]{{0,3}}(?:at )?(?P<late>{_CLOCK}))?",
    re.IGNORECASE,
)
_YEAR = re.compile(r"[\d/]\d\d(?:\d|\b)")  # every date has one, and it is quicker to look for
_CHANGED = re.compile(r"updat|modif|revised|edited|actualiz", re.IGNORECASE)
_POSTED = re.compile(r"publi|posted|created|pubdate|entry-date", re.IGNORECASE)
_NOT_THE_STORYS = re.compile(r"today|current|clock|masthead|weather|caption", re.IGNORECASE)
_IN_SCRIPT = re.compile(r'"datePublished"\s*:\s*"([^"]{8,40})"')
_SLASHED = re.compile(r"^(\d\d?)/(\d\d?)/(?=\d{4})")
# Where 05/10 is in October. Plain "es" is left out: in the United States it is written both ways.
_DAY_FIRST = re.compile(
    r"en[-_](?:gb|au|nz|ie|in|za)|es[-_](?!us)\w+|(?:pt|fr|it|de|nl|id|ru|pl|tr|vi)\b.*", re.IGNORECASE
)
_CLOCK_SLACK = timedelta(days=1)  # sites put the wrong zone on a right time


@dataclass(frozen=True, slots=True)
class Published:
    moment: datetime
    day_only: bool
    source: str


def find_published(page: Document, zone: tzinfo, now: datetime | None) -> Published | None:
    """The first date that can be true. Later ones may add its time of day, or the offset of the place."""
    dates = (found for found in _dates(page, zone) if not now or found.moment <= now + _CLOCK_SLACK)
    best = next(dates, None)
    if best and best.day_only:
        day = best.moment.date()
        best = next((found for found in dates if not found.day_only and found.moment.date() == day), best)
    if best and not best.day_only and not best.moment.utcoffset():
        return _in_local_time(best, dates)
    return best


def shows_date(page: Document) -> bool:
    return any(found.source != "url" for found in islice(_dates(page, UTC), 1))


def has_date(text: str) -> bool:
    return bool(_YEAR.search(text, 0, 200) and _DATE.search(text[:200]))


def _dates(page: Document, zone: tzinfo) -> Iterator[Published]:
    day_first = bool(_DAY_FIRST.fullmatch(page.declared_language))
    for source, text in _published_texts(page):
        if when := parse_date(_SLASHED.sub(r"\1.\2.", text) if day_first and source == "text" else text, zone):
            yield Published(when.moment, when.day_only, source)
    if (span := date_in_url(page.url)) and span[0] == span[1]:
        yield Published(datetime.combine(span[0], time(), zone), True, "url")


def _in_local_time(best: Published, others: Iterator[Published]) -> Published:
    """The same moment by the clock that the page shows its readers, so that an evening story keeps its day."""
    for other in islice(others, 8):
        minutes = (other.moment.replace(tzinfo=UTC) - best.moment) / timedelta(minutes=1)
        hours = round(minutes / 60)
        if not other.day_only and hours and -11 <= hours <= 13 and abs(minutes - 60 * hours) <= 1:
            return replace(best, moment=best.moment.astimezone(timezone(timedelta(hours=hours))))
    return best


def find_modified(page: Document, zone: tzinfo) -> datetime | None:
    texts = [page.metadata.text("dateModified"), page.metadata.tag(*_MODIFIED_TAGS), *_microdata(page, "dateModified")]
    return next((when.moment for text in texts if text and (when := parse_date(text, zone))), None)


def _published_texts(page: Document) -> Iterator[tuple[str, str]]:
    metadata = page.metadata
    yield from (("jsonld", text) for text in metadata.texts("datePublished"))
    yield from (("meta", metadata.tags[name][0]) for name in _PUBLISHED_TAGS if name in metadata.tags)
    yield from (("microdata", text) for text in _microdata(page, "datePublished"))
    yield from (("jsonld", text) for text in metadata.texts("dateCreated") + metadata.texts("uploadDate"))
    if not metadata.stories:  # a block that is not valid JSON may still hold a plain date
        for script in metadata.scripts:
            if len(found := _IN_SCRIPT.findall(script)) == 1:
                yield "jsonld", found[0]
    lines = [line for line in page.around_headline if line is not page.headline.line and _may_be_dateline(line)]
    yield from (("time", text) for line in lines for text in _marked_dates(page, line))
    for node in page.story_element.css("time[datetime]:empty:not(aside *, li *)")[:1]:  # left for a script to fill
        if not _CHANGED.search((node.parent or node).html or ""):
            yield "time", node.attributes["datetime"] or ""
    yield from (("text", text) for line in lines for text in written_dates(page, line))


def _microdata(page: Document, name: str) -> list[str]:
    """The story's own value; teasers for other stories carry theirs too."""
    if not page.metadata.has_microdata_dates:
        return []
    selector = f"[itemprop~={name} i]"
    nodes = page.story_element.css(selector)[:1] or page.tree.css(f"{selector}:not(aside *, li *)")
    values = (
        node.attributes.get("content") or node.attributes.get("datetime") or one_line(node.text()) for node in nodes[:3]
    )
    return list(dict.fromkeys(values)) if len(nodes) <= 2 else []


def _may_be_dateline(line: Line) -> bool:
    names = line.box.names
    is_change = _CHANGED.search(names) and not _POSTED.search(names + line.text)
    return len(line.text) < 200 and not (is_change or _NOT_THE_STORYS.search(names))


def _marked_dates(page: Document, line: Line) -> Iterator[str]:
    for node in line.box.node.css("time[datetime], abbr.published[title]")[:5]:
        shown = one_line(node.text())
        before, found, _ = line.text.partition(shown or "\n")
        if found and not _says_changed(f"{before}{shown} {node.attributes.get('class')}", page, line):
            yield node.attributes.get("datetime") or node.attributes.get("title") or ""


def written_dates(page: Document, line: Line) -> Iterator[str]:
    """The dates that a line spells out, unless they are part of a sentence or follow the word "updated"."""
    for match in _DATE.finditer(line.text) if _YEAR.search(line.text) else ():
        before = line.text[: match.start()]
        is_prose = line.text.endswith(".") or line.text[match.end() :].startswith(". ")
        in_sentence = len(line.text) - len(match[0]) > 25 and is_prose and not _POSTED.search(before)
        if not in_sentence and not _says_changed(before, page, line):
            if clock := match["late"] or match["early"]:
                yield f"{match['day']} {clock}"
            yield match["day"]


def _says_changed(label: str, page: Document, line: Line) -> bool:
    """Is the last word on the matter "updated"? It may stand alone on the line above."""
    above = page.layout.lines[line.index - 1].text if line.index else ""
    label = f"{above} {label}" if len(above) < 16 else label
    changed = max((match.end() for match in _CHANGED.finditer(label)), default=0)
    return bool(changed) and not _POSTED.search(label, changed) and "published updated" not in label
