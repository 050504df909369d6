import argparse
from dataclasses import asdict
from datetime import date, datetime
from typing import TYPE_CHECKING

from newsfinder.commands.shared import curation
from newsfinder.commands.shared.base import say
from newsfinder.commands.shared.curation import FEED, PUBLISHER, STORY, CurationCommand, headline, show, user
from newsfinder.errors import InputError

if TYPE_CHECKING:
    from newsfinder.newsroom import Newsroom
    from newsfinder.newsroom.rules.records import Feed

_POLICIES = "ACCEPT, ACCEPT_EVEN_WITHOUT_DATES, ACCEPT_IGNORING_DATE, SUGGEST or IGNORE"
_CRAWL_FIRST = "There are none yet: a crawl, such as `newsfinder near PLACE`, finds them."


class Command(CurationCommand):
    """Decide which stories the site shows: feeds, publishers, policies and the inbox.

    A feed's policy, or else its publisher's, accepts its stories, suggests them or ignores them. Crawls and `export`
    give every story whatever the policy, but for those that are suppressed or deleted.

      newsfinder feeds add example.org/feed --policy SUGGEST
      newsfinder feeds inbox
      newsfinder feeds accept 26761ef1ecab7e73
      newsfinder feeds policy --publisher the-daily IGNORE
    """

    def configure(self, parser: argparse.ArgumentParser) -> None:
        self.action("list", _list, lists=True).add_argument("--publisher", help=f"only its feeds: {PUBLISHER}")
        self.action("discovered", _discovered, lists=True)
        add = self.action("add", _add)
        add.add_argument("url", metavar="URL")
        add.add_argument("--publisher", help=f"{PUBLISHER} (default: the one on the feed's host)")
        add.add_argument("--name", help="default: its publisher's")
        add.add_argument("--policy", help=f"{_POLICIES} (default: its publisher's)")
        self.action("remove", _remove).add_argument("feed", metavar="FEED", help=FEED)
        policy = self.action("policy", _policy)
        policy.add_argument("feed", nargs="?", metavar="FEED", help=FEED)
        policy.add_argument("policy", metavar="POLICY", help=f"{_POLICIES}; for a feed also PUBLISHER, to follow that")
        policy.add_argument("--publisher", help=f"instead of a feed: {PUBLISHER}")
        self._configure_stories()
        self._configure_publishers()

    def _configure_stories(self) -> None:
        inbox = self.action("inbox", _inbox, lists=True)
        inbox.add_argument("feed", nargs="?", metavar="FEED", help=f"only this feed's: {FEED}")
        accept_all = self.action("accept-all", _accept_all, signed=True)
        accept_all.add_argument("feed", nargs="?", metavar="FEED", help=FEED)
        accept_all.add_argument("--publisher", help=PUBLISHER)
        for name, run in (
            ("accept", _accept),
            ("suppress", _suppress),
            ("unsuppress", _unsuppress),
            ("delete", _delete),
        ):
            verb = self.action(name, run, signed=run is not _unsuppress)
            verb.add_argument("stories", nargs="+", metavar="STORY", help=STORY)
            if run in (_suppress, _unsuppress):
                verb.add_argument("--copies", action="store_true", help="and the same story at other stations")
        self.action("suppressed", _suppressed, lists=True)
        story = self.action("add-story", _add_story, signed=True)
        story.add_argument("url", metavar="URL")
        story.add_argument("title", metavar="TITLE")
        story.add_argument("--summary", metavar="TEXT", help="a sentence or two")
        story.add_argument("--date", help="such as 2026-03-14 or 2026-03-14T09:30-07:00; UTC if it names no zone")
        story.add_argument("--publisher", help=f"{PUBLISHER} (default: the one on the story's host)")
        edit = self.action("edit-story", _edit_story)
        edit.add_argument("story", metavar="STORY", help=STORY)
        edit.add_argument("title", metavar="TITLE")
        edit.add_argument("--summary", metavar="TEXT", help='default: the one that it has; "" takes it off')

    def _configure_publishers(self) -> None:
        self.action("publishers", _publishers, lists=True)
        add = self.action("add-publisher", _add_publisher)
        add.add_argument("url", metavar="URL")
        add.add_argument("--name", help="default: the directory's name for it")
        add.add_argument("--place", help=f"where it is: {curation.PLACE}")
        remove = self.action("remove-publisher", _remove_publisher)
        remove.add_argument("publisher", metavar="PUBLISHER", help=PUBLISHER)
        gather = self.action("gather", _gather, lists=True)
        gather.add_argument("publisher", metavar="PUBLISHER", help=PUBLISHER)
        gather.add_argument("--story", action="append", default=[], help=f"move this one: {STORY}")
        gather.add_argument("--feed", action="append", default=[], help=f"move this one: {FEED}")
        gather.add_argument("--all", action="store_true", help="move all that is offered")


