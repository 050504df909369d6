"""Keeps requests off private addresses, unless the user named the host or allowed them all."""

import asyncio
import ipaddress
import logging
import socket
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit
from urllib.request import getproxies

from aiohttp.abc import AbstractResolver, ResolveResult
from scrapy import Request
from scrapy.crawler import Crawler

from newsfinder.middlewares.base import Middleware
from newsfinder.middlewares.failures import Disallowed

logger = logging.getLogger(__name__)


def is_private(host: str) -> bool:
    """Judges by the text alone: a name that is not an address in some spelling is left to the resolver."""
    if host == "localhost" or host.endswith(".localhost"):
        return True
    try:
        address = ipaddress.ip_address(host if ":" in host else socket.inet_aton(host))
    except (ValueError, OSError):
        return False
    address = getattr(address, "ipv4_mapped", None) or address
    return not address.is_global or address.is_multicast


class AddressGuard(Middleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.allow_all = crawler.settings.getbool("ALLOW_PRIVATE_ADDRESSES")
        self._named: set[str] = set()
        self._is_first = True
        proxies = (address for scheme, address in getproxies().items() if scheme != "no")
        self._proxies = {urlsplit(proxy if "//" in proxy else f"//{proxy}").hostname or "" for proxy in proxies}
        handlers = crawler.settings.getdict("DOWNLOAD_HANDLERS").values()
        if not self.allow_all and any(each and not str(each).startswith("newsfinder.") for each in handlers):
            logger.warning("With your DOWNLOAD_HANDLERS, a link may reach a private address through a host's name")

    def allow(self, url: str) -> None:
        """The user has named this host."""
        self._named.add(urlsplit(url).hostname or "")

    def process_request(self, request: Request) -> None:
        meta = request.meta
        # A start request of the user's own, or the address given to `scrapy shell`.
        if "patience" not in meta and "redirect_times" not in meta and (self._is_first or meta.get("is_start_request")):
            self.allow(request.url)
        self._is_first = False
        host = urlsplit(request.url).hostname or ""
        if not self._allowed(host) and (is_private(host) or host in self._proxies):
            raise Disallowed("a private address")

    def check_lookup(self, name: str, addresses: list[str]) -> None:
        if not self._allowed(name) and name not in self._proxies and any(map(is_private, addresses)):
            raise Disallowed("a private address")

    def _allowed(self, host: str) -> bool:
        return self.allow_all or host in self._named


class GuardedResolver(AbstractResolver):
    """Checks the very addresses that are then connected to. Its own threads keep dead names from holding up others."""

    def __init__(self, crawler: Crawler) -> None:
        self.guard = crawler.get_downloader_middleware(AddressGuard)
        self.timeout = crawler.settings.getfloat("DNS_TIMEOUT")
        self._threads = ThreadPoolExecutor(crawler.settings.getint("REACTOR_THREADPOOL_MAXSIZE"))

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_UNSPEC
    ) -> list[ResolveResult]:
        lookup = self._threads.submit(socket.getaddrinfo, host, port, family, socket.SOCK_STREAM)
        found = await asyncio.wait_for(asyncio.wrap_future(lookup), self.timeout)
        if self.guard:
            self.guard.check_lookup(host, [str(address[0]) for *_, address in found])
        flags = socket.AI_NUMERICHOST | socket.AI_NUMERICSERV
        return [
            ResolveResult(hostname=host, host=str(address[0]), port=port, family=kind, proto=protocol, flags=flags)
            for kind, _, protocol, _, address in found
        ]

    async def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
