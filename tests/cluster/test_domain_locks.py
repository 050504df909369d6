from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsfinder.cluster import serialization
from newsfinder.cluster.domain_locks import Outcome, Task, TaskQueue
from newsfinder.config import load_config
from newsfinder.crawl.decisions.state import SiteState, Source
from newsfinder.crawl.plan import Target
from newsfinder.crawl.report import Report
from newsfinder.items import Article, Station

NOW = datetime(2026, 3, 1, tzinfo=UTC)


def queue_of(states, *, shares_budgets=True):
    """`states` maps a station's address to what is known of it."""
    queue = TaskQueue(shares_budgets=shares_budgets)
    targets = [Target(Station(f"https://{url}/"), None, ("local",)) for url in states]
    queue.expect(targets)
    queue.add((Task(t, NOW), SiteState(t.station.key, **states[t.station.key])) for t in targets)
    return queue


def keys(assignment):
    return [task.target.station.key for task in assignment.tasks]


@pytest.mark.parametrize(
    "states",
    [
        {"chain.com/boston": {}, "chain.com/denver": {}},
        {"times.com": {}, "sports.times.com": {}},
        {"times.com": {}, "old-times.com": {"home": "https://www.times.com/"}},
        {"times.com": {"platform": "blox"}, "post.com": {"platform": "blox"}},
        {"one.substack.com": {}, "post.com": {"platform": "substack"}},
        {key: {"sources": [Source(f"https://feeds.net/{key}", "feed")]} for key in ("times.com", "post.com")},
    ],
)
def test_stations_that_share_a_budget_are_with_one_holder_at_a_time(states):
    queue = queue_of(states)
    [first] = queue.take("a", most=1).tasks
    assert not queue.take("b").tasks
    queue.settle(Outcome(first.number, Report(first.target.station, 0, "")))
    [second] = queue.take("b").tasks
    assert second.idle_for is not None


def test_a_spacing_of_nought_lifts_the_platforms_lock():
    queue = queue_of({"times.com": {"platform": "blox"}, "post.com": {"platform": "blox"}}, shares_budgets=False)
    assert keys(queue.take("a", most=1)) + keys(queue.take("b")) == ["times.com", "post.com"]


def test_the_longest_lane_starts_first():
    queue = queue_of({"times.com": {}, "chain.com/a": {}, "chain.com/b": {}})
    assert keys(queue.take("a", lanes=1)) == ["chain.com/a", "chain.com/b"]


def test_a_station_that_moved_waits_for_its_new_host_and_learns_who_is_there():
    queue = queue_of({"times.com": {}, "old.com": {}})
    [times], [old] = queue.take("a", most=1).tasks, queue.take("b").tasks
    assert queue.settle(Outcome(old.number, wants="times.com")) is None
    assert not queue.take("b").tasks
    queue.settle(Outcome(times.number, Report(times.target.station, 0, "")))
    assert queue.take("b").claims["times.com"] == "times.com"


@given(st.data())
def test_no_lock_has_two_holders_and_every_station_ends(data):
    queue = queue_of({f"site{n % 4}.com/{n}": {"platform": "blox" if n % 3 else None} for n in range(8)})
    out, ended = [], 0
    for step in range(200):
        holder = data.draw(st.sampled_from("abc"))
        out += [(holder, task) for task in queue.take(holder, most=data.draw(st.integers(1, 3))).tasks]
        assert all(a == b or not x.locks & y.locks for a, x in out for b, y in out)
        if not queue.tasks:
            break
        _, task = out.pop(data.draw(st.integers(0, len(out) - 1)))
        wants = data.draw(st.sampled_from([None, "site0.com", "feeds.net", "platform:blox"])) if step < 20 else None
        ended += bool(queue.settle(Outcome(task.number, None if wants else Report(task.target.station, 0, ""), wants)))
    assert (ended, queue.waiting) == (8, 0)


@given(st.text(), st.dictionaries(st.sampled_from(["$", "of", "x"]), st.text()), st.datetimes(timezones=st.just(UTC)))
def test_any_text_crosses_the_wire_as_it_is(text, mapping, moment):
    value = (Article(text, title=text + "\ud800", published=moment, authors=[text]), mapping, frozenset(text))
    assert serialization.unpack(serialization.pack(value)) == value


def test_rules_keep_their_stamp_across_the_wire():
    config = load_config()
    assert serialization.loads(serialization.dumps(config)) == config
    assert repr(serialization.loads(serialization.dumps(config.defaults))) == repr(config.defaults)


@pytest.mark.parametrize("name", ["pathlib:Path", "newsfinder.store:Store"])
def test_the_wire_builds_only_our_records(name):
    with pytest.raises(ValueError, match="not one of newsfinder's records"):
        serialization.loads(f'{{"$": "{name}"}}')
