"""The syntax of newscrawler.cfg: sections of keys, each with its value and its line."""

import configparser
import re
from pathlib import Path

from newsfinder.config.values import Entry, literal
from newsfinder.errors import InputError
from newsfinder.userfiles import read_text

_SECTION = re.compile(r"\[\s*(\w[\w .-]*?)\s*\]\s*(?:[#;].*)?")
_KEY = re.compile(r"(\w+)\s*(?:=|:(?!//))")


def read_ini(path: Path) -> dict[str, dict[str, Entry]]:
    """Section -> key in lower case -> entry."""
    lines, section, open_braces = [], "", 0
    numbers: dict[tuple[str, str], int] = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        # Indentation continues a value, so a stray space would hide a key, and a missing one would end a dict early.
        bare = line.strip()
        if header := _SECTION.fullmatch(bare):
            section = header[1]
            line = f"[{section}]"
        elif (key := _KEY.match(bare)) and (key[0].endswith("=") or open_braces <= 0):
            numbers[section, key[1].lower()] = number
            line, open_braces = bare, 0
        elif open_braces > 0 or bare.startswith(("]", '"', "'")):
            line = f" {bare}"
        if not bare.startswith(("#", ";")):
            open_braces += bare.count("{") - bare.count("}")
        lines.append(line)

    parser = configparser.ConfigParser(interpolation=None, default_section="")
    try:
        parser.read_string("\n".join(lines))
    except configparser.MissingSectionHeaderError as error:
        raise InputError(f"{path}, line {error.lineno}: a section such as [Crawler] must come first") from None
    except configparser.DuplicateOptionError as error:
        raise InputError(f"{path}, line {error.lineno}: [{error.section}] {error.option} is given twice") from None
    except configparser.DuplicateSectionError as error:
        raise InputError(f"{path}, line {error.lineno}: [{error.section}] is given twice") from None
    except configparser.ParsingError as error:
        number = error.errors[0][0]
        raise InputError(f"{path}, line {number}: expected key = value, not {lines[number - 1][:60]!r}") from None

    def entry(section: str, key: str, source: str) -> Entry:
        line = f"line {numbers[section, key]}: " if (section, key) in numbers else ""
        return Entry(literal(source.strip()), path, f"{line}[{section}] {key}")

    return {name: {key: entry(name, key, source) for key, source in parser[name].items()} for name in parser.sections()}
