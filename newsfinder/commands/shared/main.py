"""The `newsfinder` program: `scrapy` with this project's settings, in any folder."""

import argparse
import os
import sys
from importlib import import_module
from pkgutil import iter_modules
from typing import Any, NoReturn

from newsfinder import __version__, commands
from newsfinder.commands.shared.base import BaseCommand, report_failed_write
from newsfinder.errors import did_you_mean

# Scrapy's own commands that are of use here.
_SCRAPY_COMMANDS = ("list", "settings", "shell", "fetch", "parse", "version")


class _Parser(argparse.ArgumentParser):
    def _parse_optional(self, arg_string: str) -> Any:
        return None if arg_string.startswith("-:") else super()._parse_optional(arg_string)  # as in -o -:jsonl

    def print_help(self, file: Any = None) -> None:
        print(self.format_help(), end="", file=file)  # argparse would hide a write that fails

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"newsfinder: {message}; see {self.prog} --help\n")


def _command(name: str) -> BaseCommand:
    command: BaseCommand = import_module(f"newsfinder.commands.{name}").Command()
    return command


def _run(command: BaseCommand, words: list[str]) -> int:
    parser = _Parser(conflict_handler="resolve")
    command.add_options(parser)
    opts, rest = parser.parse_known_args(words)
    command.process_options(rest, opts)
    command.run(rest, opts)
    return command.exitcode


def _overview(names: list[str]) -> str:
    described = (f"  {name:<10}{_command(name).short_desc()}" for name in names)
    return "\n".join(
        [
            "Give it a place, get that place's news.\n",
            '  newsfinder near "Missoula, MT"',
            '  newsfinder crawl local -a place="Seattle, WA" -a radius=30 -O news.jsonl\n',
            "commands:",
            *described,
            "\n`newsfinder COMMAND --help` says more.",
        ]
    )


def main() -> None:
    try:
        try:
            _dispatch()
        finally:
            sys.stdout.flush()  # help is printed outside any command
    except OSError as error:
        sys.exit(report_failed_write(error))


def _dispatch() -> None:
    os.environ["SCRAPY_SETTINGS_MODULE"] = "newsfinder.settings"
    names = [module.name for module in iter_modules(commands.__path__) if not module.ispkg]
    first = sys.argv[1] if len(sys.argv) > 1 else "--help"
    if first in ("-h", "--help", "help"):
        print(_overview(names))
    elif first == "--version":
        print(f"newsfinder {__version__}")
    elif first in names:
        sys.exit(_run(_command(first), sys.argv[2:]))
    elif first in _SCRAPY_COMMANDS:
        from scrapy.cmdline import execute

        execute()
    else:
        print(f"newsfinder: unknown command {first!r}; {did_you_mean(first, names)}", file=sys.stderr)
        sys.exit(2)
