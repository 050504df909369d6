"""robots.txt, as RFC 9309 reads it."""

from datetime import timedelta

import pytest
from pytest_twisted import ensureDeferred

from newsfinder import clock

BARRED = "refused (disallowed by its robots.txt)"
CHALLENGE = "<!doctype html><title>Just a moment...</title>"
BARS_ALL = "User-agent: *\nDisallow: /"


@pytest.mark.parametrize(
    ("rules", "binds"),
    [
        ("User-agent: news\nDisallow: /", False),
        ("User-agent: newsfinder-images\nDisallow: /", False),
        ("User-agent: finder\nDisallow: /", False),
        ("User-agent: news\nAllow: /\n\nUser-agent: *\nDisallow: /", True),
        ("User-agent: NewsFinder/1.0\nDisallow: /", True),
        ("user-agent:NEWSFINDER # that one\rdisallow:/", True),
        ("User-agent: other\nUser-agent: newsfinder\nUser-agent: third\nDisallow: /", True),
        ("User-agent: newsfinder\nDisallow: /a\n\nUser-agent: newsfinder\nDisallow: /", True),
        ("User-agent: newsfinder\nDisallow:\n\nUser-agent: *\nDisallow: /", False),
        ("\ufeffUser-agent: *\nDisallow: /", True),
        ("User-agent: *\nDisallow: /\nAllow: /", False),
        ("Disallow: /", False),
        ("#" * 500 * 1023 + f"\n{BARS_ALL}", True),
    ],
    ids=lambda value: str(value)[-50:],
)
@ensureDeferred
async def test_which_group_is_ours(website, crawl, rules, binds):
    site = website()
    site.routes["/robots.txt"] = rules
    assert ((await crawl(site, spider="homepage")).notes == [BARRED]) is binds
    assert ("/" in site.asked) is not binds


@pytest.mark.parametrize(
    ("reply", "may_crawl"),
    [
        ((203, {}, BARS_ALL), False),
        ((206, {}, BARS_ALL), False),
        ((204, {}, ""), True),
        ((404, {}, BARS_ALL), True),
        ((403, {}, ""), True),
        ((302, {"Location": "/robots.txt"}, ""), True),
        ((302, {"Location": "/rules.txt"}, ""), False),
        ((500, {}, ""), False),
        ((503, {}, CHALLENGE), False),
        ((429, {"Retry-After": "0"}, ""), False),
    ],
)
@ensureDeferred
async def test_what_a_status_means(website, crawl, reply, may_crawl):
    site = website()
    site.routes |= {"/robots.txt": reply, "/rules.txt": BARS_ALL}
    [report] = (await crawl(site, spider="homepage")).reports
    assert ("/" in site.asked, report.failed) == (may_crawl, not may_crawl)


@pytest.mark.parametrize("trouble", [(503, {}, CHALLENGE), (500, {}, ""), "<!doctype html><h1>Back soon</h1>"])
@ensureDeferred
async def test_the_last_rules_hold_while_the_file_cannot_be_had(website, crawl, monkeypatch, trouble):
    site = website().with_feed()
    site.robots.append("Disallow: /private/")
    await crawl(site, spider="rss")
    later = clock.now() + timedelta(hours=25)
    monkeypatch.setattr(clock, "now", lambda: later)
    site.routes["/robots.txt"] = trouble
    allowed, barred = site.publish(at=later), site.publish(at=later, path="/private/the-story-of-the-day/")
    await crawl(site, spider="rss")
    assert site.asked.count("/robots.txt") > 1
    assert (allowed.path in site.asked, barred.path in site.asked) == (True, False)


@ensureDeferred
async def test_a_challenge_in_place_of_the_file_is_not_kept_as_no_rules(website, crawl):
    site = website()
    site.routes["/robots.txt"] = (503, {}, CHALLENGE)
    assert (await crawl(url=site.url)).notes == ["refused (a challenge page)"]
    site.routes["/robots.txt"] = BARS_ALL
    assert (await crawl(url=site.url)).notes == [BARRED]