def _feed_row(feed: "Feed") -> dict[str, object]:
    return {"slug": feed.slug, "policy": feed.policy, "publisher": feed.publisher_slug, "url": feed.url}


def _list(room: "Newsroom", opts: argparse.Namespace) -> None:
    """show the feeds that have given stories or were added, with their policies"""
    show(opts, map(_feed_row, room.feeds.all(opts.publisher)), if_none=_CRAWL_FIRST)


def _discovered(room: "Newsroom", opts: argparse.Namespace) -> None:
    """show the feeds that crawls found by themselves"""
    show(opts, map(asdict, room.feeds.discovered()), if_none=_CRAWL_FIRST)


def _add(room: "Newsroom", opts: argparse.Namespace) -> None:
    """add a feed, which crawls of its publisher then read"""
    feed = room.feeds.add(opts.url, publisher=opts.publisher, name=opts.name, policy=opts.policy)
    say(f"Added {feed.slug}, a feed of {feed.publisher_name}, with the policy {feed.policy}")
    if not (publisher := room.publishers.get(feed.publisher_slug or "")).place:
        say("It has no place, so only the daemon reads it.")
        say(f"To have it crawled with its region: newsfinder feeds add-publisher {publisher.url} --place PLACE")
    _say_reach(room, feed)


def _say_reach(room: "Newsroom", feed: "Feed") -> None:
    from newsfinder.newsroom.ownership import reach_of

    if reach := reach_of(room.store, feed):
        say(reach)


def _remove(room: "Newsroom", opts: argparse.Namespace) -> None:
    """remove a feed; its stories stay"""
    room.feeds.remove(opts.feed)
    say(f"Removed {opts.feed}")


def _policy(room: "Newsroom", opts: argparse.Namespace) -> None:
    """set the policy of a feed or a publisher"""
    if bool(opts.feed) == bool(opts.publisher):
        raise InputError("give a feed or --publisher, and then the policy: newsfinder feeds policy FEED SUGGEST")
    if opts.publisher:
        room.publishers.set_policy(opts.publisher, opts.policy)
    else:
        room.feeds.set_policy(opts.feed, None if opts.policy.upper() == "PUBLISHER" else opts.policy)
    source = room.feeds.get(opts.feed) if opts.feed else room.publishers.get(opts.publisher)
    say(f"The policy of {source.slug} is {source.policy}")
    if opts.feed:
        _say_reach(room, room.feeds.get(opts.feed))


def _inbox(room: "Newsroom", opts: argparse.Namespace) -> None:
    """show the suggested stories"""
    show(opts, (headline(entry.article) for entry in room.stories.inbox(opts.feed)), if_none="The inbox is empty.")


def _accept(room: "Newsroom", opts: argparse.Namespace) -> None:
    """put stories on the site, whatever their policy"""
    with room.store.write():
        for story in opts.stories:
            room.stories.accept(story, user=user(opts))
    say(f"Accepted: {len(opts.stories)}")


