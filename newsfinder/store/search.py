"""Finding stories by their words."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from newsfinder.store import keywords
from newsfinder.store.database import Store
from newsfinder.store.query_sql import FEW, QuerySql

SEARCH_TERMS = 8
SEARCH_DEPTH = 300  # a search ranks this many of the latest stories with each word, and as many with all of them
_TITLE_WEIGHT = 5.0
_SUMMARY_WEIGHT = 1.0
_TEXT_WEIGHT = 0.5
_EVERYWHERE = 100_000  # stories
_HANDFUL = 700  # stories, which are indexed anew sooner than they are picked out of all that have a common word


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
    def by_relevance(self) -> Sequence[int]:
        """Rare words count for more. FTS5's own ranking would read every story that has a common word."""
        terms = keywords.search_terms(self.query.search or "")[:SEARCH_TERMS]
        sought = {term: self._narrowed(term) for term in terms}
        common = [term for term in terms if sought[term] != term]
        anew = common if common and self._index_sieve() else []
        latest = {term: self._latest_with(sought[term], "heads" if term in anew else "story_words") for term in terms}
        found = {row["seq"]: row for rows in latest.values() for row in rows}
        together = []
        if len(terms) > 1 and any(len(rows) == SEARCH_DEPTH for rows in latest.values()):
            together = self._latest_with(" AND ".join(terms))  # these may lie beyond the latest with a common word
            found |= {row["seq"]: row for row in together}
        self._index_heads("SELECT value FROM json_each(:found)", {"found": json.dumps(list(found))})
        scores: defaultdict[int, float] = defaultdict(float)
        for term, rows in latest.items():
            weights = dict.fromkeys((row["seq"] for row in (*rows, *together)), _TEXT_WEIGHT)
            weights |= dict.fromkeys(self._heads_with(f"summary: {term}"), _SUMMARY_WEIGHT)
            weights |= dict.fromkeys(self._heads_with(f"title: {term}"), _TITLE_WEIGHT)
            rarity = self._rarity(rows)
            for seq, weight in weights.items():
                scores[seq] += weight * rarity
        ranked = sorted(found, key=lambda seq: (scores[seq], found[seq]["listed"], seq), reverse=True)
        chosen = self._nearest(list(found.values())) if self.query.grouped else found
        return [seq for seq in ranked if seq in chosen]

    @cached_property
    def _sieve(self) -> str | None:
        """The narrowest index, unless it holds so many stories that listing them would take longer than it saves."""
        return self._narrowest if self._narrowest and self._size(self._narrowest) < FEW else None

    def _narrowed(self, term: str) -> str:
        """A word that is in the text of a great many stories says nothing there, and is slow to sift."""
        sql = "SELECT count(*) FROM (SELECT 1 FROM story_words WHERE story_words MATCH ? LIMIT ?)"
        if self._sieve and self.store.execute(sql, [term, _EVERYWHERE]).fetchone()[0] == _EVERYWHERE:
            return f"{{title summary}}: {term}"
        return term

    def _latest_with(self, expression: str, table: str = "story_words") -> list[Any]:
        # The stories of other tags and publishers are ruled out by an index, before their rows are read.
        sieves = [f"EXISTS (SELECT 1 FROM index_tags WHERE seq = w.rowid AND tag = {tag})" for tag in self.tags]
        if self._sieve:
            source, condition = self._sources[self._sieve]
            sieves.insert(0, f"+w.rowid IN (SELECT seq FROM {source} WHERE {condition})")
        sql = f"""SELECT s.seq, s.story, s.publisher, s.listed
                  FROM {table} w CROSS JOIN stories s INDEXED BY stories_by_seq ON s.seq = +w.rowid
                  WHERE {table} MATCH :words AND {" AND ".join([*sieves, self._where(tags=())])}
                  ORDER BY w.rowid DESC LIMIT {SEARCH_DEPTH}"""
        return list(self.store.rows(sql, self.values | {"words": expression}))

    def _rarity(self, latest: list[Any]) -> float:
        """From how far back one has to go for these stories."""
        last = self.store.execute("SELECT coalesce(max(seq), 0) FROM stories").fetchone()[0]
        among = last - latest[-1]["seq"] + 1 if len(latest) == SEARCH_DEPTH else last
        return math.log(1 + among / (len(latest) or 1))

    def _index_sieve(self) -> bool:
        """False if its stories are too many for that."""
        if not self._sieve or self._size(self._sieve) > _HANDFUL:
            return False
        source, condition = self._sources[self._sieve]
        self._index_heads(f"SELECT seq FROM {source} WHERE {condition}", self.values)
        return True

    def _index_heads(self, chosen: str, values: dict[str, Any]) -> None:
        """Fills `heads`, which only this connection sees, with the headlines and summaries of a few stories."""
        self.store.execute(
            """CREATE VIRTUAL TABLE IF NOT EXISTS temp.heads USING fts5 (
                   title, summary, content = '', columnsize = 0, tokenize = 'porter unicode61 remove_diacritics 2')"""
        )
        self.store.execute("INSERT INTO heads (heads) VALUES ('delete-all')")
        rows = f"SELECT seq, title, summary FROM stories WHERE seq IN ({chosen})"
        self.store.execute(f"INSERT INTO heads (rowid, title, summary) {rows}", values)

    def _heads_with(self, expression: str) -> list[int]:
        return [row[0] for row in self.store.rows("SELECT rowid FROM heads WHERE heads MATCH ?", [expression])]
