"""The report's map as shapes for an SVG: counties shaded by their stories, or towns as circles."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import cos, floor, log10, radians, sqrt
from typing import NamedTuple

from newsfinder.geo import areas, outlines
from newsfinder.geo.distance import bounding_box
from newsfinder.publish.report import wording
from newsfinder.publish.report.build import Report
from newsfinder.publish.report.completeness import COMPLETE
from newsfinder.publish.report.tables import Row
from newsfinder.wording import counted

WIDTH, TALLEST, MARGIN = 720, 640, 24
SHADES = 5
_LARGEST_CIRCLE, _SMALLEST_CIRCLE = 26, 4
_LABELS, _LETTER, _LINE = 14, 11, 24  # the most labels, and the room that one needs at a phone's type size


class Mark(NamedTuple):
    """A county has a `path`, and a town a `radius`."""

    title: str
    shade: str  # a CSS class
    uncertain: bool
    x: float
    y: float
    path: str = ""
    radius: float = 0


@dataclass
class Map:
    height: float
    background: list[str]
    marks: list[Mark] = field(default_factory=list)
    stations: list[tuple[float, float]] = field(default_factory=list)
    labels: list[tuple[str, float, float]] = field(default_factory=list)
    legend: list[tuple[str, str]] = field(default_factory=list)  # a shade, and the rates that it stands for
    circle: tuple[float, float, float] | None = None


class _Projection:
    """Equirectangular, true at the middle of what it shows."""

    def __init__(self, points: Sequence[tuple[float, float]]) -> None:
        latitudes, longitudes = zip(*points, strict=True)
        self.north, self.squeeze = max(latitudes), cos(radians((max(latitudes) + min(latitudes)) / 2))
        self.middle = (max(longitudes) + min(longitudes)) / 2
        wide, tall = (max(longitudes) - min(longitudes)) * self.squeeze, self.north - min(latitudes)
        self.scale = min((WIDTH - 2 * MARGIN) / max(wide, 0.02), (TALLEST - 2 * MARGIN) / max(tall, 0.02))
        self.height = round(tall * self.scale + 2 * MARGIN)

    def __call__(self, latitude: float, longitude: float) -> tuple[float, float]:
        x = WIDTH / 2 + (longitude - self.middle) * self.squeeze * self.scale
        return round(x, 1), round(MARGIN + (self.north - latitude) * self.scale, 1)

    def path(self, rings: Iterable[outlines.Ring]) -> str:
        return "".join("M" + " ".join("{:g},{:g}".format(*self(*point)) for point in ring) + "Z" for ring in rings)


def draw(report: Report) -> Map:
    places, is_state = report["places"], report["kind"] == "state"
    codes = sorted({row["county"] for row in places if row["county"]})
    rings = {code: outlines.of_county(code) for code in codes}
    points = [(row["latitude"], row["longitude"]) for row in places if not (is_state and rings[row["county"]])]
    if report["radius"]:
        south, north, west, east = bounding_box(report["latitude"], report["longitude"], report["radius"])
        points += [(south, west), (north, east)]
    else:
        points += [point for county in rings.values() for ring in county for point in ring]
    if not all(rings.values()):  # such as Connecticut's planning regions, which are drawn over its former counties
        older = {code: outlines.of_county(code) for code in outlines.counties_beside(codes[0]) if code not in rings}
        points += [point for county in older.values() for ring in county for point in ring] if is_state else []
        rings |= older
    project = _Projection(points)
    paths = {code: project.path(county) for code, county in rings.items() if county}
    drawn = Map(project.height, [path for code, path in paths.items() if not (is_state and code in codes)])
    if report["radius"]:
        x, y = project(report["latitude"], report["longitude"])
        drawn.circle = x, y, round(y - project(north, report["longitude"])[1], 1)

    steps = _steps(
        [row["per_10000"] for row in places if row["per_10000"] and row["county"] in paths] if is_state else []
    )
    most = max(row["stories"] for row in places) or 1
    # The small circles come last, so that a large one does not hide them.
    for row in sorted(places, key=lambda row: (not (is_state and row["county"] in paths), -row["stories"])):
        path = paths.get(row["county"], "") if is_state else ""
        if not row["stories"]:
            shade = "none" if row["collection"] == COMPLETE else "unknown"
        else:
            shade = _shade(bisect_right(steps, row["per_10000"]), steps) if path and row["per_10000"] else "some"
        radius = max(_SMALLEST_CIRCLE, round(_LARGEST_CIRCLE * sqrt(row["stories"] / most), 1))
        uncertain = row["collection"] != COMPLETE
        drawn.marks.append(
            Mark(_title(row, report), shade, uncertain, *project(row["latitude"], row["longitude"]), path, radius)
        )
    if any(mark.shade.startswith("shade") for mark in drawn.marks):
        drawn.legend = [(_shade(at, steps), words) for at, words in enumerate(_ranges(steps))]
    if is_state:
        based = (row for row in report["stations"] if row["inside"] and row["latitude"] is not None)
        drawn.stations = sorted({project(row["latitude"], row["longitude"]) for row in based})
    drawn.labels = _labels(report, project)
    return drawn


def _title(row: Row, report: Report) -> str:
    rate = f", {wording.number(row['per_10000'])} for each 10,000 residents" if row["per_10000"] else ""
    stories = counted(row["stories"], "story", "stories")
    return f"{wording.place_name(row, report)}: {stories}{rate}. Stations read in full: {wording.place_reading(row)}."


def _steps(rates: list[float]) -> list[float]:
    """Round numbers that part the rates into shades of about equal size."""

    def rounded(rate: float) -> float:
        unit = 10.0 ** floor(log10(rate))
        return round(min((1, 2, 3, 5, 10), key=lambda digit: abs(digit - rate / unit)) * unit, 6)

    rates = sorted(rates)
    return sorted({rounded(rates[len(rates) * part // SHADES]) for part in range(1, SHADES)}) if rates else []


def _shade(at: int, steps: Sequence[float]) -> str:
    return f"shade{round(at * (SHADES - 1) / max(len(steps), 1))}"


def _ranges(steps: Sequence[float]) -> list[str]:
    spelled = [f"{step:,g}" for step in steps]
    return [f"under {spelled[0]}", *(f"{low} to {high}" for low, high in pairwise(spelled)), f"{spelled[-1]} or more"]


def _labels(report: Report, project: _Projection) -> list[tuple[str, float, float]]:
    """A state's largest cities, or the towns with most stories, as far as they have room."""
    if report["kind"] == "state" and (state := areas.state(report["places"][0]["state"])):
        towns = [town for town in areas.towns_of(state) if not town.city][: _LABELS - 4]
        wanted = [(town.name, town.latitude, town.longitude) for town in towns]
    else:
        rows = sorted(report["places"], key=lambda row: -row["stories"])
        wanted = [
            (row["name"], row["latitude"], row["longitude"]) for row in rows if row["stories"] or row["population"]
        ]
    placed: list[tuple[str, float, float]] = []
    for name, *point in wanted:
        (x, y), half = project(*point), len(name) * _LETTER / 2
        x = min(max(x, half), WIDTH - half)
        beside = [y2 for other, x2, y2 in placed if abs(x - x2) < half + len(other) * _LETTER / 2]
        free = (line for line in (max(y - 9, _LINE), y + 19) if all(abs(line - y2) >= _LINE for y2 in beside))
        if (line := next(free, None)) is not None:  # above its point, or else below
            placed.append((name, x, line))
        if len(placed) == _LABELS:
            break
    return placed
