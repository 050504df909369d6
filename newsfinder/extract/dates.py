"""Dates as sites write them, in text and in addresses. A part that is missing is never guessed."""

import re
from calendar import monthrange
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from typing import NamedTuple
from urllib.parse import unquote
from zoneinfo import ZoneInfo

from newsfinder import limits
from newsfinder.extract.date_words import MONTHS, ZONE_HOURS, ZONE_NAMES

Period = tuple[date, date]

_LONGEST = 300  # characters that are searched for a date
_YEARS = range(1800, 2100)
# What an unset date looks like on various systems, on either side of Greenwich.
_PLACEHOLDERS = {date(1970, 1, 1), date(1969, 12, 31), date(1900, 1, 1), date(1899, 12, 30), date(1899, 12, 31)}

_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?", re.ASCII)
_EPOCH = re.compile(r"(?:/date\()?(\d{9,10})(?:\.\d+|\d{3})?(?:[+-]\d{4})?(?:\)/)?")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:t?(\d\d)(\d\d)(\d\d)?(?:\.\d+)?\s?(z|[+-]\d\d:?\d\d)?)?")
_WORD = r"(?<![^\W\d_])(?P<month>[^\W\d_]{3,10})\.?"
_DAY = r"(?<![\d:])(?P<day>\d\d?)(?:st|nd|rd|th|er|º)?"
_YEAR = r"(?P<year>\d{4})(?!\d)"
_DAY_FORMS = [
    re.compile(form)
    for form in (
        rf"(?<!\d){_YEAR} ?[-/.年년] ?(?P<month>\d\d?) ?[-/.月월] ?(?P<day>\d\d?)(?!\d)",
        rf"{_DAY}(?:\. ?| of | de |[ /-])?{_WORD}(?:, ?| del? |[ /-])?{_YEAR}",
        rf"{_WORD}[ /-]?{_DAY}(?:[,.] ?| ,? ?|[/-]){_YEAR}",
        rf"{_WORD} {_DAY} \d\d?:\d\d(?::\d\d)? (?:\S+ )?{_YEAR}",  # as the Unix `date` prints it
        rf"(?<!\d){_YEAR}[ /-]{_WORD}[ /-]{_DAY}(?![\d:])",
        rf"(?<![\d.])(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?{_YEAR}",
        r"(?<![\d/-])(?P<month>\d\d?)([/-])(?P<day>\d\d?)\2(?P<year>\d{4}|\d\d)(?![\d/])",
        rf"{_DAY}[ -]{_WORD}[ -](?P<year>\d\d)(?= \d\d?:|$)",
    )
]
_TIME = re.compile(
    r"(?<![\d:+])(?P<hour>\d\d?)(?:[:h](?P<minute>\d\d)(?::(?P<second>\d\d?)(?:[.,]\d+)?)?|(?= ?[ap]\.?m\b))"
    r"(?: ?(?P<half>[ap])\.? ?m\b\.?)?"
    r"(?:,? ?\(?(?P<name>[a-z]+(?:/[a-z_]+)?))?(?: ?(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?(?![\d/]))?"
)


class When(NamedTuple):
    moment: datetime  # aware; midnight in the given zone when `day_only`
    day_only: bool


def parse_date(text: str, zone: tzinfo = UTC) -> When | None:
    """The first whole date in `text`, with its time if it has one; `zone` stands in where it names none.

    None for a placeholder such as 1970-01-01, and for what lacks a year, a month or a day.
    """
    text = text.strip()[:_LONGEST]
    try:
        if _ISO.fullmatch(text):
            moment, day_only = datetime.fromisoformat(text), len(text) == 10
        elif found := _read(" ".join(text.lower().split())):
            moment, day_only = found
        else:
            return None
    except ValueError:
        return None
    if is_placeholder(moment):
        return None
    return When(moment if moment.tzinfo else moment.replace(tzinfo=zone), day_only)


def is_placeholder(moment: datetime | None) -> bool:
    """Is it what a system writes for a date that was never set, such as 1970-01-01 or the year 1 or 9999?"""
    return moment is not None and (moment.year not in _YEARS or moment.date() in _PLACEHOLDERS)


def _read(text: str) -> tuple[datetime, bool] | None:
    if found := _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(found[1]), UTC), False
    if found := _COMPACT.fullmatch(text):
        year, month, day, hour, minute, second, offset = found.groups("")
        text = f"{year}-{month}-{day}" + (hour and f" {hour}:{minute}:{second or 0}{offset}")
    if not (days := sorted(filter(None, (_first_day(form, text) for form in _DAY_FORMS)))):
        return None
    start, end, the_day = days[0]
    # A time belongs to the day that it stands in, right after, or right before: not to a later "updated".
    for clock in _TIME.finditer(text):
        between = text[end : clock.start()] or text[clock.end() : start]
        if between == "-" and len(clock[0]) == 5:
            break  # an offset, as in 2026-03-04-05:00
        if len(between) <= 10 and "upd" not in between and (found_time := _time(clock)):
            return datetime.combine(the_day, found_time), False
    return datetime.combine(the_day, time()), True


def _first_day(form: re.Pattern[str], text: str) -> tuple[int, int, date] | None:
    """Where the first day of this form starts and ends, and which day it is."""
    for found in form.finditer(text):
        year, day, word = int(found["year"]), int(found["day"]), found["month"]
        month = int(word) if word.isdecimal() else MONTHS.get(word)
        if len(found["year"]) == 2:
            year += 2000 if year < 69 else 1900
        if word.isdecimal() and month and month > 12 and found.start("year") > found.start():
            month, day = day, month
        if month and year and 1 <= month <= 12 and 1 <= day <= monthrange(year, month)[1]:
            return found.start(), found.end(), date(year, month, day)
    return None


