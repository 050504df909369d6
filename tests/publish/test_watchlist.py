import json
from datetime import UTC, datetime, timedelta

import pytest

from newsfinder import clock
from newsfinder.errors import InputError
from newsfinder.newsroom.rules.page_changes import parse_interval
from newsfinder.store import watchlist

NOW = datetime(2026, 3, 2, 18, 41, tzinfo=UTC)
DAY, HOUR, SECOND = timedelta(days=1), timedelta(hours=1), timedelta(seconds=1)
URL = "https://town.example/notices/"
NOTICES = "<h1>Notices</h1><ul><li>Leaf collection begins soon</li><li>The library has a new roof</li></ul>"


def html(main=NOTICES, title="Notices | Town"):
    menu = "".join(f'<li><a href="/department-{n}">Department number {n}</a>' for n in range(30))
    return f"<title>{title}</title><nav>{menu}</nav><main>{main}</main><footer>Town Hall</footer>"


@pytest.fixture
def poll(store):
    """Records each response a day after the last."""
    page, days = watchlist.add(store, URL, NOW), iter(range(99))
    return lambda body, **more: watchlist.record(store, page.id, NOW + next(days) * DAY, body=body, **more)


def test_a_change_has_its_time_lines_and_links(store, poll):
    assert poll(html()) is None
    new = '<li><a href="a.pdf?utm_source=x">Budget</a> hearing <a href="javascript:go()">set</a></li>'
    change = poll(html(NOTICES.replace("<li>Leaf collection begins soon</li>", new)))
    assert (change.at, change.title) == (NOW + DAY, "Notices | Town")
    assert (change.lines, change.removed) == (["Budget hearing set"], ["Leaf collection begins soon"])
    assert change.links == [(URL + "a.pdf", "Budget")]
    assert watchlist.changes(store) == [change]
    assert watchlist.pages(store)[0].changed_at == NOW + DAY


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("<p>Open <b>today</b></p>", '<div class="x">Open\n  today</div><!-- 2 --><input type=hidden value=9>'),
        ("<p>Road closed. Use the bridge.</p>", "<p>Road closed.</p><p>Use the&nbsp;bridge.</p>"),
        ("<script>a=1</script><style>a{}</style>", "<script>a=2</script><noscript>2</noscript><p hidden>2</p>"),
        ('<a href="/a?nonce=1">Forms</a>', '<a href="/a?nonce=2">Forms</a>'),
        ("<p>One</p><p>Two</p>", "<p>Two</p><p>One</p>"),
        ("<p>10:41 AM</p>", "<p>11:00 AM</p>"),
        ("<p>Monday, March 2, 2026</p>", "<p>Tuesday, March 3, 2026</p>"),
        (
            "<p>Welcome to the town of Elm. 3/2/2026 10:41:07</p>",
            "<p>Welcome to the town of Elm. 3/3/2026 10:43:59</p>",
        ),
        ("<p>Page generated 2020-01-05T10:00:00Z</p>", "<p>Page generated 2020-01-06T11:00:00Z</p>"),
        ("<p>Last updated: Jan 5, 2020 at 9:00 a.m.</p>", "<p>Last updated: Jan 6, 2020 at 1:30 p.m.</p>"),
        ("<p>The time is 10:15</p>", "<p>The time is 10:30</p>"),
        ('<span id="clock">ten past</span>', '<span id="clock">half past</span>'),
        ("<p>Roof mended, 5 minutes ago</p>", "<p>Roof mended, about a day ago</p>"),
        ("<p>Posted just now</p><p>3h ago</p>", "<p>Posted yesterday</p><p>1d 3h ago</p>"),
        ("<p>You are visitor number 999</p><p>1 view</p>", "<p>You are visitor number 1,002</p><p>1.2k views</p>"),
        ("<p>Visitors: 41 | 3 users online</p>", "<p>Visitors: 45 | 12 users online</p>"),
        ("<p>© 2025 Town. Rendered in 0.03s</p>", "<p>© 2025-2026 Town. Rendered in 0.2s</p>"),
        ("<p>Open now.<br>Come in. 10:41:07</p>", "<p>Open now. Come in. 10:42:09</p>"),
    ],
)
def test_no_change(store, poll, before, after):
    poll(html(NOTICES + before))
    assert poll(html(NOTICES + after)) is None
    assert watchlist.pages(store)[0].problem is None


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Council meets at 7:00 PM", "Council meets at 6:30 PM"),
        ("<dt>Next meeting<dd>7:00 PM", "<dt>Next meeting<dd>6:30 PM"),
        ("<dt>Next meeting<dd>March 2, 2026", "<dt>Next meeting<dd>March 16, 2026"),
        ("Hearing: March 3, 2026 7:00 PM", "Hearing: March 3, 2026 5:00 PM"),
        ("The last ferry to the island leaves at 10:41", "The last ferry to the island leaves at 10:52"),
        ("The fee is $40", "The fee is $45"),
        ("Comments: 3 copies are needed", "Comments: 4 copies are needed"),
        ("Burn ban: off (updated 10:41)", "Burn ban: on (updated 11:02)"),
        ("Bids close in 5 days", "Bids close in 9 days"),
        ("Boil your water", ""),
        ("", "Online payments are down, please try again later"),
        ("", "<h1>Pool closed for maintenance</h1>"),
    ],
)
def test_a_change(poll, before, after):
    poll(html(f"{NOTICES}<div>{before}</div>"))
    assert poll(html(f"{NOTICES}<div>{after}</div>"))


