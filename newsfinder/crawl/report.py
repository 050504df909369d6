"""How a visit went, for the closing table."""

from dataclasses import dataclass
from datetime import datetime

from newsfinder.items import Station

station_done = object()  # a Scrapy signal, sent with `report`
stations_planned = object()  # likewise, with the `total` so far


@dataclass(frozen=True, slots=True)
class Report:
    station: Station
    stories: int
    note: str  # why there are none, or fewer than there might be
    failed: bool = False
    unreachable: bool = False
    complete: bool = True  # nothing was left that a later visit should pick up
    covered: bool = False  # every story of the window is known to have been found
    has_gap: bool = False  # its sources were read, and did not go far enough back or were in trouble
    covered_from: datetime | None = None  # if only those since a later time are
