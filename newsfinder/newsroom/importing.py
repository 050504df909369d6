"""Storing the stories of files, through the same rules as a crawl's."""

import json
import pickle
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from hashlib import blake2b
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple
from zoneinfo import ZoneInfo

from newsfinder.errors import InputError, NewsfinderError
from newsfinder.extract.headline import without_site_name
from newsfinder.extract.kinds import kind_of_story
from newsfinder.extract.language import language_of
from newsfinder.extract.syndication import is_syndicated
from newsfinder.extract.text import lead_of
from newsfinder.geo.names import state_code
from newsfinder.geo.places import Place, town_in
from newsfinder.items import Article, Station
from newsfinder.newsroom import identity, story_files
from newsfinder.newsroom.filing import AS_IMPORTED
from newsfinder.newsroom.indexing import Indexer
from newsfinder.newsroom.intake import Intake
from newsfinder.newsroom.ownership import publisher_of
from newsfinder.newsroom.rules.records import Tagging
from newsfinder.newsroom.story_lines import COLUMNS, StoryLine, read_line
from newsfinder.newsroom.tags import TagManager
from newsfinder.stations import layers
from newsfinder.stations.edited import is_removed
from newsfinder.stations.identity import outlet_key
from newsfinder.stations.select import KeyFinder, station_for
from newsfinder.stations.station_file import fill_zone
from newsfinder.store import Store, addresses, imports, locations, publishers, stories, story_rows, tags
from newsfinder.urls import host_key, origin_of, site_key

_AT_ONCE = 100  # stories in one transaction, so that no other writer waits long
_USER = "import"
_WHERE = ("city", "state", "latitude", "longitude")
_ANY_AGE = datetime.min.replace(tzinfo=UTC)


class _Story(NamedTuple):
    article: Article
    station: Station | None
    given: frozenset[str]  # the fields that the line has a value for
    keys: frozenset[str]  # with those that it says are unknown
    exported: bool
    digest: int


