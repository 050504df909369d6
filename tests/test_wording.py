from datetime import timedelta

import pytest

from newsfinder.newsroom.rules.page_changes import parse_interval
from newsfinder.wording import counted, first_few, for_terminal, interval, table


def test_counts_and_lists():
    assert [counted(count, "story", "stories") for count in (0, 1, 1200)] == ["0 stories", "1 story", "1,200 stories"]
    assert counted(2, "station") == "2 stations"
    assert first_few(["KBIA", "KOMU"], 2) == "KBIA, KOMU"
    assert first_few(["KBIA", "KOMU", "KRCG"], 2) == "KBIA, KOMU and 1 more"


@pytest.mark.parametrize("typed", ["1.5m", "45m", "90m", "36h", "7d"])
def test_an_interval_is_shown_as_it_was_typed(typed):
    assert interval(parse_interval(typed)) == typed


def test_an_interval_takes_the_largest_whole_unit():
    assert interval(timedelta(minutes=2880)) == "2d"


def test_a_headline_can_neither_steer_a_terminal_nor_reverse_its_line():
    assert for_terminal("Vote\x1b[2J\r\non \u202elevy\ud800") == "Vote [2J on  levy "


def test_a_long_cell_does_not_widen_its_column():
    rows = [("Name", "Stories", "Note"), ("A very long name", "3", ""), ("KOMU", "12", "late\n")]
    assert list(table(rows, right={1}, widest=7)) == [
        "Name     Stories  Note",
        "A very long name        3",
        "KOMU          12  late",
    ]
