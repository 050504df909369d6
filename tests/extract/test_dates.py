from datetime import UTC, date, datetime, timedelta, timezone
from email.utils import format_datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from newsfinder.extract.dates import When, date_in_url, parse_date, period_in_name

DENVER = ZoneInfo("America/Denver")


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("2026-07-04T17:30:05Z", "17:30:05+00:00"),
        ("2026-07-04T17:30:05.1234567-0500", "17:30:05-05:00"),
        ("2026-07-04T17:30+02:00", "17:30:00+02:00"),
        ("2026-07-04T17:30:05+02", "17:30:05+02:00"),
        ("2026-07-04T17:30:05-05:00Z", "17:30:05-05:00"),
        ("2026-07-04 17:30:05", "17:30:05-06:00"),
        ("2026-07-04 17:30:05 UTC", "17:30:05+00:00"),
        ("2026-07-04EDT17:30:05", "17:30:05-06:00"),
        ("2026/7/4 17:30", "17:30:00-06:00"),
        ("20260704T173005Z", "17:30:05+00:00"),
        ("Sat, 04 Jul 2026 17:30:05 -0400", "17:30:05-04:00"),
        ("Sat, 04 Jul 26 17:30 EDT", "17:30:00-04:00"),
        ("Mon, 4 July 2026 17:30:05 GMT+2", "17:30:05+02:00"),
        ("Sat, 04 Jul 2026 17:30:05 America/Chicago", "17:30:05-05:00"),
        ("mar, 04 lug 2026 17:30:05 +0200", "17:30:05+02:00"),
        ("Sat, Jul 4 2026 05:30:05 PM", "17:30:05-06:00"),
        ("Sat Jul 04 17:30:05 PDT 2026", "17:30:05-07:00"),
        ("Saturday, July 4, 2026 - 17:30", "17:30:00-06:00"),
        ("Published: July 4th, 2026 at 12:30 a.m. ET", "00:30:00-04:00"),
        ("5:30 PM CDT, Sat July 4, 2026", "17:30:00-05:00"),
        ("7/4/2026 5pm", "17:00:00-06:00"),
        ("04.07.2026, 17:30 Uhr", "17:30:00-06:00"),
        ("4 de julio de 2026 a las 17:30", "17:30:00-06:00"),
        ("1783186205", "17:30:05+00:00"),
        ("1783186205000", "17:30:05+00:00"),
    ],
)
def test_times(text, moment):
    when = parse_date(text, DENVER)
    assert (when.moment.isoformat(timespec="seconds"), when.day_only) == (f"2026-07-04T{moment}", False)


@pytest.mark.parametrize(
    "text",
    [
        *("2026-09-14", "20260914", "Sept. 14, 2026", "14 September 2026", "14-Sep-2026", "9/14/26", "14/09/2026"),
        *("2026-09-14-05:00", "2026-09-14+02:00", "2026年9月14日"),
        "Sept. 14, 2026, updated 5:30 p.m.",
        "Sept. 14, 2026 | Sept. 15, 2026 5:30 p.m.",
    ],
)
def test_a_day_alone_is_midnight_in_the_zone(text):
    assert parse_date(text, DENVER) == When(datetime(2026, 9, 14, tzinfo=DENVER), True)


@pytest.mark.parametrize(
    "text",
    [
        *("", "soon", "2 hours ago", "2026", "July 2026", "July 4", "17:30", "2026-02-30", "2026-13-01", "0", "123456"),
        *("0001-01-01T00:00:00Z", "0000-00-00 00:00:00", "9999-12-31", "1900-01-01", "1969-12-31T19:00:00-05:00"),
        *("Thu, 01 Jan 1970 00:00:00 +0000", "Mon, 30 Nov -0001 00:00:00 +0000"),
    ],
)
def test_placeholders_and_parts_of_dates_are_none(text):
    assert parse_date(text) is None


