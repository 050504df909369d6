"""A map's markers: which pins share one, and where it stands so that each can be tapped."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

NARROW, WIDE = 320, 600  # pixels; site.css switches between the labels laid out for each

_MERGE_WITHIN = 5  # percent: on a narrow map, more than the largest marker's radius
_LABEL_CHARS = 26
_STATION_PIXELS = 5
_STEPS_ASIDE = [(0.0, 0.0)] + [
    (round(pixels * math.cos(angle), 1), round(pixels * math.sin(angle), 1))
    for pixels in (14, 18, 26, 34)
    for angle in (math.radians(degrees) for degrees in range(-45, 315, 45))
]


@dataclass(frozen=True, slots=True)
class Pin:
    kind: str  # station, stories or town
    name: str
    latitude: float
    longitude: float
    slug: str | None = None  # of a station that has a page
    stories: tuple[str, ...] = ()  # their ids
    town: str | None = None


@dataclass(frozen=True)
class Marker:
    """The pins of one kind that are too close to be told apart."""

    x: float  # percent
    y: float
    pins: list[Pin]
    dx: float = 0  # pixels by which it makes room for others
    dy: float = 0

    @cached_property
    def kind(self) -> str:
        return self.pins[0].kind

    @cached_property
    def stories(self) -> list[str]:
        return [id for pin in self.pins for id in pin.stories]

    @cached_property
    def size(self) -> float:
        """Its radius in pixels."""
        fixed = {"town": 2, "station": _STATION_PIXELS}.get(self.kind)
        return fixed or round(min(13, 8 + math.sqrt(len(self.stories))), 1)

    @cached_property
    def text(self) -> str:
        towns = Counter(pin.town for pin in self.pins if pin.town)
        if len(self.pins) > 2 and towns:
            return f"{towns.most_common(1)[0][0]} ({len(self.pins)})"
        name = self.pins[0].name
        name = name if len(name) <= _LABEL_CHARS else name[: _LABEL_CHARS - 1].rstrip() + "…"
        return f"{name} +{len(self.pins) - 1}" if self.kind == "station" and len(self.pins) > 1 else name

    def at(self, pixels: int) -> tuple[float, float]:
        """Its centre on a map of that width."""
        return self.x * pixels / 100 + self.dx, self.y * pixels / 100 + self.dy


def merged(pins: Iterable[tuple[float, float, Pin]]) -> list[Marker]:
    """Takes each pin with its position, and leaves out those that are off the map."""
    markers: list[Marker] = []
    cells: defaultdict[tuple[str, int, int], list[Marker]] = defaultdict(list)
    for x, y, pin in pins:
        if not (0 <= x <= 100 and 0 <= y <= 100):
            continue
        column, row = int(x / _MERGE_WITHIN), int(y / _MERGE_WITHIN)
        around = (m for i, j in product((0, -1, 1), repeat=2) for m in cells[pin.kind, column + i, row + j])
        marker = next((m for m in around if math.dist((m.x, m.y), (x, y)) <= _MERGE_WITHIN), None)
        if not marker:
            markers.append(marker := Marker(x, y, []))
            cells[pin.kind, column, row].append(marker)
        marker.pins.append(pin)
    return markers


def spread(markers: list[Marker]) -> list[Marker]:
    """A station and a town's stories often share a point, so the station steps to the edge of their circle."""
    taken = [marker for marker in markers if marker.kind == "stories"]
    found = []
    for marker in markers:
        if marker.kind == "station":
            close = [other for other in taken if abs(other.x - marker.x) < 20 and abs(other.y - marker.y) < 20]
            options = (replace(marker, dx=dx, dy=dy) for dx, dy in _STEPS_ASIDE)
            taken.append(marker := next((one for one in options if _is_clear(one, close)), marker))
        found.append(marker)
    return found


def _is_clear(station: Marker, others: list[Marker]) -> bool:
    return all(
        math.dist(station.at(pixels), other.at(pixels)) >= other.size + _STATION_PIXELS - 1
        for other in others
        for pixels in (NARROW, WIDE)
    )
