"""What the person sees of a crawl: a progress bar on a terminal, and the closing table."""

import sys
from typing import TYPE_CHECKING, Self

from newsfinder.commands.shared.base import say
from newsfinder.crawl.report import Report
from newsfinder.wording import counted, table

if TYPE_CHECKING:
    from rich.progress import Progress

NAME_WIDTH = 36


class CrawlProgress:
    """Hears of each story and each finished station."""

    def __init__(self, stations: int = 0) -> None:
        self.stations, self.stories = stations, 0
        self.reports: list[Report] = []
        self._bar: Progress | None = None

    def __enter__(self) -> Self:
        if sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

            counts = TextColumn("{task.completed} of {task.total} stations, {task.fields[stories]} stories")
            console = Console(stderr=True, soft_wrap=True)
            self._bar = Progress(
                BarColumn(),
                counts,
                TimeElapsedColumn(),
                console=console,
                transient=True,
                redirect_stdout=sys.stdout.isatty(),
            )
            self._task = self._bar.add_task("", total=self.stations, stories=0)
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()

    def story(self, item: object) -> None:
        self.stories += 1
        self._show()

    def station(self, report: Report) -> None:
        self.reports.append(report)
        self._show()

    def planned(self, total: int) -> None:
        self.stations = total
        self._show()

    def _show(self) -> None:
        if self._bar:
            self._bar.update(self._task, total=self.stations, completed=len(self.reports), stories=self.stories)

    @property
    def all_failed(self) -> bool:
        return bool(self.reports) and all(report.failed for report in self.reports)

    def close(self) -> None:
        """The closing table."""
        reports = sorted(self.reports, key=lambda report: (-report.stories, report.failed, report.station.name.lower()))
        rows = [(report.station.name[:NAME_WIDTH], str(report.stories or "-"), report.note) for report in reports]
        lines = table([("Station", "Stories", "Note"), *rows], right={1}) if rows else ()
        say("\n".join([*lines, self.summary()]))

    def summary(self) -> str:
        giving, failed = sum(bool(report.stories) for report in self.reports), sum(r.failed for r in self.reports)
        line = f"{counted(self.stories, 'story', 'stories')} from {giving:,} of {counted(self.stations, 'station')}"
        if failed:
            line += f"; {failed} could not be read"
        if gaps := sum(report.has_gap for report in self.reports):
            line += f"; {gaps} may have more"
        if self.reports and all(report.unreachable for report in self.reports):
            line += ". No site answered: is the network up?"
        return line
