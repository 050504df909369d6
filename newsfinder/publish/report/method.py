"""How the report's figures are made and how often the rules behind them are right, as the page says it."""

from typing import NamedTuple


class Rate(NamedTuple):
    what: str
    measure: str
    value: float
    tested_on: str


# Each is a row of docs/figures.md, under "The coverage report". A test keeps the two in step.
RATES: tuple[Rate, ...] = ()
