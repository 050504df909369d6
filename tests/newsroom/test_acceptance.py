from datetime import UTC, datetime, timedelta

import pytest

from newsfinder import Article, InputError
from newsfinder.newsroom import NotFound
from newsfinder.newsroom.rules.acceptance import Policy, decide

NOW = datetime(2026, 3, 15, 12, tzinfo=UTC)
WEEK, SECOND = timedelta(days=7), timedelta(seconds=1)
FEED = "https://sound.test/feed"


def story(published, title="Title", **fields):
    return Article("https://a.test/1", title=title, published=published, **fields)


@pytest.mark.parametrize(
    ("policy", "published", "status", "listed"),
    [
        ("ACCEPT", NOW - WEEK, "accepted", NOW - WEEK),
        ("ACCEPT", NOW - WEEK - SECOND, "refused", NOW - WEEK - SECOND),
        ("ACCEPT", NOW + WEEK, "accepted", NOW + WEEK),
        ("ACCEPT", NOW + WEEK + SECOND, "refused", NOW + WEEK + SECOND),
        ("ACCEPT", None, "refused", NOW),
        ("ACCEPT_EVEN_WITHOUT_DATES", None, "accepted", NOW),
        ("ACCEPT_EVEN_WITHOUT_DATES", NOW - 9 * WEEK, "accepted", NOW - 9 * WEEK),
        ("ACCEPT_EVEN_WITHOUT_DATES", NOW + 2 * WEEK, "refused", NOW + 2 * WEEK),
        ("ACCEPT_IGNORING_DATE", None, "accepted", NOW),
        ("ACCEPT_IGNORING_DATE", NOW - 9 * WEEK, "accepted", NOW),
        ("SUGGEST", None, "suggested", NOW),
        ("SUGGEST", NOW - 9 * WEEK, "suggested", NOW - 9 * WEEK),
        ("IGNORE", NOW, "refused", NOW),
    ],
)
def test_policies(policy, published, status, listed):
    decision = decide(story(published), Policy(policy), NOW)
    assert (decision.status, decision.listed) == (status, listed)


def test_every_reason_is_given():
    assert decide(story(None, " "), Policy.ACCEPT, NOW).reasons == ["it has no title", "it has no date"]


def test_a_crawls_window_overrides_the_seven_days():
    since = NOW - 4 * WEEK
    assert decide(story(since), Policy.ACCEPT, NOW, since).status == "accepted"
    assert decide(story(since - SECOND), Policy.ACCEPT, NOW, since).status == "refused"
    assert decide(story(since), Policy.ACCEPT, NOW, datetime.min.replace(tzinfo=UTC)).status == "accepted"


@pytest.mark.parametrize(("day", "status"), [(8, "accepted"), (7, "refused")])
def test_a_day_without_a_time_counts_while_any_of_it_does(day, status):
    assert decide(story(datetime(2026, 3, day, tzinfo=UTC), date_precision="day"), Policy.ACCEPT, NOW).status == status


def test_a_misspelt_policy_gets_the_nearest():
    assert Policy.named("accept-ignoring date") is Policy.ACCEPT_IGNORING_DATE
    with pytest.raises(InputError, match="did you mean SUGGEST"):
        Policy.named("sugest")


def test_refused_stories_are_stored_but_not_listed(town, room):
    town.publish("Undated", published=None)
    assert (town.status, town.titles(), room.stories.main_feed()) == ("refused", ["Undated"], [])


def test_a_feeds_policy_comes_before_its_publishers(town, room):
    town.publish("First", feed=FEED)
    room.publishers.set_policy("sound-post", "IGNORE")
    town.publish("Follows the publisher", feed=FEED)
    room.feeds.set_policy(FEED, "SUGGEST")
    town.publish("From a sitemap")
    town.publish("From the feed", feed="http://www.sound.test/feed/")
    assert town.titles(status="accepted") == ["First"]
    assert [entry.article.title for entry in room.stories.inbox()] == ["From the feed", "Follows the publisher"]


def test_ignoring_the_date_orders_the_list_and_leaves_published(town, room):
    town.publish("Yesterday", published=town.now - timedelta(days=1))
    room.publishers.set_policy("sound-post", "ACCEPT_IGNORING_DATE")
    town.publish("Last year", published=town.now - timedelta(days=365))
    first = room.stories.main_feed()[0]
    assert (first.title, first.published) == ("Last year", town.now - timedelta(days=365))


def test_accepting_records_who_and_when(town, room):
    town.publish(feed=FEED)
    room.feeds.set_policy(FEED, "SUGGEST")
    suggested = town.publish("Undated", published=None, feed=FEED)
    town.now += timedelta(hours=3)
    room.stories.accept(suggested.url, user="ana")
    entry = town.entry(suggested)
    assert (entry.accepted_by, entry.accepted_at, entry.listed, entry.accepted_seq) == ("ana", town.now, town.now, 2)
    assert room.stories.inbox() == []


