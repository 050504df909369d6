"""Text that moves by itself: clocks, "5 minutes ago", counters. The date or the hour of an event is not such text."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\.?,? )?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = (
    rf"{_WEEKDAY}(?:(?:{_MONTH} {_DAY}|{_DAY} {_MONTH})(?:,? \d{{4}})?"
    r"|\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d\d){1,2})(?!\d)"
)
_TIME = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]\.?m\b\.?)?(?:z\b|[+-]\d\d:\d\d(?![\d ]*[ap]m))?"
_MOMENT = re.compile(rf"\b(?P<date>{_DATE})t?|(?<![\d:])(?P<time>{_TIME})")

_UNIT = r"(?:s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|wks?|weeks?|mos?|months?|y|yrs?|years?)"
_SPAN = rf"(?:(?:\d{{1,4}}|an?|one|a few) ?{_UNIT}\b\.?,? ?(?:and )?){{1,4}}"
_AGE = re.compile(
    rf"\b(?:(?:about|over|almost|less than) )?{_SPAN}(?:ago|left|remaining|to go)\b"
    r"|\b(?:just now|(?:a )?moments? ago|seconds ago|yesterday|last (?:week|month|year))\b"
    r"|(?<=posted )today\b|(?<=updated )today\b"
)
_NUMBER = r"\d[\d,.]{0,14}(?: ?[km]\b)?"
_COUNTED = r"(?:page ?views?|views?|hits?|visits?|visitors?|likes?|shares?|comments?|followers?|downloads?)"
_COUNTER = re.compile(
    rf"\b(?:{_COUNTED}|online|viewed|visited|read)(?: (?:count(?:er)?|number|no\.?|today|now|online))*[ :#]+{_NUMBER}"
    rf"(?= times| since|\W*$| ?[|·•])"
    rf"|\b{_NUMBER} (?:{_COUNTED}\b|(?:users?|people|guests?|members?|readers?) (?:are )?online)"
    rf"|\b(?:generated|rendered|loaded|served|created) in {_NUMBER}"
    r"|(?:©|\(c\)|copyright)[ ©]*\d{4}(?: ?[-–] ?\d{4})?"
)
_COUNTER_LINE_CHARS = 100  # a longer line is a sentence, and its "5,000 visitors" is news
_CLOCK_LABEL = re.compile(
    r"\b(?:updated|refreshed|generated|rendered|retrieved|loaded|served|checked|modified|as of|today is|it is|it's"
    r"|(?:current|local|server) (?:time|date)|time (?:now|is)|today's date|clock)\b"
    r"(?:\W|\b(?:on|at|is|now|and|time)\b)*$|^\W*now\W*$"
)
_LABEL_CHARS = 40
_BARE_WORDS = 3


@dataclass(frozen=True, slots=True)
class Reading:
    """A text as it was seen at some time, with its dates and times of day taken out."""

    frame: str
    moments: tuple[tuple[str, int], ...]  # each with how surely it is a clock; two readings need 2 between them

    def same_as(self, other: "Reading") -> bool:
        return self.frame == other.frame and all(
            mine == theirs or my_weight + their_weight >= 2
            for (mine, my_weight), (theirs, their_weight) in zip(self.moments, other.moments, strict=True)
        )


def read(line: str, seen_at: datetime) -> Reading:
    text = _AGE.sub("\1", line.lower())
    if len(text) <= _COUNTER_LINE_CHARS:
        text = _COUNTER.sub(lambda found: re.sub(rf"{_NUMBER}|[-–]|s\b", "", found[0]), text)
    frame = _MOMENT.sub("\0", text)
    bare = len(re.findall(r"[^\W\d]+", frame)) <= _BARE_WORDS
    moments, labelled, end = [], False, 0
    for found in _MOMENT.finditer(text):
        before = text[max(end, found.start() - _LABEL_CHARS) : found.start()]
        labelled = bool(_CLOCK_LABEL.search(before)) or (labelled and before.strip(" ,-|@") in ("", "at"))
        if labelled:
            weight = 2
        elif found["date"]:
            weight = int(_is_today(found["date"], seen_at))
        else:
            weight = _clock_weight(found["time"], bare)
        moments.append((found["date"] or found["time"], weight))
        end = found.end()
    return Reading("".join(frame.split()), tuple(moments))


def joined(readings: list[Reading]) -> Reading:
    return Reading("".join(r.frame for r in readings), tuple(moment for r in readings for moment in r.moments))


def _is_today(date: str, now: datetime) -> bool:
    """In any time zone, and with day and month in either order."""
    numbers = {int(number) for number in re.findall(r"\d+", date)}
    days = (now.astimezone(UTC) + timedelta(hours=hours) for hours in (-12, 0, 14))
    return any(day.day in numbers and (day.month in numbers or _MONTHS[day.month - 1] in date) for day in days)


def _clock_weight(time: str, bare: bool) -> int:
    """Events start at round times, and are named beside them. A clock mostly shows 10:41, or its seconds."""
    _, minutes, *seconds = re.findall(r"(?:^|:)(\d+)", time.partition("+")[0].partition("-")[0])
    if any(map(int, seconds)):
        return 2 if bare else 1
    return 2 if bare and int(minutes) % 5 else 0
