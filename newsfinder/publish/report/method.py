"""How the report's figures are made and how often the rules behind them are right, as the page says it."""

from typing import NamedTuple


class Rate(NamedTuple):
    what: str
    measure: str
    value: float
    tested_on: str


# Each is a row of docs/figures.md, under "The coverage report". A test keeps the two in step.
RATES = (
    Rate("Local, state, national or other", "Mean F1", 0.82, "US local outlets’ stories, labelled by the NLGF study"),
    Rate("The county of a local story", "F1", 0.96, "The local ones among those"),
    Rate("The town of a story", "Share right", 0.90, "One outlet’s stories, with their datelines cut off"),
)
