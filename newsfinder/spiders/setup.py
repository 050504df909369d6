"""Installs newsfinder's components beside the user's, and refuses the settings that would have no effect."""

from collections.abc import Callable
from typing import Any

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings, default_settings
from scrapy.utils.python import global_object_name

from newsfinder import settings as ours
from newsfinder.errors import InputError
from newsfinder.pipelines.processor import ItemProcessor

_MERGED = (
    *("DOWNLOADER_MIDDLEWARES", "SPIDER_MIDDLEWARES", "ITEM_PIPELINES", "EXTENSIONS"),
    *("DOWNLOAD_HANDLERS", "FEED_EXPORTERS"),
)
_PROJECTS_OWN = ("BOT_NAME", "SPIDER_MODULES", "COMMANDS_MODULE", "LOG_")  # beginnings of settings' names
_ROBOTS = "newsfinder.middlewares.robots.RobotsTxt"
_OBEYS = "newsfinder always obeys robots.txt"
_RESOLVES = "newsfinder looks up names itself, to keep links off private addresses"


def _changed(settings: BaseSettings, name: str) -> bool:
    return bool(settings[name] != getattr(default_settings, name, None))


_REFUSED: dict[str, tuple[Callable[[BaseSettings, str], Any], str]] = {
    "JOBDIR": (BaseSettings.get, "a crawl keeps its place in the store, so run the same command again to resume it"),
    "ROBOTSTXT_OBEY": (lambda settings, name: not settings.getbool(name), _OBEYS),
    "ROBOTSTXT_PARSER": (_changed, "newsfinder reads robots.txt with Protego"),
    "CONCURRENT_REQUESTS_PER_IP": (BaseSettings.getint, "sites are paced by name; see CONCURRENT_REQUESTS_PER_DOMAIN"),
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
    if settings.getdict("DOWNLOADER_MIDDLEWARES")[_ROBOTS] is None:
        raise InputError(f"the robots.txt middleware cannot be switched off: {_OBEYS}")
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
    settings.set(name, merged, priority=max(settings.getpriority(name) or 0, SETTINGS_PRIORITIES["addon"]))
