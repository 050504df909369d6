"""Addresses: cleaning them, and telling when two mean the same story or the same site."""

import re
from functools import cache, lru_cache
from hashlib import sha256
from typing import TYPE_CHECKING
from urllib.parse import unquote, urljoin, urlsplit, urlunsplit

from w3lib.url import safe_url_string

from newsfinder import limits
from newsfinder.errors import InputError

if TYPE_CHECKING:
    from tldextract import TLDExtract

_TRACKING = re.compile(
    r"(?:utm_\w*|mc_[ce]id|_hs\w+|mtm_\w+|at_(?:medium|campaign|custom\d)|itm_\w+|gnt-\w+|tbref"
    r"|fbclid|gclid|gbraid|wbraid|dclid|msclkid|twclid|igshid|yclid|_ga|_gl|ftag|taid|ocid|cmpid|intcid|icid|ncid"
    r"|(?:pk|ns)_(?:campaign|source|medium|content|kwd|keyword|mchannel|linkname|fee)|wt[._]mc(?:_id)?|mkt_tok"
    r"|smid|sr_share|ref(?!=\d+$)|ref_src|referrer|ipid|phpsessid|jsessionid|cfid|cftoken|amp|share|replytocom)"
    r"(?:=|$)"
    r"|(?:source|src|from|via|cmp|origin|track|partner|emc)=(?:rss|feed|home|twitter|facebook|email|newsletter)"
    r"|outputtype=amp$",
    re.IGNORECASE,
)
_SESSION = re.compile(r";jsessionid=[^/]*", re.IGNORECASE)
_WWW = re.compile(r"^www\d?\.(?=.+\.)")
_HOST = re.compile(r"[a-z0-9_](?:[a-z0-9_.-]*[a-z0-9])?|[0-9a-f:.]+")
_INDEX_PAGE = re.compile(r"/(?:(?:index|default|home|main)(?:\.\w{3,5})?|[^/]+\.(?:s?html?|php|aspx?|cfm|jsp))$")
# Most addresses need no cleaning, and this is many times faster than taking them apart.
_CLEAN = re.compile(r"https?://[a-z0-9]++(?:[.-][a-z0-9]++)*+(?:/(?!\.)[A-Za-z0-9_.,~-]*+)++")
_ORIGIN = re.compile(r"https?://[^/?#]+")
# An id that stays when a headline edit changes the slug. It has a place of its own in the path: a number inside a
# slug may be part of the headline, and a run of digits may be a date, a time or a count within the day. In doubt it is
# no id: a story that is seen twice costs less than one that is taken for another.
_MONTH, _DAY, _YEAR = r"(?:0[1-9]|1[0-2])", r"(?:0[1-9]|[12]\d|3[01])", r"(?:19|20)\d\d"
_NO_DATE = (
    rf"(?!0|(?:{_YEAR}{_MONTH}(?:{_DAY}(?:\d\d){{0,3}})?|[0-3]\d{_MONTH}{_DAY}"
    rf"|(?:{_MONTH}{_DAY}|{_DAY}{_MONTH})(?:{_YEAR}|[0-3]\d))\b)"
)
_END = r"(?=(?:\.html?)?$)"
_STORY_ID = re.compile(
    r"(?<=[/_-])([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=[^/]*$)"
    r"|/([A-Z2-7]{26})$"
    rf"|,(?!{_YEAR}$)(\d{{4,}})$"
    rf"|/(article\d{{6,}}){_END}"
    rf"|/{_NO_DATE}(\d{{8,}}){_END}"
    rf"|-[^/-]*+/{_NO_DATE}(\d{{6,7}}){_END}"
    rf"|/{_NO_DATE}(\d{{6,}})/[^/-]*+-[^/]*+$"
    rf"|-{_NO_DATE}(\d{{7,}})\.php$"
)
_ID_IN_QUERY = re.compile(r"(?:^|&)(?:p|[ans]?id|(?:story|article|news|post|item|entry)\w*)=", re.IGNORECASE)


def clean_url(url: str, base: str = "") -> str | None:
    """The absolute address without tracking parameters or fragment; None if it is no usable http(s) address."""
    if url[:1] == "/" and (origin := _ORIGIN.match(base)) and url[:2] != "//" and _CLEAN.fullmatch(origin[0] + url):
        url = origin[0] + url
    if len(url) > limits.URL_CHARS:
        return None
    if _CLEAN.fullmatch(url):
        return url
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
    cleaned = urlunsplit((parts.scheme, netloc, _SESSION.sub("", parts.path) or "/", query, ""))
    return cleaned if len(cleaned) <= limits.URL_CHARS else None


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


@lru_cache(maxsize=256)
def _host(netloc: str) -> str:
    return _WWW.sub("", netloc.lower())


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


def host_key(url: str) -> str:
    """The host, with its port, less "www."."""
    return _host(urlsplit(url).netloc)


@cache
def _public_suffixes() -> "TLDExtract":
    from tldextract import TLDExtract

    return TLDExtract(suffix_list_urls=(), cache_dir=None)  # the list that it ships, never one from the network


def registered_domain(host: str, *, hosted: bool = False) -> str:
    """Gives "bbc.co.uk" for "news.bbc.co.uk". `hosted`: a name under a host such as blogspot.com is a domain too."""
    parts = _public_suffixes()(host, include_psl_private_domains=hosted)
    return parts.top_domain_under_public_suffix or (host if parts.ipv4 else ".".join(host.split(".")[-2:]))


def same_domain(one: str, other: str) -> bool:
    one, other = host_key(one), host_key(other)
    if one == other or one.split(".")[-2:] != other.split(".")[-2:]:  # most need no list, which is slow to load
        return one == other
    return registered_domain(one, hosted=True) == registered_domain(other, hosted=True)


@lru_cache(maxsize=256)
def site_key(url: str) -> str:
    """What names a station: "example.com", or "example.com/boston" on a shared host."""
    parts = urlsplit(url)
    return _host(parts.netloc) + _INDEX_PAGE.sub("", parts.path.lower().rstrip("/"))


def within(site_url: str, url: str, *, subdomains: bool = False) -> bool:
    """Is `url` on the site's host and under its path?"""
    host, _, path = site_key(site_url).partition("/")
    parts = urlsplit(url)
    other = _host(parts.netloc)
    if other != host and not (subdomains and other.endswith("." + host)):
        return False
    return not path or f"{parts.path.lower()}/".startswith(f"/{path}/")


@lru_cache(maxsize=256)
def url_key(url: str) -> str:
    """The same for every form of one story's cleaned address: http or https, www or not, an edited slug."""
    parts = urlsplit(url)
    path = unquote(parts.path, errors="backslashreplace").rstrip("/").removesuffix("/amp")
    if (found := _STORY_ID.search(path)) and not _ID_IN_QUERY.search(parts.query):
        return f"{_host(parts.netloc)}#{found[found.lastindex or 0]}"
    query = "&".join(sorted(parts.query.split("&")))
    return _host(parts.netloc) + path + (query and f"?{query}")


def story_id(url: str) -> str:
    """The id of a story that is first seen at this cleaned address."""
    return sha256(url_key(url).encode()).hexdigest()[:16]
