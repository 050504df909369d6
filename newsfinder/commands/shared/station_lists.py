"""Stations and their health, as text for a terminal and as JSON Lines."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

from newsfinder.crawl.decisions.state import Source
from newsfinder.items import Station
from newsfinder.stations.choice import Choice
from newsfinder.stations.health import Health
from newsfinder.stations.identity import by_outlet
from newsfinder.wording import local_time, table

_WIDEST_COLUMN = 36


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
    return table([("MILES", "STATION", "KIND", "TOWN", "ADDRESS", "WHY"), *rows], widest=_WIDEST_COLUMN)


def outlet_json(outlet: Outlet) -> str:
    return station_json(outlet.choice.station, reason=outlet.choice.reason, other_urls=outlet.other_urls)


def health_table(reports: Sequence[Health]) -> Iterator[str]:
    rows = []
    for report in reports:
        last_story = local_time(report.last_story_at) if report.last_story_at else "-"
        next_try = f"next try {local_time(report.retry_at)}" if report.retry_at else None
        why = "; ".join(filter(None, (report.reason, next_try)))
        rows.append((report.state, report.station.name, report.station.key, _sources(report), last_story, why))
    return table([("STATE", "STATION", "SITE", "SOURCES", "LAST STORY", "REASON"), *rows], widest=_WIDEST_COLUMN)


def station_json(station: Station, **more: Any) -> str:
    fields = {name: value for name, value in asdict(station).items() if name != "key"} | more
    return json.dumps(fields, ensure_ascii=False, default=lambda moment: moment.isoformat(timespec="seconds"))


def health_json(report: Health) -> str:
    return station_json(
        report.station,
        health=report.state,  # `state` is the station's US state
        reason=report.reason,
        sources=[_source_fields(source) for source in report.site.sources],
        last_story=report.last_story_at,
        visited=report.site.visited_at,
        retry=report.retry_at,
        gap=report.site.gap,
        known_from=report.site.known_from,
        known_to=report.site.known_to,
    )


def _source_fields(source: Source) -> dict[str, str]:
    return {"url": source.url, "kind": source.kind} | ({"problem": source.problem} if source.problem else {})


def _sources(report: Health) -> str:
    counts = Counter(source.kind.replace("_", " ") for source in report.site.sources)
    return ", ".join(kind if count == 1 else f"{count} {kind}s" for kind, count in counts.items()) or "-"
