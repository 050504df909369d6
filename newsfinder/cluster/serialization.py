"""Our values as JSON, for pipes, Redis and Lambda. The only classes that it builds are newsfinder's dataclasses."""

import base64
import json
import re
import zlib
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from datetime import datetime
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

_TAG = "$"
_READERS: dict[str, Callable[[Any], Any]] = {
    "dict": dict,
    "tuple": tuple,
    "set": frozenset,
    "time": datetime.fromisoformat,
    "path": Path,
    "regex": lambda parts: re.compile(*parts),
    "name": resolve_name,  # a user's heuristic, or a class in a setting
}


def dumps(value: object) -> str:
    return json.dumps(_plain(value), separators=(",", ":"))


def loads(text: str | bytes) -> Any:
    return json.loads(text, object_hook=_rebuilt)


def pack(value: object) -> str:
    return base64.b64encode(zlib.compress(dumps(value).encode(), 3)).decode()


def unpack(text: str) -> Any:
    return loads(zlib.decompress(base64.b64decode(text)))


def _plain(value: Any) -> Any:
    match value:
        case None | str() | int() | float():
            return value
        case list():
            return [_plain(each) for each in value]
        case dict():
            return {_TAG: "dict", "of": [[_plain(key), _plain(each)] for key, each in value.items()]}
        case tuple() | set() | frozenset():
            return {_TAG: "tuple" if isinstance(value, tuple) else "set", "of": [_plain(each) for each in value]}
        case datetime():
            return {_TAG: "time", "of": value.isoformat()}
        case Path():
            return {_TAG: "path", "of": str(value)}
        case re.Pattern():
            return {_TAG: "regex", "of": [value.pattern, value.flags]}
        case _ if hasattr(value, "__qualname__"):
            return {_TAG: "name", "of": f"{value.__module__}:{value.__qualname__}"}
    given = {field.name: _plain(getattr(value, field.name)) for field in fields(value) if field.init}
    return {_TAG: f"{type(value).__module__}:{type(value).__qualname__}", **given}


def _rebuilt(record: dict[str, Any]) -> Any:
    tag = record.pop(_TAG)
    return _READERS[tag](record["of"]) if tag in _READERS else _our_class(tag)(**record)


@cache
def _our_class(name: str) -> Any:
    kind = resolve_name(name) if name.startswith("newsfinder.") else None
    if not (is_dataclass(kind) and kind.__module__.startswith("newsfinder.")):
        raise ValueError(f"{name} is not one of newsfinder's records")
    return kind
