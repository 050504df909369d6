"""From a Query to the sequence numbers of its stories, in order."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence

from newsfinder.store import events
from newsfinder.store.database import Store
from newsfinder.store.query import Query
from newsfinder.store.query_sql import QuerySql
from newsfinder.store.search import Search


def numbers(store: Store, query: Query) -> Sequence[int]:
    """All at once, so that no cursor stays open while the caller works."""
    end = None if query.limit is None else query.offset + query.limit
    if (query.search or "").strip():
        return Search(store, query).by_relevance()
    if query.grouped:
        found = QuerySql(store, query).one_of_each_group(end)
    else:
        found = array("q", (row[0] for row in QuerySql(store, query).rows("s.seq", end)))
    return found[query.offset : end]


def by_event(store: Store, query: Query) -> Iterable[list[int]]:
    """The numbers of each event's stories, with the events in the order of their first."""
    found = defaultdict(list)
    for seq, event in QuerySql(store, query).rows(f"s.seq, {events.EVENT}", None):
        found[event].append(seq)
    return found.values()
