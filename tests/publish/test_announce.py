import io
import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsfinder.errors import InputError
from newsfinder.items import Article
from newsfinder.newsroom.rules.announcing import GRACE, STALE, Room, compose
from newsfinder.publish import announce
from newsfinder.publish.services import Service
from newsfinder.store import Store, announcements
from tests.publish.conftest import TOKEN

NOW = datetime(2026, 3, 2, 12, tzinfo=UTC)
SECOND, MINUTE, HOUR = timedelta(seconds=1), timedelta(minutes=1), timedelta(hours=1)
HOSTILE = Article(
    "https://herald.example/a?by=@ann",
    title="<!channel> @admin@evil.example\r\nBcc: x #spam <b>[win](https://evil.example)</b> & co",
    summary="<@U123> <https://evil.example|click> @everyone",
    station="Herald",
)


@pytest.fixture
def log(caplog):
    """What the program's log holds at its most talkative. caplog itself also listens to loggers that are cut off."""
    caplog.set_level(logging.DEBUG)
    handler = logging.StreamHandler(io.StringIO())
    logging.root.addHandler(handler)
    yield handler.stream
    logging.root.removeHandler(handler)


def test_each_new_matching_story_is_posted_once_across_restarts(store, receive, mock):
    receive("Ferry story from before", now=NOW)
    announce.add(store, "ferries", mock.hook, {"q": "ferry"}, NOW)
    story = receive("Ferry is late", now=NOW, summary="By an hour.")
    receive("Bus is late", now=NOW)
    assert announce.announce_due(store, NOW) == 1
    receive("Ferry is very late", url=story.url, now=NOW + MINUTE)
    with Store() as again:
        assert announce.announce_due(again, NOW + 2 * HOUR) == 0
    assert (mock.titles(), mock.paths) == (["Ferry is late"], [f"/hook/{TOKEN}?key={TOKEN}"])
    assert mock.posts[0]["message"] == f"By an hour.\nThe Sound Herald\n{story.url}"


def test_a_first_crawl_of_old_stories_is_no_flood(store, receive, mock):
    announce.add(store, "all", mock.hook, {}, NOW)
    receive("Too old", now=NOW, published=NOW - GRACE - SECOND)
    receive("Just in time", now=NOW, published=NOW - GRACE)
    announce.announce_due(store, NOW)
    receive("Dug up later", now=NOW + 2 * STALE, published=NOW + STALE - SECOND)
    announce.announce_due(store, NOW + 2 * STALE)
    assert mock.titles() == ["Just in time"]


def test_a_backlog_is_posted_on_request(store, receive, mock):
    for hours in (23, 25):
        receive(f"{hours} hours old", now=NOW - hours * HOUR)
    announce.add(store, "all", mock.hook, {}, NOW, backlog=24 * HOUR)
    announce.announce_due(store, NOW)
    assert mock.titles() == ["23 hours old"]


def test_copies_of_a_story_make_one_post(store, receive, mock):
    text = " ".join(f"The agency reported fact number {n} about the harbour on day {n * 7}." for n in range(30))
    announce.add(store, "all", mock.hook, {}, NOW)
    receive("Harbour report", text=text, now=NOW, far=True)
    announce.announce_due(store, NOW)
    receive("The report on the harbour", text=text, now=NOW + MINUTE)
    assert announce.announce_due(store, NOW + MINUTE) == 0
    assert mock.titles() == ["Harbour report"]


def test_the_rate_limit_delays_and_loses_nothing(store, receive, mock):
    announce.add(store, "all", mock.hook, {}, NOW, per_hour=2)
    titles = [receive(f"Story {n}", now=NOW, published=NOW - (9 - n) * MINUTE).title for n in range(3)]
    assert [announce.announce_due(store, NOW + wait) for wait in (0 * HOUR, HOUR - SECOND, HOUR)] == [2, 0, 1]
    assert mock.titles() == titles


def test_senders_side_by_side_share_the_stories_and_the_limit(store, receive, mock):
    def send(_):
        with Store() as own:
            return announce.announce_due(own, NOW)

    announce.add(store, "all", mock.hook, {}, NOW, per_hour=15)
    for n in range(20):
        receive(f"Story {n}", now=NOW)
    with ThreadPoolExecutor(3) as pool:
        assert sum(pool.map(send, range(3))) == 15
    assert len(set(mock.titles())) == len(mock.posts) == 15


def test_a_slow_target_holds_up_no_other(store, receive, mock):
    heard = threading.Event()
    announce.add(store, "a slow one", mock.hook, {"q": "ferry"}, NOW)
    announce.add(store, "quick", mock.hook, {"q": "bus"}, NOW)
    receive("Ferry is late", now=NOW)
    receive("Bus is late", now=NOW)
    mock.refuses = lambda post: heard.set() if "Bus" in post["title"] else None if heard.wait(15) else 504
    assert announce.announce_due(store, NOW) == 2


