"""Applying a file's keys to a site's rules. The defaults file and each entry of the site list share them."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from newsfinder.config import values
from newsfinder.config.heuristic_rules import read_heuristics
from newsfinder.config.rules import DateFilter, SiteRules
from newsfinder.config.values import Entry

# Keys that are fields of SiteRules, under the same name.
FIELDS: dict[str, Callable[[Any], Any]] = {
    "crawler": values.crawler,
    "fallbacks": values.fallbacks,
    "ignore_regex": values.pattern,
    "ignore_file_extensions": values.extensions,
    "render": values.boolean,
    "check_crawler_has_urls_to_scan": values.boolean,
    "sitemap_allow_subdomains": values.boolean,
    "sitemap_patterns": values.texts,
    "daemonize": values.seconds,
    "additional_rss_daemon": values.seconds,
}
DATE_KEYS = ("start_date", "end_date", "strict_mode")


def overridden(base: SiteRules, entries: Mapping[str, Entry]) -> SiteRules:
    rules = replace(
        base,
        heuristics=read_heuristics(base.heuristics, entries),
        dates=_dates(base.dates, entries),
        **{key: entries[key].read(convert) for key, convert in FIELDS.items() if key in entries},
    )
    if rules.daemonize and rules.additional_rss_daemon:
        raise entries["daemonize"].error("it cannot be combined with additional_rss_daemon; keep one of them")
    return rules


def gdelt_warnings(entries: Mapping[str, Entry]) -> list[str]:
    entry = entries.get("crawler")
    return (
        [str(entry.error("there is no GdeltCrawler here; local is used"))]
        if entry and values.is_gdelt(entry.value)
        else []
    )


def _dates(base: DateFilter, entries: Mapping[str, Entry]) -> DateFilter:
    start, end, strict = map(entries.get, DATE_KEYS)
    dates = DateFilter(
        start.read(lambda value: values.moment(value, last=False)) if start else base.start,
        end.read(lambda value: values.moment(value, last=True)) if end else base.end,
        strict.read(values.boolean) if strict else base.strict,
    )
    if (given := end or start) and dates.start and dates.end and dates.end < dates.start:
        raise given.error(f"end_date ({dates.end:%F %T}) is before start_date ({dates.start:%F %T})")
    return dates
