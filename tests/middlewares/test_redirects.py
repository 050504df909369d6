"""Redirects that a browser would follow to a story."""

from urllib.parse import quote

import pytest
from pytest_twisted import ensureDeferred

ONE_AT_A_TIME = {"CONCURRENT_REQUESTS_PER_DOMAIN": 1}  # so that the last hit is the one being answered


def whole(result):
    return {article.title for article in result.articles if not article.partial}


def cookie(site):
    return site.hits[-1].headers.get("Cookie", "")


def behind_a_cookie(site, story, gate, set_cookie="pass=1; Path=/"):
    """The story sends a reader without the cookie to the gate, which sets it and sends the reader back."""
    path = f"/gate?back={quote(story.path)}"
    gate.routes[path] = (302, {"Location": site.origin + story.path, "Set-Cookie": set_cookie}, "")
    site.routes[story.path] = lambda: (
        story.html(site.origin) if "pass=1" in cookie(site) else (302, {"Location": gate.origin + path}, "")
    )


@pytest.mark.parametrize("settings", [{}, {"COOKIES_ENABLED": True}])
@ensureDeferred
async def test_cookies_are_kept_along_a_chain(website, crawl, settings):
    site = website().with_feed()
    for story in (fresh := site.fill()):
        behind_a_cookie(site, story, site)
    assert whole(await crawl(site, spider="rss", settings=ONE_AT_A_TIME | settings)) == {s.title for s in fresh}
    firsts = [next(hit for hit in site.hits if hit.path == story.path) for story in fresh]
    assert sum("Cookie" in hit.headers for hit in firsts) == (2 if settings else 0)


@pytest.mark.parametrize("by_refresh", [False, True])
@ensureDeferred
async def test_a_page_may_set_a_cookie_and_send_the_reader_to_itself(website, crawl, by_refresh):
    site = website().with_feed()
    story, sets = site.publish(), {"Set-Cookie": "pass=1"}
    refresh = f'<!doctype html><meta http-equiv="refresh" content="0; url={story.path}">'
    bounce = (200, sets, refresh) if by_refresh else (302, sets | {"Location": story.path}, "")
    site.routes[story.path] = lambda: story.html(site.origin) if cookie(site) == "pass=1" else bounce
    assert whole(await crawl(site, spider="rss")) == {story.title}
    assert site.asked.count(story.path) == 2


@ensureDeferred
async def test_a_cookie_is_not_sent_to_another_host(website, crawl):
    site, other = website().with_feed(), website("127.0.0.2")
    story = site.publish()
    other.routes["/sign-in"] = (302, {"Location": site.origin + story.path}, "")
    leave = (302, {"Location": f"{other.origin}/sign-in", "Set-Cookie": "pass=1; Path=/"}, "")
    site.routes[story.path] = lambda: story.html(site.origin) if cookie(site) == "pass=1" else leave
    result = await crawl(site, spider="rss", settings={"HTTPPROXY_ENABLED": False, "ALLOW_PRIVATE_ADDRESSES": True})
    assert whole(result) == {story.title}
    assert [hit.headers.get("Cookie") for hit in other.hits] == [None, None]


@pytest.mark.parametrize("query", ["ref=home", "utm_source=a&amp", "b=2&a=&a", "to=%2Fa%3Fb%7E&sig=x%2By%3d", "a[]=|"])
@ensureDeferred
async def test_a_location_is_asked_for_as_it_was_written(website, crawl, query):
    site = website().with_feed()
    story = site.publish()
    target = f"{story.path}?{query}"
    site.routes |= {story.path: (302, {"Location": f"{target}#top"}, ""), target: story.html(site.origin)}
    assert whole(await crawl(site, spider="rss")) == {story.title}
    assert site.asked[-1] == target


@pytest.mark.parametrize(("encoding", "escaped"), [("utf-8", "%C3%B1"), ("latin-1", "%F1")])
@ensureDeferred
async def test_a_location_with_raw_bytes_is_escaped_as_a_browser_does(website, crawl, encoding, escaped):
    site = website().with_feed()
    story = site.publish()
    site.routes[story.path] = (301, {"Location": "/news/el-año-nuevo/".encode(encoding).decode("latin-1")}, "")
    site.routes[f"/news/el-a{escaped}o-nuevo/"] = story.html(site.origin)
    assert whole(await crawl(site, spider="rss")) == {story.title}


@ensureDeferred
async def test_pages_stay_on_their_host_when_robots_txt_moves_to_another(website, crawl):
    site, other = website().with_feed(), website()
    story = site.publish()
    site.routes["/robots.txt"] = (301, {"Location": f"{other.origin}/robots.txt"}, "")
    site.routes |= {story.path: (301, {"Location": f"{site.origin}/new/"}, ""), "/new/": story.html(site.origin)}
    assert whole(await crawl(site, spider="rss")) == {story.title}
    assert other.asked == ["/robots.txt"]
