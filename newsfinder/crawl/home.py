"""A station's homepage, and what it tells of the site: moved, parked, the same as another, and on what platform."""

from dataclasses import replace
from urllib.parse import urlsplit

from scrapy.http import Response

from newsfinder.crawl.decisions import health, platforms
from newsfinder.crawl.decisions.leads import story_anchors
from newsfinder.crawl.replies import Reply
from newsfinder.crawl.visit import Visit
from newsfinder.extract.listing import Anchor, Listing, is_parked
from newsfinder.extract.wordpress_api import root_in_header
from newsfinder.middlewares.failures import BadReply, Busy, Ignored, Parked, SameSite, Unreachable
from newsfinder.middlewares.pages import page_of
from newsfinder.urls import clean_url, host_key, origin_of, site_key, within

FEW_STORIES = 8
STORIES_OF_A_SITE = 3  # a consent page has a link or two that look like stories
_FOR_SALE = "the domain is for sale or suspended"


def listing_in(reply: Reply) -> Listing:
    """The page's listing, with the links that `parse_listing` yielded."""
    listing: Listing = reply.document or Listing(reply.response.url, [], [], None)
    known = {anchor.url: anchor for anchor in listing.anchors}
    urls = ((link.url if link.url in known else clean_url(link.url, listing.url), link) for link in reply.links)
    return replace(listing, anchors=[known.get(url) or Anchor(url, link.title or "") for url, link in urls if url])


async def open_home(visit: Visit) -> Listing:
    reply = await _fetch(visit)
    response, state = reply.response, visit.state
    page, listing = page_of(response), listing_in(reply)
    listed, home = visit.station.url, health.address_after(visit.station.url, page.url)
    stories = len(story_anchors(listing, lambda url: within(home, url, subdomains=True)))
    if reason := health.no_news_site(home) or (stories < FEW_STORIES and is_parked(page) and _FOR_SALE):
        raise Parked(reason)
    state.redirected_to = None
    if site_key(home) == site_key(listed):
        settle_at(visit, home)
    elif not (has_stories := stories >= STORIES_OF_A_SITE or listing.feeds) and not _is_permanent(response):
        raise BadReply(f"its homepage leads to {site_key(home)}, which has no stories")
    elif has_stories and _is_permanent(response):
        earlier = state.moved_from or listed
        state.moved_from = None if site_key(earlier) == site_key(home) else earlier
        settle_at(visit, home)
    else:
        state.redirected_to, visit.station = home, replace(visit.station, url=home)
        if has_stories and (first := _claimant(visit, home)):
            raise SameSite(f"for now the same site as {first}")
    link_header = b", ".join(response.headers.getlist("Link")).decode("latin-1")
    listing.api = listing.api or root_in_header(link_header)
    recognise(visit, reply.response.body)
    return listing


def _is_permanent(response: Response) -> bool:
    """Of the hops that leave a host. A site may also send its visitors around within itself."""
    urls = [*response.meta.get("redirect_urls", ()), response.url]
    hops = list(zip(urls, urls[1:], response.meta.get("redirect_reasons", ()), strict=False))
    leaving = [hop for hop in hops if host_key(hop[0]) != host_key(hop[1])]
    return all(status in (301, 308) for *_, status in leaving or hops)


async def _fetch(visit: Visit) -> Reply:
    url = visit.station.url
    visit.patience.waits_twice = not _other_form(visit, "no answer")  # else that form is the second try
    try:
        return await visit.get_page(url, is_story=False)
    except Unreachable as error:
        if isinstance(error, Busy | BadReply | Ignored) or not (other := _other_form(visit, str(error))):
            raise
        visit.has_failed = True
        try:
            return await visit.get_page(other, is_story=False)
        except Unreachable:
            raise error from None
    finally:
        visit.patience.waits_twice = True


def _other_form(visit: Visit, reason: str) -> str | None:
    """Lists are careless about "www." and "https", and an old domain may forward only plain http to the new one.

    An address that the user gave, or that has worked, is not given up for a bad certificate or a silence.
    """
    parts = urlsplit(visit.station.url)
    if reason == "no such host":
        bare = parts.netloc.removeprefix("www.")
        other = f"www.{bare}" if bare == parts.netloc else bare
        return parts._replace(netloc=other).geturl() if bare.count(".") == 1 else None
    unproven = not (visit.state.home or visit.target.named or visit.options.stations)
    if not parts.port and (reason == "connection refused" or (unproven and not reason.startswith("HTTP"))):
        return parts._replace(scheme="http" if parts.scheme == "https" else "https").geturl()
    return None


def settle_at(visit: Visit, home: str) -> None:
    """Takes `home` as the station's address from now on."""
    visit.station = replace(visit.station, url=home)
    visit.state.home, visit.state.same_as = home, _claimant(visit, home)
    if visit.state.same_as:
        raise SameSite(f"the same site as {visit.state.same_as}")


def _claimant(visit: Visit, home: str) -> str | None:
    """The other station for which this run crawls that site."""
    key = visit.state.key
    first = key if visit.target.named else visit.crawl.claims.setdefault(site_key(home), key)
    return None if first == key else first


def recognise(visit: Visit, markup: bytes) -> None:
    if not visit.state.platform and (platform := platforms.by_marks(markup)):
        visit.state.platform = platform.name
        fetcher = visit.crawl.fetcher
        fetcher.pacing.join(fetcher.pacing.site(visit.station.url), platform)


def root_of(url: str) -> str:
    return f"{origin_of(url)}/"
