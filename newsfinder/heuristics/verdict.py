"""From the heuristics' values and a site's rules to "is it an article?"."""

import logging
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from newsfinder.heuristics.condition import Condition

if TYPE_CHECKING:
    from newsfinder.heuristics.page import Context
    from newsfinder.parse.page import Page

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
    values: dict[str, Value]  # of the heuristics that the condition needed
    failed: list[str]  # those of them that did not pass


def measure(name: str, page: "Page", context: "Context", rules: HeuristicRules) -> Value:
    from newsfinder.heuristics.page import BUILT_IN

    context = replace(context, min_headlines=rules.min_headlines)
    own = rules.enabled[name].own if name in rules.enabled else None
    if own is None:
        return BUILT_IN[name](page, context)
    try:
        value = own(page, context)
    except Exception as error:  # the user's code must not end the crawl
        logger.warning("heuristic %s failed on %s and counts as false: %r", name, page.url, error)
        return None
    return value if isinstance(value, int | float | str) else bool(value)


def judge(page: "Page", context: "Context", rules: HeuristicRules) -> Verdict:
    """A heuristic that is not enabled counts as true."""
    values: dict[str, Value] = {}

    def passes(name: str) -> bool:
        if name not in rules.enabled:
            return True
        if name not in values:
            values[name] = measure(name, page, context, rules)
        return rules.enabled[name].passes(values[name])

    is_article = rules.condition.holds(passes)
    return Verdict(is_article, values, [name for name in values if not passes(name)])