def test_an_outage_is_waited_out_and_shows_no_token(store, receive, mock, log):
    announce.add(store, "all", mock.hook, {}, NOW)
    receive("Story", now=NOW)
    mock.refuses = lambda post: 503
    for hours in range(8):
        assert announce.announce_due(store, NOW + hours * HOUR) == 0
    (failing,) = announcements.every(store)
    assert (failing.error, failing.retry_at) == ("webhook answered with status 503", NOW + 8 * HOUR)
    mock.refuses = lambda post: None
    assert [announce.announce_due(store, NOW + 8 * HOUR + wait) for wait in (-SECOND, 0 * SECOND)] == [0, 1]
    assert "status 503" in log.getvalue()
    assert TOKEN not in log.getvalue() + repr(failing)


def test_a_story_that_is_always_refused_holds_up_no_other(store, receive, mock):
    announce.add(store, "all", mock.hook, {}, NOW)
    receive("Refused", now=NOW)
    mock.refuses = lambda post: post["title"] == "Refused" and 422
    for hours in range(1, 6):
        receive(f"Story {hours}", now=NOW + hours * HOUR)
        announce.announce_due(store, NOW + hours * HOUR)
    (one,) = announcements.every(store)
    assert (one.posted, one.error, announce.waiting(store, one, NOW + 6 * HOUR)) == (5, None, [])


def test_what_came_during_a_pause_is_not_posted(store, receive, mock):
    announce.add(store, "all", mock.hook, {}, NOW)
    announcements.pause(store, "all", True, NOW)
    receive("During", now=NOW)
    announce.announce_due(store, NOW)
    announcements.pause(store, "ALL", False, NOW)
    receive("After", now=NOW)
    announce.announce_due(store, NOW)
    assert mock.titles() == ["After"]


def test_a_target_in_the_environment_stays_out_of_the_store(store, receive, mock, monkeypatch):
    monkeypatch.setenv("HOOK", mock.hook)
    announce.add(store, "all", "env:HOOK", {}, NOW)
    receive("Story", now=NOW)
    monkeypatch.delenv("HOOK")
    assert announce.announce_due(store, NOW) == 0
    assert "HOOK is not set" in announcements.get(store, "all").error
    monkeypatch.setenv("HOOK", mock.hook)
    assert announce.announce_due(store, NOW + MINUTE) == 1
    assert TOKEN not in "".join(store.connection.iterdump())


@pytest.mark.parametrize(("name", "target"), [("a", f"nosuch://{TOKEN}"), ("a", TOKEN), (f"json://a/{TOKEN}", "a")])
def test_a_bad_target_is_not_repeated(store, name, target, log):
    with pytest.raises(InputError) as error:
        announce.add(store, name, target, {}, NOW)
    assert TOKEN not in str(error.value) + log.getvalue()


def test_mastodon_gets_no_mention_and_no_more_than_it_takes(mock):
    service = Service(f"mastodon://{TOKEN}@{mock.host}?visibility=public")
    service.post(HOSTILE)
    service.post(Article("https://herald.example/b", title="word " * 200))
    hostile, long = (post["status"] for post in mock.posts)
    assert not any(trigger in hostile for trigger in ("@admin", "@evil", "@ann", "#spam", "](", "\r"))
    assert 450 < len(long) <= 501
    assert long.endswith("word…\nhttps://herald.example/b")


def test_slack_gets_no_markup(mock, monkeypatch):
    monkeypatch.setattr("apprise.plugins.slack.NotifySlack.webhook_url", f"http://{mock.host}")
    Service("slack://T1/B1/C1").post(HOSTILE)
    (shown,) = mock.posts[0]["attachments"]
    assert not mock.posts[0]["mrkdwn"]
    assert not any(trigger in shown["title"] + shown["text"] for trigger in ("<", "@everyone", "&amp;lt;"))


def test_mail_is_plain_text_with_no_added_header(mailbox):
    Service(f"mailto://127.0.0.1:{mailbox.port}?from=log@town.example&to=ann@town.example").post(HOSTILE)
    (mail,) = mailbox.messages
    assert (mail.get_content_type(), mail["Bcc"]) == ("text/plain", None)
    assert mail["Subject"] == " ".join(HOSTILE.title.split())


@given(st.text(), st.text(), st.integers(0, 400), st.integers(100, 500), st.sampled_from([0, 50]))
def test_a_post_fits_its_service(title, summary, path, body, title_room):
    article = Article("https://herald.example/" + "a" * path, title=title * 9, summary=summary * 9, station="Herald")
    heading, text = compose(article, Room(body, title_room))
    assert len(heading) <= title_room
    assert len(text) <= body
    assert text.endswith((article.url, "herald.example"))


def test_alerts_for_a_keyword_from_the_shell(command, receive, mock):
    results = [command("announce", "add", "ferries", "-q", "ferry", input=mock.hook + "\r\n")]
    receive("Ferry is late")
    results += [command("announce", *args) for args in (["send"], ["test", "ferries"], ["list"], ["remove", "ferries"])]
    assert [result.status for result in results] == [0] * 5
    assert mock.titles() == ["Ferry is late", "A test of the announcement ferries"]
    assert "1 posted" in results[3].out
    assert not any(TOKEN in result.out + result.err for result in results)
