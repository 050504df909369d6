"""The list that `near` prints: the best of what has come so far at once, and the rest when the slow stations are in."""

import signal
import sys
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from newsfinder import clock
from newsfinder.commands.shared.progress import CrawlProgress
from newsfinder.crawl.plan import Plan
from newsfinder.crawl.report import Report
from newsfinder.geo.places import Place
from newsfinder.items import Article
from newsfinder.newsroom.rules import ranking
from newsfinder.newsroom.rules.ranking import Headline
from newsfinder.publish.event_lines import event_fields
from newsfinder.publish.export import Dates
from newsfinder.publish.formats import JsonLinesWriter
from newsfinder.publish.shares import share_counts
from newsfinder.stations import off_region
from newsfinder.store import Store, selection, stories
from newsfinder.wording import counted, first_few, for_terminal

# Each wave is the seconds after the first story, the share of the list that is filled by then, and how local a story
# must be for that. A printed line cannot be moved, so news from further away waits for the slow stations. While
# nothing is printed yet, the latest wave is tried again as stories come.
WAVES = ((0.2, 0.1, ("town",)), (4.0, 0.4, ("town",)), (10.0, 0.75, ("town", "nearby")))
NAMED_STATIONS = 3


@dataclass(frozen=True, slots=True)
class ListOptions:
    top: int
    limit: int | None = None  # stories of one station
    tags: Collection[str] = ()
    as_json: bool = False


class Headlines(CrawlProgress):
    def __init__(self, store: Store, stations: int, centre: Place | None, options: ListOptions) -> None:
        super().__init__(stations)
        self.store, self.centre, self.options, self.printed = store, centre, options, 0
        self.articles: dict[str, Article] = {}  # by id
        self._counts = Counter[str | None]()
        self._shown: set[str | None] = set()
        self._waves_planned = options.as_json  # a program wants the final order
        self._unfilled: tuple[int, Collection[str]] | None = None  # the last wave, while nothing is printed
        self._has_more = False
        self._write_error: OSError | None = None

    def add(self, articles: Iterable[Article]) -> None:
        limit = self.options.limit
        for article in articles:
            known, full = article.id in self.articles, limit and self._counts[article.station_url] >= limit
            if (known or not full) and set(article.tags).issuperset(self.options.tags):
                self._counts[article.station_url] += not known
                self.articles[article.id or ""] = article

    def story(self, item: object) -> None:
        super().story(item)
        if isinstance(item, Article):
            self.add([item])
            self._plan_waves()

    def station(self, report: Report) -> None:
        super().station(report)
        if self.articles:
            self._plan_waves()

    def _plan_waves(self) -> None:
        import asyncio  # not needed when the store answers alone

        if self._unfilled:
            asyncio.get_running_loop().call_later(WAVES[0][0], self._wave, *self._unfilled)
            self._unfilled = None
        elif not self._waves_planned:
            self._waves_planned = True
            for seconds, share, reaches in WAVES:
                length = round(self.options.top * share) or 1
                asyncio.get_running_loop().call_later(seconds, self._wave, length, reaches)

    def _wave(self, length: int, reaches: Collection[str]) -> None:
        if self._write_error:
            return
        try:
            self.print_up_to(length, reaches=reaches)
            self._unfilled = None if self.printed else (length, reaches)
        except OSError as error:  # the disk is full, or the reader, such as `head`, has seen enough
            self._write_error = error
            signal.raise_signal(signal.SIGTERM)

    def _unshown(self) -> list[Headline]:
        """Since a story came, its event may have been joined with another, or the story found to be removed."""
        events = stories.events_of(self.store, self.articles)
        self.articles = {id: article for id, article in self.articles.items() if id in events}
        for id, article in self.articles.items():
            article.event = events[id]
        point = (self.centre.latitude, self.centre.longitude) if self.centre else None
        groups = ranking.group(self.articles.values(), point, self.centre.area if self.centre else None)
        return [each for each in groups if self._shown.isdisjoint(article.id for article in each.articles)]

    def print_up_to(self, length: int, *, reaches: Collection[str] = ranking.REACHES, token: str | None = None) -> None:
        if self._write_error:
            raise self._write_error
        now, room = clock.now(), max(length - self.printed, 0)
        waiting = ranking.ranked((each for each in self._unshown() if each.reach in reaches), now)
        if token:
            waiting = ranking.ranked(waiting, now, share_counts([each.article.url for each in waiting], token))
        self._has_more = len(waiting) > room
        for headline in waiting[:room]:
            self._shown.update(article.id for article in headline.articles)
            self.printed += 1
            if self.options.as_json:
                JsonLinesWriter(sys.stdout.buffer).write(headline.article.line() | event_fields(headline))
            else:
                print(_lines(self.printed, headline), flush=True)

    def closing_line(self) -> str:
        failed = [report for report in self.reports if report.failed]
        if failed and len(failed) == self.stations and all(report.unreachable for report in failed):
            trouble = f" None of the {len(failed)} stations that were asked answered: is the network up?"
        else:
            trouble = f" {len(failed)} could not be read; `newsfinder stations health` says why." if failed else ""
        if gaps := sum(report.has_gap for report in self.reports):
            trouble += f" {gaps} may have more stories than were found."
        if not self.articles:
            return f"No stories. Try more --days, a wider --radius or fewer filters.{trouble}"
        stations = len({article.station_url for article in self.articles.values()})
        more = " --top shows more." if self._has_more else ""
        return f"{counted(len(self.articles), 'story', 'stories')} from {counted(stations, 'station')}.{trouble}{more}"


def stored_stories(store: Store, plan: Plan, start: datetime, fresh: set[str]) -> Iterator[Article]:
    """All that the `fresh` stations in range have, and any station's stories about the place."""
    dates, query = Dates(plan.options.since, plan.options.until), plan.query(start)
    query = replace(query, until=dates.widened(query).until)
    keys = {target.station.key: target.far for target in plan.targets}
    found = list(stories.entries(store, replace(query, station_keys=[key for key in fresh if not keys[key]])))
    if plan.area:
        about = replace(query, about=plan.area, station_keys=list(keys) if plan.options.stations else None)
        read = {entry.seq for entry in found}
        others = [number for number in selection.numbers(store, about) if number not in read]
        found += off_region.without(store, list(stories.numbered(store, others, about)))
    return (entry.article for entry in found if dates.admits(entry.article))


def _lines(number: int, headline: Headline) -> str:
    article, others = headline.article, [other.station or "" for other in headline.others]
    facts = [_age(article), article.station or ""]
    if article.distance_miles is not None:
        facts.append(f"{article.distance_miles:.0f} mi")
    if others:
        facts.append(f"also on {first_few(others, NAMED_STATIONS)}")
    lines = (f"{number:>3}. {article.title}", f"     {' · '.join(facts)}", f"     {article.url}")
    return "\n".join(map(for_terminal, lines))


def _age(article: Article) -> str:
    if not article.published:
        return "undated"
    now = clock.now().astimezone(article.published.tzinfo)
    passed = max(now - article.published, timedelta(0))
    if article.date_precision == "day" or passed >= timedelta(days=2):
        days = (now.date() - article.published.date()).days
        return "today" if days <= 0 else "yesterday" if days == 1 else f"{days} days ago"
    minutes = passed // timedelta(minutes=1)
    return f"{minutes} min ago" if minutes < 60 else f"{minutes // 60} h ago"
