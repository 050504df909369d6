"""Which heuristics a file switches on, with what values, under what condition."""

import re
import sys
from collections.abc import Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from newsfinder.config import values
from newsfinder.config.values import Entry
from newsfinder.heuristics.condition import Condition, parse_condition
from newsfinder.heuristics.verdict import Check, Heuristic, HeuristicRules

# What `true` asks of each heuristic that gives a number.
_RATIOS = {
    "url_rank": Check(">=", 0.5),
    "linked_headlines": Check("<=", 0.65),
    "self_linked_headlines": Check("<=", 0.56),
    "main_content_linked_headlines": Check("<=", 0.65),
}
_BOOLEANS = (
    *("looks_like_article", "og_type", "meta_contains_article_keyword"),
    *("crawler_contains_only_article_alikes", "is_not_from_subdomain"),
)
_USUAL = dict.fromkeys(_BOOLEANS, Check()) | _RATIOS
_CLASSIC = parse_condition("og_type and (linked_headlines or self_linked_headlines)")

OUR_RULES = HeuristicRules(_USUAL, parse_condition("looks_like_article"))
NEWS_PLEASE_RULES = HeuristicRules({name: _USUAL[name] for name in ("looks_like_article", *_CLASSIC.names)}, _CLASSIC)


def read_heuristics(base: HeuristicRules, entries: Mapping[str, Entry]) -> HeuristicRules:
    """`enabled_heuristics` replaces the set of `base`; a site's `overwrite_heuristics` is merged over it."""
    enabled, named = dict(base.enabled), {}
    if replaces := "enabled_heuristics" in entries:
        enabled = {"looks_like_article": Check()}  # or a list that forgets it would let every page pass
    if given := entries.get("enabled_heuristics") or entries.get("overwrite_heuristics"):
        folder = given.file.parent
        named = given.read(lambda value: {k: _check(k, v, folder) for k, v in values.mapping(value).items()})

    if entry := entries.get("pass_heuristics_condition"):
        condition = entry.read(lambda value: parse_condition(values.word(values.text(value))))
        folder = entry.file.parent
        own = [name for name in condition.names if name not in (_USUAL | enabled | named)]
        enabled |= entry.read(lambda _: {name: Check(own=_own_heuristic(name, folder)) for name in own})
    elif base.condition == OUR_RULES.condition and not (replaces and named.get("looks_like_article")):
        condition = _implied(named)
    else:
        condition = base.condition

    minimum = entries.get("min_headlines_for_linked_test")
    return HeuristicRules(
        {name: check for name, check in (enabled | named).items() if check},
        condition,
        minimum.read(values.whole_number) if minimum else base.min_headlines,
    )


def _implied(named: Mapping[str, Check | None]) -> Condition:
    """The condition for someone who sets heuristics but writes none: our default alone would ignore them all."""
    start = _CLASSIC if any(name in named for name in _CLASSIC.names) else OUR_RULES.condition
    more = [name for name, check in named.items() if check and name not in start.names]
    return parse_condition(" and ".join([start.text, *more]))


def _check(name: str, value: Any, folder: Path) -> Check | None:
    own = None if name in _USUAL else _own_heuristic(name, folder)
    if value is None or values.switch(value) is False:
        return None
    if values.switch(value) or name in _BOOLEANS:
        return _USUAL.get(name) or Check(own=own)
    wanted = values.word(value)
    if quoted := re.fullmatch(r"""(['"])(.*)\1""", wanted):
        return Check("=", quoted[2], own)
    if bound := re.fullmatch(r"(<=|>=|<|>|==?)?\s*(-?(?:\d+\.?\d*|\.\d+))", wanted):
        return Check((bound[1] or "=").replace("==", "="), float(bound[2]), own)
    raise ValueError(f'{name}: {value!r} is not true, false or a comparison such as "<=0.65"')


def _own_heuristic(name: str, folder: Path) -> Heuristic:
    """The user's function, by its dotted path. Its module is installed, or lies beside the file that names it."""
    if "." not in name:
        raise values.unknown("heuristic", name, _USUAL)
    if (beside := str(folder.resolve())) not in sys.path:
        sys.path.append(beside)
    try:
        function: Heuristic = resolve_name(":".join(name.rsplit(".", 1)))
    except Exception as error:  # importing runs the user's code
        raise ValueError(f"cannot import the heuristic {name}: {type(error).__name__}: {error}") from None
    if not callable(function):
        raise ValueError(f"{name} is not a function of (page, context)")
    return function