@pytest.mark.parametrize(
    "response",
    [
        {"body": html("<p>Anything</p>"), "status": 500},
        {"body": html("<h1>Page not found</h1><p>Try the search.</p>")},
        {"body": html("<p>Sorry, something went wrong. Please try again later.</p>")},
        {"body": html("<p>Try the search.</p>", title="404 - Town")},
        {"body": "<p>Error establishing a database connection</p>"},
        {"body": "<h2>Down for maintenance</h2><p>Back at noon.</p>"},
        {"body": "<title>Just a moment...</title><p>Hold on</p>"},
        {"body": '<div id="app"></div>'},
        {"body": html("<h1>Welcome</h1>"), "url": "https://town.example/"},
        {"body": b"%PDF", "content_type": "application/pdf"},
        {"body": "<div>" * 5000 + "deep"},
    ],
)
def test_an_error_page_is_no_change_and_neither_is_the_recovery(store, poll, response):
    poll(html())
    assert poll(**response) is None
    assert watchlist.pages(store)[0].problem
    assert poll(html()) is None
    assert (watchlist.pages(store)[0].problem, watchlist.changes(store)) == (None, [])


def test_an_error_page_is_no_baseline(poll):
    assert [poll(html("<h1>Service unavailable</h1>", "Error")), poll(html())] == [None, None]


def test_only_a_part_of_a_page_can_be_watched(store, poll):
    poll(html())
    watchlist.add(store, URL, NOW, only="main ul")
    assert [poll(html()), poll(html(NOTICES + "<p>Quote of the day</p>"))] == [None, None]
    assert poll(html(NOTICES.replace("roof", "door"))).lines == ["The library has a new door"]
    with pytest.raises(InputError, match="not a CSS selector"):
        watchlist.add(store, URL, NOW, only="ul[")


def test_a_page_is_due_daily_and_sooner_after_a_failure(store, poll):
    (page,) = watchlist.due(store, NOW)
    poll(html())
    assert [len(watchlist.due(store, NOW + wait)) for wait in (DAY - SECOND, DAY)] == [0, 1]
    waits = []
    for _ in range(8):
        watchlist.record_failure(store, page.id, NOW, "timed out")
        waits.append((watchlist.pages(store)[0].due_at - NOW) / HOUR)
    assert waits == [0.5, 1, 2, 4, 8, 16, 24, 24]


def test_adding_again_changes_the_interval_of_the_same_page(store, poll):
    poll(html())
    watchlist.add(store, "www.town.example/notices", NOW, every=parse_interval("6 hours"))
    assert [(page.every, page.due_at) for page in watchlist.pages(store)] == [(6 * HOUR, NOW + 6 * HOUR)]


@pytest.mark.parametrize("typed", ["6", "0m", "soon", "-1h", "99w"])
def test_a_bad_interval_is_refused(typed):
    with pytest.raises(InputError, match="interval"):
        parse_interval(typed)


def test_the_latest_change_comes_first_and_removing_forgets(store, poll):
    other = watchlist.add(store, "town.example/jobs", NOW)
    for days, text in enumerate(("No jobs", "Clerk wanted")):
        watchlist.record(store, other.id, NOW + days * DAY, body=text, content_type="text/plain")
    assert [page.url for page in watchlist.pages(store)] == [other.url, URL]
    watchlist.remove(store, watchlist.find(store, str(other.id)).id)
    assert watchlist.changes(store) == []
    assert watchlist.record(store, other.id, NOW, body="late") is None


def test_watching_from_the_shell(store, command, monkeypatch):
    def spider(*_):
        for page in watchlist.due(store, clock.now()):
            watchlist.record(store, page.id, clock.now(), **responses.pop(0))
        return 0

    responses = [{"body": html()}, {"body": html(NOTICES + '<a href="a">Agenda</a>')}, {"body": "", "status": 500}]
    monkeypatch.setattr("newsfinder.commands.shared.crawling.run_spider", spider)
    assert "every 6h" in command("watch", "add", URL, "--every", "6h").err
    assert command("watch", "check").out == ""
    assert "No page is due" in command("watch", "check", "--due").err
    assert command("watch", "check", "1").out.endswith(f"  + Agenda\n  > {URL}a Agenda\n")
    assert command("watch", "check").status == 1
    assert "could not be read: HTTP status 500" in command("watch", "list").out
    assert json.loads(command("watch", "changes", "--json").out)["lines"] == ["Agenda"]
    assert command("watch", "remove", "town.example/notices").status == 0
    assert watchlist.pages(store) == []
