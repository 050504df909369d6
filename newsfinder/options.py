"""The arguments of a crawl, as spiders take them with -a and commands as --options."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from pathlib import Path
from typing import Any, Self

from newsfinder import clock, limits
from newsfinder.crawl.decisions.window import BEGINNING
from newsfinder.errors import InputError, did_you_mean
from newsfinder.geo.distance import parse_radius
from newsfinder.items import STORY_KINDS
from newsfinder.urls import typed_url

DEFAULT_DAYS = 2.0
DEFAULT_RADIUS = 30.0


def _switch(text: str) -> bool:
    if text.lower() not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise InputError(f"{text!r} is neither true nor false")
    return text.lower() in ("true", "yes", "on", "1")


def _days(text: str) -> float:
    try:
        days = math.inf if text.lower() == "all" else float(text.replace(",", "."))
    except ValueError:
        days = math.nan
    if not days > 0:
        raise InputError(f"{text!r} is not a number of days above 0, or all")
    return days


def _count(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text[:12]) < 10**9:
        raise InputError(f"{text!r} is not a whole number above 0")
    return int(text)


def _processes(text: str) -> str:
    if text.lower() != "auto" and not (text.isdecimal() and 0 < int(text[:12]) <= limits.PROCESSES):
        raise InputError(f"{text!r} is not auto or a number from 1 to {limits.PROCESSES}")
    return text.lower()


def _words(text: str) -> str:
    if len(text) > limits.QUERY_CHARS:
        raise InputError(f"longer than {limits.QUERY_CHARS:,} characters")
    return text


def _since(text: str) -> datetime:
    from newsfinder.extract.periods import parse_period

    return parse_period(text, clock.now().astimezone()).start


def _until(text: str) -> datetime:
    from newsfinder.extract.periods import parse_period

    return parse_period(text, clock.now().astimezone()).end


def _path(text: str) -> Path:
    return Path(text).expanduser()


def _station_kinds(text: str) -> frozenset[str]:
    from newsfinder.stations.identity import parse_station_kinds

    return parse_station_kinds(text)


def parse_kinds(text: str) -> frozenset[str]:
    groups = {kind: {kind} for kind in STORY_KINDS} | {"news": {"article"}, "all": set(STORY_KINDS)}
    names = text.lower().replace(",", " ").split()
    for name in names:
        if name not in groups:
            raise InputError(f"{name!r} is no kind of story; {did_you_mean(name, groups)}")
    return frozenset(kind for name in names or ["news"] for kind in groups[name])


@dataclass(frozen=True, slots=True)
class Argument:
    read: Callable[[str], Any]
    metavar: str | None  # None for a switch
    help: str


ARGUMENTS = {
    "place": Argument(str, "PLACE", 'the centre: a town such as "Missoula, MT", a ZIP code or any address'),
    "lat": Argument(str, "DEGREES", "the centre's latitude, instead of a place"),
    "lon": Argument(str, "DEGREES", "the centre's longitude; west is negative"),
    "radius": Argument(
        parse_radius, "MILES", "how far away a station may be; 50km works too (default: 30, or a whole county or state)"
    ),
    "stations": Argument(_path, "FILE", "a CSV of stations to use instead of the directory"),
    "station_kinds": Argument(_station_kinds, "KINDS", "such as tv,newspaper,college (default: news)"),
    "everywhere": Argument(_switch, None, "every station of the directory, instead of a centre"),
    "url": Argument(typed_url, "URL", "one site, instead of a centre"),
    "urls": Argument(_path, "FILE", "a file with one address a line, instead of a centre"),
    "sites": Argument(_path, "FILE", "an Hjson site list, instead of a centre"),
    "config": Argument(_path, "FILE", "the configuration (default: newscrawler.cfg)"),
    "days": Argument(_days, "N", "how far back to go, or all (default: 2; all with url, urls or sites)"),
    "since": Argument(_since, "DATE", 'from this day or month on, instead of days: 2026-03-01, "March 1", yesterday'),
    "until": Argument(_until, "DATE", "up to and including this day or month"),
    "about": Argument(str, "PLACE", "only stories about this town, county or state; alone, it is the centre too"),
    "scope": Argument(str, "SCOPES", "only stories of these scopes: local, state, national, international"),
    "text": Argument(_switch, None, "fetch each story's text; false gives headlines only (default: true)"),
    "only_new": Argument(_switch, None, "only the stories that this run stored"),
    "kinds": Argument(parse_kinds, "KINDS", "such as article,obituary, or all (default: article)"),
    "q": Argument(_words, "WORDS", 'only stories with all of these words or "phrases"; commas part alternatives'),
    "exclude": Argument(_words, "WORDS", "leave out stories with any of these words"),
    "local_only": Argument(_switch, None, "leave out agency and chain copy"),
    "limit": Argument(_count, "N", "at most N stories a station"),
    "render": Argument(_switch, None, "use Chromium for pages that are empty without JavaScript"),
    "save_html": Argument(_path, "FOLDER", "also save each story's raw page under FOLDER"),
    "processes": Argument(_processes, "N", "crawl in N processes; auto is one a core (default: one for 500 stations)"),
}
_OTHER_NAMES = {"latitude": "lat", "longitude": "lon", "lng": "lon", "long": "lon", "city": "place", "query": "q"}


@dataclass(frozen=True, slots=True)
class CrawlOptions:
    place: str | None = None
    lat: str | None = None
    lon: str | None = None
    radius: float | None = None
    stations: Path | None = None
    station_kinds: frozenset[str] | None = None
    everywhere: bool = False
    url: str | None = None
    urls: Path | tuple[str, ...] | None = None
    sites: Path | None = None
    config: Path | None = None
    days: float | None = None
    since: datetime | None = None  # without a zone, each story's own clock counts
    until: datetime | None = None  # not included
    about: str | None = None
    scope: str | None = None
    text: bool = True
    only_new: bool = False
    kinds: frozenset[str] = frozenset({"article"})
    q: str | None = None
    exclude: str | None = None
    local_only: bool = False
    limit: int | None = None
    render: bool = False
    save_html: Path | None = None
    processes: str | None = None

    @classmethod
    def parse(cls, arguments: Mapping[str, object]) -> Self:
        values: dict[str, Any] = {}
        for given, value in arguments.items():
            name, text = given.strip().lower().replace("-", "_"), str(value).strip()
            if name not in ARGUMENTS:
                raise InputError(f"unknown argument {given}; {did_you_mean(_OTHER_NAMES.get(name, name), ARGUMENTS)}")
            if name == "urls" and isinstance(value, list | tuple) and value:
                values[name] = tuple(typed_url(str(url)) for url in value)
                continue
            if not text or value in ([], ()):
                raise InputError(f"{name} has no value")
            try:
                values[name] = ARGUMENTS[name].read(text)
            except InputError as error:
                raise InputError(str(error) if name in str(error).split() else f"{name}: {error}") from None
        options = cls(**values)
        if options.about and not options.names_stations:
            options = replace(options, place=options.about)
        options._check()
        return options

    def _check(self) -> None:
        centre = [name for name in ("place", "lat", "lon") if getattr(self, name)]
        ways = [*centre[:1], *(name for name in ("everywhere", "url", "urls", "sites") if getattr(self, name))]
        if self.stations and self.names_sites:
            ways.append("stations")
        if len(ways) > 1:
            raise InputError(f"give {ways[0]} or {ways[1]}, not both")
        if self.radius is not None and not centre:
            raise InputError("radius needs a centre: give place, or lat and lon")
        if self.days and self.since:
            raise InputError("give days or since, not both")
        now = clock.now()
        if self.since and self.window_start(now) > now:
            raise InputError(f"since: {self.since:%Y-%m-%d} is in the future")
        if self.until and _in_utc(self.until) <= _in_utc(self.since or self.window_start(now)):
            cause = "it is before since" if self.since else "it is before the crawl's last days; give since too"
            raise InputError(f"until: {cause}")

    @property
    def has_centre(self) -> bool:
        return bool(self.place or self.lat or self.lon)

    @property
    def names_sites(self) -> bool:
        return bool(self.url or self.urls or self.sites)

    @property
    def names_stations(self) -> bool:
        return bool(self.has_centre or self.names_sites or self.stations or self.everywhere)

    def window_start(self, now: datetime, zone: tzinfo | None = None) -> datetime:
        if self.since:
            return max(_moments(self.since, zone)[0], BEGINNING)
        days = self.days or (math.inf if self.names_sites else DEFAULT_DAYS)
        return BEGINNING if days >= (now - BEGINNING).days else now - timedelta(days=days)

    def window_end(self, now: datetime, zone: tzinfo | None) -> datetime | None:
        """None if the window runs up to now."""
        end = self.until and _moments(self.until, zone)[-1]
        return end if end and end < now else None


def _in_utc(moment: datetime) -> datetime:
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _moments(typed: datetime, zone: tzinfo | None) -> list[datetime]:
    """The earliest and the latest that a typed time can mean to a station, whose clock may also be set to UTC."""
    if typed.tzinfo:
        return [typed]
    zones = (zone, UTC) if zone else (timezone(timedelta(hours=14)), timezone(timedelta(hours=-12)))
    return sorted(typed.replace(tzinfo=each) for each in zones)
