"""The one way to fetch. Every hop of every request passes the guard, robots.txt and the pacing."""

import asyncio
import logging
import math
from collections.abc import Mapping
from functools import partial
from itertools import count
from time import monotonic, process_time

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import (
    CannotResolveHostError,
    DownloadCancelledError,
    DownloadConnectionRefusedError,
    DownloadTimeoutError,
    IgnoreRequest,
)
from scrapy.http import Response

from newsfinder import clock, limits
from newsfinder.crawl.decisions import platforms
from newsfinder.crawl.failures import CutShort, Disallowed, FetchError, Gone, Refused, Unreachable
from newsfinder.crawl.pacing import Budget, Pacing, Patience
from newsfinder.crawl.rendering import Renderer
from newsfinder.crawl.robots import Robots, Rules
from newsfinder.extract.replies import is_challenge, meta_refresh, retry_after
from newsfinder.middlewares.guard import guard
from newsfinder.store import Store
from newsfinder.urls import clean_url, host_key, origin_of

logger = logging.getLogger(__name__)

REFUSALS = (401, 402, 403, 406, 451)
UNSTATED_WAITS = (5, 15, 900)  # seconds after each 429 in a row that names no time
# Scrapy's middlewares for these would act outside the pacing, and its robots middleware lets queued requests through.
DONE_HERE = {"dont_redirect": True, "dont_retry": True, "dont_obey_robotstxt": True, "allow_offsite": True}


def header(response: Response, name: str) -> str | None:
    value = response.headers.get(name)
    return value.decode("latin-1") if value else None


