"""input_data.hjson (news-please's sitelist.hjson): the sites, each with its overrides."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from newsfinder import paths
from newsfinder.config import values
from newsfinder.config.defaults_file import SITE_LIST_NAME
from newsfinder.config.overrides import DATE_KEYS, FIELDS, gdelt_warnings, overridden
from newsfinder.config.rules import Config, SiteRules
from newsfinder.config.values import Entry
from newsfinder.errors import InputError
from newsfinder.urls import host_key, site_key, typed_url, within
from newsfinder.userfiles import read_hjson

KEYS = (
    "url",
    *FIELDS,
    "overwrite_heuristics",
    "pass_heuristics_condition",
    "min_headlines_for_linked_test",
    *DATE_KEYS,
)


def load_sites(path: Path | None, config: Config) -> list[SiteRules]:
    """The sites of `path`, or of the list that `config` points to. Adds to `config.warnings`."""
    file = path or _default_list(config)
    if file is None:
        raise InputError(
            f"there is no site list at {' or '.join(map(str, config.site_lists))}; name one with --sites, "
            f"or start from a copy of {paths.shipped(SITE_LIST_NAME)}"
        )
    sites = _read(file, config)
    if not sites:
        raise InputError(f'{file}: base_urls lists no sites; add one such as {{"url": "https://www.example.com/"}}')
    return sites


def index_sites(config: Config, path: Path | None = None) -> "SiteIndex":
    """The overrides for a crawl that is not of the list itself, and so does not need one."""
    file = path or _default_list(config)
    return SiteIndex(config.defaults, _read(file, config) if file else [])


class SiteIndex:
    """Finds the rules for a station's address."""

    def __init__(self, defaults: SiteRules, sites: Iterable[SiteRules]) -> None:
        self.defaults = defaults
        self._by_host: dict[str, list[SiteRules]] = defaultdict(list)
        # The longest path first; of one site's several entries, the one for `local`, then one that overrides more.
        listed = (site for site in sites if site.crawler != "download")
        for site in sorted(listed, key=self._precedence):
            self._by_host[host_key(site.urls[0])].append(site)

    def _precedence(self, site: SiteRules) -> tuple[int, bool, bool]:
        plain = replace(site, urls=(), crawler=self.defaults.crawler, daemonize=None, additional_rss_daemon=None)
        return -len(site_key(site.urls[0])), plain == self.defaults, site.crawler != "local"

    def rules_for(self, url: str) -> SiteRules:
        """The entry that holds `url`, else one for a part of that site (its feed, a section), else the defaults."""
        sites = self._by_host.get(host_key(url), [])
        holding = (site for site in sites if within(site.urls[0], url))
        parts = (site for site in reversed(sites) if within(url, site.urls[0]))
        return next(holding, None) or next(parts, self.defaults)


def _default_list(config: Config) -> Path | None:
    return next((file for file in config.site_lists if file.is_file()), None)


def _read(file: Path, config: Config) -> list[SiteRules]:
    listed = read_hjson(file)
    if isinstance(listed, dict):
        top = {key.strip().lower(): value for key, value in listed.items()}
        if wrong := [key for key in top if key != "base_urls"]:
            raise InputError(f"{file}: {values.unknown('key', wrong[0], ['base_urls'])}")
        listed = top.get("base_urls", [])
    if not isinstance(listed, list):
        raise InputError(f'{file}: expected {{"base_urls": [{{"url": "https://www.example.com/"}}, ...]}}')
    return [rules for number, site in enumerate(listed, 1) for rules in _site(file, number, site, config)]


def _site(file: Path, number: int, site: Any, config: Config) -> list[SiteRules]:
    written = Entry({"url": site} if isinstance(site, str) else site, file, f"site {number}").read(values.mapping)
    keys = {key.lower(): value for key, value in written.items()}
    place = f"site {number}" + (f" ({keys['url'][:80]})" if isinstance(keys.get("url"), str) else "")
    entries = {key: Entry(value, file, f"{place}: {key}") for key, value in keys.items()}
    for key, entry in entries.items():
        if key not in KEYS:
            raise entry.error(values.unknown("key", key, KEYS))
    if values.is_none(keys.get("crawler")):
        entries.pop("crawler", None)
    urls = entries["url"].read(lambda value: [*map(typed_url, values.texts(value))]) if "url" in entries else []
    if not urls:
        raise InputError(f"{file}, {place}: url is missing")

    rules = overridden(config.defaults, entries)
    rules = replace(rules, fallbacks={**config.defaults.fallbacks, **rules.fallbacks})
    config.warnings.extend(gdelt_warnings(entries))
    if rules.crawler == "download":
        return [replace(rules, urls=tuple(dict.fromkeys(urls)))]
    return [replace(rules, urls=(url,)) for url in dict.fromkeys(urls)]
