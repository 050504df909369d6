"""A record of an imported file as an Article. It may be ours or news-please's, and from JSON or from CSV."""

import ast
import json
import math
import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, time, tzinfo
from typing import Any

from newsfinder.errors import InputError, did_you_mean
from newsfinder.extract.dates import When, parse_date
from newsfinder.extract.text import one_line
from newsfinder.geo.coordinates import parse_point
from newsfinder.items import OUTPUT_FIELDS, SCOPES, STORY_KINDS, Article
from newsfinder.urls import clean_url, typed_url

_IN_UTC = {"date_publish": "published", "date_download": "fetched"}  # news-please's times name no zone
_OTHER_NAMES = {
    "url": ("link",),
    "title": ("headline",),
    "summary": ("description",),
    "text": ("maintext", "content", "body"),
    "authors": ("author", "byline"),
    "image": ("image_url",),
    "published": ("date", "publish_date", "published_at", "pubdate"),
    "page_title": ("title_page",),
    "feed_title": ("title_rss",),
}
COLUMNS = dict.fromkeys((*OUTPUT_FIELDS, *_IN_UTC), ()) | _OTHER_NAMES

_EXPORTED = frozenset(OUTPUT_FIELDS[: OUTPUT_FIELDS.index("categories")])  # by every release
_OUR_ID = re.compile(r"[0-9a-f]{16}")
_UNKNOWN = ("", "NULL", "null", "None", "NaN", "nan", "NaT", "N/A", "n/a", "#N/A", "NA")
_FLAGS = dict.fromkeys(("true", "yes", "1", "1.0"), True) | dict.fromkeys(("false", "no", "0", "0.0"), False)
_PLACEHOLDER_DATE = re.compile(r"(?:000[01]|1899|1900|1969|1970|9999)-")
_DATES = ("published", "modified", "fetched", "removed", *_IN_UTC)
_DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d\d?)([/.-])(\d\d?)\2(\d{4}|\d\d)(?![\d/.])", re.ASCII)
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_PLACE_TEXTS = ("name", "kind", "state", "county", "country")


@dataclass(frozen=True, slots=True)
class StoryLine:
    values: Mapping[str, Any]  # checked, and without those that are unknown; dates are still text
    keys: Collection[str]  # all that the record has

    @property
    def exported(self) -> bool:
        """It is a whole line of ours, so what it says of groups, tags and places was worked out by these rules."""
        return "id" in self.values and "story" in self.values and _EXPORTED.issubset(self.keys)

    def _numeric_dates(self) -> dict[str, re.Match[str]]:
        found = {name: _DAY_AND_MONTH.search(self.values[name]) for name in _DATES if name in self.values}
        return {name: match for name, match in found.items() if match}

    @property
    def day_first(self) -> bool | None:
        """The order of its dates, if one such as 14/3/2026 shows it. Dots are only written with the day first."""
        for date in self._numeric_dates().values():
            first, second = int(date[1]), int(date[3])
            if min(first, second) <= 12 < max(first, second) or date[2] == ".":
                return second <= 12
        return None

    @property
    def ambiguous_date(self) -> str | None:
        dates = self._numeric_dates().values()
        return next((date[0] for date in dates if _is_ambiguous(date)), None)

    def ordered(self, *, day_first: bool) -> "StoryLine":
        """With the year first in each date that could be two days."""
        values = dict(self.values)
        for name, date in self._numeric_dates().items():
            if _is_ambiguous(date):
                day, month = (date[1], date[3]) if day_first else (date[3], date[1])
                year = date[4] if len(date[4]) == 4 else f"20{date[4]}"
                values[name] = values[name].replace(date[0], f"{year}-{month:0>2}-{day:0>2}")
        return replace(self, values=values)

    def article(self, zone: tzinfo) -> Article:
        """`zone` is for the dates that name none."""
        values = dict(self.values)
        for name in _DATES:
            when = _date(name, values.pop(name), UTC if name in _IN_UTC else zone) if name in values else None
            if when and (name := _IN_UTC.get(name, name)) not in values:
                values[name] = when.moment
                if name == "published" and not self.exported:
                    # A database writes a bare date as midnight.
                    is_bare = when.day_only or when.moment.time() == time()
                    values.setdefault("date_precision", "day" if is_bare else "time")
        return Article(**values)


