"""Stations and their health, as text for a terminal and as JSON Lines."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import datetime
from typing import Any, NamedTuple

from newsfinder.crawl.decisions.state import Source
from newsfinder.items import Station
from newsfinder.stations.choice import Choice
from newsfinder.stations.health import Health
from newsfinder.stations.identity import by_outlet


class Outlet(NamedTuple):
    choice: Choice
    other_urls: list[str]


def outlets_of(choices: Sequence[Choice]) -> list[Outlet]:
    by_key = {choice.station.key: choice for choice in choices}
    groups = by_outlet(choice.station for choice in choices)
    return [Outlet(by_key[first.key], [other.url for other in others]) for first, *others in groups]


def town_of(station: Station) -> str:
    return ", ".join(filter(None, (station.city, station.state)))


def station_table(outlets: Sequence[Outlet]) -> Iterator[str]:
    rows = []
    for choice, other_urls in outlets:
        station, why = choice.station, "; also at ".join([choice.reason, *filter(None, [", ".join(other_urls)])])
        miles = "    -" if station.distance_miles is None else f"{station.distance_miles:5.1f}"
        rows.append((miles, station.name, station.kind or "", town_of(station), station.url, why))
    return _table(("MILES", "STATION", "KIND", "TOWN", "ADDRESS", "WHY"), rows)


def outlet_json(outlet: Outlet) -> str:
    return station_json(outlet.choice.station, reason=outlet.choice.reason, other_urls=outlet.other_urls)


def health_table(reports: Sequence[Health]) -> Iterator[str]:
    rows = [
        (
            report.state,
            report.station.name,
            report.station.key,
            _sources(report),
            _time(report.last_story_at),
            _why(report),
        )
        for report in reports
    ]
    return _table(("STATE", "STATION", "SITE", "SOURCES", "LAST STORY", "REASON"), rows)


def station_json(station: Station, **more: Any) -> str:
    fields = {name: value for name, value in asdict(station).items() if name != "key"} | more
    return json.dumps(fields, ensure_ascii=False, default=lambda moment: moment.isoformat(timespec="seconds"))


def health_json(report: Health) -> str:
    return station_json(
        report.station,
        health=report.state,  # `state` is the station's US state
        reason=report.reason,
        sources=[_source_fields(source) for source in report.sources],
        last_story=report.last_story_at,
        visited=report.visited_at,
        retry=report.retry_at,
        gap=report.gap,
        known_from=report.known_from,
        known_to=report.known_to,
    )


def _source_fields(source: Source) -> dict[str, str]:
    return {"url": source.url, "kind": source.kind} | ({"problem": source.problem} if source.problem else {})


def _sources(report: Health) -> str:
    counts = Counter(source.kind.replace("_", " ") for source in report.sources)
    return ", ".join(kind if count == 1 else f"{count} {kind}s" for kind, count in counts.items()) or "-"


def _why(report: Health) -> str:
    return "; ".join(filter(None, (report.reason, f"next try {_time(report.retry_at)}" if report.retry_at else None)))


def _time(moment: datetime | None) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}" if moment else "-"


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """A line for each row, never wrapped or cut, so that grep works. A rare long cell does not widen its column."""
    widths = [min(max(map(len, column)), 36) for column in zip(header, *rows, strict=True)]
    for row in (header, *rows):
        line = "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
        yield "".join(char if char.isprintable() else " " for char in line)
