"""The condition that decides "is an article": names with and, or, not and brackets, in Python's precedence."""

import re
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

MAX_NESTING = 50

_TOKEN = re.compile(r"[\w.]+|[()]|[^\w.()\s]+")
_NAME = re.compile(r"[^\W\d]\w*(?:\.\w+)*")
_OPERATORS = ("or", "and", "not")  # loosest first


@dataclass(frozen=True, slots=True)
class _Operation:
    operator: str
    operands: tuple["_Operation | str", ...]


@dataclass(frozen=True, slots=True)
class Condition:
    text: str
    names: tuple[str, ...]
    tree: _Operation | str

    def holds(self, passes: Callable[[str], bool]) -> bool:
        """Asks `passes` only for the names that it needs."""
        return _value(self.tree, passes)


def parse_condition(text: str) -> Condition:
    """Raises ValueError, saying what was expected where."""
    words = [word.lower() if word.lower() in _OPERATORS else word for word in _TOKEN.findall(text)]
    rest = deque(words)
    tree = _joined(rest, "or", 0)
    if rest:
        raise _expected("`and` or `or`", rest)
    names = dict.fromkeys(word for word in words if word not in (*_OPERATORS, "(", ")"))
    return Condition(" ".join(words).replace("( ", "(").replace(" )", ")"), tuple(names), tree)


def _joined(rest: deque[str], operator: str, depth: int) -> _Operation | str:
    operands = []
    while True:
        operands.append(_joined(rest, "and", depth) if operator == "or" else _operand(rest, depth))
        if not _take(rest, operator):
            return operands[0] if len(operands) == 1 else _Operation(operator, tuple(operands))


def _operand(rest: deque[str], depth: int) -> _Operation | str:
    if depth > MAX_NESTING:
        raise ValueError(f"brackets and `not` are nested more than {MAX_NESTING} deep")
    if _take(rest, "not"):
        return _Operation("not", (_operand(rest, depth + 1),))
    if _take(rest, "("):
        inner = _joined(rest, "or", depth + 1)
        if not _take(rest, ")"):
            raise _expected("`and`, `or` or `)`", rest)
        return inner
    if not rest or rest[0] in _OPERATORS or not _NAME.fullmatch(rest[0]):
        raise _expected("the name of a heuristic", rest)
    return rest.popleft()


def _take(rest: deque[str], word: str) -> bool:
    if found := bool(rest) and rest[0] == word:
        rest.popleft()
    return found


def _expected(what: str, rest: deque[str]) -> ValueError:
    return ValueError(f"expected {what}, but found {repr(rest[0][:40]) if rest else 'the end'}")


def _value(node: _Operation | str, passes: Callable[[str], bool]) -> bool:
    if isinstance(node, str):
        return passes(node)
    values = (_value(operand, passes) for operand in node.operands)
    if node.operator == "not":
        return not next(values)
    return all(values) if node.operator == "and" else any(values)