def read_line(record: Mapping[str, Any]) -> StoryLine:
    """InputError names the value that is wrong."""
    values = {}
    for name, value in record.items():
        if value is None or value != value or (isinstance(value, str) and value.strip() in _UNKNOWN):
            continue
        try:
            if (read := _READERS.get(name, _line)(value)) is not None:
                values[name] = read
        except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
            cause = error if isinstance(error, InputError) else f"{value!r:.60} cannot be read"
            raise InputError(f"{name}: {cause}") from None
    if "url" not in values:
        raise InputError("it has no url")
    if ("latitude" in values) != ("longitude" in values):
        raise InputError("it has only one of latitude and longitude")
    if "latitude" in values:
        values["latitude"], values["longitude"] = parse_point(values["latitude"], values["longitude"])
    line = StoryLine(values, tuple(record))
    if "title" not in values and not line.exported:
        raise InputError("it has no title")
    return line


def _is_ambiguous(date: re.Match[str]) -> bool:
    return int(date[1]) != int(date[3]) and max(int(date[1]), int(date[3])) <= 12


def _date(name: str, text: str, zone: tzinfo) -> When | None:
    if (when := parse_date(text, zone)) or _PLACEHOLDER_DATE.match(text):
        return when
    raise InputError(f"{name}: {text[:60]!r} is not a date, such as 2026-03-31 or 2026-03-31T18:00-07:00")


def _text(value: object) -> str | None:
    if isinstance(value, list | dict | bool):
        raise InputError(f"{value!r:.60} is not text")
    return _NOT_TEXT.sub("", re.sub(r"\r+\n?", "\n", str(value))).strip() or None


def _line(value: object) -> str | None:
    return one_line(_text(value) or "") or None


def _id(value: object) -> str | None:
    """Another program's ids, such as row numbers, say nothing here."""
    return value if isinstance(value, str) and _OUR_ID.fullmatch(value) else None


def _number(value: Any) -> float:
    if not math.isfinite(number := float(str(value).replace(",", ".").replace("−", "-"))):
        raise ValueError
    return number


def _flag(value: object) -> bool:
    return _FLAGS[str(value).strip().lower()]


def _one_of(choices: Collection[str]) -> Callable[[object], str]:
    def read(value: object) -> str:
        if (word := str(value).strip().lower()) not in choices:
            raise InputError(f"{value!r:.60} is unknown; {did_you_mean(word[:60], choices)}")
        return word

    return read


def _names(value: Any) -> list[str]:
    if isinstance(value, str) and value.startswith("["):  # a list as Python or JSON writes it
        with suppress(ValueError, SyntaxError):
            value = ast.literal_eval(value)
    names = value if isinstance(value, list) else (_text(value) or "").split("; ")
    return [name for each in names if each is not None and (name := _line(each))]


def _places(value: Any) -> list[dict[str, Any]] | None:
    """None for what is not in our form: the story's own words then give its places."""
    with suppress(ValueError, TypeError, KeyError):
        places = json.loads("[" + value.strip("[]").replace("}; {", "}, {") + "]") if isinstance(value, str) else value
        return [
            {name: place[name] and _line(place[name]) for name in _PLACE_TEXTS}
            | dict(zip(("latitude", "longitude"), parse_point(place["latitude"], place["longitude"]), strict=True))
            | {"focus": _flag(place["focus"])}
            for place in places
        ]
    return None


def _address(value: object) -> str:
    text = _line(value) or ""
    return clean_url(text) or typed_url(text)


def _image(value: object) -> str | None:
    """Its query is kept whole, as it may be signed."""
    address = _line(value) or ""
    return address if clean_url(address) else None


_READERS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("url", "station_url"), _address),
    **dict.fromkeys(("id", "story"), _id),
    **dict.fromkeys(("summary", "text"), _text),
    **dict.fromkeys(("authors", "categories", "tags"), _names),
    **dict.fromkeys(("paywalled", "partial", "syndicated"), _flag),
    **dict.fromkeys(("rank", "latitude", "longitude"), _number),
    "image": _image,
    "places": _places,
    "kind": _one_of(STORY_KINDS),
    "scope": lambda value: value if value in SCOPES else None,
    "date_precision": _one_of(("time", "day")),
    "distance_miles": lambda _: None,  # it belongs to the question that was asked, not to the story
}
