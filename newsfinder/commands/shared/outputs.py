"""The -o and -O options of the commands that crawl."""

import argparse
from typing import TYPE_CHECKING

from newsfinder.errors import InputError

if TYPE_CHECKING:
    from scrapy.settings import Settings


def add_output_options(parser: argparse.ArgumentParser) -> None:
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
    try:
        feeds = feed_process_params_from_cli(settings, appended, overwrite_output=replaced)
    except UsageError as error:
        both = appended and replaced
        cause = (
            "give -o or -O, not both"
            if both
            else "an output file must end in .jsonl, .json, .csv or .rss, or in :FORMAT"
        )
        raise InputError(cause) from error
    settings.set("FEEDS", feeds, priority="cmdline")
    return bool(feeds)