def test_accept_all_still_refuses_the_untitled(town, room):
    town.publish(feed=FEED)
    room.feeds.set_policy(FEED, "SUGGEST")
    for title, published in (("Old", town.now - 9 * WEEK), ("Undated", None), (None, town.now)):
        town.publish(title, published=published, feed=FEED)
    assert room.stories.accept_all(FEED, user="ana") == 2
    assert town.titles(status="suggested") == [None]


def test_a_suggested_story_does_not_slip_in_through_the_sitemap(town, room):
    town.publish(feed=FEED)
    room.feeds.set_policy(FEED, "SUGGEST")
    town.publish(url=town.publish(feed=FEED).url, text="Now with its text.")
    assert (town.receipt.outcome, town.status) == ("updated", "suggested")


def test_a_story_is_accepted_once_its_date_is_known(town):
    undated = town.publish(published=None)
    town.publish(url=undated.url, published=town.now - timedelta(days=1))
    assert (town.status, town.entry(undated).listed) == ("accepted", town.now - timedelta(days=1))


def test_a_deleted_story_never_returns(town, room):
    deleted = town.publish("Police chief resigns", text="Words to find.")
    room.stories.delete(deleted.id, user="ana")
    town.publish(url=deleted.url.replace("https://", "http://www."))
    assert (town.receipt.outcome, town.titles(), town.titles(q="find")) == ("suppressed", [], [])
    with pytest.raises(InputError, match="suppressed"):
        room.stories.add(deleted.url + "?utm_source=x", "Again", user="ana")
    room.stories.unsuppress(deleted.url)
    assert town.entry(town.publish(url=deleted.url)).seq == 2


def test_suppressing_hides_and_unsuppressing_restores(town, room):
    hidden = town.publish()
    room.stories.suppress(hidden.id, user="ana")
    room.stories.suppress("sound.test/not-yet?utm_medium=rss", user="ana")
    town.publish(url="https://sound.test/not-yet")
    assert (town.receipt.outcome, town.titles(), len(room.stories.suppressed())) == ("suppressed", [], 2)
    room.stories.unsuppress(hidden.id)
    assert (town.entry(hidden).status, town.entry(hidden).accepted_seq) == ("accepted", 1)
    with pytest.raises(NotFound):
        room.stories.unsuppress(hidden.id)


def test_a_story_added_by_hand_finds_its_publisher_and_tags(town, room):
    town.publish()
    added = room.stories.add("sound.test/tip", "School board meets", user="ana")
    assert (added.station, added.tags, town.entry(added).accepted_by) == ("Sound Post", ["education", "schools"], "ana")
    assert room.stories.add("elsewhere.test/tip", "A tip", user="ana").station is None
    with pytest.raises(InputError, match="already stored"):
        room.stories.add("sound.test/tip", "Again", user="ana")


@pytest.mark.parametrize(
    ("age", "accepted_ago", "shown"),
    [
        (2 * WEEK, timedelta(days=1), True),
        (2 * WEEK + SECOND, SECOND, False),
        (WEEK, timedelta(days=1) + SECOND, False),
    ],
)
def test_late_accepted_stories_follow_the_newest_thirty_for_a_day(town, room, age, accepted_ago, shown):
    now = town.now
    town.now = now - timedelta(days=2)
    for number in range(31):
        town.publish(f"Story {number}", published=town.now + number * SECOND)
    town.now = now - accepted_ago
    room.stories.add("sound.test/late", "Late", user="ana", published=now - age)
    town.now = now
    titles = [article.title for article in room.stories.main_feed()]
    assert titles == [f"Story {number}" for number in range(30, 0, -1)] + ["Late"] * shown


@pytest.mark.parametrize(
    ("summary", "shown"),
    [
        ("It rained. Then".ljust(400, "x"), None),
        ("It rained. Then".ljust(401, "x"), "It rained."),
        ("Gov. Lee spoke in the U.S. Senate. Then".ljust(401, "x"), "Gov. Lee spoke in the U.S. Senate."),
        ("x" * 400 + ". Then", None),
    ],
)
def test_lists_tidy_what_the_store_keeps_as_it_came(town, room, summary, shown):
    town.publish("‘BIG’ STORM HITS", summary=summary)
    listed, kept = room.stories.main_feed()[0], next(room.stories.select())
    assert (listed.title, listed.summary) == ("‘Big’ storm hits", shown or summary)
    assert (kept.title, kept.summary) == ("‘BIG’ STORM HITS", summary)
