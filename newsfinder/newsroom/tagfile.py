"""Tags as an Hjson file, for people to edit."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from newsfinder.errors import InputError, did_you_mean
from newsfinder.geo.places import Place
from newsfinder.newsroom.rules.records import Tag
from newsfinder.newsroom.rules.tagging import Taxonomy, checked_tag
from newsfinder.userfiles import read_hjson

_KEYS = ("name", "parent", "hints", "description", "place", "latitude", "longitude")


def read_tags(path: Path) -> list[Tag]:
    data = read_hjson(path)
    if not isinstance(data, dict) or not data:
        raise InputError(f'{path} holds no tags; write each like  ferries: {{ name: "Ferries", hints: ["ferry"] }}')
    found: dict[str, Tag] = {}
    for key, values in data.items():
        try:
            tag = _tag(key, {} if values is None else values)
            if tag.slug in found:
                raise InputError(f"its slug {tag.slug} is given twice")
        except InputError as error:
            raise InputError(f"{path}, tag {key!r:.60}: {error}") from None
        found[tag.slug] = tag
    return list(found.values())


def _tag(key: str, given: object) -> Tag:
    if not isinstance(given, dict):
        raise InputError('a tag is written in braces, such as { name: "Ferries", hints: ["ferry"] }')
    values = {name.strip().lower(): value for name, value in given.items()}
    if len(values) < len(given):
        raise InputError("a key is given twice")
    for name in values:
        if name not in _KEYS:
            raise InputError(f"unknown key {name!r:.60}; {did_you_mean(name, _KEYS)}")
    name = _text(values.get("name"), "name") or key
    hints = values.get("hints")
    return checked_tag(
        Tag(
            key,
            name,
            _text(values.get("parent"), "parent"),
            tuple(_text(hint, "a hint") or "" for hint in (hints if isinstance(hints, list) else [hints])),
            _place(values, name),
            _text(values.get("description"), "description"),
        )
    )


def _text(value: object, what: str) -> str | None:
    if isinstance(value, dict | list | bool):
        raise InputError(f'{what} must be text; put it in "quotes"')
    return None if value is None else str(value).strip() or None


def _place(values: dict[str, Any], name: str) -> Place | None:
    if all(values.get(key) is None for key in ("place", "latitude", "longitude")):
        return None
    try:
        latitude, longitude = (
            float(str(values[key]).rstrip(", ").replace(",", ".").replace("−", "-"))
            for key in ("latitude", "longitude")
        )
    except (KeyError, ValueError):
        raise InputError("a place needs latitude and longitude as numbers, such as 47.61 and -122.33") from None
    return Place(_text(values.get("place"), "place") or name, latitude, longitude)


def write_tags(taxonomy: Taxonomy) -> str:
    return "\n".join(["{", *_lines(tag for _, tag in taxonomy.tree()), "}", ""])


def _lines(tags: Iterable[Tag]) -> Iterator[str]:
    for tag in tags:
        values: dict[str, object] = {"name": tag.name, "parent": tag.parent, "description": tag.description}
        if tag.place:
            values |= {"place": tag.place.name, "latitude": tag.place.latitude, "longitude": tag.place.longitude}
        yield f"  {tag.slug}: {{"
        for key, value in (values | {"hints": tag.hints or None}).items():
            if value is not None:
                yield f"    {key}: {json.dumps(value, ensure_ascii=False)}"
        yield "  }"
