"""Choosing the stored stories of an export, and saying why there are none."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import Any, Self

from newsfinder.errors import InputError
from newsfinder.extract.periods import parse_period
from newsfinder.items import Article
from newsfinder.newsroom.rules.records import Entry
from newsfinder.options import ARGUMENTS
from newsfinder.publish import event_lines
from newsfinder.publish.filters import Filter, describe, query_fields
from newsfinder.store import Store, selection, stories
from newsfinder.store.query import Query

_ALL_DAYS = 100_000
_WIDEST_OFFSET = timedelta(hours=14)


@dataclass(frozen=True, slots=True)
class Dates:
    """A bound without a zone goes by each story's own clock, so the result is the same on any computer."""

    since: datetime | None = None
    until: datetime | None = None  # not included
    words: str = ""

    @classmethod
    def typed(cls, days: str | None, since: str | None, until: str | None, now: datetime) -> Self:
        """From --days, --since and --until. `now` is in the user's zone."""
        start, end, words = None, None, []
        if days is not None and since is not None:
            raise InputError("give --days or --since, not both")
        if days is not None and (number := ARGUMENTS["days"].read(days)) < _ALL_DAYS:
            start = now - timedelta(days=number)
            words.append("in the last day" if number == 1 else f"in the last {number:g} days")
        if since is not None:
            start = parse_period(since, now).start
            words.append(f"since {since}")
        if until is not None:
            end = parse_period(until, now).end
            words.append(f"up to {until}")
        if start and end and start.replace(tzinfo=start.tzinfo or UTC) >= end.replace(tzinfo=end.tzinfo or UTC):
            raise InputError(f"no date is {' and '.join(words)}: the start, {start:%Y-%m-%d %H:%M}, is after the end")
        return cls(start, end, f"published {' and '.join(words)}" if words else "")

    def widened(self, query: Query) -> Query:
        since, until = self.since, self.until
        if since and not since.tzinfo:
            since = since.replace(tzinfo=UTC) - _WIDEST_OFFSET
        if until and not until.tzinfo:
            until = until.replace(tzinfo=UTC) + _WIDEST_OFFSET
        return replace(query, since=since, until=until)

    def admits(self, article: Article) -> bool:
        """Of a story that the widened query has found."""
        if article.published is None:
            return True
        first = last = article.published.replace(tzinfo=None)
        if article.date_precision == "day":
            last = datetime.combine(first, datetime.max.time())
        early = self.since and not self.since.tzinfo and last < self.since
        late = self.until and not self.until.tzinfo and first >= self.until
        return not (early or late)


@dataclass(frozen=True, slots=True)
class Export:
    filters: list[Filter]
    dates: Dates = Dates()
    base: Query = field(default_factory=Query)  # the order, and whatever else is no filter
    limit: int | None = None

    @property
    def query(self) -> Query:
        """It may find a few stories that `dates` does not admit."""
        return self.dates.widened(replace(self.base, **query_fields(self.filters)))

    def entries(self, store: Store, but: Callable[[int], bool] | None = None) -> Iterator[Entry]:
        """Streams. `but` says by a story's sequence number whether to leave it out."""
        query = self.query
        if not (but or self.dates.words):
            query = replace(query, limit=self.limit)
        numbers = selection.numbers(store, query)
        wanted = [number for number in numbers if not but(number)] if but else numbers
        found = (entry for entry in stories.numbered(store, wanted, query) if self.dates.admits(entry.article))
        return islice(found, self.limit)

    def events(self, store: Store, now: datetime) -> Iterator[tuple[Article, dict[str, Any]]]:
        """Each event's lead story, and the fields that its line has besides."""
        found = islice(event_lines.headlines(store, self.query, now, self.dates.admits), self.limit)
        return ((lead, event_lines.event_fields(headline)) for lead, headline in found)

    def finds_any(self, store: Store) -> bool:
        base = Query(include_undated=self.base.include_undated, include_removed=self.base.include_removed)
        probe = replace(self, base=replace(base, with_text=False), limit=1)
        return any(probe.entries(store))

    def why_empty(self, store: Store) -> str:
        if not Export([]).finds_any(store):
            return f'the store {store.path} has none yet. `newsfinder near "TOWN, ST"` or a crawl fills it'
        for one in self.filters:
            if not Export([one]).finds_any(store):
                return f"the store has none {one.words}"
        if not Export(self.filters).finds_any(store):
            return f"the store has some for each filter, but none {describe(self.filters)}"
        query = Query(**query_fields(self.filters), since=datetime.min.replace(tzinfo=UTC), limit=1, with_text=False)
        ends = [
            a.published for order in ("oldest", "newest") for a in stories.select(store, replace(query, order=order))
        ]
        those = f"those {describe(self.filters)}" if self.filters else "the stored ones"
        if not ends:
            return f"{those} have no date; --undated includes them"
        return f"none was {self.dates.words}; {those} are from {ends[0]:%Y-%m-%d} to {ends[-1]:%Y-%m-%d}"
