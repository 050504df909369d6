"""The filters that `export` and announcements share, from what a person typed to a Query."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from newsfinder.errors import InputError
from newsfinder.geo.distance import parse_radius
from newsfinder.options import DEFAULT_RADIUS, parse_kinds
from newsfinder.store import Store, publishers
from newsfinder.store.query import Query, parse_scopes
from newsfinder.urls import site_key

NAMES = (
    *("place", "lat", "lon", "radius", "by_place", "station", "about", "scope"),
    *("tag", "q", "exclude", "kinds", "local_only"),
)


@dataclass(frozen=True, slots=True)
class Filter:
    words: str  # to follow "stories"
    fields: dict[str, Any]  # of a Query, in values that JSON can hold


def query_fields(filters: Iterable[Filter]) -> dict[str, Any]:
    return {name: value for one in filters for name, value in one.fields.items()}


def describe(filters: Iterable[Filter]) -> str:
    return ", ".join(one.words for one in filters)


def resolve(store: Store, typed: Mapping[str, str]) -> list[Filter]:
    """`typed` has any of NAMES. Lists are separated by commas, and an empty value is no filter."""
    given = {name: text for name in NAMES if (text := " ".join(typed.get(name, "").split()))}
    switches = {
        name for name in ("by_place", "local_only") if given.pop(name, "no").lower() not in ("no", "false", "0")
    }
    filters = []
    if given.keys() & {"place", "lat", "lon"}:
        filters.append(_region(store, given, by_place="by_place" in switches))
    elif "radius" in given or "by_place" in switches:
        raise InputError("a radius needs a centre: give --place, or --lat and --lon")
    if "station" in given:
        filters.append(_stations(store, given["station"]))
    if "about" in given:
        filters.append(_about(given["about"]))
    if "scope" in given:
        filters.append(_scopes(given["scope"]))
    if "tag" in given:
        filters.append(_tags(store, given["tag"]))
    for name, verb in (("q", "matching"), ("exclude", "without")):
        if name in given:
            if not any(map(str.isalnum, given[name])):
                raise InputError(f"the keywords {given[name][:60]!r} have no letter or digit to search for")
            filters.append(Filter(f"{verb} {given[name]!r}", {name: given[name]}))
    if "kinds" in given:
        kinds = sorted(parse_kinds(given["kinds"]))
        filters.append(Filter(f"of the kind {' or '.join(kinds)}", {"kinds": kinds}))
    if "local_only" in switches:
        filters.append(Filter("that are not agency copy", {"local_only": True}))
    Query(**query_fields(filters))  # raises past its limits
    return filters


def subject_fields(store: Store, about: str | None, scope: str | None) -> dict[str, Any]:
    """The fields of a Query for a typed place and typed scopes. Either may be missing."""
    return query_fields(resolve(store, {"about": about or "", "scope": scope or ""}))


def _about(text: str) -> Filter:
    from newsfinder.geo.places import resolve as resolve_area

    area = resolve_area(text)
    return Filter(f"about {area.label}", {"about": area.key})


def _scopes(text: str) -> Filter:
    scopes = parse_scopes(text)
    return Filter(f"of {' or '.join(scopes)} scope", {"scopes": scopes})


def _listed(text: str) -> list[str]:
    if not (words := [word.strip() for word in text.replace(";", ",").split(",") if word.strip()]):
        raise InputError(f"{text!r} names nothing")
    return words


def _region(store: Store, given: Mapping[str, str], *, by_place: bool) -> Filter:
    from newsfinder.geo.places import whole_area
    from newsfinder.stations.centre import find_centre

    radius = parse_radius(given["radius"]) if "radius" in given else None
    centre = find_centre(store, given.get("place"), given.get("lat"), given.get("lon"))
    fields = {"latitude": centre.latitude, "longitude": centre.longitude, "by_place": by_place}
    if area := whole_area(centre, radius):
        from newsfinder.stations.choice import whole_area_fields

        words = f"that happened in {centre.name}" if by_place else f"from stations in or reaching {centre.name}"
        return Filter(words, fields | whole_area_fields(store, centre, area))
    radius = radius or DEFAULT_RADIUS
    return Filter(
        f"{'that happened' if by_place else 'from stations'} within {round(radius, 1):g} miles of {centre.name}",
        fields | {"radius": radius},
    )


def _nearest(word: str, names: Mapping[str, str]) -> str:
    """`names` maps each spelling to the one to suggest. There can be too many to list them all."""
    nearest = [name for name in names if word.casefold() in name] or get_close_matches(word.casefold(), names, cutoff=0)
    return f"did you mean {names[nearest[0]]}?" if nearest else "there are none yet"


def _stations(store: Store, text: str) -> Filter:
    keys: dict[str, dict[str, str]] = {}  # a spelling -> the key and name of each station that has it
    for station in publishers.every(store):
        for spelling in (station.key, site_key(station.url), station.slug, station.name.casefold()):
            keys.setdefault(spelling, {})[station.key] = station.name
    chosen: dict[str, str] = {}
    for word in [text] if text.casefold() in keys else _listed(text):
        address = word.casefold().rpartition("://")[2].removeprefix("www.").rstrip("/")
        if not (found := keys.get(word.casefold()) or keys.get(address) or keys.get(f"the {word.casefold()}")):
            names = {spelling: f"{name} ({key})" for spelling, one in keys.items() for key, name in one.items()}
            raise InputError(f"no station with stored stories is called {word[:80]!r}; {_nearest(address, names)}")
        if word in found:  # its key, though another station has moved to that address
            found = {word: found[word]}
        if len(found) > 1:
            raise InputError(f"{len(found)} stations are called {word!r}; give one of {', '.join(found)}")
        chosen |= found
    return Filter(f"from {' or '.join(chosen.values())}", {"station_keys": list(chosen)})


def _tags(store: Store, text: str) -> Filter:
    from newsfinder.newsroom import Newsroom

    tags = Newsroom(store).tags.all()
    slugs = {tag.name.casefold(): tag.slug for tag in tags} | {tag.slug: tag.slug for tag in tags}
    chosen = []
    for word in [text] if text.casefold() in slugs else _listed(text):
        if word.casefold() not in slugs:
            raise InputError(
                f"unknown tag {word[:80]!r}; {_nearest(word, slugs)} `newsfinder tags list` shows them all"
            )
        chosen.append(slugs[word.casefold()])
    return Filter(f"tagged {' and '.join(chosen)}", {"tags": chosen})
