"""The base of every command."""

import argparse
import os
import sys
from abc import abstractmethod
from typing import ClassVar

from scrapy.commands import ScrapyCommand

from newsfinder.errors import InputError, NewsfinderError, did_you_mean

INTERRUPTED = 130


def say(message: str) -> None:
    """A line for the person, kept apart from the output."""
    print(message, file=sys.stderr, flush=True)


class BaseCommand(ScrapyCommand):
    """A subclass's docstring is its help: the first line stands in the list of commands."""

    requires_crawler_process = False
    crawls: ClassVar[bool] = False  # offers Scrapy's -s, -L and --logfile

    @abstractmethod
    def configure(self, parser: argparse.ArgumentParser) -> None:
        """Add the command's own arguments."""

    @abstractmethod
    def execute(self, opts: argparse.Namespace) -> int | None:
        """Do the work; the result is the exit status."""

    def short_desc(self) -> str:
        return (self.__doc__ or "").strip().splitlines()[0].rstrip(".")

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        self.parser = parser
        parser.prog = f"newsfinder {type(self).__module__.rpartition('.')[2]}"
        parser.usage = None
        parser.formatter_class = argparse.RawDescriptionHelpFormatter
        parser.description = (self.__doc__ or "").replace("\n    ", "\n").strip()
        parser.allow_abbrev = False  # a new option must not break a command line that works today
        parser.set_defaults(set=[], loglevel=None, logfile=None, nolog=False, profile=None, pidfile=None, pdb=False)
        self.configure(parser)
        if self.crawls:
            add_scrapy_options(parser)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        try:
            if args:
                raise InputError(self._not_understood(args[0]))
            self.exitcode = self.execute(opts) or 0
            sys.stdout.flush()
        except NewsfinderError as error:
            say(f"newsfinder: {error}")
            self.exitcode = error.exit_status
        except KeyboardInterrupt:
            self.exitcode = INTERRUPTED
        except BrokenPipeError:  # the reader, such as `head`, has seen enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

    def _not_understood(self, word: str) -> str:
        options = [option for option in self.parser._option_string_actions if option.startswith("--")]
        if word.startswith("--") and len(options) > 1:
            return f"unknown option {word}; {did_you_mean(word.partition('=')[0], options)}"
        return f"unexpected {word!r}; see {self.parser.prog} --help"


def add_scrapy_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("crawler settings")
    group.add_argument("-s", "--set", action="append", default=[], metavar="NAME=VALUE", help="change a setting")
    group.add_argument("-L", "--loglevel", metavar="LEVEL", help="WARNING by default; DEBUG shows every request")
    group.add_argument("--logfile", metavar="FILE", help="log to FILE instead of standard error")
