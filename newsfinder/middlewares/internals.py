"""Every use of a part of Scrapy, aiohttp or asyncio that is not public.

pyproject.toml bounds Scrapy's version for this file's sake.
"""

import asyncio
import gc
import ssl
from asyncio.sslproto import SSLProtocol
from time import monotonic

import aiohttp
from scrapy import Request
from scrapy.core.downloader.handlers._aiohttp import AiohttpDownloadHandler, _ClientResponse
from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.exceptions import (
    CannotResolveHostError,
    DownloadCancelledError,
    DownloadConnectionRefusedError,
    DownloadFailedError,
    DownloadTimeoutError,
    ResponseDataLossError,
)
from scrapy.http import Headers, Response

from newsfinder import limits, trust
from newsfinder.middlewares.base import Session
from newsfinder.middlewares.failures import BadCertificate, BadReply, FetchError
from newsfinder.middlewares.guard import GuardedResolver
from newsfinder.store.database import shorten_waits

KEEP_ALIVE = 15  # seconds; a large crawl would otherwise run out of file descriptors
TLS_BUFFER = 32 * 1024  # two of the largest records
GC_EVERY = 4_000  # new objects; at Python's 700, most are those of the page that is being read
ADDRESSES_KEPT = 600  # seconds
OP_LEGACY_SERVER_CONNECT = 0x4  # old servers, which browsers accept; `ssl` names it from Python 3.12

_TELL, _TRUST = "tell the site's owner", "if you trust it, name its authority in SSL_CERT_FILE"
# By OpenSSL's code. A chain that ends early looks the same whether its next link is an intermediate or a root.
_CERTIFICATE_FAULTS = {
    9: f"not valid yet; check this machine's clock, or {_TELL}",
    10: f"expired; {_TELL}",
    **dict.fromkeys((18, 19), f"unknown authority; {_TRUST}"),
    **dict.fromkeys((2, 20, 21), f"missing intermediate or unknown authority; {_TELL} or, {_TRUST}"),
    **dict.fromkeys((62, 64), f"made for the wrong host; check the station's address, or {_TELL}"),
}
_UNDERSTOOD = (CannotResolveHostError, DownloadCancelledError, DownloadTimeoutError, ResponseDataLossError, FetchError)


class HttpHandler(AiohttpDownloadHandler):
    """Scrapy's aiohttp handler with our resolver and authorities. Twisted's client cannot read long headers."""

    lazy = True
    experimental = False

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._unused, self._resolver = self._session, GuardedResolver(crawler)
        self._lacks_authorities = crawler.settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES")
        self._ssl_context.options |= OP_LEGACY_SERVER_CONNECT
        connector = aiohttp.TCPConnector(
            local_addr=self._bind_address,
            limit=0,  # the pacing has the limits
            resolver=self._resolver,
            use_dns_cache=crawler.settings.getbool("DNSCACHE_ENABLED"),
            ttl_dns_cache=ADDRESSES_KEPT,
            keepalive_timeout=KEEP_ALIVE,
        )
        self._session = aiohttp.ClientSession(
            connector=connector,
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            response_class=_ClientResponse,
            skip_auto_headers=self._unused.skip_auto_headers,
            middlewares=[_without_empty_body],
            max_headers=limits.HEADERS,
            max_line_size=limits.HEADER_BYTES,
            max_field_size=limits.HEADER_BYTES,
        )
        self._session._retry_connection = False  # it would ask again at once, past the pacing and RETRY_TIMES

    async def download_request(self, request: Request) -> Response:
        async with Session.of(self.crawler).unless_stopped():
            return await self._download(request)

    async def _download(self, request: Request) -> Response:
        if self._lacks_authorities and request.url.startswith("https:"):
            self._lacks_authorities = False
            self._ssl_context.load_verify_locations(cadata="".join(trust.authorities()))
        began, was_verbatim = monotonic(), request.meta.get("verbatim_url", False)
        request.meta["verbatim_url"] = True  # aiohttp would spell the address its own way
        try:
            return await super().download_request(request)
        except _UNDERSTOOD:
            raise
        except Exception as error:  # the network fails in more ways than aiohttp names
            cause = error.__cause__
            if isinstance(cause, aiohttp.ClientConnectorCertificateError):
                raise BadCertificate(f"bad certificate: {_fault(cause.certificate_error)}", began) from error
            if isinstance(cause, aiohttp.ClientSSLError):
                reason = (getattr(cause.os_error, "reason", None) or "TLS failed").replace("_", " ").lower()
                raise BadCertificate(f"no secure connection: {reason}; {_TELL}", began) from error
            if isinstance(cause, aiohttp.ClientResponseError) and not isinstance(cause, aiohttp.ClientHttpProxyError):
                raise BadReply("a reply that is not valid HTTP", began) from error
            if isinstance(error, DownloadConnectionRefusedError):
                raise
            raise DownloadFailedError(repr(error)) from error
        finally:
            request.meta["verbatim_url"] = was_verbatim

    @staticmethod
    def _extract_headers(response: _ClientResponse) -> Headers:
        """As bytes, which need not be UTF-8."""
        headers = Headers()
        for name, value in response.raw_headers:
            headers.appendlist(name, value)
        return headers

    async def close(self) -> None:
        await asyncio.gather(super().close(), self._unused.close(), self._resolver.close())


async def _without_empty_body(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """No browser gives a GET a length, and some firewalls refuse one that has it."""
    if request.method == "GET" and request.headers.get("Content-Length") == "0":
        del request.headers["Content-Length"]
    return await send(request)


def _fault(error: Exception) -> str:
    if not isinstance(error, ssl.SSLCertVerificationError):
        return str(error)
    return _CERTIFICATE_FAULTS.get(error.verify_code, f"{error.verify_message}; {_TELL}")


class EngineState:
    """Scrapy sends no signal when it begins to close, and none when it has lost a request."""

    def __init__(self, crawler: Crawler) -> None:
        self.engine = crawler.engine

    def lift_limit(self) -> None:
        """The pacing keeps CONCURRENT_REQUESTS. The downloader would count the requests that only wait their turn."""
        self.engine.downloader.total_concurrency = 0

    @property
    def is_closing(self) -> bool:
        return not self.engine.running or not self.engine._slot or self.engine._slot.closing is not None

    @property
    def is_empty(self) -> bool:
        slot, scraping = self.engine._slot, self.engine.scraper.slot
        assert slot
        assert scraping
        return not slot.inprogress and not slot.scheduler.has_pending_requests() and scraping.is_idle()

    def let_close(self) -> None:
        """Scrapy does not notice when the last thing that it waits for is an item from `start`."""
        slot = self.engine.scraper.slot
        if slot and slot.closing and not slot.closing.called:
            self.engine.scraper._check_if_closing()

    async def process_late(self, item: object) -> None:
        """For an item that must be written although `start` is no longer read."""
        await self.engine.scraper.start_itemproc_async(item, response=None)


def tune_process() -> None:
    """For a process that does nothing but crawl, once its modules are loaded."""
    SSLProtocol.max_size = TLS_BUFFER  # asyncio gives each connection 256 kB, and a large crawl keeps hundreds open
    gc.freeze()  # the modules, which every full collection would otherwise walk
    gc.set_threshold(GC_EVERY)


class StoppableProcess(AsyncCrawlerProcess):
    def _signal_shutdown(self, signum: int, frame: object) -> None:
        """Scrapy stops in the reactor's thread, which may be waiting for another program's lock on the store."""
        shorten_waits()
        super()._signal_shutdown(signum, frame)
