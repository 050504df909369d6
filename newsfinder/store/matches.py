"""The stories that match a parsed query, as sets of their numbers."""

import json
from collections.abc import Collection

from newsfinder.newsroom.rules.search_language import And, Node, Not, Term
from newsfinder.store import keywords
from newsfinder.store.database import Store

_SAMPLE = 200  # matches, from which their share of all stories is judged
_LOOK_UP = 800  # matches that are read in the time that it takes to look one story up


def matches(store: Store, node: Node, among: set[int] | None = None) -> set[int]:
    """`among` are the only stories that matter. None: all that are stored."""
    if among is not None and not among:
        return set()
    if found := keywords.match(node):
        return _in_index(store, *found, among)
    assert not isinstance(node, Term)
    if isinstance(node, Not):
        every = _numbers(store, "SELECT json_group_array(seq) FROM stories") if among is None else among
        return every - matches(store, node.part, among)
    if not isinstance(node, And):
        return set().union(*(matches(store, part, among) for part in node.parts))
    for part in sorted(node.parts, key=lambda part: isinstance(part, Not)):
        among = matches(store, part, among)
    return among or set()


def _in_index(store: Store, index: str, expression: str, among: set[int] | None) -> set[int]:
    matching = f"FROM {index} WHERE {index} MATCH ?"
    sql = f"SELECT json_group_array(rowid) {matching}"
    if among is None:
        return _numbers(store, sql, expression)
    first, last = min(among), max(among)
    sql += f" AND rowid BETWEEN {first} AND {last}"
    sample = f"SELECT rowid {matching} AND rowid >= {first} ORDER BY rowid LIMIT 1 OFFSET {_SAMPLE}"
    reached = store.row(sample, [expression])
    expected = _SAMPLE * (last - first) / (reached[0] - first) if reached else 0
    if expected <= len(among):
        return among & _numbers(store, sql, expression)
    if expected <= _LOOK_UP * len(among):
        return _numbers(store, f"{sql} AND +rowid IN (SELECT value FROM json_each(?))", expression, _listed(among))
    looked_up = f"EXISTS (SELECT 1 {matching} AND rowid = one.value)"
    sql = f"SELECT json_group_array(value) FROM json_each(?) one WHERE {looked_up}"
    return _numbers(store, sql, _listed(among), expression)


def _listed(numbers: Collection[int]) -> str:
    return json.dumps(sorted(numbers))


def _numbers(store: Store, sql: str, *values: str) -> set[int]:
    """One JSON array is read several times faster than a row for each number."""
    return set(json.loads(store.execute(sql, values).fetchone()[0]))
