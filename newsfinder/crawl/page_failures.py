"""Keeps count of the story pages that fail in one visit, and says when to stop asking."""

from newsfinder import clock
from newsfinder.crawl.decisions import health
from newsfinder.crawl.visit import Visit
from newsfinder.middlewares.failures import CutShort, Disallowed, FetchError, Gone, NeedsBrowser, Refused

REFUSALS_IN_A_ROW = 3  # one page may be for members only; this many mean that the site wants no page read
FAILURES_IN_A_ROW = 6
WHOLE_SITE = 3  # failures with no success beside them


class PagesFail(CutShort):
    """No more pages are asked for. The sources that give headlines are still read."""


class PageFailures:
    def __init__(self, visit: Visit) -> None:
        self.visit, self.state = visit, visit.state
        refused_at = self.state.pages_refused_at
        self.refused = bool(
            refused_at and health.PASSING_TROUBLE <= visit.window.now - refused_at < health.PAGES_REFUSED_FOR
        )
        self.cut_short: FetchError | None = None
        self.last: FetchError | None = None
        self.successes = self.count = 0
        self._refusals = self._in_a_row = 0

    @property
    def may_fetch(self) -> bool:
        return not (self.refused or self.cut_short)

    @property
    def is_whole_site(self) -> bool:
        """Then a failure says nothing of its link."""
        return not self.successes and (self.count >= WHOLE_SITE or not self.may_fetch)

    def succeeded(self) -> None:
        self.successes += 1
        self._refusals = self._in_a_row = 0
        self.state.pages_refused_at = None

    def failed(self, error: FetchError) -> None:
        self.last = error
        self.count += not isinstance(error, Disallowed)
        if isinstance(error, Refused):
            self._refuse()
        elif isinstance(error, CutShort):
            self.cut_short = error
        elif not isinstance(error, Gone | Disallowed):
            self._in_a_row += 1
            if isinstance(error, NeedsBrowser) and self._in_a_row >= 2:
                self.cut_short = PagesFail(f"its pages are {error}")
            elif self._in_a_row >= FAILURES_IN_A_ROW:
                self.cut_short = PagesFail(f"its pages fail ({error})")

    def _refuse(self) -> None:
        """For an hour each visit tries one page, as a refusal may be a passing fault. After that one a day does."""
        now, since = clock.now(), self.state.pages_refused_at
        self._refusals += 1
        if self._refusals >= (1 if since else REFUSALS_IN_A_ROW):
            self.refused = True
            self.state.pages_refused_at = max(since, now - health.PASSING_TROUBLE) if since else now
