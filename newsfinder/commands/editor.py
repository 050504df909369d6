import argparse
import sys
from getpass import getpass

from newsfinder.commands.shared.base import BaseCommand, say
from newsfinder.errors import InputError


def _read_password(name: str) -> str:
    if not sys.stdin.isatty():
        try:
            return sys.stdin.buffer.readline().decode("utf-8-sig").rstrip("\r\n")
        except UnicodeDecodeError:
            raise InputError("the password on standard input is not UTF-8 text") from None
    try:
        password = getpass(f"New password for {name}: ")
        again = getpass("The same again: ")
    except EOFError:
        raise InputError("no password was given; nothing was changed") from None
    if password != again:
        raise InputError("the two passwords differ; nothing was changed")
    return password


class Command(BaseCommand):
    """Manage the accounts of the web app's editors.

    There is no account until you add one. The password is asked for, or read from the first line of standard input:

      newsfinder editor add maria
      newsfinder editor password maria < password.txt
    """

    def configure(self, parser: argparse.ArgumentParser) -> None:
        self.actions.required = True
        self.add_action("list", "show the editors")
        for action, summary in (
            ("add", "add an editor"),
            ("password", "change an editor's password, and log them out everywhere"),
            ("remove", "remove an editor and log them out; their tags and acceptances stay"),
        ):
            self.add_action(action, summary).add_argument("name", metavar="NAME")

    def execute(self, opts: argparse.Namespace) -> None:
        from newsfinder.store import Store, editors
        from newsfinder.web import accounts

        with Store(reading=opts.action == "list", missing_ok=True) as store:
            if opts.action == "list":
                if not (listed := editors.every(store)):
                    say("There are no editors yet: `newsfinder editor add NAME` adds one.")
                for editor in listed:
                    print(f"{editor.name}\tadded {editor.created_at:%Y-%m-%d}")
            elif opts.action == "add":
                name = accounts.free_name(store, opts.name)
                accounts.add(store, name, _read_password(name))
                say(f"Added {name}. Run `newsfinder serve`, and log in at /-/login.")
            elif opts.action == "password":
                name = accounts.known_name(store, opts.name)
                accounts.change_password(store, name, _read_password(name))
                say(f"Changed the password of {name}, who is now logged out everywhere.")
            else:
                name = accounts.known_name(store, opts.name)
                editors.remove(store, name)
                say(f"Removed {name}.")
