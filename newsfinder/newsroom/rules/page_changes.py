"""When a watched page has changed: its visible text has, and what came back is the page and not an error."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from urllib.parse import urlsplit

from newsfinder.errors import InputError
from newsfinder.extract.visible import Visible
from newsfinder.newsroom.rules import volatile_text

DAILY = timedelta(days=1)
SHORTEST, LONGEST = timedelta(minutes=1), timedelta(days=366)
FIRST_RETRY = timedelta(minutes=30)

_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_NAMED_INTERVALS = {"hourly": "1h", "daily": "1d", "weekly": "1w"}
_ERROR_WORDS = re.compile(
    r"\b(?:(?:page|file|content|url) (?:was |is |could |can ?)?not (?:be )?(?:found|available)|404 not found"
    r"|(?:error|http) [45]\d\d\b|[45]\d\d (?:error|forbidden)|can.?t (?:be found|find th(?:e|at) page)"
    r"|page you (?:are|were|.re) looking for|page you requested|page (?:does not|doesn.t|no longer) exists?"
    r"|access (?:is )?denied|server error|bad gateway|gateway time-?out|service (?:is )?unavailable"
    r"|too many requests|something went wrong|an? (?:\w+ )?error (?:has )?occurred|(?:critical|fatal|database) error"
    r"|error establishing|technical difficulties|try again (?:later|in a|shortly)|(?:be|check) (?:right )?back "
    r"(?:soon|shortly)|(?:site|page|server|we|system)(?: is| are|.re)? (?:currently |temporarily )?"
    r"(?:down|offline|unavailable|under(?:going)? (?:\w+ )?maintenance)|maintenance mode|briefly unavailable"
    r"|account (?:has been )?suspended|domain (?:is for sale|may be for sale|has expired)"
    r"|checking your browser|(?:verify|verifying|confirm) (?:that )?you(?: are|.re) (?:a )?(?:human|not a robot)"
    r"|enable javascript|unusual traffic|request (?:was |has been )?(?:blocked|rejected))",
    re.IGNORECASE,
)
# Words that mean an error only when they are a whole heading: "Pool closed for maintenance" is news.
_ERROR_HEADING = re.compile(
    r"\W*(?:(?:error|oops|sorry|[45]\d\d|not found|nothing found|forbidden|just a moment|attention required"
    r"|(?:temporarily )?unavailable|(?:down for|under|site) maintenance|log ?in|sign ?in)\W*){1,3}",
    re.IGNORECASE,
)
_ERROR_CHARS = 600  # an error page says little of its own
_KEPT_LINES = 1_000
_COMPARED_LINES = 50


@dataclass(frozen=True, slots=True)
class Snapshot:
    page: Visible
    url: str  # after redirects
    at: datetime


@dataclass(frozen=True, slots=True)
class Difference:
    lines: list[str]
    links: list[tuple[str, str]]
    removed: list[str]


def parse_interval(text: str) -> timedelta:
    typed = text.strip().lower()
    found = re.fullmatch(
        r"(\d{1,6}(?:[.,]\d{1,2})?)? ?(m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?)",
        _NAMED_INTERVALS.get(typed, typed),
    )
    if not found:
        raise InputError(f"{text!r} is not an interval; give a number and its unit, such as 30m, 6h, 1d or 2w")
    interval = timedelta(**{_UNITS[found[2][0]]: float((found[1] or "1").replace(",", "."))})
    if not SHORTEST <= interval <= LONGEST:
        raise InputError(f"an interval is between a minute and a year, not {text!r}")
    return interval


def next_poll(every: timedelta, failures: int, now: datetime) -> datetime:
    """A poll that failed is tried again sooner, and then less and less soon."""
    return now + (min(every, FIRST_RETRY * (1 << min(failures - 1, 16))) if failures else every)


def problem(before: Snapshot | None, after: Snapshot) -> str | None:
    """Why a page that came with a good status is not the page, if it isn't."""
    if not after.page.lines:
        return "the page shows no text without a browser"
    if before and _is_home(after.url) and not _is_home(before.url):
        return "redirected to the home page"
    old, new = before.page if before else Visible(), after.page
    old_lines, new_lines = set(old.lines), set(new.lines)
    added = [line for line in new.lines if line not in old_lines]
    brief = sum(map(len, added)) <= _ERROR_CHARS
    # An error often comes inside the site's usual menus, so only what is new about the page is judged.
    for heading in sorted(_headings(new) - _headings(old)):
        if _ERROR_HEADING.fullmatch(heading) or (brief and _ERROR_WORDS.search(heading)):
            return f"an error page: {heading[:80]}"
    menus = new_lines & set(old.links.values())
    lost, own = sum(map(len, old_lines - new_lines)), sum(map(len, old_lines - menus))
    renamed = bool(before) and new.title != old.title
    if brief and (2 * lost >= own or (old.headings and not new.headings)):
        for line in added:
            if _ERROR_WORDS.search(line) or (renamed and _ERROR_HEADING.fullmatch(line)):
                return f"an error page: {line[:80]}"
    return None


def compare(before: Snapshot, after: Snapshot) -> Difference | None:
    """None when the page says the same: in other markup, in another order, or with its clocks moved on."""
    old = [(line, volatile_text.read(line, before.at)) for line in _without(before.page.lines, after.page.lines)]
    new = [(line, volatile_text.read(line, after.at)) for line in _without(after.page.lines, before.page.lines)]
    waiting: dict[str, dict[int, volatile_text.Reading]] = defaultdict(dict)
    for index, (_, reading) in enumerate(old):
        waiting[reading.frame][index] = reading
    added = []
    for line, reading in new:
        alike = waiting[reading.frame]
        nearest = zip(alike.items(), range(_COMPARED_LINES), strict=False)
        twin = next((index for (index, other), _ in nearest if reading.same_as(other)), None)
        if twin is None:
            added.append((line, reading))
        else:
            del alike[twin]
    removed = [(line, reading) for index, (line, reading) in enumerate(old) if index in waiting[reading.frame]]
    # Other markup can break the same words into other lines.
    if volatile_text.joined([r for _, r in added]).same_as(volatile_text.joined([r for _, r in removed])):
        return None
    if "".join("".join(before.page.lines).split()) == "".join("".join(after.page.lines).split()):
        return None
    return Difference(
        lines=[line for line, _ in added][:_KEPT_LINES],
        links=[(url, text) for url, text in after.page.links.items() if url not in before.page.links][:_KEPT_LINES],
        removed=[line for line, _ in removed][:_KEPT_LINES],
    )


def _without(lines: list[str], others: list[str]) -> list[str]:
    spare = Counter(others)
    kept = []
    for line in lines:
        spare[line] -= 1
        if spare[line] < 0:
            kept.append(line)
    return kept


def _headings(page: Visible) -> set[str]:
    return {*re.split(r" [-|–—·:] ", page.title), *page.headings}


def _is_home(url: str) -> bool:
    return urlsplit(url).path in ("", "/") and not urlsplit(url).query
