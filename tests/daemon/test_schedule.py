from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsfinder.crawl.decisions import schedule
from newsfinder.crawl.decisions.schedule import Appointment, Bounds
from newsfinder.crawl.decisions.state import SOURCE_KINDS, SiteState, Source
from newsfinder.crawl.decisions.window import BEGINNING

NOW, MINUTE, HOUR, DAY = datetime(2026, 3, 10, tzinfo=UTC), timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)

moments = st.none() | st.timedeltas(-9000 * DAY, DAY).map(NOW.__add__)
sources = st.builds(
    Source,
    url=st.uuids().map(str),
    kind=st.sampled_from(SOURCE_KINDS),
    by_user=st.booleans(),
    covers=st.booleans(),
    read_at=moments,
    newest=moments,
    pace=st.none() | st.floats(0, 1e9),
)
spans = st.timedeltas(timedelta(seconds=1), 365 * DAY)


@given(st.lists(sources, max_size=4), st.floats(min_value=0), spans, spans)
def test_the_next_poll_is_always_between_floor_and_ceiling(listed, fallback, one, other):
    bounds = Bounds(min(one, other), max(one, other))
    wait = schedule.next_poll(SiteState("a.test", sources=listed), fallback, bounds, NOW) - NOW
    assert bounds.floor <= wait <= bounds.ceiling


@pytest.mark.parametrize(
    ("pace", "silence", "minutes"),
    [
        (MINUTE, MINUTE, 5),
        (20 * MINUTE, MINUTE, 10),
        (3 * HOUR, HOUR, 30),
        (7 * DAY, DAY, 120),
        (MINUTE, 12 * HOUR, 30),
    ],
)
def test_the_interval_follows_the_pace(pace, silence, minutes):
    source = Source("feed", "feed", pace=pace.total_seconds(), newest=NOW - silence)
    assert schedule.interval(source, 0, Bounds(), NOW) == minutes * MINUTE


def test_a_needed_source_has_its_own_pace():
    feed = Source("feed", "feed", covers=True, pace=1200, read_at=NOW - 10 * MINUTE)
    sitemap = Source("map", "sitemap", needed=True, pace=86400, read_at=NOW - 10 * MINUTE)
    state = SiteState("a.test", sources=[feed, sitemap, Source("home", "homepage")])
    assert schedule.due_sources(state, 0, Bounds(), NOW) == {"feed": True, "map": False}
    assert schedule.due_sources(state, 0, Bounds(), NOW + 2 * HOUR) == {"feed": True}


def test_backoff_doubles_up_to_its_cap():
    waits = [schedule.backoff(failures, 5 * MINUTE, HOUR) / MINUTE for failures in (1, 2, 3, 4, 5, 10**6)]
    assert waits == [5, 10, 20, 40, 60, 60]


@pytest.mark.parametrize(
    ("covered_from", "covered_to", "asked", "start"),
    [
        (NOW - 2 * DAY, NOW - 2 * DAY, NOW - 2 * DAY, NOW - 2 * DAY),
        (NOW - 90 * DAY, NOW - HOUR, NOW - 2 * DAY, NOW - HOUR - 2 * DAY),
        (NOW - 90 * DAY, NOW - 9 * DAY, NOW - 2 * DAY, NOW - 11 * DAY),
        (NOW - 90 * DAY, NOW - 80 * DAY, NOW - 2 * DAY, NOW - 30 * DAY),
        (BEGINNING, BEGINNING, BEGINNING, BEGINNING),
        (BEGINNING, NOW, BEGINNING, NOW - 2 * DAY),
    ],
)
def test_where_the_window_starts(covered_from, covered_to, asked, start):
    assert schedule.window_start(Appointment(NOW, covered_from, covered_to), asked, Bounds(), NOW) == start
