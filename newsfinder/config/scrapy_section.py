"""The [Scrapy] section: which of its settings are passed on."""

import re
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from typing import Any

from newsfinder import __version__
from newsfinder.config import values
from newsfinder.config.values import Entry

# These would replace our parts, our politeness or our guards. `-s` can still set them, for one run.
_LEFT_OUT = re.compile(
    r"(?:ITEM_PIPELINES|ITEM_PROCESSOR|\w+_MIDDLEWARES|EXTENSIONS|ADDONS|DOWNLOAD_HANDLERS|FEED_EXPORTERS)(?:_BASE)?"
    r"|(?:CONCURRENT|AUTOTHROTTLE|ROBOTSTXT|REDIRECT|METAREFRESH|COOKIES|SCHEDULER|TELNETCONSOLE|REMOTE_CONTROL"
    r"|TWISTED)_\w+|\w+_(?:CLASS|MODULES?)|DOWNLOADER|SCHEDULER|DNS_RESOLVER|BOT_NAME|JOBDIR(?:NAME)?|LOG_STDOUT"
    r"|DOWNLOAD_(?:MAXSIZE|SLOTS)|RETRY_(?:HTTP_CODES|EXCEPTIONS)|URLLENGTH_LIMIT|FORCE_CRAWLER_PROCESS"
)
_GENTLE = {"ROBOTSTXT_OBEY": True, "CONCURRENT_REQUESTS_PER_DOMAIN": 1, "LOG_STDOUT": False, "COOKIES_ENABLED": False}
_USUAL_DELAY = 0.5
_NOT_OURS = re.compile(r"news-?please|newscrawler|mozilla|googlebot|bingbot|example\.com|yourdomain", re.IGNORECASE)
_LOG_LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL")


def _log_level(value: Any) -> str:
    if (level := values.word(value).upper()) not in _LOG_LEVELS:
        raise values.unknown("level", level, _LOG_LEVELS)
    return level


# The settings that people usually set, so that a slip in one is caught here and not half-way through a crawl.
_TYPES: dict[str, Callable[[Any], Any]] = {
    "LOG_LEVEL": _log_level,
    "USER_AGENT": values.text,
    "DEFAULT_REQUEST_HEADERS": values.mapping,
    **dict.fromkeys(("DOWNLOAD_DELAY", "DOWNLOAD_TIMEOUT", "CLOSESPIDER_TIMEOUT", "STATION_PATIENCE"), values.number),
    **dict.fromkeys(
        ("RETRY_TIMES", "DEPTH_LIMIT", "CLOSESPIDER_ITEMCOUNT", "CLOSESPIDER_PAGECOUNT"), values.whole_number
    ),
    **dict.fromkeys(("ROBOTSTXT_OBEY", "DOWNLOAD_VERIFY_CERTIFICATES", "ALLOW_PRIVATE_ADDRESSES"), values.boolean),
}


def read_scrapy(entries: Mapping[str, Entry], *, from_news_please: bool) -> tuple[dict[str, Any], list[str]]:
    """The settings to pass on, and the names of those left out."""
    settings, left_out = {}, []
    for key, entry in entries.items():
        name = key.upper()
        if name not in _TYPES and (meant := get_close_matches(name, _TYPES, n=1, cutoff=0.88)):
            raise entry.error(values.unknown("setting", name, meant))
        value = entry.read(_TYPES.get(name, _untyped))
        if _is_harmless(name, value, from_news_please):
            settings[name] = value
        else:
            left_out.append(name)
    if "newsfinder" not in settings.get("USER_AGENT", "newsfinder"):
        settings["USER_AGENT"] += f" newsfinder/{__version__}"
    return settings, left_out


def _untyped(value: Any) -> Any:
    return {"true": True, "false": False, "none": None}.get(str(value).lower(), value)


def _is_harmless(name: str, value: Any, from_news_please: bool) -> bool:
    if name == "USER_AGENT":
        return "newsfinder" in value or not _NOT_OURS.search(value)
    if name == "DEFAULT_REQUEST_HEADERS":
        return "user-agent" not in map(str.lower, value)
    if name == "DOWNLOAD_DELAY":
        return not from_news_please or value >= _USUAL_DELAY
    return (name in _GENTLE and value == _GENTLE[name]) or not _LEFT_OUT.fullmatch(name)
