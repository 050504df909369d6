"""Where a command writes: the -o and -O options, and the file or standard output that they name."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING

from newsfinder.commands.shared.base import drop_output
from newsfinder.errors import InputError, NewsfinderError

if TYPE_CHECKING:
    from scrapy.settings import Settings


def output_file(name: str | None) -> Path | None:
    """None stands for standard output."""
    return None if name is None or name == "-" else Path(name)


@contextmanager
def opened(path: Path | None) -> Iterator[IO[bytes]]:
    from newsfinder.userfiles import write_atomically

    if path:
        with write_atomically(path) as file:
            yield file
        return
    try:
        yield sys.stdout.buffer
    except BrokenPipeError:
        raise
    except OSError as error:
        drop_output()
        raise NewsfinderError(f"cannot write to standard output: {error.strerror}") from None


def add_output_options(parser: argparse.ArgumentParser) -> None:
    """For a command that crawls."""
    parser.add_argument(
        "-O",
        "--overwrite-output",
        metavar="FILE",
        action="append",
        help="write the stories to FILE: .jsonl, .json, .csv or .rss, or FILE:FORMAT; -:jsonl is standard output",
    )
    parser.add_argument("-o", "--output", metavar="FILE", action="append", help="the same, adding to the end of FILE")


def set_outputs(settings: "Settings", opts: argparse.Namespace) -> bool:
    """False if the stories are only to be stored."""
    from scrapy.exceptions import UsageError
    from scrapy.utils.conf import feed_process_params_from_cli

    appended, replaced = (
        ["-:jsonl" if name == "-" else name for name in names or ()] for names in (opts.output, opts.overwrite_output)
    )
    if appended and replaced:
        raise InputError("give -o or -O, not both")
    try:
        feeds = feed_process_params_from_cli(settings, appended, overwrite_output=replaced)
    except UsageError as error:
        raise InputError("an output file must end in .jsonl, .json, .csv or .rss, or in :FORMAT") from error
    settings.set("FEEDS", feeds, priority="cmdline")
    return bool(feeds)
