"""Errors whose message is written for the user. Commands print them as one line, with no traceback."""

from collections.abc import Iterable
from difflib import get_close_matches

CREDITS = "newsfinder.credits"  # the logger that names whose data an answer came from; commands show each line once


class NewsfinderError(Exception):
    """Something outside the program went wrong: the disk, the store, a service."""

    exit_status = 1


class InputError(NewsfinderError, ValueError):
    """An argument or a file that the user gave cannot be used."""

    exit_status = 2


def did_you_mean(word: str, valid: Iterable[str]) -> str:
    """The end of a message about a misspelt `word`: the nearest valid spelling, or else all of them."""
    choices = {choice.lower(): choice for choice in valid}
    if nearest := get_close_matches(word.lower(), choices, n=1):
        return f"did you mean {choices[nearest[0]]}?"
    return f"choose from {', '.join(choices.values())}" if choices else "there are none yet"
