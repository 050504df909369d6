"""A Query as SQL.

SQLite cannot know how many stories a tag or a region has, so the index to walk is chosen here.
"""

import json
import math
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import Any

from newsfinder.geo import areas
from newsfinder.geo.distance import miles_between
from newsfinder.geo.places import Place, lies_in
from newsfinder.newsroom.rules import search_language
from newsfinder.store import events, feeds, keywords, removals, story_places
from newsfinder.store.database import Store, to_epoch
from newsfinder.store.publishers import NO_PUBLISHER
from newsfinder.store.query import Query

FEW = 8_000  # rows that can be walked to the end without a wait
_MILES_PER_DEGREE = 69.0  # of latitude, rounded down
_LONGEST_DAY = 25 * 3600
_AREAS = "index_areas"
_ORDER_BY = {
    "newest": "{0}.listed DESC, {0}.seq DESC",
    "oldest": "{0}.listed, {0}.seq",
    "stored": "s.seq",
    "accepted": "s.accepted_at DESC, s.seq DESC",
    "acceptance": "s.accepted_seq",
}


class QuerySql:
    def __init__(self, store: Store, query: Query) -> None:
        self.store, self.query = store, query
        self.values: dict[str, Any] = {}
        self.conditions: list[str] = []
        self.narrow: dict[str, str] = {}  # an index, and the condition that it serves
        self.tags = [self._bind(tag) for tag in dict.fromkeys(query.tags)]
        self._filter_origin()
        self._filter_times()
        self._filter_content()
        self._sources = {index: (f"stories s INDEXED BY {index}", test) for index, test in self.narrow.items()}
        self._sources |= {tag: ("index_tags", f"tag = {tag}") for tag in self.tags}
        self._filter_subject()

    def _bind(self, value: object) -> str:
        name = f"v{len(self.values)}"
        self.values[name] = value
        return f":{name}"

    def _among(self, values: Collection[object]) -> str:
        if len(values) == 1:
            return f"= {self._bind(next(iter(values)))}"
        return f"IN (SELECT value FROM json_each({self._bind(json.dumps(list(values)))}))"

    def _in_range(self, table: str, name: str) -> set[int]:
        """`name` is SQL for the name of a row's place."""
        (latitude, longitude), radius = self.query.centre or (0, 0), self.query.radius or 0
        reach = radius / _MILES_PER_DEGREE
        sql = f"""SELECT id, {name}, latitude, longitude FROM {table}
            WHERE latitude BETWEEN ? AND ? AND longitude IS NOT NULL"""
        rows = self.store.rows(sql, [latitude - reach, latitude + reach])
        near = [row for row in rows if miles_between(latitude, longitude, row[2], row[3]) <= radius]
        if area := areas.by_key(self.query.within) if self.query.within else None:
            return {number for number, *place in near if lies_in(Place(*place), area)}
        return {row[0] for row in near}

    def _publishers(self, keys: Collection[str]) -> set[int]:
        sql = "SELECT id FROM publishers WHERE key IN (SELECT value FROM json_each(?))"
        return {row[0] for row in self.store.rows(sql, [json.dumps(list(keys))])}

    def _filter_origin(self) -> None:
        query, publishers = self.query, None
        if query.station_keys is not None:
            publishers = self._publishers(query.station_keys)
        if query.radius is not None and query.by_place:
            spots = self._in_range("spots", "name")
            self.narrow["stories_by_spot"] = f"s.spot IS NOT NULL AND s.spot {self._among(spots)}"
        elif query.radius is not None:
            near = self._in_range("publishers", "coalesce(city || ', ' || state, '')")
            near |= self._publishers(query.also_stations) if query.also_stations else set()
            if query.include_unplaced:
                sql = "SELECT id FROM publishers WHERE latitude IS NULL OR longitude IS NULL"
                near |= {NO_PUBLISHER, *(row[0] for row in self.store.rows(sql))}
            publishers = near if publishers is None else publishers & near
        if query.feed_url:
            feed = feeds.at(self.store, query.feed_url)
            self.narrow["stories_by_feed"] = f"s.feed = {self._bind(feed.id if feed else 0)}"
        if query.events is not None:
            self.narrow["stories_by_group"] = f"s.story {self._among(events.groups(self.store, query.events))}"
        if publishers is not None:
            self.narrow["stories_by_publisher"] = f"s.publisher {self._among(publishers)}"
        if query.geotagged:
            self.conditions.append("s.spot IS NOT NULL")
        if query.ids is not None:
            self.conditions.append(f"s.id {self._among(query.ids)}")
        if not query.include_removed and removals.exist(self.store):
            self.conditions.append(removals.NOT_REMOVED)
        if query.status in (None, "accepted"):
            self.conditions.append("s.status = 'accepted'" if query.status else "s.status != 'suppressed'")
        else:
            self.narrow["stories_by_status"] = f"s.status != 'accepted' AND s.status = {self._bind(query.status)}"

    def _filter_subject(self) -> None:
        if self.query.about is not None:
            area = f"area = {self._bind(self.query.about)}"
            self._sources[_AREAS] = (_AREAS, area)
            self.conditions.append(
                f"EXISTS (SELECT 1 FROM {_AREAS} WHERE {area} AND listed = s.listed AND seq = s.seq)"
            )
        if self.query.scopes is not None:
            self.conditions.append(f"{story_places.SCOPE} {self._among(self.query.scopes)}")

    def _bounds(self, *bounds: tuple[str, float | None]) -> list[str]:
        return [f"{test} {self._bind(value)}" for test, value in bounds if value is not None]

    def _filter_times(self) -> None:
        query, since = self.query, to_epoch(self.query.since)
        if published := self._bounds(
            ("s.published >=", None if since is None else since - _LONGEST_DAY),
            ("s.published_end >=", since),
            ("s.published <", to_epoch(query.until)),
        ):
            dated = " AND ".join(published)
            self.conditions.append(f"({dated} OR s.published IS NULL)" if query.include_undated else dated)
        self.listed = self._bounds(
            ("{0}.listed >=", to_epoch(query.listed_since)), ("{0}.listed <", to_epoch(query.listed_until))
        )
        self.conditions += self._bounds(
            ("s.accepted_at >=", to_epoch(query.accepted_since)),
            ("s.accepted_at <", to_epoch(query.accepted_until)),
            ("s.seq >", query.stored_after),
            ("s.seq <=", query.stored_through),
            ("s.accepted_seq >", query.accepted_after),
        )
        if query.order in ("accepted", "acceptance"):
            self.conditions.append("s.accepted_at IS NOT NULL AND s.accepted_seq IS NOT NULL")

    def _filter_content(self) -> None:
        query = self.query
        if query.kinds is not None:
            self.conditions.append(f"s.kind {self._among(query.kinds)}")
        if query.local_only:
            self.conditions.append("NOT s.syndicated")
        for node in search_language.filters(query.q, query.exclude):
            test = keywords.condition(node, self._bind, one_by_one=query.ids is not None, after=query.stored_after or 0)
            self.conditions.append(test)

    def _where(self, walked: str = "s", tags: Iterable[str] | None = None, index: str | None = None) -> str:
        """`walked` is the table whose index gives the order; `tags` are those that it does not settle."""
        tagged = (
            f"EXISTS (SELECT 1 FROM index_tags WHERE tag = {tag} AND listed = {walked}.listed AND seq = {walked}.seq)"
            for tag in (self.tags if tags is None else tags)
        )
        listed = (bound.format(walked) for bound in self.listed)
        # Behind a plus, a list of a thousand publishers is looked in, and is not a thousand searches of another index.
        narrow = (test if name == index else f"+({test})" for name, test in self.narrow.items())
        return " AND ".join([*narrow, *listed, *self.conditions, *tagged])

    def _size(self, name: str) -> int:
        source, condition = self._sources[name]
        sql = f"SELECT count(*) FROM (SELECT 1 FROM {source} WHERE {condition} LIMIT {FEW})"
        return int(self.store.execute(sql, self.values).fetchone()[0])

    @cached_property
    def _narrowest(self) -> str | None:
        """The index or the tag with the fewest stories."""
        return min(self._sources, key=self._size) if len(self._sources) > 1 else next(iter(self._sources), None)

    def rows(self, columns: str, limit: int | None) -> Iterable[Any]:
        query, walked, tags, narrowest = self.query, "s", self.tags, None
        if query.ids is not None:
            source = "stories s INDEXED BY sqlite_autoindex_stories_1"
        elif query.accepted_after is not None:
            source = "stories s INDEXED BY stories_by_acceptance"
        elif query.stored_after is not None:
            source = "stories s NOT INDEXED"
        elif query.accepted_since:
            source = "stories s INDEXED BY stories_by_accepted_at"
        elif (narrowest := self._narrowest) in self.tags:
            # The other tags come before the story itself, which is dearer to look up.
            walked, tags, source = "t", [], "index_tags t"
            for n, tag in enumerate(tag for tag in self.tags if tag != narrowest):
                source += f" CROSS JOIN index_tags t{n} ON (t{n}.tag, t{n}.listed, t{n}.seq) = ({tag}, t.listed, t.seq)"
            source += f" CROSS JOIN stories s NOT INDEXED ON s.seq = t.seq AND t.tag = {narrowest}"
        elif narrowest == _AREAS:
            walked = "t"
            source = f"{_AREAS} t CROSS JOIN stories s NOT INDEXED ON s.seq = t.seq AND t.{self._sources[_AREAS][1]}"
        else:
            source = f"stories s INDEXED BY {narrowest}" if narrowest else "stories s"
        order = _ORDER_BY[query.order].format(walked)
        where = self._where(walked, tags, narrowest)
        sql = f"SELECT {columns} FROM {source} WHERE {where} ORDER BY {order} LIMIT :limit"
        return self.store.rows(sql, self.values | {"limit": -1 if limit is None else min(limit, 2**62)})

    def one_of_each_group(self, wanted: int | None) -> Sequence[int]:
        reach = None if wanted is None else 2 * wanted
        while True:
            rows = list(self.rows("s.seq, s.story, s.publisher", reach))
            complete = reach is None or len(rows) < reach
            chosen = self._nearest(rows if complete else self._copies({row["story"] for row in rows}))
            found = [row["seq"] for row in rows if row["seq"] in chosen]
            if complete or reach is None or len(found) >= (wanted or 0):
                return found
            reach *= 3

    def _copies(self, groups: set[str]) -> list[Any]:
        sql = f"""SELECT s.seq, s.story, s.publisher FROM stories s INDEXED BY stories_by_group
                  WHERE s.story {self._among(groups)} AND {self._where()}"""
        return list(self.store.rows(sql, self.values))

    def _nearest(self, rows: list[Any]) -> set[int]:
        """Of each group, the story from the nearest station or, with no centre, the first that was stored."""
        miles: dict[int, float] = {}
        if centre := self.query.centre:
            among = self._among({row["publisher"] for row in rows})
            sql = f"SELECT id, latitude, longitude FROM publishers WHERE id {among} AND latitude + longitude NOTNULL"
            miles = {number: miles_between(*centre, *point) for number, *point in self.store.rows(sql, self.values)}
        furthest_first = sorted(rows, key=lambda row: (miles.get(row["publisher"], math.inf), row["seq"]), reverse=True)
        return set({row["story"]: row["seq"] for row in furthest_first}.values())
