"""What the `tags` and `feeds` commands share: actions, the editor's name, and plain tables."""

import argparse
import getpass
import json
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from typing import TYPE_CHECKING

from newsfinder.commands.shared.base import BaseCommand, say
from newsfinder.wording import for_terminal, table

if TYPE_CHECKING:
    from newsfinder.geo.places import Place
    from newsfinder.items import Article
    from newsfinder.newsroom import Newsroom

Action = Callable[["Newsroom", argparse.Namespace], None]

STORY = "a story's id or address"
PUBLISHER = "a publisher's slug or address"
FEED = "a feed's slug or address"
PLACE = 'a town ("Kent, WA"), a ZIP code, an address, or "47.38, -122.23"'


class CurationCommand(BaseCommand):
    """A command made of actions on the newsroom. The first is the default."""

    def action(self, name: str, run: Action, *, lists: bool = False, signed: bool = False) -> argparse.ArgumentParser:
        """The docstring of `run` is the action's help."""
        if not self.parser.get_default("act"):
            self.parser.set_defaults(act=run, json=False, publisher=None, lists=lists)
        parser = self.add_action(name, run.__doc__ or "")
        parser.set_defaults(act=run, lists=lists)
        if lists:
            parser.add_argument("--json", action="store_true", help="write JSON Lines")
        if signed:
            parser.add_argument("--user", metavar="NAME", help="the editor to record (default: your log-in name)")
        return parser

    def execute(self, opts: argparse.Namespace) -> None:
        from newsfinder.newsroom import Newsroom
        from newsfinder.store import Store

        with Newsroom(Store(reading=opts.lists, missing_ok=True)) as room:
            opts.act(room, opts)


def user(opts: argparse.Namespace) -> str:
    try:
        return opts.user or getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "editor"


def place(room: "Newsroom", text: str | None) -> "Place | None":
    if not text:
        return None
    from newsfinder.stations.centre import find_centre

    found = find_centre(room.store, text)
    say(f"Place: {found.name} ({found.latitude:.4f}, {found.longitude:.4f})")
    return found


def printable(value: object) -> str:
    """On one line, and with nothing that a terminal would obey."""
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M}"
    text = ", ".join(value) if isinstance(value, list | tuple) else "" if value is None else str(value)
    return for_terminal(text)


def show(opts: argparse.Namespace, records: Iterable[Mapping[str, object]], *, if_none: str) -> None:
    rows = list(records)
    if not rows:
        say(if_none)
    elif opts.json:
        for row in rows:
            print(json.dumps(row, ensure_ascii=False, default=datetime.isoformat))
    else:
        cells = (map(printable, row.values()) for row in rows)
        print(*table([map(str.upper, rows[0]), *cells]), sep="\n")


def headline(article: "Article") -> dict[str, object]:
    return {"id": article.id, "published": article.published, "station": article.station, "title": article.title}
