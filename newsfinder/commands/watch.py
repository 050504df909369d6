import argparse
import json
from dataclasses import asdict
from datetime import datetime
from typing import TYPE_CHECKING, Any

from newsfinder import clock
from newsfinder.commands.shared.base import BaseCommand, add_scrapy_options, say
from newsfinder.errors import InputError
from newsfinder.wording import interval, local_time

if TYPE_CHECKING:
    from newsfinder.store import Store
    from newsfinder.store.watchlist import Change, Watched

_PAGE = "its address, or its number in `watch list`"


class Command(BaseCommand):
    """Watch pages that have no feed for changes in their text.

    Markup, scripts, clocks, counters and error pages are no change. `newsfinder daemon` polls each page when it is
    due; without a daemon, run `watch check`. The first poll only notes what the page says.

      newsfinder watch add example.gov/council/agendas --every 6h
      newsfinder watch check
      newsfinder watch changes
    """

    def configure(self, parser: argparse.ArgumentParser) -> None:
        action = self.add_action
        add = action("add", "watch a page, or change how it is watched")
        add.add_argument("url", metavar="URL")
        add.add_argument("--every", metavar="INTERVAL", help="how often to poll, such as 30m, 6h or 1w (default: 1d)")
        add.add_argument("--title", help="what to call it (default: the page's own title)")
        add.add_argument("--only", metavar="SELECTOR", help="watch only this part: a CSS selector, such as #notices")
        remove = action("remove", "stop watching a page, and forget its changes")
        remove.add_argument("page", metavar="PAGE", help=_PAGE)
        listing = action("list", "show the watched pages, the latest change first")
        changes = action("changes", "show which lines and links were new, the latest change first")
        changes.add_argument("page", nargs="?", metavar="PAGE", help=f"only this page: {_PAGE}")
        changes.add_argument(
            "--limit", type=int, default=30, metavar="N", help="the most changes to show (default: 30)"
        )
        check = action("check", "poll now, and show what changed")
        check.add_argument("pages", nargs="*", metavar="PAGE", help=f"{_PAGE} (default: every page)")
        check.add_argument("--due", action="store_true", help="only pages whose interval has passed; for cron")
        add_scrapy_options(check)
        for shows in (listing, changes, check):
            shows.add_argument("--json", action="store_true", help="write JSON Lines")
        parser.set_defaults(action="list", json=False)

    def execute(self, opts: argparse.Namespace) -> int | None:
        from newsfinder.store import Store, watchlist

        with Store(reading=opts.action in ("list", "changes"), missing_ok=True) as store:
            if opts.action == "add":
                _add(store, opts)
            elif opts.action == "remove":
                page = watchlist.find(store, opts.page)
                watchlist.remove(store, page.id)
                say(f"No longer watching {page.url}")
            elif not watchlist.pages(store):
                say("No page is watched yet: `newsfinder watch add URL` adds one.")
            elif opts.action == "changes":
                _changes(store, opts)
            elif opts.action == "check":
                return self._check(store, opts)
            else:
                for page in watchlist.pages(store):
                    print(_json(page) if opts.json else _page_text(page))
        return None

    def _check(self, store: "Store", opts: argparse.Namespace) -> int:
        from newsfinder.commands.shared.crawling import run_spider
        from newsfinder.store import watchlist

        started = clock.now()
        for page in [watchlist.find(store, typed) for typed in opts.pages] or watchlist.pages(store):
            if not opts.due:
                watchlist.make_due(store, page.id, started)
        if not watchlist.due(store, started):
            say("No page is due.")
            return 0
        status = run_spider(self, "watch", {})
        changes = watchlist.changes(store, since=started, limit=None)
        for change in changes:
            print(_json(change) if opts.json else _change_text(change))
        polled = [page for page in watchlist.pages(store) if page.checked_at and page.checked_at >= started]
        failed = [page for page in polled if page.problem]
        for page in failed:
            say(f"{page.url} could not be read: {page.problem}")
        say(f"Polled {len(polled)}: {len(changes)} changed, {len(failed)} could not be read.")
        return status or int(len(failed) == len(polled))


def _add(store: "Store", opts: argparse.Namespace) -> None:
    from newsfinder.newsroom.rules.page_changes import parse_interval
    from newsfinder.store import watchlist

    every = None if opts.every is None else parse_interval(opts.every)
    page = watchlist.add(store, opts.url, clock.now(), title=opts.title, every=every, only=opts.only)
    say(f"Watching {page.url} every {interval(page.every)}. The daemon polls it, or `newsfinder watch check` now.")


def _changes(store: "Store", opts: argparse.Namespace) -> None:
    from newsfinder.store import watchlist

    if not 0 < opts.limit < 10**9:
        raise InputError(f"--limit is a number from 1 to 999999999, not {opts.limit}")
    page_id = watchlist.find(store, opts.page).id if opts.page else None
    if not (changes := watchlist.changes(store, page_id, limit=opts.limit)):
        say("No change has been seen yet. The first poll of a page only notes what it says.")
    for change in changes:
        print(_json(change) if opts.json else _change_text(change))


def _json(record: "Watched | Change") -> str:
    def plain(value: Any) -> object:
        return value.isoformat(timespec="seconds") if isinstance(value, datetime) else round(value.total_seconds())

    return json.dumps(asdict(record), default=plain, ensure_ascii=False)


def _page_text(page: "Watched") -> str:
    facts = [
        f"changed {local_time(page.changed_at)}" if page.changed_at else "no change seen",
        f"polled {local_time(page.checked_at)}" if page.checked_at else "not polled yet",
        f"every {interval(page.every)}",
        *([f"only {page.only}"] if page.only else []),
        *([f"could not be read: {page.problem}"] if page.problem else []),
    ]
    return f"{page.id:>3}  " + "\n     ".join([*dict.fromkeys([page.title, page.url]), ", ".join(facts)])


def _change_text(change: "Change") -> str:
    return "\n".join(
        [
            "  ".join(dict.fromkeys([local_time(change.at), change.title, change.url])),
            *(f"  + {line}" for line in change.lines),
            *(f"  - {line}" for line in change.removed),
            *(f"  > {url} {text}".rstrip() for url, text in change.links),
        ]
    )
