"""Keeps requests off private addresses, unless the user named the host or allowed them all."""

import ipaddress
import socket
from collections.abc import Sequence
from typing import Self
from urllib.parse import urlsplit
from urllib.request import getproxies

from scrapy.resolver import CachingThreadedResolver
from twisted.internet.defer import Deferred
from twisted.internet.error import DNSLookupError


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


class Guard:
    def __init__(self) -> None:
        self.allow_all = False
        self._named: set[str] = set()
        self._private: set[str] = set()  # names that turned out to lead to a private address
        self._proxies: set[str] = set()

    def reset(self, *, allow_all: bool) -> Self:
        self.allow_all = allow_all
        self._named, self._private = set(), set()
        proxies = (address for scheme, address in getproxies().items() if scheme != "no")
        self._proxies = {urlsplit(proxy if "//" in proxy else f"//{proxy}").hostname or "" for proxy in proxies}
        return self

    def allow(self, url: str) -> None:
        self._named.add(urlsplit(url).hostname or "")

    def _allowed(self, host: str) -> bool:
        return self.allow_all or host in self._named

    def refuses(self, url: str) -> bool:
        host = urlsplit(url).hostname or ""
        return not self._allowed(host) and (is_private(host) or host in self._private or host in self._proxies)

    def admits(self, name: str, address: str) -> bool:
        """May a connection be made to the address that `name` resolved to?"""
        if self._allowed(name) or name in self._proxies or not is_private(address):
            return True
        self._private.add(name)
        return False


# A process has one reactor, and so one resolver and one guard.
guard = Guard()


class GuardedResolver(CachingThreadedResolver):
    """Checks the very address that is then connected to."""

    def getHostByName(self, name: str, timeout: Sequence[int] = ()) -> Deferred[str]:
        def checked(address: str) -> str:
            if not guard.admits(name, address):
                raise DNSLookupError(f"{name} is at the private address {address}")
            return address

        return super().getHostByName(name, timeout).addCallback(checked)
