"""The further pages of a feed or a listing, one after the other."""

from newsfinder.crawl.decisions.leads import FRESH, OLD, Outcome, Reading
from newsfinder.crawl.decisions.state import Source
from newsfinder.crawl.harvest import Harvest
from newsfinder.crawl.reader import Reader
from newsfinder.extract.pagination import page_address
from newsfinder.middlewares.failures import Disallowed, FetchError, Gone, NeedsBrowser, Refused, Unreachable
from newsfinder.urls import within

MOST_PAGES = 500
MOST_PAGES_OF_A_FAR_SITE = 5  # few of its stories are fetched, so nothing may show where the window begins
MOST_PAGES_OF_ALL = 10  # with no window, for the spiders that are meant to read one page


class OlderPages:
    def __init__(self, reader: Reader, harvest: Harvest, source: Source, first: Reading) -> None:
        self.reader, self.harvest, self.source, self.page = reader, harvest, source, first
        self.visit, self.window = reader.visit, reader.window
        self.ended = False  # the list has been read to its end
        self.failure: FetchError | None = None
        self._passed, self._count = set(first.addresses), 1
        self._most = MOST_PAGES_OF_ALL if self.window.lifted and self.visit.crawler != "local" else MOST_PAGES
        if self.visit.target.far and source.kind != "feed":
            self._most = MOST_PAGES_OF_A_FAR_SITE

    async def next(self) -> Reading | None:
        """The caller deals with each page before the next is asked for."""
        page, url = self.page, self.page.older
        if not url or not (self.source.kind == "feed" or within(self.visit.station.url, url)):
            self.ended = self._count > 1 and not url
            return None
        if self._count >= self._most or self.visit.output.full:
            return None
        try:
            following = (self._count == 1 and await self._skip_late_pages(url)) or await self._read(url)
        except (Gone, Disallowed, Refused, Unreachable, NeedsBrowser) as error:
            is_beyond = isinstance(error, Gone) and error.status in (400, 404) and page.older_is_guess
            self.ended = is_beyond and self._count > 1
            is_ruled_out = isinstance(error, Disallowed) or (page.older_is_guess and isinstance(error, Gone | Refused))
            self.failure = None if self.ended or (is_ruled_out and self._count == 1) else error
            return None
        if following.addresses <= self._passed:
            self.ended = self.source.kind == "feed" and not following.entries and self._count > 1
            if not following.addresses and not page.older_is_guess and not self.ended:
                self.failure = Gone("an older page with no stories")
            return None
        self._passed |= following.addresses
        self.page, self._count = following, self._count + 1
        return following

    async def _read(self, url: str) -> Reading:
        kind = "feed" if self.source.kind == "feed" else "section"
        return await anext(self.reader.read(Source(url, kind, by_user=self.source.by_user)))

    async def _skip_late_pages(self, second: str) -> Reading | None:
        """For a past window: the first page that is not wholly later, found by doubling and halving its number."""
        if not self.window.end or page_address(second, 3) in (None, second) or not await self._is_late(self.page):
            return None
        late, beyond, found = 1, None, None
        while (beyond is None and late < 2**16) or (beyond and beyond - late > 1):
            number = (late + beyond) // 2 if beyond else late * 2
            try:
                page = await self._read(page_address(second, number) or "")
            except Gone:
                page = None
            if page and page.addresses - self._passed and await self._is_late(page):
                late = number
            else:
                beyond, found = number, page
        return found or await self._read(page_address(second, late) or "") if late > 1 else found

    async def _is_late(self, page: Reading) -> bool:
        if self.source.kind == "feed":
            return not page.sure and self.window.is_late(page.reach)
        for lead in reversed(page.main[-3:]):
            outcome = lead.outcome or await self.harvest.take(lead, self.source, sure=False)
            if outcome in (*OLD, *FRESH, Outcome.LATE):
                return outcome is Outcome.LATE
        return False
