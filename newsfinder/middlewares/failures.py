"""The ways in which a fetch gives nothing. Each message is a phrase for the closing table."""

import logging
import math
from datetime import datetime

from scrapy import exceptions
from scrapy.http import Response

from newsfinder.errors import NewsfinderError

logger = logging.getLogger(__name__)

REFUSALS = (401, 402, 403, 406, 451)
_NETWORK_ERRORS: dict[type[BaseException], str] = {
    exceptions.CannotResolveHostError: "no such host",
    exceptions.DownloadTimeoutError: "no answer",
    exceptions.DownloadConnectionRefusedError: "connection refused",
    exceptions.DownloadFailedError: "connection failed",
    exceptions.ResponseDataLossError: "a reply that broke off",
    EOFError: "a reply that broke off",
}
_DECOMPRESSORS = ("gzip", "zlib", "brotli", "zstd")


class FetchError(Exception):
    pass


class Unreachable(FetchError):
    """No answer, or only server errors."""

    def __init__(self, reason: str, since: float = -math.inf) -> None:
        super().__init__(reason)
        self.since = since  # on the monotonic clock


class BadCertificate(Unreachable):
    """The site answered, but with a certificate that is not valid, or with no way to encrypt that we share."""


class Busy(Unreachable):
    """This address asks us to come back later. The site's other addresses may answer."""


class BadReply(Unreachable):
    """An answer that stands in for the real one, as a redirect loop or a maintenance page does."""


class NoStories(BadReply):
    """A site that had stories answers, and shows none."""


class Ignored(Unreachable):
    """A user's middleware or callback dropped the request, or failed on it. That says nothing of the site."""


class MiddlewareFailed(Ignored):
    pass


class Gone(FetchError):
    """There is nothing at the address that can be used."""

    def __init__(self, reason: str, status: int | None = None) -> None:
        super().__init__(reason)
        self.status = status


class Refused(FetchError):
    """The site said no."""

    def __init__(self, reason: str, status: int) -> None:
        super().__init__(reason)
        self.status = status


class Disallowed(FetchError, exceptions.IgnoreRequest):
    """robots.txt, or the guard against private addresses, forbids the request."""


class CutShort(FetchError):
    """Going on would mean waiting too long. It ends the station's part of the run."""

    def __init__(self, reason: str, until: datetime | None = None) -> None:
        super().__init__(reason)
        self.until = until


class NeedsBrowser(FetchError):
    """The page is empty without JavaScript, and no browser may be used, or it stays empty in one."""

    def __init__(self, reason: str, advice: str | None = None) -> None:
        super().__init__(reason)
        self.advice = advice  # if no browser was used


class Parked(FetchError):
    """The domain no longer holds a news site."""


class SameSite(FetchError):
    """Another station of this run is this very site."""


class Unsuited(FetchError):
    """The site lacks what this crawler needs. The next crawler of its chain may suit it."""


def status_failure(response: Response, began: float) -> FetchError | None:
    """None for 2xx and 304."""
    status = response.status
    if status == 429 or (status >= 500 and "Retry-After" in response.headers):
        return Busy(f"asked us to wait (HTTP {status})", began)
    if status == 408 or status >= 500:
        return Unreachable(f"HTTP {status}", began)
    if status in REFUSALS:
        return Refused(f"HTTP {status}", status)
    return Gone(f"HTTP {status}", status) if status >= 300 and status != 304 else None


def download_failure(error: BaseException, url: str, began: float) -> FetchError | NewsfinderError:
    """What an exception from the downloader means. One that we do not know is logged with its traceback."""
    if isinstance(error, FetchError | NewsfinderError):
        return error
    if isinstance(error, exceptions.DownloadCancelledError) or "DOWNLOAD_MAXSIZE" in str(error):
        return Gone("a reply that is too large")
    if isinstance(error, exceptions.IgnoreRequest):
        return Ignored("ignored by a middleware")
    if phrase := _NETWORK_ERRORS.get(type(error)):
        logger.debug("%s: %r", url, error)
        return Unreachable(phrase, began)
    if any(name in type(error).__module__ for name in _DECOMPRESSORS):
        return BadReply("a reply that cannot be unpacked")
    logger.error("A middleware failed on %s", url, exc_info=error)
    return MiddlewareFailed(f"an error in a middleware: {error!r:.80}")
