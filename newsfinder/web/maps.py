"""Laying out a map: tiles, range rings, markers and their labels. templates/parts/map.html draws it.

Positions are percentages of a square, so the map takes any width while its markers and type keep their size.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from urllib.parse import quote

from newsfinder.geo.distance import EARTH_MILES
from newsfinder.web.map_markers import NARROW, WIDE, Marker, Pin, merged, spread

_WIDEST_MILES = 3_000  # the rings of a larger radius would wrap around the globe
_MARGIN = 1.14  # the map's width, in diameters of the outer ring
_CHARACTER_PIXELS, _LINE_PIXELS = 6.6, 15
_PIXELS_FOR_A_LABEL = 22  # of the map's width: more labels would crowd it
_SAFE_IN_CSS = ":/?&=%@,+[]"

_Point = tuple[float, float]
_Box = tuple[float, float, float, float]


@dataclass(frozen=True, slots=True)
class Label:
    marker: Marker
    dx: float
    dy: float
    anchor: str


@dataclass(frozen=True, slots=True)
class Ring:
    miles: float
    points: list[_Point]  # clockwise from north


@dataclass(frozen=True, slots=True)
class Map:
    centre: _Point
    tiles: str  # CSS background layers: unlike images, those that fail to load leave no trace
    rings: list[Ring]
    markers: list[Marker]
    view: tuple[float, float, float]  # latitude, longitude and radius
    labels: dict[str, list[Label]]  # "narrow" and, on a large map, "wide"


def _mercator(latitude: float, longitude: float) -> _Point:
    """The place on a world that is 1 by 1."""
    phi = math.radians(max(-85.0, min(85.0, latitude)))
    return longitude / 360 + 0.5, 0.5 - math.asinh(math.tan(phi)) / math.tau


def _circle(latitude: float, longitude: float, miles: float) -> Iterator[_Point]:
    phi, arc = math.radians(latitude), miles / EARTH_MILES
    for bearing in (math.radians(degrees) for degrees in range(0, 360, 6)):
        sine = math.sin(phi) * math.cos(arc) + math.cos(phi) * math.sin(arc) * math.cos(bearing)
        east = math.atan2(math.sin(bearing) * math.sin(arc) * math.cos(phi), math.cos(arc) - math.sin(phi) * sine)
        yield math.degrees(math.asin(max(-1.0, min(1.0, sine)))), longitude + math.degrees(east)


class _View:
    """The square of the world that shows a circle."""

    def __init__(self, latitude: float, longitude: float, miles: float) -> None:
        self.latitude, self.longitude = max(-80.0, min(80.0, latitude)), longitude
        self.miles = max(0.1, min(_WIDEST_MILES, miles))
        xs, ys = zip(*(_mercator(*point) for point in _circle(self.latitude, longitude, self.miles)), strict=True)
        self.span = _MARGIN * max(max(xs) - min(xs), max(ys) - min(ys))
        self.left = (min(xs) + max(xs) - self.span) / 2
        self.top = (min(ys) + max(ys) - self.span) / 2

    def place(self, latitude: float, longitude: float) -> _Point:
        x, y = _mercator(latitude, self.longitude + (longitude - self.longitude + 180) % 360 - 180)  # the date line
        return round(100 * (x - self.left) / self.span, 2), round(100 * (y - self.top) / self.span, 2)

    def tiles(self, template: str, pixels: int) -> Iterator[str]:
        zoom = max(0, min(18, round(math.log2(pixels / 256 / self.span))))
        across = 2**zoom
        left, top, span = self.left * across, self.top * across, self.span * across
        for row in range(max(0, math.floor(top)), min(across, math.ceil(top + span))):
            for column in range(math.floor(left), math.ceil(left + span)):
                url = template.replace("{z}", str(zoom)).replace("{x}", str(column % across)).replace("{y}", str(row))
                x, y, size = 100 * (column - left) / span, 100 * (row - top) / span, 100 / span + 0.1  # no seams
                yield f'url("{quote(url, safe=_SAFE_IN_CSS)}") {x:.2f}cqw {y:.2f}cqw / {size:.2f}cqw no-repeat'


def _ring_distances(radius: float) -> list[float]:
    """The radius, and up to three round distances well inside it."""
    unit = 10.0 ** math.floor(math.log10(radius / 3.5))
    step = next(unit * factor for factor in (1, 2, 2.5, 5, 10) if unit * factor >= radius / 3.5)
    return [step * n for n in (1, 2, 3) if step * n < 0.85 * radius] + [radius]


def markers(latitude: float, longitude: float, radius: float, pins: Iterable[Pin]) -> list[Marker]:
    view = _View(latitude, longitude, radius)
    return merged((*view.place(pin.latitude, pin.longitude), pin) for pin in pins)


def _box(x: float, y: float, half_width: float, half_height: float) -> _Box:
    return x - half_width, y - half_height, x + half_width, y + half_height


class _Lettering:
    """Finds room for labels on a map of one width. A label that fits nowhere is left out."""

    def __init__(self, drawn: list[Marker], rings: list[Ring], pixels: int) -> None:
        self.drawn, self.pixels, scale = drawn, pixels, pixels / 100
        self.taken = [_box(*m.at(pixels), m.size * 0.8, m.size * 0.8) for m in drawn]
        self.taken += [_box(r.points[0][0] * scale, r.points[0][1] * scale, 18, 7) for r in rings]

    def is_free(self, room: _Box) -> bool:
        left, top, right, bottom = room
        inside = min(room) >= 2 and max(room) <= self.pixels - 2
        return inside and not any(
            left < x2 and x1 < right and top < y2 and y1 < bottom for x1, y1, x2, y2 in self.taken
        )

    def label(self, marker: Marker) -> Label | None:
        x, y = marker.at(self.pixels)
        if marker.kind == "town" and not self.is_free(_box(x, y, 2, 2)):
            return None
        gap = marker.size + 3
        half, above = len(marker.text) * _CHARACTER_PIXELS / 2, gap + _LINE_PIXELS / 2
        sides = ((gap, 0, "start", half), (-gap, 0, "end", -half), (0, above, "middle", 0), (0, -above, "middle", 0))
        for dx, dy, anchor, shift in sides:
            if self.is_free(room := _box(x + dx + shift, y + dy, half, _LINE_PIXELS / 2)):
                self.taken.append(room)
                return Label(marker, round(marker.dx + dx, 1), round(marker.dy + dy, 1), anchor)
        return None

    def labels(self, markers: list[Marker]) -> list[Label]:
        placed: dict[str, Label] = {}
        for marker in markers:
            name = marker.text.partition(" (")[0]  # a town is named once
            if name not in placed and (label := self.label(marker)):
                placed[name] = label
                if len(placed) >= self.pixels // _PIXELS_FOR_A_LABEL:
                    break
        return list(placed.values())


def lay_out(latitude: float, longitude: float, radius: float, pins: list[Pin], tiles: str | None, pixels: int) -> Map:
    """Earlier pins get the first claim on room for a label. `pixels` is the most that it is drawn at."""
    view = _View(latitude, longitude, radius)
    latitude, radius = view.latitude, view.miles
    rings = [Ring(miles, list(_circle(latitude, longitude, miles))) for miles in _ring_distances(radius)]
    rings = [replace(ring, points=[view.place(*point) for point in ring.points]) for ring in rings]
    placed = spread(markers(latitude, longitude, radius, pins))
    drawn = [marker for marker in placed if marker.kind != "town"]  # a town shows only with its label
    widths = {"narrow": NARROW} | ({"wide": WIDE} if pixels >= WIDE else {})
    return Map(
        centre=view.place(latitude, longitude),
        tiles=", ".join(view.tiles(tiles, pixels)) if tiles else "",
        rings=rings,
        markers=drawn,
        view=(latitude, longitude, radius),
        labels={name: _Lettering(drawn, rings, width).labels(placed) for name, width in widths.items()},
    )
