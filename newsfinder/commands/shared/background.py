"""The child process of newsfinder.cluster.background."""

import logging
import signal
import threading

from newsfinder.cluster.child import ParentPipe
from newsfinder.commands.shared.crawling import run_plan
from newsfinder.commands.shared.progress import CrawlProgress
from newsfinder.crawl.plan import make_plan
from newsfinder.crawl.report import Report
from newsfinder.errors import InputError, NewsfinderError
from newsfinder.items import Article
from newsfinder.options import CrawlOptions
from newsfinder.store import Store


class ProgressToParent(CrawlProgress):
    def __init__(self, parent: ParentPipe) -> None:
        super().__init__()
        self.parent = parent

    def story(self, item: object) -> None:
        super().story(item)
        if isinstance(item, Article):
            self.parent.send("story", item)

    def station(self, report: Report) -> None:
        super().station(report)
        self.parent.send("station", report)

    def _show(self) -> None:
        self.parent.send("progress", (len(self.reports), self.stations))


def _stop_with(parent: ParentPipe) -> None:
    parent.receive()  # returns when the parent's end of the pipe closes
    signal.raise_signal(signal.SIGTERM)


def main() -> None:
    parent = ParentPipe()
    if not (message := parent.receive()):
        return
    threading.Thread(target=_stop_with, args=(parent,), daemon=True).start()
    arguments, given = message[1]
    settings, progress = parent.configure(given), ProgressToParent(parent)
    try:
        with Store() as store:
            plan = make_plan(store, "local", CrawlOptions.parse(arguments), logging.getLogger("newsfinder").warning)
        run_plan(settings, "local", plan, progress)
        if progress.all_failed and not progress.stories:
            raise NewsfinderError(progress.summary())
    except NewsfinderError as error:
        parent.send("bad input" if isinstance(error, InputError) else "error", str(error))
    parent.send("end", {})
