"""Dates as people type them. Each means a period: "March 2026" is all of that month."""

import re
import warnings
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from dateutil import parser
from dateutil.relativedelta import relativedelta

from newsfinder.errors import InputError

_EXAMPLES = 'such as 2026-03-31, "March 31, 2026", 2026-03, yesterday or "3 days ago"'
_UNITS = {"h": "hours", "d": "days", "w": "weeks", "m": "months", "y": "years"}
_AGO = re.compile(r"(\d{1,4}|an?) ?(h|hours?|d|days?|w|weeks?|months?|y|years?)(?: ago)?")
_DAY_AND_MONTH = re.compile(r"(\d\d?) ?[-/. ] ?(\d\d?)(?![\d:]|st|nd|rd|th)")
_ZONES = {"PST": -8, "PDT": -7, "MST": -7, "MDT": -6, "CST": -6, "CDT": -5, "EST": -5, "EDT": -4}
_YEARS = range(1800, 3000)
_STEPS = ("year", "month", "day", "hour")
_DEFAULTS = (datetime.combine(date(2000, 1, 1), time(0)), datetime.combine(date(2004, 3, 20), time(1)))


@dataclass(frozen=True, slots=True)
class Period:
    """From `start` up to but not including `end`. They have a zone only if one was typed."""

    start: datetime
    end: datetime


def parse_period(text: str, now: datetime) -> Period:
    """`now` is in the user's zone, which says what day it is."""
    typed = " ".join(text.translate(str.maketrans("–—−", "---")).split())
    word, today = typed.lower(), datetime.combine(now.date(), time())
    month, day = today.replace(day=1), timedelta(days=1)
    named = {
        "now": Period(now, now),
        "today": Period(today, today + day),
        "yesterday": Period(today - day, today),
        "this month": Period(month, month + relativedelta(months=1)),
        "last month": Period(month - relativedelta(months=1), month),
    }
    try:
        if word in named:
            return named[word]
        if found := _AGO.fullmatch(word):
            count = int(found[1]) if found[1].isdigit() else 1
            moment = now - relativedelta(**{_UNITS[found[2][0]]: count})  # type: ignore[arg-type]
            period = Period(moment, moment)
        else:
            period = _written(typed, today)
        if period.start.year in _YEARS:
            return period
    except InputError:
        raise
    except (ValueError, ArithmeticError, parser.UnknownTimezoneWarning):
        pass
    raise InputError(f"{typed[:60]!r} is not a date, {_EXAMPLES}")


def _written(typed: str, today: datetime) -> Period:
    # What the text leaves out comes from the default, so two defaults show what it does say.
    first, second = (_parse(typed, default) for default in _DEFAULTS)
    said = [name for name in _STEPS if getattr(first, name) == getattr(second, name)]
    if not said or " ".join(said) not in " ".join(_STEPS) or said[0] not in ("year", "month"):
        raise ValueError("a part of the date is missing")
    if "year" in said and "day" not in said and not re.search(r"\d{4}", typed):
        raise ValueError("a short number is no year")
    if re.match(r"(?:\d{6}|\d\d-\d\d-\d\d)(?!\d)", typed):
        raise ValueError("the year could come first or last")
    if (found := _DAY_AND_MONTH.match(typed)) and max(int(found[1]), int(found[2])) <= 12 and first.day != first.month:
        other = first.replace(month=first.day, day=first.month)
        year = first.year if "year" in said else today.year
        raise InputError(
            f"{typed!r} could be {first:%B} {first.day} or {other:%B} {other.day}; "
            f"write {year}-{first:%m-%d} or {year}-{other:%m-%d}"
        )
    start = first
    if "year" not in said:  # the last one that has begun
        start = first.replace(year=today.year - ((first.month, first.day) > (today.month, today.day)))
    if start.tzinfo:
        start.utcoffset()  # raises for an offset of a day or more
    if "hour" in said:
        return Period(start, start + timedelta(seconds=1))
    return Period(start, start + relativedelta(**{f"{said[-1]}s": 1}))  # type: ignore[arg-type]


def _parse(typed: str, default: datetime) -> datetime:
    zones = {name: hours * 3600 for name, hours in _ZONES.items()}
    with warnings.catch_warnings(action="error", category=parser.UnknownTimezoneWarning):
        return parser.parse(typed, default=default, tzinfos=zones)