def _accept_all(room: "Newsroom", opts: argparse.Namespace) -> None:
    """accept what a feed or a publisher has given, or else the whole inbox"""
    say(f"Accepted: {room.stories.accept_all(opts.feed, publisher=opts.publisher, user=user(opts))}")


def _suppress(room: "Newsroom", opts: argparse.Namespace) -> None:
    """keep stories out of the site, crawls and exports"""
    with room.store.write():
        for story in opts.stories:
            room.stories.suppress(story, user=user(opts), copies=opts.copies)
    say(f"Suppressed: {len(opts.stories)}")


def _unsuppress(room: "Newsroom", opts: argparse.Namespace) -> None:
    """let suppressed or deleted stories come back"""
    with room.store.write():
        for story in opts.stories:
            room.stories.unsuppress(story, copies=opts.copies)
    say(f"Unsuppressed: {len(opts.stories)}")


def _delete(room: "Newsroom", opts: argparse.Namespace) -> None:
    """remove stories from the store, and suppress them"""
    with room.store.write():
        for story in dict.fromkeys(opts.stories):
            room.stories.delete(story, user=user(opts))
    say(f"Deleted: {len(set(opts.stories))}")


def _suppressed(room: "Newsroom", opts: argparse.Namespace) -> None:
    """show the suppressed addresses"""
    show(opts, map(asdict, room.stories.suppressed()), if_none="Nothing is suppressed.")


def _add_story(room: "Newsroom", opts: argparse.Namespace) -> None:
    """add a story by hand, and print its id"""
    try:
        typed = (opts.date or "").strip()
        published = (date if len(typed) <= len("2026-03-14") else datetime).fromisoformat(typed) if typed else None
    except ValueError:
        raise InputError(f"--date {opts.date!r} is not a date such as 2026-03-14 or 2026-03-14T09:30-07:00") from None
    details = {"summary": opts.summary, "published": published, "publisher": opts.publisher}
    print(room.stories.add(opts.url, opts.title, user=user(opts), again=True, **details).id)


def _edit_story(room: "Newsroom", opts: argparse.Namespace) -> None:
    """give a story a headline and a summary that later crawls leave alone"""
    say(f"Edited {room.stories.edit(opts.story, opts.title, opts.summary).id}")


def _publishers(room: "Newsroom", opts: argparse.Namespace) -> None:
    """show the publishers, with their policies"""
    names = ("slug", "policy", "name", "city", "url")
    show(opts, ({name: getattr(each, name) for name in names} for each in room.publishers.all()), if_none=_CRAWL_FIRST)


def _add_publisher(room: "Newsroom", opts: argparse.Namespace) -> None:
    """add a publisher, here and to the directory, or rename or move one"""
    say(f"Added {room.publishers.add(opts.url, opts.name, place=curation.place(room, opts.place)).slug}")


def _remove_publisher(room: "Newsroom", opts: argparse.Namespace) -> None:
    """remove a publisher; no crawl visits it until it is added again, and its stories and feeds stay"""
    room.publishers.remove(opts.publisher)
    say(f"Removed {opts.publisher}")


def _gather(room: "Newsroom", opts: argparse.Namespace) -> None:
    """offer a publisher the stories and feeds on its host that are not its own, or move them"""
    if opts.story or opts.feed:
        say(f"Moved: {room.publishers.gather(opts.publisher, stories=opts.story, feeds=opts.feed)}")
        return
    offer = room.publishers.gatherable(opts.publisher)
    if opts.all:
        stories, feeds = [article.id or "" for article in offer.stories], [feed.slug for feed in offer.feeds]
        say(f"Moved: {room.publishers.gather(opts.publisher, stories=stories, feeds=feeds)}")
        return
    show(opts, map(headline, offer.stories), if_none="No story on its host is another's.")
    show(opts, map(_feed_row, offer.feeds), if_none="No feed on its host is another's.")
