"""The base of every command."""

import argparse
import errno
import io
import logging
import os
import re
import signal
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from newsfinder.errors import CREDITS, InputError, NewsfinderError

if TYPE_CHECKING:
    from scrapy.settings import Settings

INTERRUPTED = 130
LOG_LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL")

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def say(message: str) -> None:
    """A line for the person, kept apart from the output."""
    print(message, file=sys.stderr, flush=True)


class BaseCommand(ABC):
    """A subclass's docstring is its help: the first line stands in the list of commands.

    It has the shape of a ScrapyCommand, so that `scrapy` runs it too, without being one: importing Scrapy would take
    most of the time of a command that does not crawl.
    """

    crawls: ClassVar[bool] = False  # offers Scrapy's -s, -L and --logfile
    requires_project = requires_crawler_process = False
    default_settings: ClassVar[dict[str, Any]] = {}
    exitcode = 0

    def __init_subclass__(cls) -> None:
        # Scrapy takes every ScrapyCommand under newsfinder.commands for a command, so the shared bases are none.
        if cls.__name__ == "Command" and (scrapy_commands := sys.modules.get("scrapy.commands")):
            scrapy_commands.ScrapyCommand.register(cls)

    @abstractmethod
    def configure(self, parser: argparse.ArgumentParser) -> None:
        """Add the command's own arguments."""

    @abstractmethod
    def execute(self, opts: argparse.Namespace) -> int | None:
        """Do the work; the result is the exit status."""

    @cached_property
    def actions(self) -> "argparse._SubParsersAction[argparse.ArgumentParser]":
        return self.parser.add_subparsers(dest="action", metavar="ACTION")

    def add_action(self, name: str, summary: str) -> argparse.ArgumentParser:
        """A subcommand, such as the `add` of `watch add`. `opts.action` names the one that was typed."""
        return self.actions.add_parser(name, help=summary, description=summary, allow_abbrev=False)

    def short_desc(self) -> str:
        return (self.__doc__ or "").strip().splitlines()[0].rstrip(".")

    def long_desc(self) -> str:
        return (self.__doc__ or "").replace("\n    ", "\n").strip()

    def syntax(self) -> str:
        return ""

    @cached_property
    def settings(self) -> "Settings":
        """The project's Scrapy settings, with those of the command line."""
        from scrapy.utils.project import get_project_settings

        settings, opts = get_project_settings(), self._opts
        log = {"LOG_LEVEL": opts.loglevel, "LOG_FILE": opts.logfile, "LOG_ENABLED": False if opts.nolog else None}
        settings.setdict({name: value for name, value in log.items() if value is not None}, priority="cmdline")
        for name, value in pairs("-s", opts.set).items():
            _set(settings, name, value)
        return settings

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        self._opts = opts
        vars(self).pop("settings", None)  # those that `scrapy` hands in lack the command line's

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        self.parser = parser
        parser.prog = f"newsfinder {type(self).__module__.rpartition('.')[2]}"
        parser.usage = None
        parser.formatter_class = argparse.RawDescriptionHelpFormatter
        parser.description = self.long_desc()
        parser.allow_abbrev = False  # a new option must not break a command line that works today
        parser.set_defaults(set=[], loglevel=None, logfile=None, nolog=False, profile=None)
        self.configure(parser)
        if self.crawls:
            add_scrapy_options(parser)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # on Windows a pipe or a file would get the old code page
        try:
            if args:
                raise InputError(self._not_understood(args[0]))
            with _tidy_on_signals(), _showing_credits():
                self.exitcode = self.execute(opts) or 0
            sys.stdout.flush()
        except NewsfinderError as error:
            say(f"newsfinder: {error}")
            self.exitcode = error.exit_status
        except KeyboardInterrupt as stop:
            self.exitcode = 128 + stop.number if isinstance(stop, _Signalled) else INTERRUPTED
        except OSError as error:
            self.exitcode = report_failed_write(error) or self.exitcode

    def _not_understood(self, word: str) -> str:
        options = [option for option in self.parser._option_string_actions if option.startswith("--")]
        advice = f"see {self.parser.prog} --help"
        if not word.startswith("--"):
            return f"unexpected {word!r}; {advice}"
        # The dashes that all options share must not count as a likeness.
        typed, names = word.partition("=")[0][2:].lower().replace("_", "-"), [option[2:] for option in options]
        begun = [name for name in names if len(typed) > 2 and name.startswith(typed)]
        if nearest := begun or get_close_matches(typed, names, n=1, cutoff=0.74):
            advice = f"did you mean --{nearest[0]}?"
        return f"unknown option {word}; {advice}"


