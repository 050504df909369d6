"""Writes docs/commands.md from the commands' own help. Run it after changing an option; a test checks the result."""

import argparse
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from newsfinder import commands

PAGE = Path(__file__).resolve().parents[1] / "docs" / "commands.md"
INTRODUCTION = """# Commands

`newsfinder COMMAND --help` says the same, with examples. In a checkout, `scrapy COMMAND` works too. The arguments of
`crawl` (`-a`) are in [reference.md](reference.md#arguments). Commands that crawl also take `-s NAME=VALUE` for a
[setting](reference.md#settings), `-L LEVEL`, `--logfile FILE` and `--nolog`.

<!-- Written by scripts/command_reference.py. -->
"""
COMMON = {"help", "set", "loglevel", "logfile", "nolog"}


def cell(text):
    return " ".join(text.replace("|", "\\|").split())


def spelling(action):
    value = action.metavar or ("|".join(action.choices) if action.choices else action.dest.upper())
    if not action.option_strings:
        return f"[{value}]" if action.nargs in ("?", "*") else value
    flags = ", ".join(action.option_strings)
    return flags if action.nargs == 0 else f"{flags} [{value}]" if action.nargs == "?" else f"{flags} {value}"


def meaning(action):
    return (action.help or "") % vars(action)  # as argparse fills in %(default)s


def section(name, summary, parser, depth=2):
    yield f"\n{'#' * depth} {name}\n\n{cell(summary[0].upper() + summary[1:]).rstrip('.')}.\n"
    branches = [action for action in parser._actions if isinstance(action, argparse._SubParsersAction)]
    shown = [a for a in parser._actions if a not in branches and a.dest not in COMMON and a.help != argparse.SUPPRESS]
    if shown:
        yield "\n| Argument | Meaning |\n|---|---|\n"
        yield from (f"| `{cell(spelling(action))}` | {cell(meaning(action))} |\n" for action in shown)
    for branch in branches:
        for choice in branch._choices_actions:
            yield from section(f"{name} {choice.dest}", choice.help, branch.choices[choice.dest], 3)


def page():
    parts = [INTRODUCTION]
    for module in (each for each in iter_modules(commands.__path__) if not each.ispkg):
        command, parser = import_module(f"newsfinder.commands.{module.name}").Command(), argparse.ArgumentParser()
        command.add_options(parser)
        parts += section(module.name, command.short_desc(), parser)
    return "".join(parts)


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
