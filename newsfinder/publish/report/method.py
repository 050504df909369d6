"""How the report's figures are made and how often the rules behind them are right, as the page says it."""

from typing import NamedTuple


class Rate(NamedTuple):
    what: str
    measure: str
    value: float
    tested_on: str


_HEADLINES = "150 of Missouri’s headlines without their text, labelled by a language model"
_PRECISION, _RECALL = "Precision", "Recall"

# Each stands in docs/figures.md, and a test keeps the two in step.
RATES = (
    Rate("Local, state, national or other", "Mean F1", 0.82, "US local outlets’ stories, labelled by the NLGF study"),
    Rate("The county of a local story", "F1", 0.96, "The local ones among those"),
    Rate("The town of a story", "Share right", 0.90, "One outlet’s stories, with their datelines cut off"),
    Rate("Topic", _RECALL, 0.90, "One outlet’s stories, labelled by a language model"),
    Rate("Same event, for “first”", _PRECISION, 0.95, "Stories labelled by the ECB+ study, and used in tuning"),
    Rate("Same event, for “first”", _RECALL, 0.78, "The same"),
    Rate("Original, from a headline", _PRECISION, 0.91, _HEADLINES),
    Rate("Original, from a headline", _RECALL, 1.0, "The same"),
    Rate("Local, from a headline", _PRECISION, 0.94, "The same"),
    Rate("Local, from a headline", _RECALL, 0.35, "The same"),
    Rate("On a need, from a headline", _PRECISION, 0.90, "The same"),
    Rate("On a need, from a headline", _RECALL, 0.74, "The same"),
    Rate("All three, from a headline", _PRECISION, 0.80, "The same"),
    Rate("All three, from a headline", _RECALL, 0.30, "The same"),
)
