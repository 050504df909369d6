"""What each sign counts for, in log-odds, and the words that signs look for. scripts/fit_weights.py writes both."""

import json
from collections.abc import Mapping
from pathlib import Path

Signs = Mapping[str, float]  # by name; a sign that is there or not is 1 or 0

TABLE, WORD_TABLE = Path(__file__).with_name("weights.json"), Path(__file__).with_name("words.json")
WEIGHTS: dict[str, dict[str, float]] = json.loads(TABLE.read_text("utf-8"))
WORDS = {name: frozenset(words) for name, words in json.loads(WORD_TABLE.read_text("utf-8")).items()}


def score(question: str, signs: Signs) -> float:
    weights = WEIGHTS[question]
    return sum([weights.get(name, 0) * value for name, value in signs.items() if value])


def points(question: str, signs: Signs) -> dict[str, float]:
    """The score, sign by sign."""
    weights = WEIGHTS[question]
    return {name: round(weights[name] * value, 3) for name, value in signs.items() if value and weights.get(name)}
