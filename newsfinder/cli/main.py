"""The `newsfinder` program: `scrapy` with this project's settings, in any folder."""

import os
import sys
from importlib import import_module
from pkgutil import iter_modules

from newsfinder import __version__, commands
from newsfinder.errors import did_you_mean

# Scrapy's own commands that are of use here.
_SCRAPY_COMMANDS = ("list", "settings", "shell", "fetch", "version")


def _overview(names: list[str]) -> str:
    described = (f"  {name:<10}{import_module(f'newsfinder.commands.{name}').Command().short_desc()}" for name in names)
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
    names = [module.name for module in iter_modules(commands.__path__)]
    first = sys.argv[1] if len(sys.argv) > 1 else "--help"
    if first in ("-h", "--help", "help"):
        print(_overview(names))
    elif first == "--version":
        print(f"newsfinder {__version__}")
    elif first in names or first in _SCRAPY_COMMANDS:
        os.environ["SCRAPY_SETTINGS_MODULE"] = "newsfinder.settings"
        from scrapy.cmdline import execute

        execute()
    else:
        print(f"newsfinder: unknown command {first!r}; {did_you_mean(first, names)}", file=sys.stderr)
        sys.exit(2)
