"""The child process of newsfinder.crawl.background."""

import contextlib
import json
import os
import signal
import sys
import threading

from scrapy.settings import Settings

from newsfinder.commands.shared.crawling import run_plan
from newsfinder.commands.shared.progress import CrawlProgress
from newsfinder.crawl.plan import make_plan
from newsfinder.crawl.report import Report
from newsfinder.errors import NewsfinderError
from newsfinder.items import Article
from newsfinder.options import CrawlOptions
from newsfinder.store import Store


def send(**event: object) -> None:
    with contextlib.suppress(BrokenPipeError):  # the parent has heard enough, and is stopping us
        print(json.dumps(event), flush=True)


class Relay(CrawlProgress):
    def story(self, item: object) -> None:
        super().story(item)
        if isinstance(item, Article):
            send(story=item.line())

    def station(self, report: Report) -> None:
        super().station(report)
        send(done=len(self.reports), total=self.stations)


def _stop_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)  # returns when the parent's end of the pipe closes
    signal.raise_signal(signal.SIGTERM)


def main() -> None:
    job = json.loads(sys.stdin.readline())
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    settings = Settings()
    settings.setmodule("newsfinder.settings")
    settings.setdict(job["settings"], priority="cmdline")
    try:
        options = CrawlOptions.parse(job["arguments"])
        with Store() as store:
            plan = make_plan(store, job["spider"], options, lambda message: send(message=message))
        relay = Relay()
        send(done=0, total=len(plan.targets))
        run_plan(settings, job["spider"], plan, relay)
        if relay.all_failed and not relay.stories:
            raise NewsfinderError(relay.summary())
    except NewsfinderError as error:
        send(error=str(error), status=error.exit_status)


if __name__ == "__main__":
    main()
