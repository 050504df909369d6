"""The span of time that a crawl is asked for."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo

BEGINNING = datetime(1970, 1, 2, tzinfo=UTC)
CLOCK_SLACK = timedelta(minutes=15)  # by which a site's clock may be ahead of ours
DAY_SLACK = timedelta(hours=12)  # a site whose clock is set to UTC begins its day before the station does


@dataclass(frozen=True, slots=True)
class Window:
    start: datetime  # BEGINNING where it is lifted
    now: datetime
    zone: tzinfo = UTC  # the station's
    end: datetime | None = None  # not included; None if it runs up to now

    @property
    def lifted(self) -> bool:
        return self.start == BEGINNING

    def is_old(self, moment: datetime) -> bool:
        return moment < self.start and not self.lifted

    def is_late(self, moment: datetime | None) -> bool:
        return self.end is not None and moment is not None and moment >= self.end

    def end_of(self, day: date) -> datetime:
        """A bare day may be the station's or UTC's, so it lasts until it has ended in both."""
        return max(datetime.combine(day, time.max, zone) for zone in (self.zone, UTC))

    def latest(self, moment: datetime | None, *, day_only: bool) -> datetime | None:
        """The latest time that a stated date can mean. One in the future is wrong, and so as good as none."""
        if moment is None or moment > self.now + (DAY_SLACK if day_only else CLOCK_SLACK):
            return None
        return min(moment + timedelta(days=1, seconds=-1), self.now) if day_only else moment
