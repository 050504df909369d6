"""From a figure to its stories: the `export` commands that a report names, and the filter that they use."""

import re
import shlex
from collections.abc import Collection, Iterable, Mapping
from datetime import datetime, time, timedelta

from newsfinder.errors import InputError, did_you_mean
from newsfinder.newsroom.rules.topics import NEEDS
from newsfinder.publish.export import Dates
from newsfinder.publish.filters import Filter
from newsfinder.publish.report.counting import CLASSES, Counted
from newsfinder.publish.report.region import Region


def date_options(since: datetime | None, until: datetime | None) -> list[str]:
    """`until` is not included, but --until includes its day or its second."""

    def spelled(bound: datetime, back: int) -> str:
        if not bound.tzinfo and bound.time() == time():
            return (bound - timedelta(days=back)).date().isoformat()
        return (bound - timedelta(seconds=back)).isoformat(timespec="seconds")

    return [*(["--since", spelled(since, 0)] if since else ()), *(["--until", spelled(until, 1)] if until else ())]


def command(region: Region, dates: Dates, kinds: Collection[str] | None) -> str:
    words = ["newsfinder", "export", "--report", region.typed]
    if region.radius:
        words += ["--radius", str(region.radius).removesuffix(".0")]
    if kinds:
        words += ["--kinds", ",".join(sorted(kinds))]
    return shlex.join(words + date_options(dates.since, dates.until))


def of_stations(base: str, keys: Iterable[str]) -> str | None:
    """None for stations of which the store has no story, as `export` would not know them."""
    return f"{base} --station {shlex.quote(listed)}" if (listed := ",".join(keys)) else None


def _named(text: str, known: Collection[str], what: str) -> str:
    if (name := " ".join(re.split(r"[\s_-]+", text.strip().lower()))) not in known:
        raise InputError(f"unknown {what} {text.strip()[:60]!r}; {did_you_mean(name[:60], known)}")
    return name


def export_filter(region: Region, counted: Counted, typed: Mapping[str, str | None]) -> Filter:
    """`typed` has what was given for counted_as, need and copy_of."""
    numbers, words = set(counted.stories), [f"in the report on {region.name}"]
    if (text := typed["counted_as"]) is not None:
        classes = [_named(word, CLASSES, "class") for word in re.findall(r"[^\s,;]+", text) or [text]]
        numbers = numbers.intersection(*(counted.classes[name] for name in classes))
        words.append(f"counted as {' and '.join(classes)}")
    if (text := typed["need"]) is not None:
        numbers &= counted.needs[need := _named(text, NEEDS, "need")]
        words.append(f"on {need}")
    if (text := typed["copy_of"]) is not None:
        sources = {source.casefold(): source for source in counted.sources.values()}
        if (source := sources.get(" ".join(text.split()).casefold())) is None:
            advice = did_you_mean(text[:60], sorted(sources.values())) if sources else "it counts no copy"
            raise InputError(f"no story of this report is a copy of {text[:60]!r}; {advice}")
        numbers = {seq for seq in numbers if counted.sources.get(seq) == source}
        words.append(f"copied from {source}")
    return Filter(", ".join(words), {"ids": [counted.stories[seq].id for seq in numbers]})
