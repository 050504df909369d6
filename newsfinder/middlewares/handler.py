"""The download handler for http and https."""

import os

import certifi
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from twisted.internet._sslverify import ClientTLSOptions
from twisted.internet.ssl import CertificateOptions, OpenSSLDefaultPaths
from twisted.web.client import BrowserLikePolicyForHTTPS


class SharedTrust(BrowserLikePolicyForHTTPS):
    """Verifies certificates with one TLS context. Scrapy's policy reads the whole trust store for each connection."""

    def __init__(self) -> None:
        os.environ.setdefault("SSL_CERT_FILE", certifi.where())  # pyOpenSSL finds no store on macOS or Windows
        self._options = CertificateOptions(trustRoot=OpenSSLDefaultPaths(), fixBrokenPeers=True)  # type: ignore[arg-type]

    def creatorForNetloc(self, hostname: bytes, port: int) -> ClientTLSOptions:  # type: ignore[override]
        return ClientTLSOptions(self._options._makeTLSConnection, hostname.decode("ascii"))


class Handler(HTTP11DownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._pool.cachedConnectionTimeout = 15  # a large crawl would otherwise run out of file descriptors
        if crawler.settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES"):
            self._contextFactory = SharedTrust()  # type: ignore[assignment]
