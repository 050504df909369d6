"""The list that `near` prints: the best of what has come so far at once, and the rest when the slow stations are in."""

from collections import Counter
from datetime import timedelta

from newsfinder import clock
from newsfinder.commands.shared.base import for_terminal
from newsfinder.commands.shared.progress import Tally
from newsfinder.crawl.report import Report
from newsfinder.items import Article
from newsfinder.newsroom.rules import ranking
from newsfinder.newsroom.rules.ranking import Headline
from newsfinder.publish.shares import share_counts

# After so many seconds from the first story, the list is filled up to this share of its length.
WAVES = ((0.2, 0.1), (4.0, 0.4), (10.0, 0.75))


class Headlines(Tally):
    def __init__(self, stations: int, top: int, limit: int | None) -> None:
        super().__init__(stations)
        self.top, self.limit, self.printed = top, limit, 0
        self.articles: list[Article] = []
        self._shown: set[str] = set()
        self._waves_planned = False

    def add_stored(self, articles: list[Article]) -> None:
        counts = Counter[str | None]()
        for article in articles:
            counts[article.station_url] += 1
            if not self.limit or counts[article.station_url] <= self.limit:
                self.articles.append(article)

    def story(self, item: object) -> None:
        super().story(item)
        if isinstance(item, Article):
            self.articles.append(item)
            self._plan_waves()

    def station(self, report: Report) -> None:
        super().station(report)
        if self.articles:
            self._plan_waves()

    def _plan_waves(self) -> None:
        if not self._waves_planned:
            import asyncio

            self._waves_planned = True
            for seconds, share in WAVES:
                asyncio.get_running_loop().call_later(seconds, self._wave, round(self.top * share) or 1)

    def _wave(self, length: int) -> None:
        try:
            self.print_up_to(length)
        except BrokenPipeError:  # the reader, such as `head`, has seen enough
            import signal

            signal.raise_signal(signal.SIGTERM)

    def print_up_to(self, length: int, *, token: str | None = None) -> None:
        now = clock.now()
        groups = ranking.group(self.articles)
        unseen = (each for each in groups if self._shown.isdisjoint(ranking.marks(each.article)))
        waiting = ranking.ranked(unseen, now)
        if token:
            waiting = ranking.ranked(waiting, now, share_counts([each.article.url for each in waiting], token))
        for headline in waiting[: max(length - self.printed, 0)]:
            self._shown.update(ranking.marks(headline.article))
            self.printed += 1
            print(_lines(self.printed, headline), flush=True)

    def closing_line(self) -> str:
        failed = [report for report in self.reports if report.failed]
        if failed and len(failed) == self.stations and all(report.unreachable for report in failed):
            trouble = f" None of the {len(failed)} stations that were asked answered: is the network up?"
        else:
            trouble = f" {len(failed)} could not be read; `newsfinder stations health` says why." if failed else ""
        if not self.articles:
            return f"No stories. Try more --days, a wider --radius or fewer filters.{trouble}"
        stations = len({article.station_url for article in self.articles})
        more = " --top shows more." if self.printed == self.top < len(self.articles) else ""
        return f"{len(self.articles):,} stories from {stations} station{'s' * (stations > 1)}.{trouble}{more}"


def _lines(number: int, headline: Headline) -> str:
    article, others = headline.article, len(headline.stations) - 1
    facts = [_age(article), article.station or ""]
    if article.distance_miles is not None:
        facts.append(f"{article.distance_miles:.0f} mi")
    if others:
        facts.append(f"also on {others} other station{'s' * (others > 1)}")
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
