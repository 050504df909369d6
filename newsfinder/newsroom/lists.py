"""The lists of the site, a page at a time."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta, tzinfo
from typing import Any

from newsfinder.errors import InputError
from newsfinder.geo.places import resolve
from newsfinder.newsroom import upgrade
from newsfinder.newsroom.rules.acceptance import FURTHEST_AHEAD, LATE_FOR, LATE_OLDEST, MAIN_FEED_SIZE, as_listed
from newsfinder.newsroom.rules.records import Entry
from newsfinder.newsroom.rules.tagging import Taxonomy
from newsfinder.store import Store, event_rows, selection, stories, tags
from newsfinder.store.query import Query, parse_scopes

_INSTANT = timedelta(milliseconds=1)


@dataclass(frozen=True, slots=True)
class Page:
    entries: list[Entry]
    number: int
    has_next: bool
    late: int = 0  # how many of the last entries stand here because they were accepted late


def typed_query(
    store: Store, *, about: str | None = None, scope: str | Iterable[str] | None = None, **filters: Any
) -> Query:
    """`about` is a place as people type it, and `scope` one scope or several."""
    if about is not None:
        filters["about"] = resolve(about).key
    if scope is not None:
        filters["scopes"] = parse_scopes(scope if isinstance(scope, str) else ",".join(scope))
    if about is not None or scope is not None:
        upgrade.catch_up(store, since=filters.get("since"))
    return Query(**filters)


def dressed(store: Store, entries: Iterable[Entry], query: Query) -> list[Entry]:
    """As the site shows them, with the other stations that carry each story, and the tags to show."""
    found = list(entries)
    taxonomy = Taxonomy(tags.every(store))
    own = tags.story_taggings(store, [entry.seq for entry in found])
    copies = stories.copies(store, {entry.article.story or "" for entry in found}, query)

    def dress(entry: Entry) -> Entry:
        elsewhere = {copy.publisher_slug: copy for copy in copies[entry.article.story or ""]}
        elsewhere.pop(entry.publisher_slug or "", None)
        shown = taxonomy.shown(entry.article.tags, own[entry.seq])
        return replace(entry, article=as_listed(entry.article), also_on=tuple(elsewhere.values()), shown_tags=shown)

    return [dress(entry) for entry in found]


def page(store: Store, query: Query, number: int = 1, size: int = MAIN_FEED_SIZE) -> Page:
    if number < 1:
        raise InputError("pages are numbered from 1")
    found = list(stories.entries(store, replace(query, offset=(number - 1) * size, limit=size + 1, with_text=False)))
    return Page(dressed(store, found[:size], query), number, len(found) > size)


def main_feed(store: Store, query: Query, now: datetime, number: int = 1) -> Page:
    """The newest stories; after them, for a day, those that were accepted too late to be among them.

    Later pages leave the late ones out.
    """
    query = replace(
        query, status="accepted", grouped=True, listed_until=now + FURTHEST_AHEAD + _INSTANT, with_text=False
    )
    newest = page(store, query, min(number, 1))
    if not newest.has_next:
        return newest if number == 1 else Page([], number, False)
    lately = replace(
        query, accepted_since=now - LATE_FOR, listed_since=now - LATE_OLDEST, order="accepted", limit=MAIN_FEED_SIZE
    )
    shown = {entry.article.story for entry in newest.entries}
    late = [entry for entry in stories.entries(store, lately) if entry.article.story not in shown]
    late.sort(key=lambda entry: entry.listed)
    start, end = (number - 1) * MAIN_FEED_SIZE, number * MAIN_FEED_SIZE
    late_groups = {entry.article.story or "" for entry in late}
    repeats = set(event_rows.of_groups(store, late_groups))
    rest = [seq for seq in selection.numbers(store, replace(query, limit=end + len(late) + 1)) if seq not in repeats]
    if number == 1:
        return Page(newest.entries + dressed(store, late, query), 1, len(rest) > end, len(late))
    return Page(dressed(store, stories.numbered(store, rest[start:end], query), query), number, len(rest) > end)


def months(store: Store, query: Query, zone: tzinfo | None = UTC) -> list[date]:
    """The first day of each month that has stories, newest first. With no `zone`, by this computer's calendar."""
    found = []
    query = replace(query, order="newest", grouped=False, offset=0, limit=1, with_text=False)
    while latest := next(stories.entries(store, query), None):
        found.append(month := latest.listed.astimezone(zone).date().replace(day=1))
        query = replace(query, listed_until=_first_moment(month.year, month.month, zone))
    return found


def in_month(query: Query, year: int, month: int, zone: tzinfo | None = UTC) -> Query:
    try:
        start, end = _first_moment(year, month, zone), _first_moment(year + month // 12, month % 12 + 1, zone)
    except (ValueError, OverflowError, OSError):
        raise InputError(f"{year}-{month} is not a month") from None
    return replace(query, listed_since=start, listed_until=end)


def _first_moment(year: int, month: int, zone: tzinfo | None) -> datetime:
    return datetime(year, month, 1, tzinfo=zone).astimezone(UTC)
