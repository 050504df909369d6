import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from newsfinder.commands.shared import curation
from newsfinder.commands.shared.base import say
from newsfinder.commands.shared.curation import FEED, PUBLISHER, STORY, CurationCommand, headline, printable, show, user
from newsfinder.commands.shared.outputs import opened, output_file
from newsfinder.errors import InputError

if TYPE_CHECKING:
    from newsfinder.newsroom import Newsroom


class Command(CurationCommand):
    """Keep the tags, and tag and geotag stories.

    Crawled stories are tagged by each tag's hints: whole words in the headline, the summary or a feed's category.
    A story also has the tags of its publisher and its feed, and every tag above any of these.

      newsfinder tags add Ferries --parent transit --hints "ferry, ferries, water taxi"
      newsfinder tags backfill ferries --all
      newsfinder tags apply sports --publisher the-daily
      newsfinder tags explain 26761ef1ecab7e73
    """

    def configure(self, parser: argparse.ArgumentParser) -> None:
        self.action("list", _list, lists=True)
        add, edit = self.action("add", _add), self.action("edit", _edit)
        add.add_argument("name", metavar="NAME")
        add.add_argument("--slug", help="its name in addresses and output (default: made from NAME)")
        edit.add_argument("tag", metavar="TAG", help="its slug")
        edit.add_argument("--name", help="the name to show; the slug stays")
        for each in (add, edit):
            each.add_argument("--parent", metavar="TAG", help="the tag that it belongs under")
            each.add_argument("--hints", action="append", metavar="WORDS", help="all its hints, with commas between")
            each.add_argument("--place", help=f"where its stories happen: {curation.PLACE}")
            each.add_argument("--description", metavar="TEXT", help="shown on the tag's page")
        edit.add_argument("--add-hints", action="append", metavar="WORDS", help="hints beside those that it has")
        self.action("remove", _remove).add_argument("tag", metavar="TAG")

        apply, withdraw = self.action("apply", _apply, signed=True), self.action("withdraw", _withdraw)
        for each in (apply, withdraw):
            each.add_argument("tag", metavar="TAG")
            subject = each.add_mutually_exclusive_group(required=True)
            subject.add_argument("--story", help=STORY)
            subject.add_argument("--publisher", help=PUBLISHER)
            subject.add_argument("--feed", help=FEED)
        apply.add_argument("--reason", metavar="TEXT", help="shown with the vote")

        backfill = self.action("backfill", _backfill, lists=True, signed=True)
        backfill.add_argument("tag", metavar="TAG")
        backfill.add_argument("stories", nargs="*", metavar="STORY", help=f"tag these: {STORY}")
        backfill.add_argument("--all", action="store_true", help="tag every story that is offered")
        geotag = self.action("geotag", _geotag, signed=True)
        geotag.add_argument("story", metavar="STORY", help=STORY)
        geotag.add_argument("place", metavar="PLACE", help=f'{curation.PLACE}; "" takes an editor\'s place off')
        self.action("explain", _explain).add_argument("story", metavar="STORY", help=STORY)

        read = self.action("import", _import)
        read.add_argument("file", type=Path, metavar="FILE")
        read.add_argument("--replace", action="store_true", help="remove the other tags, and their taggings")
        self.action("export", _export).add_argument("-o", "--output", metavar="FILE", help="default: standard output")


def _list(room: "Newsroom", opts: argparse.Namespace) -> None:
    """show the tags, each under its parent"""
    rows = []
    for depth, tag in room.tags.tree():
        hints = tag.hints if opts.json or len(tag.hints) < 5 else (*tag.hints[:3], f"and {len(tag.hints) - 3} more")
        row = {"slug": tag.slug, "parent": tag.parent} if opts.json else {"slug": "  " * depth + tag.slug}
        rows.append(row | {"name": tag.name, "place": tag.place and tag.place.name, "hints": hints})
    show(opts, rows, if_none="There are no tags: `newsfinder tags add NAME` adds one.")