def _set(settings: "Settings", name: str, value: str) -> None:
    """The value must be of the same sort as the setting's default."""
    default = settings[name]
    unsigned = value.removeprefix("-") if "PRIORITY" in name else value
    if type(default) in (int, float) and not re.fullmatch(r"\d*\.?\d+", unsigned):
        raise InputError(f"-s {name}: {value!r} is not a number of 0 or more")
    if type(default) is bool and value not in ("0", "1", "True", "False", "true", "false"):
        raise InputError(f"-s {name}: {value!r} is neither true nor false")
    if name == "LOG_LEVEL" and (value := value.upper()) not in LOG_LEVELS:
        raise InputError(f"-s {name}: {value!r} is none of {', '.join(LOG_LEVELS)}")
    try:
        settings.set(name, value, priority="cmdline")
        if isinstance(default, Mapping):
            settings.getdict(name)
    except (ValueError, TypeError, AttributeError):
        raise InputError(f'-s {name}: {value!r} is not a JSON object, such as {{"name": 300}}') from None


def report_failed_write(error: OSError) -> int:
    """The exit status after a full disk, or after a reader such as `head` has seen enough. Other errors are raised."""
    is_full = error.errno in _NO_ROOM
    if is_full:
        say(f"newsfinder: cannot write {error.filename or 'the output'}: {error.strerror}")
    elif not isinstance(error, BrokenPipeError):
        raise error
    drop_output()
    return int(is_full)


def drop_output() -> None:
    """After a write to standard output has failed. Python would flush it again at exit, and print a second error."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


class _Signalled(KeyboardInterrupt):
    def __init__(self, number: int) -> None:
        self.number = number


@contextmanager
def _tidy_on_signals() -> Iterator[None]:
    """SIGTERM and a closed terminal end a command as Ctrl-C does, so that it removes its drafts and temporary files."""

    def stop(number: int, _: object) -> None:
        raise _Signalled(number)

    numbers = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]
    numbers = [each for each in numbers if signal.getsignal(each) == signal.SIG_DFL]  # nohup ignores one on purpose
    for number in numbers:
        signal.signal(number, stop)
    try:
        yield
    finally:
        for number in numbers:
            if signal.getsignal(number) is stop:
                signal.signal(number, signal.SIG_DFL)


@contextmanager
def _showing_credits() -> Iterator[None]:
    """Prints each line that is logged to CREDITS once, whatever the log level."""
    say_once = cache(say)

    def show_once(record: logging.LogRecord) -> bool:
        say_once(record.getMessage())
        return False

    logger = logging.getLogger(CREDITS)
    logger.setLevel(logging.INFO)
    logger.addFilter(show_once)
    try:
        yield
    finally:
        logger.removeFilter(show_once)


def pairs(flag: str, given: list[str]) -> dict[str, str]:
    for pair in given:
        if "=" not in pair:
            raise InputError(f"{flag} {pair}: write it as {flag} NAME=VALUE")
    return dict(pair.split("=", 1) for pair in given)


def add_scrapy_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("crawler settings")
    group.add_argument("-s", "--set", action="append", default=[], metavar="NAME=VALUE", help="change a setting")
    group.add_argument(
        "-L",
        "--loglevel",
        metavar="LEVEL",
        type=str.upper,
        choices=LOG_LEVELS,
        help="WARNING by default; DEBUG shows every request",
    )
    group.add_argument("--logfile", metavar="FILE", help="log to FILE instead of standard error")
    group.add_argument("--nolog", action="store_true", help="log nothing")