class Importer:
    """`counts` has the outcomes of `Intake.receive`, and how many lines and files were "unreadable"."""

    def __init__(
        self, store: Store, report: Callable[[str], None], now: datetime, *, day_first: bool | None = None
    ) -> None:
        self.store, self.report, self.now, self.day_first = store, report, now, day_first
        self.counts = Counter[str]()
        self.unplaced: set[str] = set()  # the keys of the stations whose town is not known
        self._refused_tags: set[str] = set()
        self._intake = Intake(store)
        layers.load_shipped(store)
        self._keys = KeyFinder(store)
        self._stations: dict[tuple[object, ...], Station] = {}

    def run(self, paths: Iterable[Path]) -> Iterator[tuple[int, int]]:
        """Yields how many stories are stored, of how many.

        They are stored oldest first, as crawls would have met them, and wait in a temporary file until all are read.
        """
        try:
            with TemporaryFile(dir=self.store.path.parent) as waiting:
                offsets = self._sorted((story for path in paths for story in self._read(path)), waiting)
                for start in range(0, len(offsets), _AT_ONCE):
                    with self.store.write():
                        for offset in offsets[start : start + _AT_ONCE]:
                            waiting.seek(offset)
                            self.counts[self._store(pickle.load(waiting))] += 1
                    yield min(start + _AT_ONCE, len(offsets)), len(offsets)
        except OSError as error:
            raise NewsfinderError(f"cannot write in {self.store.path.parent}: {error.strerror}") from None

    def _sorted(self, found: Iterable[_Story], file: IO[bytes]) -> list[int]:
        order = []
        for story in found:
            seen = self._first_seen(story.article)
            # Of two stories with one date, `export` writes the one that was stored later first.
            order.append((min(story.article.published or seen, seen), -file.tell() if story.exported else file.tell()))
            pickle.dump(story, file)
        return [abs(offset) for _, offset in sorted(order)]

    def _first_seen(self, article: Article) -> datetime:
        """It matters for a story with no date, or dated ahead."""
        return min(article.fetched or self.now, self.now)

    def _read(self, path: Path) -> Iterator[_Story]:
        for number, line in self._with_dates_in_order(path):
            try:
                yield self._story(line)
            except InputError as error:
                self._bad_line(path, number, str(error))

    def _with_dates_in_order(self, path: Path) -> Iterator[tuple[int, StoryLine]]:
        """A line dated 2/3/2026 waits until another date of its file shows which of the two is the month."""
        day_first, waiting = self.day_first, []
        for number, line in self._lines(path):
            day_first = line.day_first if day_first is None else day_first
            if day_first is None and not line.ambiguous_date:
                yield number, line
                continue
            waiting.append((number, line))
            if day_first is not None:
                yield from ((at, each.ordered(day_first=day_first)) for at, each in waiting)
                waiting.clear()
        for number, line in waiting:
            cause = f"{line.ambiguous_date} could be two days; give --dates month-first or --dates day-first"
            self._bad_line(path, number, cause)

    def _lines(self, path: Path) -> Iterator[tuple[int, StoryLine]]:
        try:
            for number, record in story_files.records(path, COLUMNS, partial(self._bad_line, path)):
                try:
                    yield number, read_line(record)
                except InputError as error:
                    self._bad_line(path, number, str(error))
        except InputError as error:
            self.counts["unreadable files"] += 1
            self.report(str(error))

    def _bad_line(self, path: Path, number: int, cause: str) -> None:
        self.counts["unreadable"] += 1
        self.report(f"{path}, line {number}: {cause}")

    def _story(self, line: StoryLine) -> _Story:
        station = self._station(line)
        article = line.article(ZoneInfo(station.timezone) if station and station.timezone else UTC)
        if article.title and not line.exported:
            names = [host_key(article.url), *([station.name] if station else [])]
            article.title = without_site_name(article.title, names)
        digest = blake2b(json.dumps(line.values, sort_keys=True).encode(), digest_size=7).digest()
        return _Story(
            article, station, frozenset(line.values), frozenset(line.keys), line.exported, int.from_bytes(digest)
        )

    def _station(self, line: StoryLine) -> Station | None:
        home, name, city, state = map(line.values.get, ("station_url", "station", "city", "state"))
        if line.exported and not home:
            return None  # an editor added it, with no publisher
        url = line.values["url"]
        listed = self._keys.enclosing(home or url)
        wanted = (listed, home or origin_of(url), name, city, state, line.exported)
        if wanted not in self._stations:
            station = station_for(self.store, home or (url if listed else f"{origin_of(url)}/"))
            itself = listed and (not home or outlet_key(home) == outlet_key(station.url))
            if line.exported and home:
                station = replace(station, url=home, key=station.key if itself else site_key(home))
                station = _described(station, name, city, state)
            elif not itself:
                station = replace(station, url=home, key=site_key(home)) if home else station
                station = _described(station, name, city or station.city, state or station.state)
            self._stations[wanted] = self._as_known(station)
        return self._stations[wanted]

    def _as_known(self, station: Station) -> Station:
        """A file renames or moves no publisher. It can only say where one is."""
        if known := publishers.find(self.store, "key", station.key):
            station = replace(station, name=known.name, url=known.url)
            if known.place:
                station = replace(station, **{name: getattr(known, name) for name in _WHERE})
        fill_zone(station)
        return next((other for other in self._stations.values() if other.key == station.key and other.city), station)

    def _store(self, story: _Story) -> str:
        store, article, station = self.store, story.article, story.station
        if station and station.latitude is None:
            self.unplaced.add(station.key)
        stored = identity.identify(store, article, station)
        id = stored and stored.article.id
        if not id and station and not story.exported:
            # The same words and date are not enough here: a file has no site behind it to say that a story has moved.
            id = stories.twin(store, station.key, replace(article, partial=True))
            if id:
                addresses.add(store, article.url, id)
                return "unchanged"
        if not imports.note(store, story.digest) and id:
            if station and not is_removed(store, station):
                publisher_of(store, station, self.now)
            return "unchanged"
        if not story.exported:
            _complete(article, story.given, stories.get(store, id) if id else None, station, self.now)
        as_given, seen = story.exported and not id, self._first_seen(article)
        line = replace(article)
        receipt = self._intake.receive(article, station, since=_ANY_AGE, now=self.now, seen=seen, as_given=as_given)
        if as_given and receipt.outcome == "new":
            self._restore(receipt.seq, line, article, exact="scope" in story.keys)
        return receipt.outcome

    def _restore(self, seq: int, line: Article, filed: Article, *, exact: bool) -> None:
        """Editors may have tagged and placed it where it was exported. An earlier release's line only adds tags."""
        store, taxonomy = self.store, self._intake.taxonomy()
        moved = exact and line.latitude is not None and _point(line) != _point(filed)
        if moved:
            spot = locations.number(store, Place(line.place or "", line.latitude or 0, line.longitude or 0))
            story_rows.update(store, seq, own_spot=spot, own_spot_reason=AS_IMPORTED)
        if line.tags != filed.tags:
            for slug in set(filed.tags).difference(line.tags) if exact else ():
                tags.withdraw(store, ("story", seq), slug)
            # A broad tag that it had only through a narrow one has gone with that one.
            kept = Indexer(store, taxonomy).file_one(seq)
            for slug in line.tags:
                if slug not in taxonomy.tags and not self._add_tag(slug):
                    continue
                if slug not in kept:
                    tags.apply(store, ("story", seq), [Tagging(slug, _USER, AS_IMPORTED)])
        if moved or line.tags != filed.tags:
            Indexer(store, self._intake.taxonomy()).file([seq])

    def _add_tag(self, slug: str) -> bool:
        try:
            TagManager(self.store).add(slug.replace("-", " ").capitalize(), slug=slug)
        except InputError as error:
            if slug not in self._refused_tags:
                self._refused_tags.add(slug)
                self.report(f"The tag {slug[:60]!r} is left out: {error}")
            return False
        return True


def _point(article: Article) -> tuple[object, ...]:
    return article.place, article.latitude, article.longitude


def _described(station: Station, name: str | None, city: str | None, state: str | None) -> Station:
    state = state and (state_code(state) or state)
    station = replace(station, name=name or station.name)
    if (city, state) == (station.city, station.state):
        return station
    town = town_in(city, state) if city and state else None
    latitude, longitude, zone = (town.latitude, town.longitude, town.timezone) if town else (None, None, None)
    return replace(station, city=city, state=state, latitude=latitude, longitude=longitude, timezone=zone)


def _complete(
    article: Article, given: frozenset[str], stored: Article | None, station: Station | None, now: datetime
) -> None:
    """What another program's line does not say is as stored, or else worked out as it is for a crawled page."""
    title, text = article.title or "", article.text or ""
    known = stored or Article(article.url)
    article.story = article.event = article.scope = None
    article.tags, article.places = [], []
    article.fetched = article.fetched or now.replace(microsecond=0)
    article.partial |= not text
    article.summary = article.summary or known.summary or lead_of(text)
    article.language = article.language or known.language or language_of(f"{title} {text[:1000]}", None)
    if "paywalled" not in given:
        article.paywalled = known.paywalled
    if "kind" not in given:
        article.kind = known.kind if stored else kind_of_story(article.url, title, article.categories + article.authors)
    if "syndicated" not in given:
        names = [station.name] if station else []
        article.syndicated = known.syndicated or is_syndicated(article.url, article.authors, text, names)
    if stored and article.published == stored.published:
        article.date_source = article.date_source or stored.date_source