ZONES = st.integers(-48, 56).map(lambda quarters: timezone(timedelta(minutes=15 * quarters)))
MOMENTS = st.builds(
    lambda seconds, zone: datetime.fromtimestamp(seconds, zone), st.integers(10**8, 3 * 10**9), zone=ZONES
)
WRITERS = [datetime.isoformat, format_datetime, lambda moment: moment.strftime("%B %d, %Y at %I:%M:%S %p %z")]


@given(MOMENTS, st.sampled_from(WRITERS))
def test_what_is_written_is_read_back(moment, write):
    assert parse_date(write(moment), DENVER) == When(moment, False)


PIECES = st.sampled_from([*"-/:.,+ TZ²٣", "2026", "0000", "07", "4", "31", "99", "jul", "pm", "est", "17:30"])
JUNK = st.text() | st.lists(PIECES).map("".join)


@given(JUNK)
@example("2026-07-04 17:30 +14:99")
@example("1" * 100_000)
def test_any_text_gives_an_aware_moment_or_none(text):
    when = parse_date(text)
    assert when is None or 1799 <= when.moment.astimezone(UTC).year <= 2100


def period(text):
    return tuple(map(date.fromisoformat, (text.split() * 2)[:2])) if text else None


@pytest.mark.parametrize(
    ("path", "days"),
    [
        ("/2026/03/04/council-votes/", "2026-03-04"),
        ("/story/news/2026/3/4/council-votes/81234567007/", "2026-03-04"),
        ("/2026/mar/04/council-votes/", "2026-03-04"),
        ("/politics/2026-03-04/council-votes", "2026-03-04"),
        ("/news/20260304/council-votes", "2026-03-04"),
        ("/news/2024/02/council-votes.html", "2024-02-01 2024-02-29"),
        ("/2026/03/10-things-to-do/", "2026-03-01 2026-03-31"),
        ("/2026/03/48211/", "2026-03-01 2026-03-31"),
        ("/news/what-happened-on-2001-09-11", None),
        ("/news/article/Council-votes-20260304.php", None),
        ("/council-votes/20260304/", None),
        ("/elections/2026/results", None),
        ("/a?next=/2026/03/04/b", None),
    ],
)
def test_date_in_url(path, days):
    assert date_in_url(f"https://example.com{path}") == period(days)


@pytest.mark.parametrize(
    ("name", "days"),
    [
        ("sitemap.xml?yyyy=2026&mm=03&dd=04", "2026-03-04"),
        ("sitemap.xml?date=2026-03-04", "2026-03-04"),
        ("sitemap/2026/03/04.xml", "2026-03-04"),
        ("sitemap-20260304.xml.gz", "2026-03-04"),
        ("sitemap-202603.xml", "2026-03-01 2026-03-31"),
        ("sitemap-pt-post-2026-03.xml", "2026-03-01 2026-03-31"),
        ("sitemap-2026-march.xml", "2026-03-01 2026-03-31"),
        ("sitemap-march-2026.xml", "2026-03-01 2026-03-31"),
        ("sitemap/2026-03-01-2026-03-07.xml", "2026-03-01 2026-03-07"),
        ("editorial.xml?year=1970", "1970-01-01 1970-12-31"),
        ("sitemap.xml?yyyy=0202&mm=03&dd=04", "0202-03-04"),
        ("sitemap-2025.xml", "2025-01-01 2025-12-31"),
        ("sitemap-2025-posts.xml", "2025-01-01 2025-12-31"),
        ("sitemap-2025-1.xml", "2025-01-01 2025-12-31"),
        ("post-sitemap2.xml", None),
        ("post-sitemap2019.xml", None),
        ("sitemap/?outputType=xml&from=2000", None),
        ("sitemap/2000-3000.xml", None),
        ("sitemap/1001-2000.xml", None),
    ],
)
def test_period_in_name(name, days):
    assert period_in_name(f"https://news2020.example.com/{name}") == period(days)


@given(JUNK, st.sampled_from([date_in_url, period_in_name]), st.sampled_from(["/", "/2026/", "/?year=2026&month="]))
def test_any_address_gives_an_ordered_period_or_none(junk, read, start):
    found = read(f"https://example.com{start}{junk}")
    assert found is None or found[0] <= found[1]
