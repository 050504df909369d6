"""The error rates on the report's page are those of docs/figures.md."""

import re
from pathlib import Path

import pytest

from newsfinder.publish.report.method import RATES

FIGURES = Path(__file__).parents[3] / "docs/figures.md"

# Where the page has its own words for a figure: the start of its row, and its column if that is not the measure.
ROWS = {
    "Local, state, national or other": ("`scope`, mean F1", "Held out"),
    "The county of a local story": ("The county of a local story", "Held out"),
    "The town of a story": ("The same, with the dateline cut off", "Held out"),
    "Topic": ("The main subject of other stories", None),
    "Same event, for “first”": ("Events, in the scorer's order", None),
}


def rows():
    for table in re.findall(r"(?:^\|.*\n)+", FIGURES.read_text("utf-8"), re.MULTILINE):
        head, _, *body = ([cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines())
        yield from ((cells[0], dict(zip(head, cells, strict=False))) for cells in body)


@pytest.mark.parametrize("rate", RATES, ids=lambda rate: f"{rate.what}: {rate.measure}")
def test_a_rate_is_the_measured_one(rate):
    start, column = ROWS.get(rate.what, (rate.what, None))
    column = column or rate.measure
    [measured] = [cells[column] for name, cells in rows() if name.startswith(start) and column in cells]
    assert rate.value == round(float(measured), 2), "change newsfinder/publish/report/method.py too"
