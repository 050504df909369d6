"""The site's front page: one entry for an event, the top events first and then all others, the newest first."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import islice

from newsfinder.geo import areas
from newsfinder.geo.areas import Area
from newsfinder.items import Article
from newsfinder.newsroom import lists
from newsfinder.newsroom.rules import ranking
from newsfinder.newsroom.rules.acceptance import MAIN_FEED_SIZE
from newsfinder.newsroom.rules.ranking import Headline
from newsfinder.newsroom.rules.records import Entry
from newsfinder.store import Store, event_rows, selection, stories
from newsfinder.store.event_rows import EventRow
from newsfinder.store.query import Query

RANKED_SPAN = timedelta(days=3)  # back from the newest story, so that an old store has a front page too
QUIET_SPAN = timedelta(days=7)  # where that does not fill a page
# Reading a story costs too much to rank all of a city's. These many events of each kind contend for the top.
_NEWEST, _MOST_REPORTED, _OF_THE_TOWN, _OF_THE_COUNTY = 45, 25, 40, 20
_COUNTED = 1_500  # the newest stories, among which the most reported events are sought


@dataclass(frozen=True, slots=True)
class FrontPage:
    page: lists.Page  # the lead story of each event
    events: list[Headline]  # in the same order
    ranked: int  # how many of them are top events


def page(
    store: Store, query: Query, now: datetime, number: int, area: Area | None = None, left_out: Collection[str] = ()
) -> FrontPage:
    """Recent stories about the reader's `area` come from any station. `left_out` are the keys of stations."""
    query = replace(query, status="accepted", grouped=False, order="newest", with_text=False)
    edition = _Edition(store, query, area, left_out)
    top = ranking.ranked(edition.headlines(edition.contenders()), now)
    start, end = (number - 1) * MAIN_FEED_SIZE, number * MAIN_FEED_SIZE
    others = list(islice(edition.events(but={each.event for each in top}), max(0, end + 1 - len(top))))
    shown = top[start:end] + edition.headlines(others[max(0, start - len(top)) : max(0, end - len(top))])
    leads = lists.dressed(store, (edition.entries[each.article.id or ""] for each in shown), query)
    return FrontPage(lists.Page(leads, number, len(top) + len(others) > end), shown, len(top[start:end]))


class _Edition:
    def __init__(self, store: Store, query: Query, area: Area | None, left_out: Collection[str]) -> None:
        self._store, self._query, self._area, self._left_out = store, query, area, left_out
        self._of_the_town: list[EventRow] = []
        self.entries: dict[str, Entry] = {}  # those that were read, by id

    def _rows(self, query: Query) -> list[EventRow]:
        return event_rows.numbered(self._store, selection.numbers(self._store, query), self._left_out)

    def contenders(self) -> list[str]:
        area, anywhere = self._area, replace(self._query, radius=None)
        asked = [self._query, replace(anywhere, about=area.key)] if area else [self._query]
        newest = [entry.listed for one in asked for entry in stories.entries(self._store, replace(one, limit=1))]
        if not newest:
            return []
        for span in (RANKED_SPAN, QUIET_SPAN):
            since = max(newest) - span
            rows = self._rows(replace(self._query, listed_since=since, limit=_COUNTED))
            if len(rows) >= MAIN_FEED_SIZE:
                break
        newsrooms = defaultdict(set)
        for row in rows:
            if not row.syndicated:
                newsrooms[row.event].add(row.publisher)
        found = _events(sorted(rows, key=lambda row: row.syndicated), _NEWEST)
        found += sorted(newsrooms, key=lambda event: -len(newsrooms[event]))[:_MOST_REPORTED]
        if area:
            self._of_the_town = self._rows(replace(asked[1], listed_since=since, limit=3 * _OF_THE_TOWN))
            found += _events(self._of_the_town, _OF_THE_TOWN)
        if area and area.kind == "town" and (county := areas.county(area.county or "")):
            nearby = replace(self._query, about=county.key, listed_since=since, limit=3 * _OF_THE_COUNTY)
            found += _events(self._rows(nearby), _OF_THE_COUNTY)
        return list(dict.fromkeys(found))

    def events(self, but: set[str]) -> Iterator[str]:
        """By their newest stories."""
        seen, offset, limit = set(but), 0, 500
        while numbers := selection.numbers(self._store, replace(self._query, offset=offset, limit=limit)):
            for row in event_rows.numbered(self._store, numbers, self._left_out):
                if row.event not in seen:
                    seen.add(row.event)
                    yield row.event
            offset, limit = offset + limit, 2 * limit

    def headlines(self, events: list[str]) -> list[Headline]:
        if not events:
            return []
        rows = self._rows(replace(self._query, events=events)) + self._of_the_town
        numbers = list(dict.fromkeys(row.seq for row in rows if row.event in events))
        found = list(stories.numbered(self._store, numbers, self._query))
        self.entries |= {entry.article.id or "": entry for entry in found}
        wanted = self._area or areas.by_key(self._query.about or "")
        return ranking.group(map(_dated, found), self._query.centre, wanted)


def _dated(entry: Entry) -> Article:
    """An undated story that was accepted, such as one that an editor added, is as fresh as its place in the lists."""
    return entry.article if entry.article.published else replace(entry.article, published=entry.listed)


def _events(rows: Iterable[EventRow], most: int) -> list[str]:
    return list(dict.fromkeys(row.event for row in rows))[:most]
