"""Allowing something only so many times in a period."""

from datetime import datetime, timedelta
from threading import Lock

from newsfinder import clock


class Throttle:
    """A sliding window for each key, kept in memory and shared by the server's threads."""

    def __init__(self, period: timedelta) -> None:
        self._period = period
        self._uses: dict[str, list[datetime]] = {}
        self._lock = Lock()

    def take(self, allowances: dict[str, int]) -> timedelta | None:
        """Counts one use against every key; if one has used up its allowance, counts none and says how long to wait."""
        now = clock.now()
        with self._lock:
            self._expire(now - self._period)
            spent = [self._uses[key][0] for key, most in allowances.items() if len(self._uses.get(key, ())) >= most]
            if spent:
                return max(spent) + self._period - now
            for key in allowances:
                self._uses.setdefault(key, []).append(now)
            return None

    def give_back(self, allowances: dict[str, int]) -> None:
        with self._lock:
            for key in allowances:
                del self._uses.get(key, [])[-1:]

    def _expire(self, cutoff: datetime) -> None:
        recent = {key: [use for use in uses if use > cutoff] for key, uses in self._uses.items()}
        self._uses = {key: uses for key, uses in recent.items() if uses}
