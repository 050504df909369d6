"""The counties' outlines, simplified for small maps, as scripts/build_outlines.py writes them.

The table has a line for each county: its FIPS code, then its rings, each as steps east and north from 0, 0.
"""

import gzip
from functools import cache
from itertools import accumulate

from newsfinder.geo.gazetteer import DATA

TABLE = DATA / "outlines.tsv.gz"
UNITS = 1000  # in a degree

Ring = list[tuple[float, float]]  # latitudes and longitudes


@cache
def _lines() -> dict[str, str]:
    return {line[:5]: line[6:] for line in gzip.decompress(TABLE.read_bytes()).decode().splitlines()}


def _ring(cell: str) -> Ring:
    steps = list(map(int, cell.split()))
    return [(y / UNITS, x / UNITS) for x, y in zip(accumulate(steps[::2]), accumulate(steps[1::2]), strict=True)]


def of_county(fips: str) -> list[Ring]:
    """Its parts and its holes. A county that was formed after 2016 has none."""
    return [_ring(cell) for cell in _lines().get(fips, "").split("\t") if cell]


def counties_beside(fips: str) -> list[str]:
    """The codes of the counties of that county's state that have an outline."""
    return [code for code in _lines() if code[:2] == fips[:2]]
