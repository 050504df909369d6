"""Addresses: cleaning them, and telling when two mean the same story or the same site."""

import re
from hashlib import sha256
from urllib.parse import SplitResult, unquote, urljoin, urlsplit, urlunsplit

from w3lib.url import safe_url_string

from newsfinder import limits
from newsfinder.errors import InputError

_TRACKING = re.compile(
    r"(?:utm_\w*|mc_[ce]id|_hs\w+|pk_\w+|mtm_\w+|ns_\w+|at_(?:medium|campaign|custom\d)|itm_\w+|gnt-\w+|tbref"
    r"|fbclid|gclid|gbraid|wbraid|dclid|msclkid|twclid|igshid|yclid|_ga|_gl|ftag|taid|ocid|cmpid|intcid|icid|ncid"
    r"|smid|sr_share|ref|ref_src|referrer|ipid|phpsessid|jsessionid|cfid|cftoken|amp|share|replytocom)(?:=|$)"
    r"|(?:source|src|from|via|cmp|origin|track)=(?:rss|feed|home|twitter|facebook|email|newsletter)"
    r"|outputtype=amp$",
    re.IGNORECASE,
)
_SESSION = re.compile(r";jsessionid=[^/]*", re.IGNORECASE)
_WWW = re.compile(r"^www\d?\.(?=.+\.)")
_HOST = re.compile(r"[a-z0-9_](?:[a-z0-9_.-]*[a-z0-9])?|[0-9a-f:.]+")
_INDEX_PAGE = re.compile(r"/(?:(?:index|default|home|main)(?:\.\w{3,5})?|[^/]+\.(?:s?html?|php|aspx?|cfm|jsp))$")
# An id that stays when a headline edit changes the slug. It has a place of its own in the path: a number inside a
# slug may be part of the headline, and a run of digits may be a date.
_STORY_ID = re.compile(
    r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
    r"|(?<=/)[A-Z2-7]{26}(?=/?$)"
    r"|(?<=,)\d{4,}(?=/?$)"
    r"|(?<=/)(?:article)?(?!(?:19|20)\d\d[01]\d(?:[0-3]\d)?\b)\d{6,}(?=(?:\.html?)?/?$|/[^/]*-[^/]*/?$)"
    r"|(?<=-)\d{7,}(?=\.php$)"
)


def clean_url(url: str, base: str = "") -> str | None:
    """The absolute address without tracking parameters or fragment; None if it is no usable http(s) address."""
    if len(url) > limits.URL_CHARS:
        return None
    try:
        parts = urlsplit(safe_url_string(urljoin(base, url.strip()) if base else url.strip()))
        host, port = (parts.hostname or "").rstrip("."), parts.port
    except ValueError:
        return None
    if parts.scheme not in ("http", "https") or not _HOST.fullmatch(host):
        return None
    netloc = f"[{host}]" if ":" in host else host
    if port and port != (443 if parts.scheme == "https" else 80):
        netloc += f":{port}"
    query = "&".join(pair for pair in parts.query.split("&") if pair and not _TRACKING.match(pair))
    return urlunsplit((parts.scheme, netloc, _SESSION.sub("", parts.path) or "/", query, ""))


def typed_url(text: str) -> str:
    """An address as a person types it, with or without its scheme."""
    address = text.strip()
    if not re.match(r"[a-z][a-z0-9+.-]*:(?!\d+(?:/|$))", address, re.IGNORECASE):
        address = "https://" + address.removeprefix("//")
    url = clean_url(address)
    host = (urlsplit(url).hostname or "") if url else ""
    if not url or not (host == "localhost" or "." in host or ":" in host) or "@" in urlsplit(address).netloc:
        raise InputError(f"{text.strip()[:100]!r} is not a web address, such as https://www.example.com/")
    return url


def _host(parts: SplitResult) -> str:
    return _WWW.sub("", parts.netloc.lower())


def host_key(url: str) -> str:
    """The host, with its port, less "www."."""
    return _host(urlsplit(url))


def site_key(url: str) -> str:
    """What names a station: "example.com", or "example.com/boston" on a shared host."""
    parts = urlsplit(url)
    return _host(parts) + _INDEX_PAGE.sub("", parts.path.lower().rstrip("/"))


def within(site_url: str, url: str, *, subdomains: bool = False) -> bool:
    """Is `url` on the site's host and under its path?"""
    host, _, path = site_key(site_url).partition("/")
    parts = urlsplit(url)
    other = _host(parts)
    if other != host and not (subdomains and other.endswith("." + host)):
        return False
    return not path or f"{parts.path.lower()}/".startswith(f"/{path}/")


def url_key(url: str) -> str:
    """The same for every form of one story's cleaned address: http or https, www or not, an edited slug."""
    parts = urlsplit(url)
    path = unquote(parts.path)
    if found := _STORY_ID.findall(path):
        return f"{_host(parts)}#{found[-1]}"
    query = "&".join(sorted(parts.query.split("&")))
    return _host(parts) + path.rstrip("/").removesuffix("/amp") + (query and f"?{query}")


def story_id(url: str) -> str:
    """The id of a story that is first seen at this cleaned address."""
    return sha256(url_key(url).encode()).hexdigest()[:16]
