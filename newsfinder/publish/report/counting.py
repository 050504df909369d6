"""The stories that a report counts, and what it counts each as. `export --report` writes these same stories."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import lru_cache
from math import inf

from newsfinder.extract.syndication import agency_in, dateline_agency
from newsfinder.items import Station
from newsfinder.newsroom.rules import originality
from newsfinder.newsroom.rules.originality import StoryRow
from newsfinder.newsroom.rules.records import Publisher
from newsfinder.newsroom.rules.topics import NEEDS
from newsfinder.publish.export import Dates
from newsfinder.publish.report.region import Region
from newsfinder.stations.identity import by_outlet
from newsfinder.store import Store, publishers, report_rows

CLASSES = (
    *("original", "copy", "local", "need", "first", "shared"),
    *("inside", "outside", "unplaced", "partial", "undated"),
)
UNNAMED = "unnamed"  # the source of agency or chain copy that credits nobody
TIED = "tied"  # of a story that several stations ran at once, so that nobody can tell whose it is
_CREDITS_READ = 3  # of each agency story's copies, as reading a text is dear


@dataclass
class Counted:
    """Each set holds the numbers of stories."""

    stories: dict[int, StoryRow]
    classes: dict[str, set[int]]
    needs: dict[str, set[int]]
    publishers: dict[int, Publisher]  # all of the store's, by id
    inside: set[int]  # the ids of those that are based in the region
    undated_left_out: int
    sources: dict[int, str] = field(default_factory=dict)  # of each copy: a station's key, an agency, UNNAMED or TIED


def station_of(publisher: Publisher) -> Station:
    where = publisher.city, publisher.state, publisher.latitude, publisher.longitude
    return Station(publisher.url, publisher.name, None, *where, key=publisher.key)


def count(
    store: Store, region: Region, dates: Dates, kinds: Collection[str] | None = None, *, undated: bool = False
) -> Counted:
    """All stories of the region's own stations, and those of any other that are about the region."""
    known = {publisher.id: publisher for publisher in publishers.every(store)}
    inside = {id for id, publisher in known.items() if region.holds(station_of(publisher))}
    own, about = report_rows.of_publishers(store, inside), region.stories_about(store)
    numbers, no_date = own | about, report_rows.undated(store)
    if is_dated := bool(dates.since or dates.until):
        since, until = (bound and bound.replace(tzinfo=bound.tzinfo or UTC) for bound in (dates.since, dates.until))
        numbers &= report_rows.published_around(store, since, until) | no_date
    numbers -= report_rows.unwanted(store, numbers, kinds)
    left_out = numbers & no_date if is_dated and not undated else set()
    numbers -= left_out

    rows = list(report_rows.with_their_events(store, numbers))
    wanted = [row for row in rows if row.seq in numbers]
    stories = {row.seq: row for row in (_within(wanted, dates) if is_dated else wanted)}
    if len(stories) < len(numbers):
        numbers = set(stories)
    needs = {need: report_rows.tagged(store, slugs) & numbers for need, slugs in NEEDS.items()}
    classes = {
        "local": about.intersection([row.seq for row in stories.values() if row.scope == "local"]),
        "need": set[int]().union(*needs.values()),
        "inside": numbers & own,
        "outside": numbers - own,
        "unplaced": {row.seq for row in stories.values() if row.scope is None},
        "partial": {row.seq for row in stories.values() if row.partial},
        "undated": numbers & no_date,
    }
    counted = Counted(stories, classes, needs, known, inside, len(left_out))
    _compare(store, counted, rows)
    return counted


def _within(rows: Iterable[StoryRow], dates: Dates) -> Iterable[StoryRow]:
    """As `export` goes by them: a bound without a zone is on each story's own clock."""

    def seconds(bound: datetime | None, missing: float) -> tuple[float, bool]:
        return (bound.replace(tzinfo=bound.tzinfo or UTC).timestamp(), not bound.tzinfo) if bound else (missing, False)

    (since, own_start), (until, own_end) = seconds(dates.since, -inf), seconds(dates.until, inf)
    for row in rows:
        start, end = row.published, row.published_end
        if (
            start is None
            or end is None
            or (end + row.offset * own_start >= since and start + row.offset * own_end < until)
        ):
            yield row


def _compare(store: Store, counted: Counted, rows: list[StoryRow]) -> None:
    """Holds each story against the others of its event, wherever and whenever they were published."""
    newsrooms = {each.id: same[0].id for same in by_outlet(counted.publishers.values()) for each in same}
    # Most stories are alone in their event, and need no comparing.
    alone: dict[str, StoryRow] = {}
    events: dict[str, list[StoryRow]] = {}
    for row in rows:
        if (other := alone.setdefault(row.event, row)) is not row:
            events.setdefault(row.event, [other]).append(row)
        elif row.syndicated:
            events[row.event] = [row]
    stories, sources, shared, first = counted.stories, counted.sources, set(), set()
    by_agency: list[list[StoryRow]] = []
    for event in events.values():
        if not any(row.seq in stories for row in event):
            continue
        originals = []
        for copies in originality.copies(event):
            if (origin := originality.origin(copies, newsrooms)) == "agency":
                by_agency.append(copies)
                continue
            originals.append(copies[0])
            for copy in copies[1:]:
                source = counted.publishers.get(newsrooms.get(copies[0].publisher, 0))
                sources[copy.seq] = TIED if origin == "tied" else source.key if source else UNNAMED
        entrants, winner = originality.race(originals, newsrooms) if len(originals) > 1 else ([], None)
        shared.update([row.seq for row in entrants])
        if winner:
            first.add(winner.seq)
    sources |= _agencies(store, by_agency)
    counted.sources = {seq: source for seq, source in sources.items() if seq in stories}
    numbers, copied = stories.keys(), set(counted.sources)
    counted.classes |= {
        "copy": copied,
        "original": numbers - copied,
        "shared": numbers & shared,
        "first": numbers & first,
    }


def _agencies(store: Store, groups: list[list[StoryRow]]) -> dict[int, str]:
    """All copies of a story get the agency that the earliest of them to credit any does."""
    in_byline, named = lru_cache(maxsize=None)(agency_in), {}
    marked = [seq for rows in groups for seq in [row.seq for row in rows if row.syndicated][:_CREDITS_READ]]
    for seq, authors, opening in report_rows.credits(store, marked):
        if agency := next(filter(None, map(in_byline, authors)), None) or dateline_agency(opening):
            named[seq] = agency
    sources = {}
    for rows in groups:
        agency = next((named[row.seq] for row in rows if row.seq in named), UNNAMED)
        sources.update({row.seq: agency for row in rows})
    return sources
