"""Installs newsfinder's components beside the user's, and refuses the settings that would have no effect."""

from collections.abc import Callable
from typing import Any

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings, default_settings
from scrapy.utils.misc import load_object
from scrapy.utils.python import global_object_name

from newsfinder import settings as ours
from newsfinder.errors import InputError
from newsfinder.pipelines.processor import ItemProcessor

_COMPONENTS = ("DOWNLOADER_MIDDLEWARES", "SPIDER_MIDDLEWARES", "ITEM_PIPELINES", "EXTENSIONS")
_MERGED = (*_COMPONENTS, "DOWNLOAD_HANDLERS", "FEED_EXPORTERS")
_PROJECTS_OWN = ("BOT_NAME", "SPIDER_MODULES", "COMMANDS_MODULE", "LOG_")  # beginnings of settings' names
_OBEYS = "newsfinder always obeys robots.txt"
_RESOLVES = "newsfinder looks up names itself, to keep links off private addresses"
_ENCRYPTS = "newsfinder sets up TLS itself; see DOWNLOAD_TLS_MIN_VERSION and DOWNLOAD_VERIFY_CERTIFICATES"
# Components that cannot be switched off, by the beginnings of their names.
_NEEDED = {
    "newsfinder.middlewares.robots.": _OBEYS,
    "newsfinder.middlewares.pacing.": "it keeps each site's Crawl-delay and Retry-After; see DOWNLOAD_DELAY",
    "newsfinder.crawl.replies.": "it brings each reply back to its station's visit",
    **{
        f"newsfinder.pipelines.{stage}.": "every line of output is read back from the store"
        for stage in ("extraction", "storage", "selection")
    },
}


def _changed(settings: BaseSettings, name: str) -> bool:
    return bool(settings[name] != getattr(default_settings, name, None))


def _is_none_at_once(settings: BaseSettings, name: str) -> bool:
    return settings.getint(name) < 1


_REFUSED: dict[str, tuple[Callable[[BaseSettings, str], Any], str]] = {
    "JOBDIR": (BaseSettings.get, "a crawl keeps its place in the store, so run the same command again to resume it"),
    "ROBOTSTXT_OBEY": (lambda settings, name: not settings.getbool(name), _OBEYS),
    "ROBOTSTXT_PARSER": (_changed, "newsfinder reads robots.txt with Protego"),
    "CONCURRENT_REQUESTS_PER_IP": (BaseSettings.getint, "sites are paced by name; see CONCURRENT_REQUESTS_PER_DOMAIN"),
    "CONCURRENT_REQUESTS_PER_DOMAIN": (_is_none_at_once, "it must be 1 or more"),
    "CONCURRENT_ITEMS": (_is_none_at_once, "it must be 1 or more"),
    "DOWNLOADER_CLIENTCONTEXTFACTORY": (_changed, _ENCRYPTS),
    "DOWNLOADER_CLIENT_TLS_METHOD": (_changed, _ENCRYPTS),
    "DNSCACHE_SIZE": (_changed, _RESOLVES),
    "DNS_RESOLVER": (BaseSettings.get, _RESOLVES),
    "TWISTED_DNS_RESOLVER": (_changed, _RESOLVES),
    "TWISTED_REACTOR": (lambda settings, name: settings[name] and _changed(settings, name), "newsfinder needs asyncio"),
}


def install(settings: BaseSettings) -> None:
    """Our defaults rank just above Scrapy's, so that any project's settings, and the command line, win."""
    for name in filter(str.isupper, dir(ours)):
        if name in _MERGED:
            _merge(settings, name)
        elif not name.startswith(_PROJECTS_OWN):
            settings.set(name, getattr(ours, name), priority="addon")
    for name, (is_refused, reason) in _REFUSED.items():
        if settings.getpriority(name) and is_refused(settings, name):
            raise InputError(f"{name}={settings[name]} cannot be used: {reason}")
    if _changed(settings, "ITEM_PROCESSOR") and settings["ITEM_PROCESSOR"] is not ItemProcessor:
        raise InputError("ITEM_PROCESSOR cannot be used: newsfinder has its own; add to ITEM_PIPELINES instead")
    settings.set("ITEM_PROCESSOR", ItemProcessor, priority=settings.maxpriority())


def _merge(settings: BaseSettings, name: str) -> None:
    """What the user says of one of Scrapy's components holds for ours that takes its place."""
    given = {key if isinstance(key, str) else global_object_name(key): key for key in settings.getdict(name)}
    merged = {key: value for key, value in getattr(ours, name).items() if key not in given} | settings.getdict(name)
    for replaced, replacement in ours.replacements.items():
        if replaced in given and replacement not in given:
            merged[replacement], merged[given[replaced]] = merged[given[replaced]], None
    for component, place in merged.items():
        if isinstance(component, str) and name in _COMPONENTS:
            _check(name, component, is_on=place is not None, is_users=component in given)
    settings.set(name, merged, priority=max(settings.getpriority(name) or 0, SETTINGS_PRIORITIES["addon"]))


def _check(setting: str, component: str, *, is_on: bool, is_users: bool) -> None:
    if not is_on:
        if reason := next((reason for name, reason in _NEEDED.items() if component.startswith(name)), None):
            raise InputError(f"{component} cannot be switched off: {reason}")
    elif is_users:
        try:
            load_object(component)
        except (ImportError, NameError, ValueError) as error:
            raise InputError(f"{setting}: {component} cannot be loaded ({error}). Is it on PYTHONPATH?") from error
