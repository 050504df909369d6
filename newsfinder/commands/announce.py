import argparse
import sys
from getpass import getpass
from typing import TYPE_CHECKING

from newsfinder import __version__, clock
from newsfinder.commands.shared.base import BaseCommand, say
from newsfinder.commands.shared.curation import printable
from newsfinder.commands.shared.filters import add_filter_options, typed_filters
from newsfinder.errors import InputError
from newsfinder.items import Article

if TYPE_CHECKING:
    from newsfinder.store import Store
    from newsfinder.store.announcements import Announcement

_TARGETS = """targets:
  mastodons://TOKEN@HOST
  bluesky://HANDLE@APP-PASSWORD
  x://KEY/SECRET/ACCESS-TOKEN/ACCESS-SECRET?mode=tweet
  mailtos://USER:PASSWORD@DOMAIN?to=ADDRESS
  https://hooks.slack.com/services/A/B/C
  https://HOST/PATH         a webhook that takes JSON
  env:NAME                  the address is in that environment variable, and stays out of the store
and every other address of Apprise."""


class Command(BaseCommand):
    """Post the new stories of a saved query to mail, Slack, Mastodon or a webhook.

    Each story is posted once, and those stored before the announcement was added are not. `newsfinder daemon` posts as
    it finds stories; without a daemon, run `announce send` after each crawl.

      newsfinder announce add ferries -q "ferry, ferries" --to "mailtos://me:PASSWORD@example.com"
      newsfinder announce add morning --digest 7am --place "Missoula, MT" --to env:MAIL_URL
      newsfinder announce test ferries
      newsfinder announce send
    """

    def configure(self, parser: argparse.ArgumentParser) -> None:
        action = self.add_action
        add = action("add", "save a query, and where to post its stories")
        add.epilog, add.formatter_class = _TARGETS, argparse.RawDescriptionHelpFormatter
        add.add_argument("name", metavar="NAME", help="what to call the announcement")
        add.add_argument("--to", metavar="TARGET", help="where to post; without it, it is asked for and not shown")
        add.add_argument("--per-hour", type=int, default=10, metavar="N", help="the most posts an hour (default: 10)")
        add.add_argument("--backlog", metavar="AGE", help="also post the stories of the last 12h, 1d... up to 3d")
        add.add_argument("--digest", metavar="HOUR", help="post the place's digest each day instead: 7am, 06:30")
        add.add_argument("--timezone", metavar="ZONE", help="of that hour (default: the place's)")
        add.add_argument("--replace", action="store_true", help="change NAME; without --to it keeps its target")
        add_filter_options(add)
        action("list", "show the announcements, what waits, and any failure")
        for name, summary in (
            ("test", "post a test message now, and show the latest stories that match"),
            ("pause", "stop posting"),
            ("resume", "post again, from now on"),
            ("remove", "remove an announcement"),
        ):
            action(name, summary).add_argument("name", metavar="NAME")
        send = action("send", "post what waits, as far as the rate limits allow")
        send.add_argument("name", nargs="?", metavar="NAME", help="only this announcement")
        send.add_argument("--dry-run", action="store_true", help="show what waits, and post nothing")

    def execute(self, opts: argparse.Namespace) -> int | None:
        from newsfinder.store import Store, announcements

        reading = opts.action in (None, "list") or getattr(opts, "dry_run", False)
        with Store(reading=reading, missing_ok=True) as store:
            if opts.action == "add":
                _add(store, opts)
                return None
            name = getattr(opts, "name", None)
            chosen = announcements.every(store) if name is None else [announcements.get(store, name)]
            if not chosen:
                say("There are no announcements yet: `newsfinder announce add --help` says how to add one.")
            elif opts.action == "send":
                return _send(store, chosen, dry_run=opts.dry_run)
            elif opts.action == "test":
                _test(store, chosen[0])
            elif opts.action == "remove":
                announcements.remove(store, opts.name)
                say(f"Removed {chosen[0].name}.")
            elif opts.action in ("pause", "resume"):
                announcements.pause(store, opts.name, opts.action == "pause", clock.now())
                say(f"{opts.action.title()}d {chosen[0].name}.")
            else:
                for one in chosen:
                    print(_listing(store, one))
        return None


def _asked_target() -> str:
    try:
        target = getpass("Target (not shown): ") if sys.stdin.isatty() else sys.stdin.readline().lstrip("\ufeff")
    except (EOFError, UnicodeDecodeError):
        target = ""
    if not target.strip():
        raise InputError("say where to post with --to; `newsfinder announce add --help` shows the addresses")
    return target


