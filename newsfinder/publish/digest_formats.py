"""A digest as text, Markdown or HTML. Crawled words stay text in each."""

import re
import sys
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from html import escape
from typing import Any
from urllib.parse import quote
from zoneinfo import ZoneInfo

from newsfinder.items import Article
from newsfinder.newsroom.rules import briefing
from newsfinder.newsroom.rules.announcing import one_line, safe_link
from newsfinder.newsroom.rules.ranking import Headline
from newsfinder.publish.digest import DAY, Digest
from newsfinder.wording import counted

NAMED_STATIONS = 4

_WIDTH = 76
_WHOLE: dict[str, Any] = {"break_on_hyphens": False, "break_long_words": False}
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|~$]|&(?=#?\w+;)|^[#+=-]|(?<=^\d)[.)]|(?<=^\d\d)[.)]|(?<=^\d{4})[.)]")
# Mail programs drop style sheets, so each element carries its own style.
_SANS = "font-family:-apple-system,'Segoe UI',Helvetica,Arial,sans-serif"
_BODY = f"margin:0;padding:16px;background:#ffffff;color:#1c1c1c;{_SANS};font-size:16px;line-height:1.45"
_HEADING = "margin:28px 0 0;padding-bottom:4px;border-bottom:2px solid #1c1c1c;font-size:14px;text-transform:uppercase"
_HEADLINE = "margin:14px 0 2px;font-family:Georgia,serif;line-height:1.25"
_SMALL = "margin:2px 0;font-size:13px;color:#595959"


@dataclass(frozen=True, slots=True)
class _Entry:
    title: str
    link: str
    summary: str
    source: str  # the station and the day
    others: list[tuple[str, str]]  # stations, each with its link
    unnamed: str


def title(digest: Digest) -> str:
    last, first = digest.last_day, digest.start.astimezone(digest.last_day.tzinfo)
    if digest.is_one_day:
        dates = f"{last:%A}, {_date(last)}"
    else:
        dates = f"{_date(first, with_year=first.year != last.year)} to {_date(last)}"
    return f"{one_line(digest.audience.name)}: {dates}"


def _date(day: datetime, *, with_year: bool = True) -> str:
    return f"{day:%B} {day.day}" + (f", {day.year}" if with_year else "")


def _basis(digest: Digest) -> str:
    words = f" {one_line(digest.audience.words)}" if digest.audience.words else ""
    stories, stations = counted(digest.stories, "story", "stories"), counted(digest.stations, "outlet")
    return f"From {stories}{words}, by {stations}."


def _closing(digest: Digest) -> str:
    return f"{counted(digest.left_out, 'more item')} did not fit." if digest.left_out else ""


def _day(article: Article, digest: Digest) -> str:
    if not article.published or (digest.is_one_day and article.published >= digest.start - DAY):
        return ""
    # A bare date is the station's own day, in whatever zone the reader is.
    is_bare = article.date_precision == "day"
    day = article.published if is_bare else article.published.astimezone(ZoneInfo(digest.audience.zone))
    return f"{day:%a, %b} {day.day}"


def _entry(event: Headline, digest: Digest) -> _Entry:
    lead, others = event.article, event.others
    return _Entry(
        one_line(lead.title),
        safe_link(lead.url),
        one_line(briefing.summary(event)),
        " · ".join(filter(None, (one_line(lead.station), _day(lead, digest), "subscribers only" * lead.paywalled))),
        [(one_line(other.station) or "another outlet", safe_link(other.url)) for other in others[:NAMED_STATIONS]],
        f" and {len(others) - NAMED_STATIONS} more" if len(others) > NAMED_STATIONS else "",
    )


def _sections(digest: Digest) -> Iterator[tuple[str, list[_Entry]]]:
    for section in digest.sections:
        yield one_line(section.title), [_entry(event, digest) for event in section.events]


def _credits(entry: _Entry, written: Callable[[str], str], linked: Callable[[str, str], str]) -> str:
    others = ", ".join(linked(*other) for other in entry.others)
    return " · ".join(filter(None, (written(entry.source), others and f"also on {others}{entry.unnamed}")))


def as_text(
    digest: Digest, *, titled: bool = True, written: Callable[[str], str] = str, width: int | None = _WIDTH
) -> str:
    """All but the links goes through `written`. With no `width`, the reader's program breaks the lines."""

    def wrapped(text: str, mark: str = "  ") -> list[str]:
        return textwrap.wrap(written(text), width or sys.maxsize, initial_indent=mark, subsequent_indent="  ", **_WHOLE)

    lines = [*[written(title(digest))] * titled, written(_basis(digest))]
    for heading, entries in _sections(digest):
        lines += ["", written(heading.upper())]
        for entry in entries:
            lines += ["", *wrapped(entry.title, "• "), *wrapped(entry.summary)]
            lines += [*wrapped(_credits(entry, str, lambda station, _: station)), f"  {entry.link}"]
    return "\n".join([*lines, "", _closing(digest)]).strip() + "\n"


def as_markdown(digest: Digest) -> str:
    def written(text: str) -> str:
        return _MARKDOWN.sub(r"\\\g<0>", text)

    def linked(text: str, link: str) -> str:
        address = re.sub(r"[\\<>`]", lambda found: quote(found[0]), link)
        return f"[{written(text)}]({address})" if link else written(text)

    blocks = [f"# {written(title(digest))}", written(_basis(digest))]
    for heading, entries in _sections(digest):
        blocks.append(f"## {written(heading)}")
        for entry in entries:
            lines = f"**{linked(entry.title, entry.link)}**", written(entry.summary), _credits(entry, written, linked)
            blocks.append("- " + "  \n  ".join(filter(None, lines)))
    return "\n\n".join(filter(None, [*blocks, _closing(digest)])) + "\n"


def as_html(digest: Digest, *, for_mail: bool = False) -> str:
    """A mail's plain twin is made by dropping the markup, so `for_mail` repeats each link as hidden text."""

    def linked(text: str, link: str, style: str = "color:#595959") -> str:
        return f'<a href="{escape(link)}" style="{style}">{escape(text)}</a>' if link else escape(text)

    parts = [
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width,initial-scale=1">',
        f'<title>{escape(title(digest))}</title></head>\n<body style="{_BODY}">',
        '<div style="max-width:620px;margin:0 auto;overflow-wrap:anywhere">',
        f'<h1 style="{_HEADLINE};font-size:26px">{escape(title(digest))}</h1>',
        f'<p style="{_SMALL}">{escape(_basis(digest))}</p>',
    ]
    for heading, entries in _sections(digest):
        parts.append(f'<h2 style="{_HEADING}">{escape(heading)}</h2>')
        for entry in entries:
            headline = linked(entry.title, entry.link, "color:#14457b;text-decoration:none")
            parts.append(f'<h3 style="{_HEADLINE};font-size:{20 if heading == briefing.TOP else 17}px">{headline}</h3>')
            parts += [f'<p style="margin:2px 0">{escape(entry.summary)}</p>'] if entry.summary else []
            parts.append(f'<p style="{_SMALL}">{_credits(entry, escape, linked)}</p>')
            parts += [f'<p style="display:none;mso-hide:all">{escape(entry.link)}</p>'] if for_mail else []
    parts += [f'<p style="{_SMALL};margin-top:28px">{_closing(digest)}</p>'] if digest.left_out else []
    return "\n".join([*parts, "</div></body></html>\n"])


FORMATS: dict[str, Callable[[Digest], str]] = {"text": as_text, "markdown": as_markdown, "html": as_html}
