"""A station's homepage, and what it tells of the site: moved, parked, the same as another, and on what platform."""

from dataclasses import replace
from urllib.parse import urlsplit

from newsfinder.crawl.decisions import health, platforms
from newsfinder.crawl.decisions.leads import story_anchors
from newsfinder.crawl.replies import Reply
from newsfinder.crawl.visit import Visit
from newsfinder.extract.listing import Anchor, Listing, is_parked
from newsfinder.middlewares.failures import BadReply, Busy, Ignored, Parked, SameSite, Unreachable
from newsfinder.middlewares.pages import page_of
from newsfinder.urls import clean_url, origin_of, site_key

FEW_STORIES = 8


def listing_in(reply: Reply) -> Listing:
    """The page's listing, with the links that `parse_listing` yielded."""
    listing: Listing = reply.document or Listing(reply.response.url, [], [], None)
    known = {anchor.url: anchor for anchor in listing.anchors}
    urls = ((link.url if link.url in known else clean_url(link.url, listing.url), link) for link in reply.links)
    return replace(listing, anchors=[known.get(url) or Anchor(url, link.title or "") for url, link in urls if url])


async def open_home(visit: Visit) -> Listing:
    reply = await _fetch(visit)
    page, listing = page_of(reply.response), listing_in(reply)
    settle_at(visit, health.address_after(visit.station.url, page.url))
    if len(story_anchors(listing, visit.is_own)) < FEW_STORIES and is_parked(page):
        raise Parked("the domain is for sale or suspended")
    recognise(visit, reply.response.body)
    return listing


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
    if reason := health.no_news_site(home):
        raise Parked(reason)
    visit.station = replace(visit.station, url=home)
    state = visit.state
    state.home, state.same_as = home, None
    if not visit.target.named and (first := visit.crawl.claims.setdefault(site_key(home), state.key)) != state.key:
        state.same_as = first
        raise SameSite(f"the same site as {first}")


def recognise(visit: Visit, markup: bytes) -> None:
    if not visit.state.platform and (platform := platforms.by_marks(markup)):
        visit.state.platform = platform.name
        fetcher = visit.crawl.fetcher
        fetcher.pacing.join(fetcher.pacing.site(visit.station.url), platform)


def root_of(url: str) -> str:
    return f"{origin_of(url)}/"
