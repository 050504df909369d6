"""The little that a front page needs to know of many stories, to choose the few that it reads whole."""

import json
from collections.abc import Collection, Sequence
from typing import NamedTuple

from newsfinder.store.database import Store
from newsfinder.store.events import EVENT


class EventRow(NamedTuple):
    seq: int
    event: str
    publisher: int
    syndicated: bool


def numbered(store: Store, numbers: Sequence[int], left_out: Collection[str] = ()) -> list[EventRow]:
    """In the order of `numbers`, less the stories of the stations whose keys are `left_out`."""
    sql = f"""SELECT s.seq, {EVENT}, s.publisher, s.syndicated
              FROM json_each(?) wanted CROSS JOIN stories s ON s.seq = wanted.value
              WHERE coalesce(s.publisher, 0) NOT IN (SELECT p.id FROM json_each(?) JOIN publishers p ON p.key = value)
              """
    return [EventRow(*row) for row in store.execute(sql, [json.dumps(list(numbers)), json.dumps(list(left_out))])]


def of_groups(store: Store, groups: Collection[str]) -> list[int]:
    """The numbers of the stories in those groups of copies."""
    sql = "SELECT seq FROM stories INDEXED BY stories_by_group WHERE story IN (SELECT value FROM json_each(?))"
    return [row[0] for row in store.rows(sql, [json.dumps(list(groups))])]