def _time(found: re.Match[str]) -> time | None:
    hour, minute, second = (int(found[part] or 0) for part in ("hour", "minute", "second"))
    if found["half"] and hour <= 12:
        hour = hour % 12 + (12 if found["half"] == "p" else 0)
    if hour > 23 or minute > 59 or second > 60:
        return None
    return time(hour, minute, min(second, 59), tzinfo=_zone(found))


def _zone(found: re.Match[str]) -> tzinfo | None:
    name = found["name"]
    if found["sign"] and int(found["hours"]) <= 14:
        offset = timedelta(hours=int(found["hours"]), minutes=int(found["minutes"] or 0))
        return timezone(offset if found["sign"] == "+" else -offset)
    if name in ZONE_HOURS:
        return timezone(timedelta(hours=ZONE_HOURS[name]))
    return ZoneInfo(ZONE_NAMES[name]) if name in ZONE_NAMES else None


_Y = r"(?P<year>19[89]\d|20\d\d)"
_M = r"(?P<month>1[0-2]|0?[1-9]|[a-z]{3,9})"
_D = r"(?P<day>3[01]|[12]\d|0?[1-9])"
_YMD = rf"{_Y}(?P<month>0[1-9]|1[0-2])(?P<day>0[1-9]|[12]\d|3[01])"
# A date inside a slug may be what the story is about, so only a date with a place of its own counts.
_STORY_FORMS = [
    re.compile(form)
    for form in (
        rf"/{_Y}/{_M}/{_D}(?=/|$)",
        rf"/{_Y}[-_]{_M}[-_]{_D}(?=/|$|\.|[-_][a-z])",
        rf"/{_YMD}(?=/.|[-_][a-z])",
        rf"/{_Y}/(?P<month>0[1-9]|1[0-2])(?P<day>[0-3]\d)(?=/.)",
        rf"/{_Y}/{_M}(?=/|$)",
        rf"/{_Y}-(?P<month>0[1-9]|1[0-2])(?=/)",
    )
]
_ANY_YEAR = r"(?<![a-z\d])(?:[a-z]*[g-z])?(?P<year>19\d\d|20\d\d)"
_NAME_FORMS = [
    re.compile(form)
    for form in (
        rf"{_ANY_YEAR}[-_/.]{_M}[-_/.]{_D}(?!\d)",
        rf"(?<![a-z\d])(?:[a-z]*[g-z])?{_YMD}(?![\da-f])",
        rf"{_ANY_YEAR}(?![-_.]\d\b)[-_/.]{_M}(?![a-z\d])",  # in "2026-1", the 1 may be a page
        rf"(?<![a-z\d])(?P<month>[a-z]{{3,9}}|0[1-9]|1[0-2])[-_]{_Y}(?!\d)",
        rf"(?<![a-z\d]){_Y}(?P<month>0[1-9]|1[0-2])(?![a-z\d])",
        r"(?<![a-z\d])(?<!\d[-_])(?P<year>19\d\d|20\d\d)(?![a-z\d]|[-_]\d{3})",  # not entries 1001-2000
    )
]
_PATH_AND_QUERY = re.compile(r"(?:[^/?#]*//[^/?#]*)?([^?#]*)\??([^#]*)")
_QUERY_PARTS = {"yyyy": "year", "y": "year", "mm": "month", "m": "month", "dd": "day", "d": "day"}
_PAGING = re.compile(r"(?:^|&)(?:from|page|p|offset|start|size|limit|count|n|id)=\d+(?=&|$)")


def date_in_url(url: str) -> Period | None:
    """The first and last day that a story's address can mean: one day, or a month."""
    path, _ = _path_and_query(url)
    for form in _STORY_FORMS:
        for found in form.finditer(path):
            if period := _period(found.groupdict()):
                return period
    return None


def period_in_name(url: str) -> Period | None:
    """The first and last day that a child sitemap covers, by the years, months or days in its path or query."""
    path, query = _path_and_query(url)
    pairs = (pair.partition("=") for pair in query.split("&"))
    parts = {_QUERY_PARTS.get(key, key): value for key, _, value in pairs}
    if re.fullmatch(r"\d{4}", parts.get("year", "")) and (period := _period(parts)):
        return period
    name = f"{path}?{_PAGING.sub('', query)}"
    for form in _NAME_FORMS:
        if periods := [period for found in form.finditer(name) if (period := _period(found.groupdict()))]:
            return min(periods)[0], max(periods)[1]
    return None


def _path_and_query(url: str) -> tuple[str, str]:
    found = _PATH_AND_QUERY.match(unquote(url[: limits.URL_CHARS]).lower())
    return (found[1], found[2]) if found else ("", "")


def _period(parts: dict[str, str]) -> Period | None:
    try:
        year = int(parts["year"])
        if not (word := parts.get("month")):
            return date(year, 1, 1), date(year, 12, 31)
        month = MONTHS.get(word) or int(word)
        if day := parts.get("day"):
            return date(year, month, int(day)), date(year, month, int(day))
        return date(year, month, 1), date(year, month, monthrange(year, month)[1])
    except (ValueError, OverflowError):
        return None