def _add(store: "Store", opts: argparse.Namespace) -> None:
    from newsfinder.newsroom.rules.page_changes import parse_interval
    from newsfinder.publish import announce
    from newsfinder.store import announcements

    existing = announcements.find(store, opts.name)
    added = announce.add(
        store,
        opts.name,
        opts.to or (existing.target if existing else _asked_target()),
        typed_filters(opts),
        clock.now(),
        per_hour=opts.per_hour,
        backlog=None if opts.backlog is None else parse_interval(opts.backlog),
        replace=opts.replace,
        digest_at=opts.digest,
        zone=opts.timezone,
    )
    say(f"{added.name} posts {added.description} to {added.shown_target}, {added.pace}.")
    if added.digest:
        say(f"The first is due on {announce.next_digest_at(added, clock.now()):%Y-%m-%d}.")
    say("The daemon posts them, or `newsfinder announce send` after a crawl. `newsfinder announce test NAME` tries it.")


def _listing(store: "Store", one: "Announcement") -> str:
    from newsfinder.publish import announce

    facts = [
        f"{one.posted} posted"
        + (f", the last {one.last_post_at.astimezone():%Y-%m-%d %H:%M}" if one.last_post_at else ""),
        "paused" if one.paused else _next(one) or f"{len(announce.waiting(store, one, clock.now()))} waiting",
        *([f"failing: {one.error}"] if one.error else []),
    ]
    return f"{one.name}: {one.description}\n  to {one.shown_target}, {one.pace}\n  {'; '.join(facts)}"


def _next(one: "Announcement") -> str | None:
    from newsfinder.publish import announce

    if not one.digest:
        return None
    due = announce.next_digest_at(one, clock.now())
    return "today's is due" if due <= clock.now() else f"the next is due at {due:%Y-%m-%d %H:%M %Z}"


def _show(article: Article) -> None:
    print(f"  {printable(article.title)}  {article.url}")


def _test(store: "Store", one: "Announcement") -> None:
    from newsfinder.publish import announce
    from newsfinder.publish.services import Service
    from newsfinder.store import stories
    from newsfinder.store.query import Query

    if one.digest and (made := announce.next_digest(store, one, clock.now())).stories:
        Service(one.target).post_digest(made)
        say(f"Posted the next digest, as it stands now, to {one.shown_target}. It will still be posted at its hour.")
        return
    summary = f"newsfinder {__version__} will post {one.description} here."
    Service(one.target).post(Article("", title=f"A test of the announcement {one.name}", summary=summary))
    say(f"Posted a test message to {one.shown_target}.")
    if one.digest:
        say("No stored story is waiting for the next digest yet.")
        return
    latest = list(stories.select(store, Query(**one.query, status="accepted", grouped=True, limit=5, with_text=False)))
    say("The latest stored stories that match:" if latest else "No stored story matches yet.")
    for article in latest:
        _show(article)


def _send(store: "Store", chosen: list["Announcement"], *, dry_run: bool) -> int:
    from newsfinder.publish import announce
    from newsfinder.store import announcements

    if dry_run:
        return max([_report(store, one, 0, None, dry_run=True) for one in chosen])
    for one in chosen:
        announcements.retry_now(store, one)
    results = zip(chosen, announce.send_all(store, chosen, clock.now()), strict=True)
    return max([_report(store, one, *result, dry_run=False) for one, result in results])


def _report(store: "Store", one: "Announcement", posted: int, error: str | None, *, dry_run: bool) -> int:
    from newsfinder.publish import announce

    if one.paused:
        say(f"{one.name}: paused.")
        return 0
    if one.digest:
        _report_digest(store, one, posted, error, dry_run=dry_run)
        return int(bool(error))
    left = announce.waiting(store, one, clock.now())
    if error:
        say(f"{one.name}: {error}. {posted} posted, and {len(left)} wait for the next try.")
    elif not (posted or left):
        say(f"{one.name}: no new story, of those published since {one.since.astimezone():%Y-%m-%d %H:%M}.")
    elif dry_run:
        say(f"{one.name}: {len(left)} waiting.")
        for article in left:
            _show(article)
    else:
        say(f"{one.name}: {posted} posted" + (f"; {len(left)} wait, at {one.per_hour} an hour." if left else "."))
    return int(bool(error))


def _report_digest(store: "Store", one: "Announcement", posted: int, error: str | None, *, dry_run: bool) -> None:
    from newsfinder.publish import announce, digest_formats
    from newsfinder.store import announcements

    one = announcements.find(store, one.name) or one
    if error:
        say(f"{one.name}: {error}. The digest waits for the next try.")
    else:
        say(f"{one.name}: {'the digest is posted; ' * posted}{_next(one)}.")
    if dry_run and (made := announce.next_digest(store, one, clock.now())).stories:
        print(digest_formats.as_text(made), end="")
