"""A whole crawl in a child process, for callers that cannot give Twisted their main thread, or need it twice."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from typing import Any

from newsfinder.cluster.child import ChildProcess, relay_log
from newsfinder.crawl.report import Report
from newsfinder.errors import InputError, NewsfinderError
from newsfinder.items import Article


class BackgroundCrawl:
    """Iterate over it for the stories. `done` and `total` count stations meanwhile."""

    def __init__(
        self,
        arguments: Mapping[str, Any],
        settings: Mapping[str, Any] | None = None,
        reports: list[Report] | None = None,
    ) -> None:
        self.reports = [] if reports is None else reports
        self.done = self.total = 0
        self._stopped = False
        self._child = ChildProcess("newsfinder.commands.shared.background:main")
        self._child.send("job", (dict(arguments), dict(settings or {})))

    def __iter__(self) -> Iterator[Article]:
        with closing(self._child), closing(self._child.events()) as events:
            for kind, value in events:
                match kind:
                    case "story":
                        yield value
                    case "station":
                        self.reports.append(value)
                    case "progress":
                        self.done, self.total = value
                    case "log":
                        relay_log(*value)
                    case "bad input":
                        raise InputError(value)
                    case "error" if not self._stopped:
                        raise NewsfinderError(value)

    def stop(self) -> None:
        self._stopped = True
        self._child.close()
