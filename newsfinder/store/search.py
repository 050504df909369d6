"""Finding stories by their words, the best first.

FTS5's own ranking reads every match, which takes seconds for a common word. Here the matches are split into tiers of
equal worth, and only the tiers that reach the asked page are worked out.
"""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Any

from newsfinder.newsroom.rules import search_language as language
from newsfinder.newsroom.rules.search_language import And, Or, joined
from newsfinder.store import keywords
from newsfinder.store.database import Store
from newsfinder.store.matches import matches
from newsfinder.store.query import Query
from newsfinder.store.query_sql import FEW, QuerySql

RANKED_TERMS = 12  # further words find stories too, but do not move them up
_COLUMNS = "s.seq, s.story, s.publisher"
_FIRST_WALK = 1_000  # stories


def mentioning(store: Store, phrases: Iterable[str], *, untagged: str) -> Sequence[int]:
    """The stories without that tag that have any of the phrases in headline or summary, the latest first."""
    rows = store.rows(
        """SELECT s.seq FROM story_words w CROSS JOIN stories s ON s.seq = w.rowid
           WHERE story_words MATCH ? AND s.status != 'suppressed'
           AND NOT EXISTS (SELECT 1 FROM index_tags WHERE seq = s.seq AND tag = ?) ORDER BY w.rowid DESC""",
        [f"{{title summary}}: ({' OR '.join(map(keywords.phrase, phrases))})", untagged],
    )
    return [row[0] for row in rows]


class Search(QuerySql):
    def __init__(self, store: Store, query: Query) -> None:
        super().__init__(store, replace(query, q=None, exclude=None, order="newest"))
        sought = language.searched(query.search or "")
        self._terms = list(dict.fromkeys(language.wanted_terms(sought)))[:RANKED_TERMS]
        self._whole = joined(And, [sought, *language.filters(query.q, query.exclude)])

    def by_relevance(self) -> Sequence[int]:
        """The stories that the query's offset and limit ask for."""
        query = self.query
        end = None if query.limit is None else min(query.offset + query.limit, 2**62)
        found = list(islice(self._ranked(), min(query.offset, 2**62), end))
        if not query.grouped:
            return [row["seq"] for row, _ in found]
        tiers = {row["story"]: tier for row, tier in found}
        copies = [row for row in self._copies(set(tiers)) if row["seq"] in tiers[row["story"]]]
        nearest = self._nearest(copies)
        chosen = {row["story"]: row["seq"] for row in copies if row["seq"] in nearest}
        return [chosen.get(row["story"], row["seq"]) for row, _ in found]

    def _ranked(self) -> Iterator[tuple[Any, set[int]]]:
        """Each story or, if they are grouped, the best of each group; and its tier."""
        key, seen = "story" if self.query.grouped else "seq", set()
        for tier in self._tiers():
            for row in self._newest_first(tier):
                if row[key] not in seen:
                    seen.add(row[key])
                    yield row, tier

    def _tiers(self) -> Iterator[set[int]]:
        """Words in the headline, then in the summary, then anywhere."""
        any_will_do = self._whole == joined(Or, self._terms)
        among = self._in_scope if any_will_do else matches(self.store, self._whole, self._in_scope)
        done: set[int] = set()
        for field in ("title", "summary", None):
            hits = [matches(self.store, replace(term, field=term.field or field), among) for term in self._terms]
            for tier, has_all in _by_worth(hits, done):
                complete = tier if has_all or not field else matches(self.store, joined(And, self._terms), tier)
                yield complete
                if complete is not tier:
                    yield tier - complete
            done.update(*hits)
            among = None if among is None else among - done
        if not any_will_do:
            yield among or set()

    @cached_property
    def _in_scope(self) -> set[int] | None:
        """The stories of the narrowest index, unless listing them would take longer than it saves."""
        if not self._narrowest or self._size(self._narrowest) >= FEW:
            return None
        source, condition = self._sources[self._narrowest]
        sql = f"SELECT json_group_array(seq) FROM {source} WHERE {condition}"
        return set(json.loads(self.store.execute(sql, self.values).fetchone()[0]))

    def _newest_first(self, tier: set[int]) -> Iterator[Any]:
        """May repeat itself. The newest of a large tier are met sooner by walking the list than by sorting the tier."""
        reach = _FIRST_WALK
        while reach < len(tier):
            rows = list(self.rows(_COLUMNS, reach))
            yield from (row for row in rows if row["seq"] in tier)
            if len(rows) < reach:
                return
            reach *= 4
        if tier:
            sql = f"""SELECT {_COLUMNS} FROM json_each(:tier) CROSS JOIN stories s INDEXED BY stories_by_seq
                      ON s.seq = value WHERE {self._where()} ORDER BY s.listed DESC, s.seq DESC"""
            yield from list(self.store.rows(sql, self.values | {"tier": json.dumps(sorted(tier))}))


def _by_worth(hits: list[set[int]], done: set[int]) -> Iterator[tuple[set[int], bool]]:
    """Splits the stories by the words that they have, and says if that is all of them. A rare word is worth more."""
    parts: dict[tuple[int, ...], set[int]] = {}
    for number, stories in enumerate(hits):
        alone = stories - done if done else stories
        for words, part in list(parts.items()):
            if both := part & alone:
                parts[*words, number], parts[words], alone = both, part - both, alone - both
        parts[number,] = alone
    total = sum(map(len, hits))
    tiers = defaultdict(list)
    for words, part in parts.items():
        worth = math.fsum(math.log(1 + total / len(hits[word])) for word in words if part)
        tiers[worth, len(words) == len(hits)].append(part)
    for (worth, has_all), equals in sorted(tiers.items(), key=lambda item: item[0], reverse=True):
        if worth:
            yield equals[0] if len(equals) == 1 else set().union(*equals), has_all
