"""Reading one configured value into its type. Mistakes name the file, the key and the nearest spelling."""

import ast
import math
import re
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, TypeVar

from newsfinder import clock
from newsfinder.config.rules import CRAWLERS
from newsfinder.errors import InputError, did_you_mean
from newsfinder.extract.periods import parse_period

T = TypeVar("T")

_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NEWS_PLEASE_CRAWLERS = ("RssCrawler", "SitemapCrawler", "RecursiveCrawler", "RecursiveSitemapCrawler", "Download")


@dataclass(frozen=True, slots=True)
class Entry:
    """A key's value, and where it stands."""

    value: Any
    file: Path
    place: str  # such as "line 3: [Crawler] default"

    def error(self, cause: object) -> InputError:
        return InputError(f"{self.file}, {self.place}: {cause}")

    def read(self, convert: Callable[[Any], T]) -> T:
        try:
            return convert(self.value)
        except ValueError as error:
            raise self.error(error) from None


def literal(source: str) -> Any:
    """An INI value: a Python literal, a list or dict in JSON's spelling, or else plain text."""
    with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # "\d" in a quoted pattern
        return ast.literal_eval(source)
    if source.startswith(("{", "[")):
        import hjson

        with suppress(ValueError, IndexError, RecursionError):
            return hjson.loads(source + "\n", object_pairs_hook=dict)
    plain = re.sub(r"\s+[#;] .*", "", source)
    return plain if plain == source else literal(plain)


def word(value: Any) -> str:
    """A name or number. Hjson reads a comma or comment after unquoted text as part of it."""
    return re.sub(r"\s+(?:#|//).*", "", str(value)).strip().rstrip(",").strip()


def is_none(value: Any) -> bool:
    return word(value).lower() in ("none", "null", "")


def switch(value: Any) -> bool | None:
    """True or False in any usual spelling; None for anything else."""
    return _SWITCHES.get(word(value).lower())


def boolean(value: Any) -> bool:
    found = {"0": False, "1": True}.get(word(value), switch(value))
    if found is None:
        raise ValueError(f"{value!r} is neither True nor False")
    return found


def number(value: Any) -> float:
    with suppress(ValueError):
        if math.isfinite(found := float(word(value))) and found >= 0:
            return found
    raise ValueError(f"{value!r} is not a number of 0 or more, such as 5 or 0.65")


def whole_number(value: Any) -> int:
    if not number(value).is_integer():
        raise ValueError(f"{value!r} is not a whole number")
    return int(number(value))


def seconds(value: Any) -> float | None:
    if is_none(value) or switch(value) is False:
        return None
    with suppress(ValueError):
        if found := number(value):
            return found
    raise ValueError(f"{value!r} is not a number of seconds above 0, such as 3600")


def text(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError(f"expected text in quotes, but found {value!r:.60}")
    return value.strip()


def texts(value: Any) -> tuple[str, ...]:
    if is_none(value):
        return ()
    return tuple(word(text(item)) for item in (value if isinstance(value, list | tuple) else [value]))


def mapping(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f'expected {{"name": value, ...}}, with its quotes and commas, but found {value!r:.60}')
    return {str(key).strip(): item for key, item in value.items()}


def pattern(value: Any, form: str = "{}") -> re.Pattern[str]:
    """A regular expression, or a list of alternatives."""
    parts = value if isinstance(value, list) else [] if value is None else [value]
    source = "|".join(map(text, parts))
    try:
        re.compile(source)
        return re.compile(form.format(source) if source else "(?!)")
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"{source[:100]!r} is not a regular expression: {error}") from None


def extensions(value: Any) -> re.Pattern[str]:
    return pattern(value, r"(?i)\.(?:{})$")


def _fold_crawler(name: str) -> str:
    return re.sub(r"[-_ ]|crawler$", "", name.lower())


def is_gdelt(value: Any) -> bool:
    return _fold_crawler(word(value)) == "gdelt"


def crawler(value: Any) -> str:
    """Our name for a crawler. `local` stands in for news-please's GdeltCrawler."""
    names = {_fold_crawler(name): name for name in CRAWLERS} | {"gdelt": "local"}
    if found := names.get(_fold_crawler(word(value))):
        return found
    known = (*CRAWLERS, *_NEWS_PLEASE_CRAWLERS) if word(value)[:1].isupper() else CRAWLERS
    raise unknown("crawler", word(value), known)


def fallbacks(value: Any) -> dict[str, str | None]:
    pairs = {} if is_none(value) else mapping(value)
    return {crawler(name): None if is_none(to) else crawler(to) for name, to in pairs.items() if not is_gdelt(name)}


def moment(value: Any, *, last: bool) -> datetime | None:
    """A bound of the date filter, in UTC unless it has an offset. A day stands for its first or `last` moment."""
    if is_none(value):
        return None
    if not re.search(r"\d{4}", word(value)):
        raise ValueError(f"{value!r} is not a date with a year; write '2024-01-31', '2024-01-31 18:00:00' or None")
    period = parse_period(word(value), clock.now())
    is_span = period.end - period.start >= timedelta(days=1)
    found = period.end - timedelta.resolution if last and is_span else period.start
    return found if found.tzinfo else found.replace(tzinfo=UTC)


def unknown(what: str, name: str, valid: Iterable[str]) -> ValueError:
    return ValueError(f"unknown {what} {name[:60]!r}; {did_you_mean(name, valid)}")
