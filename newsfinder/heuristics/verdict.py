"""From the heuristics' values and a site's rules to "is it an article?"."""

import logging
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, cast

from newsfinder.heuristics.condition import Condition

if TYPE_CHECKING:
    from newsfinder.extract.page import Page
    from newsfinder.heuristics.page import Context

logger = logging.getLogger(__name__)

Value = bool | float | str | None  # None: the user's own heuristic failed
Heuristic = Callable[["Page", "Context"], Value]

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}


@dataclass(frozen=True, slots=True)
class Check:
    """What an enabled heuristic's value must be. A boolean value is taken as it is."""

    comparison: str = ">="
    bound: float | str = 0.5
    own: Heuristic | None = None  # the user's function, in place of a built-in one

    def passes(self, value: Value) -> bool:
        if value is None or isinstance(value, bool):
            return bool(value)
        return isinstance(value, str) == isinstance(self.bound, str) and COMPARISONS[self.comparison](value, self.bound)


@dataclass(frozen=True, slots=True)
class HeuristicRules:
    enabled: Mapping[str, Check]
    condition: Condition
    min_headlines: int = 5


@dataclass(frozen=True, slots=True)
class Verdict:
    is_article: bool
    values: dict[str, Value]  # those given, and those that the condition needed
    failed: list[str]  # those that it needed and that did not pass


def measure(name: str, page: "Page", context: "Context", rules: HeuristicRules) -> tuple[Value, bool]:
    """A heuristic's value for the page, and whether it passes. One that is not enabled passes."""
    from newsfinder.heuristics.page import BUILT_IN  # late: reading the rules needs no parser

    context = replace(context, min_headlines=rules.min_headlines)
    check = rules.enabled.get(name)
    if name in context.values:
        value = cast(Value, context.values[name])
    elif check and check.own:
        value = _ask_own(name, check.own, page, context)
    else:
        value = BUILT_IN[name](page, context) if name in BUILT_IN else None
    return value, check is None or check.passes(value)


def _ask_own(name: str, heuristic: Heuristic, page: "Page", context: "Context") -> Value:
    try:
        value = heuristic(page, context)
    except Exception as error:  # the user's code must not end the crawl
        logger.warning("heuristic %s failed on %s and counts as false: %r", name, page.url, error)
        return None
    return value if isinstance(value, int | float | str) else bool(value)


def judge(
    page: "Page", context: "Context", rules: HeuristicRules, measured: Mapping[str, Value] | None = None
) -> Verdict:
    """`measured` holds the values that earlier stages have recorded. Any other that is needed is worked out here."""
    values = dict(measured or {})
    context = replace(context, values=values)
    outcomes: dict[str, bool] = {}

    def passes(name: str) -> bool:
        if name in rules.enabled and name not in outcomes:
            values[name], outcomes[name] = measure(name, page, context, rules)
        return outcomes.get(name, True)

    is_article = rules.condition.holds(passes)
    return Verdict(is_article, values, [name for name, passed in outcomes.items() if not passed])