class Fetcher:
    def __init__(self, crawler: Crawler, store: Store) -> None:
        self.crawler = crawler
        settings = crawler.settings
        self.agent: str = settings["ROBOTSTXT_USER_AGENT"] or settings["BOT_NAME"]
        self.retries = settings.getint("RETRY_TIMES")
        self.timeout = settings.getfloat("DOWNLOAD_TIMEOUT")
        self.pacing = Pacing(
            store, settings.getfloat("DOWNLOAD_DELAY"), settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
        )
        self._robots = Robots(store)
        self.renderer = Renderer(crawler, self.get)
        self.last_answer_at = -math.inf  # tells a dead site from a network that is down

    async def get(
        self,
        url: str,
        patience: Patience,
        *,
        headers: Mapping[str, str] | None = None,
        retries: int | None = None,
        post: bytes | None = None,
    ) -> Response:
        """A reply of 2xx or 304 from the end of any redirects; otherwise a FetchError."""
        for _ in range(limits.REDIRECTS + 1):
            rules = await self.robots(url, patience, retries=retries)
            url = rules.origin + url.removeprefix(origin_of(url))
            if not rules.parser.can_fetch(url, self.agent):
                self.crawler.stats.inc_value("robotstxt/forbidden")
                raise Disallowed("disallowed by its robots.txt")
            request = Request(url, method="GET" if post is None else "POST", headers=headers, body=post)
            response = await self._answer(request, patience, retries, is_robots=False)
            if not (target := _redirect(response)):
                return _usable(response)
            url, post = target, post if response.status in (307, 308) else None
        raise Gone(f"more than {limits.REDIRECTS} redirects")

    async def robots(self, url: str, patience: Patience, *, retries: int | None = None) -> Rules:
        rules = await self._robots.rules(url, partial(self._robots_file, patience=patience, retries=retries))
        rate = rules.parser.request_rate(self.agent)
        delays = (
            rules.parser.crawl_delay(self.agent) or 0,
            rate.seconds / rate.requests if rate and rate.requests else 0,
        )
        self.budget(url).crawl_delay = min(max(delays), 86400)
        return rules

    def budget(self, url: str) -> Budget:
        return self.pacing.budget(host_key(url))

    async def _robots_file(self, url: str, patience: Patience, retries: int | None) -> Response:
        for _ in range(limits.REDIRECTS):
            # A site that is slow with this small file is not waited for as long as for a page.
            request = Request(url, meta={"download_timeout": self.timeout / 2})
            response = await self._answer(request, patience, retries, is_robots=True)
            if not (target := _redirect(response)):
                break
            url = target
        return response

    async def _answer(self, request: Request, patience: Patience, retries: int | None, *, is_robots: bool) -> Response:
        """One hop, tried again while there is hope."""
        site, began = self.budget(request.url), monotonic()
        self.pacing.join(site, platforms.by_reply(request.url))
        request.meta.update(DONE_HERE, download_slot=f"{site.name} robots" if is_robots else site.name)
        attempts = 1 + (self.retries if retries is None else retries)
        for attempt in count(1):
            failure: FetchError
            try:
                response = await self._download(request, site, patience, began, is_robots=is_robots)
            except Unreachable as error:
                failure = error
                if error.timed_out:  # waiting again costs most, and helps least
                    attempts = min(attempts, 1 + patience.waits_twice)
            else:
                if is_challenge(response.status, header(response, "cf-mitigated"), response.body):
                    raise Refused("a challenge page")
                if response.status not in (408, 429) and response.status < 500:
                    return response
                failure = self._trouble(response, site, attempt, began)
            if attempt >= attempts:
                break
            await asyncio.sleep(attempt * min(self.pacing.spacing * 2, 1))
        raise failure

    async def _download(
        self, request: Request, site: Budget, patience: Patience, began: float, *, is_robots: bool
    ) -> Response:
        if guard.refuses(request.url):
            raise Disallowed("a private address")
        assert self.crawler.engine
        async with self.pacing.turn(site, patience, is_robots=is_robots):
            busy_before = process_time()
            try:
                response = await self.crawler.engine.download_async(request.copy())
            except (DownloadCancelledError, IgnoreRequest) as error:
                raise Gone("a reply that is too large") from error
            except Exception as error:  # the network fails in more ways than Twisted names
                logger.debug("%s: %r", request.url, error)
                if guard.refuses(request.url):
                    raise Disallowed("a private address") from error
                raise Unreachable(_phrase(error), began, timed_out=isinstance(error, DownloadTimeoutError)) from error
            # Inside the turn, so that the request that is next in line already sees the platform.
            self.pacing.join(site, platforms.by_reply(response.url, response.headers))
        if response.status < 500:
            self.last_answer_at = monotonic()
            patience.extend(Patience.EARNED + process_time() - busy_before)  # our own work is not its slowness
        return response

    def _trouble(self, response: Response, site: Budget, attempt: int, began: float) -> FetchError:
        wait, limited = retry_after(header(response, "Retry-After"), clock.now()), response.status == 429
        if wait is None and limited:
            wait = UNSTATED_WAITS[min(attempt, len(UNSTATED_WAITS)) - 1]
        if wait is None:
            return Unreachable(f"HTTP {response.status}", began)
        self.pacing.hold(site, wait, rate_limited=limited)
        return CutShort(f"asked us to wait (HTTP {response.status})")


def _redirect(response: Response) -> str | None:
    if response.status in (301, 302, 303, 307, 308):
        location = response.headers.get("Location", b"") or b""
        if not location or not (target := clean_url(location.decode(errors="replace"), response.url)):
            raise Gone("a redirect to no web address")
        return target
    refresh = meta_refresh(response.body) if response.status == 200 else None
    target = refresh and clean_url(refresh, response.url)
    return target if target and target != response.url else None


def _usable(response: Response) -> Response:
    if response.status in REFUSALS:
        raise Refused(f"HTTP {response.status}")
    if response.status >= 300 and response.status != 304:
        raise Gone(f"HTTP {response.status}")
    return response


def _phrase(error: Exception) -> str:
    if isinstance(error, CannotResolveHostError):
        return "no such host"
    if isinstance(error, DownloadTimeoutError):
        return "no answer"
    if isinstance(error, DownloadConnectionRefusedError):
        return "connection refused"
    return "bad certificate" if "certificate" in repr(error).lower() else "connection failed"
