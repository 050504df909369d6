"""The phrases that the printed report and the page share."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta

from newsfinder.publish.report.build import Report
from newsfinder.publish.report.completeness import COMPLETE, NO_STATION, PARTIAL, UNKNOWN
from newsfinder.publish.report.tables import Row
from newsfinder.wording import counted, first_few

DASH = "–"

# What it means that a place has no stories.
SILENCES = {
    COMPLETE: "No story found, though every station near by was read",
    PARTIAL: "No story found, but the stations near by were read only in part",
    UNKNOWN: "No story found, but no station near by is known to have been read",
    NO_STATION: "No story found, and no station is known near by",
}


def number(value: float | None) -> str:
    if isinstance(value, float):
        return "<0.1" if 0 < value < 0.05 else f"{value:,.1f}"
    return DASH if value is None else f"{value:,}"


def percent(share: float | None) -> str:
    """Never rounded to none or to all."""
    if share is None:
        return DASH
    return "<1%" if 0 < share <= 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def day(moment: datetime) -> str:
    return f"{moment:%b} {moment.day}, {moment.year}"


def days(row: Row) -> str:
    """From the row's `from` up to its `to`. Less than a day is told to the minute."""
    start, end = datetime.fromisoformat(row["from"]), datetime.fromisoformat(row["to"])
    last = max(start, end - timedelta(seconds=1))
    if timedelta(0) < end - start < timedelta(hours=23):
        return f"{day(start)}, {start:%H:%M} to {end:%H:%M}"
    if start.date() == last.date():
        return day(start)
    return f"{day(start).removesuffix(f', {last.year}')} to {day(last)}"


def noun(report: Report) -> tuple[str, str]:
    return ("county", "counties") if report["kind"] == "state" else ("town", "towns")


def summary(report: Report) -> str:
    stations, places = (sum(bool(row["stories"]) for row in report[name]) for name in ("stations", "places"))
    best, every = report["original_local_need"], len(report["places"])
    first = (
        f"{counted(report['stories'], 'story', 'stories')} from {counted(stations, 'station')}. {best:,} of them "
        f"({percent(report['original_local_need_share'])}) {'is' if best == 1 else 'are'} original, local and on a "
        "critical information need."
    )
    return first if every == 1 else f"{first} Stories were found about {places:,} of the {every:,} {noun(report)[1]}."


def group_name(row: Row) -> str:
    return {"all": "All stories", "inside": "By stations based here", "outside": "About here, from elsewhere"}[
        row["name"]
    ]


def place_name(row: Row, report: Report) -> str:
    """With its state, where a circle may cross a border."""
    return f"{row['name']}, {row['state']}" if report["kind"] == "radius" else str(row["name"])


def owner_name(row: Row) -> str:
    return f"{row['name']} (network)" if row["network"] else row["name"] or "Owner not known"


def some(rows: Sequence[Row], most: int = 3) -> str:
    """Such as "KBIA (3), KOMU (2) and 4 more"."""
    return first_few([f"{row['name']} ({row['stories']:,})" for row in rows], most)


def firsts(row: Row) -> str:
    return f"{row['first']:,} of {row['shared']:,}" if row["shared"] else DASH


def place_reading(row: Row) -> str:
    return f"{row['stations_read']:,} of {row['stations_near']:,}" if row["stations_near"] else "none known"


def station_reading(row: Row) -> str:
    return {COMPLETE: "in full", UNKNOWN: "no record"}.get(row["collection"]) or percent(row["read_share"])


def silent_places(report: Report) -> dict[str, list[str]]:
    """The places with no stories, under what that means. One with a busy station is likelier to have been misread."""

    def named(row: Row) -> str:
        own = counted(row["published_here"], "other story", "other stories")
        return place_name(row, report) + (f" (its stations ran {own})" if row["published_here"] else "")

    silent = [row for row in report["places"] if not row["stories"]]
    found = {
        words: sorted(named(row) for row in silent if row["collection"] == state) for state, words in SILENCES.items()
    }
    return {words: names for words, names in found.items() if names}


def gaps_by_cause(report: Report) -> dict[str, dict[str, list[str]]]:
    """Cause -> days -> the names of the stations. The commonest cause comes first."""
    found: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for gap in report["gaps"]:
        found[gap["cause"][0].upper() + gap["cause"][1:]][days(gap)].append(gap["name"])
    return dict(sorted(found.items(), key=lambda item: -sum(map(len, item[1].values()))))
