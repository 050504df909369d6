"""The little that a front page needs to know of many stories, to choose the few that it reads whole."""

import json
from collections.abc import Collection

from newsfinder.store.database import Store


def of_groups(store: Store, groups: Collection[str]) -> list[int]:
    """The numbers of the stories in those groups of copies."""
    sql = "SELECT seq FROM stories INDEXED BY stories_by_group WHERE story IN (SELECT value FROM json_each(?))"
    return [row[0] for row in store.rows(sql, [json.dumps(list(groups))])]
