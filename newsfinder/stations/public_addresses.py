"""Making an outlet's front page out of what the public lists give as its website."""

import re

from newsfinder.stations.identity import outlet_key
from newsfinder.urls import clean_url

# With their subdomains.
_FOR_SALE = """hugedomains.com buydomains.com afternic.com dan.com sedo.com domainmarket.com findingresult.com
    namejet.com venture.com godaddy.com dropcatch.com undeveloped.com uniregistry.com brandbucket.com namebright.com"""
_PLATFORMS = """facebook.com twitter.com x.com instagram.com youtube.com google.com issuu.com topix.com topix.net
    zwire.com bcentral.com smalltownpapers.com statenews.net myspace.com linkedin.com wikipedia.org archive.org
    yahoo.com wn.com tunein.com live365.com newsmemory.com"""
_NATIONAL = """klove.com air1.com afa.net myflr.org familyradio.com tbn.org daystar.com iontelevision.com ctnonline.com
    tct.tv metv.com cnhi.com usatoday.com wsj.com csmonitor.com espn.com espn.go.com c-span.org disney.com hsn.com
    qvc.com 3abn.org ewtn.com moodyradio.org wayfm.com relevantradio.com bbnradio.org"""
_NO_OUTLETS = tuple(f".{host}" for host in f"{_FOR_SALE} {_PLATFORMS} {_NATIONAL}".split())
# National in themselves, though their subdomains and paths are local outlets.
_NETWORKS = frozenset(
    """univision.com telemundo.com iheart.com radio.com audacy.com cbslocal.com cbsnews.com abclocal.go.com patch.com
    bizjournals.com pbs.org npr.org wordpress.com blogspot.com""".split()
)

_RUN_TOGETHER = re.compile(r"(?<=.)https?://|Newsletter$|\s")
_PARTS = re.compile(r"(?:https?:/*)?((?:[a-z0-9_-]+\.)+[a-z]{2,})\.?(?::(?:80|443))?(/[^?#]*)?([?#].*)?", re.IGNORECASE)
_USUAL = re.compile(r"https://(?:www\.)?([^./]+\.[^./]+)/")
_PARKED_HOST = re.compile(r"ww\d+\.")
# An outlet's stories do not lie under such a path, so it cannot mark off a part of the host.
_NO_SCOPE = re.compile(r"/(?:category|tags?|topics?|term|node|stations?|cgi-bin|apps|basic-page|\d+)(?:/|$)")


def front_page(website: str) -> tuple[str, str] | None:
    """The outlet's key and address. None for an IP address, a sale page, a platform, a national site or no address."""
    found = _PARTS.fullmatch(_RUN_TOGETHER.split(website.strip(), maxsplit=1)[0])
    if not found or _PARKED_HOST.match(host := found[1].lower()):
        return None
    if f".{host}".endswith(_NO_OUTLETS):
        return None
    url, path, query = f"https://{host}/", found[2] or "/", found[3] or ""
    if path != "/" and host.endswith((".edu", ".gov", ".us")):  # the rest of such a host is not the outlet's
        url = clean_url(path, url) or url
    elif path != "/" and not query.startswith("?") and (full := clean_url(f"https://{host}{path}")):
        own = "".join(outlet_key(full).partition("/")[1:])
        if own and not _NO_SCOPE.match(own):
            url = full[: len(url) + len(own)]  # with the slash that follows, if one does
    usual = _USUAL.fullmatch(url)  # spares nine rows in ten the parsing
    key = usual[1] if usual else outlet_key(url)
    return None if key in _NETWORKS else (key, url)
