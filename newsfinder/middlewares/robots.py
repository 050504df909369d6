"""Obeys robots.txt as RFC 9309 says. Scrapy's own middleware allows everything when the file cannot be had."""

import asyncio
import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from time import monotonic
from urllib.parse import urlsplit
from weakref import WeakValueDictionary

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http.request import NO_CALLBACK
from scrapy.utils.datatypes import LocalCache

from newsfinder import clock
from newsfinder.middlewares.base import Middleware, patience_of
from newsfinder.middlewares.budgets import Patience
from newsfinder.middlewares.failures import Disallowed, Gone, Refused, Unreachable, download_failure, status_failure
from newsfinder.middlewares.redirects import RedirectLoop
from newsfinder.store import politeness
from newsfinder.urls import clean_url, host_key, origin_of

KEPT_FOR = timedelta(days=1)
KEPT_IN_TROUBLE = timedelta(hours=1)  # before the file is asked for again
MOST_BYTES = 512 * 1024  # RFC 9309 asks for at least 500 KiB
IN_MEMORY = 500

_AGENT_LINE = re.compile(r"^[ \t]*user[ -]?agent[ \t]*:?[ \t]*([\w-]+)[^\r\n]*", re.IGNORECASE | re.MULTILINE)
_WEB_PAGE = re.compile(r"\s*<(?:!doctype|html|head|body)", re.IGNORECASE)


@dataclass(slots=True)
class Rules:
    origin: str  # with https, or with or without "www.", if the site sent us there for the file
    parser: Protego
    fetched: datetime

    def sitemaps(self) -> list[str]:
        addresses = (clean_url(address, f"{self.origin}/") for address in self.parser.sitemaps)
        return list(dict.fromkeys(filter(None, addresses)))


class RobotsTxt(Middleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.agent: str = re.split(r"[/ ]", crawler.settings["ROBOTSTXT_USER_AGENT"] or "newsfinder")[0].lower()
        self._rules: LocalCache[str, Rules] = LocalCache(IN_MEMORY)
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def process_request(self, request: Request) -> Request | None:
        meta, url = request.meta, request.url
        if meta.get("is_robots"):
            return None
        rules = await self.rules(url, patience_of(request), meta.get("max_retry_times"))
        if rules.origin != origin_of(url) and "redirect_times" not in meta:  # saves each request a redirect
            return request.replace(url=rules.origin + url.removeprefix(origin_of(url)), dont_filter=True)
        if not rules.parser.can_fetch(url, self.agent):
            self.crawler.stats.inc_value("robotstxt/forbidden")
            raise Disallowed("disallowed by its robots.txt")
        rate = rules.parser.request_rate(self.agent)
        by_rate = rate.seconds / rate.requests if rate and rate.requests else 0
        self.session.pacing.site(url).crawl_delay = min(max(rules.parser.crawl_delay(self.agent) or 0, by_rate), 86400)
        return None

    async def rules(self, url: str, patience: Patience, retries: int | None = None) -> Rules:
        """Raises Unreachable or Refused if the file cannot be had and there is no older copy."""
        origin = origin_of(url)
        async with self._locks.setdefault(origin, asyncio.Lock()):
            rules = self._rules.get(origin) or self._stored(origin)
            if not rules or clock.now() - rules.fetched > KEPT_FOR:
                try:
                    rules = self._read(origin, *await self._download(origin, patience, retries), rules)
                except (Unreachable, Refused):
                    if not rules:
                        raise
                    rules.fetched = clock.now() - KEPT_FOR + KEPT_IN_TROUBLE
            self._rules[origin] = self._rules[rules.origin] = rules
            return rules

    def _stored(self, origin: str) -> Rules | None:
        stored = politeness.robots(self.session.store, origin)
        return Rules(origin, self._parse(stored[0]), stored[1]) if stored else None

    async def _download(self, origin: str, patience: Patience, retries: int | None) -> tuple[str, bytes]:
        """The address that answered, and the file. It is empty if the site has none for us."""
        # A site that is slow with this small file is not waited for as long as for a page.
        timeout, began = self.crawler.settings.getfloat("DOWNLOAD_TIMEOUT") / 2, monotonic()
        meta = {"is_robots": True, "patience": patience, "download_timeout": timeout}
        meta |= {} if retries is None else {"max_retry_times": retries}
        request = Request(f"{origin}/robots.txt", NO_CALLBACK, meta=meta, dont_filter=True)
        failure: Exception | None
        url = request.url
        try:
            response = await self.crawler.engine.download_async(request)
        except Exception as error:
            failure = download_failure(error, request.url, began)
        else:
            url = response.url
            if not (failure := status_failure(response, began)):
                return url, response.body
        is_client_error = isinstance(failure, Refused) and 400 <= failure.status < 500 and failure.status != 429
        if is_client_error or isinstance(failure, Gone | RedirectLoop):
            return url, b""
        raise failure

    def _read(self, origin: str, url: str, file: bytes, older: Rules | None) -> Rules:
        now, body = clock.now(), file[:MOST_BYTES].decode("utf-8-sig", "replace")
        if _WEB_PAGE.match(body) and not _AGENT_LINE.search(body):  # it may be a maintenance page, so it is not kept
            return Rules(origin, older.parser if older else self._parse(""), now - KEPT_FOR + KEPT_IN_TROUBLE)
        landed = origin_of(url) if urlsplit(url).path == "/robots.txt" else origin
        for each in {origin, landed}:
            politeness.save_robots(self.session.store, each, body, now)
        is_downgrade = origin.startswith("https:") and not landed.startswith("https:")
        is_preferred = host_key(landed) == host_key(origin) and not is_downgrade
        return Rules(landed if is_preferred else origin, self._parse(body), now)

    def _parse(self, body: str) -> Protego:
        """A group is ours if it names our whole name, with or without a version. Protego matches any part of it."""

        def named(line: re.Match[str]) -> str:
            return f"User-agent: {self.agent if line[1].lower() == self.agent else '~another~'}"

        return Protego.parse(_AGENT_LINE.sub(named, body.replace("\r", "\n")))
