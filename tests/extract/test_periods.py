from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsfinder.errors import InputError
from newsfinder.extract.periods import parse_period

NOW = datetime(2026, 4, 10, 15, 0, tzinfo=UTC)


@pytest.mark.parametrize(
    ("typed", "start", "end"),
    [
        *((day, "2026-03-31", "2026-04-01") for day in ("2026-03-31", "2026/3/31", "20260331", " 2026–03–31 ")),
        *((day, "2026-03-31", "2026-04-01") for day in ("March 31, 2026", "31st mar 2026", "3/31/26", "31.03.2026")),
        *((month, "2026-03-01", "2026-04-01") for month in ("2026-03", "March 2026", "3/2026", "march", "last month")),
        ("2026-03-04", "2026-03-04", "2026-03-05"),
        ("4/4/2026", "2026-04-04", "2026-04-05"),
        ("4 March 2026", "2026-03-04", "2026-03-05"),
        ("2025", "2025-01-01", "2026-01-01"),
        ("Dec 24", "2025-12-24", "2025-12-25"),
        ("Yesterday", "2026-04-09", "2026-04-10"),
        ("3 days ago", "2026-04-07T15:00Z", "2026-04-07T15:00Z"),
        ("2026-03-31 6pm", "2026-03-31T18:00", "2026-03-31T18:00:01"),
        ("2026-03-31T18:30:00-07:00", "2026-04-01T01:30Z", "2026-04-01T01:30:01Z"),
        ("March 31, 2026 6:30 pm PDT", "2026-04-01T01:30Z", "2026-04-01T01:30:01Z"),
    ],
)
def test_a_date_means_a_period(typed, start, end):
    period = parse_period(typed, NOW)
    assert (period.start, period.end) == (datetime.fromisoformat(start), datetime.fromisoformat(end))


@pytest.mark.parametrize("typed", ["3/4/2026", "03.04.2026", "3-4-26", "3/4"])
def test_an_ambiguous_date_names_both_readings(typed):
    with pytest.raises(InputError, match="March 4 or April 3; write 2026-03-04 or 2026-04-03"):
        parse_period(typed, NOW)


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "soon",
        "7",
        "45",
        "2026-02-30",
        "2026-13-01",
        "10:30",
        "0001-01-01",
        "2026-03-01 9:00 XYZ",
        "260304",
        "26-03-04",
    ],
)
def test_what_is_no_date_is_refused(typed):
    with pytest.raises(InputError, match="is not a date, such as"):
        parse_period(typed, NOW)


@given(st.lists(st.sampled_from([*"0123456789-/.:+ TZ", "2026", "mar", "pm", " ago", "y", "mon", "٣"]), max_size=12))
def test_any_text_is_a_period_or_a_clear_error(parts):
    with suppress(InputError):
        period = parse_period("".join(parts), NOW)
        assert period.start <= period.end
