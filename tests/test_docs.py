"""The manual against the code."""

import re
import shlex
from pathlib import Path

import pytest

import newsfinder
from newsfinder import limits, settings
from newsfinder.commands.shared.main import _command, _Parser
from newsfinder.items import OUTPUT_FIELDS
from newsfinder.options import ARGUMENTS
from scripts import command_reference
from tests.test_imports import LEVEL

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "data" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def rows(page, heading):
    """The cells of each row of the first table under a heading."""
    text = (ROOT / "docs" / page).read_text("utf-8").split(f"# {heading}\n")[1]
    table = re.search(r"^\|.*\n\|[-|]+\n((?:\|.*\n)+)", text, re.MULTILINE)[1]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()]


def names(page, heading):
    return [name for row in rows(page, heading) for name in re.findall(r"`([\w/]+)[^`]*`", row[0])]


def test_the_commands_page_is_current():
    assert command_reference.PAGE.read_text("utf-8") == command_reference.page(), "run scripts/command_reference.py"


def test_the_reference_lists_every_argument_field_and_public_name():
    assert set(names("reference.md", "Arguments")) == set(ARGUMENTS)
    assert tuple(names("reference.md", "Fields")) == OUTPUT_FIELDS
    assert set(names("reference.md", "The library")) == set(newsfinder.__all__)
    assert all(getattr(newsfinder, name) for name in newsfinder.__all__)


def test_the_settings_have_the_defaults_that_the_reference_gives():
    for name, default, _ in rows("reference.md", "Settings"):
        value = getattr(settings, name.strip("`"))
        assert not default or default == f"`{value}`"


def test_every_limit_is_stated():
    stated = {name.strip("`"): value for name, value, _ in rows("limits.md", "Limits")}
    actual = {name: value for name, value in vars(limits).items() if name.isupper()}
    assert stated == {n: f"{v // 2**20} MB" if n.endswith("BYTES") else f"{v:,}" for n, v in actual.items()}


def test_the_architecture_names_every_part():
    assert set(names("architecture.md", "Parts")) == {part for part in LEVEL if not part.startswith("_")}


def test_the_files_that_the_architecture_names_exist():
    named = set(re.findall(r"`([\w/]+\.py)`", (ROOT / "docs" / "architecture.md").read_text("utf-8")))
    assert len(named) > 30
    assert [name for name in named if not ((ROOT / name).exists() or (ROOT / "newsfinder" / name).exists())] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: f"{page.parent.name}/{page.name}")
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_every_example_command_is_understood():
    examples = [
        example
        for page in PAGES
        for example in re.findall(
            r"^\s*(?:\$ )?newsfinder ([a-z]+ .*)", page.read_text("utf-8").replace("\\\n", ""), re.MULTILINE
        )
    ]
    assert len(examples) > 40
    for example in examples:
        name, *words = shlex.split(re.split(r" [|<>] | &&| &$|; ", example)[0], comments=True)
        if (ROOT / "newsfinder" / "commands" / f"{name}.py").exists():
            parser = _Parser(conflict_handler="resolve")
            _command(name).add_options(parser)
            assert parser.parse_known_args(words)[1] == [], example
