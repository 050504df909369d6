"""The ways in which a fetch gives nothing. Each message is a phrase for the closing table."""

from datetime import datetime


class FetchError(Exception):
    pass


class Unreachable(FetchError):
    """No answer, or only server errors."""

    def __init__(self, reason: str, since: float, *, timed_out: bool = False) -> None:
        super().__init__(reason)
        self.since = since  # on the monotonic clock
        self.timed_out = timed_out


class Gone(FetchError):
    """There is nothing at the address that can be used, and asking again will not change that."""


class Refused(FetchError):
    """The site said no."""


class Disallowed(FetchError):
    """robots.txt, or the guard against private addresses, forbids the request."""


class CutShort(FetchError):
    """Going on would mean waiting too long. It ends the station's part of the run."""

    def __init__(self, reason: str, until: datetime | None = None) -> None:
        super().__init__(reason)
        self.until = until


class NeedsBrowser(FetchError):
    """The page is empty without JavaScript, and no browser may be used."""


class Parked(FetchError):
    """The domain no longer holds a news site."""


class SameSite(FetchError):
    """Another station of this run is this very site."""


class Unsuited(FetchError):
    """The site lacks what this crawler needs. The next crawler of its chain may suit it."""