def _add(room: "Newsroom", opts: argparse.Namespace) -> None:
    """add a tag"""
    place = curation.place(room, opts.place)
    tag = room.tags.add(
        opts.name, slug=opts.slug, parent=opts.parent, hints=opts.hints or (), place=place, description=opts.description
    )
    say(f"Added {tag.slug}. `newsfinder tags backfill {tag.slug}` offers the stored stories that match it.")


def _edit(room: "Newsroom", opts: argparse.Namespace) -> None:
    """change a tag; an empty value, such as --parent "", clears that part"""
    tag = room.tags.get(opts.tag)
    given = {name: getattr(opts, name) for name in ("name", "parent", "hints", "description", "place")}
    changes: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    if opts.add_hints:
        changes["hints"] = [*changes.get("hints", tag.hints), *opts.add_hints]
    if "place" in changes:
        changes["place"] = curation.place(room, opts.place)
    if not changes:
        raise InputError("say what to change: --name, --parent, --hints, --add-hints, --place or --description")
    say(f"Changed {room.tags.edit(tag.slug, **changes).slug}")


def _remove(room: "Newsroom", opts: argparse.Namespace) -> None:
    """remove a tag and its taggings; its children move up"""
    room.tags.remove(opts.tag)
    say(f"Removed {opts.tag}")


def _apply(room: "Newsroom", opts: argparse.Namespace) -> None:
    """tag a story, or a publisher or a feed and so all of its stories"""
    room.tags.apply(
        opts.tag, user=user(opts), story=opts.story, publisher=opts.publisher, feed=opts.feed, reason=opts.reason
    )
    say(f"Tagged {opts.tag}")


def _withdraw(room: "Newsroom", opts: argparse.Namespace) -> None:
    """take a tag off a story, a publisher or a feed"""
    room.tags.withdraw(opts.tag, story=opts.story, publisher=opts.publisher, feed=opts.feed)
    say(f"Took {opts.tag} off")


def _backfill(room: "Newsroom", opts: argparse.Namespace) -> None:
    """offer the stored stories that match a tag and lack it, or tag them"""
    offered = [] if opts.stories else room.tags.backfill(opts.tag, None)
    if opts.stories or opts.all:
        chosen = opts.stories or [article.id for article in offered]
        say(f"Stories tagged {opts.tag}: {room.tags.apply_backfill(opts.tag, chosen, user=user(opts))}")
    else:
        show(opts, map(headline, offered), if_none="No stored story matches it and lacks it.")


def _geotag(room: "Newsroom", opts: argparse.Namespace) -> None:
    """say where a story happened"""
    room.stories.explain(opts.story)  # before a look-up is spent on its place
    room.stories.geotag(opts.story, curation.place(room, opts.place), user=user(opts))


def _explain(room: "Newsroom", opts: argparse.Namespace) -> None:
    """show why a story is accepted or not, and the votes for its tags and its place"""
    found = room.stories.explain(opts.story)
    entry = found.entry
    status = entry.status + (f": {', '.join(entry.reasons)}" if entry.reasons else "")
    if entry.status == "accepted":
        status += f" by {entry.accepted_by} at {printable(entry.accepted_at)} UTC"
    lines = [entry.article.title or "(no title)", entry.article.url, status]
    lines += [f"tag {vote.tag}: {vote.explanation}" for vote in found.tag_votes]
    for rank, vote in enumerate(found.place_votes):
        name = vote.place.name or f"{vote.place.latitude}, {vote.place.longitude}"
        lines.append(f"place {name}: {vote.explanation}" + (" (outvoted)" if rank else ""))
    lines += [f"also on {copy.station}: {copy.url}" for copy in entry.also_on]
    print(*map(printable, lines), sep="\n")


def _import(room: "Newsroom", opts: argparse.Namespace) -> None:
    """add and update tags from an Hjson file, such as `export` writes"""
    say(f"Tags imported: {room.tags.import_file(opts.file, replace=opts.replace)}")


def _export(room: "Newsroom", opts: argparse.Namespace) -> None:
    """write the tags as Hjson"""
    with opened(output_file(opts.output)) as file:
        file.write(room.tags.export().encode())
