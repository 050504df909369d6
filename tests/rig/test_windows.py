"""Every story of the window, and nothing else, on each set-up."""

import pytest

from tests.rig.measures import crawl_and_score, crawl_past_month
from tests.rig.setups import SETUPS


@pytest.mark.parametrize(("days", "count"), [(2, 40), (30, 120)])
@pytest.mark.parametrize("setup", SETUPS)
def test_the_last_days(reader, days, count):
    run, score = crawl_and_score(reader, days)
    assert score.wanted == count
    assert not score.shortfalls(), "\n".join([*score.details(), run.messages])


@pytest.mark.parametrize("setup", ["stock", "block-plain", "feed-only", "plain-sitemap", "pages-only", "hugo"])
def test_a_past_month_is_collected_without_the_months_after(reader):
    run, score = crawl_past_month(reader)
    assert score.wanted >= 10
    assert not score.shortfalls(), "\n".join([*score.details(), run.messages])
