"""The callbacks of the station spiders."""

import logging
from collections.abc import Iterable, Iterator
from datetime import UTC
from typing import Any

from scrapy import Request
from scrapy.http import Response

from newsfinder import clock
from newsfinder.crawl.candidate import Candidate, Origin
from newsfinder.crawl.decisions.leads import STORY
from newsfinder.crawl.replies import reply_to
from newsfinder.extract.article import read_article
from newsfinder.extract.feeds import NotAFeed, read_feed
from newsfinder.extract.listing import is_empty_shell, read_listing
from newsfinder.extract.page import Page
from newsfinder.extract.sitemaps import NotASitemap, read_sitemap
from newsfinder.heuristics.url_rank import rank_url
from newsfinder.items import Link
from newsfinder.middlewares.failures import Gone, NeedsBrowser
from newsfinder.middlewares.pages import page_of
from newsfinder.spiders.base import FetchingSpider
from newsfinder.urls import clean_url, same_domain

logger = logging.getLogger(__name__)


class ParsingSpider(FetchingSpider):
    """In a visit, the callbacks of sources yield a Link for each entry, and the visit decides which need a request.

    With no visit behind the response, as in `scrapy parse`, they yield the requests themselves.
    """

    def parse(self, response: Response, **_: Any) -> Any:
        return self.parse_article(response)

    def parse_feed(self, response: Response) -> Iterator[Link | Request]:
        try:
            feed = read_feed(response.body, response.url, zone=response.meta.get("zone", UTC))
        except ValueError as error:
            raise _unusable(response, error) from error
        yield from _listed(response, feed, feed.links, self.parse_article)

    def parse_sitemap(self, response: Response) -> Iterator[Link | Request]:
        try:
            sitemap, cut_off = read_sitemap(response.body, response.url, zone=response.meta.get("zone", UTC))
        except ValueError as error:
            raise _unusable(response, error) from error
        follow = self.parse_sitemap if sitemap.is_index else self.parse_article
        yield from _listed(response, (sitemap, cut_off), sitemap.links, follow)

    def parse_listing(self, response: Response) -> Iterator[Link | Request]:
        try:
            listing = read_listing(_shown_page(response, is_story=False), response.meta.get("zone", UTC))
        except ValueError as error:
            raise Gone(str(error)) from error
        links = [Link(anchor.url, anchor.text) for anchor in listing.anchors]
        if not reply_to(response):
            links = [k for k in links if same_domain(k.url, response.url) and rank_url(k.url, k.title or "") >= STORY]
        yield from _listed(response, listing, links, self.parse_article)

    def parse_article(self, response: Response) -> Iterator[Candidate]:
        """Yields the story as its page gives it. The pipelines decide whether it is one."""
        reply = reply_to(response)
        origin = (reply and reply.origin) or self.origin_of(response)
        origin.page, origin.body = _shown_page(response, is_story=True), response.body
        statuses = set(response.meta.get("redirect_reasons", ()))
        origin.has_moved = bool(statuses) and statuses <= {301, 308}
        zone, name = origin.window.zone, origin.station.name
        story = read_article(origin.page, zone=zone, site_name=name, now=clock.now(), link=origin.lead.link)
        yield Candidate.of(story, origin)

    def origin_of(self, response: Response) -> Origin:
        """For a page with no visit behind it."""
        raise NotImplementedError


def _listed(response: Response, document: object, links: list[Link], callback: Any) -> Iterable[Link | Request]:
    if reply := reply_to(response):
        reply.document = document
        return links
    addressed = ((clean_url(link.url or ""), link) for link in links)
    return (Request(url, callback, meta={"link": link}) for url, link in addressed if url)


def _shown_page(response: Response, *, is_story: bool) -> Page:
    page = page_of(response)
    if reply_to(response) and is_empty_shell(page):
        if "rendered" not in response.flags:
            raise NeedsBrowser("empty without JavaScript", response.meta.get("no_browser", "add render=true"))
        if is_story or not page.tree.css_first("a[href]"):  # a homepage with a few links is short, and not empty
            raise NeedsBrowser("empty even in a browser")
    return page


def _unusable(response: Response, error: ValueError) -> Gone:
    if not isinstance(error, NotAFeed | NotASitemap):  # past a limit, which the user should hear of
        logger.warning("%s was not read: %s", response.url, error)
    return Gone(str(error))
