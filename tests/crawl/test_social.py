import json
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from html import escape
from urllib.parse import parse_qs, urlsplit

import pytest
from pytest_twisted import ensureDeferred

from newsfinder.crawl.decisions.social import account_feeds, sort_posts
from newsfinder.crawl.decisions.window import Window
from newsfinder.extract.listing import read_listing
from newsfinder.extract.page import Page
from newsfinder.items import Link
from newsfinder.publish.shares import configured_token, share_counts
from tests.website import document

TOKEN = "1234|secret-token"


def posts(service, *texts):
    """Neither service gives a post a title, and Bluesky's dates have no seconds."""
    at = datetime.now(UTC) - timedelta(minutes=5)
    date = format_datetime(at) if service == "mastodon" else at.strftime("%d %b %Y %H:%M +0000")
    items = "".join(
        f"<item><link>https://social.example/post/{n}</link><pubDate>{date}</pubDate>"
        f"<description>{escape(text)}</description></item>"
        for n, text in enumerate(texts)
    )
    return f'<?xml version="1.0"?><rss version="2.0"><channel><title>Harbor Times</title>{items}</channel></rss>'


def post(service, url):
    if service == "bluesky":
        return f"You will want to read this one\n{url}?utm_source=bluesky&utm_medium=social"
    return f'<p>You will want to read this one <a href="{url}"><span class="ellipsis">{url[:30]}</span></a></p>'


def with_account(site, server, service, urls):
    profile = "/@harbor" if service == "mastodon" else "/profile/harbor.example"
    site.menu = f'<footer><a href="{server.origin}{profile}">Follow us</a></footer>'
    feed = profile + (".rss" if service == "mastodon" else "/rss")
    server.routes[feed] = lambda: posts(service, *(post(service, url) for url in urls))
    return feed


@pytest.mark.parametrize("service", ["mastodon", "bluesky"])
@ensureDeferred
async def test_an_account_leads_to_stories_that_the_homepage_lacks(website, crawl, service):
    site, server, other = website(), website(), website()
    site.on_homepage = 1
    fresh, old, foreign = site.fill(fresh=3, old=0), site.publish(hours_ago=400), other.publish()
    urls = [*site.urls([*fresh, old]), *other.urls([foreign])]
    with_account(site, server, service, urls)
    result = await crawl(site)
    assert {(a.title, a.published, a.found_by) for a in result.articles} == {
        (story.title, story.published, "social") for story in fresh
    }
    assert not other.hits

    later = site.publish(hours_ago=5)
    urls.insert(0, site.origin + later.path)
    assert (await crawl(site, only_new=True)).urls == site.urls([later])


@ensureDeferred
async def test_a_station_with_a_feed_is_not_looked_for_elsewhere(website, crawl):
    site, server = website().with_feed(), website()
    fresh = site.fill()
    with_account(site, server, "mastodon", site.urls(fresh))
    assert (await crawl(site)).urls == site.urls(fresh)
    assert not server.hits


@pytest.mark.parametrize("reply", [(429, {"Retry-After": "3600"}, ""), (403, {}, ""), (500, {}, "")])
@ensureDeferred
async def test_a_failing_service_costs_the_station_nothing(website, crawl, reply):
    site, server = website(), website()
    fresh = site.fill()
    server.routes[with_account(site, server, "bluesky", [])] = reply
    result = await crawl(site)
    assert (result.urls, result.notes) == (site.urls(fresh), [""])


@pytest.mark.parametrize(
    ("markup", "feeds"),
    [
        ('<link rel="me" href="https://town.social/users/times">', ["https://town.social/@times.rss"]),
        ('<a href="https://bsky.app/profile/did:plc:ab12/">x</a>', ["https://bsky.app/profile/did:plc:ab12/rss"]),
        ('<a href="https://www.youtube.com/@times">x</a><a href="https://www.threads.net/@times">x</a>', []),
        ('<a href="https://town.social/@mayor/1234">x</a><a href="/@reporter">x</a>', []),
        ('<a href="https://bsky.app/profile/mayor.example/post/3k">x</a>', []),
    ],
)
def test_which_links_are_accounts(markup, feeds):
    assert account_feeds(read_listing(Page(document("Times", markup), "https://times.example/"))) == feeds


def test_addresses_in_plain_text():
    now = datetime.now(UTC)
    texts = [
        "Read on (times.example/a/1).",
        "times.example/news/cut-sho...",
        "https://times.example/ or me@times.example/b",
    ]
    entries = [Link("", published=now, content=text) for text in texts]
    entries.append(Link("", published=now - timedelta(days=3), content="https://times.example/a/2"))
    reading = sort_posts(entries, "https://times.example/", Window(now - timedelta(days=2), now), lambda _: True)
    assert [lead.link.url for lead in reading.lanes[0].leads] == ["https://times.example/a/1"]


@pytest.fixture
def graph(website):
    """Answers as the Graph API's URL node does, from `graph.answers`."""
    server = website()
    server.answers = {}

    def reply(path):
        asked = {name: value for name, [value] in parse_qs(urlsplit(path).query).items()}
        answer = server.answers.get(asked["id"], 0) if asked["access_token"] == TOKEN else {"code": 190}
        if isinstance(answer, dict):
            return 400, {}, json.dumps({"error": answer | {"message": f"No: {asked['access_token']}"}}).encode()
        counts = {asked["fields"]: {"reaction_count": 9, "comment_count": 9, "share_count": answer}}
        return 200, {}, answer if isinstance(answer, bytes) else json.dumps(counts | {"id": asked["id"]}).encode()

    server.reply = reply
    return server


def test_share_counts(graph):
    graph.answers = {"https://a.example/?p=1&q=2": 12, "https://a.example/2": {"code": 613}, "https://a.example/3": 0}
    assert share_counts(graph.answers, TOKEN, graph.url) == {"https://a.example/?p=1&q=2": 12, "https://a.example/3": 0}


def test_no_token_no_request(graph, monkeypatch):
    monkeypatch.setenv("NEWSFINDER_FACEBOOK_TOKEN", " ")
    assert share_counts(["https://a.example/1"], configured_token(), graph.url) == {}
    assert not graph.hits


def test_a_refused_token_is_said_once_and_never_shown(graph, caplog):
    caplog.set_level("DEBUG")
    assert share_counts([f"https://a.example/{n}" for n in range(40)], "expired-token", graph.url) == {}
    assert len(graph.hits) <= 2
    assert caplog.text.count("does not accept the token") == 1
    assert "expired-token" not in caplog.text


@pytest.mark.parametrize("body", [b"<html>", b"[]", b"{}", b'{"engagement": {"share_count": null}}'])
def test_an_odd_answer_gives_no_count(graph, body):
    graph.answers = {"https://a.example/1": body}
    assert share_counts(graph.answers, TOKEN, graph.url) == {}
